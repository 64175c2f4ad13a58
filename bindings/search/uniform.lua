-- A search that a student writes calls `goal`, `cost` and `heuristic` without asking whether they are there, so every
-- problem of the library has all three. The engines are quicker with a goal state and with no rule to call, and so
-- look through these stand-ins.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")

local M = {}

local function unit_cost()
  return 1
end

local function no_estimate()
  return 0
end

---A goal state that is a table stays one, and can also be called.
local CallableGoal = { __call = core.equal }

---The goal states that are no tables, by the functions that test for them.
---@type table<function, any>
local goal_states = setmetatable({}, { __mode = "k" })

---Gives a problem the rules that it lacks.
---@param problem moonlab.search.Problem
---@return moonlab.search.Problem problem
function M.complete(problem)
  local goal = problem.goal
  if type(goal) == "table" then
    problem.goal = setmetatable(core.copy(goal), getmetatable(goal) or CallableGoal)
  elseif goal ~= nil and type(goal) ~= "function" then
    function problem.goal(state)
      if type(state) == "table" then
        errors.raise("goal takes a state, which is no table here. Call it with a dot: problem.goal(state)")
      end
      return state == goal
    end
    goal_states[problem.goal] = goal
  end
  problem.cost, problem.heuristic = problem.cost or unit_cost, problem.heuristic or no_estimate
  return problem
end

---What a field of a problem stands for: a plain goal state, nil for a rule that was added, or else itself.
---@param field any
---@return any
function M.original(field)
  if field == unit_cost or field == no_estimate then
    return nil
  elseif getmetatable(field) == CallableGoal then
    return setmetatable(core.copy(field), nil)
  end
  return goal_states[field] or field
end

return M
