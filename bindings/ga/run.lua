-- From a problem and checked options to the engine's settings, and on to a result.
local core = require("moonlab.native.core")
local defaults = require("moonlab.ga.defaults")
local generator = require("moonlab.support.generator")
local genomes = require("moonlab.ga.genomes")
local native = require("moonlab.native.ga")
local problems = require("moonlab.ga.problem")
local results = require("moonlab.ga.result")

local M = {}

local CAPS = { "evaluations", "generations", "stall", "patience", "restarts", "sideways" }

---With no target, a number of generations or evaluations is the whole job. With one, it cuts the job short.
---@param reason string
---@param settings table
---@return string
local function status_of(reason, settings)
  local missed_target = settings.target and reason ~= "target" and reason ~= "callback"
  return (reason == "seconds" or missed_target) and "limit" or "done"
end

---@param method string
---@param genome moonlab.ga.Genome
---@param settings table
---@return any ...
local function run_here(method, genome, settings)
  return native[method](genome, settings)
end

---@param method string Such as "evolve".
---@param problem moonlab.ga.Problem
---@param settings table The checked options, which become the engine's settings.
---@return moonlab.ga.Result|moonlab.ga.Front
function M.solve(method, problem, settings)
  local caller = "ga." .. method
  settings.has_objectives = method == "pareto"
  local fields = problems.check(caller, problem, settings.has_objectives)
  local genome, initial = fields.genome, {}
  for i, genes in ipairs(settings.initial or {}) do
    initial[i] = genomes.parse(genome, genes)
  end
  for _, cap in ipairs(CAPS) do
    if settings[cap] then
      settings[cap] = math.tointeger(settings[cap]) or defaults.NO_LIMIT
    end
  end
  settings.fitness, settings.minimize, settings.initial = fields.fitness, fields.minimize, initial
  if settings.trace or settings.account then
    settings.events = {}
  end
  settings.seed = settings.seed or core.random(0)
  defaults[method](genome, settings)

  local engine = (settings.workers or 1) > 1 and require("moonlab.ga.workers").run or run_here
  local _ <close> = generator.borrow(true)
  settings.reseed = generator.is_stock() and math.randomseed
  local result, genes, scores = engine(method, genome, settings)
  result.method, result.problem, result.minimize, result.trace = method, problem, settings.minimize, settings.events
  result.steepest = settings.steepest or nil
  result.status = status_of(result.reason, settings)
  result.genome = genome
  for _, event in ipairs(result.trace or {}) do
    genomes.translate_event(genome, event)
  end
  if result.front then
    return require("moonlab.ga.front").new(result)
  end
  return results.new(result, genes, scores)
end

return M
