-- Symbols and rules: a solution.
local M = {}

---@param list any[]
---@param items any[]
local function append(list, items)
  for _, item in ipairs(items) do
    table.insert(list, item)
  end
end

---@param discs integer
---@param from string
---@param to string
---@param spare string
---@return string[][]
function M.hanoi(discs, from, to, spare)
  if discs == 0 then
    return {}
  end
  local moves = M.hanoi(discs - 1, from, spare, to)
  table.insert(moves, { from, to })
  append(moves, M.hanoi(discs - 1, spare, to, from))
  return moves
end

---@param words string[]
---@param swaps table<string, string>
---@return string[]
function M.swap(words, swaps)
  local swapped = {}
  for i, word in ipairs(words) do
    swapped[i] = swaps[word] or word
  end
  return swapped
end

---@param list string[]
---@param count integer
---@return string[] rest All but the first `count`.
local function after(list, count)
  return { table.unpack(list, count + 1) }
end

---@param pattern string[]
---@param words string[]
---@return string[][]?
function M.match(pattern, words)
  if pattern[1] == "*" then
    for taken = 0, #words do
      local parts = M.match(after(pattern, 1), after(words, taken))
      if parts then
        table.insert(parts, 1, { table.unpack(words, 1, taken) })
        return parts
      end
    end
    return nil
  elseif pattern[1] ~= words[1] then
    return nil
  elseif #pattern == 0 then
    return {}
  end
  return M.match(after(pattern, 1), after(words, 1))
end

---@param script table
---@param words string[]
---@return string[]
function M.reply(script, words)
  local best, parts = { rank = -math.huge, reply = script.fallback }, {}
  for _, rule in ipairs(script.rules) do
    local taken = M.match(rule.pattern, words)
    if taken and rule.rank > best.rank then
      best, parts = rule, taken
    end
  end
  local reply = {}
  for _, item in ipairs(best.reply) do
    if type(item) == "number" then
      append(reply, M.swap(parts[item], script.swaps))
    else
      table.insert(reply, item)
    end
  end
  return reply
end

---@param goal string[]
---@param fact string[]
---@param bindings table<string, string>
---@return table<string, string>?
function M.unify(goal, fact, bindings)
  if #goal ~= #fact then
    return nil
  end
  local extended = moonlab.copy(bindings)
  for i, word in ipairs(goal) do
    if word:find("^%u") and not extended[word] then
      extended[word] = fact[i]
    elseif (extended[word] or word) ~= fact[i] then
      return nil
    end
  end
  return extended
end

---@param goals string[][]
---@param facts string[][]
---@return table<string, string>[] ways The bindings of each way to meet all the goals.
local function ways_to_meet(goals, facts)
  local ways = { {} }
  for _, goal in ipairs(goals) do
    local longer = {}
    for _, bindings in ipairs(ways) do
      for _, fact in ipairs(facts) do
        local extended = M.unify(goal, fact, bindings)
        if extended then
          table.insert(longer, extended)
        end
      end
    end
    ways = longer
  end
  return ways
end

---@param facts string[][]
---@param rules table[]
---@return string[][]
function M.derive(facts, rules)
  local known = moonlab.set(facts)
  repeat
    local before = known:list()
    for _, rule in ipairs(rules) do
      for _, bindings in ipairs(ways_to_meet(rule.body, before)) do
        -- Putting values in the place of variables is the same job as swapping words.
        known:add(M.swap(rule.head, bindings))
      end
    end
  until #known == #before
  return known:list()
end

return M
