local core = require("moonlab.native.core")
local helper = require("support.helper")

local WIDTH = 100

local function wide(target)
  local row = {}
  for place = 1, WIDTH do
    row[place] = place
  end
  return data.table({ rows = { row }, target = target })
end

local function copy_of(list)
  return table.move(list, 1, #list, 1, {})
end

describe("derive on a wide table", function()
  for _, target in ipairs({ "x1", "x" .. WIDTH }) do
    it("keeps every dataset of a branching chain as it was made, with the target " .. target, function()
      local random, first = core.generator(1), wide(target)
      local made = { { d = first, names = first.columns, row = first:row(1) } }
      for step = 1, 400 do
        local from = made[random(8) == 1 and random(#made) or #made]
        local read = from.names[random(2) == 1 and random(#from.names) or #from.names - random(2) + 1]
        local name = random(2) == 1 and "new" .. random(30) or read
        local d = from.d:derive(name, function(row) return row[read] + step end)
        local names, row = copy_of(from.names), moonlab.copy(from.row)
        if not row[name] then
          table.insert(names, names[#names] == target and #names or #names + 1, name)
        end
        row[name] = from.row[read] + step
        assert.same({ 1, target, "number", row[name] }, { #d, d.target, d:type(name), d:column(name)[1] })
        table.insert(made, { d = d, names = names, row = row })
      end
      collectgarbage()
      for _, expected in ipairs(made) do
        assert.same(expected.names, expected.d.columns)
        assert.same(expected.row, expected.d:row(1))
        assert.equal(target, expected.d.target)
      end
    end)
  end

  it("does not show a dataset the columns that were derived from it", function()
    local parent = wide():derive("a", function() return 1 end)
    local child = parent:derive("b", function() return "word" end)
    assert.is_false((pcall(parent.column, parent, "b")))
    assert.same({ "word" }, child:levels("b"))
  end)

  it("lets the rule derive from the same dataset, and look at all of it", function()
    local d = wide():derive("a", function() return 1 end)
    local outer = d:derive("b", function(row)
      return row.a + d:derive("a", function() return 10 end):row(1).a + #d.columns + row.a
    end)
    assert.equal(12 + WIDTH + 1, outer:row(1).b)
  end)

  it("survives each allocation failing", function()
    local d = wide()
    helper.fail_each_allocation(function()
      return d:derive("a", function(row) return row.x1 end):derive("x2", function(row) return row.a end):row(1)
    end)
  end)
end)
