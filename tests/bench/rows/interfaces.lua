-- The jobs of tests/bench/jobs.lua through each way of using moonlab, against the same jobs as scripts.
local bench = require("support.bench")
local files = require("moonlab.support.files")
local programs = require("moonlab.process.programs")

local JOBS, REPEATS = dofile("tests/bench/jobs.lua"), 3
-- Under this many seconds, a difference is one that nobody notices.
local UNNOTICED = 0.05

local function paragraphs_of(job, size)
  local start, stop = "local started = moonlab.clock()", 'print("seconds " .. moonlab.clock() - started)'
  return table.concat({ "local size = " .. size, job.prepare, start, job.timed .. ";", stop }, "\n\n") .. "\n"
end

local function best_seconds(words, settings)
  local best = math.huge
  for _ = 1, REPEATS do
    local run = programs.run(words, settings)
    local seconds = assert(tonumber(run.output:match(".*seconds ([%d.e-]+)")), run.errors)
    best = math.min(best, seconds)
  end
  return best
end

local function as_script(code)
  return best_seconds({ programs.moonlab(), "-e", code })
end

-- `seconds_of(code, prepared)` times code through the interface, which may take `most` times as long as a script.
local function row(name, most, seconds_of, prepare)
  return {
    name = name,
    goal = most and ("each job within %g times a script's time"):format(most),
    long = true,
    prepare = prepare,
    run = function(prepared)
      local total, met, notes, most_added = 0, true, {}, 0
      for _, job in ipairs(JOBS) do
        local small, large = paragraphs_of(job, job.sizes[1]), paragraphs_of(job, job.sizes[2])
        most_added = math.max(most_added, seconds_of(small, prepared) - as_script(small))
        local seconds, scripted = seconds_of(large, prepared), as_script(large)
        total, met = total + seconds, most and met and seconds <= math.max(most * scripted, scripted + UNNOTICED)
        table.insert(notes, ("%s %.2f"):format(job.name, seconds / scripted))
      end
      local note = ("%s; small jobs take at most %.0f ms more"):format(table.concat(notes, ", "), most_added * 1000)
      return { seconds = total, met = met and most_added < UNNOTICED, note = note }
    end,
  }
end

local function in_the_repl(code)
  return best_seconds({ programs.moonlab(), "-i" }, { input = code })
end

local function install_kernel()
  local script = "source scripts/tools/packages.sh && conda_environment peers-jupyter python=3.12 jupyter_client"
  local python = programs.run({ "bash", "-c", script }).output:match("[^\n]+") .. "/bin/python"
  local folder = files.temporary_folder()
  local environment = { "JUPYTER_DATA_DIR=" .. folder.path }
  assert(programs.run({ programs.moonlab(), "kernel", "--install" }, { environment = environment }).code == 0)
  return { python = python, environment = environment, folder = folder }
end

local function in_a_notebook(code, kernel)
  return best_seconds({ kernel.python, "tests/bench/cells.py" }, { input = code, environment = kernel.environment })
end

local function in_stock_lua(code)
  local globals = { 'moonlab = require "moonlab"' }
  for _, name in ipairs({ "search", "minimax", "ga", "data", "learn", "tree", "neural" }) do
    if code:find(name .. ".", 1, true) then
      table.insert(globals, ('%s = require "moonlab.%s"'):format(name, name))
    end
  end
  local path = "LUA_CPATH=" .. files.folder_of(programs.moonlab()) .. "/?.so"
  return best_seconds({ "lua5.4", "-e", table.concat(globals, " "), "-e", code }, { environment = { path } })
end

local function in_the_browser(code)
  return best_seconds({ "node", bench.browser_command(), "-e", code })
end

return {
  row("The REPL", 1.25, in_the_repl),
  row("A notebook", 1.25, in_a_notebook, install_kernel),
  row("Stock Lua", 1.25, in_stock_lua),
  row("Browser: the same jobs, against a script with compiled rules and two threads", nil, in_the_browser),
}
