-- Decision trees: a reference solution.
local M = {}

---@param examples table[]
---@param name string
---@return table<any, table[]> groups The examples by their value of an attribute.
local function group_by(examples, name)
  local groups = {}
  for _, example in ipairs(examples) do
    local value = example[name]
    groups[value] = groups[value] or {}
    table.insert(groups[value], example)
  end
  return groups
end

---@param examples table[]
---@return string class
---@return integer count
local function majority(examples)
  local commonest, most = examples[1].class, 0
  for class, group in pairs(group_by(examples, "class")) do
    if #group > most then
      commonest, most = class, #group
    end
  end
  return commonest, most
end

---@param examples table[]
---@return number
function M.entropy(examples)
  local bits = 0
  for _, group in pairs(group_by(examples, "class")) do
    bits = bits - #group / #examples * math.log(#group / #examples, 2)
  end
  return bits
end

---@param examples table[]
---@param name string
---@return number
function M.gain(examples, name)
  local gain = M.entropy(examples)
  for _, group in pairs(group_by(examples, name)) do
    gain = gain - #group / #examples * M.entropy(group)
  end
  return gain
end

---@param node table|string
---@param example table
---@return string
function M.classify(node, example)
  if type(node) == "string" then
    return node
  end
  return M.classify(node.branches[example[node.attribute]], example)
end

---@param examples table[]
---@param attributes table[]
---@return table|string
function M.grow(examples, attributes)
  local commonest, count = majority(examples)
  if count == #examples or #attributes == 0 then
    return commonest
  end
  local best, best_gain = 1, -math.huge
  for i, attribute in ipairs(attributes) do
    local gain = M.gain(examples, attribute.name)
    if gain > best_gain then
      best, best_gain = i, gain
    end
  end
  local others = { table.unpack(attributes) }
  local chosen = table.remove(others, best)
  local groups, branches = group_by(examples, chosen.name), {}
  for _, value in ipairs(chosen.values) do
    branches[value] = groups[value] and M.grow(groups[value], others) or commonest
  end
  return { attribute = chosen.name, branches = branches }
end

---@param examples table[]
---@param name string
---@return number
function M.threshold(examples, name)
  local values, best, best_gain = {}, 0, -math.huge
  for value in pairs(group_by(examples, name)) do
    table.insert(values, value)
  end
  table.sort(values)
  for i = 2, #values do
    local cut, sides = (values[i - 1] + values[i]) / 2, {}
    for j, example in ipairs(examples) do
      sides[j] = { low = example[name] <= cut, class = example.class }
    end
    local gain = M.gain(sides, "low")
    if gain > best_gain then
      best, best_gain = cut, gain
    end
  end
  return best
end

local PRICE_OF_A_LEAF = 1.5

---Keeps a test only where it saves more errors than its leaves cost.
---@param node table|string
---@param examples table[]
---@return table|string node
---@return number cost
local function prune(node, examples)
  if #examples == 0 then
    return node, PRICE_OF_A_LEAF
  end
  local commonest, count = majority(examples)
  local as_leaf, as_test = #examples - count + PRICE_OF_A_LEAF, 0
  if type(node) == "string" then
    return node, as_leaf
  end
  local groups = group_by(examples, node.attribute)
  for value, branch in pairs(node.branches) do
    local pruned, cost = prune(branch, groups[value] or {})
    node.branches[value], as_test = pruned, as_test + cost
  end
  return as_leaf <= as_test and commonest or node, math.min(as_leaf, as_test)
end

---@param examples table[]
---@param attributes table[]
---@return table|string
function M.learn(examples, attributes)
  return (prune(M.grow(examples, attributes), examples))
end

return M
