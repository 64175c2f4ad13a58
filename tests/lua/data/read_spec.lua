local archive = require("moonlab.archive")
local core = require("moonlab.native.core")
local data = require("moonlab.data")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local json = require("moonlab.native.json")
local native = require("moonlab.native.data")

local function contents(d)
  local all = { columns = d.columns, target = d.target }
  for i, row in d:rows() do
    all[i] = row
  end
  return all
end

local function refuses(text, options, ...)
  helper.raises(function()
    data.parse(text, options)
  end, ...)
end

local function gzip(text)
  local stored = ("<I2I2"):pack(#text, ~#text & 0xFFFF) .. text
  return "\x1f\x8b\8\0\0\0\0\0\0\3\1" .. stored .. ("<I4I4"):pack(native.checksum(text, #text), #text)
end

local CLEAN = "city,size,kind\nZürich,1.5,a\nOslo,-1200.25,None\nRome,?,b\n"
local TABLE = {
  columns = { "city", "size", "kind" },
  target = "kind",
  { city = "Zürich", size = 1.5, kind = "a" },
  { city = "Oslo", size = -1200.25, kind = "None" },
  { city = "Rome", kind = "b" },
}

describe("a table as people save it", function()
  for name, text in pairs({
    clean = CLEAN,
    ["a byte-order mark and CRLF"] = "\u{FEFF}" .. CLEAN:gsub("\n", "\r\n"),
    ["CR alone"] = CLEAN:gsub("\n", "\r"),
    ["no last line end"] = CLEAN:sub(1, -2),
    tabs = CLEAN:gsub(",", "\t"),
    bars = CLEAN:gsub(",", " | "),
    spaces = CLEAN:gsub(",", "   "),
    ["decimal commas"] = CLEAN:gsub(",", ";"):gsub("%.", ","),
    ["thousands points"] = CLEAN:gsub(",", ";"):gsub("%.", ","):gsub("1200", "1.200"),
    ["thousands commas"] = CLEAN:gsub("%-1200.25", '"-1,200.25"'),
    ["a typographic minus"] = CLEAN:gsub("%-", "\u{2212}"),
    padding = CLEAN:gsub(",", " ,\u{A0}"),
    quotes = CLEAN:gsub("[^,\n]+", ' "%0" '),
    ["empty rows"] = "\n" .. CLEAN:gsub("\n", "\n,,\n \n"),
    ["trailing separators"] = CLEAN:gsub("\n", ",\n"),
    ["trailing separators below the header"] = CLEAN:gsub("\n", ",\n"):gsub(",\n", "\n", 1),
    ["an empty first column"] = CLEAN:gsub("[^\n]+", ",%0"),
    ["a title"] = "Cities of Europe\n\n" .. CLEAN,
    ["a title in a spreadsheet"] = "Cities,,\nfrom 2020,,\n,,\n" .. CLEAN,
    ["a comment"] = "# made by hand, in May\n" .. CLEAN,
    ["Excel's sep line"] = "sep=;\n" .. CLEAN:gsub(",", ";"),
    ["a separate accent"] = CLEAN:gsub("ü", "u\u{308}"),
    NA = CLEAN:gsub("%?", "NA"),
    ["an empty cell"] = CLEAN:gsub("%?", ""),
    gzip = gzip(CLEAN),
    nan = CLEAN:gsub("%?", "nan"),
    ["single quotes"] = CLEAN:gsub("[^,\n]+", "'%0'"),
    ["comments between the rows"] = "# log, \"7\n" .. CLEAN:gsub("\nRome", "\n# again, a, b\n#late\nRome"),
    ["its names in a comment"] = "# made in May\n# " .. CLEAN:gsub(",", " "),
    ["Excel's Unicode Text"] = "\xFF\xFE" .. CLEAN:gsub(",", "\t"):gsub(utf8.charpattern, function(letter)
      return ("<I2"):pack(utf8.codepoint(letter))
    end),
    ["a zip"] = archive.pack({ { name = "a/cities.csv", bytes = CLEAN }, { name = "x.pdf", bytes = "" } }),
  }) do
    it("is the same with " .. name, function()
      assert.same(TABLE, contents(data.read(helper.file("cities.txt", text))))
    end)
  end

  it("keeps None, and reads 1,5", function()
    assert.same({ crowd = "None", price = 1.5 }, data.parse("\u{FEFF}crowd;price\r\nNone;1,5\r\n"):row(1))
  end)

  it("keeps what is inside quotes, and an inch mark outside them", function()
    local d = data.parse('note,n\n"two\nlines, ""quoted""",1\n5" disk,2\n')
    assert.same({ 'two\nlines, "quoted"', '5" disk', n = 2 }, d:column("note"))
  end)

  it("has no header when the first row is numbers like the rest", function()
    assert.same({ x1 = 1, x2 = 2, x3 = "a" }, data.parse("1,2,a\n4,5,b\n"):row(1))
    assert.same({ x1 = 1.5, x2 = 2.5 }, data.parse("1,5;2,5\n3,5;4,5\n"):row(1))
    assert.same({ x1 = 7 }, data.parse("7"):row(1))
  end)

  it("has a header of words when the rows below repeat theirs", function()
    assert.same({ "sky", "play" }, data.parse("sky,play\nsun,no\nrain,no\nsun,yes\nrain,yes\n").columns)
    assert.same({ "day", "who" }, data.parse("day,who\n2020-01-31,Ann\n2020-02-01,Bo\n").columns)
  end)

  it("keeps codes that begin with a digit", function()
    local d = data.parse("rank,room,n\n4th,1A,1\n5th,2A,2\n6th,1B,3\n7th,2B,4\n")
    assert.same({ rank = "4th", room = "1A", n = 1 }, d:row(1))
  end)

  it("may have one column", function()
    local names = data.read(helper.file("a.csv", "full name\nAnn Lee\nBo Li\n"), { header = true })
    assert.same({ "Ann Lee", "Bo Li", n = 2 }, names:column(1))
    assert.same({ 1.5, 2.5, n = 2 }, data.parse("price\n1,5\n2,5\n", { decimal = "," }):column("price"))
  end)

  it("settles 1,234 by the other numbers", function()
    assert.equal(1234, data.parse('a,b\n"1,234",0.5\n'):row(1).a)
    assert.equal(1.234, data.parse("a;b\n1,234;0,5\n"):row(1).a)
    assert.equal(1234, data.parse("a;b\n1.234;0,5\n"):row(1).a)
  end)

  it("may have a number that stands for a missing value, however it is written", function()
    assert.same({ [3] = 5, n = 3 }, data.parse("a\n-999\n-999.00\n5\n", { missing = -999 }):column("a"))
  end)

  it("takes a few numbers among words as categories, as they were written", function()
    local d = data.parse("doors,n\n02,1\nmore,2\n4,3\nmore,4\n")
    assert.same({ "02", "more", "4" }, d:levels("doors"))
  end)
end)

describe("a table as programs write it", function()
  it("has R's or pandas' header of numbers, above row labels that are no input", function()
    for _, text in ipairs({
      '"","1","2"\n"s1",0.4,1.25\n"s2",0.7,1.5\n',
      '"1" "2"\n"s1" 0.4 1.25\n"s2" 0.7 1.5\n',
      ",1,2\ns1,0.4,1.25\ns2,0.7,1.5\n",
    }) do
      local d = data.parse(text)
      assert.same({ 2, { x1 = "s1", ["1"] = 0.4, ["2"] = 1.25 } }, { #d, d:row(1) })
      assert.same({ "x1" }, require("moonlab.data.schema").learn(d:head(2), "regress").identifiers)
    end
    assert.same({ "0", "1" }, data.parse(",0,1\n0,5,6\n1,7,9\n").columns)
    assert.same({ "10", "25" }, data.parse('"10","25"\n5,6\n7,9\n').columns)
    assert.equal(2, #data.parse('"5","6"\n"7","9"\n'))
  end)

  it("has Orange's types and roles", function()
    local d = data.parse("sky\tgo\nd\td\n\tclass\nsun\tyes\nrain\tno\n")
    assert.same({ 2, { "yes", "no" } }, { #d, d:levels("go") })
    d = data.parse("y\tn\twho\tjunk\tx\n0 1\td\tstring\tc\tcontinuous\nclass\t\tmeta\tignore\n1\t2\tann\t3\t~\n")
    assert.same({ "y", { y = "1", n = "2", who = "ann" } }, { d.target, d:row(1) })
    assert.same({ "who" }, require("moonlab.data.schema").learn(d, "classify").identifiers)
    assert.equal(1, #data.parse("a\tb\ncontinuous\tdiscrete\n\t\n1\tx\n"))
    assert.equal(1, #data.parse("a\tb\n\nd\td\n\n\tclass\nx\ty\n"))
    assert.equal(3, #data.parse("a\tb\nd\td\nc\tc\ns\tt\n", { header = true }))
    refuses("a\tw\nd\tc\nclass\tweight\nx\t2\n", nil, '"w" holds weights', "drop = 2")
  end)

  it("has a header of years below a preamble", function()
    local d = data.parse('"Source","Bank",\n\n"Updated","2024-06-28",\n\n"Land","Code","1960","1961","1962",\n'
      .. '"Aruba","ABW","54608","55811","",\n"Chad","TCD","3028688","3087570","3150000",\n')
    assert.same({ Land = "Aruba", Code = "ABW", ["1960"] = 54608, ["1961"] = 55811 }, d:row(1))
    assert.equal(2, #data.parse("1850,2100\n5000,600\n"))
    refuses("ann,1990,1991\nbo,1985,1999\n", nil, "line 1", "header = false")
  end)

  it("has comments, and NumPy's names in one", function()
    local logged = { columns = { "t", "v" }, target = "v", { t = 1, v = 2.5 }, { t = 2, v = 2.7 } }
    for _, text in ipairs({
      "# logger 7\nt,v\n1,2.5\n# restarted\n2,2.7\n",
      "t,v\n1,2.5\n# restarted, at last\n2,2.7\n",
      "# t v\n1 2.5\n# restarted\n2 2.7\n",
      "#t v\n1 2.5\n2 2.7\n",
      "# t,v\n1,2.5\n2,2.7\n",
    }) do
      assert.same(logged, contents(data.parse(text)))
    end
    assert.same({ "x1", "x2" }, data.parse("# logger 7\n1 2\n3 4\n").columns)
    assert.same({ "#", "name" }, data.parse("#,name\n1,a\n2,b\n").columns)
    assert.same({ "# of rooms", "price" }, data.parse("# of rooms,price\n1,5\n2,6\n").columns)
    assert.same({ "#1", "#fff", "# of cats", n = 3 }, data.parse("a,b\n#1,1\n#fff,2\n# of cats,3\n"):column("a"))
  end)

  it("has single quotes, and words that begin with an apostrophe", function()
    local d = data.parse("'10-19','yes'\n'20-29',nan\n'a, b','it\\'s'\n'90s,'tis\n", { header = false })
    assert.same({ "10-19", "20-29", "a, b", "'90s", n = 4 }, d:column(1))
    assert.same({ "yes", nil, "it's", "'tis", n = 4 }, d:column(2))
  end)

  it("keeps NA when nothing stands for a missing value", function()
    local text = 'code,n\n"NA",1\nZA,\n'
    assert.same({ "NA", "ZA", n = 2 }, data.parse(text, { missing = {} }):column("code"))
    assert.same({ nil, "ZA", n = 2 }, data.parse(text):column("code"))
  end)

  it("keeps the digits of identifiers", function()
    local text = "id,zip,month,mass\n12345678901234567,00123,07,5.972e+24\n12345678901234568,90210,11,0.5\n"
    local d, path = data.parse(text), helper.folder() .. "/a.csv"
    assert.same({ id = "12345678901234568", zip = "90210", month = 11, mass = 0.5 }, d:row(2))
    d:write(path)
    assert.equal(text, files.read(path))
    assert.same({ 123, 7.5, n = 2 }, data.parse("a\n00123\n007.5\n"):column(1))
    assert.equal(123, data.parse(text, { types = { zip = "number" } }):row(1).zip)
  end)
end)

describe("an ambiguous table names the line and the option", function()
  for _, case in ipairs({
    { "low,small\nlow,big\n", { "line 1", "header = false" }, { header = false }, { x1 = "low", x2 = "small" } },
    { "a,10,20\n1,5,6\n", { "line 1", "header = true" }, { header = true, drop = 3 }, { a = 1, ["10"] = 5 } },
    { "a,b\nn/a,1\n2,2\n3,3\n", { 'line 2 has "n/a" in "a"', 'missing = { "n/a" }' }, { missing = "n/a" }, { b = 1 } },
    { "a-b\n1\nl\n3\n", { "line 3", '["a-b"] = "category"' }, { types = { "category" } }, { ["a-b"] = "1" } },
    { "a,b\ncm,kg\n1,2\n3,4\n", { "line 2", "skip = { 2 }" }, { skip = { 2 } }, { a = 1, b = 2 } },
    { "a;b\n1,234;5\n", { "line 2 has 1,234", "decimal =" }, { decimal = "." }, { a = 1234, b = 5 } },
    { "a;b\n1.234;5\n", { "line 2 has 1.234", "decimal =" }, { decimal = "." }, { a = 1.234, b = 5 } },
    { "Title\n1,2,3\n4,5,6\n", { "line 1", "skip = 1" }, { skip = 1 }, { x1 = 1, x2 = 2, x3 = 3 } },
    { "price\n1,5\n2,5\n", { "line 1", 'decimal = ","' }, { decimal = "," }, { price = 1.5 } },
    { "a,b\n$5,1\n$6,2\n", { "line 2", 'a = "number"' }, { types = { a = "number" } }, { a = 5, b = 1 } },
    { "a,b\n-$5,1\n$6,2\n", { "line 2", 'a = "number"' }, { types = { a = "number" } }, { a = -5, b = 1 } },
    { "a,b\n0,1\n$5,2\n$6,3\n", { "line 3", 'a = "number"' }, { types = { a = "number" } }, { a = 0, b = 1 } },
    { "a\tb\n1.5 kg\t1\n2kg\t2\n", { "line 2", 'a = "number"' }, { types = { "number" } }, { a = 1.5, b = 1 } },
    { "a,b\n1 kg,1\n500 g,2\n", { "line 2", '"category"' }, { types = { "category" } }, { a = "1 kg", b = 1 } },
    { "a,b\n1,1\nn/a,2\n-,3\nnull,4\n", { "line 3" }, { missing = { "n/a", "-", "null" } }, { a = 1, b = 1 } },
    { "ann,red\nbob,blue\ncy,green\n", { "line 1", "header =" }, { header = false }, { x1 = "ann", x2 = "red" } },
    { "who,hue\nbob,blue\ncy,green\n", { "line 1", "header =" }, { target = "hue" }, { who = "bob", hue = "blue" } },
    { "a,\nu,v\nw,x\ny,z\n", { "line 1", "title" }, { header = true, columns = { "a", "b" } }, { a = "u", b = "v" } },
    { "Title,\na,b\nu,v\nw,x\n", { "line 1", "skip = 1" }, { skip = 1, header = true }, { a = "u", b = "v" } },
    {
      "a,b\n1,5,6\n2,7,8\n3,9,1\n",
      { "line 1 has 2 names", "row names" },
      { header = true, columns = { "row", "a", "b" } },
      { row = 1, a = 5, b = 6 },
    },
    { "a,b\nx,1\ny,2\nTotal,3\n", { "line 4", "skip = { 4 }" }, { skip = { 4 } }, { a = "x", b = 1 } },
    { "a,b\n1,yes\n2,Yes\n", { '"yes" and "Yes"', "types =" }, { types = { b = "category" } }, { a = 1, b = "yes" } },
    { "a,a\n1,2\n", { 'both named "a"', "columns =" }, { header = true, columns = { "a", "b" } }, { a = 1, b = 2 } },
    { "a,b\n1,2\n", nil, { columns = { "a", "c" } }, { a = 1, c = 2 } },
    { "a,b\n\xe9,1\n", { "line 2", "encoding =" }, { encoding = "windows-1252" }, { a = "é", b = 1 } },
    { "a\0\n\0" .. "1\0", { "line 1", "encoding =" }, { encoding = "UTF-16LE" }, { a = 1 } },
    { "Rain\n\n1,2,3\n.5,.6,.7\n.1,.2,.3\n", { "skip = 2, header = true" },
      { skip = 2, header = true, drop = { 2, 3 } }, { ["1"] = 0.5 } },
  }) do
    it(("%q"):format(case[1]), function()
      if case[2] then
        refuses(case[1], nil, table.unpack(case[2]))
      end
      assert.same(case[4], data.parse(case[1], case[3]):row(1))
    end)
  end

  it("takes off one unit only, and no slip of the finger", function()
    refuses("a,b\n1 kg,1\n2 kg,2\n500 g,3\n", { types = { a = "number" } }, 'line 4 has "500 g"')
    refuses("a,b\n1 g,1\n2 g,2\n5 kg,3\n", { types = { a = "number" } }, 'line 4 has "5 kg"')
    refuses("a,b\n1O,1\n20,2\n30,3\n", { types = { a = "number" } }, 'line 2 has "1O"')
  end)

  it("finds a few kinds of word among many different numbers", function()
    local lines = { "a,b" }
    for i = 1, 40 do
      lines[#lines + 1] = i .. ",1" .. (i <= 3 and "\n<1,1\n>99,1\nlow,1" or "")
    end
    refuses(table.concat(lines, "\n"), nil, 'line 3 has "<1" in "a"')
  end)

  it("finds a stray word far below the top", function()
    refuses("a,b\n" .. ("1,2\n"):rep(5000) .. "1,two\n", nil, 'line 5002 has "two" in "b"')
  end)
end)

describe("a faulty table", function()
  it("says what is wrong", function()
    refuses("", nil, "it is empty")
    refuses("a,b\n", nil, "no rows")
    refuses("a,b,c\n1,2,3\n4,5\n6,7,8\n", nil, "line 3 has 2 cells, and the table has 3 columns")
    refuses('a,b\n"x\ny",1\n1,2,3\n4,5\n6,7\n', nil, "line 4 has 3 cells")
    refuses('a,b\n1,2\n3,"open\n4,5\n', nil, "line 3 has a quotation mark")
    refuses("a;b\n1.5;1\n2,5;1\n", nil, "line 2 has 1.5 and line 3 has 2,5")
    refuses("a,b\n1,2\n", { target = "c" }, 'no column "c"')
    refuses("a,b\n1,2\n", { target = "a", drop = "a" }, "both the target and dropped")
    refuses("a,b\n1,2\n", { seperator = ";" }, 'Did you mean "separator"?')
    refuses("1,2\n3,4\n", { columns = { "a" } }, "columns has 1 name, and line 1 has 2 cells")
    refuses("a,b\n1,2\n", { columns = { "x", "y" } }, "looks like a header")
    refuses((","):rep(3 << 20) .. "x", nil, "line 1", "cells")
    helper.raises(function()
      data.read(helper.file("cut.csv.gz", gzip(CLEAN):sub(1, -12)))
    end, "cannot unpack")
  end)

  it("never crashes when its bytes are changed at random", function()
    local random, letters = core.generator(4), ',;"\'\n\r\t {}%\\?-.e0\0\xff@'
    local arff = "@relation r\n@attribute a {x,'y z'}\n@attribute b real\n@data\nx,1\n{1 2}\n'y z',?\n"
    local read = 0
    for round = 1, 1500 do
      local text = round % 2 == 0 and CLEAN or arff
      for _ = 1, random(4) do
        local at, letter = random(#text), random(#letters)
        text = text:sub(1, at - 1) .. letters:sub(letter, letter) .. text:sub(at + random(0, 2))
      end
      local ok, outcome = pcall(data.parse, text)
      read = read + (ok and tostring(outcome:describe()) and 1 or 0)
      assert(ok or outcome:find("data.parse: "), ("%q gave %s"):format(text, outcome))
    end
    assert.is_true(read > 100)
  end)

  it("survives each allocation failing", function()
    local path = helper.file("a.csv", 'a,b,c\n"é",1,2\ny,,x\nz,3,y\nz,4,4\n')
    helper.fail_each_allocation(function()
      return data.read(path, { drop = "b" }):write(path .. ".out")
    end)
  end)
end)

describe("ARFF", function()
  local HEAD = "% note\n@RELATION r\n@attribute 'the sky' {clear, 'it\\'s wet', NA} % why\n@attribute t REAL\n@data\n"

  it("keeps the declared levels, and reads sparse rows", function()
    local d = data.parse(HEAD .. "NA, 1\n'it\\'s wet',?\n% aside\n{1 2.5}\n{}\n")
    assert.same({ "clear", "it's wet", "NA" }, d:levels(1))
    assert.same({ "NA", "it's wet", "clear", "clear", n = 4 }, d:column("the sky"))
    assert.same({ 1, nil, 2.5, 0, n = 4 }, d:column("t"))
  end)

  it("may have any bytes in its comments, and NaN for a missing number", function()
    local d = data.parse("% \xe9\n@relation r\n@attribute a {NaN,'5% é'} % \x96\n@attribute b real\n@data\nNaN,NaN\n")
    assert.same({ { "NaN", "5% é" }, { a = "NaN" } }, { d:levels("a"), d:row(1) })
  end)

  it("refuses what the header does not allow", function()
    refuses(HEAD .. "foggy,1\n", nil, 'line 6 has "foggy"', "does not list")
    refuses(HEAD .. "clear,warm\n", nil, 'line 6 has "warm"')
    refuses(HEAD .. "{2 1}\n", nil, "line 6 is not a sparse row")
    refuses("@relation r\n@attribute a relational\n@data\n", nil, "line 2")
  end)
end)

describe("the reference files", function()
  it("have their known sizes and missing values", function()
    for name, known in pairs({
      ["iris.data"] = { 150, 5, 0 },
      ["auto-mpg.data"] = { 398, 9, 6 },
      ["penguins.csv"] = { 344, 8, 19 },
      ["titanic-train.csv"] = { 891, 12, 177 + 687 + 2 },
      ["winequality-red.csv"] = { 1599, 12, 0 },
      ["car.data"] = { 1728, 7, 0, header = false },
      ["restaurant.csv"] = { 12, 11, 0, header = false },
      ["vote.arff"] = { 435, 17, 392 },
      ["soybean.arff"] = { 683, 36, 2337 },
      ["diabetes.arff"] = { 768, 9, 0 },
      ["cpu.arff"] = { 209, 7, 0 },
    }) do
      local d, missing = data.read(helper.reference("tables/" .. name, pending), { header = known.header }), 0
      for _, column in ipairs(d:describe()) do
        missing = missing + column.missing
      end
      assert.same({ name, table.unpack(known) }, { name, #d, #d.columns, missing })
    end
    refuses(files.read(helper.reference("tables/car.data", pending)), nil, "line 1", "header = false")
  end)

  it("agree with the built-in sets", function()
    local restaurant = data.load("restaurant")
    local published = data.read(helper.reference("tables/restaurant.csv", pending), { columns = restaurant.columns })
    assert.same(contents(published), contents(restaurant))
    for name, numeric in pairs({ nominal = false, numeric = true }) do
      local weka = data.read(helper.reference("tables/weather." .. name .. ".arff", pending))
      weka = weka:derive("windy", function(row)
        return row.windy:lower()
      end)
      assert.same(contents(weka), contents(data.load("weather", { numeric = numeric })))
    end
  end)

  it("of csv-spectrum give their JSON", function()
    local folder = helper.reference("csv", pending)
    for _, name in ipairs(files.list(folder .. "/csvs")) do
      local expected = json.decode(files.read(folder .. "/json/" .. name:gsub("csv$", "json")))
      local types = {}
      for column in pairs(expected[1]) do
        types[column] = "category"
      end
      local d = data.read(folder .. "/csvs/" .. name, { types = types })
      assert.equal(#expected, #d)
      for i, row in ipairs(expected) do
        for column, cell in pairs(row) do
          assert.equal(cell, d:row(i)[column] or "")
        end
      end
    end
  end)
end)

it("row numbers with no name, from pandas or R, are no input", function()
  for _, text in ipairs({ ",a,y\n0,5,p\n2,6,q\n1,5,q\n", '"","a","y"\n"1",5,"p"\n"2",6,"q"\n"3",5,"q"\n' }) do
    assert.same({ "a", "y" }, data.parse(text).columns)
    assert.same({ "x1", "a", "y" }, data.parse(text, { types = { x1 = "number" } }).columns)
  end
  assert.same({ "x1", "a", "y" }, data.parse(",a,y\n7,5,p\n7,6,q\n").columns)
end)

it("an index of times with no name stays, and a learner names it", function()
  local schemas = require("moonlab.data.schema")
  local days = { 20240130, 20240131, 20240201, 20240202 }
  for _, index in ipairs({ { 1951, 1956, 1957, 1958 }, { 0, 10, 20, 30 }, days }) do
    local text = (",a,y\n%d,5,p\n%d,6,q\n%d,5,q\n%d,7,p\n"):format(table.unpack(index))
    local d = data.parse(text)
    assert.same({ index[4], { "x1" } }, { d:row(4).x1, schemas.learn(d, "classify").identifiers })
    assert.same({}, schemas.learn(data.parse(text, { types = { x1 = "number" } }), "classify").identifiers)
  end
  local joined = data.parse(",a,y\n0,5,p\n1,6,p\n0,5,q\n1,7,q\n")
  assert.same({ "x1" }, schemas.learn(joined, "classify").identifiers)
end)

it("an empty corner above row numbers begins a header, as R and pandas write it", function()
  assert.same({ "a", "b" }, data.parse('"","a","b"\n"1","u","x"\n"2","v","y"\n').columns)
  assert.same({ "0" }, data.parse(",0\n0,0.25\n1,0.5\n").columns)
end)

it("a file packed by xz is refused for that reason", function()
  assert.error_matches(function()
    data.parse("\xFD7zXZ\0\0\4")
  end, "packed by xz")
end)
