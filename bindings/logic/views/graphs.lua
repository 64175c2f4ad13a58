-- Proofs and searches of propositional logic as graphs. A node that an event makes has that event's place as `step`.
local figures = require("moonlab.plot.figure")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local writing = require("moonlab.logic.propositional.writing")

local M = {}

local LONGEST = 30

M.TRUE, M.FALSE = palette.tint(palette.GREEN, 0.35), palette.tint(palette.RED, 0.3)
M.CHOSEN, M.DENIED = palette.tint(palette.BLUE), palette.tint(palette.ORANGE, 0.35)

---@param label any
---@param fill? integer
---@param step? integer
---@return table
local function node(label, fill, step)
  return { lines = { figures.label(tostring(label), LONGEST) }, fill = fill, step = step }
end

---@param picture table
---@param total integer
---@return table picture
local function with_cut_note(picture, total)
  picture.note = total > #picture.nodes and nodes.cut_note(#picture.nodes, total) or nil
  return picture
end

---@param result any
---@param step moonlab.logic.Inferred
---@param index integer
---@return table
local function derived_node(result, step, index)
  local is_denial = step.sentence and step.sentence == result._denial
  if not step.literals then
    local label = step.symbol or (is_denial and "query: " .. result.query or "false")
    return node(label, is_denial and M.DENIED or (#step.from == 0 and M.CHOSEN or nil), index)
  elseif #step.literals == 0 then
    return node("(empty)", M.FALSE, index)
  end
  return node(step.literals, is_denial and M.DENIED or (step.sentence and M.CHOSEN), index)
end

---Lines of a proof, or events of resolution, each below its premises.
---@param result any
---@param steps moonlab.logic.Inferred[]
---@param first integer
---@param most integer
---@return table picture
function M.derivation(result, steps, first, most)
  local picture = { form = "graph", nodes = {}, edges = {}, unordered = true }
  for index = first, math.min(#steps, first + most - 1) do
    table.insert(picture.nodes, derived_node(result, steps[index], index))
    for _, premise in ipairs(steps[index].from or {}) do
      if premise >= first then
        table.insert(picture.edges, { from = premise - first + 1, to = #picture.nodes })
      end
    end
  end
  picture.keys = { { name = "given", colour = M.CHOSEN, kind = "boxes" } }
  if result._denial then
    local name = result.method == "resolution" and "the query, denied" or "the query"
    table.insert(picture.keys, { name = name, colour = M.DENIED, kind = "boxes" })
  end
  return with_cut_note(picture, #steps)
end

---DPLL's tree, with a node for each event.
---@param result any
---@param most integer
---@return table picture
function M.search(result, most)
  local picture, path = { form = "graph", nodes = { node("start", nil, 0) }, edges = {} }, { [0] = 1 }
  for index = 1, math.min(#result.trace, most - 1) do
    local event = result.trace[index]
    local drawn, parent
    if event.kind == "conflict" then
      drawn, parent = node(result.clauses[event.clause], M.FALSE, index), path[event.depth]
      nodes.annotate(drawn, "is false")
    else
      local is_forced = event.kind == "unit" or event.kind == "pure"
      drawn = node(("%s = %s"):format(event.symbol, event.value), not is_forced and M.CHOSEN or nil, index)
      parent, path[event.depth] = path[event.depth - 1], index + 1
      if is_forced then
        nodes.annotate(drawn, event.kind)
      end
    end
    if index == #result.trace and not result.trace.cut and (result.model or result.counterexample) then
      drawn.fill = M.TRUE
    end
    picture.nodes[index + 1], picture.edges[index] = drawn, { from = parent, to = index + 1 }
  end
  return with_cut_note(picture, #result.trace + 1)
end

---The AND-OR graph of Horn clauses. A symbol's node has `symbol`, and `known`, the step that proves it. A rule's edges
---have `clause`.
---@param result any
---@param most integer
---@return table picture
function M.rules(result, most)
  local picture, places = { form = "graph", nodes = {}, edges = {}, unordered = true }, {}
  local function add(drawn)
    table.insert(picture.nodes, drawn)
    return #picture.nodes
  end
  local function place_of(symbol)
    places[symbol] = places[symbol] or add(node(symbol))
    picture.nodes[places[symbol]].symbol = symbol
    return places[symbol]
  end
  local function conclusion_of(clause)
    return select(2, writing.rule_parts(clause)) or (clause.sentence == result._denial and "the query" or "false")
  end
  for number, clause in ipairs(result.clauses) do
    if #picture.nodes + #clause + 2 > most then
      picture.note = nodes.cut_note(#picture.nodes)
      break
    end
    local premises, target = writing.rule_parts(clause), place_of(conclusion_of(clause))
    if #premises > 1 then
      local joint = add({ lines = { "&" }, stroke = palette.FAINT, ink = palette.SOFT })
      table.insert(picture.edges, { from = joint, to = target, clause = number })
      target = joint
    end
    for _, premise in ipairs(premises) do
      table.insert(picture.edges, { from = place_of(premise), to = target, clause = number, plain = #premises > 1 })
    end
  end
  for index, event in ipairs(result.trace) do
    local proved = event.kind == "infer" and picture.nodes[places[conclusion_of(result.clauses[event.clause])]]
    if proved then
      proved.known, proved.fill = index, M.TRUE
    end
  end
  picture.keys = { { name = "proved", colour = M.TRUE, kind = "boxes" } }
  return picture
end

---@param sentence moonlab.logic.Sentence
---@param most integer
---@return table picture
function M.syntax(sentence, most)
  local picture, parts = { form = "graph", nodes = {}, edges = {} }, { sentence }
  for place, part in ipairs(parts) do
    local is_compound = type(part) == "table"
    picture.nodes[place] = node(is_compound and part.connective or part, is_compound and M.CHOSEN or nil)
    for _, inner in ipairs(is_compound and part or {}) do
      if #parts == most then
        picture.note = nodes.cut_note(most)
        break
      end
      table.insert(parts, inner)
      table.insert(picture.edges, { from = place, to = #parts, plain = true })
    end
  end
  return picture
end

return M
