-- Pack the most value within a weight. Bit i says whether item i goes in.
local ga = require("moonlab.ga")
local options = require("moonlab.support.options")

local CAMPING = {
  { name = "tent", weight = 22, value = 90 },
  { name = "sleeping bag", weight = 13, value = 75 },
  { name = "stove", weight = 9, value = 40 },
  { name = "water", weight = 20, value = 95 },
  { name = "food", weight = 17, value = 80 },
  { name = "map", weight = 1, value = 35 },
  { name = "torch", weight = 3, value = 28 },
  { name = "camera", weight = 8, value = 30 },
  { name = "book", weight = 5, value = 12 },
  { name = "raincoat", weight = 6, value = 44 },
  { name = "rope", weight = 11, value = 25 },
  { name = "first aid", weight = 4, value = 50 },
  { name = "chair", weight = 15, value = 18 },
  { name = "telescope", weight = 19, value = 58 },
  { name = "blanket", weight = 10, value = 33 },
}

local ITEM = options.custom("{weight = a number, value = a number}, neither negative", function(item)
  local amount = options.number(0).accepts
  return type(item) == "table" and amount(item.weight) and amount(item.value)
end)

local OPTIONS = { items = options.list(ITEM, CAMPING), capacity = options.number(0, nil, 80) }

---@param given? { items: { name: string?, weight: number, value: number }[]?, capacity: number? }
---@return moonlab.ga.Problem
return function(given)
  local chosen = options.check("knapsack", given, OPTIONS)
  local items, capacity = chosen.items, chosen.capacity

  -- An overfull pack scores minus its excess, which shows evolution the way back.
  local function worth(packed)
    local weight, value = 0, 0
    for i, item in ipairs(items) do
      weight = weight + packed[i] * item.weight
      value = value + packed[i] * item.value
    end
    return weight <= capacity and value or capacity - weight
  end

  local function show(packed)
    local names = {}
    for i, item in ipairs(items) do
      if packed[i] == 1 then
        names[#names + 1] = tostring(item.name or i)
      end
    end
    return table.concat(names, ", ")
  end

  return { genome = ga.bits(#items), fitness = worth, show = show, items = items, capacity = capacity }
end
