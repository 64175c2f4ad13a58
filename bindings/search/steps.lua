-- Reads a trace as steps, one for each expansion, and sets them out as a worked solution.
local algorithms = require("moonlab.search.algorithms")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local problems = require("moonlab.search.problem")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.search.Event
---@field kind "start"|"expand"|"generate"|"frontier"|"drop"|"meet"|"goal" What happened.
---@field node integer Nodes are numbered from 1 as they are made. A "frontier" has none.
---@field state any The node's state.
---@field g number The cost from the start, along the path in question.
---@field h? number The heuristic, in an informed search.
---@field f? number g + weight * h, in A* and IDA*.
---@field side? "forward"|"backward" In a bidirectional search.
---@field bound? number Of a "start" in a search that keeps no states: the limit on depth or f in this round.
---@field parent? integer Of a "generate": the node that it came from.
---@field action? any Of a "generate": what led to it.
---@field cost? number Of a "generate": the cost of that step.
---@field outcome? "new"|"better"|"reopened"|"duplicate"|"cutoff" Of a "generate": what became of it.
---@field nodes? integer[] Of a "frontier": its first nodes, in the order in which they will leave.
---@field size? integer Of a "frontier": how many nodes wait in all.

---@param problem moonlab.search.Problem
---@param event moonlab.search.Event
---@param measure? string
---@return string
local function describe(problem, event, measure)
  local value = measure and event[measure]
  return problems.label(problem, event.state) .. (value and (" (%s)"):format(text.number(value)) or "")
end

---@class moonlab.search.Step
---@field number integer Counts expansions from 1.
---@field node integer The number of the node that was expanded.
---@field state any Its state.
---@field g number Its cost from the start.
---@field h? number Its heuristic, in an informed search.
---@field f? number Its g + weight * h, in A* and IDA*.
---@field side? "forward"|"backward" In a bidirectional search.
---@field children moonlab.search.Event[] The nodes generated from now until the next expansion.
---@field frontier? any[] The first states on the frontier afterwards, in the order in which they will leave.
---@field waiting? moonlab.search.Event[] The same nodes, each with its g, h and f.
---@field frontier_size? integer How many nodes wait in all.
---@field problem moonlab.search.Problem What is searched.
---@field events? moonlab.search.Event[] From `steps`: all that happened in this step.
---@field result? moonlab.search.Result From `steps`: the result, at the last step.
local Step = kinds.define("search.Step", function(step)
  local parts = { ("%d. expand %s"):format(step.number, problems.label(step.problem, step.state)) }
  for _, name in ipairs({ "g", "h", "f" }) do
    if step[name] then
      table.insert(parts, ("%s = %s"):format(name, text.number(step[name])))
    end
  end
  if step.frontier_size then
    table.insert(parts, ("%s on the frontier"):format(text.number(step.frontier_size)))
  end
  return table.concat(parts, ", ")
end)

---A function to call with each event in turn. It returns a step when one begins, and goes on filling it in.
---@param problem moonlab.search.Problem
---@return fun(event: moonlab.search.Event): moonlab.search.Step?
function M.reader(problem)
  local waiting, count, keeps_frontier = {}, 0, true
  local step ---@type moonlab.search.Step
  return function(event)
    local kind = event.kind
    keeps_frontier = keeps_frontier and not event.bound
    if keeps_frontier and (kind == "start" or kind == "generate" and event.outcome ~= "duplicate") then
      waiting[event.node] = event
    end
    if kind == "expand" then
      count, waiting[event.node] = count + 1, nil
      step = { number = count, node = event.node, state = event.state, g = event.g, children = {}, problem = problem }
      step.h, step.f, step.side = event.h, event.f, event.side
      return setmetatable(step, Step)
    elseif kind == "generate" then
      step.children[#step.children + 1] = event
    elseif kind == "frontier" then
      step.frontier, step.waiting, step.frontier_size = {}, {}, event.size
      for i, node in ipairs(event.nodes) do
        step.frontier[i], step.waiting[i] = waiting[node].state, waiting[node]
      end
    end
  end
end

---@param result { trace?: moonlab.search.Event[], algorithm: string }
---@param method string
---@return moonlab.search.Event[]
function M.trace_of(result, method)
  if not result.trace then
    errors.raise("%s() needs a trace: search.%s(problem, { trace = true })", method, result.algorithm)
  end
  return result.trace
end

local FATES = { duplicate = " [repeat]", cutoff = " [cut off]" }
local WIDEST_CELL = 90

---What follows an expansion: the frontier, or in a search that has none, the node's successors.
---@param problem moonlab.search.Problem
---@param step moonlab.search.Step
---@param children moonlab.search.Event[]
---@param measure? string
---@return string
local function last_cell(problem, step, children, measure)
  local listed, parts, width = step.waiting or children, {}, 0
  for i, event in ipairs(listed) do
    local part = describe(problem, event, measure) .. (FATES[event.outcome] or "")
    width = width + text.width(part) + 2
    if width > WIDEST_CELL and i > 1 then
      break
    end
    parts[i] = part
  end
  local more = (step.frontier_size or #listed) - #parts
  if more > 0 then
    table.insert(parts, ("... %s more"):format(text.number(more)))
  end
  return table.concat(parts, ", ")
end

---The events that get a row, with the step of each expansion and the successors of each node.
---@param result moonlab.search.Result
---@return { event: moonlab.search.Event, step?: moonlab.search.Step, bound?: number }[]
---@return table<integer, moonlab.search.Event[]>
local function gather(result)
  local read, entries, children, bound = M.reader(result.problem), {}, {}, nil
  for _, event in ipairs(M.trace_of(result, "table")) do
    local step = read(event)
    bound = event.bound or bound
    if step or event.kind == "goal" or event.kind == "meet" then
      entries[#entries + 1] = { event = event, step = step, bound = bound }
    end
    if step then
      children[event.node] = {}
    elseif event.kind == "generate" then
      table.insert(children[event.parent], event)
    end
  end
  return entries, children
end

---@param result moonlab.search.Result
---@return string
function M.table(result)
  local entries, children = gather(result)
  local first, planner = result.trace[1], algorithms.planners[result.algorithm]
  local measure = planner and planner.ordered_by
  local header, rows = { "step" }, {}
  for _, name in ipairs({ "bound", "side", "state", "g", "h", "f" }) do
    if first and first[name] ~= nil then
      table.insert(header, name)
    end
  end
  for r, entry in ipairs(entries) do
    local event, step = entry.event, entry.step
    local cells = { step = step and step.number or event.kind, bound = entry.bound }
    cells.state = problems.label(result.problem, event.state)
    rows[r] = {}
    for c, name in ipairs(header) do
      rows[r][c] = cells[name] or event[name]
    end
    rows[r][#header + 1] = step and last_cell(result.problem, step, children[event.node], measure)
  end
  local last_column = first and first.bound and "successors" or "frontier"
  header[#header + 1] = measure and ("%s (%s)"):format(last_column, measure) or last_column
  local is_cut = rawget(result.trace, "cut")
  return text.table(header, rows) .. (is_cut and "\nThe trace was cut here: it holds at most 2,000,000 events." or "")
end

return M
