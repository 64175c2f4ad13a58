-- Rows drawn at random and labelled by a tree.
local core = require("moonlab.native.core")
local nodes = require("moonlab.tree.nodes")
local options = require("moonlab.support.options")

local M = {}

---@param dataset moonlab.Dataset
---@param name string
---@return number[]? range The least and the greatest of a column of numbers.
function M.range(dataset, name)
  local least = dataset:min(name)
  return least and { least, dataset:max(name) }
end

---For numbers of unknown range: the thresholds, with room on both sides.
---@param tree moonlab.tree.Tree
---@return table<string, number[]>
local function around_thresholds(tree)
  local ranges = {}
  for node in nodes.walk(tree.root) do
    if node.threshold then
      local range = ranges[node.attribute] or { node.threshold, node.threshold }
      ranges[node.attribute] = { math.min(range[1], node.threshold), math.max(range[2], node.threshold) }
    end
  end
  for _, range in next, ranges do
    local room = range[2] > range[1] and range[2] / 2 - range[1] / 2 or math.abs(range[1])
    room = room > 0 and room or 1
    range[1], range[2] = range[1] - room, range[2] + room
  end
  return ranges
end

---@param tree moonlab.tree.Tree
---@param count integer
---@param random fun(low?: integer, high?: integer): number
---@return table description For `data.table`, with the answers left out.
local function draw_inputs(tree, count, random)
  local columns, types, levels, rows = {}, {}, {}, {}
  local guessed, declared = around_thresholds(tree), tree.parts.ranges or {}
  local inputs, ranges = tree.parts.schema.inputs, {}
  for i, input in ipairs(inputs) do
    local name = input.name
    columns[i], types[name], levels[name] = name, input.levels and "category" or "number", input.levels
    if not input.levels then
      local seen = tree.data and M.range(tree.data, name)
      ranges[i] = declared[name] or seen or guessed[name] or { 0, 1 }
    end
  end
  for r = 1, count do
    local row = {}
    for i, input in ipairs(inputs) do
      if input.levels then
        row[i] = input.levels[random(math.max(#input.levels, 1))]
      else
        local share, range = random(), ranges[i]
        row[i] = range[1] * (1 - share) + range[2] * share
      end
    end
    rows[r] = row
  end
  columns[#columns + 1] = tree.target
  return { columns = columns, rows = rows, types = types, levels = levels }
end

---@param tree moonlab.tree.Tree
---@param answer any
---@param noise number
---@param random fun(low?: integer, high?: integer): number
---@return any
local function add_noise(tree, answer, noise, random)
  local classes = tree.classes
  if not classes then
    return answer + noise * math.sqrt(-2 * math.log(1 - random())) * math.cos(2 * math.pi * random())
  elseif #classes == 1 or random() >= noise then
    return answer
  end
  local other = classes[random(#classes - 1)]
  if other == answer then
    return classes[#classes]
  end
  return other
end

---@param tree moonlab.tree.Tree
---@param count integer
---@param settings { noise: number, seed?: integer }
---@return moonlab.Dataset
function M.draw(tree, count, settings)
  options.argument("examples", "noise", settings.noise, options.number(0, tree.classes and 1 or nil))
  local random, data = core.generator(settings.seed or core.random(0)), require("moonlab.data")
  local description = draw_inputs(tree, count, random)
  description.types[tree.target] = tree.classes and "category" or "number"
  description.levels[tree.target] = tree.classes
  for r, answer in ipairs(tree:predict(data.table(description))) do
    description.rows[r][#description.columns] = add_noise(tree, answer, settings.noise, random)
  end
  return data.table(description)
end

return M
