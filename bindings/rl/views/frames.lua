-- An episode as an animation.
local errors = require("moonlab.support.errors")
local grids = require("moonlab.rl.views.grids")
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

---@param grid moonlab.rl.Grid
---@param states integer[][]
---@return fun(index: integer): table
local function on_grid(grid, states)
  local layout = {}
  return function(index)
    local picture = grids.plain(grid.cells)
    local x, y = table.unpack(states[index])
    local walker = { column = x, row = y, colour = palette.BLUE, text = "@", symbol = "@" }
    picture.layout, picture.marks = layout, { walker }
    return picture
  end
end

---@param episode moonlab.rl.Episode
---@return moonlab.plot.Storyboard
local function of_episode(episode)
  local world, totals = episode.world, { [0] = 0 }
  for step, reward in ipairs(episode.rewards) do
    totals[step] = totals[step - 1] + reward
  end
  local board = { states = episode.states, show = world.show, looks = world.looks }
  board.title = ("A reward of %s in %s"):format(text.number(episode.reward), text.count(episode.steps, "step"))
  function board.sentence(index)
    local step = index - 1
    if step == 0 then
      return "The start."
    end
    local ending = ""
    if step == episode.steps then
      ending = episode.ended and " The end." or " It is cut short here."
    end
    local action, reward = nodes.words(episode.actions[step], 60), text.number(episode.rewards[step])
    return ("%s: a reward of %s, and %s in all.%s"):format(action, reward, text.number(totals[step]), ending)
  end
  if kinds.of(world) == "rl.Grid" then
    board.picture = on_grid(world --[[@as moonlab.rl.Grid]], episode.states)
  end
  return board
end

---@param caller string
local function of_policy(_, caller)
  errors.raise("%s: this is a policy. To watch it act, give result:episode().", caller)
end

return { Episode = of_episode, Result = of_policy }
