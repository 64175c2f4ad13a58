-- Deep Q-learning, a step in the world at a time.
local charts = require("moonlab.rl.views.charts")
local choose = require("moonlab.plot.choose")
local text = require("moonlab.support.text")
local worlds = require("moonlab.rl.world")

---@param result table With a trace.
---@return integer?
---@return function?
return function(result)
  local steps = {}
  for _, event in ipairs(result.trace) do
    if event.kind == "step" and #steps < choose.MOST_STEPS then
      table.insert(steps, event)
    end
  end
  if not steps[1] then
    return nil
  end
  return result.steps + 1,
    function(index)
      if index > result.steps then
        local picture = choose.picture("plot", result, { view = "progress" })
        return { sentence = tostring(result):match("[^\n]*"), picture = picture }
      end
      local step = steps[index]
      local sentence = ("Episode %d. In %s it takes %s, %s, and earns %s. The step goes into its memory."):format(
        step.episode,
        worlds.label(step.state),
        worlds.label(step.action),
        step.explored and "at random" or "whose q is greatest",
        text.number(step.reward)
      )
      return { sentence = sentence, picture = charts.bars(result.outputs, step.q, "the net's q") }
    end
end
