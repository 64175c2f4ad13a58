-- Probability: a solution.
local M = {}

---@param variable table
---@param value boolean
---@param values table<string, boolean> It has the parents' values.
---@return number
local function chance(variable, value, values)
  local key = ""
  for _, parent in ipairs(variable.parents) do
    key = key .. (values[parent] and "T" or "F")
  end
  return value and variable.table[key] or 1 - variable.table[key]
end

---@param net table[]
---@param values table<string, boolean>
---@return number
function M.joint(net, values)
  local product = 1
  for _, variable in ipairs(net) do
    product = product * chance(variable, values[variable.name], values)
  end
  return product
end

---The sum of the joint probability over every way to give values to the variables that have none.
---@param net table[]
---@param values table<string, boolean>
---@return number
local function total(net, values)
  for _, variable in ipairs(net) do
    if values[variable.name] == nil then
      local yes, no = moonlab.copy(values), moonlab.copy(values)
      yes[variable.name], no[variable.name] = true, false
      return total(net, yes) + total(net, no)
    end
  end
  return M.joint(net, values)
end

---@param net table[]
---@param name string
---@param evidence table<string, boolean>
---@return number
function M.posterior(net, name, evidence)
  local with_true = moonlab.copy(evidence)
  with_true[name] = true
  return total(net, with_true) / total(net, evidence)
end

---@param net table[]
---@param evidence table<string, boolean>
---@return table<string, boolean> values
---@return number weight
function M.weighted_sample(net, evidence)
  local values, weight = moonlab.copy(evidence), 1
  for _, variable in ipairs(net) do
    if values[variable.name] == nil then
      values[variable.name] = math.random() < chance(variable, true, values)
    else
      weight = weight * chance(variable, values[variable.name], values)
    end
  end
  return values, weight
end

---@param model table
---@param belief number[]
---@return number[]
local function predict(model, belief)
  local predicted = {}
  for to in ipairs(belief) do
    predicted[to] = 0
    for from in ipairs(belief) do
      predicted[to] = predicted[to] + belief[from] * model.transitions[from][to]
    end
  end
  return predicted
end

---@param model table
---@param seen integer[]
---@return number[][]
function M.filter(model, seen)
  local beliefs, predicted = {}, model.start
  for step, symbol in ipairs(seen) do
    local belief, sum = {}, 0
    for state in ipairs(predicted) do
      belief[state] = predicted[state] * model.emissions[state][symbol]
      sum = sum + belief[state]
    end
    for state in ipairs(belief) do
      belief[state] = belief[state] / sum
    end
    beliefs[step], predicted = belief, predict(model, belief)
  end
  return beliefs
end

---@param paths table[] Each has its last `state`, its `score` as a logarithm, and the path `before` that state.
---@param bonus fun(path: table): number
---@return table? path The best, with its bonus.
---@return number score
local function best_of(paths, bonus)
  local best, greatest = nil, -math.huge
  for _, path in ipairs(paths) do
    local score = path.score + bonus(path)
    if score > greatest then
      best, greatest = path, score
    end
  end
  return best, greatest
end

---@param model table
---@param seen integer[]
---@return integer[]
function M.viterbi(model, seen)
  local paths = { { score = 0 } }
  for _, symbol in ipairs(seen) do
    local longer = {}
    for state, emissions in ipairs(model.emissions) do
      local before, score = best_of(paths, function(path)
        return math.log((model.transitions[path.state] or model.start)[state] * emissions[symbol])
      end)
      longer[state] = { state = state, score = score, before = before }
    end
    paths = longer
  end
  local states = {}
  local path = best_of(paths, function()
    return 0
  end)
  while path and path.state do
    table.insert(states, 1, path.state)
    path = path.before
  end
  return states
end

return M
