-- What a problem holds.
local errors = require("moonlab.support.errors")
local genomes = require("moonlab.ga.genomes")
local options = require("moonlab.support.options")

local M = {}

---@class moonlab.ga.Problem
---@field genome moonlab.ga.Genome The shape of a candidate.
---@field fitness fun(genes: any): number|number[] Scores a candidate, which is a plain list or a program.
---@field minimize? boolean|boolean[] Whether less is better, or that for each objective; false by default.
---@field objectives? string[] Their names, for `ga.pareto`.
---@field show? fun(genes: any[]): string A candidate as text, for the report.
---@field [string] any Fields of your own. `cities` makes the picture a tour, and `piece` marks a gene on a board.

local FIELDS = {
  genome = genomes.GENOME,
  fitness = options.func(),
  minimize = options.boolean(false),
  show = options.func(),
}

local WITH_OBJECTIVES = options.merge(FIELDS, {
  minimize = options.either(options.boolean(), options.list(options.boolean()), false),
  objectives = options.list(options.string()),
})

M.POINT = options.custom("{x, y}", function(point)
  return options.list(options.number(-1e150, 1e150)).accepts(point) and #point == 2
end)

---@param caller string
---@param problem moonlab.ga.Problem
---@param has_objectives boolean Whether its fitness gives a list.
---@return moonlab.ga.Problem fields Its known fields, with the defaults filled in.
function M.check(caller, problem, has_objectives)
  local known = has_objectives and WITH_OBJECTIVES or FIELDS
  local fields = options.fields(caller, "problem", problem, known, { "genome", "fitness" })
  for _, name in ipairs(errors.names(problem)) do
    if problem.minimize == nil and type(problem[name]) == "boolean" and errors.nearest(name, { "minimize" }, 1) then
      errors.raise('%s: the problem has "%s" but no "minimize". Rename it.', caller, name)
    end
  end
  return fields
end

return M
