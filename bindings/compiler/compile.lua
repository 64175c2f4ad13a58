-- The stages in a row: read, infer, emit, build.
local build = require("moonlab.compiler.build")
local emit = require("moonlab.compiler.emit")
local errors = require("moonlab.support.errors")
local infer = require("moonlab.compiler.infer")
local refusal = require("moonlab.compiler.refusal")
local world = require("moonlab.compiler.read.world")

local M = {}

---What the compiler is asked for.
---@class moonlab.compiler.Order
---@field root table The rules by name, `strings` and `metatables`; for a fitness, the genome's facts.
---@field samples any[] States that the code must be able to hold.
---@field cautious? boolean Guess of no list that it has no gaps.
---@field logs? boolean The rules change tables that are older than their call.
---@field misfits? integer
---@field earlier? moonlab.compiler.Outcome[] For the same lines of the script, the latest first.

---Plain data, so that a child process can send it.
---@class moonlab.compiler.Outcome
---@field facts table While these hold, so does the rest.
---@field why? string
---@field source? string
---@field path? string
---@field scratch? string
---@field parameters? { look: string, object: integer, key: any }[] The variables that are only read.
---@field suspects? table<integer, true> The constant tables that the code might turn out to write.

---@param order moonlab.compiler.Order
---@param seen moonlab.compiler.World
---@return string source
---@return moonlab.compiler.Program program
function M.translate(order, seen)
  local program = infer.infer(seen, order)
  return emit.emit(program, order.cautious or false), program
end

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

---@param order moonlab.compiler.Order
---@return moonlab.compiler.Outcome
function M.compile(order)
  local seen = world.new(order.root)
  local outcome = {}
  local ok, raised, error_type = errors.try(function()
    local source, program = M.translate(order, seen)
    describe(outcome, program)
    outcome.source = source
    outcome.path, outcome.scratch = build.build(source)
  end)
  outcome.facts = seen.facts
  if error_type == "overflow" then
    outcome.why = "the rules are nested too deep for the compiler"
  elseif not ok then
    outcome.why = refusal.why(raised) or error(raised, 0)
  end
  return outcome
end

return M
