-- A search, an expansion at a time.
local explored = require("moonlab.search.views.explored")
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.plot.nodes")
local problems = require("moonlab.search.problem")
local text = require("moonlab.support.text")

local M = {}

local MOST_NAMED = 6

---@param problem moonlab.search.Problem
---@param event moonlab.search.Event
---@return string
local function name_of(problem, event)
  return nodes.words(problems.label(problem, event.state), 40)
end

---@param problem moonlab.search.Problem
---@param events moonlab.search.Event[]
---@return string
local function listed(problem, events)
  local names = {}
  for i = 1, math.min(#events, MOST_NAMED) do
    names[i] = name_of(problem, events[i])
  end
  if #events > MOST_NAMED then
    table.insert(names, ("%d more"):format(#events - MOST_NAMED))
  end
  return text.series(names, "and")
end

local OUTCOMES = { "new", "better", "reopened", "duplicate", "cutoff" }
local WORDING = {
  new = " It adds %s to the frontier.",
  better = " It finds a cheaper way to %s.",
  reopened = " It finds a cheaper way to %s, and reopens it.",
  duplicate = " It leaves out %s, met before.",
  cutoff = " It leaves out %s, past the bound.",
}
-- Depth-first search takes the newest way to a waiting state, whatever that costs.
local DEPTH_FIRST_WORDING = { better = " It moves %s to the front of the frontier." }
-- A search that keeps only its path has no frontier, and may go back up before it finds a new node.
local PATH_WORDING = { new = " It goes on to %s." }

---@class moonlab.search.Expansion
---@field event? moonlab.search.Event The expansion itself; none before the first.
---@field children table<string, moonlab.search.Event[]> By their outcomes.
---@field frontier integer[] The nodes that wait afterwards.

---Reads the trace only as far as it is asked, since a page shows only the first steps.
---@param trace moonlab.search.Event[]
---@param scores table<integer, moonlab.search.Event> Kept up to date with the event that gave each node its g.
---@return fun(): moonlab.search.Expansion next
local function expansions_in(trace, scores)
  local at = 1
  return function()
    local expansion = { children = {}, frontier = {} }
    if trace[at].kind == "expand" then
      expansion.event, at = trace[at], at + 1
    end
    while trace[at] and trace[at].kind ~= "expand" do
      local event = trace[at]
      if event.kind == "start" then
        scores[event.node] = event
        if not expansion.event then
          table.insert(expansion.frontier, event.node)
        end
      elseif event.kind == "generate" then
        expansion.children[event.outcome] = expansion.children[event.outcome] or {}
        table.insert(expansion.children[event.outcome], event)
        if event.outcome ~= "duplicate" then
          scores[event.node] = event
        end
      elseif event.kind == "frontier" then
        expansion.frontier = event.nodes
      end
      at = at + 1
    end
    return expansion
  end
end

---@param result table
---@return string
local function ending(result)
  if result.status == "solved" then
    return ("A goal is reached. The plan has %s and costs %s."):format(
      text.count(#result.actions, "step"),
      text.number(result.cost)
    )
  elseif result.status == "limit" then
    return "The search stops at its limit."
  elseif result.iterations then
    return "Every path has been tried, so there is no plan."
  end
  return "The frontier is empty, so there is no plan."
end

---@param result table
---@param expansion moonlab.search.Expansion
---@return string
local function sentence_of(result, expansion)
  local keeps_only_path = result.iterations ~= nil
  if not expansion.event then
    return keeps_only_path and "The path begins with the start." or "The frontier begins with the start."
  end
  local wording = WORDING
  if keeps_only_path then
    wording = PATH_WORDING
  elseif result.algorithm == "dfs" then
    wording = DEPTH_FIRST_WORDING
  end
  local sentence = ("The search expands %s."):format(name_of(result.problem, expansion.event))
  for _, outcome in ipairs(OUTCOMES) do
    local children = expansion.children[outcome]
    if children then
      sentence = sentence .. (wording[outcome] or WORDING[outcome]):format(listed(result.problem, children))
    end
  end
  return sentence
end

---@param result table
---@param most integer Nodes.
---@param scores table<integer, moonlab.search.Event>
---@return fun(step: integer, expanded: any): table picture_after
---@return table last The picture at the end.
local function pictures_of(result, most, scores)
  local graph, problem = explored.graph_of(result), result.problem
  if kinds.of(problem.map) == "search.Map" then
    local standings = explored.standings_on(graph, problem.map)
    return explored.map_steps(graph, problem), explored.map_picture(problem.map, problem, standings, result.states)
  end
  local part = explored.part_of(graph, problem, most)
  local last = explored.graph_picture(part)
  last.layout = {}
  require("moonlab.plot.pictures").figure(last) -- the last labels are the longest, so they fix the layout
  return function(step)
    local picture = explored.graph_picture(part, step, scores)
    picture.layout = last.layout
    return picture
  end, last
end

---@param result table
---@param picture table
---@return moonlab.plot.Step
local function last_step(result, picture)
  local rows = {}
  for i, action in ipairs(result.actions or {}) do
    rows[i] = { i, nodes.words(action, 40) }
  end
  return { sentence = ending(result), picture = picture, caption = "Plan", header = { "step", "action" }, rows = rows }
end

---@param result table
---@param settings table
---@return integer?
---@return function?
function M.Result(result, settings)
  if not result.trace then
    return nil
  end
  local count, scores, names = #result.order + 2, {}, {}
  local next_expansion = expansions_in(result.trace, scores)
  local picture_after, last_picture = pictures_of(result, settings.nodes, scores)
  local header = { "state" }
  for _, score in ipairs({ "g", "h", "f" }) do
    if result.trace[1][score] then
      table.insert(header, score)
    end
  end
  local function step_at(index)
    if index == count then
      return last_step(result, last_picture)
    end
    local expansion, rows = next_expansion(), {}
    for i, node in ipairs(expansion.frontier) do
      local event = scores[node]
      names[node] = names[node] or name_of(result.problem, event)
      rows[i] = { names[node], event.g, event.h, event.f, marked = i == 1 }
    end
    return {
      sentence = sentence_of(result, expansion),
      picture = picture_after(index - 1, expansion.event and expansion.event.state),
      caption = "Frontier, next first",
      header = header,
      rows = rows,
    }
  end
  return count, step_at
end

return M
