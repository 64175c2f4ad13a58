-- Runs random programs compiled and interpreted, and raises at the first difference.
local generator = require("lua.compiler.generator")

local M = {}

local CASES = [[
local cases = { %s }
local INTEGERS, NUMBERS, STRINGS = { 3, -7, 0, 1 << 62 }, { 2, 0.5, -3.0, 11 }, { "a", "banana split", "", "42" }
return {
  actions = function() return { 1, 2 } end,
  goal = function(state) return type(state) == "string" end,
  result = function(state, step)
    if step == 2 then return #tostring(state) end
    local input = state %% 4 + 1
    return cases[state // 4](INTEGERS[input], NUMBERS[input], STRINGS[input])
  end,
}
]]

local function compare(tally, source, seed, run)
  local ran, expected = pcall(run, false)
  local ran_too, got = pcall(run, true)
  if ran ~= ran_too or not moonlab.equal(ran and expected.seen or expected, ran and got.seen or got) then
    error(("seed %d differs\n%s\ninterpreted: %s\ncompiled: %s")
      :format(seed, source, moonlab.show(expected), moonlab.show(got)), 0)
  end
  local outcome = not ran and "raised" or got.compiled and "compiled" or "fell_back"
  tally[outcome] = tally[outcome] + 1
  if outcome == "fell_back" then
    local why = got.why:gsub("^.-:%d+: ", "")
    tally.reasons[why] = (tally.reasons[why] or 0) + 1
  end
end

function M.tally()
  return { programs = 0, compiled = 0, fell_back = 0, raised = 0, reasons = {} }
end

-- One build holds all the functions. Each is run on four inputs.
function M.functions(tally, first, count)
  local sources = {}
  for i = 1, count do sources[i] = generator.case(first + i - 1) end
  local problem = assert(load(generator.PREAMBLE .. CASES:format(table.concat(sources, ",\n")), "=cases"))()
  for start = 4, 4 * count + 3 do
    problem.start = start
    compare(tally, sources[start // 4], first + start // 4 - 1, function(compile)
      local result = search.bfs(problem, { compile = compile })
      return { seen = result.states[2], compiled = result.compiled, why = result.why }
    end)
  end
  tally.programs = tally.programs + count
end

-- A problem with random states, which a graph search encodes and a depth-first search keeps live.
function M.problem(tally, seed)
  local source = generator.result(seed):gsub("%((v%d+) == (v%d+)%)", "equal(%1, %2)") -- a state has no addresses
  local problem = {
    start = {}, result = assert(load(generator.PREAMBLE .. "return " .. source, "=result"))(),
    actions = function() return { 1, 2, 5 } end,
    goal = function() return false end,
  }
  for _, algorithm in ipairs({ search.bfs, search.ids }) do
    compare(tally, source, seed, function(compile)
      local result = algorithm(problem, { compile = compile, max_nodes = 25, trace = true })
      return { seen = result.trace, compiled = result.compiled, why = result.why }
    end)
  end
  tally.programs = tally.programs + 1
end

return M
