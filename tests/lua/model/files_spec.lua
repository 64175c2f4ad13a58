-- Files that earlier versions saved. The expected figures are those of the version that saved each.
local data = require("moonlab.data")

local function stored(name)
  return moonlab.load(("tests/lua/model/fixtures/%s.model"):format(name))
end

describe("a file of format 1", function()
  it("holds a net that answers as it did, and trains on", function()
    local net = stored("conv-net-1")
    assert.near(0.49415952703594, net:probabilities({ 5, 3, 1, 0 }).setosa, 1e-5)
    assert.equal(3, #net:train(data.load("iris"), { epochs = 1 }).history)
    assert.near(0.50367356803952, stored("recurrent-net-1"):probabilities(data.load("restaurant"))[1].Yes, 1e-5)
  end)

  it("holds models of a text and of a sequence", function()
    assert.near(2.6927971590227, stored("text-1"):bits("to be"), 1e-4)
    assert.near(0.051902609776564, stored("sequence-1"):predict({ 0.5, 0.6 }), 1e-5)
  end)

  it("holds a tree that left out an identifier", function()
    local t = stored("tree-with-identifier-1")
    assert.same({ "y", { "x1" }, "complete" }, { t:predict({ "n1", 5, "a" }), t.ignored, t.status })
    assert.matches("seldom repeat: x1", tostring(t))
  end)
end)

describe("a file of format 2", function()
  it("holds a tree of many classes, or neighbours in a category of many levels", function()
    assert.equal("c41", stored("sparse-tree-2"):predict({ x2 = 41 }))
    assert.equal("c41", stored("coded-knn-2"):predict({ x1 = "v6", x2 = 44 }))
  end)

  it("holds a transformer", function()
    assert.near(2.2489289663095, stored("transformer-2"):bits("to be, or not"), 1e-4)
  end)
end)
