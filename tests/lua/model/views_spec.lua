local helper = require("support.helper")

local LINE = data.table({ columns = { "x", "y" }, rows = { { 1, 2.5 }, { 2, 4.5 }, { 3, 6.5 } } })

describe("the views of any model", function()
  it("ask a script's own model row by row", function()
    local line = { predict = function(_, row) return 2 * row.x + 0.5 end }
    local curve = plot.of(line, { data = LINE }).picture.layers[2]
    assert.near(2 * curve.x[7] + 0.5, curve.y[7], 1e-12)
    assert.same({ 2.5, 4.5, 6.5 }, plot.of(line, { data = LINE, view = "predictions" }).picture.layers[1].y)

    local d = data.table({ columns = { "a", "b", "side" }, rows = { { -1, 0, "left" }, { 1, 1, "right" } } })
    local sides = { predict = function(row) return row.a < 0 and "left" or "right" end }
    assert.same({ 2, 1 }, plot.of(sides, { data = d }).picture.field({ 5, -5 }, { 0, 0 }))
  end)

  it("say that lists cannot be drawn", function()
    local lists = { predict = function() return { 1, 2 } end }
    for _, d in ipairs({ LINE, data.load("moons"), data.load("cars") }) do
      helper.raises(function() plot.of(lists, { data = d }) end, "the model answered {1, 2}")
      for _, view in ipairs({ "regions", "predictions" }) do
        helper.raises(function() plot.of(learn.pca(d), { view = view }) end, "has no view", "a model that gives")
      end
    end
  end)
end)
