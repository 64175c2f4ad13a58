-- Checks a problem, and turns it into the flat lists that the engines read. Variables and constraints are numbered,
-- and a value is known by its place in its domain.
local constraints = require("moonlab.csp.constraints")
local core = require("moonlab.native.core")
local domains = require("moonlab.csp.domains")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

---A constraint problem: a value is wanted for each variable, such that every constraint holds.
---@class moonlab.csp.Problem
---@field domains table<moonlab.csp.Name, any[]> The values that each variable may take, in the order to try them.
---@field constraints moonlab.csp.Constraint[]
---@field variables? moonlab.csp.Name[] Their listed order. Without it, numbers come first and then the alphabet.
---@field show? fun(assignment: table): string Writes out a solution, or a part of one.
---@field board? moonlab.csp.Board Pictures then show a grid, and not the constraint graph.
---@field positions? table<moonlab.csp.Name, number[]> Where each variable stands in that graph, as { x, y }.

---@class moonlab.csp.Board
---@field columns integer
---@field rows integer
---@field place fun(variable: any, value: any): integer, integer, string The column, the row and the text of a value.
---@field box? integer Squares of this many cells a side are shaded in turn.
---@field column_names? string[]
---@field row_names? string[]

---A test function, and then the values of each of its variables.
---@alias moonlab.csp.Relation table

---@class moonlab.csp.Model
---@field caller string
---@field names moonlab.csp.Name[]
---@field numbers table<moonlab.csp.Name, integer>
---@field domains moonlab.csp.Domain[]
---@field domain_numbers integer[] By variable.
---@field constraints moonlab.csp.Constraint[]
---@field sizes integer[] By constraint.
---@field members integer[] The variables of all constraints, end to end.
---@field details table<integer, table> Of any constraint but a plain all-different: see native/model.c.
---@field relations moonlab.csp.Relation[]
---@field relation_numbers table A tree, by the function and then each domain.
---@field keys table<any, number>
---@field keys_by_content table<any, number>
---@field last_key integer

local FIELDS = {
  domains = options.table(),
  constraints = options.table(),
  variables = options.list(options.any()),
  show = options.func(),
}

local EXAMPLE = '{ "WA", "SA", test = function(wa, sa) return wa ~= sa end }'

-- A sum of fractions may be off by this share of its terms, for each term.
local ROUNDING = 2 ^ -51

---@param value any
---@return string
local function brief(value)
  return require("moonlab.support.show").brief(value)
end

---@param model moonlab.csp.Model
---@param variable integer
---@return moonlab.csp.Domain
function M.domain_of(model, variable)
  return model.domains[model.domain_numbers[variable]]
end

---@param model moonlab.csp.Model
---@param index integer
---@param format string
---@param ... any
local function refuse(model, index, format, ...)
  errors.raise("%s: constraint %d %s", model.caller, index, format:format(...))
end

---@param model moonlab.csp.Model
---@param index integer
---@param name any
---@return integer variable
local function number_of(model, index, name)
  return model.numbers[name] or domains.refuse_name(model, "constraint " .. index, name)
end

---@param model moonlab.csp.Model
---@param index integer
---@param constraint moonlab.csp.Constraint
---@param last_use table<integer, integer> By variable.
local function add_members(model, index, constraint, last_use)
  local members, numbers, before = model.members, model.numbers, #model.members
  for i = 1, #constraint do
    local variable = numbers[constraint[i]] or number_of(model, index, constraint[i])
    if last_use[variable] == index then
      refuse(model, index, "names %s twice.", brief(constraint[i]))
    end
    members[before + i], last_use[variable] = variable, index
  end
  model.sizes[index] = #constraint
end

---@param model moonlab.csp.Model
---@param index integer
---@param variable integer
---@param place? integer Of a value that will not do.
---@param needs string
local function refuse_value(model, index, variable, place, needs)
  if place then
    local value = M.domain_of(model, variable).values[place]
    local size = type(value) == "number" and math.abs(value) > constraints.LARGEST and " up to 2^50" or ""
    refuse(model, index, "needs %s%s, and the domain of %s holds %s.", needs, size, brief(model.names[variable]),
      brief(value))
  end
end

---@param model moonlab.csp.Model
---@param index integer
---@param constraint moonlab.csp.Constraint
local function add_offsets(model, index, constraint)
  local offsets = constraint.offsets
  if type(offsets) ~= "table" or #offsets ~= #constraint then
    refuse(model, index, "must have one offset for each of its variables.")
  end
  for _, name in ipairs(constraint) do
    local domain = M.domain_of(model, model.numbers[name])
    refuse_value(model, index, model.numbers[name], domain.unusual or domain.fraction, "whole numbers for its offsets")
  end
  model.details[index] = { kind = "different", amounts = offsets }
end

---The variables of a sum, each once, with the total among them if it is one.
---@param model moonlab.csp.Model
---@param index integer
---@param sum moonlab.csp.Constraint
---@return integer[] variables
---@return number[] weights
local function terms_of(model, index, sum)
  local variables, weights, places = {}, {}, {}
  local function add(name, weight)
    local variable = number_of(model, index, name)
    if not places[variable] then
      table.insert(variables, variable)
      places[variable] = #variables
    end
    weights[places[variable]] = (weights[places[variable]] or 0) + weight
  end
  for i, name in ipairs(sum) do
    add(name, sum.weights and sum.weights[i] or 1)
  end
  if type(sum.total) == "string" then
    add(sum.total, -1)
  elseif #variables == 0 and model.names[1] then
    add(model.names[1], 0) -- an empty sum is 0, and the engine needs a variable to say so
  end
  return variables, weights
end

---@param model moonlab.csp.Model
---@param index integer
---@param sum moonlab.csp.Constraint
local function add_sum(model, index, sum)
  local has_weights = sum.weights == nil or constraints.WEIGHTS.accepts(sum.weights) and #sum.weights == #sum
  if not (constraints.RELATION.accepts(sum.relation) and constraints.TOTAL.accepts(sum.total) and has_weights) then
    refuse(model, index, "is no sum as csp.sum makes it.")
  end
  local variables, weights = terms_of(model, index, sum)
  local total = type(sum.total) == "number" and sum.total or 0 --[[@as number]]
  local size, is_whole = math.abs(total) + 0.0, total % 1 == 0
  for i, variable in ipairs(variables) do
    local domain = M.domain_of(model, variable)
    if weights[i] ~= 0 then
      refuse_value(model, index, variable, domain.unusual, "numbers to add")
      size = size + math.abs(weights[i] + 0.0) * domain.largest
      is_whole = is_whole and weights[i] % 1 == 0 and not domain.fraction
    end
  end
  if #variables == 0 then
    refuse(model, index, "is a sum, in a problem with no variables.")
  elseif size > 4 * constraints.LARGEST then
    refuse(model, index, "can come to %.3g, and sums are exact only up to 2^52. Write it as a test.", size)
  end
  local slack = is_whole and 0 or math.max(size * (#variables + 4) * ROUNDING, 1e-300)
  local margin = is_whole and 1 or slack -- by which a strict inequality must hold
  local least = { ["=="] = total - slack, [">="] = total - slack, [">"] = total + margin }
  local most = { ["=="] = total + slack, ["<="] = total + slack, ["<"] = total - margin }
  model.details[index] = { kind = "sum", amounts = weights, least = least[sum.relation], most = most[sum.relation] }
  model.sizes[index] = #variables
  table.move(variables, 1, #variables, #model.members + 1, model.members)
end

---A test with the wrong parameters would seldom raise, and would give wrong answers.
---@param model moonlab.csp.Model
---@param index integer
---@param constraint moonlab.csp.Constraint
local function check_parameters(model, index, constraint)
  local shape = debug.getinfo(constraint.test, "u")
  if shape.nparams > #constraint or shape.nparams == 1 and #constraint > 1 and not shape.isvararg then
    refuse(model, index, "names %s, and its test has %s. The test gets one value for each name, as in\n  %s",
      text.count(#constraint, "variable"), text.count(shape.nparams, "parameter"),
      EXAMPLE)
  end
end

---Constraints with one test and the same domains share a relation, and so the test's answers.
---@param model moonlab.csp.Model
---@param index integer
---@param constraint moonlab.csp.Constraint
local function add_test(model, index, constraint)
  local node = model.relation_numbers
  for i = 0, #constraint do
    local branch = i == 0 and constraint.test or model.domain_numbers[model.numbers[constraint[i]]]
    node[branch] = node[branch] or {}
    node = node[branch]
  end
  if not node.details then
    check_parameters(model, index, constraint)
    local relation = { constraint = index }
    table.insert(relation, constraint.test)
    for _, name in ipairs(constraint) do
      table.insert(relation, M.domain_of(model, model.numbers[name]).values)
    end
    table.insert(model.relations, relation)
    node.details = { kind = "test", relation = #model.relations }
  end
  model.details[index] = node.details
end

---Raises for whatever is no constraint.
---@param model moonlab.csp.Model
---@param index integer
---@param constraint any
local function explain(model, index, constraint)
  if type(constraint) ~= "table" then
    refuse(model, index, "is %s. It must come from csp.different or csp.sum, or be written as\n  %s",
      constraint == nil and "nil" or "a " .. type(constraint), EXAMPLE)
  end
  for key, value in core.pairs(constraint) do
    if type(value) == "function" and key ~= "test" then
      refuse(model, index, "has a function that is not called test. Write it as\n  %s", EXAMPLE)
    elseif type(value) == "table" and key == 1 then
      refuse(model, index, "begins with a list. Add each constraint by itself, with its names first:\n  %s", EXAMPLE)
    end
  end
  if type(constraint.test) ~= "function" then
    refuse(model, index, "has no function as its test. Write it as\n  %s", EXAMPLE)
  end
  refuse(model, index, "must begin with the names of its variables, in quotes and with no gaps:\n  %s", EXAMPLE)
end

---@param constraint table
---@return boolean
local function is_test(constraint)
  local count = 0
  for key in next, constraint do
    if math.type(key) then
      count = count + 1
      if constraint[count] == nil then
        return false
      end
    end
  end
  return type(constraint.test) == "function" and count > 0 and type(constraint[1]) ~= "table"
end

---@param model moonlab.csp.Model
---@param list table
local function read_constraints(model, list)
  local index, last_use = 0, {}
  if list.kind or list.test then
    errors.raise("%s: constraints must be a list of constraints. Put { } around this one.", model.caller)
  end
  for key in next, list do
    index = index + 1
    local constraint = list[index]
    if constraint == nil and type(key) ~= "number" then
      errors.raise("%s: constraints must be a list, and it has the key %s.", model.caller, brief(key))
    elseif type(constraint) ~= "table" then
      explain(model, index, constraint)
    elseif constraint.kind == "sum" then
      add_sum(model, index, constraint)
    elseif constraint.kind == "different" then
      add_members(model, index, constraint, last_use)
      if constraint.offsets then
        add_offsets(model, index, constraint)
      end
    elseif is_test(constraint) then
      add_members(model, index, constraint, last_use)
      add_test(model, index, constraint)
    else
      explain(model, index, constraint)
    end
    model.constraints[index] = constraint
  end
end

---@param caller string
---@param problem moonlab.csp.Problem
---@return moonlab.csp.Model
function M.read(caller, problem)
  local fields = options.fields(caller, "problem", problem, FIELDS, { "domains", "constraints" })
  ---@type moonlab.csp.Model
  local model = {
    caller = caller,
    names = {},
    numbers = {},
    domains = {},
    domain_numbers = {},
    constraints = {},
    sizes = {},
    members = {},
    details = {},
    relations = {},
    relation_numbers = {},
    keys = {},
    keys_by_content = {},
    last_key = 2 * constraints.LARGEST,
  }
  domains.read(model, fields.domains, fields.variables)
  read_constraints(model, fields.constraints)
  return model
end

---@param model moonlab.csp.Model
---@param places integer[] By variable.
---@return table assignment
function M.assignment(model, places)
  local assignment, names, lists, numbers = {}, model.names, model.domains, model.domain_numbers
  for variable = 1, #places do
    assignment[names[variable]] = lists[numbers[variable]].values[places[variable]]
  end
  return assignment
end

---@param model moonlab.csp.Model
---@param assignment table
---@param noun string What the user calls it.
---@return integer[] places By variable; 0 for one that has no value.
function M.places(model, assignment, noun)
  local places, by_key = {}, {}
  for variable = 1, #model.names do
    places[variable] = 0
  end
  for name, value in core.pairs(assignment) do
    local variable = model.numbers[name] or domains.refuse_name(model, noun, name)
    local domain = M.domain_of(model, variable)
    if not by_key[domain] then
      by_key[domain] = {}
      for place, key in ipairs(domain.keys) do
        by_key[domain][key] = place
      end
    end
    places[variable] = value == value and by_key[domain][domains.key_of(model, value)]
    if not places[variable] then
      local words = {}
      for place, other in ipairs(domain.values) do
        words[place] = constraints.word(other)
      end
      errors.raise("%s: %s gives %s the value %s, which is not in its domain. %s", model.caller, noun, brief(name),
        brief(value), errors.suggest(value, words))
    end
  end
  return places
end

return M
