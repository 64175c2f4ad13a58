-- What the Lua tests share.
local assert = require("luassert")
local core = require("moonlab.native.core")
local files = require("moonlab.support.files")
local programs = require("moonlab.process.programs")

local M = {}

M.program = programs.moonlab()
M.root = files.absolute(".")
M.sanitized = (os.getenv("MOONLAB_SANITIZE") or "") ~= ""

local scratch = files.temporary_folder()
local folders = 0

-- A fresh folder that holds `contents`, a table of name = text. It goes when the tests end.
function M.folder(contents)
  folders = folders + 1
  local folder = scratch.path .. "/" .. folders
  files.make_folder(folder)
  for name, text in pairs(contents or {}) do
    files.make_folder(files.folder_of(folder .. "/" .. name))
    files.write(folder .. "/" .. name, text)
  end
  return folder
end

-- The path of a fresh file.
function M.file(name, text)
  return M.folder({ [name] = text }) .. "/" .. name
end

-- Runs the program; options and result are those of programs.run.
function M.moonlab(words, options)
  return programs.run({ M.program, table.unpack(words) }, options)
end

-- Runs code in stock lua5.4 with the shared module at hand, and gives what it printed.
function M.stock_lua(code)
  local environment = { "LUA_CPATH=" .. files.folder_of(M.program) .. "/?.so" }
  if M.sanitized then
    local runtime = programs.run({ "cc", "-print-file-name=libasan.so" }).output
    environment[2] = "LD_PRELOAD=" .. runtime:match("[^\n]*")
    -- The C compiler would inherit that, and fail on leaks of its own.
    local wrapper = M.file("cc", '#!/bin/sh\nunset LD_PRELOAD\nPATH=${PATH#*:} exec cc "$@"\n')
    require("moonlab.native.system").set_mode(wrapper, tonumber("755", 8))
    environment[3] = "PATH=" .. files.folder_of(wrapper) .. ":" .. os.getenv("PATH")
  end
  local run = programs.run({ "lua5.4", "-e", code }, { environment = environment })
  assert.same({ 0, "" }, { run.code, run.errors })
  return run.output
end

-- A path in the reference data. Without that data it reports the test skipped: pass `pending`.
function M.reference(path, pending)
  local folder = os.getenv("MOONLAB_REFERENCE_DATA")
  if not folder then
    pending("skipped: MOONLAB_REFERENCE_DATA is not set")
  end
  return folder .. "/" .. path
end

-- Reports the test skipped where nothing is compiled: pass `pending`.
function M.skip_without_compiler(pending)
  local why = require("moonlab.compiler.schedule").disabled
  if why then
    pending("skipped: " .. why)
  end
end

-- Ends a spec file that cannot run here.
function M.skip_file(reason)
  print("skipped: " .. reason)
  M.skipped_whole_file = true
  os.exit(0, true)
end

-- Asserts that the call raises a message with each of the fragments in it, and gives the message.
function M.raises(call, ...)
  local ok, message = pcall(call)
  assert.is_false(ok, "expected an error")
  for _, fragment in ipairs({ ... }) do
    assert.matches(fragment, tostring(message), 1, true)
  end
  return message
end

-- Runs `job` with each of the engines' allocations failing in turn. Each run must raise about
-- memory or return, and give back all that it took. `check` sees what a failing run returned.
--- A build in the background starts by the clock and holds memory, so nothing is compiled unless the job `compiles`.
function M.fail_each_allocation(job, check, compiles)
  local schedule = require("moonlab.compiler.schedule")
  local disabled = schedule.disabled
  local _ <close> = setmetatable({}, {
    __close = function()
      schedule.disabled = disabled
    end,
  })
  schedule.disabled = disabled or not compiles and "allocations are failing" or nil
  local function in_use()
    collectgarbage()
    collectgarbage()
    return (core.memory())
  end
  job()
  local before = in_use()
  for nth = 1, math.huge do
    core.fail_allocation(nth)
    local outcome = table.pack(pcall(job))
    local reached = core.fail_allocation(0) == 0
    if not outcome[1] then
      assert.matches("memory", tostring(outcome[2]))
    elseif reached and check then
      check(outcome[2])
    end
    outcome[2] = nil
    if not reached then
      assert.is_true(nth > 1, "the job allocated nothing")
      assert.is_true(in_use() <= before + 4096, "memory was left in use")
      return
    end
  end
end

return M
