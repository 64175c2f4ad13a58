-- Colours as 0xRRGGBB, chosen to stay apart for colour-blind readers.
local M = {}

M.INK, M.SOFT, M.FAINT, M.RULE, M.PAPER = 0x222222, 0x666666, 0xAAAAAA, 0xE4E4E4, 0xFFFFFF
M.BLUE, M.ORANGE, M.GREEN, M.RED = 0x0072B2, 0xE69F00, 0x009E73, 0xD55E00

-- Okabe and Ito's eight, and two more.
local SERIES = { M.BLUE, M.ORANGE, M.GREEN, 0xCC79A7, M.RED, 0x56B4E9, 0x333333, 0xD9CB1E, 0x882255, 0x999999 }

---@param index integer
---@param chosen? table<integer, integer> The user's colours, for some of the series.
---@return integer
function M.series(index, chosen)
  return chosen and chosen[index] or SERIES[(index - 1) % #SERIES + 1]
end

M.NAMED = {
  black = 0x000000,
  blue = M.BLUE,
  brown = 0x8C6D46,
  gray = 0x999999,
  green = M.GREEN,
  grey = 0x999999,
  orange = M.ORANGE,
  pink = 0xCC79A7,
  purple = 0x7B3F9E,
  red = 0xD62728,
  white = M.PAPER,
  yellow = 0xD9CB1E,
}

---@param word any A name, "#rrggbb" or "#rgb".
---@return integer?
function M.parse(word)
  if type(word) ~= "string" then
    return nil
  end
  local digits = word:find("^#%x%x%x$") and word:sub(2):gsub(".", "%0%0") or word:match("^#(%x%x%x%x%x%x)$")
  return digits and tonumber(digits, 16) or M.NAMED[word:lower()]
end

M.SERIES_COUNT = #SERIES

---@param from integer
---@param to integer
---@param share number Of the way from one to the other.
---@return integer
function M.mix(from, to, share)
  local mixed = 0
  for shift = 0, 16, 8 do
    local a, b = from >> shift & 255, to >> shift & 255
    mixed = mixed | math.floor(a + (b - a) * share + 0.5) << shift
  end
  return mixed
end

---A pale form, to write on.
---@param colour integer
---@param strength? number
---@return integer
function M.tint(colour, strength)
  return M.mix(M.PAPER, colour, strength or 0.22)
end

---@param colour integer
---@return number brightness From 0 to 1.
function M.brightness(colour)
  return (0.299 * (colour >> 16) + 0.587 * (colour >> 8 & 255) + 0.114 * (colour & 255)) / 255
end

---@param background integer
---@return integer
function M.ink_on(background)
  return M.brightness(background) < 0.55 and M.PAPER or M.INK
end

local RAMPS = {
  rising = { 0xF7FBFF, 0xB3D4EA, 0x4A9BCB, 0x0B5C9C, 0x082A55 },
  signed = { 0x9C4400, 0xEFA85A, 0xFAFAFA, 0x6FB1D9, 0x08457E },
  pale = { 0xF7FBFF, 0xB3D4EA, 0x74B3DA },
  grey = { 0x000000, 0xFFFFFF },
}
local MISSING = 0xBBBBBB

---@class moonlab.plot.Shading
---@field low number
---@field high number
---@field colour fun(value: number?): integer
---@field levels table<integer, integer> Its colours from low to high, numbered from 0.

---@param stops integer[] At least two.
---@return table<integer, integer> levels 256 colours that run through them, numbered from 0.
function M.levels(stops)
  local levels = {}
  for level = 0, 255 do
    local place = level / 255 * (#stops - 1)
    local below = math.min(math.floor(place), #stops - 2)
    levels[level] = M.mix(stops[below + 1], stops[below + 2], place - below)
  end
  return levels
end

---Colours for the values from `low` to `high`. By default, values of both signs part at white.
---@param low number
---@param high number
---@param ramp? "rising"|"pale"|"signed"|"grey"
---@return moonlab.plot.Shading
function M.shading(low, high, ramp)
  ramp = ramp or (low < 0 and high > 0 and "signed" or "rising")
  if ramp == "signed" then
    high = math.max(-low, high)
    low = -high
  end
  local levels, half_span = M.levels(RAMPS[ramp]), high / 2 - low / 2
  local function colour(value)
    if not value or value ~= value then
      return MISSING
    end
    local share = half_span > 0 and (value / 2 - low / 2) / half_span or 0.5
    return levels[math.floor(math.max(0, math.min(1, share)) * 255 + 0.5)]
  end
  return { low = low, high = high, colour = colour, levels = levels }
end

return M
