-- Its net is smaller, starts with small weights that are set by hand, and trains for longer.
local M = require("solution")

function M.learn(examples)
  local function unit(...)
    return { weights = { ... }, threshold = math.random() - 0.5 }
  end
  local hidden = { unit(0.5, 0.1), unit(-0.4, 0.3), unit(0.1, -0.5), unit(-0.2, -0.3), unit(0.3, 0.4) }
  return M.train({ hidden, { unit(0.1, -0.2, 0.3, 0.2, -0.1) } }, examples, 1, 80)
end

return M
