-- A grid of coloured cells: heat maps, mazes, policies.
local figures = require("moonlab.plot.figure")
local legends = require("moonlab.plot.legend")
local palette = require("moonlab.plot.palette")

local M = {}

---@class moonlab.plot.CellsPicture: moonlab.plot.Picture
---@field columns integer
---@field rows integer
---@field cell fun(column: integer, row: integer): integer, string?, string? Its colour, a text and a smaller one.
---@field symbol? fun(column: integer, row: integer): string What a terminal shows for it.
---@field column_names? string[]
---@field row_names? string[]
---@field x_label? string
---@field y_label? string
---@field route? integer[][] Cells to join with a line, each { column, row }.
---@field shading? moonlab.plot.Shading
---@field keys? moonlab.plot.Key[]
---@field layout? table Shared by the steps of a page, whose cells are then drawn once.
---@field marks? moonlab.plot.Mark[] This step's own cells.
---@field current? integer[] The cell that this step is about, as { column, row }. It gets a strong outline.
---@field sides? fun(column: integer, row: integer): moonlab.plot.Side[]? A cell's top, right, bottom and left quarter.
---@field text? fun(): string What a terminal shows instead.
---@field most_boxes? integer With more cells than this, it is drawn as an image; 2,500.
---@field largest? number The most that a cell measures; 72.
---@field stretch? boolean Cells need not be square.

---@class moonlab.plot.Mark
---@field column integer
---@field row integer
---@field colour integer
---@field text? string
---@field symbol? string
---@field sides? moonlab.plot.Side[]

---@alias moonlab.plot.Side { colour: integer, text: string, bold: boolean? }

local MARGIN, LARGEST_CELL, MOST_BOXES, LONGEST_NAME = figures.MARGIN, 72, 2500, 24
local SMALLEST_TEXT = 6.5

local MOST_NAMES = 200

---Of very many names, only some can be shown.
---@param names string[]
---@return number width Of the widest.
local function widest(names)
  local width = 0
  for i = #names, 1, -(#names // MOST_NAMES + 1) do
    width = math.max(width, figures.measure(figures.label(names[i], LONGEST_NAME), 13))
  end
  return width
end

---@param figure moonlab.plot.Figure
---@param box { x: number, y: number, width: number, height: number }
---@param colour integer
---@param lines string[]
local function write_in(figure, box, colour, lines)
  for i, line in ipairs(lines) do
    local wanted = math.min(box.height * 0.24, 14)
    if i == 1 then
      wanted = math.min(box.height * 0.42, #lines == 2 and 22 or 15)
    end
    local size = math.min(wanted, (box.width * 0.88) / math.max(1, figures.measure(line, 10)) * 10)
    if size >= SMALLEST_TEXT then
      local y = box.y + box.height * (#lines == 1 and 0.5 or 0.38 * i)
      figure:text(box.x + box.width / 2, y, line, { size = size, anchor = 0.5, fill = palette.ink_on(colour) })
    end
  end
end

---@param cells moonlab.plot.CellsPicture
---@param figure moonlab.plot.Figure
---@param area { x: number, y: number, width: number, height: number }
---@param place { column: integer, row: integer, colour: integer }
---@return { x: number, y: number, width: number, height: number } box
local function draw_cell(cells, figure, area, place)
  local across, down, colour = area.width / cells.columns, area.height / cells.rows, place.colour
  local x, y = area.x + (place.column - 1) * across, area.y + (place.row - 1) * down
  local edge = math.min(across, down) >= 12 and palette.mix(colour, palette.FAINT, 0.35) or colour
  figure:box(x, y, across, down, { fill = colour, stroke = edge, thickness = 0.8 })
  return { x = x, y = y, width = across, height = down }
end

-- As shares of a cell: its corners, clockwise, and where the text of each quarter stands.
local CORNERS = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } }
local QUARTER_TEXTS = { { 0.5, 0.14 }, { 0.79, 0.5 }, { 0.5, 0.86 }, { 0.21, 0.5 } }

---Cuts a cell along its diagonals.
---@param figure moonlab.plot.Figure
---@param box { x: number, y: number, width: number, height: number }
---@param sides moonlab.plot.Side[]
local function draw_quarters(figure, box, sides)
  local function at(shares)
    return box.x + shares[1] * box.width, box.y + shares[2] * box.height
  end
  for i, side in ipairs(sides) do
    local x, y = at(CORNERS[i])
    local next_x, next_y = at(CORNERS[i % 4 + 1])
    local paint = { fill = side.colour, stroke = palette.FAINT, thickness = 0.6 }
    figure:path({ x, y, next_x, next_y, at({ 0.5, 0.5 }) }, paint, "closed")
  end
  figure:box(box.x, box.y, box.width, box.height, { stroke = palette.SOFT })
  for i, side in ipairs(sides) do
    local size = math.min(13, box.width * 0.4 / math.max(1, figures.measure(side.text, 10, side.bold)) * 10)
    if size >= SMALLEST_TEXT then
      local x, y = at(QUARTER_TEXTS[i])
      figure:text(x, y, side.text, { size = size, anchor = 0.5, bold = side.bold, fill = palette.ink_on(side.colour) })
    end
  end
end

---@param cells moonlab.plot.CellsPicture
---@param figure moonlab.plot.Figure
---@param area { x: number, y: number, width: number, height: number }
local function draw_cells(cells, figure, area)
  local across, down = area.width / cells.columns, area.height / cells.rows
  local texts = {}
  if cells.columns * cells.rows > (cells.most_boxes or MOST_BOXES) then
    figure:image(area, cells.columns, cells.rows, cells.cell)
  else
    for row = 1, cells.rows do
      for column = 1, cells.columns do
        local colour, first, second = cells.cell(column, row)
        local box = draw_cell(cells, figure, area, { column = column, row = row, colour = colour })
        local sides = cells.sides and cells.sides(column, row)
        if sides then
          draw_quarters(figure, box, sides)
        elseif first then
          table.insert(texts, { box, colour, { first, second } })
        end
      end
    end
  end
  local line = {}
  for _, cell in ipairs(cells.route or {}) do
    line[#line + 1], line[#line + 2] = area.x + (cell[1] - 0.5) * across, area.y + (cell[2] - 0.5) * down
  end
  if line[1] then
    local paint = {
      stroke = palette.GREEN,
      thickness = math.max(2, math.min(7, across / 5)),
      opacity = across >= 20 and 0.6 or nil,
    }
    figure:path(line, paint)
  end
  for _, written in ipairs(texts) do
    write_in(figure, table.unpack(written))
  end
  figure:box(area.x, area.y, area.width, area.height, { stroke = palette.FAINT })
end

---Draws one step of a page: the cells that all steps share, and its marks over them.
---@param cells moonlab.plot.CellsPicture
---@param figure moonlab.plot.Figure
---@param area { x: number, y: number, width: number, height: number }
local function draw_step(cells, figure, area)
  figure:group(cells.layout, "cells", function(group)
    draw_cells(cells, group, area)
  end)
  for _, mark in ipairs(cells.marks) do
    figure:group(cells.layout, mark, function(group)
      local box = draw_cell(cells, group, area, mark)
      if mark.sides then
        draw_quarters(group, box, mark.sides)
      else
        write_in(group, box, mark.colour, { mark.text })
      end
    end)
  end
end

---@param cells moonlab.plot.CellsPicture
---@return moonlab.plot.Figure
---@return string? note
function M.draw(cells)
  local largest, shrink = cells.largest or LARGEST_CELL, cells.shrink or 1
  local across = math.min(largest, (cells.width or 640) / shrink / cells.columns)
  local down = math.min(largest, (cells.height or 560) / shrink / cells.rows)
  if not cells.stretch then
    across, down = math.min(across, down), math.min(across, down)
  end
  local beside, under = cells.row_names or {}, cells.column_names or {}
  local under_width = widest(under)
  local numbered = tonumber(under[1]) and tonumber(under[#under]) -- some numbers can be left out, unlike names
  local turned = under_width + 6 > across and not numbered
  local area = { y = MARGIN, width = math.max(1, across * cells.columns), height = math.max(1, down * cells.rows) }
  area.x = MARGIN + (cells.y_label and 26 or 0) + (beside[1] and widest(beside) + 8 or 0)
  local bottom = area.y + area.height + (under[1] and (turned and under_width + 8 or 24) or 0)
  local figure = figures.new(area.x + area.width + MARGIN, bottom + (cells.x_label and 26 or 0) + MARGIN)

  if cells.layout then
    draw_step(cells, figure, area)
  else
    draw_cells(cells, figure, area)
  end
  if cells.current then
    local x, y = area.x + (cells.current[1] - 1) * across, area.y + (cells.current[2] - 1) * down
    figure:box(x, y, across, down, { stroke = palette.RED, thickness = 3 })
    figure.focus = { x + across / 2, y + down / 2 }
  end
  for row = 1, #beside, math.ceil(15 / down) do
    local name = figures.label(beside[row], LONGEST_NAME)
    figure:text(area.x - 8, area.y + (row - 0.5) * down, name, { size = 13, anchor = 1 })
  end
  for column = 1, #under, math.ceil((turned and 15 or under_width + 6) / across) do
    local x, y = area.x + (column - 0.5) * across, area.y + area.height + (turned and 8 or 14)
    local name = figures.label(under[column], LONGEST_NAME)
    figure:text(x, y, name, { size = 13, anchor = turned and 1 or 0.5, turned = turned })
  end
  if cells.x_label then
    figure:text(area.x + area.width / 2, bottom + 14, figures.label(cells.x_label, 60), { anchor = 0.5 })
  end
  if cells.y_label then
    figure:text(MARGIN + 6, area.y + area.height / 2, figures.label(cells.y_label, 60), { anchor = 0.5, turned = true })
  end
  figure = legends.attach(figure, cells, cells.keys or {}, area)
  local sampled = math.max(cells.columns, cells.rows) > figures.MOST_PIXELS
  return figure, sampled and ("Sampled to at most %d cells a side."):format(figures.MOST_PIXELS) or nil
end

return M
