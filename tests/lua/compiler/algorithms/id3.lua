-- A decision tree by information gain, over rows with named columns.
local VALUES = {
  outlook = { "sunny", "overcast", "rain" }, heat = { "hot", "mild", "cool" }, humidity = { "high", "normal" },
  windy = { true, false }, day = { "mon", "tue", "wed", "thu", "fri" }, company = { "alone", "friend", "family" },
  court = { 1, 2, 3, 4 },
}
local ATTRIBUTES = { "outlook", "heat", "humidity", "windy", "day", "company", "court" }

local function entropy(rows)
  local counts, bits = {}, 0
  for _, row in ipairs(rows) do counts[row.play] = (counts[row.play] or 0) + 1 end
  for _, count in pairs(counts) do bits = bits - count / #rows * math.log(count / #rows) / math.log(2) end
  return bits, (counts.yes or 0) >= (counts.no or 0) and "yes" or "no"
end

local function partition(rows, attribute)
  local groups = {}
  for _, row in ipairs(rows) do
    local value = row[attribute]
    groups[value] = groups[value] or {}
    table.insert(groups[value], row)
  end
  return groups
end

local function grow(rows, attributes)
  local before, majority = entropy(rows)
  if before == 0 or #attributes == 0 then return majority end
  local best, best_gain = nil, -1
  for _, attribute in ipairs(attributes) do
    local gain = before
    for _, group in pairs(partition(rows, attribute)) do gain = gain - #group / #rows * entropy(group) end
    if gain > best_gain + 1e-9 then best, best_gain = attribute, gain end
  end
  local rest, node = {}, { attribute = best, branches = {}, default = majority }
  for _, attribute in ipairs(attributes) do
    if attribute ~= best then rest[#rest + 1] = attribute end
  end
  for value, group in pairs(partition(rows, best)) do node.branches[value] = grow(group, rest) end
  return node
end

local function predict(node, row)
  if type(node) ~= "table" then return node end
  return predict(node.branches[row[node.attribute]] or node.default, row)
end

return function(count)
  local rows, right = {}, 0
  for i = 1, count do
    local row = {}
    for _, name in ipairs(ATTRIBUTES) do row[name] = VALUES[name][math.random(#VALUES[name])] end
    local good = row.outlook == "overcast" or row.humidity == "normal" and not row.windy
    row.play = good ~= (math.random() < 0.1) and "yes" or "no"
    rows[i] = row
  end
  local root = grow(rows, ATTRIBUTES)
  for _, row in ipairs(rows) do
    if predict(root, row) == row.play then right = right + 1 end
  end
  return right / count, root
end
