-- The options `name` and `names`: what the legend calls each series.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

---@param picture table
---@return string[] names Those in its legend, or in the legends of its panels.
function M.in_legend(picture)
  local names = {}
  for _, panel in ipairs(picture.panels or {}) do
    local more = M.in_legend(panel)
    table.move(more, 1, #more, #names + 1, names)
  end
  for _, entry in ipairs(picture.layers or picture.keys or {}) do
    if entry.name then
      table.insert(names, tostring(entry.name))
    end
  end
  return names
end

---@param picture table A copy, whose fields are replaced.
---@param name_for fun(old: string?, place: integer): string?
local function rename(picture, name_for)
  local field, entries = picture.layers and "layers" or "keys", {}
  for place, entry in ipairs(picture[field] or {}) do
    entries[place] = options.merge(entry, { name = name_for(entry.name and tostring(entry.name), place) })
  end
  picture[field] = picture[field] and entries
  if picture.boxed then -- each box is named under the axis, and not in a legend
    picture.names = M.in_legend(picture)
  end
end

---Names the whole of a chart: its first series, or each one that has a name already.
---@param picture table A copy, whose fields are replaced.
---@param name string
function M.whole(picture, name)
  picture.own_name = name -- for the chart that an overlay draws in its place
  local several = #M.in_legend(picture) > 1
  rename(picture, function(old, place)
    if several then
      return old and ("%s: %s"):format(name, old)
    end
    return place == 1 and name or nil
  end)
  if picture.among_others and picture.among_others.layers then
    picture.among_others = options.merge(picture.among_others)
    M.whole(picture.among_others, name)
  end
end

---@param picture table A copy, whose fields are replaced.
---@param names table A list with a name for each series or for each that has one, or a map from old names to new.
function M.each(picture, names)
  local series, named = #(picture.layers or picture.keys or {}), #M.in_legend(picture)
  if names[1] and #names ~= series and #names ~= named then
    local has = text.count(named > 0 and named or series, "series", "series")
    errors.raise("plot: the picture has %s, and names lists %d.", has, #names)
  end
  local used = 0
  rename(picture, function(old)
    if not names[1] then
      return names[old]
    elseif old or #names == series then
      used = used + 1
      return names[used]
    end
    return nil
  end)
end

return M
