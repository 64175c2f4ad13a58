-- What a game is, how its states are shown, and the wording for the faults that engines find.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.minimax")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

---The rules of a game. No rule may change the state that it is given.
---@class moonlab.Game
---@field start any The first state.
---@field player fun(state: any): integer|"chance" Who moves: 1 maximises, 2 and up minimise.
---@field actions fun(state: any): any[] The legal moves. A pass is an action too.
---@field result fun(state: any, action: any): any The state after a move.
---@field utility fun(state: any): number? Player 1's payoff; nil while the game goes on.
---@field evaluate? fun(state: any): number An estimate for player 1, used at the depth limit.
---@field chances? fun(state: any): {[1]: any, [2]: number}[] The actions and probabilities at a "chance" state.
---@field range? number[] The least and the greatest utility.
---@field show? fun(state: any): string A state as text.
---@field looks? table For `plot.play`: a shape and a colour for characters of `show`.
---@field name? string A title for pictures.
---@field written? boolean It comes from `minimax.tree`, so what lies below a pruned move is known.

local NUMBERS = options.list(options.number())
local FIELDS = {
  start = options.any(),
  player = options.func(),
  actions = options.func(),
  result = options.func(),
  utility = options.func(),
  evaluate = options.func(),
  chances = options.func(),
  show = options.func(),
  range = options.custom("the least and the greatest utility, such as {-1, 1}", function(range)
    return NUMBERS.accepts(range) and #range == 2 and range[1] < range[2]
  end),
}
local REQUIRED = { "start", "player", "actions", "result", "utility" }
local NAMES = errors.names(FIELDS)

-- Names of a game's own functions that have been found to be no misspelling of the name of a rule.
local unlike_any_rule = {}

---A search is often shallow and in a loop, and the check that words a fault would take longer than it does.
---@param game table
---@return moonlab.Game? rules Nil when something may be wrong.
local function quickly_checked(game)
  local rules = {}
  for name, field in next, FIELDS do
    local value = game[name]
    if value ~= nil and not field.accepts(value) then
      return nil
    end
    rules[name] = value
  end
  for name, value in next, game do
    if type(value) == "function" and not (FIELDS[name] or unlike_any_rule[name]) then
      if type(name) ~= "string" or errors.nearest(name, NAMES, 2) then
        return nil
      end
      unlike_any_rule[name] = true
    end
  end
  for _, name in ipairs(REQUIRED) do
    if rules[name] == nil then
      return nil
    end
  end
  return rules
end

---Checks a game, and gives its known fields in a fresh table.
---@param caller string
---@param game moonlab.Game
---@return moonlab.Game
function M.rules(caller, game)
  if type(game) == "string" then
    errors.raise("%s: the game must be a table. For one from the library, pass minimax.load(%q).", caller, game)
  end
  return type(game) == "table" and quickly_checked(game) or options.fields(caller, "game", game, FIELDS, REQUIRED)
end

---The rules as a referee keeps them: nothing that a player does to the game can change them.
---@param caller string
---@param game moonlab.Game
---@param state? any Takes the place of the start.
---@return moonlab.Game
function M.private_rules(caller, game, state)
  local rules = M.rules(caller, game)
  if state ~= nil then
    rules.start = state
  end
  rules.start, rules.range = core.copy(rules.start), core.copy(rules.range)
  return rules
end

---The utility that favours neither side: the middle of the range, or 0.
---@param game moonlab.Game
---@return number
function M.draw(game)
  local middle = game.range and game.range[1] / 2 + game.range[2] / 2 or 0
  return math.abs(middle) < math.huge and middle or 0
end

---@param game moonlab.Game
---@param state any
---@return string
function M.show(game, state)
  return game.show and tostring(game.show(state)) or show.brief(state)
end

---An action as a person would type it.
---@param action any
---@return string
function M.action_text(action)
  return type(action) == "string" and action:find("^[^%c]+$") and text.valid(action) or show.brief(action)
end

---@param value number
---@return string
function M.value_text(value)
  if math.abs(value) == math.huge then
    return value > 0 and "∞" or "-∞"
  end
  return text.number(value)
end

---The textbook's name for whoever moves.
---@param player integer|"chance"
---@return "MAX"|"MIN"|"chance"
function M.role(player)
  if player == "chance" then
    return "chance"
  end
  return player == 1 and "MAX" or "MIN"
end

---What goes before a value that pruning has left a mere bound.
M.BOUND_SIGNS = { lower = "≥ ", upper = "≤ " }

local FAULTS = {
  stuck = {
    "actions",
    "actions(state) returned no action, but utility(state) says that the game goes on.",
    'If the game is over, make utility return the payoff. If the player must pass, list an action such as "pass".',
  },
  out_of_range = {
    "utility",
    "utility(state) returned VALUE, outside the game's range of RANGE.",
    "The range must hold every utility: reaching one of its ends is taken for a proof.",
  },
  repeats = {
    "result",
    "the game can come back to the same state, so a search to the end would never finish.",
    "Give a depth, or use minimax.best, which copes with repeats.",
  },
  too_long = {
    "utility",
    ("the game is not over after %s moves."):format(text.number(native.longest_game)),
    "Does utility(state) ever return a number? For a game with no end, give a depth.",
  },
  shuffled = {
    "actions",
    "actions(state) listed the same moves in two different orders.",
    "To be matched with priors they need one order. The option noise varies the search's moves.",
  },
  no_average = {
    "utility",
    "chance leads to both math.huge and -math.huge here, and these have no average.",
    "In a game of chance, use finite utilities, such as 1 and -1.",
  },
}

---@class moonlab.minimax.Fault
---@field kind string
---@field state any
---@field value? number

---@param game moonlab.Game
---@param fault moonlab.minimax.Fault
---@return string message
---@return function culprit
function M.explain(game, fault)
  local rule, mistake, advice = table.unpack(FAULTS[fault.kind])
  mistake = mistake:gsub("%u%u+", { VALUE = show.brief(fault.value), RANGE = show.brief(game.range) })
  return ("%s\n  state:  %s\n%s"):format(mistake, show.brief(fault.state), advice), game[rule]
end

---Raises at the line of the rule that is most likely wrong.
---@param game moonlab.Game
---@param fault moonlab.minimax.Fault
function M.raise(game, fault)
  local message, culprit = M.explain(game, fault)
  native.blame(culprit, message)
end

return M
