-- Evolution, a generation at a time.
local genomes = require("moonlab.ga.genomes")
local options = require("moonlab.support.options")
local palette = require("moonlab.plot.palette")
local spaced = require("moonlab.ga.result").spaced
local text = require("moonlab.support.text")
local views = require("moonlab.ga.views")

local M = {}

local MOST_MOMENTS, MOST_POINTS, ROWS = 200, 600, 10

---The chart is drawn again at every step, so it has no more points than its width can show.
---@param result table
---@return table picture
local function thinned_progress(result)
  local count, kept = math.min(#result.history, MOST_POINTS), {}
  for i = 1, count do
    kept[i] = result.history[spaced(result.history, count, i)]
  end
  return views.progress(options.merge(result, { history = kept }))
end

---@param result table
---@return integer?
---@return function
function M.Result(result)
  if result.steepest and result.trace then
    return require("moonlab.ga.views.ascent").steps(result)
  end
  local history, leaders = result.history, {}
  for _, event in ipairs(result.trace or {}) do
    if event.kind == "generation" then
      leaders[event.generation] = event.genes
    end
  end
  local count, unit = math.min(#history, MOST_MOMENTS), result.generations and "generation" or "evaluations"
  local whole = thinned_progress(result)
  return count,
    function(step)
      local at, rows = spaced(history, count, step), {}
      local now, before = history[at], history[spaced(history, count, math.max(1, step - 1))]
      local genes = leaders[now.generation]
      local mark = { kind = "points", x = { now[unit] }, y = { now.best }, colour = palette.RED, radius = 7, index = 1 }
      local progress = options.merge(whole, { layers = { whole.layers[1], whole.layers[2], mark } })
      local answer = genes and views.answer(result.problem, genes)
      local picture = progress
      if answer then
        picture = { form = "panels", panels = { answer, progress }, columns = 1 }
        answer.height, progress.height, progress.title = 320, 240, nil
      end
      for i = math.max(1, at - ROWS + 1), at do
        rows[#rows + 1] = { history[i][unit], history[i].best, history[i].mean, history[i].diversity, marked = i == at }
      end
      local change, leader = "is", ""
      if step > 1 then
        change = now.best == before.best and "stays at" or "goes from " .. text.number(before.best) .. " to"
      end
      if genes and not answer then
        leader = " The best so far: " .. text.cut(genomes.text(result.genome, genes), 120)
      end
      local when = unit == "generation" and "In generation " .. now.generation
        or "After " .. text.count(now.evaluations, "evaluation")
      return {
        sentence = ("%s the best fitness %s %s.%s"):format(when, change, text.number(now.best), leader),
        picture = picture,
        header = { unit, "best", "mean", now.diversity and "diversity" },
        rows = rows,
      }
    end
end

M.Front = require("moonlab.ga.views.front").steps

return M
