-- From a network as it is written, in Lua or in a file, to its nodes, with each mistake explained.
local chances = require("moonlab.prob.chances")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.prob")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

---One variable of a network, as a script writes it.
---@class moonlab.prob.Entry
---@field [1] string Its name.
---@field parents? string[] What it depends on. Of a decision: what is known when it is made.
---@field values? moonlab.prob.Value[] By default true and false.
---@field table? any[][]|function Rows, each the parents' values and then the chances; or a function that gives these.
---@field default? number[] The chances of every row that `table` leaves out.
---@field decision? boolean You choose its value, so it has no table.
---@field utility? any[][]|function It is no variable, but a payoff. A row is the parents' values and then a number.

---@class moonlab.prob.Node
---@field name string
---@field values moonlab.prob.Value[]
---@field codes table<moonlab.prob.Value, integer>
---@field parent_names string[]
---@field parents integer[] Their places among the nodes.
---@field chances number[] The rows, one after another. Of a utility: its payoffs.
---@field role "chance"|"decision"|"utility"

---Raises about a part of the description: an entry or a row. A file's reader adds the line.
---@alias moonlab.prob.FailAt fun(part: any, format: string, ...: any): any

local FIELDS = { "decision", "default", "parents", "table", "utility", "values" }
local NAMES, BOOLEANS = options.list(options.string()), { true, false }

---@param entry any
---@param number integer
---@param fail moonlab.prob.FailAt
local function check_entry(entry, number, fail)
  if type(entry) ~= "table" or type(entry[1]) ~= "string" or entry[1] == "" then
    local form = '{ "Rain", table = { { 0.2 } } }'
    fail(entry, "variable %d must begin with its name, as in %s, got %s.", number, form, show.brief(entry))
  end
  for _, field in ipairs(errors.names(entry)) do
    if errors.nearest(field, FIELDS, 0) ~= field then
      fail(entry, '%s has "%s", which means nothing here. %s', entry[1], field, errors.suggest(field, FIELDS))
    end
  end
  if entry[2] ~= nil then
    fail(
      entry,
      "%s has %s after its name. Write parents = { ... } and table = { ... }.",
      entry[1],
      show.brief(entry[2])
    )
  elseif entry.parents ~= nil and not NAMES.accepts(entry.parents) then
    fail(entry, "the parents of %s must be a list of names, got %s.", entry[1], show.brief(entry.parents))
  elseif entry.utility and (entry.table or entry.values or entry.decision or entry.default) then
    fail(entry, "%s is a utility, so it has only parents and utility.", entry[1])
  elseif entry.decision and (entry.table or entry.default) then
    fail(entry, "%s is a decision, so it has no table.", entry[1])
  end
end

---@param entry moonlab.prob.Entry
---@param fail moonlab.prob.FailAt
---@return table node It has no chances yet.
local function outline(entry, fail)
  local node = { name = entry[1], parent_names = table.move(entry.parents or {}, 1, #(entry.parents or {}), 1, {}) }
  node.role = entry.utility and "utility" or entry.decision and "decision" or "chance"
  node.values, node.codes = chances.values(entry.values or BOOLEANS, "the values of " .. node.name, function(...)
    fail(entry, ...)
  end)
  return node
end

---"Rain = true, Wind = "none"", as a script would write them.
---@param parents table[]
---@param codes integer[]
---@return string
local function case_in_words(parents, codes)
  local words = {}
  for place, parent in ipairs(parents) do
    words[place] = ("%s = %s"):format(parent.name, show.brief(parent.values[codes[place]]))
  end
  return table.concat(words, ", ")
end

---Fills one node's table.
---@class (private) moonlab.prob.Filling
---@field node table
---@field entry moonlab.prob.Entry
---@field parents table[]
---@field width integer The numbers in a row.
---@field fail moonlab.prob.FailAt

---@param filling moonlab.prob.Filling
---@param row any[]
---@return string
local function row_in_words(filling, row)
  local codes = {}
  for place, parent in ipairs(filling.parents) do
    codes[place] = parent.codes[row[place]]
  end
  local whose = "the row of " .. filling.node.name
  return codes[1] and ("%s for %s"):format(whose, case_in_words(filling.parents, codes)) or whose
end

---@param filling moonlab.prob.Filling
---@param row any
local function explain_length(filling, row)
  local node, numbers = filling.node, "the chance of true"
  if node.role == "utility" then
    numbers = "one payoff"
  elseif filling.entry.values then
    numbers = ("%s, one for each of its values"):format(text.count(#node.values, "chance"))
  end
  local before = #node.parent_names > 0 and ("a value of %s, and then "):format(text.series(node.parent_names, "and"))
  local hint = type(row) ~= "table" and "\nA table is a list of rows, even when it has only one: { { 0.2 } }." or ""
  filling.fail(row, "a row of %s must have %s%s, got %s.%s", node.name, before or "", numbers, show.brief(row), hint)
end

---@param filling moonlab.prob.Filling
---@param row any
local function put_row(filling, row)
  local node, parents, width, case = filling.node, filling.parents, filling.width, 0
  local given = type(row) == "table" and #row - #parents
  -- A variable that is true or false needs only the chance of true.
  local is_short = given == 1 and width == 2 and node.values[1] == true and node.values[2] == false
  if given ~= width and not is_short then
    explain_length(filling, row)
  end
  for place, parent in ipairs(parents) do
    local code = parent.codes[row[place]]
    if not code then
      local wrong, advice = show.brief(row[place]), chances.suggest(row[place], parent.values)
      filling.fail(row, "a row of %s has %s for %s, which has no such value. %s", node.name, wrong, parent.name, advice)
    end
    case = case * #parent.values + code - 1
  end
  local first, numbers = case * width + 1, node.chances
  if numbers[first] then
    filling.fail(row, "%s stands twice.", row_in_words(filling, row))
  end
  table.move(row, #parents + 1, #row, first, numbers)
  local fault
  if node.role ~= "utility" then
    if is_short then
      numbers[first + 1] = type(numbers[first]) == "number" and 1 - numbers[first]
    end
    fault = chances.check_and_scale(numbers, first, first + width - 1)
  elseif not chances.is_finite(numbers[first]) then
    fault = ("has %s where a payoff belongs"):format(show.brief(numbers[first]))
  end
  if fault then
    filling.fail(row, "%s %s.", row_in_words(filling, row), fault)
  end
end

---The row for a case that has none yet, from the entry's function or its default.
---@param filling moonlab.prob.Filling
---@param codes integer[]
---@param rule any
---@return any[] row
local function made_row(filling, codes, rule)
  local row = {}
  local numbers = filling.entry.default --[[@as any]]
  for place, parent in ipairs(filling.parents) do
    row[place] = parent.values[codes[place]]
  end
  if type(rule) == "function" then
    numbers = { rule(table.unpack(row)) }
    numbers = type(numbers[1]) == "table" and numbers[1] or numbers
  elseif type(numbers) == "number" then
    numbers = { numbers }
  elseif type(numbers) ~= "table" then
    local case = codes[1] and " for " .. case_in_words(filling.parents, codes) or ""
    filling.fail(filling.entry, "the table of %s has no row%s.", filling.node.name, case)
  end
  return table.move(numbers, 1, #numbers, #row + 1, row)
end

---@param filling moonlab.prob.Filling
local function fill_rows(filling)
  local node, entry, sizes = filling.node, filling.entry, {}
  local rule = entry.utility or entry.table or entry.default and {}
  if rule == nil then
    filling.fail(entry, "%s has no table. Write one, or learn it from a dataset with prob.fit.", node.name)
  elseif options.is_list(rule) then
    for _, row in ipairs(rule --[[@as table]]) do
      put_row(filling, row)
    end
  elseif type(rule) ~= "function" then
    filling.fail(entry, "the table of %s must be a list of rows, or a function, got %s.", node.name, show.brief(rule))
  end
  for place, parent in ipairs(filling.parents) do
    sizes[place] = #parent.values
  end
  for case, codes in chances.cases(sizes) do
    if not node.chances[(case - 1) * filling.width + 1] then
      put_row(filling, made_row(filling, codes, rule))
    end
  end
end

---@param node table
---@param by_name table<string, table>
---@param fail moonlab.prob.Fail
---@return table[]
local function parents_of(node, by_name, fail)
  local parents, seen = {}, {}
  for place, name in ipairs(node.parent_names) do
    if not by_name[name] then
      local advice = errors.suggest(name, errors.names(by_name))
      fail('%s has the parent "%s", and there is no such variable. %s', node.name, name, advice)
    elseif seen[name] then
      fail("%s has the parent %s twice.", node.name, name)
    elseif by_name[name].role == "utility" then
      fail("%s is a utility, so it cannot be a parent of %s.", name, node.name)
    end
    parents[place], seen[name] = by_name[name], true
  end
  return parents
end

---The nodes in their own order, except that each comes after its parents.
---@param nodes table[]
---@param parents table<table, table[]>
---@param fail_for fun(node: table): moonlab.prob.Fail
---@return table[]
local function parents_first(nodes, parents, fail_for)
  local sorted, places = {}, {}
  for _, root in ipairs(nodes) do
    local path, depths, visited = places[root] and {} or { root }, { [root] = 1 }, {}
    while #path > 0 do
      local node = path[#path] --[[@as table]]
      visited[node] = (visited[node] or 0) + 1
      local parent = parents[node][visited[node]]
      if not parent then
        table.insert(sorted, table.remove(path))
        places[node] = #sorted
      elseif depths[parent] and not places[parent] then
        local names = { parent.name }
        for depth = #path, depths[parent], -1 do
          table.insert(names, path[depth].name)
        end
        fail_for(node)("the arrows go round in a cycle: %s. Take one of them out.", table.concat(names, " -> "))
      elseif not places[parent] then
        table.insert(path, parent)
        depths[parent] = #path
      end
    end
  end
  return sorted
end

---@param entries any
---@param fail moonlab.prob.FailAt
local function check_entries(entries, fail)
  if not options.is_list(entries) or #entries == 0 then
    fail(nil, 'give a list of variables, such as { { "Rain", table = { { 0.2 } } } }, got %s.', show.brief(entries))
  elseif #entries > native.MOST_VARIABLES then
    fail(nil, "there are %s variables, and the most is %s.", text.number(#entries), text.number(native.MOST_VARIABLES))
  end
  for number = 1, #entries do
    check_entry(entries[number], number, fail)
  end
end

---@param entries moonlab.prob.Entry[]
---@param fail moonlab.prob.FailAt
---@param is_blank? boolean Tables are not read, and all their chances are equal.
---@return table[] nodes Each comes after its parents. None has `parents` yet.
function M.nodes(entries, fail, is_blank)
  check_entries(entries, fail)
  local nodes, by_name, entry_of, parents = {}, {}, {}, {}
  local function fail_for(node)
    return function(...)
      return fail(entry_of[node], ...)
    end
  end
  for number, entry in ipairs(entries) do
    if by_name[entry[1]] then
      fail(entry, "there are two variables named %s.", entry[1])
    end
    nodes[number] = outline(entry, fail)
    by_name[entry[1]], entry_of[nodes[number]] = nodes[number], entry
  end
  for _, node in ipairs(nodes) do
    parents[node] = parents_of(node, by_name, fail_for(node))
  end
  local sorted, sizes, total = parents_first(nodes, parents, fail_for), {}, 0
  for _, node in ipairs(nodes) do
    local size = node.role == "utility" and 1.0 or #node.values + 0.0
    for _, parent in ipairs(parents[node]) do
      size = size * #parent.values
    end
    sizes[node], total = size, total + size
    if total > native.MOST_ENTRIES then
      local wording =
        "the table of %s would have %s entries, and all tables together may have %s. Give it fewer parents."
      fail_for(node)(wording, node.name, text.number(size), text.number(native.MOST_ENTRIES))
    end
  end
  for _, node in ipairs(nodes) do
    local width = node.role == "utility" and 1 or #node.values
    local is_uniform = node.role == "decision" or (is_blank and node.role == "chance")
    node.chances = {}
    for place = 1, math.floor(sizes[node]) do
      -- False marks an entry that no row has filled yet.
      node.chances[place] = is_uniform and 1 / width or false
    end
    if not is_uniform then
      fill_rows({ node = node, entry = entry_of[node], parents = parents[node], width = width, fail = fail })
    end
  end
  return sorted
end

return M
