-- Fitting a polynomial, with varargs.
local points = {}
for i = 1, 25 do points[i] = { i / 5, math.exp(i / 10) } end

local function polynomial(x, ...)
  local y = 0
  for power, coefficient in ipairs({ ... }) do y = y + coefficient * x ^ (power - 1) end
  return y
end

return {
  genome = ga.reals(4, -5, 5),
  minimize = true,
  fitness = function(genes)
    local squares = 0
    for _, point in ipairs(points) do
      squares = squares + (polynomial(point[1], table.unpack(genes)) - point[2]) ^ 2
    end
    return squares / #points
  end,
}
