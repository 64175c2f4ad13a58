-- It writes each border from both sides, and gives resolvents from the largest literal down.
local M = require("solution")

local colouring, resolve = M.colouring, M.resolve

function M.colouring(regions, borders, colours)
  local both = moonlab.copy(borders)
  for _, border in ipairs(borders) do
    table.insert(both, { border[2], border[1] })
  end
  return colouring(regions, both, colours)
end

function M.resolve(first, second)
  local resolvent = resolve(second, first)
  table.sort(resolvent or {}, function(a, b)
    return a > b
  end)
  return resolvent
end

return M
