-- The engine's numbers in the user's terms, for nodes and for events alike.
local native = require("moonlab.native.tree")
local text = require("moonlab.support.text")

local M = {}

---A split as the engine gives it.
---@class moonlab.tree.RawSplit
---@field column integer From 0.
---@field threshold? number
---@field groups? integer[] 2 * level + branch.
---@field missing_branch? integer From 1: the one that a boosted tree chose for a missing value.
---@field first_child integer From 0.
---@field gain number
---@field ratio? number

---The way into a node.
---@class moonlab.tree.Edge
---@field label string Such as "Full" or "<= 2.45".
---@field condition string Such as "Patrons = Full".
---@field operator "="|"in"|"<="|">"
---@field values? any[] The categories that take it.
---@field takes_missing? boolean A boosted tree sends missing values this way.

---A value on one line. A number keeps all the digits that people write.
---@param value any
---@return string
function M.word(value)
  if math.type(value) == "float" then
    local short = ("%.15g"):format(value)
    return tonumber(short) == value and short or ("%.17g"):format(value)
  end
  return (tostring(value):gsub("%c", " "))
end

---Rows, which may be fractions: 12, 253.41.
---@param weight number
---@return string
function M.rows(weight)
  return (("%.2f"):format(weight):gsub("%.?0+$", ""))
end

---@param parts moonlab.tree.Parts
---@param prediction any
---@return string
function M.answer(parts, prediction)
  return (parts.classes or parts.written) and M.word(prediction) or text.number(prediction, 6)
end

---@param name string
---@param split moonlab.tree.RawSplit
---@param edges moonlab.tree.Edge[]
local function mention_missing(name, split, edges)
  local edge, other = edges[split.missing_branch], edges[3 - split.missing_branch]
  edge.takes_missing = true
  if edge.values and #edge.values == 0 or split.threshold == math.huge and edge.operator == ">" then
    edge.label, edge.condition = "missing", name .. " is missing"
    other.label, other.condition = "known", name .. " is known"
  else
    edge.label, edge.condition = edge.label .. " or missing", edge.condition .. " or missing"
  end
end

---@param parts moonlab.tree.Parts
---@param split moonlab.tree.RawSplit
---@return moonlab.tree.Edge[]
function M.edges(parts, split)
  local input, edges = parts.schema.inputs[split.column + 1], {}
  local function add(operator, operand, values)
    local test = operator .. " " .. operand
    local label, condition = values and operand or test, M.word(input.name) .. " " .. test
    edges[#edges + 1] = { label = label, condition = condition, operator = operator, values = values }
  end
  if split.threshold then
    add("<=", M.word(split.threshold))
    add(">", M.word(split.threshold))
  elseif split.groups then
    local values, words = { {}, {} }, { {}, {} }
    for _, entry in ipairs(split.groups) do
      table.insert(values[entry % 2 + 1], input.levels[entry // 2 + 1])
      table.insert(words[entry % 2 + 1], M.word(input.levels[entry // 2 + 1]))
    end
    for side = 1, 2 do
      local single, listed = #words[side] == 1, table.concat(words[side], ", ")
      add(single and "=" or "in", single and listed or "{" .. listed .. "}", values[side])
    end
  else
    for _, level in ipairs(input.levels) do
      add("=", M.word(level), { level })
    end
  end
  if split.missing_branch then
    mention_missing(M.word(input.name), split, edges)
  end
  return edges
end

-- With more classes than this, a node's counts list only those that it has, and give 0 for the others.
local MOST_CLASSES_LISTED = 64
local ZERO_WHEN_ABSENT = {
  __index = function()
    return 0
  end,
}

---@param weight number
---@return number
local function tidy(weight)
  return math.tointeger(weight) or weight
end

---Sets `weight`, `prediction`, and `counts` and `errors` or `deviation`.
---@param parts moonlab.tree.Parts
---@param summary { indexes: integer[], values: number[] } The classes that it has, from 0; or the three moments.
---@param parent? { prediction: any } Speaks for a node without rows.
---@param into table
function M.summarise(parts, summary, parent, into)
  local values = summary.values
  if parts.classes then
    local counts, weight = {}, 0
    if #parts.classes > MOST_CLASSES_LISTED then
      setmetatable(counts, ZERO_WHEN_ABSENT)
    else
      for _, class in ipairs(parts.classes) do
        counts[class] = 0
      end
    end
    for i, index in ipairs(summary.indexes) do
      counts[parts.classes[index + 1]], weight = tidy(values[i]), weight + values[i]
    end
    local winner = native.majority(values)
    into.counts, into.weight, into.errors = counts, tidy(weight), tidy(weight - (values[winner] or 0))
    into.prediction = parts.classes[(summary.indexes[winner] or 0) + 1]
  else
    into.weight, into.prediction, into.deviation = tidy(values[1]), values[2] + 0.0, values[3]
  end
  if into.weight == 0 and parent then
    into.prediction = parent.prediction
  end
end

---"(6)" for six rows, "(6/2)" when two of them are of another class, "(6, sd 1.5)" for numbers.
---@param parts moonlab.tree.Parts
---@param node { weight: number, errors?: number, deviation?: number }
---@return string
function M.tally(parts, node)
  if parts.written then
    return ""
  elseif node.deviation and node.deviation > 0 then
    return (" (%s, sd %s)"):format(M.rows(node.weight), text.number(node.deviation))
  end
  local errors = M.rows(node.errors or 0)
  return (" (%s%s)"):format(M.rows(node.weight), errors ~= "0" and "/" .. errors or "")
end

---The conditions on the way to a node. A later one replaces any that it makes redundant.
---@class moonlab.tree.Path
---@field conditions string[]
---@field keys string[]

---@param path moonlab.tree.Path
---@param attribute string
---@param edge moonlab.tree.Edge
---@param keeps_all? boolean A boosted tree's conditions may allow what an earlier one forbade.
---@return moonlab.tree.Path
function M.extend(path, attribute, edge, keeps_all)
  local key, conditions, keys = (edge.values and "=" or edge.operator) .. " " .. attribute, {}, {}
  for i, earlier in ipairs(path.keys) do
    if keeps_all or earlier ~= key then
      conditions[#conditions + 1], keys[#keys + 1] = path.conditions[i], earlier
    end
  end
  conditions[#conditions + 1], keys[#keys + 1] = edge.condition, key
  return { conditions = conditions, keys = keys }
end

return M
