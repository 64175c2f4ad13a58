-- Crossing a river: missionaries and cannibals share a small boat, and on neither bank may the cannibals
-- outnumber the missionaries who are there.
-- A state counts those still on the left bank, and says where the boat is. An action is {missionaries, cannibals}.
local options = require("moonlab.support.options")

local OPTIONS = {
  missionaries = options.integer(0, 1000000, 3),
  cannibals = options.integer(0, 1000000, 3),
  boat = options.integer(1, 1000, 2),
}

---@param missionaries integer
---@param cannibals integer
---@return boolean
local function is_safe(missionaries, cannibals)
  return missionaries >= 0 and cannibals >= 0 and (missionaries == 0 or missionaries >= cannibals)
end

---@param given? table
---@return moonlab.search.Problem
return function(given)
  given = options.check('search.load("river")', given, OPTIONS)
  local all_missionaries, all_cannibals, seats = given.missionaries, given.cannibals, given.boat
  local river = {
    start = { missionaries = all_missionaries, cannibals = all_cannibals, boat = "left" },
    goal = { missionaries = 0, cannibals = 0, boat = "right" },
    reversible = is_safe(all_missionaries, all_cannibals),
  }

  function river.result(state, crew)
    local sign = state.boat == "left" and -1 or 1
    return {
      missionaries = state.missionaries + sign * crew[1],
      cannibals = state.cannibals + sign * crew[2],
      boat = state.boat == "left" and "right" or "left",
    }
  end

  function river.actions(state)
    local crews, sign = {}, state.boat == "left" and -1 or 1
    for missionaries = 0, seats do
      for cannibals = missionaries == 0 and 1 or 0, seats - missionaries do
        local m, c = state.missionaries + sign * missionaries, state.cannibals + sign * cannibals
        if is_safe(m, c) and is_safe(all_missionaries - m, all_cannibals - c) then
          crews[#crews + 1] = { missionaries, cannibals }
        end
      end
    end
    return crews
  end

  -- A crossing takes at most a boatful.
  function river.heuristic(state)
    return (state.missionaries + state.cannibals + seats - 1) // seats
  end

  function river.show(state)
    local m, c, boat = state.missionaries, state.cannibals, state.boat == "left" and "b~~" or "~~b"
    return ("%dM %dC %s %dM %dC"):format(m, c, boat, all_missionaries - m, all_cannibals - c)
  end

  return river
end
