-- The result of a run with several objectives.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local genomes = require("moonlab.ga.genomes")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local results = require("moonlab.ga.result")
local text = require("moonlab.support.text")

local M = {}

local MOST_REPORTED, WIDEST_GENES = 10, 60

---@class moonlab.ga.Member
---@field genes any[]
---@field fitness number[] One for each objective.

---@param result moonlab.ga.Front
---@return string[]
function M.objective_names(result)
  local names = {}
  for i = 1, #result.front[1].fitness do
    names[i] = (result.problem.objectives or {})[i] or ("objective " .. i)
  end
  return names
end

---@param result moonlab.ga.Front
---@param count integer Of evenly spaced members, which include both ends.
---@return string
local function front_table(result, count)
  local header, rows, front = M.objective_names(result), {}, result.front
  table.insert(header, "genes")
  for i = 1, count do
    local member = front[results.spaced(front, count, i)]
    local genes = result.problem.show and tostring(result.problem.show(member.genes))
      or genomes.text(result.genome, member.genes)
    rows[i] = { table.unpack(member.fitness) }
    table.insert(rows[i], text.cut(genes, WIDEST_GENES))
  end
  return text.table(header, rows)
end

---@class moonlab.ga.Front: moonlab.Outcome
---@field front moonlab.ga.Member[] The members that no other dominates, from the best in the first objective down.
---@field evaluations integer Calls of the fitness.
---@field generations integer Bred after the first population.
---@field reason "generations"|"evaluations"|"callback"|"seconds" What ended the run.
---@field history moonlab.ga.Record[] The first entry is the first population.
---@field trace? moonlab.ga.Event[]
---@field method string
---@field problem moonlab.ga.Problem
---@field genome moonlab.ga.Genome The one that the problem had then.
---@field minimize boolean|boolean[]
---@field compiled boolean Whether the fitness ran as native code.
---@field why? string Why it did not.
local Front = kinds.define("ga.Front", function(result)
  local count = math.min(#result.front, MOST_REPORTED)
  local which = count < #result.front and (", of which these are %d"):format(count) or ""
  local size = ("The front has %s%s:"):format(text.count(#result.front, "member"), which)
  return ("%s\n%s\n%s"):format(results.ending(result), size, front_table(result, count))
end)

---The run as a worked solution: with a trace, one generation in full, and then the history and the whole front.
---@return string
function Front:table()
  return require("moonlab.ga.account").text(self) .. "\n\n" .. front_table(self, #self.front)
end

---@param result moonlab.ga.Front
---@param objective integer
---@return boolean
local function is_minimized(result, objective)
  if type(result.minimize) == "table" then
    return result.minimize[objective]
  end
  return result.minimize == true
end

---Whether the box from the origin to `outer` holds that to `inner`, in their first dimensions.
---@param outer number[]
---@param inner number[]
---@param dimensions integer
---@return boolean
local function holds(outer, inner, dimensions)
  for i = 1, dimensions do
    if outer[i] < inner[i] then
      return false
    end
  end
  return true
end

---The corners with one more, and without any whose box lies inside another's.
---@param corners number[][]
---@param new number[]
---@param dimensions integer
---@return number[][]
local function with_corner(corners, new, dimensions)
  local kept = { new }
  for _, corner in ipairs(corners) do
    if holds(corner, new, dimensions) then
      return corners
    elseif not holds(new, corner, dimensions) then
      table.insert(kept, corner)
    end
  end
  return kept
end

---The volume of the union of the boxes from the origin to each corner, in their first dimensions. This is the method
---of While, Bradstreet and Barone (2012): from the tallest box down, each adds its height times that part of its base
---which no taller one covers.
---@param corners number[][] They are sorted in place.
---@param dimensions integer
---@return number
local function volume(corners, dimensions)
  core.sort(corners, function(a, b)
    return a[dimensions] > b[dimensions]
  end)
  if dimensions == 1 then
    return corners[1] and corners[1][1] or 0.0
  end
  local total, taller = 0.0, {}
  for _, corner in ipairs(corners) do
    local base, overlaps = 1.0, {}
    for i = 1, dimensions - 1 do
      base = base * corner[i]
    end
    for _, other in ipairs(taller) do
      local overlap = {}
      for i = 1, dimensions - 1 do
        overlap[i] = math.min(corner[i], other[i])
      end
      overlaps = with_corner(overlaps, overlap, dimensions - 1)
    end
    total = total + corner[dimensions] * (base - volume(overlaps, dimensions - 1))
    taller = with_corner(taller, corner, dimensions - 1)
  end
  return total
end

---The usual measure of a front: the area, or volume, that it dominates, up to a point that is bad in every objective.
---More is better.
---@param reference number[] That point.
---@return number
function Front:hypervolume(reference)
  options.argument("hypervolume", "the reference point", reference, options.list(options.number()))
  local dimensions, corners = #self.front[1].fitness, {}
  if #reference ~= dimensions then
    errors.raise("hypervolume: the point has %s, for %d objectives.", text.count(#reference, "number"), dimensions)
  end
  for _, member in ipairs(self.front) do
    local corner = {}
    for i, value in ipairs(member.fitness) do
      local sign = is_minimized(self, i) and -1 or 1
      corner[i] = math.max(0, sign * (value + 0.0 - reference[i]))
    end
    if math.min(table.unpack(corner)) > 0 then
      if math.max(table.unpack(corner)) == math.huge then
        return math.huge
      end
      table.insert(corners, corner)
    end
  end
  return volume(corners, dimensions)
end

---Puts the front in order, with one member for each point of it.
---@param result table From the engine.
---@return moonlab.ga.Front
function M.new(result)
  core.sort(result.front, function(a, b)
    for i, value in ipairs(a.fitness) do
      if value ~= b.fitness[i] then
        return (value < b.fitness[i]) == is_minimized(result, i)
      end
    end
    return false
  end)
  local distinct = {}
  for i, member in ipairs(result.front) do
    if i == 1 or not core.equal(member.fitness, result.front[i - 1].fitness) then
      table.insert(distinct, member)
    end
  end
  result.front = distinct
  return setmetatable(result, Front)
end

return M
