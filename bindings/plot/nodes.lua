-- What the pictures of graphs and trees share.
local figures = require("moonlab.plot.figure")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

local MOST_LINES, LONGEST_LINE = 10, 34

---An action or a state in a few words.
---@param value any
---@param most? integer
---@return string
function M.words(value, most)
  return figures.label(type(value) == "string" and value or show.brief(value), most or 20)
end

---A node that shows a state. A text of several lines is taken for a board.
---@param state any
---@param show_state? fun(state: any): string
---@return moonlab.plot.Node
function M.of_state(state, show_state)
  local shown, lines = show_state and tostring(show_state(state)) or M.words(state, LONGEST_LINE), {}
  for i, line in ipairs(text.lines(shown)) do
    lines[math.min(i, MOST_LINES)] = i > MOST_LINES and "…" or figures.label(line, LONGEST_LINE)
  end
  return { lines = lines, board = #lines > 1 and #lines or nil }
end

---Adds a line in small type.
---@param node moonlab.plot.Node
---@param line string
function M.annotate(node, line)
  table.insert(node.lines, figures.label(line, 48))
  node.small = (node.small or 0) + 1
end

---The top of a tree, breadth first, with each node's children all or none.
---@generic T
---@param root T Has `children`.
---@param most integer
---@return T[] shown
---@return table<T, integer> parents The place of each one's parent.
---@return table<T, true> cut Those whose children are left out.
function M.top_of(root, most)
  local shown, parents, cut = { root }, {}, {}
  for place, node in ipairs(shown) do
    local children = node.children or {}
    local room = 0
    if next(cut) == nil and #shown + #children <= most then
      room = #children
    elseif place == 1 then
      room = most - 1 -- The root shows some children, even when not all fit.
    end
    cut[node] = #children > room or nil
    for i = 1, room do
      table.insert(shown, children[i])
      parents[children[i]] = place
    end
  end
  return shown, parents, cut
end

---@param shown integer
---@param total integer?
---@return string
function M.cut_note(shown, total)
  local whole = total and " of " .. text.number(total) or ""
  return ("Cut to %d%s nodes. The option nodes shows more."):format(shown, whole)
end

---The coordinates along one side of a grid.
---@param count integer
---@return string[]
function M.counting(count)
  local names = {}
  for i = 1, count do
    names[i] = tostring(i)
  end
  return names
end

---@param value number
---@return string
function M.number(value)
  return (text.number(value, 3):gsub("^%-", "−"):gsub("inf", "∞"))
end

return M
