-- A robot that is lost in a circular corridor. It tries to move one place on at each step, and sees a door or a wall.
local options = require("moonlab.support.options")
local prob = require("moonlab.prob")

local MAP = options.custom('two or more of "D" for a door and "." for a wall', function(map)
  return type(map) == "string" and map:find("^[D.][D.]+$")
end, "D.D....D....")
local OPTIONS = { map = MAP, slip = options.number(0, 1, 0.1), noise = options.number(0, 1, 0.1) }

return function(given)
  local chosen = options.check("corridor", given, OPTIONS)
  local places, transitions, emissions = #chosen.map, {}, {}
  for place = 1, places do
    transitions[place] = {}
    for other = 1, places do
      transitions[place][other] = 0
    end
    transitions[place][place], transitions[place][place % places + 1] = chosen.slip, 1 - chosen.slip
    local door = chosen.map:sub(place, place) == "D" and 1 - chosen.noise or chosen.noise
    emissions[place] = { door, 1 - door }
  end
  return prob.hmm({ states = places, symbols = { "door", "wall" }, transitions = transitions, emissions = emissions })
end
