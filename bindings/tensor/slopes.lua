-- Measures a slope by nudging one number, for the gradient checks of tensors and of nets.
local M = {}

-- A long nudge may cross a kink of relu or of pooling, and a short one drowns in the rounding of floats.
local NUDGES, ROUNDING = { 2 ^ -7, 2 ^ -10, 2 ^ -13 }, 2 ^ -22

M.TOLERANCE = 0.01

---@param loss_at fun(value: number): number The loss, with this in place of the number.
---@param value number The number as it was.
---@param loss number The loss as it was.
---@param computed number The slope that is in question.
---@return number measured
---@return number error Their difference as a share of their size, beyond what rounding and kinks explain.
function M.measure(loss_at, value, loss, computed)
  local function slope(nudge)
    local moved = string.unpack("f", string.pack("f", value + nudge * math.max(1, math.abs(value))))
    return (loss_at(moved) - loss) / (moved - value)
  end
  local measured, least = math.huge, math.huge
  for _, nudge in ipairs(NUDGES) do
    local left, right = slope(-nudge), slope(nudge)
    local middle = (left + right) / 2
    if math.abs(middle - computed) < math.huge then -- a nudge may leave the domain of a logarithm or a root
      -- At a kink, any slope between those of its two sides is right.
      local outside = math.max(math.min(left, right) - computed, computed - math.max(left, right), 0)
      local miss = math.max(outside - ROUNDING * math.max(math.abs(loss), 1) / nudge, 0)
      least = math.min(least, miss > 0 and miss / (math.abs(computed) + math.abs(middle)) or 0)
      measured = math.abs(middle - computed) < math.abs(measured - computed) and middle or measured
    end
    if least == 0 and math.abs(measured - computed) <= math.abs(computed) * M.TOLERANCE / 10 then
      break
    end
  end
  return measured, least
end

return M
