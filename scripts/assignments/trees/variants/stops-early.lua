-- It stops growing where a test gains little, and finds a cut by sorting the examples in place.
local M = require("solution")

function M.threshold(examples, name)
  table.sort(examples, function(a, b)
    return a[name] > b[name]
  end)
  local cut, least = nil, math.huge
  for i = 1, #examples - 1 do
    local high, low = { table.unpack(examples, 1, i) }, { table.unpack(examples, i + 1) }
    local remains = #high * M.entropy(high) + #low * M.entropy(low)
    if high[i][name] > low[1][name] and remains < least then
      cut, least = (high[i][name] + low[1][name]) / 2, remains
    end
  end
  return cut
end

function M.learn(examples, attributes)
  local best, most_bits = nil, 6
  for _, attribute in ipairs(attributes) do
    local bits = #examples * M.gain(examples, attribute.name)
    if bits > most_bits then
      best, most_bits = attribute, bits
    end
  end
  if not best then
    return M.grow(examples, {})
  end
  local branches = {}
  for _, value in ipairs(best.values) do
    local part = {}
    for _, example in ipairs(examples) do
      if example[best.name] == value then
        table.insert(part, example)
      end
    end
    branches[value] = part[1] and M.learn(part, attributes) or M.grow(examples, {})
  end
  return { attribute = best.name, branches = branches }
end

return M
