-- What the page runs. Each job gives "finished", "failed", "stopped", or "unfinished" for an entry that needs more.
local errors = require("moonlab.support.errors")
local explain = require("moonlab.explain")
local files = require("moonlab.support.files")
local kinds = require("moonlab.support.kinds")
local repl = require("moonlab.cli.repl")
local text = require("moonlab.support.text")
local values = require("moonlab.prompt.values")

---@param session moonlab.Session
---@param serve moonlab.web.Serve
---@return table<string, fun(job: table): string>
return function(session, serve)
  local M = {}

  ---@type function? The script that runs.
  local script

  ---@param problem any
  ---@return any
  local function handler(problem)
    session:keep_locals_of(script)
    return explain.error(problem, 2)
  end

  ---@param body function
  ---@return string outcome
  local function attempt(body)
    local ok, problem, error_type = errors.try_with(handler, body)
    io.stdout:flush()
    if ok then
      return "finished"
    elseif error_type == "interrupt" then
      return "stopped"
    end
    serve("error", tostring(problem))
    return "failed"
  end

  ---A script's locals outlive it, so that the prompt can look at them.
  function M.script(job)
    local arguments = job.arguments or {}
    _G.arg = { [0] = job.path, table.unpack(arguments) }
    return attempt(function()
      local chunk = require("moonlab.support.scripts").load(job.path)
      explain.sources[job.path] = files.read(job.path)
      script = session:wrap(explain.sources[job.path], "@" .. job.path) or chunk
      script(table.unpack(arguments))
    end)
  end

  function M.example(job)
    explain.sources[job.name] = job.code
    local chunk, reason = session:compile(job.code, "=" .. job.name)
    return attempt(function()
      (chunk or error(reason, 0))()
    end)
  end

  ---@param ... any
  local function show_values(...)
    if select("#", ...) == 1 and kinds.of(...) == "plot.Chart" then
      values.keep((...))
      require("moonlab.plot").show((...))
    else
      values.print(...)
    end
  end

  function M.entry(job)
    if session:is_unfinished(job.code) then
      return "unfinished"
    end
    local outcome = "finished"
    repl.run_lines(session, text.lines(job.code), function(code, chunk, reason)
      explain.sources.stdin = code
      outcome = attempt(function()
        show_values((chunk or error(reason, 0))())
      end)
      return outcome == "finished"
    end)
    return outcome
  end

  function M.command(job)
    local name, status = job.words[1], nil
    if name:find("%.lua$") then
      return M.script({ path = name, arguments = { table.unpack(job.words, 2) } })
    end
    local outcome = attempt(function()
      if not require("moonlab.commands").commands()[name] then
        errors.raise('there is no command "%s". Try: moonlab help', name)
      end
      status = require("moonlab.commands." .. name).run({ table.unpack(job.words, 2) })
    end)
    if status and status ~= 0 then
      return "failed"
    end
    return outcome
  end

  return M
end
