local files = require("moonlab.support.files")
local helper = require("support.helper")

local RAIN = { "Rain", table = { { 0.2 } } }

local BIF = [[
network unknown {
}
variable Rain {
  type discrete [ 2 ] { yes, no };
}
variable Grass {
  type discrete [ 3 ] { >=7.5, Asy/Patch, very dry };
}
probability ( Rain ) {
  table 0.2, 0.8;
}
probability ( Grass | Rain ) {
  (no) 0.1, 0.2, 0.7;
  (yes) 0.6, 0.4, 0;
}
]]

local function read(source)
  return prob.read(helper.file("net.bif", source))
end

describe("prob.network", function()
  it("takes a chance that floating point has left just outside 0 to 1", function()
    local net = prob.network({
      { "A", values = { 1, 2, 3 }, table = { { 0.9, 0.1, 1 - 0.9 - 0.1 } } },
      { "B", table = { { 1 + 2 ^ -52 } } },
    })
    assert.same({ 0, 0 }, { net:chance("A", 3), net:chance("B", false) })
  end)

  it("says what is wrong with a description, in its own terms", function()
    local function grass(rows, values)
      return { RAIN, { "Grass", parents = { "Rain" }, values = values, table = rows } }
    end
    local looped = { { "A", parents = { "C" } }, { "B", parents = { "A" } }, { "C", parents = { "B" } } }
    for _, case in ipairs({
      { grass({ { true, 0.9, 0.2 } }, { "wet", "dry" }), "the row of Grass for Rain = true adds up to 1.1" },
      { grass({ { true, 0.9 } }), "the table of Grass has no row for Rain = false." },
      { grass({ { true, 0.9 }, { true, 0.1 } }), "the row of Grass for Rain = true stands twice." },
      { grass({ { "true", 0.9 } }), 'has "true" for Rain, which has no such value. Did you mean true?' },
      { grass({ { true, 90 } }), "has 90 where a chance from 0 to 1 belongs" },
      { grass({ { true, 0 / 0 } }), "where a chance from 0 to 1 belongs" },
      { grass({ { 0.9 } }), "must have a value of Rain, and then the chance of true" },
      { grass({}, { "wet", "wet" }), 'the values of Grass have "wet" twice.' },
      { { { "Rain", table = { 0.2 } } }, "A table is a list of rows" },
      { { { "Rain", tabel = {} } }, 'Did you mean "table"?' },
      { { RAIN, { "Grass", parents = { "rain" } } }, 'Did you mean "Rain"?' },
      { { RAIN, RAIN }, "two variables named Rain" },
      { looped, "cycle: A -> B -> C -> A." },
      { {}, "give a list of variables" },
    }) do
      helper.raises(function()
        prob.network(case[1])
      end, case[2])
    end
  end)

  it("scales a row that was rounded, and is made again from its entries", function()
    local net = prob.network({ { "Die", values = { 1, 2, 3 }, table = { { 0.333, 0.333, 0.333 } } } })
    assert.near(1 / 3, net:chance("Die", 2), 1e-15)
    assert.equal(prob.load("oil"):table(), prob.network(prob.load("oil"):entries()):table())
    assert.same({ "JohnCalls", "MaryCalls" }, prob.load("burglary"):children("Alarm"))
  end)
end)

describe("BIF", function()
  it("reads the same network however it was saved", function()
    local expected = read(BIF):entries()
    assert.same({ { "yes", 0.6, 0.4, 0 }, { "no", 0.1, 0.2, 0.7 } }, expected[2].table)
    assert.same({ ">=7.5", "Asy/Patch", "very dry" }, expected[2].values)
    for _, source in ipairs({
      "\u{FEFF}" .. BIF:gsub("\n", "\r\n"),
      BIF:gsub("\n", "\r"),
      "\xFF\xFE" .. BIF:gsub(".", "%0\0"),
      BIF:gsub("\n", " "),
      BIF:gsub(" ", "\u{A0}"),
      BIF:gsub(";\n", "; // a note\n"):gsub("0%.2,", "0.2/* or so */,"),
      BIF:gsub("{\n", '{ property "position = (1; 2)" ;\n'):gsub("Rain", '"Rain"'):gsub(" | ", " "),
      BIF:gsub("%(no%).*0;", "table 0.6 0.1 0.4 0.2 0 7e-1;"),
      (BIF:gsub("%(no%)", "default")),
    }) do
      assert.same(expected, read(source):entries())
    end
  end)

  it("reads values that are intervals", function()
    local entries = read((BIF:gsub("yes", "(0,5]"):gsub("%f[%a]no%f[%A]", "[5.5, Inf)"))):entries()
    assert.same({ { "(0,5]", 0.6, 0.4, 0 }, { "[5.5, Inf)", 0.1, 0.2, 0.7 } }, entries[2].table)
  end)

  it("gives the line and the column of a mistake", function()
    for _, case in ipairs({
      { "0%.8;", "0.8", 'line 11, column 1: expected a number or ";", got "}".' },
      { "0%.7", "0.6", 'line 13, column 3: the row of Grass for Rain = "no" adds up to 0.9' },
      { "%(yes%)", "(yse)", 'line 14, column 3: a row of Grass has "yse" for Rain' },
      { "%[ 2 %]", "[ 4 ]", "line 4, column 19: Rain is said to have 4 values, and lists 2." },
      { "Grass |", "Gras |", 'there is no variable "Gras". Did you mean "Grass"?' },
      { "0%.4.*", "", "the file ends" },
      { "probability %( Grass.*", "", "Grass has no probability block" },
      { "^.*$", "<?xml?>", "it is in XML" },
    }) do
      helper.raises(function()
        read((BIF:gsub(case[1], case[2])))
      end, "net.bif: ", case[3])
    end
  end)

  it("reads back every digit that it wrote, packed or not", function()
    local net = prob.fit(read(BIF), read(BIF):sample(77, { seed = 1 }))
    for _, name in ipairs({ "/a.bif", "/a.bif.gz" }) do
      local path = helper.folder() .. name
      net:write(path)
      assert.equal(name:find("gz") ~= nil, files.read(path):byte() == 0x1F)
      assert.same(net:entries(), prob.read(path):entries())
    end
  end)
end)

describe("prob.fit", function()
  local d = data.table({
    columns = { "Rain", "Grass" },
    rows = { { true, "wet" }, { true, "wet" }, { true, "dry" }, { false, "dry" }, { false }, { nil, "wet" } },
  })
  local structure = { "Rain", { "Grass", parents = { "Rain" } } }

  it("counts, leaving a row out only of the tables that need what it lacks", function()
    local net = prob.fit(structure, d)
    assert.same({ 3 / 5, 2 / 3 }, { net:chance("Rain", true), net:chance("Grass", "wet", { Rain = true }) })
    assert.equal(1 / 3, prob.fit(structure, d, { smoothing = 1 }):chance("Grass", "wet", { Rain = false }))
  end)

  it("finds the tables that a sample was drawn from, through a file too", function()
    for _, name in ipairs({ "sprinkler", "monty" }) do
      local net, path = prob.load(name), helper.folder() .. "/a.csv"
      net:sample(30000, { seed = 1 }):write(path)
      local entries = prob.fit(net, data.read(path)):entries()
      for i, entry in ipairs(net:entries()) do
        for r, row in ipairs(entry.table) do
          assert.near(row[#row], entries[i].table[r][#row], 0.03)
        end
      end
    end
  end)

  it("names a column that is missing, and a cell that is no value", function()
    helper.raises(function()
      prob.fit({ "rain" }, d)
    end, 'no column "rain". Did you mean "Rain"?')
    helper.raises(function()
      prob.fit({ { "Grass", values = { "wet", "Dry" } } }, d)
    end, 'row 3 has "dry" for Grass', 'Did you mean "Dry"?')
  end)

  it("survives each failing allocation", function()
    helper.fail_each_allocation(function()
      local net = prob.network({ RAIN })
      prob.fit(net, net:sample(3))
    end)
  end)
end)
