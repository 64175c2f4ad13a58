-- Spreads evaluations over the process pool.
--
-- A worker is a copy of this process, so it is outdated once a function of the script's has run here, or a build
-- of the fitness has become ready. It is then replaced.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local message = require("moonlab.process.message")
local native = require("moonlab.native.ga")
local pools = require("moonlab.process.pool")
local schedule = require("moonlab.compiler.schedule")
local show = require("moonlab.support.show")

local M = {}

-- A share of the work is long enough to be worth a message, and short enough to keep a time limit.
local SHORTEST_SHARE, LONGEST_SHARE = 0.0005, 0.05
local SCRIPT_FUNCTIONS = { "callback", "selection", "crossover", "mutation" }

---@class moonlab.ga.Worker: moonlab.process.Job
---@field builds integer How many builds there were when it was made.
---@field before? integer The number of evaluations before its share.
---@field asked? number When it was given its share.

---@class moonlab.ga.Workers
---@field caller string
---@field genome moonlab.ga.Genome
---@field settings table
---@field pool moonlab.process.Pool
---@field idle moonlab.ga.Worker[]
---@field replies table<integer, string|moonlab.ga.Worker> Values or a failed worker, by the evaluations before them.
---@field value_size integer The bytes of one candidate's fitness.
---@field sent integer Evaluations handed out.
---@field generation_end integer The number of evaluations at the end of this generation.
---@field runs_script boolean The script's functions run between generations.
---@field pace? number Seconds for one evaluation.
---@field report? { compiled: boolean, why: string? } From the last reply.
local Workers = {}
Workers.__index = Workers

function Workers:__close()
  self.pool:clear()
end

---A plain value reaches the script as it was raised. Anything else cannot leave the worker, and is described.
---@param problem any
---@return any
local function explain(problem)
  local is_plain = type(problem) == "string"
    or (not getmetatable(problem) and errors.catch(message.encode, { problem, n = 1 }))
  return is_plain and problem or "fitness(genes) raised " .. show.brief(problem)
end

---@return moonlab.ga.Worker
function Workers:new_worker()
  local function serve(parent)
    schedule.leaves_building_to_parent = true
    function self.settings.exchange(values, report)
      if values then
        parent:send(values, report)
      end
      return parent:receive()
    end
    native.serve(self.genome, self.settings)
  end
  return self.pool:add({ run = serve, explain = explain, builds = schedule.builds }) --[[@as moonlab.ga.Worker]]
end

---Shares shrink toward the end of a generation, so that all workers finish together.
---@param left integer
---@return integer
function Workers:share(left)
  if not self.pace then
    return 1
  end
  local size = math.max(left / (2 * self.pool.workers), SHORTEST_SHARE / self.pace)
  return math.ceil(math.min(size, LONGEST_SHARE / self.pace, left))
end

---Gives each free worker a share of the candidates that nobody has yet.
---@param genes string
---@param count integer
---@param before integer
function Workers:hand_out(genes, count, before)
  local size = #genes // count
  while self.sent < before + count and (self.idle[1] or self.pool:has_room()) do
    local worker = table.remove(self.idle) or self:new_worker()
    if worker.builds == schedule.builds then
      local skipped = self.sent - before
      local share = self:share(count - skipped)
      worker.before, worker.asked = self.sent, core.clock()
      pools.send(worker, genes:sub(skipped * size + 1, (skipped + share) * size), self.sent)
      self.sent = self.sent + share
    else
      self.pool:cancel(worker)
    end
  end
end

---Goes on from `done` evaluations with fresh workers.
---@param workers integer
---@param done integer
function Workers:restart(workers, done)
  self.pool:clear()
  self.pool, self.idle, self.replies, self.sent = pools.new(self.caller, workers), {}, {}, done
end

---@param worker moonlab.ga.Worker
function Workers:raise_failure(worker)
  if worker.problem then
    errors.throw(worker.error_type --[[@as moonlab.ErrorType]], worker.problem)
  end
  local wording = "%s: a worker %s while it was in fitness(genes).\nRun with workers = 1 to see where."
  errors.raise(wording, self.caller, pools.describe_ending(worker))
end

---Waits for one worker. An error is kept until its turn, so it is the one that a single process would meet.
---@param done integer
function Workers:collect(done)
  local job, reply = self.pool:next()
  local worker = job --[[@as moonlab.ga.Worker]]
  if reply then
    self.replies[worker.before], self.report = reply[1], reply[2]
    self.pace = math.max(core.clock() - worker.asked, 1e-9) / (#reply[1] // self.value_size)
    worker.before = nil
    table.insert(self.idle, worker)
  elseif worker.outgrown then
    self:restart(self.pool.workers // 2, done)
  elseif worker.before then
    self.replies[worker.before] = worker
  else
    self:raise_failure(worker)
  end
end

---The packed values of the candidates, or of the first few when that took a while: the run then looks
---at the clock and asks for the rest, while the workers go on.
---@param genes string
---@param count integer
---@param before integer The number of evaluations so far.
---@return string
function Workers:evaluate(genes, count, before)
  if self.runs_script and before >= self.generation_end then
    self:restart(self.pool.workers, before)
  end
  self.generation_end = before + count
  local parts, done, due = {}, before, core.clock() + LONGEST_SHARE
  self:hand_out(genes, count, before)
  while done < before + count and (done == before or core.clock() < due) do
    self:collect(done)
    while self.replies[done] do
      local reply = self.replies[done]
      if type(reply) == "table" then
        self:raise_failure(reply)
      end
      table.insert(parts, reply)
      self.replies[done], done = nil, done + #reply // self.value_size
    end
    self:hand_out(genes, count, before)
  end
  return table.concat(parts)
end

---Runs a method with its evaluations spread over `settings.workers` processes.
---@param method string
---@param genome moonlab.ga.Genome
---@param settings table
---@return table result
---@return string genes
---@return string scores
function M.run(method, genome, settings)
  if not pools.available then
    return native[method](genome, settings)
  end
  local workers <close> = setmetatable({
    genome = genome,
    settings = settings,
    pool = pools.new("ga." .. method, math.min(settings.workers, settings.population)),
    caller = "ga." .. method,
    idle = {},
    replies = {},
    value_size = string.packsize("d") * (settings.has_objectives and 1 + native.most.objectives or 1),
    sent = 0,
    generation_end = 0,
    runs_script = false,
  }, Workers)
  for _, name in ipairs(SCRIPT_FUNCTIONS) do
    workers.runs_script = workers.runs_script or type(settings[name]) == "function"
  end
  function settings.spread(...)
    return workers:evaluate(...)
  end
  local result, genes, scores = native[method](genome, settings)
  result.compiled, result.why = workers.report.compiled, workers.report.why
  return result, genes, scores
end

return M
