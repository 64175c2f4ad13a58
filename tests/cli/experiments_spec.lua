local files = require("moonlab.support.files")
local helper = require("support.helper")

-- Sweeps with one seed, and gives a function that finds the results of one configuration.
local function sweep(name)
  local out = helper.folder() .. "/runs"
  local run = helper.moonlab({ "sweep", "scripts/experiments/" .. name .. ".lua", "--out", out, "--seeds", "1" })
  assert.equal(0, run.code, run.errors .. run.output)
  assert.matches(" 0 failed", helper.moonlab({ "report", out }).output)
  local runs = moonlab.sweep.runs(out)
  return function(parameters)
    for _, record in ipairs(runs) do
      if moonlab.equal(record.parameters, parameters) then
        return record.results
      end
    end
  end
end

local FINDINGS = {
  heuristics = function(results)
    local expanded = math.huge
    for _, heuristic in ipairs({ "none", "misplaced", "manhattan" }) do
      local found = results({ heuristic = heuristic, moves = 20 })
      assert.equal(20, found.cost)
      assert.is_true(found.expanded < expanded / 2)
      expanded = found.expanded
    end
  end,
  depth = function(results)
    assert.equal(0.5, results({ depth = 2 }).score)
    assert.is_true(results({ depth = 6 }).score > results({ depth = 1 }).score)
  end,
  hidden_units = function(results)
    local small, large = results({ hidden = 1 }), results({ hidden = 16 })
    assert.is_true(large.training_error < small.training_error)
    assert.is_true(large.validation_error > 1.5 * large.training_error)
  end,
  learning_curve = function(results)
    local clean, noisy = results({ examples = 400, noise = 0 }), results({ examples = 400, noise = 0.1 })
    assert.is_true(clean.accuracy > 0.95 and clean.accuracy > results({ examples = 5, noise = 0 }).accuracy)
    assert.is_true(noisy.accuracy < clean.accuracy and noisy.leaves > clean.leaves)
  end,
  mutation = function(results)
    assert.same({ false, true, false }, {
      results({ rate = 0 }).solved,
      results({ rate = 0.01 }).solved,
      results({ rate = 0.1 }).solved,
    })
    assert.equal(201, #results({ rate = 0.01 }).best)
  end,
}

describe("the experiment", function()
  for _, file in ipairs(files.list("scripts/experiments")) do
    local name = file:gsub("%.lua$", "")
    it(name .. " shows its finding with one seed", function()
      FINDINGS[name](sweep(name))
    end)
  end
end)
