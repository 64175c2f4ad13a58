-- Arc consistency and forward checking, on five variables.
local csp = require("moonlab.csp")
local draws = require("moonlab.exercises.draws")
local figures = require("moonlab.plot.figure")
local palette = require("moonlab.plot.palette")

local NAMES = { "A", "B", "C", "D", "E" }

-- Two triangles side by side, with a third between them. No two edges cross.
local PLACES = { { 60, 150 }, { 170, 45 }, { 280, 150 }, { 390, 45 }, { 500, 150 } }
local LINKS = { { 1, 2 }, { 1, 3 }, { 2, 3 }, { 2, 4 }, { 3, 4 }, { 3, 5 }, { 4, 5 } }
local RADIUS, CONSTRAINTS, ORDERINGS = 16, 6, 2

local TASK = "Each variable takes one of the values beside it, and each line is a constraint. Begin each part from the "
  .. "domains that are shown."
local ARCS = "(a) Make the problem arc consistent. The values that are left:"
local FORWARD = "(b) Search with forward checking. Take the variable with the fewest values left, or in a tie the "
  .. "first in the alphabet, and try its values from the smallest. List every assignment, and mark with * those "
  .. "that are taken back:"

---@param a integer
---@param b integer
---@return boolean
local function is_less(a, b)
  return a < b
end

---@param random moonlab.exercises.Random
---@return moonlab.csp.Problem
local function draw_problem(random)
  local names, links = draws.shuffle(random, { table.unpack(NAMES) }), draws.shuffle(random, { table.unpack(LINKS) })
  local problem = { domains = {}, constraints = {}, positions = {} }
  for place, name in ipairs(names) do
    local values = { table.unpack(draws.numbers(random, 4), 1, random(2, 3)) }
    table.sort(values)
    problem.domains[name], problem.positions[name] = values, PLACES[place]
  end
  for i = 1, CONSTRAINTS do
    local ends = draws.shuffle(random, { names[links[i][1]], names[links[i][2]] })
    local ordering = { ends[1], ends[2], test = is_less, name = ends[1] .. " < " .. ends[2] }
    table.sort(ends)
    problem.constraints[i] = i <= ORDERINGS and ordering or csp.different(ends, { name = ends[1] .. " ≠ " .. ends[2] })
  end
  table.sort(problem.constraints, function(a, b) return a.name < b.name end)
  return problem
end

---@param values integer[]
---@return string
local function as_set(values)
  return "{" .. table.concat(values, ", ") .. "}"
end

---@param domains table<moonlab.csp.Name, any[]>
---@return string words
---@return integer count Of all the values.
local function listed(domains)
  local parts, count = {}, 0
  for i, name in ipairs(NAMES) do
    parts[i], count = name .. " " .. as_set(domains[name]), count + #domains[name]
  end
  return table.concat(parts, "  "), count
end

---@param problem moonlab.csp.Problem
---@return moonlab.exercises.Block
local function picture(problem)
  local figure, places, words = figures.new(560, 200), problem.positions or {}, {}
  for i, constraint in ipairs(problem.constraints) do
    local from, to = places[constraint[1]], places[constraint[2]]
    local x, y = (from[1] + to[1]) / 2, (from[2] + to[2]) / 2
    figure:path({ from[1], from[2], to[1], to[2] }, { stroke = palette.SOFT, thickness = 1.3 })
    figure:box(x - 24, y - 10, 48, 20, { fill = palette.PAPER })
    figure:text(x, y, constraint.name, { anchor = 0.5 })
    words[i] = constraint.name
  end
  for _, name in ipairs(NAMES) do
    local x, y = table.unpack(places[name])
    figure:marker(x, y, RADIUS, { fill = palette.PAPER, stroke = palette.INK, thickness = 1.2 })
    figure:text(x, y, name, { anchor = 0.5, bold = true })
    figure:text(x, y + (y < 95 and -30 or 30), as_set(problem.domains[name]), { anchor = 0.5, fill = palette.BLUE })
  end
  local instead = ("domains:     %s\nconstraints: %s"):format(listed(problem.domains), table.concat(words, ", "))
  return { figure = figure, instead = instead }
end

---@param result moonlab.csp.Result
---@return string
local function assignments_of(result)
  local made, standing = {}, {}
  for _, event in ipairs(result.trace) do
    if event.kind == "assign" then
      table.insert(made, ("%s = %d"):format(event.variable, event.value))
      table.insert(standing, #made)
    elseif event.kind == "backtrack" then
      local place = table.remove(standing)
      made[place] = made[place] .. "*"
    end
  end
  return table.concat(made, ", ")
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise?
return function(random)
  local problem = draw_problem(random)
  local search = csp.solve(problem, { inference = "forward", order = "mrv", trace = true })
  if not search.solution or search.backtracks < 2 or search.backtracks > 4 then
    return nil
  end
  local arcs = csp.ac3(problem, { trace = true })
  local left, count = listed(arcs.domains)
  -- Some arc must be due a second time, and some choice must be left.
  if arcs.revisions == 2 * CONSTRAINTS or count == #NAMES or select(2, listed(problem.domains)) - count < 3 then
    return nil
  end
  local drawn = picture(problem)
  return {
    title = "Constraints",
    sheet = { TASK, drawn, { ask = ARCS }, { ask = FORWARD } },
    key = {
      drawn,
      { ask = ARCS, answer = left },
      { listing = arcs:table() },
      { ask = FORWARD, answer = assignments_of(search) },
      { listing = search:table() },
    },
  }
end
