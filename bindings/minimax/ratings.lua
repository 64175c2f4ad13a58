-- What a set of results says about the players' strengths.
local M = {}

local Z = 1.959964 -- 95% of a normal distribution lies within this many deviations
local ELO_PER_DECADE = 400
local MOST_ROUNDS, SETTLED = 10000, 1e-9

---Wilson's 95% interval for a share of the points. Draws vary less than wins and losses, so it is on the safe side.
---@param score number From 0 to 1.
---@param count number Of independent games.
---@return number low
---@return number high
function M.interval(score, count)
  local widening = Z * Z / count
  local middle = score + widening / 2
  local reach = math.sqrt(widening * (score * (1 - score) + widening / 4))
  return score == 0 and 0 or (middle - reach) / (1 + widening), score == 1 and 1 or (middle + reach) / (1 + widening)
end

---The Elo ratings under which the results are likeliest, with a mean of 0, by Zermelo's iteration.
---Each pair is given one extra draw, which keeps the rating of an unbeaten player finite.
---@param points number[] Of each player.
---@param games integer[][] That each pair played.
---@return number[]
function M.elo(points, games)
  local count, strengths = #points, {}
  for i = 1, count do
    strengths[i] = 1
  end
  for _ = 1, MOST_ROUNDS do
    local change = 0
    for i = 1, count do
      local exposure = 0
      for j = 1, count do
        exposure = exposure + (i == j and 0 or (games[i][j] + 1) / (strengths[i] + strengths[j]))
      end
      local strength = (points[i] + (count - 1) / 2) / exposure
      change, strengths[i] = math.max(change, math.abs(strength / strengths[i] - 1)), strength
    end
    if change < SETTLED then
      break
    end
  end
  local ratings, mean = {}, 0
  for i = 1, count do
    ratings[i] = ELO_PER_DECADE * math.log(strengths[i], 10)
    mean = mean + ratings[i] / count
  end
  for i = 1, count do
    ratings[i] = ratings[i] - mean
  end
  return ratings
end

return M
