-- Everything that the library's descriptors and annotations describe.
local annotations = require("moonlab.help.annotations")
local embedded = require("moonlab.native.embedded")
local modules = require("moonlab.support.modules")

local M = {}

local classes

---@param source string
---@param path string
local function add_classes(source, path)
  for _, class in ipairs(annotations.read(source, path)) do
    local known = classes[class.name]
    if known then -- a class may be spread over files
      table.move(class.members, 1, #class.members, #known.members + 1, known.members)
      table.move(class.fields, 1, #class.fields, #known.fields + 1, known.fields)
      table.move(class.parents, 1, #class.parents, #known.parents + 1, known.parents)
      if #class.block > #known.block then
        known.block = class.block
      end
      if #class.text > #known.text then
        known.text = class.text
      end
    else
      classes[class.name] = class
    end
  end
end

---Classes and aliases by name. A module is the class of its own name.
---@return table<string, moonlab.help.Entry>
function M.classes()
  if classes then
    return classes
  end
  classes = {}
  add_classes(require("moonlab.help.declared").annotations(), "/declared")
  for _, path in ipairs(embedded.list("")) do
    local source = path:find("%.lua$") and embedded.read(path) or ""
    if source:find("@class", 1, true) or source:find("@alias", 1, true) then
      add_classes(source, path)
    end
  end
  return classes
end

---@param name any With or without "moonlab.".
---@return moonlab.help.Entry?
function M.class(name)
  return type(name) == "string" and (M.classes()[name] or M.classes()["moonlab." .. name]) or nil
end

---A class's own fields or members, and then those that it inherits.
---@param class moonlab.help.Entry
---@param what "fields"|"members"
---@return any[]
function M.inherited(class, what)
  local all, seen = {}, {}
  local function add(from)
    for _, item in ipairs(from[what]) do
      local name = item.name:gsub("%?$", "")
      if not seen[name] then
        table.insert(all, item)
        seen[name] = true
      end
    end
    for _, parent in ipairs(from.parents) do
      if M.classes()[parent] then
        add(M.classes()[parent])
      end
    end
  end
  add(class)
  return all
end

---The fields that a user may read, inherited ones too. The others begin with `_`, or their text with "Private".
---@param class moonlab.help.Entry
---@return moonlab.help.Part[]
function M.public_fields(class)
  local public = {}
  for _, field in ipairs(M.inherited(class, "fields")) do
    if not field.name:find("^_") and not field.text:find("^Private") then
      table.insert(public, field)
    end
  end
  return public
end

---The names of the fields and methods of a kind.
---@param kind any
---@return string[]
function M.members(kind)
  local class, names = M.class(kind), {}
  for _, what in ipairs(class and { "fields", "members" } or {}) do
    for _, item in
      ipairs(M.inherited(class --[[@as moonlab.help.Entry]], what))
    do
      names[#names + 1] = item.name:match("^[%a_][%w_]*")
    end
  end
  return names
end

---The classes that an entry's types name, in order.
---@param entry moonlab.help.Entry
---@param with_private? boolean Also those of its private fields.
---@return moonlab.help.Entry[]
function M.mentioned(entry, with_private)
  local types, found = { entry.type }, {}
  local fields = with_private and M.inherited(entry, "fields") or M.public_fields(entry)
  for _, parts in ipairs({ entry.parameters, entry.results, fields }) do
    for _, part in ipairs(parts) do
      types[#types + 1] = part.type
    end
  end
  for name in table.concat(types, " "):gmatch("moonlab%.[%w_.]*[%w_]") do
    found[#found + 1] = M.classes()[name]
  end
  return found
end

---The classes that a module's functions take or give, directly or by way of others, and their parents.
---@param module moonlab.help.Entry
---@param with_private? boolean Also those of private fields.
---@return moonlab.help.Entry[]
function M.reached(module, with_private)
  local reached, seen = { module }, { [module] = true }
  local function add(class)
    if class and not seen[class] then
      table.insert(reached, class)
      seen[class] = true
    end
  end
  for _, class in ipairs(reached) do
    for _, parent in ipairs(class.parents) do
      add(M.classes()[parent])
    end
    for _, entry in ipairs({ class, table.unpack(M.inherited(class, "members")) }) do
      for _, other in ipairs(M.mentioned(entry, with_private)) do
        add(other)
      end
    end
  end
  table.remove(reached, 1)
  return reached
end

---The documented modules and the classes that they reach: all that a user can meet.
---@return moonlab.help.Entry[]
function M.public()
  local public, seen = {}, {}
  for _, name in ipairs(modules.documented) do
    local module = assert(M.class(name))
    for _, class in ipairs({ module, table.unpack(M.reached(module)) }) do
      if not seen[class] then
        table.insert(public, class)
        seen[class] = true
      end
    end
  end
  return public
end

---@param name string
---@return string
function M.short(name)
  return (name:gsub("moonlab%.([%w_])", "%1"))
end

---Such as "search.astar(problem, options)" or "Dataset:row(index)".
---@param class moonlab.help.Entry
---@param member moonlab.help.Entry
---@return string
function M.signature(class, member)
  local call = member.arguments and "(" .. member.arguments .. ")" or ""
  return M.short(class.name) .. (member.method and ":" or ".") .. member.name .. call
end

return M
