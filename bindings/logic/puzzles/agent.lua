-- An agent for the wumpus world. It tells its knowledge base what it feels, and asks it what is safe.
local caves = require("moonlab.logic.puzzles.cave")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local models = require("moonlab.logic.propositional.models")
local sentences = require("moonlab.logic.propositional.sentences")
local text = require("moonlab.support.text")
local writing = require("moonlab.logic.propositional.writing")

local M = {}

local CALLER, START = "logic.explore", { 1, 1 }
local GOLD, DEATH, ARROW, MOVE, GRAB, CLIMB = 1000, -1000, -10, -1, -1, -1

local ENDINGS = {
  gold = "The agent climbs out with the gold",
  stuck = "Nothing more is safe, so the agent climbs out without the gold",
  dead = "The agent took a risk, and died",
  limit = "The agent's time ran out",
}

---@class moonlab.logic.Visit
---@field action "start"|"go"|"risk"|"shoot"|"leave"
---@field square moonlab.logic.Square Where it ends up; for "shoot", the target.
---@field route moonlab.logic.Square[] The squares that it walks through, with both ends.
---@field felt string[] Of "breeze", "stench" and "glitter".
---@field proved string[] What it can now prove of the squares beside those it has seen, such as "~P2,2" or "W1,3".

---@class moonlab.logic.Exploration: moonlab.Outcome
---@field status "gold"|"stuck"|"dead"|"limit"
---@field score integer 1,000 for the gold, -1,000 for death, -10 for the arrow, and -1 for each move, grab and climb.
---@field moves integer
---@field steps moonlab.logic.Visit[] What the agent did, felt and proved at each step.
---@field cave moonlab.logic.Cave
local Exploration = kinds.define("logic.Exploration", function(run)
  return ("%s, after %s. Score: %s."):format(ENDINGS[run.status], text.count(run.moves, "move"), text.number(run.score))
end)

---What it did, felt and proved at each step.
---@return string
function Exploration:table()
  local rows = {}
  for i, step in ipairs(self.steps) do
    rows[i] = { step.action, caves.name(step.square), table.concat(step.felt, ", "), table.concat(step.proved, " ") }
  end
  return text.table({ "action", "square", "feels", "proves" }, rows) .. "\n" .. tostring(self)
end

---@class moonlab.logic.Agent
---@field run table
---@field cave moonlab.logic.Cave
---@field knowledge userdata
---@field here moonlab.logic.Square
---@field visited table<string, true> By the squares' names.
---@field proved table<string, true> Literals.
---@field wumpus_is_dead? boolean
local Agent = {}
Agent.__index = Agent

---Routes through visited squares to each square that they reach or touch, the shortest first.
---@return moonlab.logic.Square[][]
function Agent:routes()
  local routes, reached = { { self.here } }, { [caves.name(self.here)] = true }
  for _, route in ipairs(routes) do
    local last = route[#route]
    if self.visited[caves.name(last)] then
      for _, square in ipairs(caves.neighbours(self.cave.size, last)) do
        if not reached[caves.name(square)] then
          reached[caves.name(square)] = true
          local longer = { table.unpack(route) }
          table.insert(longer, square)
          table.insert(routes, longer)
        end
      end
    end
  end
  return routes
end

---The shortest route to a square that has not been visited, and suits.
---@param suits fun(name: string): any
---@return moonlab.logic.Square[]?
function Agent:route_to(suits)
  for _, route in ipairs(self:routes()) do
    local name = caves.name(route[#route])
    if not self.visited[name] and suits(name) then
      return route
    end
  end
  return nil
end

---Both literals of each pit and wumpus that is still in doubt, in the squares beside those that were visited.
---@return string[]
function Agent:open_questions()
  local literals = {}
  for _, route in ipairs(self:routes()) do
    local name = caves.name(route[#route])
    for _, symbol in ipairs({ "P" .. name, "W" .. name }) do
      if not (self.visited[name] or self.proved[symbol] or self.proved["~" .. symbol]) then
        table.insert(literals, symbol)
        table.insert(literals, "~" .. symbol)
      end
    end
  end
  return literals
end

---Asks all the open questions at once. Each counterexample strikes out some, and the rest are entailed.
---@return string[] literals
function Agent:infer()
  local guesses = self:open_questions()
  while #guesses > 0 do
    local model, left = models.counterexample(CALLER, self.knowledge, table.concat(guesses, " & ")), {}
    if not model then
      break
    end
    for _, literal in ipairs(guesses) do
      local symbol, value = writing.split(literal)
      if model[symbol] == value then
        table.insert(left, literal)
      end
    end
    guesses = left
  end
  for _, literal in ipairs(guesses) do
    self.proved[literal] = true
  end
  return guesses
end

---@param action string
---@param route moonlab.logic.Square[]
---@param target? moonlab.logic.Square
---@return moonlab.logic.Visit
function Agent:walk(action, route, target)
  local run, moves = self.run, #route - 1
  self.here = route[#route]
  run.moves, run.score = run.moves + moves, run.score + MOVE * moves
  table.insert(run.steps, { action = action, square = target or self.here, route = route, felt = {}, proved = {} })
  return run.steps[#run.steps]
end

---@param status "gold"|"stuck"
function Agent:leave(status)
  for _, route in ipairs(self:routes()) do
    if caves.name(route[#route]) == caves.name(START) then
      self:walk("leave", route)
    end
  end
  self.run.status, self.run.score = status, self.run.score + CLIMB
  if status == "gold" then
    self.run.score = self.run.score + GRAB + GOLD
  end
end

---@param action string
---@param route moonlab.logic.Square[]
function Agent:visit(action, route)
  local step = self:walk(action, route)
  if caves.contents(self.cave, self.here):find(self.wumpus_is_dead and "P" or "[PW]") then
    self.run.status, self.run.score = "dead", self.run.score + DEATH
    return
  end
  local percepts = self.cave:percepts(self.here[1], self.here[2])
  for _, percept in ipairs({ "breeze", "stench", "glitter" }) do
    if percepts[percept] then
      table.insert(step.felt, percept)
    end
  end
  self.visited[caves.name(self.here)] = true
  local learned = caves.learned_at(self.cave, self.here)
  self.knowledge = sentences.gather(learned, { caller = CALLER, before = { self.knowledge } })
  step.proved = self:infer()
  if percepts.glitter then
    self:leave("gold")
  end
end

---Goes to a safe square; else shoots a wumpus that blocks one; else takes a risk, if it may; else leaves.
---@param may_risk boolean
function Agent:act(may_risk)
  local proved = self.proved
  local safe = self:route_to(function(name)
    return proved["~P" .. name] and (proved["~W" .. name] or self.wumpus_is_dead)
  end)
  if safe then
    return self:visit("go", safe)
  end
  local hunt = not self.wumpus_is_dead and self:route_to(function(name)
    return proved["W" .. name] and not proved["P" .. name] and (may_risk or proved["~P" .. name])
  end)
  if hunt then
    local target = table.remove(hunt)
    self.wumpus_is_dead, self.run.score = true, self.run.score + ARROW
    self:walk("shoot", hunt, target)
    return
  end
  local risky = may_risk and self:route_to(function(name)
    return not proved["P" .. name]
  end)
  if risky then
    return self:visit("risk", risky)
  end
  self:leave("stuck")
end

---@param cave any
---@param chosen { risk: boolean, seconds: number? }
---@return moonlab.logic.Exploration
function M.explore(cave, chosen)
  if kinds.of(cave) ~= "logic.Cave" then
    local shown = require("moonlab.support.show").brief(cave)
    errors.raise("%s: the cave must come from logic.wumpus, got %s.", CALLER, shown)
  end
  local deadline, run = core.clock() + (chosen.seconds or math.huge), { score = 0, moves = 0, steps = {}, cave = cave }
  local agent = setmetatable({ run = run, cave = cave, here = START, visited = {}, proved = {} }, Agent)
  agent.knowledge = sentences.gather(cave:knowledge({}), { caller = CALLER })
  agent:visit("start", { START })
  while not run.status do
    if core.clock() > deadline then
      run.status, run.reason = "limit", "seconds"
    else
      agent:act(chosen.risk)
    end
  end
  return setmetatable(run, Exploration)
end

return M
