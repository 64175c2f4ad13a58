-- The stages in a row: read, infer, emit, build.
local analyses = require("moonlab.compiler.analyses")
local build = require("moonlab.compiler.build")
local errors = require("moonlab.support.errors")
local refusal = require("moonlab.compiler.refusal")
local world = require("moonlab.compiler.read.world")

local M = {}

---What the compiler is asked for.
---@class moonlab.compiler.Order
---@field root table The rules by name, `strings` and `metatables`; for a fitness, the genome's facts.
---@field family_name integer|string Tells rules apart by where they were written.
---@field samples any[] States that the code must be able to hold.
---@field expects_gaps? boolean Guess of no list that it has no gaps.
---@field logs? boolean The rules change tables that are older than their call.
---@field mismatches? integer
---@field earlier moonlab.compiler.Outcome[] For the same lines of the script, the latest first.

---Plain data, so that a child process can send it.
---@class moonlab.compiler.Outcome
---@field facts table While these hold, so does the rest.
---@field why? string
---@field source? string
---@field path? string
---@field scratch? string A folder to remove once the build is loaded.
---@field recalled_from? string The file of the cache in which an earlier run left the analysis.
---@field parameters? { look: string, object: integer, key: any }[] The variables that are only read.
---@field suspects? table<integer, true> The constant tables that the code might turn out to write.

---Notes what read/changes.lua asks of an earlier build.
---@param outcome moonlab.compiler.Outcome
---@param program moonlab.compiler.Program
local function describe(outcome, program)
  local numbers = program.world.numbers
  outcome.parameters, outcome.suspects = {}, {}
  for _, variable in ipairs(program.variables) do
    if not variable.written_at and variable.holder ~= program.world.root.arguments then
      table.insert(outcome.parameters, { look = variable.look, object = numbers[variable.holder], key = variable.key })
    end
  end
  for _, object in ipairs(program.objects) do
    outcome.suspects[numbers[object.value]] = object.shape and object.shape:root().marks.written
  end
end

---Its two stages are loaded only here, since a run that finds its analysis in the cache needs neither.
---@param order moonlab.compiler.Order
---@param seen moonlab.compiler.World
---@param outcome moonlab.compiler.Outcome
local function translate(order, seen, outcome)
  local program = require("moonlab.compiler.infer").infer(seen, order)
  outcome.source = require("moonlab.compiler.emit").emit(program, order.expects_gaps or false)
  describe(outcome, program)
end

---@param order moonlab.compiler.Order
---@return moonlab.compiler.Outcome
function M.compile(order)
  local seen, recalled = world.new(order.root), analyses.recall(order)
  local outcome = recalled or {}
  local ok, raised, error_type = errors.try(function()
    if not recalled then
      translate(order, seen, outcome)
    end
    outcome.path, outcome.scratch = build.build(outcome.source)
  end)
  outcome.facts = outcome.facts or seen.facts
  if ok and not recalled and not outcome.scratch then
    analyses.keep(order, outcome)
  end
  if error_type == "overflow" then
    outcome.why = "the rules are nested too deep for the compiler"
  elseif not ok then
    outcome.why = refusal.why(raised) or error(raised, 0)
  end
  return outcome
end

return M
