-- The fuzzer's seeds, the inputs in inputs/ that once found a fault, and a few changes to each.
local core = require("moonlab.native.core")
local files = require("moonlab.support.files")
local mutate = require("fuzz.mutate")
local parsers = require("fuzz.parsers")
local seeds = require("fuzz.seeds")

local CHANGES = 20

describe("the parser", function()
  for _, name in ipairs(parsers.names) do
    it(name .. " accepts its inputs, or refuses them in words", function()
      local inputs, folder, random = seeds[name](), "tests/fuzz/inputs/" .. name, core.generator(1)
      for _, file in ipairs(files.kind(folder) and files.list(folder) or {}) do
        inputs[#inputs + 1] = files.read(folder .. "/" .. file)
      end
      for _, input in ipairs(inputs) do
        assert.same({}, parsers.faults(name, input))
        for _ = 1, CHANGES do
          assert.same({}, parsers.faults(name, mutate(input, random) or input:sub(1, random(#input))))
        end
      end
    end)
  end
end)
