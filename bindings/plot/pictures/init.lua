-- A picture says what to show, in one of five forms. Each form can be a figure or terminal text.
local figures = require("moonlab.plot.figure")

local M = {}

---@class moonlab.plot.Picture
---@field form "chart"|"cells"|"images"|"graph"|"panels"
---@field title? string
---@field heading? string For a page of steps, when the title holds only at the end.
---@field note? string Such as what was cut.
---@field width? number
---@field height? number

---@param picture moonlab.plot.Picture
---@return moonlab.plot.Figure
function M.figure(picture)
  local body, note = require("moonlab.plot.pictures." .. picture.form).draw(picture)
  return figures.captioned(body, picture.title, picture.note and picture.note .. " " .. (note or "") or note)
end

return M
