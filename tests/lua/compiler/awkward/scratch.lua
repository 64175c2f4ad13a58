-- Queens by a GA, whose author was told not to make tables in a hot loop.
local N = 40
local rising, falling = {}, {}

local function clear(t)
  for k in pairs(t) do t[k] = nil end
end

return {
  genome = ga.permutation(N),
  minimize = true,
  fitness = function(rows)
    clear(rising)
    for i = 1 - N, N - 1 do falling[i] = 0 end
    local clashes = 0
    for column, row in ipairs(rows) do
      clashes = clashes + (rising[row + column] or 0) + falling[row - column]
      rising[row + column] = (rising[row + column] or 0) + 1
      falling[row - column] = falling[row - column] + 1
    end
    return clashes
  end,
}
