-- Units that compete for rows: alone, or on the grid of a self-organising map.
local base = require("moonlab.learn.model")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local kmeans = require("moonlab.learn.kmeans")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.classic")
local options = require("moonlab.support.options")
local points = require("moonlab.neural.classic.points")
local text = require("moonlab.support.text")

local M = {}

local LONGEST_SIDE, SHOWINGS, SHOWINGS_A_UNIT, UNITS_SHOWN = 256, 3000, 500, 30

---@class moonlab.neural.Competing
---@field epochs? integer Passes over the rows. By default enough to show 500 rows for each unit, and 3,000 in all.
---@field rate? number The share of the way to the row that the winner moves, at the start; 0.5.
---@field decay? boolean Let the rate fall to 0, and the radius to 0.5; true.
---@field shuffle? boolean Show the rows in a new order in each epoch; true.
---@field columns? string[] Those to go by. By default all, less a target that holds labels.
---@field scale? "none"|"standard"|"minmax" How numbers are scaled first; "none".
---@field trace? boolean Keep each move of a winner, for `table`.
---@field seconds? number Stop after this long.
---@field seed? integer Makes the same units in every run.

local SHARED = {
  epochs = options.integer(0, native.most_epochs),
  rate = options.number(0, 1, 0.5),
  decay = options.boolean(true),
  shuffle = options.boolean(true),
  columns = kmeans.OPTIONS.columns,
  scale = kmeans.OPTIONS.scale,
  trace = options.boolean(false),
  seconds = options.seconds,
  seed = options.seed,
}

---@class moonlab.neural.CompeteOptions: moonlab.neural.Competing
---@field units? integer How many; 2, or as many as `start` lists.
---@field start? table[] The first weights, a row for each unit. By default, rows that lie far apart.

M.COMPETE = options.merge(SHARED, { units = options.integer(1), start = options.list(options.table()) })

---@class moonlab.neural.SomOptions: moonlab.neural.Competing
---@field width? integer The units across; 8.
---@field height? integer The units down; as many as across. 1 makes a chain.
---@field radius? number How far along the grid the winner's pull reaches at the start; half the longer side.

M.SOM = options.merge(SHARED, {
  width = options.integer(1, LONGEST_SIDE, 8),
  height = options.integer(1, LONGEST_SIDE),
  radius = options.number(0, LONGEST_SIDE),
})

---@param map moonlab.neural.Map
---@return string
local function report(map)
  local idle, rows = 0, {}
  for unit, size in ipairs(map.sizes) do
    idle, rows[unit] = idle + (size == 0 and 1 or 0), not map.grid and unit <= UNITS_SHOWN and { unit, size } or nil
  end
  local names = #map.encoder.names <= 8 and map.encoder.names or {}
  for unit, row in ipairs(rows) do
    for i, name in ipairs(names) do
      row[2 + i] = map.centres[unit][name]
    end
  end
  return ("%s, inertia %s after %s%s%s%s"):format(
    map.grid and ("a self-organising map of %d × %d units"):format(map.width, map.height)
      or text.count(#map.sizes, "competing unit"),
    text.number(map.inertia, 6),
    text.count(#map.history, "epoch"),
    idle > 0 and ("; %d of them won no row"):format(idle) or "",
    map.left_out and ('; the labels in "%s" were left out'):format(map.left_out) or "",
    map.grid and "" or "\n" .. text.table(points.join({ "unit", "rows" }, names), rows)
  )
end

---@class moonlab.neural.Move
---@field kind "move" Every event is one.
---@field epoch integer The pass over the rows.
---@field row integer The row that was shown.
---@field inputs number[] That row as numbers.
---@field winner integer The nearest unit.
---@field distance number From the row, before the move.
---@field rate number The share of that which it moved.
---@field weights number[] The winner's, after the move.

---Units that have competed. As with clusters, `predict` gives the number of the nearest, and `score` minus the mean
---squared distance to it. On a map they are numbered along each line in turn.
---@class moonlab.neural.Map: moonlab.learn.Clusters
---@field grid boolean Whether it is a self-organising map.
---@field width integer The units across.
---@field height integer The units down.
---@field history { epoch: integer, distance: number }[] The mean distance of a row from its winner during each epoch.
---@field trace? moonlab.neural.Move[] When asked for.
local Map = kinds.define("neural.Map", report)

---Where on the grid a row's winner is.
---@param row table
---@return integer x
---@return integer y
function Map:place(row)
  local unit = self:predict(options.argument("place", "the row", row, options.table())) - 1
  return unit % self.width + 1, unit // self.width + 1
end

---For each unit, the commonest target among the rows that it wins; nil when it wins none.
---@param d? moonlab.Dataset By default the training rows.
---@return table<integer, any>
function Map:majorities(d)
  d = options.argument("majorities", "the argument", d or self.data, models.dataset) --[[@as moonlab.Dataset]]
  local targets, counts, commonest = d:column(d.target), {}, {}
  for row, unit in ipairs(self:predict(d)) do
    local target, count = targets[row], counts[unit] or {}
    if target ~= nil then
      counts[unit], count[target] = count, (count[target] or 0) + 1
      if commonest[unit] == nil or count[target] > count[commonest[unit]] then
        commonest[unit] = target
      end
    end
  end
  return commonest
end

---The trace as text: each row's winner, and where that moved to.
---@return string
function Map:table()
  local rows, names = {}, self.encoder.names
  for i, move in ipairs(self.trace or errors.raise("table: train with { trace = true } to keep the moves.")) do
    rows[i] = points.join(
      { move.epoch, move.row },
      move.inputs,
      { move.winner, move.distance, move.rate },
      move.weights
    )
  end
  return text.table(
    points.join({ "epoch", "row" }, names, { "winner", "distance", "rate" }, points.names("w", #names)),
    rows
  )
end

---@param encoder moonlab.Encoder
---@param parts table
---@param d? moonlab.Dataset
---@return moonlab.neural.Map
local function dress(encoder, parts, d)
  local map = kmeans.dress(encoder, parts, d) --[[@as moonlab.neural.Map]]
  setmetatable(Map, getmetatable(map))
  map.grid, map.width, map.height, map.history = parts.grid, parts.width, map.k // parts.width, {}
  for epoch, distance in ipairs(parts.errors) do
    map.history[epoch] = { epoch = epoch, distance = distance }
  end
  return setmetatable(map, Map)
end

---@param caller string
---@param d moonlab.Dataset
---@param settings table
---@param grid boolean
---@return moonlab.neural.Map
local function train(caller, d, settings, grid)
  local units, seed = settings.width * settings.height, settings.seed or core.random(0)
  models.schema(caller, d, "all_columns")
  -- k-means with no iterations settles the columns, their encoding, and where competing units start.
  local spread = not grid and not settings.start
  local first = kmeans.train(d, {
    k = spread and units or 1,
    start = "k-means++",
    iterations = 0,
    restarts = spread and 5 or 1,
    columns = settings.columns,
    scale = settings.scale,
    seed = seed,
  })
  local run, packed = options.merge(settings, { seed = seed }), {}
  for i, row in ipairs(settings.start or {}) do
    packed[i] = base.pack_numbers(first.encoder:encode(row))
  end
  run.centres = spread and rawget(first, "parts").centres or settings.start and table.concat(packed)
  run.trace, run.epochs =
    settings.trace and {} or nil, settings.epochs or -(-math.max(SHOWINGS, SHOWINGS_A_UNIT * units) // #d)
  local found = native.compete(first.encoder, d, run)
  local parts =
    { family = "centres", centres = found.centres, inertia = found.inertia, errors = found.errors, sizes = {} }
  parts.grid, parts.width, parts.left_out, parts.iterations = grid, settings.width, first.left_out, #found.errors
  for unit = 1, units do
    parts.sizes[unit] = 0
  end
  for _, unit in ipairs(found.labels) do
    parts.sizes[unit] = parts.sizes[unit] + 1
  end
  local map = dress(first.encoder, parts, d)
  map.labels, map.trace = found.labels, run.trace
  return map
end

---@param d moonlab.Dataset
---@param settings table
---@return moonlab.neural.Map
function M.compete(d, settings)
  local start = settings.start
  local units = settings.units or (start and math.max(#start, 1)) or 2
  if start and units ~= #start or not start and units > #d then
    local given = start and text.count(#start, "row") .. " to start from" or text.count(#d, "row")
    errors.raise("neural.compete: units is %d, with %s.", units, given)
  end
  return train("neural.compete", d, options.merge(settings, { width = units, height = 1 }), false)
end

---@param d moonlab.Dataset
---@param settings table
---@return moonlab.neural.Map
function M.som(d, settings)
  settings.height = settings.height or settings.width
  settings.radius = settings.radius or math.max(settings.width, settings.height) / 2
  return train("neural.som", d, settings, true)
end

local SAVED = {
  family = options.choice({ "centres" }),
  centres = options.string(),
  sizes = options.list(options.integer(0)),
  errors = options.list(options.number()),
  inertia = options.number(),
  iterations = options.integer(0),
  grid = options.boolean(),
  width = options.integer(1),
  left_out = options.string(),
}

---@param fields table
---@return moonlab.neural.Map
function M.restore(fields)
  local encoder = models.restore_encoder(fields.encoder)
  local parts = options.fields(
    "moonlab.load",
    "map",
    fields.parts,
    SAVED,
    { "family", "centres", "sizes", "errors", "inertia", "width" }
  )
  local units = #parts.sizes
  if #parts.centres == 0 or #parts.centres ~= 8 * units * encoder.width or units % parts.width ~= 0 then
    models.damaged("the units do not fit the grid and the columns")
  end
  return dress(encoder, parts)
end

return M
