-- Random lists that the topics share.
local M = {}

---@generic T
---@param random moonlab.exercises.Random
---@param list T[]
---@return T[] list The same one.
function M.shuffle(random, list)
  for i = #list, 2, -1 do
    local other = random(i)
    list[i], list[other] = list[other], list[i]
  end
  return list
end

---@param random moonlab.exercises.Random
---@param highest integer
---@return integer[] numbers From 1 to `highest`, in any order.
function M.numbers(random, highest)
  local numbers = {}
  for i = 1, highest do
    numbers[i] = i
  end
  return M.shuffle(random, numbers)
end

return M
