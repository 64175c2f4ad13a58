-- Propositional logic. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua reasoner.lua
-- luacheck: no unused args
local M = {}

---Step 1. Whether the sentence is true in the model.
---@param sentence string|table
---@param model table<string, boolean>
---@return boolean
function M.holds(sentence, model)
  error("holds is not written yet")
end

---Step 2. A model of the knowledge in which the query is false, or nil.
---@param knowledge (string|table)[]
---@param query string|table
---@return table<string, boolean>?
function M.counterexample(knowledge, query)
  error("counterexample is not written yet")
end

---Step 3. The resolvent of two clauses that clash in just one symbol, or nil.
---@param first integer[]
---@param second integer[]
---@return integer[]?
function M.resolve(first, second)
  error("resolve is not written yet")
end

---Step 4. Literals that make every clause true, or nil.
---@param clauses integer[][]
---@return integer[]?
function M.dpll(clauses)
  error("dpll is not written yet")
end

---Step 5. Clauses whose models are the proper colourings of a map.
---@param regions integer
---@param borders integer[][]
---@param colours integer
---@return integer[][]
function M.colouring(regions, borders, colours)
  error("colouring is not written yet")
end

return M
