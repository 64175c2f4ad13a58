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
---@field cautious? boolean

---Plain data, so that a child process can send it.
---@class moonlab.compiler.Outcome
---@field facts table While these hold, so does the rest.
---@field why? string
---@field source? string
---@field path? string
---@field scratch? string
---@field metatables? integer[] The facts' numbers for the metatables that the code knows.

---@param order moonlab.compiler.Order
---@param seen moonlab.compiler.World
---@return string source
---@return moonlab.compiler.Program program
function M.translate(order, seen)
  local program = infer.infer(seen, order)
  return emit.emit(program, order.cautious or false), program
end

---@param order moonlab.compiler.Order
---@return moonlab.compiler.Outcome
function M.compile(order)
  local seen = world.new(order.root)
  local outcome = { facts = seen.facts, metatables = {} }
  local ok, raised, error_type = errors.try(function()
    local source, program = M.translate(order, seen)
    for i, metatable in ipairs(program.metatables) do
      outcome.metatables[i] = seen.numbers[metatable.value]
    end
    outcome.source = source
    outcome.path, outcome.scratch = build.build(source)
  end)
  if error_type == "overflow" then
    outcome.why = "the rules are nested too deep for the compiler"
  elseif not ok then
    outcome.why = refusal.why(raised) or error(raised, 0)
  end
  return outcome
end

return M
