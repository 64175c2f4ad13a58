-- A small computation, set out with each value and gradient.
local chain = require("moonlab.tensor.chain")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.tensor")
local printing = require("moonlab.tensor.printing")
local text = require("moonlab.support.text")

local M = {}

local MOST_NODES = 500

---@class moonlab.tensor.Node
---@field name string The tensor's own; or v1, v2 and so on; or a constant's number.
---@field formula? string Such as "x * y", for a result.
---@field inputs integer[] Their places among the nodes.
---@field value moonlab.tensor.Tensor
---@field gradient? moonlab.tensor.Tensor Nil for a constant.

---One use of the chain rule.
---@class moonlab.tensor.Event
---@field from integer The place of a result.
---@field to integer That of one of its inputs.
---@field slope? number Of the result by the input, when both are one number.
---@field share moonlab.tensor.Tensor What the input gets: the result's gradient times that slope.
---@field total moonlab.tensor.Tensor The input's gradient so far.

---It prints each value and gradient. `plot.show` draws it, and a page from `plot.save` steps through it.
---@class moonlab.tensor.Graph
---@field nodes moonlab.tensor.Node[] In the order in which they were computed.
---@field trace moonlab.tensor.Event[] The way back.
local Graph = kinds.define("tensor.Graph", function(graph)
  local rows = {}
  for _, node in ipairs(graph.nodes) do
    if not M.is_literal(node) then
      local gradient = node.gradient and M.cell(node.gradient)
      table.insert(rows, { node.name, node.formula, M.cell(node.value), gradient })
    end
  end
  return text.table({ "node", "formula", "value", "gradient" }, rows)
end)

---A number that was written into a formula, and so needs no line of its own.
---@param node moonlab.tensor.Node
---@return boolean
function M.is_literal(node)
  return not node.gradient and node.name == printing.brief(node.value)
end

---@param x moonlab.tensor.Tensor
---@return number|string
function M.cell(x)
  return x.size == 1 and x:number() or printing.brief(x)
end

---The way back as a worked solution, with a row for each use of the chain rule.
---@return string
function Graph:table()
  local rows = {}
  for i, event in ipairs(self.trace) do
    local from, to = self.nodes[event.from], self.nodes[event.to]
    local result = ("%s = %s"):format(from.name, from.formula)
    rows[i] = { result, M.cell(from.gradient), to.name, event.slope, M.cell(event.share), M.cell(event.total) }
  end
  return text.table({ "from", "its gradient", "to", "slope", "passes on", "total" }, rows)
end

---@param operation string
---@param names string[]
---@return string
local function formula(operation, names)
  if operation == "negate" then
    return "-" .. names[1]
  elseif #operation == 1 then
    return ("%s %s %s"):format(names[1], operation, names[2])
  end
  return ("%s(%s)"):format(operation, table.concat(names, ", "))
end

---@param links moonlab.tensor.Link[]
---@param places table<moonlab.tensor.Link, integer>
---@return moonlab.tensor.Node[]
local function nodes_of(links, places)
  local nodes, taken, unnamed = {}, {}, 0
  for _, link in ipairs(links) do
    taken[link.tensor.name or ""] = true
  end
  local function new_name()
    repeat
      unnamed = unnamed + 1
    until not taken["v" .. unnamed]
    return "v" .. unnamed
  end
  for place, link in ipairs(links) do
    local x, inputs, names = link.tensor, {}, {}
    local is_constant = not link.gradient and #x.shape == 0
    local name = x.name or is_constant and printing.brief(x) or new_name()
    for side, input in ipairs(link.inputs) do
      inputs[side], names[side] = places[input], nodes[places[input]].name
    end
    nodes[place] = { name = name, inputs = inputs, value = x:detach(), gradient = link.gradient }
    nodes[place].formula = link.operation and formula(link.operation, names)
  end
  return nodes
end

---@param last any
---@return moonlab.tensor.Graph
function M.of(last)
  native.check_loss("tensor.graph", last)
  local links, places, trace = chain.links(last, MOST_NODES), {}, {}
  if not links then
    return errors.raise("tensor.graph: this was computed from more than %d tensors, which is the most.", MOST_NODES)
  end
  for place, link in ipairs(links) do
    places[link] = place
  end
  chain.send_back(links, function(result, side, share)
    local input = result.inputs[side]
    local event = { from = places[result], to = places[input], share = share, total = input.gradient }
    if result.tensor.size == 1 and share.size == 1 then
      local one = native.progression("tensor.graph", result.tensor.shape, { first = 1 })
      event.slope = native.pass_back(result.tensor, one)[side]:number()
    end
    table.insert(trace, event)
  end)
  return setmetatable({ nodes = nodes_of(links, places), trace = trace }, Graph)
end

return M
