local function grid(count)
  local side, problem = math.floor(math.sqrt(count)), { domains = {}, constraints = {} }
  local colours = { "red", "green", "blue", "yellow" }
  for cell = 1, side * side do
    problem.domains[cell] = colours
    for _, before in ipairs({ cell - 1, cell - side }) do
      if before > 0 then
        table.insert(problem.constraints, csp.different(before, cell))
      end
    end
  end
  return problem
end

local function solving(options)
  return function(problem) return tostring(csp.solve(problem, options)) end
end

return {
  {
    along = "variables",
    size = 10000,
    prepare = grid,
    calls = {
      ["csp.solve"] = solving({}),
      ["csp.solve, plain"] = solving({ inference = "none", order = "listed" }),
      ["csp.solve, forward"] = solving({ inference = "forward", order = "mrv_degree", values = "lcv" }),
      ["csp.ac3"] = function(problem) return tostring(csp.ac3(problem)) end,
      ["csp.min_conflicts"] = function(problem) return csp.min_conflicts(problem, { seed = 1 }) end,
      ["csp.broken"] = function(problem) return csp.broken(problem, {}) end,
    },
  },
  {
    along = "solutions",
    size = 10000,
    prepare = function(n) return n end,
    calls = {
      ["csp.count"] = function(n) return csp.count(grid(25), { solutions = 10 * n }) end,
      ["csp.solutions"] = function(n)
        local next_solution = csp.solutions(grid(25))
        for _ = 1, n do
          next_solution()
        end
      end,
    },
  },
  {
    along = "traced assignments",
    size = 2000,
    prepare = function(n) return csp.count(csp.load("queens", { size = 12 }), { assignments = n, trace = true }) end,
    calls = {
      ["csp: table"] = function(result) return result:table() end,
      ["csp: picture"] = function(result, folder) plot.save(result, folder .. "/run.svg") end,
      ["csp: page"] = function(result, folder) plot.save(result, folder .. "/run.html") end,
    },
  },
}
