-- A tree written by hand becomes the same bytes as a saved one.
local Tree = require("moonlab.tree.tree")
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.tree")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")

local is_value = require("moonlab.data.columns").is_cell

local M = {}

---An answer, `{ attribute, value = branch, ... }` or `{ attribute, threshold, up_to, above }`.
---@alias moonlab.tree.Branch string|number|boolean|table

local MOST_NODES = 1000000
local MEAN = 2 -- For numbers, a node's summary is its weight, its mean and its deviation.

---A column as it is gathered.
---@class moonlab.tree.Attribute
---@field name string
---@field place integer
---@field levels? any[] Of a category.
---@field known table<any, any> The level for each way to write it.
---@field closed? boolean Its values were declared, so any other is a slip.
---@field range? number[] Declared.

---@class moonlab.tree.Draft
---@field branch? moonlab.tree.Branch Nil for a value that its parent's test leaves out.
---@field parent? moonlab.tree.Draft
---@field step? string
---@field attribute? moonlab.tree.Attribute
---@field below table<any, moonlab.tree.Draft>
---@field count? integer Of `below`.
---@field weight? number
---@field summary? number[]

---@param draft moonlab.tree.Draft
---@param format string
---@param ... any
local function reject(draft, format, ...)
  local place = draft.step and "under " .. draft.step or "at the root"
  errors.raise("tree.new: %s, %s", place, format:format(...))
end

---@param value any
---@return boolean
local function is_finite(value)
  return type(value) == "number" and math.abs(value) < math.huge
end

---@param attribute moonlab.tree.Attribute
---@param value any
---@return any
local function level_of(attribute, value)
  if attribute.known[tostring(value)] == nil then
    attribute.known[tostring(value)] = value
    table.insert(attribute.levels, value)
  end
  return attribute.known[tostring(value)]
end

---@param columns table A list of attributes that also has them by name.
---@param name string
---@param is_category boolean
---@return moonlab.tree.Attribute
local function attribute_of(columns, name, is_category)
  if not columns[name] then
    columns[name] = { name = name, place = #columns + 1, levels = is_category and {} or nil, known = {} }
    columns[#columns + 1] = columns[name]
  end
  return columns[name]
end

---@param columns table
---@param name string
---@param domain any
local function declare_domain(columns, name, domain)
  local is_list = options.list(options.custom("a value", is_value)).accepts(domain) and #domain > 0
  local is_range = type(domain) == "table" and is_finite(domain.min) and is_finite(domain.max)
  if not is_list and not (is_range and domain.min <= domain.max) then
    local wording = "tree.new: attributes.%s must be a list of values or { min = 0, max = 1 }, got %s."
    errors.raise(wording, name, show.brief(domain))
  end
  local attribute = attribute_of(columns, name, is_list)
  if is_list ~= (attribute.levels ~= nil) then
    errors.raise("tree.new: attributes.%s is not of the type that `like` gives it.", name)
  end
  attribute.closed, attribute.range = true, not is_list and { domain.min, domain.max } or nil
  for _, value in ipairs(domain) do
    level_of(attribute, value)
  end
end

---@param given table
---@param target string
---@return table
local function declared_columns(given, target)
  local columns, like = {}, given.like
  for _, name in ipairs(like and like.columns or {}) do
    if name ~= target and like:type(name) == "category" then
      declare_domain(columns, name, like:levels(name))
    elseif name ~= target then
      attribute_of(columns, name, false).range = require("moonlab.tree.examples").range(like, name)
    end
  end
  for name, domain in core.pairs(given.attributes) do
    declare_domain(columns, options.argument("tree.new", "each key of attributes", name, options.string()), domain)
  end
  return columns
end

---@param draft moonlab.tree.Draft
---@param columns table
---@param drafts moonlab.tree.Draft[]
local function read_test(draft, columns, drafts)
  local test = draft.branch --[[@as table]]
  local name, keys = test[1], 0
  for _ in next, test do
    keys = keys + 1
  end
  local is_threshold = keys == 4 and is_finite(test[2]) and test[3] ~= nil and test[4] ~= nil
  is_threshold = is_threshold and not (columns[name] and columns[name].levels)
  if type(name) ~= "string" or keys < 2 or (test[2] ~= nil and not is_threshold and not columns[name]) then
    local forms = '{ "Rain", yes = "bus", no = "walk" } or { "km", 3, "walk", "bike" }'
    reject(draft, "a test is written as %s, got %s.", forms, show.brief(test))
  end
  local attribute = attribute_of(columns, name, not is_threshold)
  if is_threshold == (attribute.levels ~= nil) then
    reject(draft, '"%s" is a number in one place and a category in another.', name)
  end
  draft.attribute = attribute
  local function add(key, step, branch)
    draft.below[key] = { branch = branch, parent = draft, step = step, below = {} }
    drafts[#drafts + 1] = draft.below[key]
  end
  if is_threshold then
    add(1, ("%s <= %s"):format(name, test[2]), test[3])
    add(2, ("%s > %s"):format(name, test[2]), test[4])
    return
  end
  for value, branch in core.pairs(test) do
    if value ~= 1 then
      if not is_value(value) or (attribute.closed and attribute.known[tostring(value)] == nil) then
        local suggestion = errors.suggest(value, errors.names(attribute.known))
        reject(draft, "%s has no value %s. %s", name, show.brief(value), suggestion)
      end
      add(level_of(attribute, value), ("%s = %s"):format(name, value), branch)
    end
  end
end

---@param root moonlab.tree.Branch
---@param columns table
---@param answers moonlab.tree.Attribute
---@param given table
---@return moonlab.tree.Draft[] drafts Each before those below it.
local function read_drafts(root, columns, answers, given)
  local drafts, seen = { { branch = root, below = {} } }, {}
  for _, draft in ipairs(drafts) do
    local branch = draft.branch
    if #drafts > MOST_NODES then
      errors.raise("tree.new: the tree has more than a million nodes.")
    elseif type(branch) == "table" then
      if given.like and type(branch[1]) == "string" and not columns[branch[1]] then
        reject(draft, 'there is no attribute "%s". %s', branch[1], errors.suggest(branch[1], errors.names(columns)))
      end
      local above = seen[branch] and draft.parent
      while above and above.branch ~= branch do
        above = above.parent
      end
      if above then
        reject(draft, "a test holds itself.")
      end
      seen[branch] = true
      read_test(draft, columns, drafts)
    elseif given.task == "regress" and not is_finite(branch) then
      reject(draft, "the answer must be a number, got %s.", show.brief(branch))
    elseif not is_value(branch) then
      reject(draft, "the answer must be a string, a number or a boolean, got %s.", show.brief(branch))
    elseif given.task == "classify" then
      level_of(answers, branch)
    end
  end
  return drafts
end

---@param columns table The target is last.
---@param task string
---@return moonlab.Schema
local function schema_of(columns, task)
  local names, types, levels, row = {}, {}, {}, {}
  for i, column in ipairs(columns) do
    names[i], row[i] = column.name, (column.levels or { 0 })[1]
    types[column.name], levels[column.name] = column.levels and "category" or "number", column.levels
  end
  local rows = { row }
  for i, class in ipairs(columns[#columns].levels or {}) do
    rows[i] = table.move(row, 1, #row, 1, {})
    rows[i][#row] = class
  end
  local dataset = require("moonlab.data").table({ columns = names, rows = rows, types = types, levels = levels })
  return (encoding.schema("tree.new", dataset, task, true))
end

---A dataset keeps numbers as doubles, and all of a column as text when some of it is.
---@param answer any
---@param class any
---@return boolean
local function is_class(answer, class)
  if math.type(answer) and math.type(class) then
    return answer + 0.0 == class + 0.0
  end
  return tostring(answer) == tostring(class)
end

---A test shares its weight equally among its branches, so a missing value or a new value favours none.
---@param drafts moonlab.tree.Draft[]
---@param classes? any[]
local function summarise(drafts, classes)
  for _, draft in ipairs(drafts) do
    draft.count = 0
    for _ in next, draft.below do
      draft.count = draft.count + 1
    end
    draft.weight = draft.parent and math.max(draft.parent.weight / draft.parent.count, 1e-300) or 1
    if classes then
      draft.summary = {}
      for i, class in ipairs(classes) do
        local is_answer = not draft.attribute and is_class(draft.branch, class)
        draft.summary[i] = is_answer and draft.weight or 0
      end
    else
      local mean = draft.attribute and 0 or draft.branch --[[@as number]]
      draft.summary = { draft.weight, mean, 0 }
    end
  end
  for i = #drafts, 2, -1 do
    local summary, parent = assert(drafts[i].summary), assert(drafts[i].parent)
    if classes then
      for c = 1, #classes do
        parent.summary[c] = parent.summary[c] + summary[c]
      end
    else
      parent.summary[MEAN] = parent.summary[MEAN] + summary[MEAN] / parent.count
    end
  end
end

---@param root moonlab.tree.Draft
---@param schema moonlab.Schema
---@return string
local function encode(root, schema)
  local queue, bytes, empty = { root }, {}, { summary = {} }
  for i = 1, #root.summary do
    empty.summary[i] = 0
  end
  for _, draft in ipairs(queue) do
    local attribute = draft.attribute
    local threshold = attribute and not attribute.levels and draft.branch[2] or 0
    bytes[#bytes + 1] = string.pack("<I4I4d", attribute and attribute.place or 0, 0, threshold)
      .. string.pack("<" .. ("d"):rep(#draft.summary), table.unpack(draft.summary))
    if attribute and attribute.levels then
      for _, level in ipairs(schema.inputs[attribute.place].levels) do
        queue[#queue + 1] = draft.below[attribute.known[tostring(level)]] or empty
      end
    elseif attribute then
      table.move(draft.below, 1, 2, #queue + 1, queue)
    end
  end
  return table.concat(bytes)
end

---@param root moonlab.tree.Branch
---@param settings table
---@return moonlab.tree.Tree
function M.new(root, settings)
  local target = settings.target or settings.like and settings.like.target or "class"
  local classify = settings.task == "classify"
  local columns, ranges = declared_columns(settings, target), {}
  local answers = { name = target, levels = classify and {} or nil, known = {} }
  local drafts = read_drafts(root, columns, answers, settings)
  if columns[target] then
    errors.raise('tree.new: "%s" is both the target and an attribute. Name another `target`.', target)
  elseif #columns == 0 then
    errors.raise("tree.new: the tree tests nothing. Give it a test, or name some `attributes`.")
  end
  for _, column in ipairs(columns) do
    ranges[column.name] = column.range
  end
  columns[#columns + 1] = answers
  local schema, order = schema_of(columns, settings.task), classify and {} or nil
  for i in ipairs(schema.classes or {}) do
    assert(order)[i] = i
  end
  summarise(drafts, classify and schema.classes or nil)
  local tree = Tree.of({
    schema = schema,
    trees = assert(native.read(schema, { encode(drafts[1], schema) }, true)),
    order = order,
    method = classify and "id3" or "cart",
    criterion = classify and "entropy" or "variance",
    share_missing = true,
    written = true,
    ranges = ranges,
  }, 1)
  tree.seconds = 0
  return tree
end

return M
