local wire = require("moonlab.grade.wire")

describe("the grader's messages", function()
  it("keep subtypes, gaps, sharing, cycles and great depth", function()
    local ring, chain = { 1.0, 2, [true] = "\0" }, nil
    ring.self = ring
    for _ = 1, 1e4 do
      chain = { chain }
    end
    local back = wire.decode((wire.encode(table.pack(nil, ring, ring, false, chain))))
    assert.same({ 5, nil, false }, { back.n, back[1], back[4] })
    assert.is_true(back[2] == back[3] and back[2].self == back[2])
    assert.same({ "float", "integer", "\0" }, { math.type(back[2][1]), math.type(back[2][2]), back[2][true] })
    assert.equal(wire.encode({ chain, n = 1 }), (wire.encode({ back[5], n = 1 })))
  end)

  it("are refused when cut short or run on", function()
    local bytes = wire.encode(table.pack("return", { 1, { x = 2.5 } }))
    for length = 0, #bytes - 1 do
      assert.is_false((pcall(wire.decode, bytes:sub(1, length))))
    end
    assert.is_false((pcall(wire.decode, bytes .. "\0")))
  end)
end)
