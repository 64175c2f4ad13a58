local differences = require("lua.compiler.differences")

if require("support.helper").sanitized then
  local native = require("moonlab.native.compiler")
  native.flags = native.flags .. " -O1 -fsanitize=address,undefined -fno-sanitize-recover=all"
end

describe("random programs give the same compiled and interpreted", function()
  it("as functions", function()
    local tally = differences.tally()
    differences.functions(tally, 1, 20)
    assert.is_true(tally.compiled > 60, moonlab.show(tally))
  end)

  for name, is_whole in pairs({ ["as rules with side effects"] = false, ["as whole functions"] = true }) do
    it(name, function()
      local tally = differences.tally()
      for seed = 1, 12 do
        differences.with_effects(tally, seed, is_whole)
      end
      assert.is_true(tally.programs >= 9 and tally.compiled >= 12, moonlab.show(tally))
    end)
  end

  it("as problems with random states", function()
    local tally = differences.tally()
    for seed = 1, 2 do
      differences.problem(tally, seed)
    end
    assert.is_true(tally.compiled >= 2, moonlab.show(tally))
  end)
end)
