local files = require("moonlab.support.files")
local helper = require("support.helper")

local function words(thing)
  return (tostring(thing):gsub("%s+", " "))
end

local function drawn(thing, settings, ending)
  local path = helper.folder() .. "/picture." .. (ending or "svg")
  plot.save(thing, path, settings)
  return files.read(path)
end

describe("tensor.graph", function()
  local x, y = tensor.new(2, { learn = true, name = "x" }), tensor.new(-3, { learn = true, name = "y" })
  local loss = (x * y + x) ^ 2
  loss.name = "loss"
  local graph = tensor.graph(loss)

  it("gives each value and gradient, and leaves the tensors alone", function()
    local expected = "node formula value gradient x 2 16 y -3 -16 v1 x * y -6 -8 v2 v1 + x -4 -8 loss v2 ^ 2 16 1"
    assert.equal(expected, words(graph))
    assert.equal(0, x.gradient:number())
  end)

  it("sets out each use of the chain rule", function()
    assert.equal(5, #graph.trace)
    assert.matches("v2 = v1 + x -8 x 1 -8 -8 v1 = x * y -8 x -3 24 16 v1", words(graph:table()), 1, true)
  end)

  it("is drawn, and stepped forwards and then backwards", function()
    assert.matches("gradient −16", drawn(loss), 1, true)
    assert.not_matches("gradient", drawn(graph, { step = 3 }), 1, true)
    local halfway = drawn(graph, { step = 7 })
    assert.matches("Step 7 of 9", halfway, 1, true)
    assert.not_matches("gradient 16", halfway, 1, true)
    local sentence = "The slope of v1 = x * y by x is -3, so x gets -8 × -3 = 24. With what it had, that makes 16."
    assert.matches(sentence, drawn(loss, nil, "html"), 1, true)
    assert.matches("Cut to 2 of 5 nodes", drawn(graph, { nodes = 2, step = -1 }), 1, true)
  end)

  it("shows a large tensor by its shape, and refuses a long computation", function()
    local w = tensor.ones({ 3, 4 }, { learn = true, name = "w" })
    assert.matches("w 3×4 numbers 3×4 numbers v1 sum(w) {4, 4, 4}", words(tensor.graph(w:sum(2):mean())), 1, true)
    for _ = 1, 500 do
      w = -w
    end
    helper.raises(function() tensor.graph(w:sum()) end, "more than 500 tensors")
  end)
end)

describe("the picture of a tensor", function()
  it("suits its axes", function()
    assert.matches(">0.75<", drawn(tensor.new({ { 1, 0.75 } })), 1, true)
    assert.matches("<svg", drawn(tensor.range(1, 9)), 1, true)
    assert.matches("The first 64 of 70 images", drawn(tensor.normal({ 70, 2, 2, 1 })), 1, true)
    helper.raises(function() drawn(tensor.zeros({ 2, 2, 2, 2 })) end, "cannot be drawn", "needs two axes")
  end)
end)
