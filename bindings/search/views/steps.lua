-- A search, an expansion at a time.
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.plot.nodes")
local things = require("moonlab.search.views")
local text = require("moonlab.support.text")

local M = {}

local MOST_NAMED = 6

---@param node table
---@return string
local function name_of(node)
  return nodes.words(node.label, 40)
end

---@param names string[]
---@return string
local function listed(names)
  local shown = table.move(names, 1, math.min(#names, MOST_NAMED), 1, {})
  shown[#shown + 1] = #names > MOST_NAMED and ("%d more"):format(#names - MOST_NAMED) or nil
  return text.series(shown, "and")
end

local OUTCOMES = {
  { "new", " It adds %s to the frontier." },
  { "better", " It finds a cheaper way to %s." },
  { "reopened", " It finds a cheaper way to %s, and reopens it." },
  { "duplicate", " It leaves out %s, met before." },
  { "cutoff", " It leaves out %s, past the bound." },
}

---For each expansion: its node, its children by outcome, the events that gave nodes their g, and the frontier after it.
---@param result table
---@param graph table
---@return table[]
local function expansions_of(result, graph)
  local expansions = { [0] = { children = {}, scored = {} } }
  for _, event in ipairs(result.trace) do
    local current = expansions[#expansions]
    if event.kind == "start" or (event.kind == "generate" and event.outcome ~= "duplicate" and event.node) then
      table.insert(current.scored, event)
    end
    if event.kind == "expand" then
      expansions[#expansions + 1] = { node = graph.nodes[event.node], children = {}, scored = {} }
    elseif event.kind == "generate" then
      current.children[event.outcome] = current.children[event.outcome] or {}
      table.insert(current.children[event.outcome], event)
    elseif event.kind == "frontier" then
      current.frontier = event
    end
  end
  return expansions
end

---@param result table
---@return string
local function ending(result)
  if result.status == "solved" then
    return ("A goal is reached. The plan has %s and costs %s."):format(
      text.count(#result.actions, "step"),
      text.number(result.cost)
    )
  end
  return result.status == "unsolvable" and "The frontier is empty, so there is no plan."
    or "The search stops at its limit."
end

---@param result table
---@param settings table
---@return integer?
---@return function?
function M.Result(result, settings)
  if not result.trace then
    return nil
  end
  local graph, problem, layout = result:graph(), result.problem, {}
  local expansions, scores, replayed = expansions_of(result, graph), {}, 0
  local function picture_after(step)
    if kinds.of(problem.map) == "search.Map" then
      return things.map_picture(
        problem.map,
        problem,
        things.standings_on(graph, problem.map, step),
        not step and result.states or nil
      )
    end
    local picture = things.graph_picture(graph, problem, settings.nodes, step, step and scores)
    picture.layout = layout
    return picture
  end
  require("moonlab.plot.pictures").figure(picture_after(nil)) -- the last labels are the longest, so they fix the layout

  return #expansions + 2,
    function(index)
      local expansion = expansions[index - 1]
      if not expansion then
        local rows = {}
        for i, action in ipairs(result.actions or {}) do
          rows[i] = { i, nodes.words(action, 40) }
        end
        return {
          sentence = ending(result),
          picture = picture_after(nil),
          caption = "Plan",
          header = { "step", "action" },
          rows = rows,
        }
      end
      while replayed < index do
        for _, event in ipairs(expansions[replayed].scored) do
          scores[event.node] = event
        end
        replayed = replayed + 1
      end
      local sentence = expansion.node and ("The search expands %s."):format(name_of(expansion.node))
        or "The frontier begins with the start."
      for _, outcome in ipairs(OUTCOMES) do
        local names = {}
        for i, event in ipairs(expansion.children[outcome[1]] or {}) do
          names[i] =
            nodes.words(problem.show and tostring(problem.show(event.state)):gsub("\n", " / ") or event.state, 40)
        end
        sentence = sentence .. (names[1] and outcome[2]:format(listed(names)) or "")
      end
      local rows, informed = {}, graph.nodes[1].h ~= nil
      for i, id in ipairs(expansion.frontier and expansion.frontier.nodes or {}) do
        local node = graph.nodes[id]
        rows[i] = { name_of(node), scores[id].g, scores[id].h, scores[id].f, marked = i == 1 }
      end
      local header = informed and { "state", "g", "h", "f" } or { "state", "g" }
      return {
        sentence = sentence,
        picture = picture_after(index - 1),
        caption = "Frontier, next first",
        header = header,
        rows = rows,
      }
    end
end

return M
