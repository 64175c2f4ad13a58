-- Builds an .xlsx file by hand, as ECMA-376 lays it out.
local archive = require("moonlab.archive")

local LINK = '<Relationship Id="%s" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s"'
  .. ' Target="%s"/>'

-- `parts` lists the rows of each sheet as XML, and may have `strings`, `styles`, `settings` and `hidden`.
return function(parts)
  local entries, sheets = {}, {}
  local links = { LINK:format("s", "sharedStrings", "strings.xml"), LINK:format("y", "styles", "/xl/styles.xml") }
  local function add(name, format, ...)
    table.insert(entries, { name = name, bytes = format:format(...) })
  end
  for i, rows in ipairs(parts) do
    local state = parts.hidden == i and "hidden" or "visible"
    sheets[i] = ('<sheet name="Part %d" state="%s" r:id="r%d"/>'):format(i, state, i)
    table.insert(links, LINK:format("r" .. i, "worksheet", "sheets/" .. i .. ".xml"))
    add("xl/sheets/" .. i .. ".xml", "<x:worksheet><x:sheetData>%s</x:sheetData></x:worksheet>", rows)
  end
  add("_rels/.rels", "<Relationships>%s</Relationships>", LINK:format("w", "officeDocument", "xl/book.xml"))
  add("xl/book.xml", "<workbook>%s<sheets>%s</sheets></workbook>", parts.settings or "", table.concat(sheets))
  add("xl/_rels/book.xml.rels", "<Relationships>%s</Relationships>", table.concat(links))
  add("xl/strings.xml", "%s<sst>%s</sst>", parts.prologue or "", parts.strings or "")
  add("xl/styles.xml", "<styleSheet>%s</styleSheet>", parts.styles or "")
  return archive.pack(entries)
end
