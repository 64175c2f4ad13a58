-- What the charts of several learners share.
local series = require("moonlab.plot.series")
local worlds = require("moonlab.rl.world")

local M = {}

M.MOST_BARS = 12

---@param numbers number[]
---@param window integer
---@return number[]
function M.moving_means(numbers, window)
  local means, sum = {}, 0
  for i, number in ipairs(numbers) do
    sum = sum + number - (numbers[i - window] or 0)
    means[i] = sum / math.min(i, window)
  end
  return means
end

---A bar for each of the first few features or actions.
---@param names any[]
---@param values number[] A missing one is 0.
---@param label string
---@return table picture
function M.bars(names, values, label)
  local picture, bars = { form = "chart", names = {}, y_label = label }, { x = {}, y = {} }
  for i = 1, math.min(#names, M.MOST_BARS) do
    picture.names[i], bars.x[i], bars.y[i] = worlds.short_label(names[i]), i, values[i] or 0
  end
  picture.layers = series.as_bars({ bars })
  picture.note = #names > M.MOST_BARS and ("These are %d of %d."):format(M.MOST_BARS, #names) or nil
  return picture
end

return M
