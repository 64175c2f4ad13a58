-- The result of a game search, and its report.
local errors = require("moonlab.support.errors")
local games = require("moonlab.minimax.games")
local kinds = require("moonlab.support.kinds")
local text = require("moonlab.support.text")

local LONGEST_LINE = 20
local REASONS = {
  seconds = "stopped by the time limit",
  max_nodes = "stopped by max_nodes",
  endless = "play that never ends counts as a draw",
}

---@param result moonlab.minimax.Result
---@return string
local function verdict(result)
  if not result.value then
    return "unknown"
  end
  local value, lead = games.value_text(result.value), result.value - games.draw(result.game)
  if result.distance and result.distance > 0 then
    local outcome = lead > 0 and "wins" or "loses"
    return ("%s, exact: player 1 %s in %s"):format(value, outcome, text.count(result.distance, "move"))
  end
  return value .. (result.exact and ", exact" or ", an estimate")
end

---@param result moonlab.minimax.Result
---@return string
local function report(result)
  local moves = {}
  for i = 1, math.min(#result.line, LONGEST_LINE) do
    moves[i] = games.action_text(result.line[i])
  end
  local lines = { ("%s: %s"):format(result.algorithm, moves[1] and "play " .. moves[1] or "no move to choose") }
  lines[2] = "  value  " .. verdict(result)
  if #moves > 1 then
    lines[3] = "  line   " .. table.concat(moves, ", ") .. (#result.line > #moves and ", ..." or "")
  end
  lines[#lines + 1] = ("  work   %s, %s, depth %s"):format(
    text.count(result.nodes, "node"),
    result.playouts and text.count(result.playouts, "playout") or text.count(result.leaves, "leaf", "leaves"),
    text.number(result.depth)
  )
  if result.reason then
    table.insert(lines, "  note   " .. REASONS[result.reason])
  end
  return table.concat(lines, "\n")
end

---@class moonlab.minimax.Move
---@field action any
---@field visits integer
---@field share number Of all the visits; the shares add up to 1.
---@field value? number The mean payoff to player 1; nil when it had no visit.
---@field prior? number With `evaluate`: the prior that the search used.

---@class moonlab.minimax.Result: moonlab.Outcome
---@field action? any The move to play; nil when the game is over or chance moves next.
---@field value? number What the position is worth to player 1; nil when a limit came before any answer.
---@field line any[] The moves that both sides are expected to play, up to the first chance state.
---@field nodes integer Positions visited, the root too.
---@field leaves integer Positions valued by `utility` or `evaluate`.
---@field depth integer How many moves ahead the search looked.
---@field exact boolean Whether the value is proved.
---@field distance? integer `best`: the moves to the end of a proved win or loss, the winner hurrying.
---@field reason? "seconds"|"max_nodes"|"endless" The limit that stopped it, or that play need never end.
---@field playouts? integer `mcts`: how many times it went down the tree.
---@field moves? moonlab.minimax.Move[] `mcts`: how each first move fared.
---@field compiled boolean Whether the rules ran as native code.
---@field why? string Why they did not.
---@field trace? moonlab.minimax.Event[] The steps, with `trace = true`.
---@field algorithm string The function that gave this result.
---@field game moonlab.Game The game that was searched.
---@field state any The position that was searched.
local Result = kinds.define("minimax.Result", report)

---The trace as a text table: a worked solution. For `mcts` with no trace, how each first move fared.
---@return string
function Result:table()
  if not (self.trace or self.moves) then
    errors.raise("result:table() needs the trace. Search again with { trace = true }.")
  end
  return require("moonlab.minimax.worked").table(self)
end

---The game tree that `plain` or `alphabeta` searched, with the pruned branches. It needs `trace = true`.
---@return moonlab.minimax.Node root
function Result:tree()
  if not (self.trace and self.trace[1] and self.trace[1].kind == "enter") then
    errors.raise("result:tree() needs a result of minimax.plain or minimax.alphabeta with { trace = true }.")
  end
  return require("moonlab.minimax.worked").tree(self)
end

return Result
