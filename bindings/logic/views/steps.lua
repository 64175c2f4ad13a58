-- The methods of inference, and the wumpus world's agent, a step at a time.
local caves = require("moonlab.logic.puzzles.cave")
local graphs = require("moonlab.logic.views.graphs")
local grids = require("moonlab.logic.views.grids")
local options = require("moonlab.support.options")
local palette = require("moonlab.plot.palette")
local puzzles = require("moonlab.logic.views.puzzles")
local results = require("moonlab.logic.propositional.results")
local text = require("moonlab.support.text")
local worked = require("moonlab.logic.propositional.worked")
local writing = require("moonlab.logic.propositional.writing")

local M = {}

local RECENT_ROWS, MOST_CLAUSES = 8, 2500

---A graph as it stands after an event, in the layout of the whole.
---@param whole table
---@param restyle fun(node: table) Changes a copy.
---@param clause? integer Its edges stand out.
---@return table picture
local function graph_at(whole, restyle, clause)
  whole.layout = whole.layout or {}
  local picture = options.merge(whole, { nodes = {}, edges = {} })
  for place, node in ipairs(whole.nodes) do
    picture.nodes[place] = options.merge(node)
    restyle(picture.nodes[place])
  end
  for place, edge in ipairs(whole.edges) do
    local style = clause and edge.clause == clause and { colour = palette.BLUE, thickness = 2.4 } or nil
    picture.edges[place] = options.merge(edge, style, { hidden = picture.nodes[edge.to].hidden })
  end
  return picture
end

---@param whole table
---@param index integer
---@return table picture
local function grown_to(whole, index)
  return graph_at(whole, function(node)
    node.hidden, node.strong = node.step > index, node.step == index
  end)
end

---What gives the values of the symbols after an event. It must be asked in order.
---@param trace moonlab.logic.Inferred[]
---@return fun(index: integer): moonlab.logic.Model
local function replay(trace)
  local model, by_depth, done = {}, {}, 0
  return function(index)
    for i = done + 1, index do
      local event = trace[i]
      if event.value ~= nil then
        while event.depth and #by_depth >= event.depth do
          model[table.remove(by_depth)] = nil
        end
        model[event.symbol] = event.value
        if event.depth then
          table.insert(by_depth, event.symbol)
        end
      end
    end
    done = index
    return model
  end
end

---@param result any
---@param model moonlab.logic.Model
---@param marked? integer
---@return any[][] rows
local function clauses_left(result, model, marked)
  local rows = {}
  for number, clause in ipairs(result.clauses) do
    local left, holds = {}, false
    for _, literal in ipairs(clause) do
      local symbol, value = writing.split(literal)
      if model[symbol] == nil then
        table.insert(left, literal)
      elseif model[symbol] == value then
        holds = true
      end
    end
    if not holds or #result.clauses <= 20 then
      table.insert(rows, { tostring(clause), holds and "true" or writing.clause(left), marked = number == marked })
    end
  end
  return rows
end

---For each method, what fills in the step for the event at an index.
---@type table<string, fun(result: any, most: integer): fun(step: table, index: integer)>
local PAINTERS = {}

function PAINTERS.dpll(result, most)
  local whole, model_at = graphs.search(result, most), replay(result.trace)
  return function(step, index)
    step.picture = grown_to(whole, index)
    if #result.clauses <= MOST_CLAUSES then
      step.header = { "clause", "what is left" }
      step.rows = clauses_left(result, model_at(index), result.trace[index].clause)
    end
  end
end

function PAINTERS.resolution(result, most)
  local whole = graphs.derivation(result, result.trace, 1, most)
  whole.sideways = true
  return function(step, index)
    step.picture = grown_to(whole, index)
  end
end

function PAINTERS.forward(result, most)
  local whole = graphs.rules(result, most)
  return function(step, index)
    local event = result.trace[index]
    step.picture = graph_at(whole, function(node)
      if not node.known or node.known > index then
        node.fill = nil
      end
      node.strong = node.symbol == (event.symbol or "the query")
    end, event.clause)
  end
end

PAINTERS.backward = PAINTERS.forward

function PAINTERS.walksat(result)
  local model_at, clauses = replay(result.trace), table.move(result.clauses, 1, MOST_CLAUSES, 1, {})
  return function(step, index)
    step.picture = grids.clause_values(clauses, options.merge(model_at(index)))
  end
end

function PAINTERS.table(result)
  return function(step, index)
    step.picture = grids.model(result.trace[index].model, result._symbols)
  end
end

---@param result any
---@param settings table
---@return integer?
---@return function?
function M.Entailment(result, settings)
  if not (result.trace and result.trace[1]) then
    return nil
  end
  local header, tell = worked.METHODS[result.method](result)
  local told = {}
  for index, event in ipairs(result.trace) do
    local row, sentence = tell(event, index)
    if row then
      table.insert(told, { row = row, sentence = sentence, index = index })
    end
  end
  if #told == 0 then
    return nil
  end
  local paint = PAINTERS[result.method](result, settings.nodes)
  return #told + 1,
    function(number)
      local last = math.min(number, #told)
      local step = { header = header, rows = {}, sentence = told[last].sentence }
      for i = math.max(1, last - RECENT_ROWS + 1), last do
        table.insert(step.rows, options.merge(told[i].row, { marked = i == number }))
      end
      paint(step, told[last].index)
      if number > #told then
        local model = result.model or result.counterexample
        local values = model and (" The model: %s."):format(writing.model(model, result._symbols)) or ""
        step.sentence = ("The result: %s.%s"):format(results.verdict(result), values)
      end
      return step
    end
end

M.Satisfaction = M.Entailment

local CONTENTS = { P = "a pit", ["~P"] = "no pit", W = "the wumpus", ["~W"] = "no wumpus" }

local ACTIONS = {
  start = "The agent starts in %s",
  go = "It goes to %s, which it has proved safe",
  risk = "Nothing is safe, so it takes a risk in %s",
  shoot = "It shoots the wumpus, which must be in %s",
}

---@param run moonlab.logic.Exploration
---@return integer
---@return function
function M.Exploration(run)
  return #run.steps,
    function(number)
      local step, rows = run.steps[number], {}
      local sentence = (ACTIONS[step.action] or "It walks back to %s"):format(caves.name(step.square))
      sentence = sentence .. (step.felt[1] and (", and feels a %s."):format(text.series(step.felt, "and a")) or ".")
      for i, literal in ipairs(step.proved) do
        local negated, letter, square = literal:match("^(~?)(%u)(.*)")
        local thing = CONTENTS[negated .. letter]
        rows[i] = { literal, ("%s in %s"):format(thing, square) }
      end
      return {
        sentence = number == #run.steps and sentence .. " " .. tostring(run) or sentence,
        picture = puzzles.knowledge(run, number),
        header = rows[1] and { "now proved", "meaning" },
        rows = rows,
      }
    end
end

return M
