-- A knapsack, over a list of records.
local items = {}
for i = 1, 100 do items[i] = { name = "item " .. i, weight = i * 37 % 23 + 1, value = i * 53 % 31 + 0.5 } end
local CAPACITY = 400

return {
  genome = ga.bits(#items),
  fitness = function(genes)
    local weight, value = 0, 0
    for i, bit in ipairs(genes) do
      if bit == 1 then
        weight = weight + items[i].weight
        value = value + items[i].value
      end
    end
    if weight > CAPACITY then return value - 10 * (weight - CAPACITY) end
    return value
  end,
}
