-- A planner whose states are sets of facts, walked with `next`.
local ROOMS = { "hall", "lab", "office", "store" }
local PARCELS = { "mail", "keys", "cake", "book", "lamp" }
local operators = {}

local function set(...)
  local made = {}
  for _, fact in ipairs({ ... }) do made[fact] = true end
  return made
end

for _, room in ipairs(ROOMS) do
  for _, other in ipairs(ROOMS) do
    if other ~= room then
      operators["go " .. room .. " " .. other] = { needs = set("at " .. room), adds = set("at " .. other),
        removes = set("at " .. room) }
    end
  end
  for _, parcel in ipairs(PARCELS) do
    local lies, held = parcel .. " in " .. room, "has " .. parcel
    operators["take " .. lies] = { needs = set("at " .. room, lies), adds = set(held), removes = set(lies) }
    operators["drop " .. lies] = { needs = set("at " .. room, held), adds = set(lies), removes = set(held) }
  end
end

local function subset(small, large)
  local fact = next(small)
  while fact do
    if not large[fact] then return false end
    fact = next(small, fact)
  end
  return true
end

local WANTED = set("mail in office", "keys in store", "cake in hall", "book in lab", "lamp in lab")

return {
  start = set("at hall", "mail in hall", "keys in lab", "cake in store", "book in office", "lamp in store"),
  goal = function(facts) return subset(WANTED, facts) end,
  actions = function(facts)
    local names = {}
    for name, operator in next, operators do
      if subset(operator.needs, facts) then names[#names + 1] = name end
    end
    table.sort(names)
    return names
  end,
  result = function(facts, name)
    local after = {}
    for fact in next, facts do
      if not operators[name].removes[fact] then after[fact] = true end
    end
    for fact in next, operators[name].adds do after[fact] = true end
    return after
  end,
}
