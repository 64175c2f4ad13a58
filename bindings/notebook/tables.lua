-- Text with its tables as HTML. Every report sets its tables with `text.table`, so none needs code for notebooks.
local text = require("moonlab.support.text")

local M = {}

local MOST_KEPT, MOST_ROWS = 32, 1000

---The latest first.
---@type { laid_out: string, header: string[], rows: any[][] }[]
local recent = {}

function M.install()
  function text.table_observer(laid_out, header, rows)
    if #rows > 0 and #rows <= MOST_ROWS and #header > 1 then
      table.insert(recent, 1, { laid_out = laid_out, header = header, rows = rows })
      recent[MOST_KEPT + 1] = nil
    end
  end
end

---@param words string
---@return string
local function preformatted(words)
  words = words:gsub("^\n+", ""):gsub("\n+$", "")
  return words == "" and "" or "<pre>" .. text.markup(words) .. "</pre>"
end

---Jupyter would read what stands between two dollar signs as a formula, and sets every cell to the right.
---@param found { header: string[], rows: any[][] }
---@return string
local function table_markup(found)
  local markup = require("moonlab.plot.html").table(found.header, found.rows)
  markup = markup:gsub("^<table>", '<table class="tex2jax_ignore mathjax_ignore">')
  return (markup:gsub("<td>", '<td style="text-align: left; white-space: pre-wrap">'))
end

---@param shown string
---@return string? markup Nil when it holds no table.
function M.markup(shown)
  local lines = "\n" .. shown .. "\n"
  local longest, first, last
  for _, candidate in ipairs(recent) do
    local from, to = lines:find("\n" .. candidate.laid_out .. "\n", 1, true)
    if from and not (longest and #longest.laid_out >= #candidate.laid_out) then
      longest, first, last = candidate, from, to
    end
  end
  if not longest then
    return nil
  end
  local before, after = lines:sub(2, first - 1), lines:sub(last + 1, -2)
  return (M.markup(before) or preformatted(before)) .. table_markup(longest) .. (M.markup(after) or preformatted(after))
end

return M
