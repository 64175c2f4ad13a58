-- The very rows of scikit-learn's make_classification(rows, 20, random_state=0), as float32:
-- four Gaussian clusters in two columns, two mixtures of those, sixteen of noise, and 1% of the
-- labels drawn anew. That takes NumPy's legacy generator, asked in the same order.
local M = {}

local COLUMNS, CLUSTERS, RELABELLED = 20, 4, 0.01

-- MT19937 (Matsumoto and Nishimura, 1998).
local function twister(seed)
  local state, at = { [0] = seed }, 0
  for i = 1, 623 do
    state[i] = (1812433253 * (state[i - 1] ~ state[i - 1] >> 30) + i) & 0xFFFFFFFF
  end
  return function()
    local following = (at + 1) % 624
    local word = state[at] & 0x80000000 | state[following] & 0x7FFFFFFF
    word = state[(at + 397) % 624] ~ word >> 1 ~ (word & 1) * 0x9908B0DF
    state[at], at = word, following
    word = word ~ word >> 11
    word = word ~ word << 7 & 0x9D2C5680
    word = word ~ word << 15 & 0xEFC60000
    return word ~ word >> 18
  end
end

local function numpy_random(seed)
  local bits, random, kept = twister(seed), {}, nil
  function random.unit()
    local high = bits() >> 5
    return ((high << 26) + (bits() >> 6)) / 2 ^ 53
  end
  function random.signed()
    return 2 * random.unit() - 1
  end
  function random.normal()
    local drawn = kept
    kept = nil
    while not drawn do
      local x, y = random.signed(), random.signed()
      local square = x * x + y * y
      if square < 1 and square > 0 then
        local factor = math.sqrt(-2 * math.log(square) / square)
        drawn, kept = factor * y, factor * x
      end
    end
    return drawn
  end
  function random.up_to(most)
    local mask, drawn = most, most + 1
    for shift = 0, 4 do
      mask = mask | mask >> (1 << shift)
    end
    while drawn > most do
      drawn = bits() & mask
    end
    return drawn
  end
  function random.shuffle(list)
    for i = #list, 2, -1 do
      local j = random.up_to(i - 1) + 1
      list[i], list[j] = list[j], list[i]
    end
  end
  return random
end

-- A random linear map of the first two columns.
local function mixer(random)
  local a, b, c, d = random.signed(), random.signed(), random.signed(), random.signed()
  return function(row)
    return row[1] * a + row[2] * c, row[1] * b + row[2] * d
  end
end

-- `count` is a multiple of 4. Each row ends in its label.
function M.rows(count)
  local random, rows, size = numpy_random(0), {}, count // CLUSTERS
  for r = 1, count do
    rows[r] = { random.normal(), random.normal() }
  end
  for cluster = 0, CLUSTERS - 1 do
    local mix = mixer(random)
    for r = cluster * size + 1, (cluster + 1) * size do
      local x, y = mix(rows[r])
      rows[r] = { x + (cluster >> 1) * 2 - 1, y + (cluster & 1) * 2 - 1 }
    end
  end
  local mix, relabelled = mixer(random), {}
  for r, row in ipairs(rows) do
    row[3], row[4] = mix(row)
    for c = 5, COLUMNS do
      row[c] = random.normal()
    end
    row[COLUMNS + 1] = (r - 1) // size % 2
  end
  for _, row in ipairs(rows) do
    relabelled[#relabelled + 1] = random.unit() < RELABELLED and row or nil
  end
  for _, row in ipairs(relabelled) do
    row[COLUMNS + 1] = random.up_to(1)
  end
  random.shuffle(rows)
  local order = {}
  for c = 1, COLUMNS do
    order[c] = c
  end
  random.shuffle(order)
  for r, row in ipairs(rows) do
    rows[r] = {}
    for c, from in ipairs(order) do
      rows[r][c] = string.unpack("f", string.pack("f", row[from]))
    end
    rows[r][COLUMNS + 1] = row[COLUMNS + 1]
  end
  return rows
end

-- A training set and a test set.
function M.datasets(training_rows, test_rows)
  local rows, columns = M.rows(training_rows + test_rows), { [COLUMNS + 1] = "y" }
  for c = 1, COLUMNS do
    columns[c] = "x" .. c
  end
  local function part(first, last)
    return data.table({ columns = columns, rows = table.move(rows, first, last, 1, {}) })
  end
  return part(1, training_rows), part(training_rows + 1, #rows)
end

return M
