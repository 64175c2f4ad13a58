-- Spreads evaluations over forked processes.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.ga")
local process = require("moonlab.native.process")
local show = require("moonlab.support.show")

local M = {}

-- A share of the work is long enough to be worth a message, and short enough to keep a time limit.
local SHORTEST_SHARE, LONGEST_SHARE = 0.0005, 0.05
local REQUEST, REPLY = "js", "zs" -- evaluations so far and genes; what happened and its details
local VALUE_SIZE = string.packsize("d")

---@param genome moonlab.ga.Genome
---@param settings table
---@param parent any
local function serve(genome, settings, parent)
  local function reply(outcome, details)
    io.stdout:flush()
    parent:send(REPLY:pack(outcome, details))
  end
  function settings.exchange(values, report)
    if values then
      reply(report.compiled and "compiled" or "interpreted: " .. report.why:gsub("%z", ""), values)
    end
    local request = parent:receive()
    if request then
      local before, genes = REQUEST:unpack(request)
      return genes, before
    end
  end
  local ok, fault = pcall(native.serve, genome, settings)
  if not ok then
    reply("error", type(fault) == "string" and fault or "fitness(genes) raised " .. show.brief(fault))
  end
end

---@class moonlab.ga.Workers
---@field children any[]
---@field idle any[]
---@field busy any[]
---@field jobs table<any, { before: integer, started: number }> Of each busy worker.
---@field replies table<integer, string> Values that came early, by the number of evaluations before them.
---@field sent integer Evaluations handed out.
---@field pace? number Seconds for one evaluation.
---@field outcome? string What the last reply said about compiling.
local Workers = {}
Workers.__index = Workers

function Workers:__close()
  for _, child in ipairs(self.children) do
    child:kill()
  end
end

---Shares shrink toward the end of a generation, so that all workers finish together.
---@param left integer
---@return integer
function Workers:share(left)
  if not self.pace then
    return 1
  end
  local size = math.max(left / (2 * #self.children), SHORTEST_SHARE / self.pace)
  return math.ceil(math.min(size, LONGEST_SHARE / self.pace, left))
end

---@param child any
---@return string values
function Workers:collect(child)
  local message = child:receive()
  if not message then
    local ending = child:wait(1) or child:kill()
    errors.raise(
      "ga.evolve: a worker %s while it was in fitness(genes).\nRun with workers = 1 to see where.",
      ending.code and "exited with code " .. ending.code or "died (" .. ending.cause .. ")"
    )
  end
  local outcome, details = REPLY:unpack(message)
  if outcome == "error" then
    error(details, 0)
  end
  self.outcome = outcome
  return details
end

---Gives each idle worker a share of the candidates that nobody has yet.
---@param genes string
---@param count integer
---@param before integer
function Workers:hand_out(genes, count, before)
  local size = #genes // count
  while #self.idle > 0 and self.sent < before + count do
    local child, skipped = table.remove(self.idle), self.sent - before
    local share = self:share(count - skipped)
    self.busy[#self.busy + 1], self.jobs[child] = child, { before = self.sent, started = core.clock() }
    child:send(REQUEST:pack(self.sent, genes:sub(skipped * size + 1, (skipped + share) * size)))
    self.sent = self.sent + share
  end
end

---The packed values of the candidates, or of the first few when that took a while: the run then looks
---at the clock and asks for the rest, while the workers go on.
---@param genes string
---@param count integer
---@param before integer The number of evaluations so far.
---@return string
function Workers:evaluate(genes, count, before)
  local parts, done, due = {}, before, core.clock() + LONGEST_SHARE
  self:hand_out(genes, count, before)
  while done < before + count and (done == before or core.clock() < due) do
    local child = table.remove(self.busy, process.ready(self.busy))
    local values, job = self:collect(child), self.jobs[child]
    self.replies[job.before], self.idle[#self.idle + 1] = values, child
    self.pace = math.max(core.clock() - job.started, 1e-9) / (#values // VALUE_SIZE)
    self:hand_out(genes, count, before)
    while self.replies[done] do
      parts[#parts + 1], self.replies[done] = self.replies[done], nil
      done = done + #parts[#parts] // VALUE_SIZE
    end
  end
  return table.concat(parts)
end

---Runs `native.evolve` with its evaluations spread over `settings.workers` processes.
---@param genome moonlab.ga.Genome
---@param settings table
---@return table result
---@return string genes
---@return string scores
function M.evolve(genome, settings)
  local workers <close> =
    setmetatable({ children = {}, idle = {}, busy = {}, jobs = {}, replies = {}, sent = 0 }, Workers)
  function settings.spread(...)
    if #workers.children == 0 then -- only now: with compile = true, the workers find the build in the cache
      for i = 1, math.min(settings.workers, settings.population) do
        workers.children[i] = process.fork(function(parent)
          serve(genome, settings, parent)
        end, {})
        workers.idle[i] = workers.children[i]
      end
    end
    return workers:evaluate(...)
  end
  local result, genes, scores = native.evolve(genome, settings)
  result.compiled, result.why = workers.outcome == "compiled", assert(workers.outcome):match("^interpreted: (.*)")
  return result, genes, scores
end

return M
