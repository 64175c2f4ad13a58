-- The Monty Hall problem. You pick a door, and the host opens another that does not hide the prize.
local options = require("moonlab.support.options")
local prob = require("moonlab.prob")

return function(given)
  options.check("monty", given, {})
  local doors, thirds = { 1, 2, 3 }, { { 1 / 3, 1 / 3, 1 / 3 } }
  local function host(prize, pick)
    local chances = {}
    for _, door in ipairs(doors) do
      local may_open = door ~= prize and door ~= pick
      chances[door] = may_open and (prize == pick and 0.5 or 1) or 0
    end
    return chances
  end
  return prob.network({
    { "Prize", values = doors, table = thirds },
    { "Pick", values = doors, table = thirds },
    { "Opened", parents = { "Prize", "Pick" }, values = doors, table = host },
  })
end
