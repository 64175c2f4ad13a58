local bench = require("support.bench")
local text = require("moonlab.support.text")

return {
  {
    name = "95 hard sudokus",
    peer = { "solvers.py", "sudoku" },
    target = 1,
    repeats = 10,
    prepare = function()
      return text.lines(require("moonlab.support.files").read(bench.reference("sudoku/top95.txt")))
    end,
    run = function(puzzles)
      local backtracks = 0
      for _, puzzle in ipairs(puzzles) do
        local result = csp.solve(csp.load("sudoku", { puzzle = puzzle }))
        backtracks = backtracks + assert(result.solution and result.backtracks)
      end
      return { note = text.count(backtracks, "backtrack") }
    end,
  },
  {
    name = "All 12-queens",
    peer = { "solvers.py", "queens" },
    target = 2,
    repeats = 5,
    run = function()
      return { note = text.count(csp.count(csp.load("queens", { size = 12 })).count, "solution") }
    end,
  },
}
