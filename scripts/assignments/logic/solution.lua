-- Propositional logic: the solution.
local M = {}

---@param sentence string|table
---@param model table<string, boolean>
---@return boolean
function M.holds(sentence, model)
  if type(sentence) == "string" then
    return model[sentence]
  end
  local connective, first = sentence.connective, M.holds(sentence[1], model)
  if connective == "~" then
    return not first
  elseif connective == "=>" then
    return not first or M.holds(sentence[2], model)
  elseif connective == "<=>" then
    return first == M.holds(sentence[2], model)
  end
  local deciding = connective == "|" -- one true part decides an |, and one false part an &
  for _, part in ipairs(sentence) do
    if M.holds(part, model) == deciding then
      return deciding
    end
  end
  return not deciding
end

---@param sentence string|table
---@param found table<string, true>
local function add_symbols(sentence, found)
  if type(sentence) == "string" then
    found[sentence] = true
    return
  end
  for _, part in ipairs(sentence) do
    add_symbols(part, found)
  end
end

---@param knowledge (string|table)[]
---@param query string|table
---@return table<string, boolean>?
function M.counterexample(knowledge, query)
  local claim, symbols, model = { connective = "&", { connective = "~", query }, table.unpack(knowledge) }, {}, {}
  add_symbols(claim, symbols)
  local names = {}
  for name in pairs(symbols) do
    names[#names + 1] = name
  end
  local function extend(place)
    local symbol = names[place]
    if not symbol then
      return M.holds(claim, model)
    end
    for _, value in ipairs({ false, true }) do
      model[symbol] = value
      if extend(place + 1) then
        return true
      end
    end
    return false
  end
  return extend(1) and model or nil
end

---@param first integer[]
---@param second integer[]
---@return integer[]?
function M.resolve(first, second)
  local present, resolvent, clashing = {}, {}, 0
  for _, clause in ipairs({ first, second }) do
    for _, literal in ipairs(clause) do
      present[literal] = true
    end
  end
  for literal in pairs(present) do
    if present[-literal] then
      clashing = clashing + 1
    else
      table.insert(resolvent, literal)
    end
  end
  return clashing == 2 and resolvent or nil
end

---What is left of the clauses once the literal is true.
---@param clauses integer[][]
---@param literal integer
---@return integer[][]
local function simplify(clauses, literal)
  local left = {}
  for _, clause in ipairs(clauses) do
    local rest, is_true = {}, false
    for _, other in ipairs(clause) do
      is_true = is_true or other == literal
      if other ~= -literal then
        table.insert(rest, other)
      end
    end
    if not is_true then
      table.insert(left, rest)
    end
  end
  return left
end

---It branches on a shortest clause, so a unit clause is obeyed before any guess.
---@param clauses integer[][]
---@return integer[]?
function M.dpll(clauses)
  local shortest = clauses[1]
  if not shortest then
    return {}
  end
  for _, clause in ipairs(clauses) do
    if #clause < #shortest then
      shortest = clause
    end
  end
  local first = shortest[1]
  for _, literal in ipairs(first and { first, -first } or {}) do
    local found = M.dpll(simplify(clauses, literal))
    if found then
      table.insert(found, literal)
      return found
    end
  end
  return nil
end

---@param regions integer
---@param borders integer[][]
---@param colours integer
---@return integer[][]
function M.colouring(regions, borders, colours)
  local clauses = {}
  local function has(region, colour)
    return (region - 1) * colours + colour
  end
  for region = 1, regions do
    local some = {}
    for colour = 1, colours do
      for _, earlier in ipairs(some) do
        table.insert(clauses, { -earlier, -has(region, colour) })
      end
      table.insert(some, has(region, colour))
    end
    table.insert(clauses, some)
  end
  for _, border in ipairs(borders) do
    for colour = 1, colours do
      table.insert(clauses, { -has(border[1], colour), -has(border[2], colour) })
    end
  end
  return clauses
end

return M
