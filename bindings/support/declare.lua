-- A public call is declared once, by a descriptor. Its checks and suggestions come from that, and so do its help,
-- its page in the reference, the editor stubs, completion, and the test of what every module shares.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local M = {}

---@class moonlab.Parameter
---@field [1] string Its name. It ends in "?" when it may be left out.
---@field [2] moonlab.OptionType|string Its type; or only its annotation, when `run` has a better check of its own.
---@field [3]? string One line of help.

---@class moonlab.Descriptor
---@field name string Such as "search.astar", or "rl.Agent:train" for a method, whose `run` gets the object first.
---@field title? string What reports call it.
---@field help string Its first sentence stands in the list of the module's functions.
---@field example string Lua that makes this call. The tests run it, and call again with the same arguments.
---@field takes moonlab.Parameter[] What comes before the options.
---@field options? table<string, moonlab.OptionType> Each with its line of help.
---@field gives? string The annotation of the result. The tests hold a result to the fields of that class.
---@field run function Gets the arguments, and then the checked options.
---@field long? boolean Set by `algorithm`: it takes `seconds`, and its result has `status` and `seconds`.
---@field one_pass? boolean A long call with no partial result, which finishes whatever `seconds` is.
---@field call? function The public function.

---The descriptors of the files that have been loaded, in order.
---@type moonlab.Descriptor[]
M.all = {}

---Checks the arguments in place, and appends the checked options.
---@param descriptor moonlab.Descriptor
---@param arguments any[]
---@param skipped integer 1 for a method's object, or else 0.
---@return integer count
local function check_arguments(descriptor, arguments, skipped)
  local takes = descriptor.takes
  for i, parameter in ipairs(takes) do
    local name, option_type, value = parameter[1], parameter[2], arguments[skipped + i]
    local is_left_out = value == nil and name:sub(-1) == "?"
    if type(option_type) == "table" and (not is_left_out or option_type.default ~= nil) then
      arguments[skipped + i] = options.argument(descriptor.name, "the " .. name:match("[^?]*"), value, option_type)
    end
  end
  local count = skipped + #takes
  if descriptor.options then
    count = count + 1
    arguments[count] = options.check(descriptor.name, arguments[count], descriptor.options)
  end
  return count
end

---Gives a result the `status` and `seconds` that its module has not set.
---@param result any
---@param started number
---@return any result
local function complete(result, started)
  if type(result) == "table" and getmetatable(result) then
    rawset(result, "status", rawget(result, "status") or rawget(result, "reason") and "limit" or "done")
    rawset(result, "seconds", rawget(result, "seconds") or core.clock() - started)
  end
  return result
end

---Declares a call that answers at once, such as one that makes a layer or a problem.
---@param descriptor moonlab.Descriptor
---@return function call It checks its arguments and options, and hands them to `run`.
function M.call(descriptor)
  local skipped = descriptor.name:find(":", 1, true) and 1 or 0
  function descriptor.call(...)
    local arguments = { ... }
    local count = check_arguments(descriptor, arguments, skipped)
    if not descriptor.long then
      return descriptor.run(table.unpack(arguments, 1, count))
    end
    local started = core.clock()
    return complete(descriptor.run(table.unpack(arguments, 1, count)), started)
  end
  table.insert(M.all, descriptor)
  return descriptor.call
end

---Declares a long call. It gains the option `seconds`, which `run` must obey, and gives one result. When a limit
---cuts the work short, `run` sets the result's `reason` to "memory" or to the name of that option.
---@param descriptor moonlab.Descriptor
---@return function call
function M.algorithm(descriptor)
  descriptor.long = true
  descriptor.options = options.merge({ seconds = options.seconds }, descriptor.options)
  return M.call(descriptor)
end

---Puts the functions that have been declared for a module into its table.
---@generic T
---@param name string Such as "search".
---@param module T
---@return T module
function M.export(name, module)
  for _, descriptor in ipairs(M.all) do
    local owner, member = descriptor.name:match("^([%w_]+)%.([%w_]+)$")
    if owner == name then
      module[member] = descriptor.call
    end
  end
  return module
end

---The descriptor of a function, by its full name or by the function itself.
---@param wanted any
---@return moonlab.Descriptor?
function M.find(wanted)
  for _, descriptor in ipairs(M.all) do
    if descriptor.name == wanted or rawequal(descriptor.call, wanted) then
      return descriptor
    end
  end
  return nil
end

---The options that any of these descriptors takes, for a call that runs one of them by name. Each is left to the
---chosen descriptor to check.
---@param descriptors table<string, moonlab.Descriptor>
---@return table<string, moonlab.OptionType>
function M.options_of_any(descriptors)
  local any = {}
  for _, name in ipairs(errors.names(descriptors)) do
    for option, option_type in next, descriptors[name].options do
      any[option] = any[option] or options.any():describe(option_type.help, option_type.annotation)
    end
  end
  return any
end

---What every long call gives.
---@class moonlab.Outcome
---@field status string "limit" when time, memory or a cap cut the work short; else "done", or the module's own word.
---@field reason? string With "limit": "memory", or the option that was reached, such as "seconds".
---@field seconds number The wall time that it took.

return M
