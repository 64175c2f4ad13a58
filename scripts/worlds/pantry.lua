-- The pantry as a world to learn in. After each step of the mouse, every cat takes one, by chance.
local options = require("moonlab.support.options")
local pantry = require("moonlab.mazes.pantry")

local OPTIONS = options.merge(pantry.OPTIONS, {
  chase = options.number(0, 1, 0.75),
  discount = options.number(0, 1, 0.99),
})
local EACH_STEP, CRUMB, ALL_EATEN, CAUGHT = -1, 10, 100, -100

---@param state moonlab.pantry.State
---@return boolean
local function is_over(state)
  return #state.crumbs == 0 or pantry.is_caught(state)
end

---@param before moonlab.pantry.State
---@param after moonlab.pantry.State
---@return integer
local function reward(before, after)
  local ending = 0
  if pantry.is_caught(after) then
    ending = CAUGHT
  elseif #after.crumbs == 0 then
    ending = ALL_EATEN
  end
  return EACH_STEP + CRUMB * (#before.crumbs - #after.crumbs) + ending
end

---@param given? { maze: string?, chase: number?, discount: number? }
---@return moonlab.rl.World
return function(given)
  local chosen = options.check("pantry", given, OPTIONS)
  local maze = pantry.read(chosen.maze)
  local world = pantry.task(maze)
  world.discount = chosen.discount

  function world.actions(state)
    local ways = is_over(state) and {} or maze.ways[state.mouse]
    return { table.unpack(ways) }
  end

  function world.transitions(state, way)
    local outcomes = {}
    local function move_cats(so_far, cat, probability)
      if cat > #so_far.cats or is_over(so_far) then
        return table.insert(outcomes, { so_far, probability, reward(state, so_far) })
      end
      for _, chance in ipairs(pantry.cat_chances(maze, so_far.cats[cat], so_far.mouse, chosen.chase)) do
        move_cats(pantry.move_cat(maze, so_far, cat, chance[1]), cat + 1, probability * chance[2])
      end
    end
    move_cats(pantry.move_mouse(maze, state, way), 1, 1)
    return outcomes
  end

  return world
end
