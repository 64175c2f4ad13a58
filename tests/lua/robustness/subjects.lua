-- Finds every exported function and method, with the arguments that the scenes give it.
local catalogue = require("moonlab.help.catalogue")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local modules = require("moonlab.support.modules")
local options = require("moonlab.support.options")
local scenes = require("lua.robustness.scenes")

-- Native functions that act on processes, on Lua's hooks, or on whatever path they are given.
local LEFT_OUT = [[process%. confine%. debugger%.follow ga%.serve compiler%.load compiler%.touch
  system%.sleep system%.list system%.lock system%.%a+_folder system%.re system%.set_mode system%.stat]]
local MOST_SAMPLES = 8

local subjects, by_function, seen_kinds = {}, {}, {}
local names_of = setmetatable({}, { __mode = "k" })

local function add(name, func, receiver)
  for pattern in LEFT_OUT:gmatch("%S+") do
    func = not name:find("^native%." .. pattern) and func
  end
  -- A breakpoint takes no arguments, and waits for a person.
  if type(func) == "function" and not by_function[func] and func ~= moonlab.pause then
    local subject = { name = name, call = func, samples = {}, receiver = receiver, names_of = names_of }
    subjects[#subjects + 1], by_function[func], subject.is_public = subject, subject, not name:find("^native")
  end
end

local function add_module(name)
  for key, value in pairs(require(name)) do
    add(catalogue.short(name .. ".") .. key, value)
  end
end

local function add_methods(value)
  local kind = kinds.of(value)
  if type(kind) == "string" and not seen_kinds[kind] then
    seen_kinds[kind] = true
    for _, name in ipairs(catalogue.members(kind)) do
      add(kind .. ":" .. name, rawget(type(value) == "table" and value or {}, name) == nil and value[name], value)
    end
  end
end

local function frame_values(level, first, count)
  local values = { n = count }
  for i = 1, count do
    values[i] = select(2, debug.getlocal(level + 1, first + i - 1))
  end
  return values
end

local function arguments_at(level)
  local frame = debug.getinfo(level + 1, "r")
  local arguments = frame_values(level + 1, frame.ftransfer, frame.ntransfer)
  for i = 1, math.huge do
    local name, value = debug.getlocal(level + 1, -i)
    if not name then
      return arguments
    end
    arguments.n, arguments[arguments.n + 1] = arguments.n + 1, value
  end
end

local function is_scene(level)
  return debug.getinfo(level + 1, "S").source:find("scenes%.lua$")
end

local function observe(event)
  local func = debug.getinfo(2, "f").func
  local subject = by_function[func]
  if event == "return" then
    if debug.getinfo(3) and is_scene(3) then
      local frame = debug.getinfo(2, "r")
      add_methods(frame_values(2, frame.ftransfer, frame.ntransfer)[1])
    end
  elseif func == options.check or func == options.fields then
    local at, arguments = func == options.check and 2 or 3, arguments_at(2)
    if type(arguments[at]) == "table" then
      names_of[arguments[at]] = errors.names(arguments[at + 1])
    end
  elseif subject and #subject.samples < MOST_SAMPLES and (not subject.is_public or is_scene(3)) then
    table.insert(subject.samples, (arguments_at(2)))
  end
end

-- Runs the scenes, which write to the working folder.
return function()
  for _, name in ipairs(modules.documented) do
    add_module(modules.full_name(name))
  end
  for _, name in ipairs(errors.names(package.preload)) do
    if name:find("^moonlab%.native%.") then
      add_module(name)
    end
  end
  debug.sethook(observe, "cr")
  for _, scene in pairs(scenes) do
    scene()
  end
  debug.sethook()
  for _, subject in ipairs(subjects) do
    subject.samples[1] = subject.samples[1] or table.pack(subject.receiver)
  end
  return subjects
end
