-- One moment of a run: on the problem's board, or on its constraint graph.
local constraints = require("moonlab.csp.constraints")
local errors = require("moonlab.support.errors")
local figures = require("moonlab.plot.figure")
local models = require("moonlab.csp.model")
local nodes = require("moonlab.plot.nodes")
local options = require("moonlab.support.options")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local M = {}

local ASSIGNED, RULED_OUT, SHADED = palette.tint(palette.BLUE, 0.35), 0xC4C4C4, 0xEEEEEE
local TROUBLED = palette.tint(palette.RED, 0.5)
local COLOURS = { red = 0xF08878, green = 0x7CCB96, blue = 0x86B4EA, yellow = 0xF2E070, orange = 0xF5B85C }
local LONGEST_BOARD, LONGEST_LINE, MOST_COLOURS = 100, 24, 12

local BOARD = {
  columns = options.integer(0),
  rows = options.integer(0),
  place = options.func(),
  box = options.integer(1),
  column_names = options.list(options.string()),
  row_names = options.list(options.string()),
}
local POSITION = options.list(options.number(-1e9, 1e9))

---@class moonlab.csp.Scene
---@field assignment table<moonlab.csp.Name, any>
---@field domains? table<moonlab.csp.Name, any[]> The values that the other variables have left.
---@field troubled? table<moonlab.csp.Name, true> Variables in conflict, or with no value left.
---@field focus? moonlab.csp.Event What has just happened.

---@param values any[]
---@return string
local function listed(values)
  local words = {}
  for i = 1, math.min(#values, LONGEST_LINE) do
    words[i] = constraints.word(values[i])
  end
  return figures.label(#values == 0 and "no value" or table.concat(words, " "), LONGEST_LINE)
end

---@param board moonlab.csp.Board
---@param name moonlab.csp.Name
---@param value any
---@return integer column
---@return integer row
---@return string text
local function place_on(board, name, value)
  local column, row, word = board.place(name, value)
  if not (math.type(column) and math.type(row)) then
    local message = "board.place(%s, %s) must return a column, a row and a text."
    errors.raise(message, constraints.word(name), constraints.word(value))
  end
  return column, row, constraints.word(word == nil and value or word)
end

---@param board moonlab.csp.Board
---@param model moonlab.csp.Model
---@param scene moonlab.csp.Scene
---@return table<integer, table> cells By their number in reading order: the texts that are `placed` and `possible`.
local function fill_cells(board, model, scene)
  local cells = {}
  local function add(list, name, value)
    local column, row, word = place_on(board, name, value)
    local number = (row - 1) * board.columns + column
    local cell = cells[number] or { placed = {}, possible = {}, seen = {} }
    if list == "placed" or not cell.seen[word] then
      table.insert(cell[list], word)
    end
    cells[number], cell.seen[word] = cell, true
    cell.troubled = cell.troubled or list == "placed" and (scene.troubled or {})[name]
  end
  for _, name in ipairs(model.names) do
    local left = scene.domains and scene.domains[name] or {}
    if scene.assignment[name] ~= nil then
      add("placed", name, scene.assignment[name])
    else
      for _, value in ipairs(left) do
        add("possible", name, value)
      end
    end
  end
  return cells
end

---Where every value is written alike, as a queen is, an open cell needs no text.
---@param board moonlab.csp.Board
---@param cell table
---@return string? first
---@return string? second
local function cell_texts(board, cell)
  if cell.placed[1] then
    local more = cell.placed[2] and figures.label(table.concat(cell.placed, ", ", 2), LONGEST_LINE)
    return figures.label(cell.placed[1], LONGEST_LINE), more
  elseif board.box == 1 then
    return nil
  elseif #cell.possible == 1 then
    return figures.label(cell.possible[1], LONGEST_LINE)
  end
  local joined = table.concat(cell.possible)
  local words = #joined == #cell.possible and joined or table.concat(cell.possible, " ")
  return "", #words <= 9 and figures.label(words, LONGEST_LINE) or #cell.possible .. " left"
end

---@param problem moonlab.csp.Problem
---@param model moonlab.csp.Model
---@param scene moonlab.csp.Scene
---@return table? picture
function M.board(problem, model, scene)
  if type(problem.board) ~= "table" or problem.board.place == nil then -- it may be the user's own data
    return nil
  end
  local board = options.check("the problem's board", problem.board, BOARD) --[[@as moonlab.csp.Board]]
  options.argument("the problem's board", "columns", board.columns, BOARD.columns)
  options.argument("the problem's board", "rows", board.rows, BOARD.rows)
  if math.max(board.columns, board.rows) > LONGEST_BOARD or board.columns * board.rows == 0 then
    return nil
  end
  local cells, box = fill_cells(board, model, scene), board.box
  local picture = { form = "cells", columns = board.columns, rows = board.rows, width = 460, height = 460 }
  picture.column_names = board.column_names or nodes.counting(board.columns)
  picture.row_names = board.row_names or nodes.counting(board.rows)
  if not box then -- the cells hold words, and need not be square
    picture.stretch, picture.largest, picture.height = true, 100, 56 * board.rows
  end
  function picture.cell(column, row)
    local cell = cells[(row - 1) * board.columns + column]
    local ground = box and ((column - 1) // box + (row - 1) // box) % 2 == 1 and SHADED or palette.PAPER
    if not cell then
      return scene.domains and palette.mix(ground, RULED_OUT, 0.6) or ground, scene.domains and "×"
    end
    return cell.troubled and TROUBLED or cell.placed[1] and ASSIGNED or ground, cell_texts(board, cell)
  end
  function picture.symbol(column, row)
    local cell = cells[(row - 1) * board.columns + column]
    return cell and (cell_texts(board, cell) or ""):match("^%S+") or (scene.domains and not cell and "x" or ".")
  end
  if scene.focus and scene.focus.value ~= nil then
    local column, row = place_on(board, scene.focus.variable, scene.focus.value)
    picture.current = { column, row }
  end
  return picture
end

---@param model moonlab.csp.Model
---@param value any
---@return integer
local function fill_of(model, value)
  if #model.domains == 1 and #model.domains[1].values <= MOST_COLOURS and not COLOURS[value] then
    for place, other in ipairs(model.domains[1].values) do
      if other == value then
        return palette.tint(palette.series(place), 0.45)
      end
    end
  end
  return COLOURS[value] or ASSIGNED
end

---A constraint of two variables is an edge. Any other is a box, joined to its variables.
---@param picture table
---@param model moonlab.csp.Model
---@param focus moonlab.csp.Event
---@return boolean has_boxes
local function add_constraints(picture, model, focus)
  local shown, before, joined = #picture.nodes, 0, {}
  for index, constraint in ipairs(model.constraints) do
    local size, members = model.sizes[index], {}
    for i = before + 1, before + size do
      if model.members[i] <= shown then
        table.insert(members, model.members[i])
      end
    end
    before = before + size
    local is_focus = focus.constraint == constraint
    local look = { colour = is_focus and palette.RED or nil, thickness = is_focus and 3 or nil, plain = true }
    if size == 2 and #members == 2 then
      local pair = math.min(members[1], members[2]) * shown + math.max(members[1], members[2])
      joined[pair] = joined[pair] or #picture.edges + 1
      look.from, look.to = members[1], members[2]
      if is_focus or not picture.edges[joined[pair]] then
        picture.edges[joined[pair]] = look
      end
    elseif size > 2 and #members > 1 and #picture.nodes < 2 * shown + 8 then
      local label = figures.label(constraints.describe(constraint), LONGEST_LINE)
      table.insert(picture.nodes, { lines = { label }, small = 1, fill = SHADED, dashed = true })
      for _, member in ipairs(members) do
        local edge = { from = #picture.nodes, to = member, colour = look.colour, thickness = look.thickness }
        edge.plain = true
        table.insert(picture.edges, edge)
      end
    end
  end
  return #picture.nodes > shown
end

---Positions serve only when every node has one.
---@param placed moonlab.plot.Node[]
---@param positions table
local function place_nodes(placed, positions)
  for _, node in ipairs(placed) do
    if not (POSITION.accepts(positions[node.name]) and #positions[node.name] == 2) then
      return
    end
  end
  for _, node in ipairs(placed) do
    node.at = positions[node.name]
  end
end

---@param problem moonlab.csp.Problem
---@param model moonlab.csp.Model
---@param scene moonlab.csp.Scene
---@param most integer Nodes.
---@return table picture
function M.graph(problem, model, scene, most)
  local picture, focus, lines = { form = "graph", nodes = {}, edges = {} }, scene.focus or {}, {}
  for variable = 1, math.min(#model.names, most) do
    local name = model.names[variable]
    local value, whole = scene.assignment[name], models.domain_of(model, variable).values
    local values = value ~= nil and { value } or scene.domains and scene.domains[name] or whole
    local node = { lines = { nodes.words(constraints.symbol(name)), listed(values) }, small = 1, bold = 1, name = name }
    node.room, node.strong = scene.focus and { listed(whole), listed({}) }, name == focus.variable
    node.fill = value ~= nil and fill_of(model, value) or #values == 0 and RULED_OUT or palette.PAPER
    node.stroke = (scene.troubled or {})[name] and palette.RED or nil
    picture.nodes[variable], lines[variable] = node, node.lines
  end
  picture.text = text.table({ "variable", "values" }, lines)
  picture.note = #model.names > most and nodes.cut_note(most, #model.names) or nil
  local has_boxes = add_constraints(picture, model, focus)
  picture.springs, picture.sideways, picture.unordered = not has_boxes, has_boxes, true
  if not has_boxes and type(problem.positions) == "table" then
    place_nodes(picture.nodes, problem.positions)
  end
  return picture
end

---The variables of the constraints that an assignment breaks. Of an all-different, only those that clash.
---@param model moonlab.csp.Model
---@param assignment table
---@return table<moonlab.csp.Name, true>
function M.in_conflict(model, assignment)
  local places = models.places(model, assignment, "the assignment")
  return select(2, require("moonlab.csp.check").broken(model, places))
end

return M
