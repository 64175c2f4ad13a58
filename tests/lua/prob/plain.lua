-- Random networks and models, and their answers by brute force.
local M = {}

function M.row(count, zeros)
  local row, total = {}, 0
  for i = 1, count do
    row[i] = math.random() < zeros and 0 or 0.05 + math.random()
    total = total + row[i]
  end
  if total == 0 then
    row[1], total = 1, 1
  end
  for i = 1, count do
    row[i] = row[i] / total
  end
  return row
end

-- The variables are V1, V2, ..., with the values 1, 2, ..., and are listed in a random order.
function M.entries(count, zeros)
  local entries = {}
  for number = 1, count do
    local entry = { "V" .. number, parents = {}, values = { table.unpack({ 1, 2, 3 }, 1, math.random(2, 7) // 2) } }
    for parent = 1, number - 1 do
      if #entry.parents < 3 and math.random() < 0.45 then
        table.insert(entry.parents, math.random(#entry.parents + 1), "V" .. parent)
      end
    end
    function entry.table()
      return M.row(#entry.values, zeros)
    end
    table.insert(entries, math.random(number), entry)
  end
  return entries
end

-- Every assignment, as { values, chance }.
function M.worlds(net)
  local worlds = { { values = {} } }
  for _, name in ipairs(net.variables) do
    local longer = {}
    for _, world in ipairs(worlds) do
      for _, value in ipairs(net:values(name)) do
        local values = moonlab.copy(world.values)
        values[name] = value
        table.insert(longer, { values = values })
      end
    end
    worlds = longer
  end
  for _, world in ipairs(worlds) do
    world.chance = 1
    for _, name in ipairs(net.variables) do
      world.chance = world.chance * net:chance(name, world.values[name], world.values)
    end
  end
  return worlds
end

-- The probability that all of these sets of values hold.
function M.total(worlds, ...)
  local total = 0
  for _, world in ipairs(worlds) do
    local holds = true
    for _, values in ipairs({ ... }) do
      for name, value in next, values do
        holds = holds and world.values[name] == value
      end
    end
    total = total + (holds and world.chance or 0)
  end
  return total
end

function M.evidence(net)
  local given = {}
  for _, name in ipairs(net.variables) do
    given[name] = math.random() < 0.3 and math.random(#net:values(name)) or nil
  end
  return given
end

function M.hmm(states, symbols, zeros)
  local transitions, emissions = {}, {}
  for state = 1, states do
    transitions[state], emissions[state] = M.row(states, zeros), M.row(symbols, zeros)
  end
  local start = M.row(states, zeros)
  return prob.hmm({
    states = states,
    symbols = symbols,
    start = start,
    transitions = transitions,
    emissions = emissions,
  })
end

-- Every path of so many steps, with the `chance` of it and of the symbols together.
function M.paths(hmm, seen, length)
  local paths = { { chance = 1 } }
  for step = 1, length do
    local longer = {}
    for _, path in ipairs(paths) do
      for state, chance in ipairs(hmm.transitions[path[#path]] or hmm.start) do
        local extended = { chance = path.chance * chance * (hmm.emissions[state][seen[step]] or 1), table.unpack(path) }
        extended[step] = state
        table.insert(longer, extended)
      end
    end
    paths = longer
  end
  return paths
end

return M
