-- Between networks and datasets: drawing samples, and learning tables by counting.
local chances = require("moonlab.prob.chances")
local core = require("moonlab.native.core")
local data = require("moonlab.native.data")
local errors = require("moonlab.support.errors")
local events = require("moonlab.prob.events")
local native = require("moonlab.native.prob")
local network = require("moonlab.prob.network")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")

local M = {}

---@param net moonlab.prob.Network
---@param rows integer
---@param chosen { seed?: integer }
---@return moonlab.Dataset
function M.sample(net, rows, chosen)
  local places, headings = network.find_all("Network:sample", net, net.variables), {}
  for column, place in ipairs(places) do
    headings[column] = { name = net.variables[column], type = "category", levels = net._nodes[place].values }
  end
  local empty = data.table(headings, {}, #headings, "Network:sample")
  return native.sample(network.handle(net), { rows = rows, seed = chosen.seed }, empty, places)
end

---@param d moonlab.Dataset
---@return fun(name: string): integer column_of
local function column_finder(d)
  local names, places = d.columns, {}
  for place, name in ipairs(names) do
    places[name] = place
  end
  return function(name)
    return places[name]
      or errors.raise('prob.fit: the dataset has no column "%s". %s', name, errors.suggest(name, names))
  end
end

local MOST_FOUND_NUMBERS = 100

---The values of a variable whose entry lists none.
---@param d moonlab.Dataset
---@param column integer
---@return moonlab.prob.Value[]? values Nil for true and false.
local function values_in(d, column)
  local levels = d:levels(column)
  if levels then
    if #levels == 0 or type(levels[1]) == "boolean" then
      return nil
    end
    return levels
  end
  local cells, seen, values = d:column(column), {}, {}
  for row = 1, #d do
    if cells[row] and not seen[cells[row]] then
      seen[cells[row]] = true
      table.insert(values, cells[row])
    end
  end
  if #values > MOST_FOUND_NUMBERS then
    local wording = "prob.fit: %s has %d different numbers, and a variable has a few values.\n"
      .. "Cut it into ranges with d:derive, or list its `values`."
    errors.raise(wording, d.columns[column], #values)
  end
  table.sort(values)
  return values[1] and values
end

---@param entries any
---@param d moonlab.Dataset
---@param column_of fun(name: string): integer
---@return moonlab.prob.Network
local function blank_network(entries, d, column_of)
  local completed = options.merge(entries)
  for place, entry in ipairs(entries) do
    entry = type(entry) == "string" and { entry } or entry
    if type(entry) == "table" and type(entry[1]) == "string" and not (entry.values or entry.utility) then
      entry = options.merge(entry, { values = values_in(d, column_of(entry[1])) })
    end
    completed[place] = entry
  end
  return network.new(completed, network.failing("prob.fit"), true)
end

---A file keeps no types, so "TRUE" may come back from one as true, and "1" as 1.
---@param value moonlab.prob.Value
---@return moonlab.prob.Value
local function loosely(value)
  local spelling = tostring(value):lower()
  if spelling == "true" or spelling == "false" then
    return spelling
  end
  return tonumber(spelling) or value
end

---Which cells of a column stand for which values: see `count` in native/networks.c.
---@param node moonlab.prob.Node
---@param d moonlab.Dataset
---@param column integer
---@return table
local function source_of(node, d, column)
  local loose, source, levels = {}, { column = column, cells = {}, values = {} }, d:levels(column)
  for code, value in ipairs(node.values) do
    loose[loosely(value)] = loose[loosely(value)] or code
  end
  if not levels then
    loose[1], loose[0] = loose[1] or loose["true"], loose[0] or loose["false"]
    for number, code in core.pairs(loose) do
      if type(number) == "number" then
        table.insert(source.cells, number)
        table.insert(source.values, code)
      end
    end
  end
  for place, level in ipairs(levels or {}) do
    local code = node.codes[level] or loose[loosely(level)]
    if code then
      table.insert(source.cells, place - 1)
      table.insert(source.values, code)
    end
  end
  return source
end

---Turns counts into chances, in place. A row that no example reaches has equal chances.
---@param counts number[]
---@param width integer
---@param smoothing number
local function normalise_rows(counts, width, smoothing)
  for before = 0, #counts - width, width do
    local total = smoothing * width
    for place = before + 1, before + width do
      total = total + counts[place]
    end
    for place = before + 1, before + width do
      counts[place] = total > 0 and (counts[place] + smoothing) / total or 1 / width
    end
  end
end

---@param subject any A network, or its entries.
---@param d moonlab.Dataset
---@param chosen { smoothing: number, seconds?: number }
---@return moonlab.prob.Network
function M.fit(subject, d, chosen)
  local column_of, sources = column_finder(d), {}
  if #d == 0 then
    errors.raise("prob.fit: the dataset has no rows.")
  end
  local net = network.is_network(subject) and subject or blank_network(subject, d, column_of)
  for place, node in ipairs(net._nodes) do
    sources[place] = source_of(node, d, column_of(node.name))
  end
  local outcome = native.count(network.handle(net), chosen, d, sources)
  if outcome.row then
    local node = net._nodes[outcome.variable]
    local cell = d:row(outcome.row)[node.name]
    local wording = "prob.fit: row %d has %s for %s, which has no such value. %s"
    errors.raise(wording, outcome.row, show.brief(cell), node.name, chances.suggest(cell, node.values))
  end
  for place, node in ipairs(net._nodes) do
    normalise_rows(outcome.counts[place], #node.values, chosen.smoothing)
    if node.role == "decision" then
      outcome.counts[place] = nil
    end
  end
  local fitted = network.with_tables(net, outcome.counts)
  fitted.rows = outcome.rows
  return events.finish(fitted, getmetatable(fitted), outcome)
end

return M
