-- Looks for the flower nearest to a given one that a decision tree calls another species.
local flowers = data.load("iris")
local model = tree.cart(flowers)
local original = flowers:row(1)
local FEATURES = { "sepal_length", "sepal_width", "petal_length", "petal_width" }

return {
  genome = ga.reals(4, 0, 8),
  minimize = true,
  fitness = function(genes)
    local flower, change = {}, 0
    for i, name in ipairs(FEATURES) do
      flower[name] = genes[i]
      change = change + (genes[i] - original[name]) ^ 2
    end
    if model:predict(flower) == original.species then return 100 + change end
    return change
  end,
}
