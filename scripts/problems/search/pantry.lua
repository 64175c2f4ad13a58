-- The pantry while the cats are out: eat every crumb in as few steps as you can.
local options = require("moonlab.support.options")
local pantry = require("moonlab.mazes.pantry")

---@param given? { maze: string? }
---@return moonlab.search.Problem
return function(given)
  local maze = pantry.read(options.check("pantry", given, pantry.OPTIONS).maze)
  maze.start.cats = {}
  local problem = pantry.task(maze)

  function problem.actions(state)
    return maze.ways[state.mouse]
  end

  function problem.result(state, way)
    return pantry.move_mouse(maze, state, way)
  end

  function problem.goal(state)
    return #state.crumbs == 0
  end

  -- The mouse must reach the farthest crumb. It must also reach the nearest, and then take a step for each other one.
  function problem.heuristic(state)
    local nearest, farthest = nil, 0
    for _, crumb in ipairs(state.crumbs) do
      local steps = maze.distances[state.mouse][crumb]
      nearest, farthest = math.min(nearest or steps, steps), math.max(farthest, steps)
    end
    return nearest and math.max(farthest, nearest + #state.crumbs - 1) or 0
  end

  return problem
end
