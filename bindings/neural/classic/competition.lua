-- Units that compete for rows: alone, or on the grid of a self-organising map.
local base = require("moonlab.learn.model")
local clusters = require("moonlab.learn.clusters")
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.classic")
local options = require("moonlab.support.options")
local points = require("moonlab.neural.classic.points")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")

local LONGEST_SIDE, SHOWINGS, SHOWINGS_A_UNIT, UNITS_SHOWN = 256, 3000, 500, 30

---@param map moonlab.neural.Map
---@return string
local function report(map)
  local idle, rows = 0, {}
  for unit, size in ipairs(map.sizes) do
    idle = idle + (size == 0 and 1 or 0)
    if not map.grid and unit <= UNITS_SHOWN then
      rows[unit] = { unit, size }
    end
  end
  local names = #map.encoder.names <= 8 and map.encoder.names or {}
  for unit, row in ipairs(rows) do
    for i, name in ipairs(names) do
      row[2 + i] = map.centres[unit][name]
    end
  end
  local subject = text.count(#map.sizes, "competing unit")
  if map.grid then
    subject = ("a self-organising map of %d × %d units"):format(map.width, map.height)
  end
  local inertia, epochs = text.number(map.inertia, 6), text.count(#map.history, "epoch")
  local parts = { ("%s, inertia %s after %s"):format(subject, inertia, epochs) }
  if map.reason then
    table.insert(parts, " (the time ran out)")
  end
  if idle > 0 then
    table.insert(parts, ("; %d of them won no row"):format(idle))
  end
  if map.left_out then
    table.insert(parts, ('; the labels in "%s" were left out'):format(map.left_out))
  end
  if not map.grid then
    table.insert(parts, "\n" .. text.table(points.join({ "unit", "rows" }, names), rows))
  end
  return table.concat(parts)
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

local PARTS = {
  family = options.choice({ "centres" }),
  sizes = options.list(options.integer(0)),
  errors = options.list(options.number()),
  inertia = options.number(),
  width = options.integer(1),
}

---@param map moonlab.neural.Map
---@param parts table
local function describe(map, parts)
  clusters.CENTRES.describe(map, parts)
  local width = store.checked(parts, PARTS).width
  store.expect(#parts.sizes == map.k and map.k % width == 0, "the units do not fit the grid and the columns")
  map.grid, map.width, map.height = parts.grid == true, width, map.k // width
  map.iterations, map.history = #parts.errors, {}
  for epoch, distance in ipairs(parts.errors) do
    map.history[epoch] = { epoch = epoch, distance = distance }
  end
end

---Units that have competed. As with clusters, `predict` gives the number of the nearest, and `score` minus the mean
---squared distance to it. On a map they are numbered along each line in turn.
---@class moonlab.neural.Map: moonlab.learn.Centres
---@field iterations integer The epochs that it finished.
---@field grid boolean Whether it is a self-organising map.
---@field width integer The units across.
---@field height integer The units down.
---@field history { epoch: integer, distance: number }[] The mean distance of a row from its winner during each epoch.
---@field trace? moonlab.neural.Move[] When asked for.
local Map, new_map =
  base.define(options.merge(clusters.CENTRES, { name = "neural.Map", report = report, describe = describe }))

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
  d = options.argument("majorities", "the argument", d or self.data, encoding.dataset) --[[@as moonlab.Dataset]]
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
  local header = points.join({ "epoch", "row" }, names, { "winner", "distance", "rate" }, points.names("w", #names))
  return text.table(header, rows) .. (rawget(self.trace, "cut") and "\nThe trace is cut here." or "")
end

---@param caller string
---@param d moonlab.Dataset
---@param settings table
---@param grid boolean
---@return moonlab.neural.Map
local function train(caller, d, settings, grid)
  local encoder, rows, left_out = clusters.encoder(caller, d, settings)
  local units, run = settings.width * settings.height, options.merge(settings)
  run.seed, run.trace = settings.seed or core.random(0), settings.trace and {} or nil
  run.epochs = settings.epochs or math.ceil(math.max(SHOWINGS, SHOWINGS_A_UNIT * units) / #d)
  run.epochs = math.min(run.epochs, native.most_epochs)
  if settings.start then
    run.centres = clusters.packed_centres(encoder, settings.start)
  elseif not grid then -- k-means with no iterations finds rows that lie far apart
    local seeding = { k = units, spread = true, iterations = 0, restarts = 5, seed = run.seed, seconds = run.seconds }
    run.centres = clusters.tightest(encoder, rows, seeding).centres
  end
  local parts = native.compete(encoder, rows, run)
  local labels = parts.labels
  parts.family, parts.labels, parts.sizes = "centres", nil, clusters.sizes(labels, units)
  parts.grid, parts.width, parts.left_out = grid, settings.width, left_out
  local map = new_map(encoder, parts, d)
  map.labels, map.trace = labels, run.trace
  return map
end

local OPTIONS = {
  epochs = options
    .cap(0, nil, native.most_epochs)
    :describe("Passes over the rows. By default enough to show 500 rows for each unit, and 3,000 in all."),
  rate = options.number(0, 1, 0.5):describe("The share of the way to the row that the winner moves, at the start."),
  decay = options.boolean(true):describe("Let the rate fall to 0, and the radius to 0.5."),
  shuffle = options.boolean(true):describe("Show the rows in a new order in each epoch."),
  columns = clusters.columns,
  scale = encoding.scale("none"),
  trace = options.boolean(false):describe("Keep each move of a winner, for `table`."),
  seed = options.seed,
}

learner.declare({
  name = "neural.compete",
  help = "Competitive learning: for each row the nearest unit wins, and moves towards it.",
  example = 'print(neural.compete(data.load("blobs"), { units = 3 }))',
  options = options.merge(OPTIONS, {
    units = options.integer(1):describe("How many; 2, or as many as `start` lists."),
    start = options
      .list(options.table())
      :describe("The first weights, a row for each unit. By default, rows that lie far apart."),
  }),
  gives = "moonlab.neural.Map",
  unsupervised = true,
  run = function(d, settings)
    local start = settings.start
    local units = settings.units or (start and math.max(#start, 1)) or 2
    if start and units ~= #start or not start and units > #d then
      local given = start and text.count(#start, "row") .. " to start from" or text.count(#d, "row")
      errors.raise("neural.compete: units is %d, with %s.", units, given)
    end
    return train("neural.compete", d, options.merge(settings, { width = units, height = 1 }), false)
  end,
})

learner.declare({
  name = "neural.som",
  help = "A self-organising map: the winner pulls its neighbours on a grid along, so like rows land together.",
  example = 'local map = neural.som(data.load("iris"), { width = 6 })\nprint(map:place({ 5.1, 3.5, 1.4, 0.2 }))',
  options = options.merge(OPTIONS, {
    width = options.integer(1, LONGEST_SIDE, 8):describe("The units across."),
    height = options.integer(1, LONGEST_SIDE):describe("The units down; as many as across. 1 makes a chain."),
    radius = options
      .number(0, LONGEST_SIDE)
      :describe("How far along the grid the winner's pull reaches at the start; half the longer side."),
  }),
  gives = "moonlab.neural.Map",
  unsupervised = true,
  run = function(d, settings)
    settings.height = settings.height or settings.width
    settings.radius = settings.radius or math.max(settings.width, settings.height) / 2
    return train("neural.som", d, settings, true)
  end,
})
