-- Writes descriptors as LuaLS annotations, so that help, the reference and the stubs read them like any others.
local declare = require("moonlab.support.declare")
local embedded = require("moonlab.native.embedded")
local errors = require("moonlab.support.errors")
local modules = require("moonlab.support.modules")
local show = require("moonlab.support.show")

local M = {}

---Every descriptor, in an order that does not depend on which module was used first.
---@return moonlab.Descriptor[]
function M.descriptors()
  for _, name in ipairs(modules.documented) do
    local _ = require(modules.full_name(name))[true] -- in the program, a module fills itself at its first use
  end
  for _, path in ipairs(embedded.list("bindings/")) do
    -- A file that declares methods may be one that its module loads only when it is needed.
    local name = path:match("^bindings(/.*)%.lua$")
    local source = name and embedded.read(path) or ""
    if source:find("declare.call(", 1, true) or source:find("declare.algorithm(", 1, true) then
      require("moonlab" .. name:gsub("/init$", ""):gsub("/", "."))
    end
  end
  local sorted, files, places = {}, {}, {}
  for i, descriptor in ipairs(declare.all) do
    sorted[i], files[descriptor], places[descriptor] = descriptor, debug.getinfo(descriptor.run, "S").source, i
  end
  table.sort(sorted, function(a, b)
    if files[a] ~= files[b] then
      return files[a] < files[b]
    end
    return places[a] < places[b]
  end)
  return sorted
end

---The class of a call's options: "moonlab.rl.ValueIterationOptions" for "rl.value_iteration".
---@param descriptor moonlab.Descriptor
---@return string
local function options_class(descriptor)
  local module, rest = descriptor.name:match("^([%w_]+)(.*)$")
  return ("%s.%sOptions"):format(modules.full_name(module), (rest:gsub("[.:_](%w)", string.upper)))
end

---@param lines string[]
---@param descriptor moonlab.Descriptor
local function add_options(lines, descriptor)
  table.insert(lines, "---@class " .. options_class(descriptor))
  for _, name in ipairs(errors.names(descriptor.options)) do
    local option = descriptor.options[name]
    local default = option.default ~= nil and (" Default: %s."):format(show.brief(option.default)) or ""
    table.insert(lines, ("---@field %s? %s %s%s"):format(name, option.annotation, option.help or "", default))
  end
  table.insert(lines, "")
end

---@param lines string[]
---@param descriptor moonlab.Descriptor
local function add_function(lines, descriptor)
  local owner, mark, member = descriptor.name:match("^(.*)([.:])([%w_]+)$")
  local class = owner:find("^moonlab%f[^%w]") and owner or "moonlab." .. owner
  table.insert(lines, ("do\n---@class %s\nlocal owner = {}\n"):format(class))
  local language = descriptor.needs_files and "lua no-run" or "lua"
  local description = ("%s\n```%s\n%s\n```"):format(descriptor.help, language, descriptor.example:match("^(.-)%s*$"))
  table.insert(lines, "---" .. description:gsub("\n", "\n---"))
  local names = {}
  for i, parameter in ipairs(descriptor.takes) do
    local option_type = parameter[2]
    local annotation = type(option_type) == "table" and option_type.annotation or option_type
    table.insert(lines, ("---@param %s %s %s"):format(parameter[1], annotation, parameter[3] or ""))
    names[i] = parameter[1]:match("[^?]*")
  end
  if descriptor.options then
    table.insert(lines, "---@param options? " .. options_class(descriptor))
    table.insert(names, "options")
  end
  if descriptor.gives then
    table.insert(lines, "---@return " .. descriptor.gives:gsub("\n", "\n---@return "))
  end
  for _, overload in ipairs(descriptor.overloads or {}) do
    table.insert(lines, "---@overload " .. overload:gsub("%$Options", options_class(descriptor)))
  end
  table.insert(lines, ("function owner%s%s(%s) end\nend\n"):format(mark, member, table.concat(names, ", ")))
end

---A file of definitions for every descriptor.
---@return string
function M.annotations()
  local lines = { "---@meta\n" }
  for _, descriptor in ipairs(M.descriptors()) do
    if descriptor.options then
      add_options(lines, descriptor)
    end
    add_function(lines, descriptor)
  end
  return (table.concat(lines, "\n"):gsub(" +\n", "\n"))
end

return M
