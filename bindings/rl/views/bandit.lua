-- A bandit: how its rewards and its regret grew, what it thinks of each arm, and its pulls one at a time.
local charts = require("moonlab.rl.views.charts")
local series = require("moonlab.plot.series")
local text = require("moonlab.support.text")

local M = {}

local ROWS, SMOOTHED_OVER = 8, 50

---@param field "reward"|"regret"|"best"
---@param label string
---@return fun(bandit: moonlab.rl.Bandit): table?
local function curve(field, label)
  return function(bandit)
    local layer = series.of_records(bandit.history, "pull", field)
    if not layer then
      return nil
    end
    local picture = { form = "chart", layers = { layer }, x_label = "pull", y_label = label }
    if bandit.runs == 1 and field ~= "regret" then -- single pulls would be all noise
      layer.y = charts.moving_means(layer.y, math.max(1, #layer.y // SMOOTHED_OVER))
    end
    picture.among_others = { layers = { { kind = "line", x = layer.x, y = layer.y, name = bandit.method } } }
    return picture
  end
end

---@param arms { estimate: number?, mean: number? }[]
---@param means moonlab.rl.ArmRecord[]
---@return table picture
local function estimates(arms, means)
  local bars, known = { x = {}, y = {}, name = "estimate" }, { kind = "points", x = {}, y = {}, name = "true mean" }
  local picture = { form = "chart", layers = { bars }, names = {}, x_label = "arm", y_label = "reward" }
  for i, arm in ipairs(means) do
    bars.x[i], bars.y[i], picture.names[i] = i, arms[i] and arms[i].estimate or 0 / 0, tostring(i)
    if arm.mean then
      table.insert(known.x, i)
      table.insert(known.y, arm.mean)
    end
  end
  series.as_bars(picture.layers)
  picture.layers[2] = known.y[1] and known
  return picture
end

---@param bandit moonlab.rl.Bandit
---@return table? picture
local function arms_view(bandit)
  return bandit.arms[1] and estimates(bandit.arms, bandit.arms)
end

local NEEDS_MEANS = "arms whose means are known"

M.VIEWS = {
  { "regret", curve("regret", "regret so far"), needs = NEEDS_MEANS },
  { "progress", curve("reward", "mean reward") },
  { "best", curve("best", "share of the best arm"), needs = NEEDS_MEANS },
  { "arms", arms_view },
}

---The steps are those of the first run, so the true means are drawn only when that is the last run too.
---@param bandit moonlab.rl.Bandit
---@return integer?
---@return function?
function M.steps(bandit)
  local pulls, arms, means = bandit.trace or {}, {}, {}
  if not pulls[1] then
    return nil
  end
  for i, arm in ipairs(bandit.arms) do
    means[i] = bandit.runs == 1 and arm or {}
  end
  return #pulls + 1,
    function(index)
      local pull, rows = pulls[index], {}
      if not pull then
        return { sentence = tostring(bandit):match("[^\n]*"), picture = arms_view(bandit) }
      end
      arms[pull.arm] = { estimate = pull.after }
      for i = math.max(1, index - ROWS + 1), index do
        table.insert(rows, { i, pulls[i].arm, pulls[i].reward, pulls[i].after, marked = i == index })
      end
      local sentence = ("Arm %d pays %s. After %s of it, its estimate goes from %s to %s."):format(
        pull.arm,
        text.number(pull.reward),
        text.count(pull.count, "pull"),
        text.number(pull.before),
        text.number(pull.after)
      )
      local header = { "pull", "arm", "reward", "estimate" }
      return { sentence = sentence, picture = estimates(arms, means), header = header, rows = rows }
    end
end

return M
