-- Random sentences of propositional logic, and their meaning by brute force, without moonlab's parser or engines.
local M = {}

M.SYMBOLS = { "A", "B", "C", "D", "E", "F", "G" }

local MEANINGS = {
  ["&"] = function(a, b) return a and b end,
  ["|"] = function(a, b) return a or b end,
  ["=>"] = function(a, b) return not a or b end,
  ["<=>"] = function(a, b) return a == b end,
}
local CONNECTIVES = { "&", "|", "=>", "<=>" }

-- Gives a text with every bracket, and a function from a model to its value.
function M.sentence(depth, symbols)
  local draw = math.random(20)
  if draw == 1 then
    local value = math.random(2) == 1
    return tostring(value), function() return value end
  elseif depth == 0 or draw < 4 then
    local name = M.SYMBOLS[math.random(symbols)]
    return name, function(model) return model[name] or false end
  end
  local left, left_holds = M.sentence(depth - 1, symbols)
  if draw < 8 then
    return "~" .. left, function(model) return not left_holds(model) end
  end
  local connective = CONNECTIVES[math.random(#CONNECTIVES)]
  local right, right_holds = M.sentence(depth - 1, symbols)
  return ("(%s %s %s)"):format(left, connective, right), function(model)
    return MEANINGS[connective](left_holds(model), right_holds(model))
  end
end

-- A fact, a rule, or rarely a rule that concludes false.
function M.horn(_, symbols)
  local premises, head = {}, math.random(12) > 1 and M.SYMBOLS[math.random(symbols)]
  for i = 1, math.random(head and 0 or 1, 2) do
    premises[i] = M.SYMBOLS[math.random(symbols)]
  end
  local written = (premises[1] and table.concat(premises, " & ") .. " => " or "") .. (head or "false")
  return written, function(model)
    for _, premise in ipairs(premises) do
      if not model[premise] then
        return true
      end
    end
    return head and model[head] or false
  end
end

-- A list of texts that `make` draws, and whether all hold.
function M.several(make, count, depth, symbols)
  local texts, meanings = {}, {}
  for i = 1, count do
    texts[i], meanings[i] = make(depth, symbols)
  end
  return texts, function(model)
    for _, holds in ipairs(meanings) do
      if not holds(model) then
        return false
      end
    end
    return true
  end
end

-- How many models of the first so many symbols pass the test.
function M.count(symbols, test)
  local count = 0
  for bits = 0, (1 << symbols) - 1 do
    local model = {}
    for i = 1, symbols do
      model[M.SYMBOLS[i]] = bits >> (i - 1) & 1 == 1
    end
    count = count + (test(model) and 1 or 0)
  end
  return count
end

-- That each of holes + 1 pigeons has a hole of its own. It is false, and hard to refute.
function M.pigeons(holes)
  local clauses = {}
  for pigeon = 0, holes do
    local somewhere = {}
    for hole = 1, holes do
      somewhere[hole] = pigeon * holes + hole
      for other = 0, pigeon - 1 do
        table.insert(clauses, { -somewhere[hole], -(other * holes + hole) })
      end
    end
    table.insert(clauses, somewhere)
  end
  return clauses
end

-- The methods that this build has, of those named.
function M.methods(...)
  local methods = {}
  for _, method in ipairs({ ... }) do
    if method ~= "cdcl" or require("moonlab.native.propositional").has_cdcl then
      table.insert(methods, method)
    end
  end
  return methods
end

return M
