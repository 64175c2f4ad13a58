-- Pictures of a grid world, a policy or an episode on it, and of how a policy was found.
local bandits = require("moonlab.rl.views.bandit")
local charts = require("moonlab.rl.views.charts")
local grids = require("moonlab.rl.views.grids")
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local series = require("moonlab.plot.series")
local text = require("moonlab.support.text")

local SMOOTHED_OVER = 20

---@param result table
---@return table picture
local function planning_progress(result)
  local picture = { form = "chart", y_label = "largest change of a value", log_y = true }
  picture.layers = { series.of_records(result.history, "sweep", "change") }
  picture.x_label = result.rounds == result.sweeps and "round" or "sweep"
  local named = series.of_records(result.history, "sweep", "change", "rl." .. result.method)
  picture.among_others = { layers = { named }, x_label = "sweep or round" }
  return picture
end

---@param result table
---@return table picture
local function progress(result)
  if result.sweeps then
    return planning_progress(result)
  end
  local rewards = series.of_records(result.history, "episode", "reward", "each episode")
  local picture = { form = "chart", layers = { rewards }, x_label = "episode", y_label = "reward" }
  if not rewards then
    return picture
  end
  local window = math.max(1, #rewards.y // SMOOTHED_OVER)
  local means = charts.moving_means(rewards.y, window)
  if window > 1 then
    rewards.colour = palette.tint(palette.BLUE, 0.3)
    picture.layers[2] = { kind = "line", x = rewards.x, y = means, name = ("mean of %d"):format(window), index = 1 }
  end
  local named = { kind = "line", x = rewards.x, y = means, name = "rl." .. (result.method or "agent") }
  picture.among_others = { layers = { named }, x_label = "episode", y_label = "mean reward" }
  return picture
end

---@param result table
---@return table? picture
local function policy(result)
  local cells = result:cells()
  if not cells then
    return nil
  end
  local shading = grids.shading(grids.values_in(cells), "pale")
  local picture = grids.policy(cells, shading)
  picture.shading, picture.title = shading, "The policy, and each state's value"
  picture.heading = "rl." .. result.method
  function picture.as_chart()
    return progress(result)
  end
  return picture
end

---@param result table
---@return table? picture
local function q_values(result)
  local cells, known, all = result:cells(), {}, {}
  if not cells then
    return nil
  end
  for y, row in ipairs(cells) do
    known[y] = {}
    for x, cell in ipairs(row) do
      if cell.action then
        known[y][x] = {}
        for i, action in ipairs(grids.ACTIONS) do
          known[y][x][i] = result:q({ x, y }, action)
          table.insert(all, known[y][x][i])
        end
      end
    end
  end
  local shading = grids.shading(all, "signed")
  local picture = grids.quartered(cells, function(x, y)
    return known[y][x]
  end, shading)
  picture.shading, picture.title = shading, "The q of each action"
  return picture
end

---@param result table
---@return table? picture
local function weights(result)
  if not (result.features and result.features[1]) then
    return nil
  end
  local values = {}
  for i, name in ipairs(result.features) do
    values[i] = result.weights[name]
  end
  return charts.bars(result.features, values, "weight")
end

---@param result table
---@return table? picture
local function loss(result)
  local layer = series.of_records(result.history, "episode", "loss")
  return layer and { form = "chart", layers = { layer }, x_label = "episode", y_label = "loss", log_y = true }
end

---@param episode table
---@param settings table
---@return table picture
local function path(episode, settings)
  local picture = { form = "graph", nodes = {}, edges = {}, sideways = #episode.states <= 8 }
  if kinds.of(episode.world) == "rl.Grid" then
    picture = grids.plain(episode.world.cells)
    local visited, symbol = {}, picture.symbol
    for _, state in ipairs(episode.states) do
      visited[state[1] .. " " .. state[2]] = true
    end
    function picture.symbol(x, y)
      return symbol(x, y) == "." and visited[x .. " " .. y] and "*" or symbol(x, y)
    end
    picture.route = episode.states
  else
    for i = 1, math.min(#episode.states, settings.nodes) do
      picture.nodes[i] = nodes.of_state(episode.states[i], episode.world.show)
      if i > 1 then
        local label = ("%s (%s)"):format(nodes.words(episode.actions[i - 1]), nodes.number(episode.rewards[i - 1]))
        picture.edges[i - 1] = { from = i - 1, to = i, label = label }
      end
    end
    picture.note = #episode.states > settings.nodes and nodes.cut_note(settings.nodes, #episode.states) or nil
  end
  picture.title = ("A reward of %s in %s"):format(nodes.number(episode.reward), text.count(episode.steps, "step"))
  return picture
end

---@param grid table
---@return table picture
local function world(grid)
  return grids.plain(grid.cells)
end

return {
  Result = {
    { "policy", policy, needs = "a world from rl.grid" },
    { "progress", progress },
    { "q", q_values, needs = "a world from rl.grid" },
    { "weights", weights, needs = "learning with features" },
    { "loss", loss, needs = "a net that rl.dqn has updated" },
  },
  Bandit = bandits.VIEWS,
  Grid = { { "grid", world } },
  Episode = { { "path", path } },
  Training = { { "progress", progress } },
  Agent = { { "progress", progress } },
}
