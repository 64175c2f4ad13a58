-- The result of a run, and its report.
local errors = require("moonlab.support.errors")
local genomes = require("moonlab.ga.genomes")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.ga")
local text = require("moonlab.support.text")

local M = {}

---One entry of the history: a generation, or for climb and anneal a hundredth of the evaluations.
---@class moonlab.ga.Record
---@field generation integer 0 for the first population.
---@field evaluations integer So far.
---@field best number Of this generation; for climb and anneal, so far.
---@field mean number Of the finite fitnesses; for climb and anneal, of where the search stood.
---@field worst? number Of this generation.
---@field diversity? number How much two members differ, from 0 to 1.
---@field temperature? number For anneal.
---@field sigma? number For cmaes: the length of its steps, as a share of a gene's range.
---@field nodes? number The mean size of the programs.
---@field front? integer For pareto, which has no best and no mean: the members that no other dominates.

local ENDINGS = {
  target = "reached the target",
  generations = "ran",
  evaluations = "ran",
  stall = "stalled",
  restarts = "got stuck",
  callback = "was stopped by the callback",
  seconds = "ran out of time",
}

---The place in a list of one of `count` evenly spaced items, which include the first and the last.
---@param list table[]
---@param count integer
---@param nth integer
---@return integer
function M.spaced(list, count, nth)
  return count == 1 and 1 or (nth - 1) * (#list - 1) // (count - 1) + 1
end

---The sentence that says how a run ended.
---@param result moonlab.ga.Result|moonlab.ga.Front
---@return string
function M.ending(result)
  local ending, counts = ENDINGS[result.reason], {}
  for _, noun in ipairs({ "generation", "evaluation", "restart" }) do
    if result[noun .. "s"] then
      table.insert(counts, text.count(result[noun .. "s"], noun))
    end
  end
  if result.method == "cmaes" and result.reason == "restarts" then
    ending = "converged"
  end
  local link = ending == "ran" and "for" or "after"
  return ("ga.%s %s %s %s."):format(result.method, ending, link, text.series(counts, "and"))
end

---@param result moonlab.ga.Result
---@return string
local function report(result)
  local best = result.problem.show and tostring(result.problem.show(result.best))
    or text.cut(genomes.text(result.genome, result.best), result.genome.kind == "programs" and 2000 or 200)
  local fitness, found_at = text.number(result.fitness, 6), text.number(result.found_at)
  return ("%s\nfitness %s, found at evaluation %s\n%s"):format(M.ending(result), fitness, found_at, best)
end

---@class moonlab.ga.Result: moonlab.Outcome
---@field best any The best genes that the run met, or the best program.
---@field fitness number Theirs.
---@field evaluations integer Calls of the fitness.
---@field found_at integer The evaluation that found the best.
---@field generations? integer Bred after the first population.
---@field restarts? integer For climb and cmaes.
---@field steepest? boolean Whether it climbed by steepest ascent.
---@field reason "target"|"generations"|"evaluations"|"stall"|"restarts"|"callback"|"seconds" What ended the run.
---@field history moonlab.ga.Record[] The first entry is the first population.
---@field trace? moonlab.ga.Event[]
---@field method string Such as "evolve".
---@field problem moonlab.ga.Problem
---@field genome moonlab.ga.Genome The one that the problem had then.
---@field minimize boolean
---@field compiled boolean Whether the fitness ran as native code.
---@field why? string Why it did not.
local Result = kinds.define("ga.Result", report)

-- Packed, since as lists a large population would take more memory and time than its run.
local last_generations = setmetatable({}, { __mode = "k" })

---The last generation. Pass it as `initial` to go on from there.
---@return any[][] members
---@return number[] fitnesses
function Result:population()
  local last = last_generations[self]
  if not last then
    errors.raise("ga.%s has one candidate at a time, and no population.", self.method)
  end
  local members, fitnesses = native.unpack(last.genome, {}, last.genes), {}
  for i = 1, #members do
    local score = ("d"):unpack(last.scores, (i - 1) * ("d"):packsize() + 1)
    score = self.minimize and -score or score
    fitnesses[i] = math.tointeger(score) or score
  end
  return members, fitnesses
end

---The run as a worked solution: with a trace, one generation in full, and then the history.
---For steepest ascent with a trace, it is each move.
---@return string
function Result:table()
  if self.steepest and self.trace then
    return require("moonlab.ga.ascent").text(self)
  end
  return require("moonlab.ga.account").text(self)
end

---@param result table From the engine.
---@param genes? string
---@param scores? string
---@return moonlab.ga.Result
function M.new(result, genes, scores)
  last_generations[result] = genes and { genome = result.genome, genes = genes, scores = scores }
  return setmetatable(result, Result)
end

return M
