-- A fitness of genetic programming, as the compiler is shown it. The engine's program stays in C, and the fitness gets
-- one stand-in for all programs, which runs the current one. None of this is ever interpreted.
local M = {}

---@param ... any
---@return any
local function decline(...) -- luacheck: ignore 212
  error("the interpreter does this")
end

-- The compiler knows these two by their identity.

---@param ... number
---@return number
function M.run(...)
  return decline(...)
end

---@return integer
function M.size()
  return decline()
end

local run, size = M.run, M.size

local CURRENT = setmetatable({}, {
  __call = function(_, ...)
    return run(...)
  end,
  __len = function()
    return size()
  end,
  __index = decline,
  __newindex = decline,
  __pairs = decline,
  __tostring = decline,
})

---@param fitness fun(program: any): any
---@return function fitness_of_genes
function M.wrap(fitness)
  return function()
    return (fitness(CURRENT))
  end
end

return M
