-- A picture says what to show, in one of six forms. Each form can be a figure or terminal text.
local figures = require("moonlab.plot.figure")
local options = require("moonlab.support.options")

local M = {}

---@class moonlab.plot.Picture
---@field form "chart"|"cells"|"images"|"graph"|"panels"|"scene"
---@field title? string
---@field heading? string For a page of steps, when the title holds only at the end.
---@field speed? number For a page of steps that plays by itself: how many it shows in a second.
---@field note? string Such as what was cut.
---@field width? number
---@field height? number
---@field text_size? number
---@field shrink? number It is drawn this many times too small, to be enlarged with its text.
---@field legend? string Its place.
---@field table? moonlab.plot.Table It stands beside the picture.

---The picture to draw so that, enlarged by `factor`, it has the size that was asked for.
---@param picture table
---@param factor number
---@return table
local function shrunk(picture, factor)
  local small = options.merge(picture, { shrink = factor })
  if picture.panels then
    small.panels = {}
    for i, panel in ipairs(picture.panels) do
      small.panels[i] = shrunk(panel, factor)
      small.panels[i].text_size = nil
    end
  end
  return small
end

---As `figure`, but the shapes that the steps of a page share stay in their groups. Only SVG knows those.
---@param picture moonlab.plot.Picture
---@return moonlab.plot.Figure
function M.grouped(picture)
  local body, note = require("moonlab.plot.pictures." .. picture.form).draw(picture)
  if picture.table then
    body = require("moonlab.plot.table").beside(body, picture.table)
  end
  return figures.captioned(body, picture.title, picture.note and picture.note .. " " .. (note or "") or note)
end

---@param picture moonlab.plot.Picture
---@return moonlab.plot.Figure
function M.figure(picture)
  if not picture.text_size then
    return M.grouped(picture):ungrouped()
  end
  local factor = picture.text_size / figures.TEXT
  local figure = M.grouped(shrunk(picture, factor)):ungrouped()
  figure:scale(factor)
  return figure
end

return M
