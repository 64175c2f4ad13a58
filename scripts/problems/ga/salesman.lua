-- The travelling salesman: the shortest round trip. The genes are the cities in the order of the visits.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local ga = require("moonlab.ga")
local options = require("moonlab.support.options")
local problems = require("moonlab.ga.problem")
local tsplib = require("moonlab.ga.tsplib")

local CITIES = options.custom(("a list of 1 to %d cities, each {x, y}"):format(tsplib.MOST_CITIES), function(cities)
  return options.list(problems.POINT).accepts(cities) and #cities > 0 and #cities <= tsplib.MOST_CITIES
end)

local OPTIONS = {
  file = options.path,
  cities = CITIES,
  size = options.integer(1, tsplib.MOST_CITIES),
  seed = options.integer(nil, nil, 1),
}

---@param size integer
---@param seed integer
---@return number[][]
local function scatter(size, seed)
  local random, cities = core.generator(seed), {}
  for i = 1, size do
    cities[i] = { random(0, 1000), random(0, 1000) }
  end
  return cities
end

---@param given? { file: string?, cities: number[][]?, size: integer?, seed: integer? }
---@return moonlab.ga.Problem
return function(given)
  local chosen = options.check("salesman", given, OPTIONS)
  if chosen.file and chosen.cities or chosen.size and (chosen.file or chosen.cities) then
    errors.raise("salesman: give just one of file, cities and size.")
  end
  local map = chosen.file and tsplib.instance(files.read(chosen.file), chosen.file)
    or { cities = chosen.cities or scatter(chosen.size or 30, chosen.seed) }
  local distances = map.distances or tsplib.distances(map.cities)

  local function length(tour)
    local total, from = 0, tour[#tour]
    for i = 1, #tour do
      local to = tour[i]
      total = total + distances[from][to]
      from = to
    end
    return total
  end

  return {
    genome = ga.permutation(#distances),
    fitness = length,
    minimize = true,
    name = map.name,
    cities = map.cities,
    distances = distances,
  }
end
