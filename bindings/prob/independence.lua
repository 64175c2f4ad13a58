-- d-separation: what the arrows alone say about independence.
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local network = require("moonlab.prob.network")
local options = require("moonlab.support.options")

local CALLER = "prob.independent"

local paths = setmetatable({}, { __mode = "k" })

---The names along an active path. It prints with its arrows, as A -> C <- B, and has a picture.
---@class moonlab.prob.Path
---@field [integer] string
local Path = kinds.define("prob.Path", function(path)
  local net, words = paths[path] and paths[path].network, { path[1] }
  for i = 2, #path do
    local arrow = net and " <- " or ", "
    for _, parent in ipairs(net and net:parents(path[i]) or {}) do
      if parent == path[i - 1] then
        arrow = " -> "
      end
    end
    words[i] = arrow .. path[i]
  end
  return table.concat(words)
end)

---@param places integer[]
---@return table<integer, boolean>
local function set_of(places)
  local set = {}
  for _, place in ipairs(places) do
    set[place] = true
  end
  return set
end

---@param net moonlab.prob.Network
---@return integer[][]
local function children_of(net)
  local children = {}
  for place, node in ipairs(net._nodes) do
    children[place] = {}
    for _, parent in ipairs(node.parents) do
      table.insert(children[parent], place)
    end
  end
  return children
end

---A breadth-first search, whose state is a variable and whether the path came to it along an arrow.
---@param net moonlab.prob.Network
---@param sources integer[]
---@param is_goal table<integer, boolean>
---@param is_given table<integer, boolean>
---@return table? visit The last of a shortest active path. Each has its `place`, and the visit `before` it.
local function search_active_path(net, sources, is_goal, is_given)
  local children, opens_collider = children_of(net), network.mark_ancestors(net, options.merge(is_given))
  local queue, seen = {}, { [true] = {}, [false] = {} }
  local function reach(places, along_arrow, before)
    for _, place in ipairs(places) do
      if not seen[along_arrow][place] then
        seen[along_arrow][place] = true
        table.insert(queue, { place = place, along_arrow = along_arrow, before = before })
      end
    end
  end
  reach(sources, false, nil)
  for _, visit in ipairs(queue) do
    local place = visit.place
    if is_goal[place] and not is_given[place] then
      return visit
    end
    if not is_given[place] then
      reach(children[place], true, visit)
    end
    -- A path that came along an arrow and leaves against one makes this variable a collider.
    local is_collider = visit.along_arrow
    if (is_collider and opens_collider[place]) or (not is_collider and not is_given[place]) then
      reach(net._nodes[place].parents, false, visit)
    end
  end
  return nil
end

local VARIABLES = options.either(options.string(), options.list(options.string()))

declare.call({
  name = CALLER,
  help = "Whether the arrows alone make two variables independent, given some others: d-separation.\n"
    .. "If not, it also gives a shortest active path between them.",
  example = 'local net = prob.load("burglary")\n'
    .. 'print(prob.independent(net, "Burglary", "Earthquake")) --> true\n'
    .. 'local _, path = prob.independent(net, "Burglary", "Earthquake", { given = { "JohnCalls" } })\n'
    .. "print(path) --> Burglary -> Alarm <- Earthquake",
  takes = { network.PARAMETER, { "first", VARIABLES, "A name, or a list." }, { "second", VARIABLES } },
  options = {
    given = options.either(options.string(), options.table()):describe("The names of the variables that are known."),
  },
  gives = "boolean independent\nmoonlab.prob.Path? path",
  run = function(net, first, second, chosen)
    local given = chosen.given or {}
    if type(given) == "table" and not options.is_list(given) then
      network.evidence(CALLER, net, given)
      given = errors.names(given)
    end
    local is_given, is_goal =
      set_of(network.find_all(CALLER, net, given)), set_of(network.find_all(CALLER, net, second))
    local visit, path = search_active_path(net, network.find_all(CALLER, net, first), is_goal, is_given), {}
    if not visit then
      return true
    end
    while visit do
      table.insert(path, 1, net._nodes[visit.place].name)
      visit = visit.before
    end
    paths[path] = { network = net, is_given = is_given }
    return false, setmetatable(path, Path)
  end,
})

-- A path is a plain list, so what its picture needs is kept here.
return { paths = paths }
