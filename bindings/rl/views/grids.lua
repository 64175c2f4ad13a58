-- A grid world as cells: bare, with values and a policy, or with a q for each action.
local arrow = require("moonlab.rl.grid").arrow
local axes = require("moonlab.plot.axis")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local M = {}

local WALL = 0x3A3A3A
local GOOD, BAD = palette.tint(palette.GREEN, 0.5), palette.tint(palette.RED, 0.5)
local NO_REWARD = 0xB8B8B8 -- an exit that pays nothing and is not the goal, such as a hole in a lake

---@param cell moonlab.rl.Cell
---@return integer colour
---@return string? text
local function ground_of(cell)
  if cell.wall then
    return WALL
  elseif cell.cliff then
    return palette.tint(palette.RED, 0.25), "cliff"
  elseif (cell.reward or 0) ~= 0 then
    local colour = cell.reward > 0 and GOOD or BAD
    return cell.exit and colour or palette.tint(colour, 0.5),
      (cell.reward > 0 and "+" or "") .. nodes.number(cell.reward)
  elseif cell.exit then
    return cell.symbol == "G" and GOOD or NO_REWARD, cell.symbol
  end
  return palette.PAPER, cell.symbol ~= "." and cell.symbol or nil
end

---@param cells moonlab.rl.Cell[][]
---@return table picture
function M.plain(cells)
  local picture = { form = "cells", columns = #cells[1], rows = #cells, width = 760 }
  picture.column_names, picture.row_names = nodes.counting(#cells[1]), nodes.counting(#cells)
  function picture.cell(x, y)
    return ground_of(cells[y][x])
  end
  function picture.symbol(x, y)
    return arrow(cells[y][x]) or cells[y][x].symbol
  end
  return picture
end

---@param values number[]
---@param ramp "pale"|"signed"
---@return moonlab.plot.Shading
function M.shading(values, ramp)
  local extent = axes.extent()
  axes.cover(extent, values)
  if extent.low > extent.high then
    return palette.shading(0, 1, ramp)
  end
  return palette.shading(extent.low, extent.high, ramp)
end

---@param cells moonlab.rl.Cell[][]
---@return number[] values Of the cells that have an action.
function M.values_in(cells)
  local values = {}
  for _, row in ipairs(cells) do
    for _, cell in ipairs(row) do
      if cell.action then
        table.insert(values, cell.value)
      end
    end
  end
  return values
end

---@param cells moonlab.rl.Cell[][] Each may have a value, and with it an action.
---@param shading moonlab.plot.Shading
---@return table picture
function M.policy(cells, shading)
  local picture = M.plain(cells)
  function picture.cell(x, y)
    local cell = cells[y][x]
    if cell.exit or not cell.value then
      return ground_of(cell)
    end
    return shading.colour(cell.value), arrow(cell) or " ", nodes.number(cell.value)
  end
  return picture
end

---In the order of a cell's quarters.
M.ACTIONS = { "up", "right", "down", "left" }

---A q in the few characters that a quarter of a cell has room for.
---@param q number
---@return string
function M.q_text(q)
  local size = math.abs(q)
  if size >= 100 or q % 1 == 0 then
    return nodes.number(q)
  end
  local written = (size < 10 and "%.2f" or "%.1f"):format(q)
  return (written:gsub("^%-", "−"))
end

---@param q number[] One for each of M.ACTIONS.
---@param shading moonlab.plot.Shading
---@return moonlab.plot.Side[] sides The greatest is bold, unless all are equal.
function M.sides(q, shading)
  local sides, best, worst = {}, math.max(table.unpack(q)), math.min(table.unpack(q))
  for i, value in ipairs(q) do
    sides[i] = { colour = shading.colour(value), text = M.q_text(value), bold = value == best and best > worst }
  end
  return sides
end

local QUARTERED_CELL, WIDEST, MOST_LISTED = 96, 1200, 60

---@param cells moonlab.rl.Cell[][]
---@param q_at fun(x: integer, y: integer): number[]? One for each of M.ACTIONS.
---@param shading moonlab.plot.Shading
---@return table picture
function M.quartered(cells, q_at, shading)
  local picture = M.plain(cells)
  picture.largest, picture.width, picture.height = QUARTERED_CELL, WIDEST, WIDEST
  function picture.sides(x, y)
    local q = q_at(x, y)
    return q and M.sides(q, shading)
  end
  function picture.text()
    local rows = {}
    for y, row in ipairs(cells) do
      for x in ipairs(row) do
        local q = q_at(x, y)
        if q then
          table.insert(rows, { ("{%d, %d}"):format(x, y), table.unpack(q) })
        end
      end
    end
    local more = #rows > MOST_LISTED and ("\n... and %d more"):format(#rows - MOST_LISTED) or ""
    return text.table({ "state", table.unpack(M.ACTIONS) }, table.move(rows, 1, MOST_LISTED, 1, {})) .. more
  end
  return picture
end

return M
