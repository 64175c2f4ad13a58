-- Gaussian mixtures, by expectation and maximisation.
local base = require("moonlab.learn.model")
local clusters = require("moonlab.learn.clusters")
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local KMEANS_ITERATIONS, COLUMNS_SHOWN = 300, 4
local USUAL_RIDGE, RIDGE_SHARE = 1e-6, 1e-4
local IS_DIAGONAL = { diagonal = true, spherical = true }

---A mixture after some rounds. Its numbers are in the columns' own units.
---@class moonlab.learn.MixtureRound
---@field iteration integer 0 is the start.
---@field log_likelihood number The mean over the rows of the logarithm of their density.
---@field shares number[] How much of the rows each component has.
---@field means table<string, number>[] By the features' names, and also by their places.
---@field variances table<string, number>[] Likewise.
---@field covariances? number[][][] A matrix for each component, unless they are diagonal or spherical.

---@param encoder moonlab.Encoder
---@param numbers number[]
---@param before integer
---@return number[][]
local function matrix_at(encoder, numbers, before)
  local matrix, features = {}, encoder.features
  for i, down in ipairs(features) do
    local row, start = {}, before + (i - 1) * #features
    for j = 1, #features do
      row[j] = numbers[start + j] * down.spread * features[j].spread
    end
    matrix[i] = row
  end
  return matrix
end

---Sets the shares, the means, the variances and the covariances.
---@param round table
---@param encoder moonlab.Encoder
---@param covariance string
---@param parameters string
---@return table round
local function add_parameters(round, encoder, covariance, parameters)
  local numbers, width, is_diagonal = base.unpack_numbers(parameters), encoder.width, IS_DIAGONAL[covariance]
  local size = 1 + width + (is_diagonal and width or width * width)
  local by_place = {
    __index = function(point, place)
      return rawget(point, encoder.names[place] or false)
    end,
    __len = function()
      return width
    end,
  }
  round.shares, round.means, round.variances, round.covariances = {}, {}, {}, not is_diagonal and {} or nil
  for place = 1, #numbers // size do
    local mean, variances = (place - 1) * size + 1, {}
    for i, feature in ipairs(encoder.features) do
      variances[encoder.names[i]] = numbers[mean + (is_diagonal and width or i * width) + i] * feature.spread ^ 2
    end
    round.shares[place], round.variances[place] = numbers[mean], setmetatable(variances, by_place)
    round.means[place] = setmetatable(clusters.unscaled(encoder, numbers, mean), by_place)
    if round.covariances then
      round.covariances[place] = matrix_at(encoder, numbers, mean + width)
    end
  end
  return round
end

---Scaling a column divides the density by its spread. Without that, fits with different scalings could not be compared.
---@param encoder moonlab.Encoder
---@return number
local function log_volume(encoder)
  local total = 0
  for _, feature in ipairs(encoder.features) do
    total = total + math.log(feature.spread)
  end
  return total
end

---@param model moonlab.learn.Mixture
---@return integer
local function free_parameters(model)
  local k, width = model.k, model.encoder.width
  local matrix = width * (width + 1) // 2
  local spreads = { full = k * matrix, tied = matrix, diagonal = k * width, spherical = k }
  return k - 1 + k * width + spreads[model.covariance]
end

---@param model moonlab.learn.Mixture
---@param parts table
local function describe(model, parts)
  add_parameters(model, model.encoder, parts.covariance, parts.parameters)
  model.k, model.covariance, model.columns = #model.shares, parts.covariance, clusters.columns_of(model.encoder)
  model.log_likelihood = parts.log_likelihood - log_volume(model.encoder)
  model.bic = free_parameters(model) * math.log(parts.rows) - 2 * parts.rows * model.log_likelihood
  model.sizes, model.left_out, model.iterations = parts.sizes, parts.left_out, parts.iterations
  model.converged, model.reason, model.status = parts.converged, base.reason(parts), parts.stopped and "stopped" or nil
end

---@param model moonlab.learn.Mixture
---@return string
local function report(model)
  return ("%s, log-likelihood %s, BIC %s, %s after %s%s\n%s"):format(
    text.count(model.k, "Gaussian"),
    text.number(model.log_likelihood, 6),
    text.number(model.bic, 6),
    model.converged and "settled" or "still moving",
    text.count(model.iterations, "iteration"),
    clusters.remarks(model),
    clusters.listing(model.encoder.names, model.means, "share", model.shares)
  )
end

---Soft clusters. `probabilities` gives a row's share in each, `predict` the likeliest, and `score` the mean logarithm
---of the rows' density.
---@class moonlab.learn.Mixture: moonlab.learn.Model
---@field k integer How many components.
---@field covariance "full"|"tied"|"diagonal"|"spherical"
---@field shares number[] How much of the rows each has.
---@field means table<string, number>[] In the columns' own units: by the features' names, and also by their places.
---@field variances table<string, number>[] Likewise.
---@field covariances? number[][][] A matrix for each component, unless they are diagonal or spherical.
---@field log_likelihood number The training rows' score.
---@field bic number The Bayesian information criterion. The k with the lowest is a good one.
---@field columns string[] Those that it goes by.
---@field left_out? string The target, when it was taken for labels.
---@field sizes integer[] The rows for which each is the likeliest.
---@field labels? integer[] Each training row's likeliest, unless it was loaded.
---@field iterations integer Of the start that was kept.
---@field converged boolean Whether it reached the tolerance.
---@field history? { iteration: integer, log_likelihood: number }[] From iteration 0, unless it was loaded.
---@field trace? moonlab.learn.MixtureRound[] The same with all the parameters, when it was asked for.
local Mixture, new_mixture = base.define({
  name = "learn.Mixture",
  report = report,
  describe = describe,
  outcomes = clusters.CENTRES.outcomes,
  probabilities = function(model, subject)
    return native.outputs(model.encoder, subject, model._parts)
  end,
  score = function(model, d)
    return clusters.mean_measure(model.encoder, d, model._parts) - log_volume(model.encoder)
  end,
})

---The logarithm of the density at a row, or a list of them for a dataset. A very low one marks an outlier.
---@param subject table|moonlab.Dataset
---@return any
function Mixture:log_density(subject)
  options.argument("log_density", "the argument", subject, require("moonlab.model.protocol").SUBJECT)
  local found, volume = native.distances(self.encoder, subject, self._parts), log_volume(self.encoder)
  if type(found) == "number" then
    return found - volume
  end
  for row = 1, #found do
    found[row] = found[row] - volume
  end
  return found
end

---The worked solution: each component's share, and its mean ± its deviation, after each round; with no trace,
---the mixture.
---@return string
function Mixture:table()
  if not self.trace then
    return report(self)
  end
  local names, rows = self.encoder.names, {}
  local header = { "round", "log-likelihood", "cluster", "share" }
  table.move(names, 1, math.min(#names, COLUMNS_SHOWN), #header + 1, header)
  for _, round in ipairs(self.trace) do
    for place, share in ipairs(round.shares) do
      ---@type any[]
      local row = { place == 1 and round.iteration or nil, place == 1 and round.log_likelihood or nil, place, share }
      for column = 5, #header do
        local mean, variance = round.means[place][header[column]], round.variances[place][header[column]]
        row[column] = text.number(mean) .. " ± " .. text.number(math.sqrt(variance))
      end
      table.insert(rows, row)
    end
  end
  return text.table(header, rows)
end

---One run of EM.
---@param encoder moonlab.Encoder
---@param d moonlab.Dataset
---@param run table For the engine.
---@param settings table
---@return table parts With `history`, and perhaps `trace`.
local function fit(encoder, d, run, settings)
  local history, trace, volume = {}, settings.trace and {} or nil, log_volume(encoder)
  function run.report(log_likelihood, parameters)
    table.insert(history, { iteration = #history, log_likelihood = log_likelihood - volume })
    if not (trace or settings.callback) then
      return false
    end
    local round = add_parameters(options.merge(history[#history]), encoder, settings.covariance, parameters)
    if trace then
      table.insert(trace, round)
    end
    return settings.callback and settings.callback(round) == true
  end
  local parts = native.mixture(encoder, d, run)
  parts.history, parts.trace = history, trace
  return parts
end

---A fixed ridge would drown a column of small numbers, and blur its clusters into one.
---@param encoder moonlab.Encoder
---@param d moonlab.Dataset
---@return number
local function usual_ridge(encoder, d)
  local ridge, standard = USUAL_RIDGE, encoding.encoder(encoder.schema, d, { scale = "standard" }).features
  for i, feature in ipairs(encoder.features) do
    ridge = math.min(ridge, RIDGE_SHARE * (standard[i].spread / feature.spread) ^ 2)
  end
  return ridge
end

---@param encoder moonlab.Encoder
---@param d moonlab.Dataset
---@param k integer
---@param settings table
---@param weights? number[]
---@return table parts
local function likeliest(encoder, d, k, settings, weights)
  local start = type(settings.start) == "table" and clusters.packed_centres(encoder, settings.start)
  local draw, deadline = core.generator(settings.seed or core.random(0)), core.clock() + (settings.seconds or math.huge)
  local restarts, best = start and 1 or settings.restarts, nil
  local run = options.merge(settings, { iterations = math.min(settings.iterations, math.maxinteger) })
  run.row_weights, run.by_nearest = weights, settings.start == "k-means"
  run.ridge = settings.ridge or usual_ridge(encoder, d)
  for restart = 1, restarts do
    run.means = start
      or clusters.tightest(encoder, d, {
        caller = "learn.mixture",
        k = k,
        restarts = restart == 1 and run.by_nearest and clusters.usual_restarts(encoder, d) or 1,
        iterations = run.by_nearest and KMEANS_ITERATIONS or 0,
        row_weights = weights,
        seconds = learner.seconds_until(deadline),
        seed = draw(0),
        threads = settings.threads,
      }).centres
    run.seconds = learner.seconds_until(deadline)
    local found = fit(encoder, d, run, settings)
    if not best or found.log_likelihood > best.log_likelihood then
      best = found
    end
    best.late, best.stopped = found.late or (restart < restarts and core.clock() >= deadline), found.stopped
    if best.late or best.stopped then
      break
    end
  end
  return best --[[@as table]]
end

---@param d moonlab.Dataset
---@param settings table
---@param weights? number[]
---@return moonlab.learn.Mixture
local function train(d, settings, weights)
  local encoder, points, left_out = clusters.encoder("learn.mixture", d, settings)
  local k = clusters.count("learn.mixture", d, settings)
  if encoder.width > native.widest_covariance and not IS_DIAGONAL[settings.covariance] then
    local wording = "learn.mixture: a whole covariance takes at most %d features, and there are %d. "
    errors.raise(wording .. 'Try covariance = "diagonal", or learn.pca first.', native.widest_covariance, encoder.width)
  end
  local parts = likeliest(encoder, points, k, settings, weights)
  local labels, history, trace = parts.labels, parts.history, parts.trace
  parts.labels, parts.history, parts.trace = nil, nil, nil
  parts.family, parts.covariance, parts.sizes = "mixture", settings.covariance, clusters.sizes(labels, k)
  parts.rows, parts.left_out = require("moonlab.model.weights").total(d, weights), left_out
  parts.threads = settings.threads
  local model = new_mixture(encoder, parts, d)
  model.labels, model.history, model.trace = labels, history, trace
  return model
end

learner.declare({
  name = "learn.mixture",
  help = "Soft clusters: a mixture of Gaussians, fitted by expectation and maximisation (EM).",
  example = 'print(learn.mixture(data.load("iris"), { k = 3 }))',
  options = {
    k = options.integer(1):describe("How many components; 2, or as many as `start` lists."),
    covariance = options
      .choice({ "full", "tied", "diagonal", "spherical" }, "full")
      :describe("Their shapes: any ellipse, one for all, an ellipse along the axes, or a circle."),
    columns = clusters.columns,
    start = options
      .either(options.choice({ "k-means", "random" }), options.list(options.table()), "k-means")
      :describe("The clusters of k-means; or, with equal shares and variances of 1, means at random rows or at these."),
    restarts = options.cap(1, 1):describe("Starts to try, keeping the likeliest."),
    iterations = options.cap(0, 300):describe("The most rounds for each start."),
    tolerance = options.number(0, 1e300, 1e-4):describe("It stops when a round changes the log-likelihood by less."),
    ridge = options
      .number(0, 1e300)
      :describe("Added to each variance, so that none vanishes; 1e-6, or 1e-4 of the least column's if that is less."),
    scale = encoding.scale("none"),
    trace = options.boolean(false):describe("Keeps every round's parameters, for `table` and the stepping page."),
    callback = options.func():describe(
      "Called at the start and after each round. It stops the fit by returning true.",
      "fun(round: moonlab.learn.MixtureRound): boolean?"
    ),
    seed = options.seed,
    threads = options.threads,
  },
  gives = "moonlab.learn.Mixture",
  unsupervised = true,
  weighs = "rows",
  run = train,
})
