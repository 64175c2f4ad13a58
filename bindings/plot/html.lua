-- Pieces of self-contained web pages.
local embedded = require("moonlab.native.embedded")
local text = require("moonlab.support.text")

local M = {}

---@param header string[]
---@param rows any[][] A nil cell is left blank. A row with `marked` stands out.
---@param caption? string
---@return string
function M.table(header, rows, caption)
  local parts = { "<table>", caption and "<caption>" .. text.markup(caption) .. "</caption>" or "", "<tr>" }
  for _, name in ipairs(header) do
    parts[#parts + 1] = "<th>" .. text.markup(tostring(name)) .. "</th>"
  end
  for _, row in ipairs(rows) do
    parts[#parts + 1] = row.marked and '</tr><tr class="marked">' or "</tr><tr>" ---@diagnostic disable-line
    for column = 1, #header do
      local cell = row[column]
      local shown = type(cell) == "number" and text.number(cell) or tostring(cell == nil and "" or cell)
      parts[#parts + 1] = (type(cell) == "number" and '<td class="number">' or "<td>") .. text.markup(shown) .. "</td>"
    end
  end
  return table.concat(parts) .. "</tr></table>"
end

local PAGE = [[
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>
%s</style>
<h1>%s</h1>
%s
</html>
]]

---@param title string Plain text.
---@param body string Markup.
---@return string
function M.page(title, body)
  return PAGE:format(text.markup(title), embedded.read("bindings/plot/page.css"), text.markup(title), body)
end

return M
