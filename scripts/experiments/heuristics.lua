-- How much search does a better heuristic save? A seed gives each heuristic the same puzzle.
return {
  title = "Heuristics on the 8-puzzle",
  grid = { heuristic = { "none", "misplaced", "manhattan" }, moves = { 4, 8, 12, 16, 20 } },
  seeds = 20,
  run = function(p)
    -- A random walk may double back, so draw from all the states that are just this far from the goal.
    local puzzle = search.load("tiles")
    local near = search.explore(puzzle, { start = puzzle.goal, depth = p.moves })
    local start = near.states[near.count + 1 - math.random(near.layers[p.moves + 1])]

    local problem = search.load("tiles", { start = start, heuristic = p.heuristic ~= "none" and p.heuristic or nil })
    local result = p.heuristic == "none" and search.ucs(problem) or search.astar(problem)
    return { expanded = result.expanded, cost = result.cost }
  end,
}
