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
---@field deadline number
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

---The packed values of the candidates: of all, or of the first few once time is up.
---@param genes string
---@param count integer
---@param before integer
---@return string
function Workers:evaluate(genes, count, before)
  local size, sent, shares, replies = #genes // count, 0, 0, {}
  local idle, busy, jobs = { table.unpack(self.children) }, {}, {}
  repeat
    while #idle > 0 and sent < count and (sent == 0 or core.clock() < self.deadline) do
      local child, share = table.remove(idle), self:share(count - sent)
      shares = shares + 1
      busy[#busy + 1], jobs[child] = child, { number = shares, started = core.clock() }
      child:send(REQUEST:pack(before + sent, genes:sub(sent * size + 1, (sent + share) * size)))
      sent = sent + share
    end
    if #busy == 0 then
      break
    end
    local child = table.remove(busy, process.ready(busy))
    local values, job = self:collect(child), jobs[child]
    replies[job.number], idle[#idle + 1] = values, child
    self.pace = math.max(core.clock() - job.started, 1e-9) / (#values // VALUE_SIZE)
  until false
  return table.concat(replies)
end

---Runs `native.evolve` with its evaluations spread over `settings.workers` processes.
---@param genome moonlab.ga.Genome
---@param settings table
---@return table result
---@return string genes
---@return string scores
function M.evolve(genome, settings)
  local workers <close> = setmetatable({ children = {}, deadline = math.huge }, Workers)
  function settings.spread(...)
    if #workers.children == 0 then -- only now: with compile = true, the workers find the build in the cache
      workers.deadline = core.clock() + (settings.seconds or math.huge)
      for i = 1, math.min(settings.workers, settings.population) do
        workers.children[i] = process.fork(function(parent)
          serve(genome, settings, parent)
        end, {})
      end
    end
    return workers:evaluate(...)
  end
  local result, genes, scores = native.evolve(genome, settings)
  result.compiled, result.why = workers.outcome == "compiled", assert(workers.outcome):match("^interpreted: (.*)")
  return result, genes, scores
end

return M
