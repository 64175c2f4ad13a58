-- A Bayes net, and the names of its variables and values.
local chances = require("moonlab.prob.chances")
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local description = require("moonlab.prob.description")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.prob")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

local MOST_LINES, MOST_VALUES = 20, 6

---@param node moonlab.prob.Node
---@return string
local function values_in_words(node)
  local words = {}
  for place = 1, math.min(#node.values, MOST_VALUES) do
    words[place] = tostring(node.values[place])
  end
  return table.concat(words, ", ") .. (#node.values > MOST_VALUES and ", ..." or "")
end

---@param net moonlab.prob.Network
---@return string
local function report(net)
  local rows, arrows, numbers = {}, 0, 0
  for _, name in ipairs(net.variables) do
    local node = net._nodes[net._places[name]]
    arrows = arrows + #node.parents
    if node.role == "chance" then
      -- The last number of a row follows from the others.
      numbers = numbers + #node.chances - #node.chances // #node.values
    end
    if #rows < MOST_LINES then
      local label = node.role == "decision" and name .. " (decision)" or name
      table.insert(rows, { label, values_in_words(node), table.concat(node.parent_names, ", ") })
    end
  end
  local more = #net.variables > #rows and ("\nand %s more"):format(text.number(#net.variables - #rows)) or ""
  for _, node in ipairs(net._utilities) do
    table.insert(rows, { node.name .. " (utility)", "", table.concat(node.parent_names, ", ") })
  end
  return ("a %s of %s, with %s and %s\n%s%s"):format(
    net._utilities[1] and "decision network" or "Bayes net",
    text.count(#net.variables, "variable"),
    text.count(arrows, "arrow"),
    text.count(numbers, "free number"),
    text.table({ "variable", "values", "parents" }, rows),
    more
  )
end

---Variables, each with a table of its chances given its parents. It never changes.
---@class moonlab.prob.Network
---@field variables string[] Their names, as they were listed.
---@field rows? integer From `prob.fit`: the rows that it counted.
---@field status? string From `prob.fit`.
---@field reason? string From `prob.fit`.
---@field seconds? number From `prob.fit`.
---@field _nodes moonlab.prob.Node[]
---@field _utilities moonlab.prob.Node[]
---@field _places table<string, integer>
---@field _has_decisions boolean
local Network = kinds.define("prob.Network", report)

---@param value any
---@return boolean
function M.is_network(value)
  return kinds.of(value) == "prob.Network"
end

---@type moonlab.Parameter
M.PARAMETER = {
  "network",
  options.custom("a network from prob.network, prob.read or prob.load", M.is_network, nil, "moonlab.prob.Network"),
}

---@param entries moonlab.prob.Entry[]
---@param fail moonlab.prob.FailAt
---@param is_blank? boolean All chances are equal, for the caller to replace.
---@return moonlab.prob.Network
function M.new(entries, fail, is_blank)
  local net = { variables = {}, _nodes = {}, _utilities = {}, _places = {}, _has_decisions = false }
  for _, node in ipairs(description.nodes(entries, fail, is_blank)) do
    node.parents = {}
    for place, name in ipairs(node.parent_names) do
      node.parents[place] = net._places[name]
    end
    if node.role == "utility" then
      table.insert(net._utilities, node)
    else
      table.insert(net._nodes, node)
      net._places[node.name] = #net._nodes
      net._has_decisions = net._has_decisions or node.role == "decision"
    end
  end
  for _, entry in ipairs(entries) do
    if net._places[entry[1]] then
      table.insert(net.variables, entry[1])
    end
  end
  if #net.variables == 0 then
    fail(nil, "there are only utilities, and no variable.")
  end
  return setmetatable(net, Network)
end

---For a description written in Lua, whose parts have no lines.
---@param caller string
---@return moonlab.prob.FailAt
function M.failing(caller)
  local fail = chances.failing(caller)
  return function(_, ...)
    return fail(...)
  end
end

---A copy in which some variables have other tables.
---@param net moonlab.prob.Network
---@param tables table<integer, number[]> By the variable's place.
---@return moonlab.prob.Network
function M.with_tables(net, tables)
  local nodes = {}
  for place, node in ipairs(net._nodes) do
    nodes[place] = tables[place] and options.merge(node, { chances = tables[place] }) or node
  end
  local copy = { _nodes = nodes, _utilities = net._utilities, _places = net._places }
  copy.variables, copy._has_decisions = table.move(net.variables, 1, #net.variables, 1, {}), net._has_decisions
  return setmetatable(copy, Network)
end

local handles = setmetatable({}, { __mode = "k" })

---The network as the engines hold it. It is kept apart, so that the network itself is plain data.
---@param net moonlab.prob.Network
---@return userdata
function M.handle(net)
  handles[net] = handles[net] or native.network(net._nodes)
  return handles[net]
end

---@param caller string
---@param net moonlab.prob.Network
---@param name any
---@return integer place Among the nodes.
function M.find(caller, net, name)
  return net._places[name]
    or errors.raise("%s: there is no variable %s. %s", caller, show.brief(name), errors.suggest(name, net.variables))
end

---@param caller string
---@param net moonlab.prob.Network
---@param names any A name, or a list of them.
---@return integer[] places
function M.find_all(caller, net, names)
  if type(names) == "table" and not options.is_list(names) then
    errors.raise('%s: expected a name, or a list of names such as { "A", "B" }, got %s.', caller, show.brief(names))
  end
  local places, seen = {}, {}
  for i, name in ipairs(type(names) == "table" and names or { names or false }) do
    places[i] = M.find(caller, net, name)
    if seen[name] then
      errors.raise("%s: %s is listed twice.", caller, name)
    end
    seen[name] = true
  end
  return places
end

---Raises the first fault in the order of the names, so that the message is the same in every run.
---@param caller string
---@param net moonlab.prob.Network
---@param given table
local function explain_evidence(caller, net, given)
  for name, value in core.pairs(given) do
    if math.type(name) == "integer" then
      errors.raise("%s: evidence is written { Name = value }, and %s has no name.", caller, show.brief(value))
    end
    local node = net._nodes[M.find(caller, net, name)]
    if not node.codes[value] then
      errors.raise("%s: %s has no value %s. %s", caller, name, show.brief(value), chances.suggest(value, node.values))
    end
  end
end

---@param caller string
---@param net moonlab.prob.Network
---@param given table<string, moonlab.prob.Value>?
---@return table<integer, integer> evidence The code of each given variable, by its place.
function M.evidence(caller, net, given)
  local evidence = {}
  given = given or {}
  for name, value in next, given do
    local place = net._places[name]
    local code = place and net._nodes[place].codes[value]
    if not code then
      explain_evidence(caller, net, given)
    end
    evidence[place] = code
  end
  return evidence
end

---"Rain = true, Grass = wet", in the network's order.
---@param net moonlab.prob.Network
---@param values table<string, moonlab.prob.Value>
---@param most? integer Any more are only counted.
---@return string
function M.in_words(net, values, most)
  local words = {}
  for _, name in ipairs(net.variables) do
    if values[name] ~= nil then
      table.insert(words, ("%s = %s"):format(name, values[name]))
    end
  end
  if #words > (most or math.huge) + 1 then
    return ("%s and %d more"):format(table.concat(words, ", ", 1, most), #words - most)
  end
  return table.concat(words, ", ")
end

---Marks these variables and all that lie above them.
---@param net moonlab.prob.Network
---@param marked table<integer, any> By place. It is changed.
---@return table<integer, any> marked
function M.mark_ancestors(net, marked)
  for place = #net._nodes, 1, -1 do
    if marked[place] then
      for _, parent in ipairs(net._nodes[place].parents) do
        marked[parent] = marked[parent] or true
      end
    end
  end
  return marked
end

---@param net moonlab.prob.Network
---@param places integer[]
---@return integer[] sizes How many values each has.
function M.sizes(net, places)
  local sizes = {}
  for i, place in ipairs(places) do
    sizes[i] = #net._nodes[place].values
  end
  return sizes
end

---A node's table as a script writes it.
---@param net moonlab.prob.Network
---@param node moonlab.prob.Node
---@return any[][]
function M.rows(net, node)
  local rows, width = {}, node.role == "utility" and 1 or #node.values
  for case, codes in chances.cases(M.sizes(net, node.parents)) do
    local row = {}
    for i, parent in ipairs(node.parents) do
      row[i] = net._nodes[parent].values[codes[i]]
    end
    rows[case] = table.move(node.chances, (case - 1) * width + 1, case * width, #row + 1, row)
  end
  return rows
end

---@param net moonlab.prob.Network
---@param method string
---@param name string
---@return moonlab.prob.Node
local function node_named(net, method, name)
  return net._nodes[M.find("Network:" .. method, net, name)]
end

---The values that a variable can take.
---@param name string
---@return moonlab.prob.Value[]
function Network:values(name)
  local values = node_named(self, "values", name).values
  return table.move(values, 1, #values, 1, {})
end

---The variables with an arrow to this one.
---@param name string
---@return string[]
function Network:parents(name)
  return { table.unpack(node_named(self, "parents", name).parent_names) }
end

---The variables with an arrow from this one.
---@param name string
---@return string[]
function Network:children(name)
  local wanted, children = M.find("Network:children", self, name), {}
  for _, child in ipairs(self.variables) do
    for _, parent in ipairs(self._nodes[self._places[child]].parents) do
      if parent == wanted then
        table.insert(children, child)
      end
    end
  end
  return children
end

---One entry of a table: the chance of a value, given the parents' values.
---```lua
---print(prob.load("burglary"):chance("JohnCalls", true, { Alarm = true })) --> 0.9
---```
---@param name string
---@param value moonlab.prob.Value
---@param given? table<string, moonlab.prob.Value> It may hold other variables too.
---@return number
function Network:chance(name, value, given)
  local node, case = node_named(self, "chance", name), 0
  given = options.argument("Network:chance", "the parents' values", given, options.table({})) --[[@as table]]
  for _, place in ipairs(node.parents) do
    local parent = self._nodes[place]
    if given[parent.name] == nil then
      errors.raise("Network:chance: %s depends on %s, which has no value here.", name, parent.name)
    elseif not parent.codes[given[parent.name]] then
      explain_evidence("Network:chance", self, { [parent.name] = given[parent.name] })
    end
    case = case * #parent.values + parent.codes[given[parent.name]] - 1
  end
  if not node.codes[value] then
    errors.raise("Network:chance: %s has no value %s. %s", name, show.brief(value), chances.suggest(value, node.values))
  end
  return node.chances[case * #node.values + node.codes[value]]
end

---The network as a list that `prob.network` takes, to change and make again.
---@return moonlab.prob.Entry[]
function Network:entries()
  local entries = {}
  for place, name in ipairs(self.variables) do
    local node = self._nodes[self._places[name]]
    entries[place] = { name, parents = self:parents(name), values = self:values(name) }
    if node.role == "decision" then
      entries[place].decision = true
    else
      entries[place].table = M.rows(self, node)
    end
  end
  for _, node in ipairs(self._utilities) do
    table.insert(entries, { node.name, parents = { table.unpack(node.parent_names) }, utility = M.rows(self, node) })
  end
  return entries
end

---@param net moonlab.prob.Network
---@param node moonlab.prob.Node
---@return string
local function table_in_words(net, node)
  local header, rows = { table.unpack(node.parent_names) }, M.rows(net, node)
  local parents = table.concat(header, ", ")
  for _, row in ipairs(rows) do
    for i = 1, #header do
      row[i] = tostring(row[i])
    end
  end
  if node.role == "utility" then
    table.insert(header, node.name)
    return ("U(%s)\n%s"):format(parents, text.table(header, rows))
  end
  for _, value in ipairs(node.values) do
    table.insert(header, tostring(value))
  end
  return ("P(%s%s)\n%s"):format(node.name, parents ~= "" and " | " .. parents or "", text.table(header, rows))
end

---A variable's table as text; without a name, every table.
---@param name? string
---@return string
function Network:table(name)
  if name ~= nil then
    return table_in_words(self, node_named(self, "table", name))
  end
  local parts = {}
  for _, variable in ipairs(self.variables) do
    if self._nodes[self._places[variable]].role == "chance" then
      table.insert(parts, self:table(variable))
    end
  end
  for _, node in ipairs(self._utilities) do
    table.insert(parts, table_in_words(self, node))
  end
  return table.concat(parts, "\n\n")
end

---Writes a BIF file, packed if the path ends in .gz. Its values are read back as strings.
---@param path string
function Network:write(path)
  require("moonlab.prob.bif").write(self, options.argument("Network:write", "the path", path, options.path))
end

Network.sample = declare.call({
  name = "prob.Network:sample",
  help = "Draws a dataset, with a column for each variable. The last is its target. A decision is drawn at random.",
  example = 'print(#prob.load("sprinkler"):sample(100)) --> 100',
  takes = { { "count", options.integer(0, 0x7FFFFFFF) } },
  options = { seed = options.seed },
  gives = "moonlab.Dataset",
  run = function(net, rows, chosen)
    return require("moonlab.prob.datasets").sample(net, rows, chosen)
  end,
})

return M
