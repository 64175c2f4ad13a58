-- Another exclusive or, an update in place on a copy, and a net that starts as a hexagon.
local M = require("solution")

function M.update(unit, inputs, target, rate)
  local changed, miss = moonlab.copy(unit), target - M.fire(unit, inputs)
  if miss ~= 0 then
    for i, input in ipairs(inputs) do
      changed.weights[i] = changed.weights[i] + miss * input * rate
    end
    changed.threshold = changed.threshold - miss * rate
  end
  return changed
end

function M.xor()
  local only_first, only_second = { weights = { 1, -1 }, threshold = 1 }, { weights = { -1, 1 }, threshold = 1 }
  return { { only_first, only_second }, { { weights = { 1, 1 }, threshold = 1 } } }
end

function M.learn(examples)
  local sides, inside = {}, { weights = {}, threshold = -6 }
  for i = 1, 6 do
    sides[i] = { weights = { 6 * math.cos(i * math.pi / 3), 6 * math.sin(i * math.pi / 3) }, threshold = 5 }
    inside.weights[i] = -6
  end
  return M.train({ sides, { inside } }, examples, 0.5, 10)
end

return M
