local data = require("moonlab.data")
local helper = require("support.helper")
local workbook = require("support.workbook")

local function read(parts, options)
  return data.read(helper.file("a.xlsx", workbook(parts)), options)
end

local function refuses(parts, options, ...)
  helper.raises(function()
    read(parts, options)
  end, ...)
end

local function word(text, place)
  return ('<c %s t="inlineStr"><is><t>%s</t></is></c>'):format(place and ('r="%s"'):format(place) or "", text)
end

-- A column "a" of these cells.
local function column(cells)
  return "<row>" .. word("a") .. "</row><row>" .. table.concat(cells, "</row><row>") .. "</row>"
end

describe("a workbook", function()
  it("has shared, rich and inline text, booleans, formulas' results and holes", function()
    local d = read({
      '<row r="1">' .. word("A title", "A1") .. '</row><row r="3"><c r="B3" t="s"><v>0</v></c>'
        .. word("n") .. word("ok") .. word("note") .. "</row>"
        .. '<row r="4"><c r="B4" t="s"><v>1</v></c><c><f>1/10</f><v>0.10000000000000001</v></c>'
        .. '<c t="b"><v>1</v></c><c t="str"><f>X()</f><v>a &amp; "b"</v></c></row>'
        .. '<row r="9"><c r="B9" t="s"><v>2</v></c><c r="D9" t="b"><v>0</v></c><c r="F9" s="0"/></row>'
        .. '<row><c r="B10" t="str"><f>""</f><v></v></c><c t="e"><v>#N/A</v></c></row>',
      strings = "<si><t>city</t></si><si><r><t>Zü</t></r><r><t>rich</t></r><rPh><t>no</t></rPh></si>"
        .. "<si><t>two_x000A_lines_x005F_x000A_</t></si>",
    })
    assert.same({ 3, { "city", "n", "ok", "note" } }, { #d, d.columns })
    assert.same({ city = "Zürich", n = 0.1, ok = true, note = 'a & "b"' }, d:row(1))
    assert.same({ { city = "two\nlines_x000A_", ok = false }, {} }, { d:row(2), d:row(3) })
  end)

  it("has dates and times as ISO 8601, and postcodes with their zeros", function()
    local styles = '<numFmts><numFmt numFmtId="164" formatCode="[$-407]d\\.m\\.yy hh:mm"/>'
      .. '<numFmt numFmtId="165" formatCode="[Red]0.0 &quot;days&quot;"/><numFmt numFmtId="166" formatCode="00000"/>'
      .. '<numFmt numFmtId="167" formatCode="[mm]"/>'
      .. '</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>'
      .. '<xf numFmtId="164"/><xf numFmtId="46"/><xf numFmtId="165"/><xf numFmtId="166"/>'
      .. '<xf numFmtId="20"/><xf numFmtId="167"/></cellXfs>'
    local function shown(style, value, settings)
      local cell = ('<c s="%d"><v>%s</v></c>'):format(style, value)
      return read({ column({ cell }), styles = styles, settings = settings }):row(1).a
    end
    for serial, date in pairs({ [1] = "1900-01-01", [61] = "1900-03-01", [36585] = "2000-02-29" }) do
      assert.equal(date, shown(1, serial))
    end
    assert.same({ "9999-12-31", "2024-01-01 18:00:00" }, { shown(1, 2958465), shown(2, 45292.75) })
    assert.equal("1904-01-02", shown(1, 1, '<workbookPr date1904="1"/>'))
    assert.same({ 7, "36:00:00", 2.5, "00123" }, { shown(0, 7), shown(3, 1.5), shown(4, 2.5), shown(5, 123) })
    assert.same({ "18:00:00", "2024-01-01 18:00:00" }, { shown(6, 0.75), shown(6, 45292.75) })
    assert.equal("01:12:00", shown(7, 0.05))
  end)

  it("gives its first sheet that shows something, or the one that is asked for", function()
    local parts = { "", column({ "<c><v>2</v></c>" }), column({ "<c><v>3</v></c>" }), hidden = 2 }
    assert.equal(3, read(parts):row(1).a)
    assert.same({ 2, 2 }, { read(parts, { sheet = 2 }):row(1).a, read(parts, { sheet = "Part 2" }):row(1).a })
    refuses(parts, { sheet = "part 3" }, 'Did you mean "Part 3"?')
    refuses(parts, { sheet = 1 }, "it is empty")
  end)

  it("has numbers that were typed as text, with their own decimal mark", function()
    local own = "<c><v>1.234</v></c>"
    assert.same({ 1.234, 1.5, n = 2 }, read({ column({ own, word("1,5") }) }):column("a"))
    refuses({ column({ own, word("1,234") }), "" }, nil, "fraction or thousands", "chooses among Part 1, Part 2")
    assert.same({ 1.234, 1234, n = 2 }, read({ column({ own, word("1.234") }) }, { decimal = "," }):column("a"))
  end)

  it("counts rows as the spreadsheet does", function()
    local rows = "<row>" .. word("a") .. word("b\nc") .. "</row>" .. ("<row><c><v>1</v></c></row>"):rep(2)
      .. '<row><c t="e"><v>#DIV/0!</v></c></row>'
    refuses({ rows }, nil, 'line 4 has "#DIV/0!"', "skip = { 4 }")
    assert.equal(2, #read({ rows }, { skip = { 4 } }))
  end)

  it("says what is wrong with it", function()
    refuses({ column({ "<c><f>1+1</f><v/></c>" }) }, nil, "cell A2 has a formula", "save it again")
    refuses({ column({ '<c t="s"><v>5</v></c>' }) }, nil, "cell A2 is damaged")
    refuses({ column({ '<c r="XFE2"><v>5</v></c>' }) }, nil, "out of order")
    refuses({ "<row>" }, nil, "damaged (XML")
    refuses({ ("<a>"):rep(200) }, nil, "100 deep")
    refuses({ "", prologue = '<!DOCTYPE sst [<!ENTITY a "b">]>' }, nil, "document type")
    refuses({ '<row><c r="XFD1"><v>1</v></c></row>' .. ("<row><c><v>1</v></c></row>"):rep(20000) }, nil, "limit")
    helper.raises(function()
      data.read(helper.file("a.xls", "\xD0\xCF\x11\xE0\xA1\xB1"))
    end, "Save it as .xlsx")
  end)

  it("survives each allocation failing", function()
    local path = helper.file("a.xlsx", workbook({ column({ '<c t="s"><v>0</v></c>' }), strings = "<si><t>b</t></si>" }))
    helper.fail_each_allocation(function()
      return data.read(path, { header = true }):write(path .. ".gz")
    end)
  end)
end)
