-- Worked solutions of questions to a Bayes net, from their traces.
local answers = require("moonlab.prob.answers")
local chances = require("moonlab.prob.chances")
local events = require("moonlab.prob.events")
local network = require("moonlab.prob.network")
local text = require("moonlab.support.text")

local M = {}

local MOST_ROWS = 64

---@param event table
---@return string name Such as "f3(Alarm, Burglary)".
function M.factor_name(event)
  return ("f%d(%s)"):format(event.factor, table.concat(event.variables, ", "))
end

---@param net moonlab.prob.Network
---@param event table
---@return string[] header
---@return any[][] rows None for a factor that is too large to show.
function M.factor_table(net, event)
  local header, rows = { table.unpack(event.variables) }, {}
  local places = network.find_all("table", net, event.variables)
  table.insert(header, "f" .. event.factor)
  if event.size <= MOST_ROWS then
    for case, codes in chances.cases(network.sizes(net, places)) do
      rows[case] = { [#header] = event.entries[case] }
      for i, place in ipairs(places) do
        rows[case][i] = tostring(net._nodes[place].values[codes[i]])
      end
    end
  end
  return header, rows
end

---@param result table
---@param name string
---@return string words Such as "P(JohnCalls = true | Alarm)".
function M.table_name(result, name)
  local words = { name, table.unpack(result._network:parents(name)) }
  for i, variable in ipairs(words) do
    if result.given[variable] ~= nil then
      words[i] = ("%s = %s"):format(variable, result.given[variable])
    end
  end
  return ("P(%s%s)"):format(words[1], words[2] and " | " .. table.concat(words, ", ", 2) or "")
end

---How a factor came about.
---@param result table
---@param event table
---@return string
function M.factor_sentence(result, event)
  if event.kind == "table" then
    return ("%s = %s"):format(M.factor_name(event), M.table_name(result, event.variable))
  end
  local operands = {}
  for i, operand in ipairs(event.operands) do
    operands[i] = "f" .. operand
  end
  local product = operands[1] and table.concat(operands, " × ") or "1"
  if event.kind == "product" then
    return ("Multiply what is left: %s = %s"):format(M.factor_name(event), product)
  end
  local form = event.kind == "sum" and "Sum out %s: %s = the sum over %s of %s"
    or "Maximise out %s: %s = the most over %s of %s"
  return form:format(event.variable, M.factor_name(event), event.variable, product)
end

---@param result table
---@return string[] names Of the variables whose tables were used, parents first.
function M.relevant(result)
  local names = {}
  for i, place in ipairs(result._relevant) do
    names[i] = result._network._nodes[place].name
  end
  return names
end

---@param result table
---@return string? sentence
local function left_out(result)
  if #result.trace == 0 then
    return nil
  end
  local is_used, names = {}, {}
  for _, name in ipairs(M.relevant(result)) do
    is_used[name] = true
  end
  for _, name in ipairs(result._network.variables) do
    if not is_used[name] then
      table.insert(names, name)
    end
  end
  return names[1] and ("Left out, as their tables cannot change the answer: %s."):format(table.concat(names, ", "))
end

---@param result table
---@param parts string[]
local function add_factors(result, parts)
  for _, event in ipairs(result.trace) do
    local header, rows = M.factor_table(result._network, event)
    local body = rows[1] and text.table(header, rows) or ("(%s entries)"):format(text.number(event.size))
    table.insert(parts, M.factor_sentence(result, event) .. "\n" .. body)
  end
end

---@param result table
---@param event table
---@param names string[]
---@return any[] cells What follows the values in the row of a term or a sample.
local function last_cells(result, event, names)
  if event.kind == "term" then
    local factors = {}
    for i, name in ipairs(names) do
      factors[i] = text.number(event.chances[name])
    end
    return { table.concat(factors, " × "), event.product }
  elseif result.method == "rejection" then
    return { event.weight > 0 and "kept" or "rejected" }
  elseif result.method == "weighting" then
    return { event.weight }
  end
  return { event.jumped and "jumped" or "" }
end

local LAST_COLUMNS =
  { enumeration = { "chances", "product" }, rejection = { "" }, weighting = { "weight" }, gibbs = { "" } }

---The terms or the samples of a trace, a row for each.
---@param result table
---@param most integer
---@return string[] header
---@return any[][] rows
---@return integer count Of them all.
function M.case_table(result, most)
  local names, columns, rows, count = M.relevant(result), {}, {}, 0
  for _, name in ipairs(names) do
    if result.given[name] == nil or result.method == "rejection" then
      table.insert(columns, name)
    end
  end
  for _, event in ipairs(result.trace) do
    count = count + (event.values and 1 or 0)
    if event.values and count <= most then
      local row = { count }
      for i, name in ipairs(columns) do
        row[i + 1] = tostring(event.values[name])
      end
      rows[count] = table.move(last_cells(result, event, names), 1, 2, #row + 1, row)
    end
  end
  local header = { result.method == "enumeration" and "term" or "sample", table.unpack(columns) }
  return table.move(LAST_COLUMNS[result.method], 1, 2, #header + 1, header), rows, count
end

---@param result table
---@param parts string[]
local function add_cases(result, parts)
  if result.method == "enumeration" then
    local tables = M.relevant(result)
    for i, name in ipairs(tables) do
      tables[i] = M.table_name(result, name)
    end
    table.insert(parts, ("Each term is %s. Terms of 0 are left out."):format(table.concat(tables, " × ")))
  end
  local header, rows = M.case_table(result, MOST_ROWS)
  local more = (result.terms or result.samples) - #rows
  table.insert(parts, text.table(header, rows) .. (more > 0 and ("\nand %s more"):format(text.number(more)) or ""))
end

---@param result table An answer or an explanation.
---@return string
function M.of_question(result)
  local trace, parts = events.trace_of(result), { left_out(result) }
  if (result.method or "elimination") == "elimination" then
    add_factors(result, parts)
    if trace.cut then
      table.insert(parts, "The rest was not kept.")
    end
  else
    add_cases(result, parts)
  end
  if result.distribution then
    local rows, header = answers.rows(result, MOST_ROWS)
    table.insert(
      parts,
      ("Scale to add up to 1: %s\n%s"):format(answers.question_in_words(result), text.table(header, rows))
    )
  else
    table.insert(parts, (tostring(result):gsub("^the", "Going back through the factors, the")))
  end
  return table.concat(parts, "\n\n")
end

return M
