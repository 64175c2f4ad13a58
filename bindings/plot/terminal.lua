-- Pictures as text: braille dots for charts, blocks for cells and images, an outline for graphs.
local axes = require("moonlab.plot.axis")
local charts = require("moonlab.plot.pictures.chart")
local geometry = require("moonlab.plot.geometry")
local label = require("moonlab.plot.figure").label
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.plot.Screen
---@field width integer
---@field coloured boolean

---In the 256 colours that all terminals have.
---@param screen moonlab.plot.Screen
---@param words string
---@param colour integer?
---@param background integer?
---@return string
local function painted(screen, words, colour, background)
  local function code(rgb)
    local red, green, blue = rgb >> 16, rgb >> 8 & 255, rgb & 255
    if red == green and green == blue then
      return 232 + red * 23 // 255
    end
    return 16 + 36 * ((red + 15) // 52) + 6 * ((green + 15) // 52) + (blue + 15) // 52
  end
  if not (screen.coloured and (colour or background)) then
    return words
  end
  local front = colour and (background or palette.brightness(colour) > 0.25) and ("\27[38;5;%dm"):format(code(colour))
  return (front or "") .. (background and ("\27[48;5;%dm"):format(code(background)) or "") .. words .. "\27[0m"
end

local BRAILLE = { [0] = { [0] = 1, 2, 4, 64 }, { [0] = 8, 16, 32, 128 } }
local MARKERS, SHADES =
  { "●", "■", "▲", "◆", "▼", "○", "□", "△", "◇", "▽" }, { " ", "░", "▒", "▓", "█" }
local RING = "○"
local FIELD_MARKS, CHART_ROWS, MOST_ROWS = { "·", "-", "'", ":", "~" }, 16, 60

---@param list string[]
---@param index integer
---@return string
local function nth(list, index)
  return list[(index - 1) % #list + 1]
end

---@param chart moonlab.plot.ChartPicture
---@param screen moonlab.plot.Screen
---@return string[]
local function named_bars(chart, screen)
  local _, y = geometry.extents(chart)
  local axis, lines, widest = axes.new(y, 2, { from_zero = true, padding = 0 }), {}, 0
  local rows = {}
  for i = 1, math.min(#chart.names, MOST_ROWS) do
    for place, layer in ipairs(chart.layers) do
      local name = label(chart.names[i], 24)
        .. (layer.name and #chart.layers > 1 and " " .. label(layer.name, 16) or "")
      local bar = i - math.floor((layer.x[1] or 1) + 0.5) + 1 -- a series may begin at a later name
      if layer.x[bar] then
        table.insert(rows, { name, layer.y[bar], charts.key_of(layer, place).colour })
        widest = math.max(widest, text.width(name))
      end
    end
  end
  local room = math.max(10, screen.width - widest - 14)
  local base = math.floor(geometry.clamp(axis.share(0) or 0) * room + 0.5)
  for i, row in ipairs(rows) do
    local tip = axis.share(row[2]) and math.floor(geometry.clamp(axis.share(row[2]) or 0) * room + 0.5) or base
    local bar = (" "):rep(math.min(base, tip)) .. painted(screen, ("█"):rep(math.abs(tip - base)), row[3])
    lines[i] = ("%s │%s %s"):format(text.pad(row[1], widest, true), bar, row[2] and text.number(row[2]) or "")
  end
  if #chart.names > MOST_ROWS then
    table.insert(lines, ("... and %d more"):format(#chart.names - MOST_ROWS))
  end
  return lines
end

---The chart's characters and their colours, by row * columns + column from 0.
---@param chart moonlab.plot.ChartPicture
---@param x_axis moonlab.plot.Axis
---@param y_axis moonlab.plot.Axis
---@param columns integer
---@return table<integer, string|integer> cells An integer is a set of braille dots.
---@return table<integer, integer> colours
local function plot_cells(chart, x_axis, y_axis, columns)
  local cells, colours, marked = {}, {}, {}
  local owners = chart.field and charts.sample_field(chart, x_axis, y_axis, columns, CHART_ROWS) or {}
  for i, owner in ipairs(owners) do
    local shade = chart.shading and chart.shading.colour(owner)
    cells[i - 1] = shade and SHADES[math.floor((1 - palette.brightness(shade)) * 4) + 1] or nth(FIELD_MARKS, owner)
    colours[i - 1] = shade or palette.series(owner, chart.series_colours)
  end
  for place, layer in ipairs(chart.layers) do
    local key = charts.key_of(layer, place)
    local function dot(x, y, marker)
      local across, down = math.floor(x * (2 * columns - 1) + 0.5), math.floor((1 - y) * (4 * CHART_ROWS - 1) + 0.5)
      local cell = down // 4 * columns + across // 2
      local dots = math.type(cells[cell]) and cells[cell] or 0
      if marker or not marked[cell] then -- a line never hides a point
        cells[cell], colours[cell], marked[cell] = marker or dots | BRAILLE[across % 2][down % 4], key.colour, marker
      end
    end
    local function stroke(x, y, to_x, to_y)
      local steps = math.ceil(math.max(math.abs(to_x - x) * 2 * columns, math.abs(to_y - y) * 4 * CHART_ROWS, 1))
      for step = 0, steps do
        dot(x + (to_x - x) * step / steps, y + (to_y - y) * step / steps)
      end
    end
    if layer.plane then
      local ends = geometry.half_plane(layer.plane, x_axis, y_axis)
      if ends[4] and not (chart.log_x or chart.log_y) then
        stroke(table.unpack(ends))
      end
    elseif layer.kind == "line" then
      for _, run in ipairs(geometry.runs(layer, x_axis, y_axis, 2 * columns)) do
        for i = 1, #run, 2 do
          stroke(run[i], run[i + 1], run[i + 2] or run[i], run[i + 3] or run[i + 1])
        end
        -- Without colour, this is what tells the lines apart.
        if #chart.layers > 1 and layer.name and not layer.in_pieces then
          dot(run[#run - 1], run[#run], nth(MARKERS, key.index))
        end
      end
    else
      local marker = (#chart.layers > 1 or #layer.x <= 200) and nth(MARKERS, key.index) or nil
      marker = key.ring and RING or marker
      geometry.each_point(layer, x_axis, y_axis, function(x, y, i)
        if layer.kind ~= "bars" then
          dot(x, y, marker)
        elseif y > 0 then
          local _, right = geometry.bar_sides(layer, i)
          local half = (x_axis.share(right) or x) - x
          for across = x - half, x + half, 0.5 / columns do
            stroke(geometry.clamp(across), 0, geometry.clamp(across), y)
          end
        end
      end)
    end
  end
  return cells, colours
end

---@param axis moonlab.plot.Axis
---@param indent integer
---@param columns integer
---@return string
local function tick_line(axis, indent, columns)
  local line = ""
  for _, tick in ipairs(axis.ticks) do
    local name = label(tick.label, 16)
    local start = indent
      + math.floor(geometry.clamp(axis.share(tick.value) or 0) * (columns - 1))
      - text.width(name) // 2
    line = start > text.width(line) and text.pad(line, start) .. name or line
  end
  return line
end

---@param chart moonlab.plot.ChartPicture
---@param screen moonlab.plot.Screen
---@return string[]
local function named_boxes(chart, screen)
  local _, y = geometry.extents(chart)
  local shown, indent, lines = math.min(#chart.names, MOST_ROWS), 0, {}
  for i = 1, shown do
    indent = math.max(indent, text.width(label(chart.names[i], 24)))
  end
  local columns = math.max(10, screen.width - indent - 8)
  local axis = axes.new(y, columns / 10, { range = chart.y_range })
  for i = 1, shown do
    local layer = chart.layers[i]
    local box = layer.boxes[1] and require("moonlab.plot.boxes").line(layer.boxes[1], axis, columns) or ""
    local drawn = painted(screen, (box:gsub(" +$", "")), charts.key_of(layer, i).colour)
    lines[i] = ("%s │%s"):format(text.pad(label(chart.names[i], 24), indent, true), drawn)
  end
  table.insert(lines, (" "):rep(indent) .. " └" .. ("─"):rep(columns))
  table.insert(lines, tick_line(axis, indent + 2, columns))
  if chart.y_label then
    table.insert(lines, text.pad(label(chart.y_label), indent + 2 + columns, true))
  end
  if #chart.names > shown then
    table.insert(lines, ("... and %d more"):format(#chart.names - shown))
  end
  return lines
end

---@param layer moonlab.plot.Layer
---@param key moonlab.plot.Key
---@return string
local function legend_mark(layer, key)
  if layer.plane or layer.in_pieces then
    return "⠔"
  end
  return key.ring and RING or nth(MARKERS, key.index)
end

---@type table<string, fun(picture: any, screen: moonlab.plot.Screen): string[]>
local FORMS = {}

function FORMS.chart(chart, screen)
  if chart.names and chart.layers[1] and chart.layers[1].kind == "bars" then
    return named_bars(chart, screen)
  elseif chart.boxed then
    return named_boxes(chart, screen)
  end
  local x, y, has_bars = geometry.extents(chart)
  local y_axis, beside, indent =
    axes.new(y, 5, { range = chart.y_range, from_zero = has_bars, padding = chart.padding }), {}, 0
  for _, tick in ipairs(y_axis.ticks) do
    beside[math.floor((1 - geometry.clamp(y_axis.share(tick.value) or 0)) * (4 * CHART_ROWS - 1) + 0.5) // 4] =
      tick.label
    indent = math.max(indent, text.width(tick.label))
  end
  local columns = math.max(10, screen.width - indent - 8)
  local x_axis = chart.names and axes.of_names(chart.names)
    or axes.new(x, columns / 10, { range = chart.x_range, padding = chart.padding })
  local cells, colours = plot_cells(chart, x_axis, y_axis, columns)
  local lines, keys = { chart.y_label and label(chart.y_label) }, {}
  for row = 0, CHART_ROWS - 1 do
    local parts = { text.pad(beside[row] or "", indent, true), beside[row] and " ┤" or " │" }
    for cell = row * columns, (row + 1) * columns - 1 do
      local mark = cells[cell] or " "
      parts[#parts + 1] =
        painted(screen, type(mark) == "number" and utf8.char(0x2800 + mark) or tostring(mark), colours[cell])
    end
    lines[#lines + 1] = table.concat(parts):match(".*[^ ]")
  end
  lines[#lines + 1] = (" "):rep(indent) .. " └" .. ("─"):rep(columns)
  lines[#lines + 1] = tick_line(x_axis, indent + 2, columns)
  if chart.x_label then
    table.insert(lines, text.pad(label(chart.x_label), indent + 2 + columns, true))
  end
  for place, layer in ipairs(chart.layers) do
    local key = charts.key_of(layer, place)
    if key.name then
      table.insert(keys, painted(screen, legend_mark(layer, key), key.colour) .. " " .. label(key.name, 32))
    end
  end
  if keys[1] and chart.legend ~= "none" then
    table.insert(lines, table.concat(keys, "   "))
  end
  return lines
end

---@param screen moonlab.plot.Screen
---@param colour integer
---@param share number From 0 to 1: how much ink stands for it without colour.
---@param width integer
---@return string
local function block(screen, colour, share, width)
  return screen.coloured and painted(screen, (" "):rep(width), nil, colour)
    or SHADES[math.floor(share * (#SHADES - 1) + 0.5) + 1]:rep(width)
end

---@param cells moonlab.plot.CellsPicture
---@return string[]? lines Nil when the cells have no text, or too much.
local function cells_as_table(cells)
  if cells.symbol or cells.columns > 16 or cells.rows > MOST_ROWS or not select(2, cells.cell(1, 1)) then
    return nil
  end
  local header, rows = { label(cells.y_label and cells.x_label and cells.y_label .. " \\ " .. cells.x_label or "") }, {}
  for row = 1, cells.rows do
    rows[row] = { cells.row_names and label(cells.row_names[row], 24) }
    for column = 1, cells.columns do
      local _, first, second = cells.cell(column, row)
      header[column + 1] = cells.column_names and text.pad(label(cells.column_names[column], 12), 5, true) or ""
      rows[row][column + 1] = text.pad(label((first or "") .. (second and " " .. second or "")), 5, true)
    end
  end
  return text.lines((text.table(header, rows):gsub("^\n", "")))
end

function FORMS.cells(cells, screen)
  local lines = cells.text and text.lines(cells.text()) or cells_as_table(cells)
  if lines then
    return lines
  end
  local stride = math.ceil(math.max(cells.columns / screen.width, cells.rows / MOST_ROWS))
  local width, on_route = 2 * cells.columns <= screen.width * stride and 2 or 1, {}
  if stride > 1 and cells.route then
    for _, cell in ipairs(cells.route) do
      on_route[(cell[2] - 1) // stride * cells.columns + (cell[1] - 1) // stride] = true
    end
  end
  local marks = {}
  for _, mark in ipairs(cells.marks or {}) do
    marks[mark.row * cells.columns + mark.column] = mark
  end
  lines = {}
  for row = 1, cells.rows, stride do
    local parts = {}
    for column = 1, cells.columns, stride do
      local mark = marks[row * cells.columns + column]
      local colour = mark and mark.colour or cells.cell(column, row)
      local symbol = on_route[row // stride * cells.columns + column // stride] and "*"
        or (cells.current and cells.current[1] == column and cells.current[2] == row and "@")
        or (mark and mark.symbol)
        or (cells.symbol and cells.symbol(column, row))
      parts[#parts + 1] = symbol and painted(screen, text.pad(symbol, width), palette.ink_on(colour), colour)
        or block(screen, colour, 1 - palette.brightness(colour), width)
    end
    lines[#lines + 1] = table.concat(parts)
  end
  for _, key in ipairs(cells.keys or {}) do
    if key.symbol and key.symbol ~= key.name then
      table.insert(lines, key.symbol .. " " .. label(key.name, 32))
    end
  end
  if stride > 1 then
    table.insert(lines, ("One cell in %d is shown, each way."):format(stride))
  end
  if cells.shading then
    table.insert(lines, ("From %s to %s."):format(text.number(cells.shading.low), text.number(cells.shading.high)))
  end
  return lines
end

function FORMS.images(picture, screen)
  local lines, first, used = {}, 0, math.huge
  for _, image in ipairs(picture.images) do
    local stride = math.ceil(image.width / math.min(screen.width, 40))
    local wide = image.width <= 12 and 2 or 1 -- a character is twice as high as it is wide
    local width = math.ceil(image.width / stride) * wide
    if used + width > screen.width then
      first, used = #lines, 0
    end
    local rows = { label(image.label or "", math.max(2, width)) }
    for y = 1, image.height, stride * (3 - wide) do
      local parts = {}
      for x = 1, image.width, stride do
        local brightness = palette.brightness(image.colour(x, y))
        parts[#parts + 1] =
          block(screen, image.colour(x, y), picture.inked and (brightness < 0.5 and 1 or 0) or brightness, wide)
      end
      rows[#rows + 1] = table.concat(parts)
    end
    rows[1] = text.pad(rows[1], width)
    for i, row in ipairs(rows) do
      lines[first + i] = (lines[first + i] or (" "):rep(used)) .. row .. "  "
    end
    used = used + width + 2
  end
  return lines
end

function FORMS.graph(graph)
  if graph.text then
    return text.lines(graph.text)
  end
  local below, lines, seen = {}, {}, {}
  for _, edge in ipairs(graph.edges) do
    if not (edge.hidden or graph.nodes[edge.to].hidden) then
      below[edge.from] = below[edge.from] or {}
      table.insert(below[edge.from], edge)
    end
  end
  local function outline(edge, lead, indent)
    local node, again = graph.nodes[edge.to], seen[edge.to] or edge.loose
    local name = table.concat(node.lines, " / ", 1, node.board or 0)
    local rest =
      table.concat(node.lines, "  ", (node.board or 0) + 1, again and #node.lines - (node.small or 0) or #node.lines)
    local mark = again and " (again)" or (node.strong and " *" or (node.dashed and " (not visited)" or ""))
    lines[#lines + 1] = lead .. (edge.label and edge.label .. " → " or "") .. text.trim(name .. "  " .. rest) .. mark
    seen[edge.to] = seen[edge.to] or not again
    local edges = not again and below[edge.to] or {}
    for i, next_edge in ipairs(edges) do
      outline(next_edge, indent .. (i < #edges and "├─ " or "└─ "), indent .. (i < #edges and "│  " or "   "))
    end
  end
  for i, node in ipairs(graph.nodes) do
    if not (seen[i] or node.hidden) then
      outline({ to = i }, "", "")
    end
  end
  return lines
end

---With looks, a cell is two characters wide, which makes it about square.
function FORMS.scene(scene, screen)
  local lines, width = {}, scene.looks and 2 * scene.columns <= screen.width and 2 or 1
  for row = 1, scene.rows do
    lines[row] = text.cut(scene.lines[row] or "", math.max(2, screen.width // width))
    if scene.looks then
      lines[row] = lines[row]:gsub(utf8.charpattern, function(symbol)
        local look = scene.looks[symbol] or {}
        if look.shape == "block" then
          return painted(screen, (screen.coloured and " " or symbol):rep(width), nil, look.colour)
        end
        return painted(screen, symbol, look.colour) .. (" "):rep(width - 1)
      end)
    end
  end
  return lines
end

function FORMS.panels(picture, screen)
  local texts = {}
  for i, panel in ipairs(picture.panels) do
    texts[i] = M.text(panel, screen)
  end
  return { table.concat(texts, "\n\n") }
end

---@param picture moonlab.plot.Picture
---@param screen moonlab.plot.Screen
---@return string
function M.text(picture, screen)
  local lines = FORMS[picture.form](picture, screen)
  if picture.title then
    table.insert(lines, 1, label(picture.title))
  end
  if picture.note then
    table.insert(lines, text.wrap(label(picture.note, 600), screen.width))
  end
  local shown = picture.table
  if shown then
    table.insert(lines, shown.caption and "\n" .. label(shown.caption) or "")
    table.insert(lines, text.table(shown.header, shown.rows))
  end
  return table.concat(lines, "\n")
end

return M
