-- The pantry as a game. The mouse is player 1, and wins by eating every crumb. After each of its steps, each cat takes
-- one. The cats are players 2 and up, who win by catching it; or with `chase`, they move by chance.
local options = require("moonlab.support.options")
local pantry = require("moonlab.mazes.pantry")

local OPTIONS = options.merge(pantry.OPTIONS, { chase = options.number(0, 1), rounds = options.integer(1, nil, 300) })

---@param given? { maze: string?, chase: number?, rounds: integer? }
---@return moonlab.Game
return function(given)
  local chosen = options.check("pantry", given, OPTIONS)
  local maze, chase, rounds = pantry.read(chosen.maze), chosen.chase, chosen.rounds
  local game, crumbs = pantry.task(maze), #maze.start.crumbs
  game.name, game.range = "Pantry", { -1, 1 }
  game.start = { mouse = maze.start.mouse, cats = maze.start.cats, crumbs = maze.start.crumbs, turn = 1, round = 1 }

  function game.player(state)
    return chase and state.turn > 1 and "chance" or state.turn
  end

  function game.actions(state)
    return maze.ways[state.turn == 1 and state.mouse or state.cats[state.turn - 1]]
  end

  if chase then
    function game.chances(state)
      return pantry.cat_chances(maze, state.cats[state.turn - 1], state.mouse, chase)
    end
  end

  function game.result(state, way)
    local moved = state.turn == 1 and pantry.move_mouse(maze, state, way)
      or pantry.move_cat(maze, state, state.turn - 1, way)
    local ends_round = state.turn > #state.cats
    return {
      mouse = moved.mouse,
      cats = moved.cats,
      crumbs = moved.crumbs,
      turn = ends_round and 1 or state.turn + 1,
      round = ends_round and state.round + 1 or state.round,
    }
  end

  function game.utility(state)
    if pantry.is_caught(state) then
      return -1
    elseif #state.crumbs == 0 then
      return 1
    end
    return state.round > rounds and 0 or nil
  end

  -- A crumb that is eaten always counts for more than being near the next.
  function game.evaluate(state)
    local nearness = 1 / (1 + pantry.nearest(maze, state.mouse, state.crumbs))
    return 0.9 * (crumbs - #state.crumbs + nearness) / crumbs
  end

  return game
end
