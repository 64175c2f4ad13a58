-- Runs one spec on the browser's build: node build/web/cli.js tests/web/run.lua FILE_spec.lua
-- A test that fails after asking for something that this build lacks is counted as skipped. No list names them.
local files = require("moonlab.support.files")
local process = require("moonlab.native.process")
local schedule = require("moonlab.compiler.schedule")
local system = require("moonlab.native.system")

package.path = "tests/?.lua;" .. package.path

-- Busted takes these few things from C modules, which cannot be loaded here.
package.loaded.system = { gettime = moonlab.clock, monotime = moonlab.clock, sleep = system.sleep }
package.loaded.term = { isatty = function() return false end }
package.loaded.lfs = {
  attributes = function(path, wanted)
    local facts = { mode = ({ file = "file", folder = "directory" })[files.kind(path)] }
    return facts.mode and (wanted and facts[wanted] or facts)
  end,
  currentdir = function() return files.absolute(".") end,
  chdir = function(path) return files.absolute(path) == files.absolute(".") end,
}

local wanted

-- Notes each call of owner[name] for which `when` holds.
local function watch(owner, name, need, when)
  local real = owner[name]
  owner[name] = function(...)
    if not when or when(...) then
      wanted = need
    end
    return real(...)
  end
end
for _, name in ipairs({ "fork", "spawn", "limit" }) do
  watch(process, name, "processes")
end
watch(io, "popen", "processes")
require("support.helper").program = files.absolute("build/web/cli.js")
-- Work that is spread over processes first asks whether there are any.
local pools = require("moonlab.process.pool")
pools.available = nil
setmetatable(pools, {
  __index = function(_, name)
    if name == "available" then
      wanted = "processes"
      return false
    end
  end,
})
watch(schedule, "job", "the compiler", function(waits) return waits end)
watch(require("moonlab.native.plot"), "render", "cairo", function(figure) return #figure > 1 end)
watch(system, "list", "threads", function(path) return path:find("^/proc/") end)

local passed, skipped, failures = 0, {}, {}

local function note_failure(element, _, message, trace)
  local need = wanted or tostring(message):match("this needs ([%w ]+), which the installed moonlab has")
  if need then
    skipped[need] = (skipped[need] or 0) + 1
  else
    table.insert(failures, ("%s\n%s\n%s"):format(element.name, message, trace and trace.traceback or ""))
  end
  return nil, true
end

package.loaded["busted.outputHandlers.web"] = function()
  return {
    subscribe = function()
      local busted = require("busted")
      busted.subscribe({ "test", "start" }, function(element)
        io.stderr:write(element.name, "\n") -- this tells which one crashed or hung
        return nil, true
      end)
      busted.subscribe({ "failure" }, note_failure)
      busted.subscribe({ "error" }, note_failure)
      busted.subscribe({ "test", "end" }, function(_, _, status)
        passed, wanted = passed + (status == "success" and 1 or 0), nil
        return nil, true
      end)
    end,
  }
end

local exit = os.exit
os.exit = function() -- luacheck: ignore 122
  print("\n" .. require("moonlab.native.json").encode({ passed = passed, skipped = skipped, failures = failures }))
  exit(0, true)
end
table.insert(arg, 1, "--output=web")
table.insert(arg, 1, "--no-auto-insulate")
require("busted.runner")({ standalone = false })
os.exit()
