-- Water jugs: measure out an amount with jugs that have no marks.
-- A state gives the water in each jug. An action is a phrase such as "fill 1" or "pour 1 into 2".
local options = require("moonlab.support.options")

local OPTIONS = { sizes = options.list(options.integer(1), { 4, 3 }), target = options.integer(0, nil, 2) }

---@param given? table
---@return moonlab.search.Problem
return function(given)
  given = options.check('search.load("jugs")', given, OPTIONS)
  local sizes, target = given.sizes, given.target
  local jugs = { start = {} }

  -- Every action moves water from one place to another. Place 0 is the tap, and the drain.
  local names, source, sink = {}, {}, {}
  local function add_action(name, from, to)
    names[#names + 1], source[name], sink[name] = name, from, to
  end
  for jug = 1, #sizes do
    jugs.start[jug] = 0
    add_action("fill " .. jug, 0, jug)
    add_action("empty " .. jug, jug, 0)
    for other = 1, #sizes do
      if other ~= jug then
        add_action(("pour %d into %d"):format(jug, other), jug, other)
      end
    end
  end

  ---How much water an action would move.
  ---@param state integer[]
  ---@param action string
  ---@return integer
  local function amount(state, action)
    local from, to = source[action], sink[action]
    if to == 0 then
      return state[from]
    end
    local room = sizes[to] - state[to]
    return from == 0 and room or math.min(room, state[from])
  end

  function jugs.actions(state)
    local useful = {}
    for _, action in ipairs(names) do
      if amount(state, action) > 0 then
        useful[#useful + 1] = action
      end
    end
    return useful
  end

  function jugs.result(state, action)
    local from, to, moved = source[action], sink[action], amount(state, action)
    local poured = { table.unpack(state) }
    if from ~= 0 then
      poured[from] = state[from] - moved
    end
    if to ~= 0 then
      poured[to] = state[to] + moved
    end
    return poured
  end

  function jugs.goal(state)
    for _, water in ipairs(state) do
      if water == target then
        return true
      end
    end
    return false
  end

  return jugs
end
