-- Trees and forests from a model file.
local Forest = require("moonlab.tree.forest")
local Tree = require("moonlab.tree.tree")
local errors = require("moonlab.support.errors")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.tree")
local options = require("moonlab.support.options")

local M = {}

local REQUIRED = {
  trees = options.list(options.string()),
  method = options.choice({ "id3", "c45", "cart" }),
  criterion = options.choice({ "entropy", "gini", "variance" }),
  share_gaps = options.boolean(),
}

local OPTIONAL = {
  order = options.list(options.integer(1)),
  min_leaf = options.number(1),
  ignored = options.table(),
  oob_score = options.number(),
  late = options.boolean(),
  written = options.boolean(),
  ranges = options.custom("ranges", function(ranges)
    for _, range in next, type(ranges) == "table" and ranges or { false } do
      if not (options.list(options.number()).accepts(range) and #range == 2) then
        return false
      end
    end
    return true
  end),
}

---@param order? integer[]
---@param count integer
---@return boolean
local function is_permutation(order, count)
  local seen = {}
  for _, class in ipairs(order or {}) do
    if class > count or seen[class] then
      return false
    end
    seen[class] = true
  end
  return #(order or {}) == count and (order ~= nil) == (count > 0)
end

---@param fields table
---@param most_trees integer
---@return moonlab.tree.Parts
local function parts_of(fields, most_trees)
  local parts, all = {}, options.merge(REQUIRED, OPTIONAL)
  for _, name in ipairs(errors.names(all)) do
    parts[name] = fields[name]
    if (REQUIRED[name] or fields[name] ~= nil) and not all[name].accepts(fields[name]) then
      models.damaged('its field "%s" is not valid', name)
    end
  end
  local schema = models.restore_schema(fields.schema)
  local classes = schema.task == "classify" and #schema.classes or 0
  local criterion_fits = (classes == 0) == (parts.criterion == "variance")
  if not (schema.target and criterion_fits and is_permutation(parts.order, classes)) then
    models.damaged("its classes do not fit its target")
  elseif #fields.trees == 0 or #fields.trees > most_trees then
    models.damaged("it holds %d trees", #fields.trees)
  end
  local trees, damage = native.read(schema, fields.trees, parts.share_gaps)
  if not trees then
    models.damaged("%s", damage)
  end
  parts.schema, parts.trees = schema, trees
  return parts
end

---@param fields table
---@return moonlab.tree.Tree
function M.Tree(fields)
  return Tree.of(parts_of(fields, 1), 1)
end

---@param fields table
---@return moonlab.tree.Forest
function M.Forest(fields)
  return Forest.of(parts_of(fields, native.MOST_TREES))
end

return M
