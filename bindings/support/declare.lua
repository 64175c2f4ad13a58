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
---@field needs_files? boolean The example reads files of the user's, so the manual's tests do not run it.
---@field takes moonlab.Parameter[] What comes before the options.
---@field arrange? function Puts the arguments of another way of calling into the order of `takes`.
---@field overloads? string[] The annotations of those other ways. "$Options" in one is the class of its options.
---@field options? table<string, moonlab.OptionType> Each with its line of help.
---@field gives? string The annotation of the result, or a line for each. The tests hold a result to its class.
---@field run function Gets the arguments, and then the checked options.
---@field long? boolean Set by `algorithm`: it takes `seconds`, and its result has `status` and `seconds`.
---@field one_pass? boolean A long call with no partial result, which finishes whatever `seconds` is.
---@field call? function The public function.

---The descriptors of the files that have been loaded, in order.
---@type moonlab.Descriptor[]
M.all = {}

---A function that checks a call's arguments in place, appends the checked options, and gives their count.
---@param descriptor moonlab.Descriptor
---@return fun(arguments: any[]): integer
local function checker_for(descriptor)
  local caller, checks = descriptor.name, {}
  local skipped = caller:find(":", 1, true) and 1 or 0 -- a method's object
  for i, parameter in ipairs(descriptor.takes) do
    local name, mark = parameter[1]:match("^(.-)(%??)$")
    local option_type = parameter[2]
    if type(option_type) == "table" then
      local may_be_nil = mark == "?" and option_type.default == nil
      table.insert(checks, { place = skipped + i, name = "the " .. name, type = option_type, may_be_nil = may_be_nil })
    end
  end
  local count = skipped + #descriptor.takes
  return function(arguments)
    for i = 1, #checks do
      local check = checks[i]
      if arguments[check.place] ~= nil or not check.may_be_nil then
        arguments[check.place] = options.argument(caller, check.name, arguments[check.place], check.type)
      else
        options.left_out(caller, check.name, check.type.names)
      end
    end
    if not descriptor.options then
      return count
    end
    arguments[count + 1] = options.check(caller, arguments[count + 1], descriptor.options)
    return count + 1
  end
end

---Gives a result the `status` and `seconds` that its module has not set.
---@param result any
---@param started number
---@return any result
local function complete(result, started)
  if type(result) == "table" and getmetatable(result) then
    local usual_status = rawget(result, "reason") and "limit" or "done"
    rawset(result, "status", rawget(result, "status") or usual_status)
    rawset(result, "seconds", rawget(result, "seconds") or core.clock() - started)
  end
  return result
end

---Declares a call that answers at once, such as one that makes a layer or a problem.
---@param descriptor moonlab.Descriptor
---@return function call It checks its arguments and options, and hands them to `run`.
function M.call(descriptor)
  local check, arrange = checker_for(descriptor), descriptor.arrange
  function descriptor.call(...)
    local arguments = arrange and { arrange(...) } or { ... }
    local count = check(arguments)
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
