local core = require("moonlab.native.core")
local sheets = require("moonlab.grade.sheet")

it("a sheet reads any cells, and replaces one without touching another byte", function()
  local random = core.generator(1)
  local PIECES = { "a", "7", ",", ";", '"', "\n", "\r\n", "é", "x y" }
  for _ = 1, 300 do
    local separator, ending = ({ ",", ";", "\t" })[random(3)], ({ "\n", "\r\n", "\r" })[random(3)]
    local cells, written = {}, {}
    for row = 1, 3 do
      cells[row], written[row] = {}, {}
      for column = 1, 3 do
        local cell = row > 1 and column > 1 and random(4) == 1 and "" or "c"
        for _ = 1, (cell == "" or row == 1) and 0 or random(0, 3) do
          cell = cell .. PIECES[random(#PIECES)] .. "c"
        end
        local is_quoted = cell:find('[\r\n"' .. separator .. "]") or random(2) == 1
        cells[row][column], written[row][column] = cell, is_quoted and '"' .. cell:gsub('"', '""') .. '"' or cell
      end
    end
    local last = random(2) == 1 and ending or ""
    local function bytes()
      local lines = {}
      for row = 1, 3 do
        lines[row] = table.concat(written[row], separator)
      end
      return "\u{FEFF}" .. table.concat(lines, ending) .. last
    end
    local sheet = sheets.parse(bytes(), "sheet", function(rows)
      return rows[1] and #rows[1] == 3 and 1 or nil
    end)
    for row = 1, 3 do
      assert.same(cells[row], { table.unpack(sheet.rows[row]) })
    end
    local row, column = random(3), random(4)
    written[row][column] = "new"
    assert.equal(bytes(), sheets.with_changes(sheet, { [sheet.rows[row]] = { [column] = "new" } }))
  end
end)
