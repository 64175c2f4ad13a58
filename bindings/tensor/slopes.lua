-- What the gradient checks of tensors and of nets share: they measure slopes by nudging one number at a time.
local M = {}

-- A long nudge may cross a kink of relu or of pooling, and a short one drowns in the rounding of floats.
local NUDGES, ROUNDING = { 2 ^ -7, 2 ^ -10, 2 ^ -13 }, 2 ^ -22

local TOLERANCE = 0.01

---The places of some numbers that are spread evenly through a list, from its first to its last.
---@param size integer Of the list.
---@param samples integer The most to pick.
---@return integer[] offsets From 0.
function M.spread(size, samples)
  local count, offsets = math.min(samples, size), {}
  for i = 1, count do
    offsets[i] = (i - 1) * (size - 1) // math.max(count - 1, 1)
  end
  return offsets
end

---@param checked { error: number }[]
---@return { ok: boolean, error: number }
function M.verdict(checked)
  local greatest = 0
  for _, number in ipairs(checked) do
    greatest = math.max(greatest, number.error)
  end
  return { ok = greatest <= TOLERANCE, error = greatest }
end

---The number to show for each tensor or layer: its worst when the check has failed, and else its steepest.
---@param checked table[] Those of one group stand together.
---@param group "tensor"|"layer" The field that names the group.
---@param ok boolean
---@return table[]
function M.most_telling(checked, group, ok)
  local by, chosen = ok and "computed" or "error", {}
  for _, number in ipairs(checked) do
    local last = chosen[#chosen]
    if not last or last[group] ~= number[group] then
      table.insert(chosen, number)
    elseif math.abs(number[by]) > math.abs(last[by]) then
      chosen[#chosen] = number
    end
  end
  return chosen
end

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
      if math.abs(middle - computed) < math.abs(measured - computed) then
        measured = middle
      end
    end
    if least == 0 and math.abs(measured - computed) <= math.abs(computed) * TOLERANCE / 10 then
      break
    end
  end
  return measured, least
end

return M
