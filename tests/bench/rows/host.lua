local programs = require("moonlab.process.programs")

local STARTS = 200

local function fastest_start(program)
  local best = math.huge
  for _ = 1, STARTS do
    local started = moonlab.clock()
    assert(programs.run({ program, "-e", "" }).code == 0)
    best = math.min(best, moonlab.clock() - started)
  end
  return best
end

return {
  {
    name = "Start, with every module at hand",
    goal = "under 3× lua5.4",
    repeats = 1,
    run = function()
      local ours, stock = fastest_start(programs.moonlab()), fastest_start("/usr/bin/lua5.4")
      local note = ("%.2f× lua5.4's %.2f ms"):format(ours / stock, stock * 1000)
      return { seconds = ours, met = ours < 3 * stock, note = note }
    end,
  },
}
