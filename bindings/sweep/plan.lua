-- From an experiment's description to its list of runs.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local generator = require("moonlab.support.generator")
local grid_with = require("moonlab.sweep.grid")
local json = require("moonlab.native.json")
local options = require("moonlab.support.options")
local refuse = require("moonlab.support.arguments").refuse
local show = require("moonlab.support.show")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

local MOST_RUNS, DRAWS_FOR_A_SAMPLE = 1000000, 50

---What an experiment file returns.
---@class moonlab.sweep.Experiment
---@field run fun(p: table): table<string, any>? Gets the parameters, `seed` and `folder`, and returns its results.
---@field grid table<string, any[]|fun(): any> Each parameter's values or, with `samples`, a function that draws one.
---@field configurations table[] Settings written out, each combined with the grid.
---@field samples? integer Draw this many points of the grid at random.
---@field seeds integer
---@field seconds? number The limit for each run.
---@field megabytes? number The limit for each run.
---@field title? string

local FIELDS = {
  run = options.func(),
  grid = options.table({}),
  configurations = options.list(options.table(), { {} }),
  samples = options.integer(1, MOST_RUNS),
  seeds = options.integer(1, MOST_RUNS, 1),
  seconds = options.seconds,
  megabytes = options.positive(),
  title = options.string(),
}

---@param path string
---@param returned any
---@return moonlab.sweep.Experiment
function M.check(path, returned)
  if type(returned) ~= "table" then
    refuse("%s must end with: return { grid = { ... }, seeds = 10, run = function(p) ... end }", path)
  end
  local experiment = options.check(path, returned, FIELDS)
  options.argument(path, "run", experiment.run, FIELDS.run)
  if #experiment.configurations == 0 then
    refuse("%s: configurations is empty, so there is nothing to run.", path)
  end
  return experiment
end

---@class moonlab.sweep.Task A run to be done.
---@field id string
---@field parameters table<string, any>
---@field seed integer

---@param parameters table<string, any>
---@param seed integer
---@return moonlab.sweep.Task
function M.task(parameters, seed)
  return { id = system.hash(core.key(parameters)):sub(1, 16) .. "-" .. seed, parameters = parameters, seed = seed }
end

---Such as `rate = 0.1, seed = 3`.
---@param task { parameters: table<string, any>, seed: integer? }
---@return string
function M.label(task)
  local parts = {}
  for name, value in core.pairs(task.parameters) do
    parts[#parts + 1] = name .. " = " .. show.brief(value)
  end
  if task.seed then
    table.insert(parts, "seed = " .. task.seed)
  end
  return table.concat(parts, ", ")
end

---@param count number
local function check_size(count)
  if count > MOST_RUNS then
    refuse("that is %s runs, and a sweep holds at most %s. Try samples.", text.number(count), text.number(MOST_RUNS))
  end
end

---@param grid table<string, any>
---@param runs_each integer
---@return table[]
local function all_points(grid, runs_each)
  local names, count = errors.names(grid), 1.0
  for _, name in ipairs(names) do
    count = count * #grid[name]
  end
  check_size(count * runs_each)
  local points = {}
  for number = 1, math.floor(count) do
    local rest = number - 1
    points[number] = {}
    for i = #names, 1, -1 do
      local values = grid[names[i]]
      points[number][names[i]], rest = values[rest % #values + 1], rest // #values
    end
  end
  return points
end

---Each draw of each parameter has a seed of its own, so more samples only add to the earlier ones.
---@param grid table<string, any[]|fun(): any>
---@param samples integer
---@return table[]
local function drawn_points(grid, samples)
  local points, seen, repeats, draw = {}, {}, 0, 0
  while #points < samples and repeats < DRAWS_FOR_A_SAMPLE * (#points + 1) do
    local point = {}
    draw = draw + 1
    for name, values in next, grid do
      generator.seed(draw, tonumber(system.hash(name):sub(1, 15), 16))
      if type(values) == "function" then
        point[name] = values()
      else
        point[name] = values[core.random(#values)]
      end
    end
    local key = core.key(point, "p")
    repeats = seen[key] and repeats + 1 or 0
    if not seen[key] then
      points[#points + 1], seen[key] = point, true
    end
  end
  return points
end

---A run is known by its parameters, so they must come back from JSON as they are.
---@param parameters table<string, any>
---@return string key
local function storable_key(parameters)
  local encodes, stored = pcall(json.encode, parameters)
  local key = encodes and core.key(parameters, "p")
  if not (encodes and core.equal(json.decode(stored), parameters)) then
    local wording = "the parameters %s cannot be stored: %s.\nUse a name, and look it up in run."
    refuse(wording, show.brief(parameters), encodes and "their text is not UTF-8" or stored)
  end
  return key --[[@as string]]
end

---Each configuration with each point, once.
---@param experiment moonlab.sweep.Experiment
---@param points table[]
---@return table[]
local function combinations(experiment, points)
  local distinct, seen = {}, {}
  for _, configuration in ipairs(experiment.configurations) do
    for _, point in ipairs(points) do
      local parameters = core.copy(configuration)
      for name, value in next, point do
        if parameters[name] ~= nil and experiment.grid[name] then
          refuse('"%s" is both in the grid and in a configuration. Keep one.', name)
        end
        parameters[name] = value
      end
      local key = storable_key(parameters)
      if not seen[key] then
        distinct[#distinct + 1], seen[key] = parameters, true
      end
    end
  end
  return distinct
end

---The runs, a seed at a time, so that a sweep cut short has all configurations equally far.
---@param experiment moonlab.sweep.Experiment
---@param settings string[] From --set.
---@param sources moonlab.sweep.Sources
---@return moonlab.sweep.Task[]
function M.tasks(experiment, settings, sources)
  local grid, runs_each = grid_with(experiment, settings, sources), experiment.seeds * #experiment.configurations
  check_size((experiment.samples or 1) * runs_each)
  local points = experiment.samples and drawn_points(grid, experiment.samples) or all_points(grid, runs_each)
  local distinct = combinations(experiment, points)
  local tasks = {}
  for seed = 1, experiment.seeds do
    for _, parameters in ipairs(distinct) do
      tasks[#tasks + 1] = M.task(parameters, seed)
    end
  end
  return tasks
end

return M
