local core = require("moonlab.native.core")
local data = require("moonlab.data")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local programs = require("moonlab.process.programs")

local ENDINGS = { "csv", "tsv", "csv.gz", "arff", "xlsx" }

local function contents(d)
  local all = { columns = d.columns, target = d.target }
  for i, row in d:rows() do
    all[i] = row
  end
  return all
end

describe("writing a table", function()
  local folder = helper.folder()
  local small = data.table({ columns = { "a", "b" }, rows = { { "=1+1", 2 }, {} } })

  it("makes no formula", function()
    assert.equal(
      '"\'=1+1","\'-2","\' @x",-2,"a;=b",true,,0.1,9007199254740993\n',
      data.csv({ { "=1+1", "-2", " @x", -2, "a;=b", true, nil, 0.1, 9007199254740993 } })
    )
    small:write(folder .. "/a.xlsx")
    local sheet = programs.run({ "unzip", "-p", folder .. "/a.xlsx", "xl/worksheets/sheet1.xml" }).output
    assert.matches('t="inlineStr"><is><t xml:space="preserve">=1+1</t>', sheet, 1, true)
  end)

  it("gives what the ending says, or refuses", function()
    small:write(folder .. "/a.TSV.gz")
    assert.equal('a\tb\n"\'=1+1"\t2\n""\t\n', programs.run({ "gzip", "-dc", folder .. "/a.TSV.gz" }).output)
    for _, name in ipairs({ "plain", "a.txt", "rate-0.01", "iris.valid", "iris.v2" }) do
      small:write(folder .. "/" .. name)
      assert.matches("^a,b\n", files.read(folder .. "/" .. name))
    end
    for _, ending in ipairs({ "json", "xls", "parquet", "csv.zip", "csv.bz2", "7z", "json.gz" }) do
      helper.raises(function()
        small:write(folder .. "/b." .. ending)
      end, "cannot write a .", ".csv, .tsv")
      assert.is_nil(files.kind(folder .. "/b." .. ending))
    end
  end)

  it("packs a large file", function()
    local d = data.load("moons", { rows = 40000, seed = 1 })
    d:write(folder .. "/large.csv.gz")
    assert.same(d:row(#d), data.read(folder .. "/large.csv.gz"):row(#d))
  end)

  it("keeps the types and the order of levels in ARFF", function()
    local d = data.table({ columns = { "y" }, rows = { { "1" }, { "?" } }, levels = { y = { "?", "0", "1" } } })
    d:write(folder .. "/a.arff")
    local back = data.read(folder .. "/a.arff")
    assert.same({ contents(d), d:levels("y") }, { contents(back), back:levels("y") })
  end)
end)

describe("a random table that is read, written and read again", function()
  local PIECES = { "=", "'", "+", '"', ",", "\n", ";", "é", "\t", "@", "#", " ", "|", "%", "\\", "_x000A_", "<" }
  local random = core.generator(7)
  local function pick(list)
    return list[random(#list)]
  end
  local function word()
    return (pick(PIECES) .. pick(PIECES) .. "w" .. pick(PIECES)):match("^%s*(.-)%s*$")
  end
  local MAKERS = {
    word,
    function() return pick({ "yes", "no", "None" }) end,
    function() return random(-9, 2100) end,
    function() return (random() - 0.5) * 10 ^ random(-30, 30) end,
    function() return ("%05d"):format(random(999)) end,
    function() return ("1%018d"):format(random(1, 99999999) * 10 + 1) end,
  }

  local function random_table()
    local names, makers, rows = {}, {}, {}
    for c = 1, random(4) do
      names[c], makers[c] = pick({ word() .. c, "name" .. c, tostring(2000 + c), tostring(c) }), pick(MAKERS)
    end
    for r = 1, random(12) do
      rows[r] = {}
      for c, make in ipairs(makers) do
        rows[r][c] = (r == 1 or random() < 0.8) and make() or nil
      end
    end
    return data.table({ columns = names, rows = rows })
  end

  it("is the same, in every format", function()
    local folder, asked = helper.folder(), 0
    for _ = 1, 100 do
      local original = random_table()
      local d = original
      for _ = 1, 3 do
        local path = folder .. "/a." .. pick(ENDINGS)
        d:write(path)
        local ok, back = pcall(data.read, path)
        if not ok then -- Words alone, all in quotes, do not show which row is the header, and the reader asks.
          assert.matches("sv.*line 1 may be the names of the columns", back)
          asked, back = asked + 1, data.read(path, { header = true })
        end
        assert.same(contents(original), contents(back), ("%s: %q"):format(path, files.read(path)))
        d = back
      end
    end
    assert.is_true(asked < 15)
  end)

  it("is the same when every word needs quotes, or a name is a number with a comma", function()
    local path = helper.folder() .. "/a.csv"
    for _, text in ipairs({ 'city\n"Troy, NY"\n"Paris, TX"\n', 'a,b\n"x,y",\n,"u;v"\n', 'a,"1,5"\np,2\n' }) do
      local d = data.parse(text, { header = true })
      d:write(path)
      assert.same(contents(d), contents(data.read(path)))
    end
  end)

  it("keeps text that looks like a missing value, and its row labels", function()
    local path = helper.folder() .. "/a.csv"
    local d = data.parse(",code,n\nann,NA,1\nbo,?,\ncy,'NA,3\ndi,,4\n", { missing = {} })
    d:write(path)
    assert.same(contents(d), contents(data.read(path)))
    assert.matches("^,code,n\n", files.read(path))
  end)
end)
