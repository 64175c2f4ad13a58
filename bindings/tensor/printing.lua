-- Tensors as text.
local errors = require("moonlab.support.errors")
local text = require("moonlab.support.text")

local M = {}

local MOST_WHOLE, LONGEST_WHOLE, MOST_BRIEF = 400, 16, 4

---@param x moonlab.tensor.Tensor
---@return string # Such as "{2, 3}".
function M.shape(x)
  return "{" .. table.concat(x.shape, ", ") .. "}"
end

---@param value number
---@return string
local function number(value)
  return (text.number(value):gsub(",", "")) -- a comma would read as the end of the number
end

---The indices that are shown along an axis. False stands for those between.
---@param size integer
---@param is_cut boolean
---@return (integer|false)[]
local function shown_indices(size, is_cut)
  if is_cut and size > 7 then
    return { 1, 2, 3, false, size - 2, size - 1, size }
  end
  local indices = {}
  for i = 1, size do
    indices[i] = i
  end
  return indices
end

---Lists within lists of the texts that are shown, and the width of the longest.
---@param x moonlab.tensor.Tensor
---@return any cells
---@return integer width
local function cells_of(x)
  local shape, place, width, count = x.shape, {}, 0, 0
  local function cells(axis)
    if axis > #shape then
      local cell = number(x:get(table.unpack(place)))
      width, count = math.max(width, #cell), count + 1
      return cell
    end
    local list = {}
    for i, index in ipairs(shown_indices(shape[axis], x.size > MOST_WHOLE or shape[axis] > LONGEST_WHOLE)) do
      place[axis] = index
      list[i] = index and count < MOST_WHOLE and cells(axis + 1) or "..."
    end
    return list
  end
  return cells(1), width
end

---@param cells any
---@param width integer
---@param indent? string Without one, all stands on one line.
---@return string
local function lay_out(cells, width, indent)
  if type(cells) == "string" then
    return cells == "..." and cells or text.pad(cells, width, true)
  end
  local parts = {}
  for i, cell in ipairs(cells) do
    parts[i] = lay_out(cell, width, indent and indent .. " ")
  end
  return "{" .. table.concat(parts, indent and type(cells[1]) == "table" and ",\n " .. indent or ", ") .. "}"
end

---A row on each line. A long axis shows its ends, and then the shape is given too.
---@param x moonlab.tensor.Tensor
---@return string
function M.whole(x)
  local cells, width = cells_of(x)
  local laid_out = lay_out(cells, #x.shape > 1 and width or 0, "")
  return laid_out:find("...", 1, true) and ("%s\nof the shape %s"):format(laid_out, M.shape(x)) or laid_out
end

---A few numbers on one line, or else the shape, as in "2×3 numbers".
---@param x moonlab.tensor.Tensor
---@return string
function M.brief(x)
  return x.size <= MOST_BRIEF and lay_out(cells_of(x), 0) or table.concat(x.shape, "×") .. " numbers"
end

---@param first any
---@param second any
---@return string
function M.concatenate(first, second)
  if type(first) ~= "string" and type(second) ~= "string" then
    errors.raise(".. joins a tensor only to a string. To join tensors, use tensor.join{ a, b }.")
  end
  return tostring(first) .. tostring(second)
end

return M
