-- Tensors in model files: one, or tables within tables of them.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.tensor")
local options = require("moonlab.support.options")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")

local M = {}

local DEEPEST = require("moonlab.tensor.parameters").DEEPEST

---Parts a table into its tensors and all the rest. A tensor that stands in several places is stored once.
---@param contents any
---@return { tensors: table[], rest: table? }
local function fields_of(contents)
  local records, by_serial, path = {}, {}, {}
  local function without_tensors(value)
    if native.is_tensor(value) then
      local serial = native.origin(value)
      if not by_serial[serial] then
        by_serial[serial] = { shape = value.shape, learn = value.learn, name = value.name, places = {} }
        by_serial[serial].floats = native.floats(value)
        table.insert(records, by_serial[serial])
      end
      table.insert(by_serial[serial].places, { table.unpack(path) })
      return nil
    elseif type(value) ~= "table" then
      return value
    elseif store.kinds[kinds.of(value)] then
      errors.raise("save: a %s is no table of tensors. Give it a file of its own, by its own save.", kinds.of(value))
    elseif #path >= DEEPEST then
      errors.raise("save: a table that holds itself, or is over %d tables deep, cannot be saved.", DEEPEST)
    end
    local rest = {}
    for key, item in core.pairs(value) do
      if type(key) ~= "string" and type(key) ~= "number" then
        errors.raise("save: each key must be a name or a number, and one is a %s.", type(key))
      end
      table.insert(path, key)
      rest[key] = without_tensors(item)
      table.remove(path)
    end
    return rest
  end
  return { tensors = records, rest = without_tensors(contents) }
end

local RECORD = {
  shape = options.list(options.integer(1)),
  floats = options.string(),
  learn = options.boolean(),
  places = options.list(options.list(options.either(options.string(), options.number()))),
}

---@param fields table
---@return any
local function restore(fields)
  local top = { fields.rest }
  for _, unchecked in ipairs(fields.tensors) do
    local record = store.checked(unchecked, RECORD, { name = options.string() })
    local x = native.from_floats(record.floats, record.shape, record.learn)
    x.name = record.name
    for _, place in ipairs(record.places) do
      local holder, key = top, 1
      for _, next_key in ipairs(place) do
        holder, key = holder[key], next_key
        store.expect(type(holder) == "table", "a tensor has no place")
      end
      holder[key] = x
    end
  end
  store.expect(top[1], "it holds nothing")
  return top[1]
end

-- What is loaded is the user's own plain table again, so this kind only wraps it on its way out.
local Tensors = store.define({
  name = "tensor.Tensors",
  report = function(wrapped)
    return text.count(#wrapped.tensors, "tensor")
  end,
  saved = { tensors = options.list(options.table()) },
  optional = { rest = options.table() },
  fields = function(wrapped)
    return wrapped
  end,
  restore = restore,
})

---@param contents any
---@param path string
function M.save(contents, path)
  local is_tensor = native.is_tensor(contents)
  if not is_tensor and type(contents) ~= "table" then
    local shown = require("moonlab.support.show").brief(contents)
    errors.raise("save: it takes a tensor or a table of them, and then the path, got %s.", shown)
  elseif not options.argument("save", "the path", path, options.path):lower():find("%.npy$") then
    Tensors.save(setmetatable(fields_of(contents), Tensors), path)
  elseif is_tensor then
    require("moonlab.support.files").write(path, require("moonlab.tensor.npy").encode(contents), true)
  else
    errors.raise('save: a .npy file holds one tensor. For a table of them, end the name in ".model".')
  end
end

return M
