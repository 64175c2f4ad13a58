-- Principal component analysis.
local base = require("moonlab.learn.model")
local clusters = require("moonlab.learn.clusters")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local protocol = require("moonlab.model.protocol")
local text = require("moonlab.support.text")

local COLUMNS_SHOWN, COMPONENTS_SHOWN = 8, 20

---@param model moonlab.learn.Components
---@return string
local function report(model)
  local names, header, rows, so_far = model.encoder.names, { "component", "variance", "explained", "so far" }, {}, 0
  if #names <= COLUMNS_SHOWN then
    table.move(names, 1, #names, #header + 1, header)
  end
  for i, share in ipairs(model.explained) do
    so_far = so_far + share
    if i <= COMPONENTS_SHOWN then
      rows[i] = { "pc" .. i, model.variances[i], ("%.1f%%"):format(100 * share), ("%.1f%%"):format(100 * so_far) }
      for column = 5, #header do
        rows[i][column] = ("%.3f"):format(model.components[i][header[column]])
      end
    end
  end
  return ("%s of %s, with %.1f%% of the variance%s%s\n%s%s"):format(
    text.count(#model.explained, "component"),
    text.count(#names, "feature"),
    100 * so_far,
    model.reason and (" (the time ran out; it read %s)"):format(text.count(model._parts.rows, "row")) or "",
    model.left_out and ('; the target "%s" was left out'):format(model.left_out) or "",
    text.table(header, rows),
    #model.explained > #rows and "\n..." or ""
  )
end

---@param model moonlab.learn.Components
---@param parts table
local function describe(model, parts)
  local encoder, directions = model.encoder, base.unpack_numbers(parts.directions)
  local names, width = encoder.names, encoder.width
  model.variances, model.explained, model.components = base.unpack_numbers(parts.variances), {}, {}
  for place, variance in ipairs(model.variances) do
    local component, before = {}, (place - 1) * width
    for i = 1, width do
      component[names[i]] = directions[before + i]
    end
    model.components[place] = component
    model.explained[place] = parts.total_variance > 0 and variance / parts.total_variance or 0.0
  end
  model.mean = clusters.unscaled(encoder, base.unpack_numbers(parts.mean), 0)
  model.columns, model.left_out = clusters.columns_of(encoder), parts.left_out
  model.reason = parts.late and "seconds" or nil
end

---@param model moonlab.learn.Components
---@param subject table|moonlab.Dataset
---@return table|moonlab.Dataset
local function transform(model, subject)
  local parts = model._parts
  if type(subject) ~= "table" then
    local made = native.coordinates(model.encoder, subject, parts)
    return protocol.carry_over(made, subject, parts.target, parts.weights_column)
  end
  local row = {}
  for i, coordinate in ipairs(native.outputs(model.encoder, subject, parts)) do
    row["pc" .. i] = coordinate
  end
  for _, name in next, { parts.target, parts.weights_column } do
    row[name] = subject[name]
  end
  return row
end

---The directions in which the rows vary most. `transform` gives a row or a dataset with the columns pc1, pc2 and so on,
---and `predict` the same coordinates as a list. `score` is the share of a dataset's spread that they keep.
---@class moonlab.learn.Components: moonlab.learn.Model
---@field explained number[] Each component's share of the variance.
---@field variances number[] The variance along each.
---@field components table<string, number>[] Each is a direction of length 1, by the features' names.
---@field mean table<string, number> In the columns' own units.
---@field columns string[] Those that it goes by.
---@field left_out? string The target, when it is none of them.
---@field transform fun(self: moonlab.learn.Components, subject: table|moonlab.Dataset): any
local Components, new_components = base.define({
  name = "learn.Components",
  report = report,
  describe = describe,
  transform = transform,
  predict = function(model, subject)
    return native.outputs(model.encoder, subject, model._parts)
  end,
  score = function(model, d)
    local spread = clusters.mean_measure(model.encoder, d, { family = "centres", centres = model._parts.mean })
    return spread > 0 and 1 - clusters.mean_measure(model.encoder, d, model._parts) / spread or 1.0
  end,
})

---What the components keep of a row: its nearest point along them, by the features' names, in the columns' own units.
---@param row table
---@return table<string, number>
function Components:reconstruct(row)
  local coordinates = self:predict(options.argument("reconstruct", "the row", row, options.table()))
  local point = base.unpack_numbers(self._parts.mean)
  for place, component in ipairs(self.components) do
    for i, name in ipairs(self.encoder.names) do
      point[i] = point[i] + coordinates[place] * component[name]
    end
  end
  return clusters.unscaled(self.encoder, point, 0)
end

---Components that knew the target would give it away to any learner that is trained on them.
---@param d moonlab.Dataset
---@return boolean
local function spares_target(d)
  local is_named = #d.columns > 1 and require("moonlab.native.data").target_named(d)
  return is_named or clusters.target_is_labels(d)
end

---@param d moonlab.Dataset
---@param encoder moonlab.Encoder
---@return string? target Unless it is one of the inputs.
local function target_to_keep(d, encoder)
  for _, input in ipairs(encoder.schema.inputs) do
    if input.name == d.target then
      return nil
    end
  end
  return d.target
end

---@param d moonlab.Dataset
---@param settings table
---@param weights? number[]
---@return moonlab.learn.Components
local function train(d, settings, weights)
  local encoder, points, left_out = clusters.encoder("learn.pca", d, settings, spares_target)
  local most, wanted = math.min(#d, encoder.width), settings.components
  local size = ("%s of %s"):format(text.count(#d, "row"), text.count(encoder.width, "feature"))
  if wanted and wanted > most then
    local hint = left_out and (' The target "%s" is left out, unless `columns` lists it.'):format(left_out) or ""
    errors.raise("learn.pca: components is %d, and %s can have at most %d.%s", wanted, size, most, hint)
  elseif most > native.largest_pca_side then
    local wording = "learn.pca: it takes at most %d rows or at most %d features, and there are %s."
    errors.raise(wording, native.largest_pca_side, native.largest_pca_side, size)
  end
  local run = { row_weights = weights, seconds = settings.seconds, threads = settings.threads }
  if wanted and wanted < 1 then
    run.share = wanted
  else
    run.count = wanted
  end
  local parts = native.pca(encoder, points, run)
  parts.family, parts.left_out, parts.threads = "components", left_out, settings.threads
  parts.target, parts.weights_column = target_to_keep(d, encoder), settings.row_weights
  return new_components(encoder, parts, d)
end

local SHARE = options.custom("a share between 0 and 1", function(share)
  return type(share) == "number" and share > 0 and share < 1
end, nil, "number")

learner.declare({
  name = "learn.pca",
  help = "Principal components: new columns along the directions in which the rows vary most.",
  example = [[
local iris = data.load("iris")
local p = learn.pca(iris, { components = 2 })
print(p, p:transform(iris))]],
  options = {
    components = options
      .either(options.integer(1), SHARE)
      :describe("How many to keep, or the share of the variance that they must explain; all.", "number"),
    columns = clusters.columns:describe("Those to go by; all, less a target that was named or holds labels."),
    scale = encoding.scale("none"),
    threads = options.threads,
  },
  gives = "moonlab.learn.Components",
  unsupervised = true,
  weighs = "rows",
  run = train,
})
