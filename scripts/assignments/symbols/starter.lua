-- Symbols and rules. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua symbols.lua
-- luacheck: no unused args
local M = {}

---Step 1. The shortest list of moves that takes the tower from one peg to another.
---@param discs integer
---@param from string
---@param to string
---@param spare string
---@return string[][] moves
function M.hanoi(discs, from, to, spare)
  error("hanoi is not written yet")
end

---Step 2. The sentence as the other person would say it.
---@param words string[]
---@param swaps table<string, string>
---@return string[] words
function M.swap(words, swaps)
  error("swap is not written yet")
end

---Step 3. The words that each star takes, or nil when the pattern does not fit.
---@param pattern string[]
---@param words string[]
---@return string[][]? parts
function M.match(pattern, words)
  error("match is not written yet")
end

---Step 4. What the script says to the sentence.
---@param script table
---@param words string[]
---@return string[] words
function M.reply(script, words)
  error("reply is not written yet")
end

---Step 5. New bindings that make the goal equal to the fact, or nil.
---@param goal string[]
---@param fact string[]
---@param bindings table<string, string>
---@return table<string, string>? bindings
function M.unify(goal, fact, bindings)
  error("unify is not written yet")
end

---Step 6. The facts, and all that follows from them.
---@param facts string[][]
---@param rules table[]
---@return string[][] facts
function M.derive(facts, rules)
  error("derive is not written yet")
end

return M
