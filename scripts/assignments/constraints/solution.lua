-- Constraint satisfaction: a reference solution.
local M = {}

---@param problem table
---@param assignment table<string, any>
---@param x string
---@param a any
---@return boolean
function M.consistent(problem, assignment, x, a)
  for _, y in ipairs(problem.neighbours[x]) do
    if assignment[y] ~= nil and not problem.allows(x, a, y, assignment[y]) then
      return false
    end
  end
  return true
end

---@param problem table
---@param assignment table<string, any>
---@param x string
---@return integer
local function degree(problem, assignment, x)
  local open = {}
  for _, y in ipairs(problem.neighbours[x]) do
    if assignment[y] == nil then
      table.insert(open, y)
    end
  end
  return #open
end

---@param problem table
---@param domains table<string, any[]>
---@param assignment table<string, any>
---@return string?
function M.choose(problem, domains, assignment)
  local best
  for _, x in ipairs(problem.variables) do
    if assignment[x] == nil then
      local is_tie = best and #domains[x] == #domains[best]
      local is_busier = is_tie and degree(problem, assignment, x) > degree(problem, assignment, best)
      if not best or #domains[x] < #domains[best] or is_busier then
        best = x
      end
    end
  end
  return best
end

---@param problem table
---@param domains table<string, any[]>
---@param x string
---@param y string
---@return any[]
function M.revise(problem, domains, x, y)
  local kept = {}
  for _, a in ipairs(domains[x]) do
    for _, b in ipairs(domains[y]) do
      if problem.allows(x, a, y, b) then
        table.insert(kept, a)
        break
      end
    end
  end
  return kept
end

---@param problem table
---@param domains table<string, any[]>
---@param x string
---@param a any
---@return table<string, any[]>?
function M.forward_check(problem, domains, x, a)
  local left = moonlab.copy(domains)
  left[x] = { a }
  for _, y in ipairs(problem.neighbours[x]) do
    left[y] = M.revise(problem, left, y, x)
    if #left[y] == 0 then
      return nil
    end
  end
  return left
end

---@param problem table
---@param domains table<string, any[]>
---@return table<string, any[]>?
function M.ac3(problem, domains)
  local left, changed = moonlab.copy(domains), { table.unpack(problem.variables) }
  for _, y in ipairs(changed) do -- it grows on the way, and each variable in it stands for the arcs that point to it
    for _, x in ipairs(problem.neighbours[y]) do
      local kept = M.revise(problem, left, x, y)
      if #kept == 0 then
        return nil
      elseif #kept < #left[x] then
        left[x] = kept
        table.insert(changed, x)
      end
    end
  end
  return left
end

---@param problem table
---@return table<string, any>?
function M.solve(problem)
  local assignment = {}
  local function extend(domains)
    local x = M.choose(problem, domains, assignment)
    if not x then
      return assignment
    end
    for _, a in ipairs(domains[x]) do
      local left = M.forward_check(problem, domains, x, a)
      assignment[x] = a
      if left and extend(left) then
        return assignment
      end
    end
    assignment[x] = nil
  end
  return extend(problem.domains)
end

return M
