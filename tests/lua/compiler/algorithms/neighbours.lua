-- k nearest neighbours with leave-one-out, which sorts records by a comparison for every query.
local function distance(a, b)
  local sum = 0
  for i, value in ipairs(a) do sum = sum + (value - b[i]) ^ 2 end
  return math.sqrt(sum)
end

local function classify(examples, query, k)
  local ranked = {}
  for _, example in ipairs(examples) do
    if example ~= query then
      table.insert(ranked, { label = example.label, distance = distance(example.features, query.features) })
    end
  end
  table.sort(ranked, function(a, b) return a.distance < b.distance end)
  local votes, winner = {}, nil
  for i = 1, k do
    local label = ranked[i].label
    votes[label] = (votes[label] or 0) + 1
    if not winner or votes[label] > votes[winner] then winner = label end
  end
  return winner
end

return function(count)
  local labels, examples, confusion = { "red", "green", "blue" }, {}, {}
  for i = 1, count do
    local class, features = i % 3 + 1, {}
    for j = 1, 6 do features[j] = math.random() * 3 + (j % 3 + 1 == class and 1 or 0) end
    examples[i] = { label = labels[class], features = features }
  end
  for _, label in ipairs(labels) do confusion[label] = { red = 0, green = 0, blue = 0 } end
  for _, example in ipairs(examples) do
    local guess = classify(examples, example, 7)
    confusion[example.label][guess] = confusion[example.label][guess] + 1
  end
  return confusion
end
