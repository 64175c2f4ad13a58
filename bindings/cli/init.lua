-- The command line: lua5.4's own options, then a script or a command.
local core = require("moonlab.native.core")
local host = require("moonlab.host")
local system = require("moonlab.native.system")

require("moonlab.cli.globals").install()

local FAILED, MISUSED, INTERRUPTED = 1, 2, 130

---The code of the latest -e, for the hint to an error in it.
---@type string?
local command_line

---@param format string
---@param ... any
local function refuse(format, ...)
  require("moonlab.support.arguments").refuse(format .. "\nSee: moonlab --help", ...)
end

---@param chunk function?
---@param reason string?
---@return function
local function compiled(chunk, reason)
  return chunk or error(reason, 0)
end

---@class moonlab.Invocation
---@field steps { option: string, value: string? }[] The options in their order.
---@field has table<string, boolean>
---@field script integer Where the script or command stands among the words; past the end for none.

local TAKES_A_VALUE = { ["-e"] = true, ["-l"] = true, ["--seed"] = true }
local ALIASES = { ["--version"] = "-v", ["-h"] = "--help" }
local FLAGS = { ["-i"] = true, ["-v"] = true, ["-E"] = true, ["-W"] = true, ["--help"] = true }

---@param words string[]
---@return moonlab.Invocation
local function read_options(words)
  local steps, has, i = {}, {}, 2
  while words[i] and words[i]:find("^%-.") and not has["--"] do
    local option, value = words[i]:match("^(%-[el])(.+)$")
    if not option then
      option, value = words[i]:match("^(%-%-seed)=(.*)$")
    end
    option = option or ALIASES[words[i]] or words[i]
    if TAKES_A_VALUE[option] and not value then
      i = i + 1
      value = words[i] or refuse("%s needs a value.", option)
    elseif not (value or FLAGS[option] or option == "--") then
      refuse("there is no option %s.", option)
    end
    table.insert(steps, { option = option, value = value })
    has[option] = true
    i = i + 1
  end
  return { steps = steps, has = has, script = i }
end

---@param word string
local function set_seed(word)
  local seed = math.tointeger(tonumber(word))
  if word == "random" then
    seed = system.entropy() & 0x7FFFFFFF
    io.stderr:write(("moonlab: to repeat this run, use --seed %d\n"):format(seed))
  end
  core.randomseed(seed or refuse('--seed must be a whole number or "random", got "%s".', word))
end

local function run_lua_init()
  local name = os.getenv("LUA_INIT_5_4") and "LUA_INIT_5_4" or "LUA_INIT"
  local init = os.getenv(name)
  if init and init:find("^@") then
    dofile(init:sub(2))
  elseif init then
    compiled(load(init, "=" .. name))()
  end
end

---@param invocation moonlab.Invocation
local function run_options(invocation)
  for _, step in ipairs(invocation.steps) do
    if step.option == "--seed" then
      set_seed(step.value)
    end
  end
  if invocation.has["-E"] then
    package.path, package.cpath = host.default_path, host.default_cpath
  else
    run_lua_init()
  end
  for _, step in ipairs(invocation.steps) do
    local option, value = step.option, step.value or ""
    if option == "-e" then
      command_line = value
      compiled(load(value, "=(command line)"))()
    elseif option == "-l" then
      local global, module = value:match("^(.-)=(.*)$")
      _G[global or value] = require(module or value)
    elseif option == "-W" then
      warn("@on")
    end
  end
end

---@param name string Neither a file nor a command.
---@return string
local function suggestion_for(name)
  local errors = require("moonlab.support.errors")
  if system.stat(name .. ".lua") then
    return ('Did you mean "%s.lua"?'):format(name)
  end
  return errors.suggest(name, errors.names(require("moonlab.commands").commands()))
end

---@param name string
---@param rest string[]
---@param is_file boolean "--" stood before it.
---@return integer? status
local function run_script_or_command(name, rest, is_file)
  if not is_file and package.preload["moonlab.commands." .. name] then
    return require("moonlab.commands." .. name).run(rest)
  elseif not is_file and name == "-" then
    compiled(loadfile())(table.unpack(rest))
  elseif not name:find("[./]") and not system.stat(name) then
    refuse('there is no file or command "%s". %s', name, suggestion_for(name))
  else
    require("moonlab.support.scripts").load(name)(table.unpack(rest))
  end
  return nil
end

---@param words string[]
---@return integer? status
---@return boolean? interactive
local function start(words)
  local invocation = read_options(words)
  local has, script = invocation.has, words[invocation.script]
  if has["--help"] then
    return print(require("moonlab.commands").help())
  end
  _G.arg = table.move(words, 1, #words, script and 1 - invocation.script or 0, {})
  local idle = not (script or has["-e"] or has["-v"] or has["-i"])
  local interactive = has["-i"] or (idle and system.terminal(0) ~= nil)
  if has["-v"] or interactive then
    print(("moonlab %s (%s)"):format(core.version, _VERSION))
  end
  run_options(invocation)
  if script or (idle and not interactive) then
    local rest = table.move(words, invocation.script + 1, #words, 1, {})
    return run_script_or_command(script or "-", rest, script and has["--"]), interactive
  end
  return nil, interactive
end

---@param problem any
---@return any
local function explain(problem)
  local explainer = require("moonlab.explain")
  explainer.sources["(command line)"] = command_line
  return explainer.error(problem, 2)
end

---@param problem any
---@param interrupted any
---@return integer status
local function report_failure(problem, interrupted)
  io.stdout:flush()
  io.stderr:write(require("moonlab.support.colour").paint("red", "moonlab: ", 2), tostring(problem), "\n")
  if interrupted then
    return INTERRUPTED
  elseif type(problem) == "table" then -- Only a refusal passes through `explain` as a table.
    return MISUSED
  end
  return FAILED
end

---@param ... string The program's name and its arguments.
---@return integer status
return function(...)
  local words, status, interactive = { ... }, nil, nil
  local ok, problem, interrupted = host.protect(function()
    status, interactive = start(words)
  end, explain)
  if not ok then
    return report_failure(problem, interrupted)
  elseif interactive then
    require("moonlab.cli.repl").run()
  end
  return status or 0
end
