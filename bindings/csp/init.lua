---Constraint problems: backtracking, arc consistency and min-conflicts.
---@class moonlab.csp
local M = {}

local constraints = require("moonlab.csp.constraints")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local library = require("moonlab.support.library")
local models = require("moonlab.csp.model")
local options = require("moonlab.support.options")
local run = require("moonlab.csp.run")

local MOST_VALUES = 10000000

---@type moonlab.Parameter
local PROBLEM = { "problem", "moonlab.csp.Problem" }

local TRACE = options.boolean(false):describe("Keep the events in `trace`, for `table()` and the stepping page.")
local WATCHING = {
  callback = options.func()
    :describe("Sees each event, and returns true to stop.", "fun(event: moonlab.csp.Event): boolean?"),
  compile = options.compile,
}
local SEARCHING = options.merge(WATCHING, {
  inference = options.choice({ "none", "forward", "arcs", "global" }, "global"):describe(
    "What is ruled out after each assignment: nothing; by forward checking; by maintaining arc consistency; or by "
      .. "that and counting the values of each all-different."
  ),
  order = options.choice({ "listed", "mrv", "degree", "mrv_degree", "weighted" }):describe(
    "Which variable is next: as listed; with the fewest values left; with the most unassigned neighbours; the one and "
      .. 'then the other; or learned from failures. It is "weighted" with global inference, and otherwise "mrv".'
  ),
  values = options.choice({ "listed", "lcv" }, "listed")
    :describe("Which value is first: as listed, or the one that rules out the fewest for the other variables."),
  assignments = options.cap(0, math.huge):describe("The most assignments."),
})

declare.algorithm({
  name = "csp.solve",
  title = "Backtracking",
  help = "Finds a solution by backtracking, or shows that there is none.",
  example = 'print(csp.solve(csp.load("australia"), { inference = "forward", order = "mrv" }).solution.SA) --> blue',
  takes = { PROBLEM },
  options = options.merge(SEARCHING, { trace = TRACE }),
  gives = "moonlab.csp.Result",
  run = run.solve,
})

declare.algorithm({
  name = "csp.count",
  help = "Counts the solutions.",
  example = 'print(csp.count(csp.load("queens", { size = 8 })).count) --> 92',
  takes = { PROBLEM },
  options = options.merge(SEARCHING, {
    solutions = options.cap(1, math.huge):describe("Stop at this many. With 2, it tells whether a solution is unique."),
    trace = TRACE,
  }),
  gives = "moonlab.csp.Count",
  run = run.count,
})

declare.call({
  name = "csp.solutions",
  help = "Gives the solutions one at a time, in a `for` loop. The search goes no further than you ask.",
  example = 'for queens in csp.solutions(csp.load("queens", { size = 4 })) do print(table.concat(queens, " ")) end',
  takes = { PROBLEM },
  options = options.merge(SEARCHING, {
    seconds = options.seconds:describe("The time limit of the whole search. A limit that is reached raises an error."),
  }),
  gives = "fun(): table<moonlab.csp.Name, any>?",
  run = run.solutions,
})

declare.algorithm({
  name = "csp.ac3",
  title = "AC-3",
  help = "AC-3: takes from each domain the values that some constraint leaves with no partner.",
  example = 'print(csp.ac3(csp.load("australia", { given = { WA = "red", NT = "green" } })).domains.Q[1]) --> red',
  takes = { PROBLEM },
  options = options.merge(WATCHING, { trace = TRACE }),
  gives = "moonlab.csp.Arcs",
  run = run.ac3,
})

declare.algorithm({
  name = "csp.min_conflicts",
  title = "Min-conflicts",
  help = "Min-conflicts: gives every variable a value, and then moves those in conflict to their best values.",
  example = 'print(csp.min_conflicts(csp.load("queens", { size = 50 }), { seed = 1 }).status) --> solved',
  takes = { PROBLEM },
  options = options.merge(WATCHING, {
    steps = options.cap(0):describe("The most moves: 100,000 or ten for each variable, unless `seconds` is given."),
    noise = options.number(0, 1, 0.02):describe("The chance of a move to any value, which leads out of dead ends."),
    initial = options.table():describe("Values to begin with. The other variables each take their best in turn."),
    seed = options.seed,
    trace = TRACE,
  }),
  gives = "moonlab.csp.Repair",
  run = run.min_conflicts,
})

declare.algorithm({
  name = "csp.compare",
  help = "Solves one problem with several inferences and orders, and sets their counts side by side.",
  example = 'print(csp.compare(csp.load("queens", { size = 12 })))',
  takes = { PROBLEM },
  options = {
    assignments = options.cap(0, 1000000):describe("The most for each search."),
    seconds = options.seconds:describe("The time limit, of which each search gets an equal share."),
    compile = options.compile,
  },
  gives = "moonlab.csp.Comparison",
  run = run.compare,
})

declare.call({
  name = "csp.broken",
  help = "The constraints that an assignment breaks. It need not give every variable a value.",
  example = 'print(csp.broken(csp.load("australia"), { WA = "red", NT = "red" })[1]) --> WA ≠ NT',
  takes = { PROBLEM, { "assignment", options.table(), "Values, by the names of their variables." } },
  gives = "moonlab.csp.Constraint[]",
  run = function(problem, assignment)
    local model = models.read("csp.broken", problem)
    return (require("moonlab.csp.check").broken(model, models.places(model, assignment, "the assignment")))
  end,
})

local BOUND = options.integer(-constraints.LARGEST, constraints.LARGEST)

declare.call({
  name = "csp.range",
  help = "The whole numbers from one to another, as a list for a domain.",
  example = 'print(table.concat(csp.range(0, 3), " ")) --> 0 1 2 3',
  takes = { { "first", BOUND }, { "last", BOUND } },
  gives = "integer[]",
  run = function(first, last)
    if last - first >= MOST_VALUES then
      errors.raise("csp.range: %d to %d is more than 10,000,000 values.", first, last)
    end
    local values = {}
    for value = first, last do
      values[value - first + 1] = value
    end
    return values
  end,
})

declare.call({
  name = "csp.load",
  help = "A problem from the library. Each is a file in scripts/problems/csp.",
  example = 'print(csp.solve(csp.load("queens", { size = 8 })))',
  takes = { library.name_parameter("problems/csp"), { "options?", "table", "Those of that problem." } },
  gives = "moonlab.csp.Problem",
  run = function(name, given)
    return setmetatable(library.load("csp.load", "problems/csp", name, given), require("moonlab.csp.result").Problem)
  end,
})

return declare.export("csp", M)
