-- The questions of "Nets that see and remember". To mark your work: moonlab grade assignment.lua patterns.lua

local function random_image(height, width, least, most)
  local rows = {}
  for row = 1, height do
    rows[row] = {}
    for column = 1, width do
      rows[row][column] = math.random(least, most)
    end
  end
  return rows
end

local function flipped(filter)
  local rows = {}
  for row, weights in ipairs(filter) do
    rows[#filter + 1 - row] = {}
    for column, weight in ipairs(weights) do
      rows[#filter + 1 - row][#weights + 1 - column] = weight
    end
  end
  return rows
end

local function check_convolve(student, t, size)
  -- Each case has the height and the width of the image, and then those of the filter.
  for _, case in ipairs({ { size, size, 2, 2 }, { size, size + 2, 3, 2 }, { size + 1, 3, 1, 3 }, { 1, size, 1, 1 } }) do
    local image, filter = random_image(case[1], case[2], 0, 9), random_image(case[3], case[4], -4, 4)
    local bias = math.random(1, 9)
    local mistakes = {
      ["the filter is flipped"] = neural.filter(image, flipped(filter), { bias = bias }),
      ["the bias is left out"] = neural.filter(image, filter),
      ["the bias is added for each weight"] = neural.filter(image, filter, { bias = bias * case[3] * case[4] }),
    }
    local expected = neural.filter(image, filter, { bias = bias })
    t.near(student.convolve(image, filter, bias), expected, 1e-6, { mistakes = mistakes })
    t.unchanged(image)
  end
end

local function check_pool(student, t, blocks)
  for _, case in ipairs({
    { height = 2 * blocks, width = 2 * blocks, size = 2, least = 1 },
    { height = 3 * blocks, width = 3 * blocks + 3, size = 3, least = 1 },
    { height = 2 * blocks + 1, width = 2 * blocks + 3, size = 2, least = 1 },
    { height = 2, width = 2 * blocks, size = 2, least = -99 },
    { height = 1, width = blocks, size = 1, least = 1 },
  }) do
    local map = random_image(case.height, case.width, case.least, case.least + 98)
    local mistakes = {
      ["that is the mean of each block, not its greatest"] = neural.subsample(map, case.size, "average"),
      ["the blocks overlap"] = neural.subsample(map, case.size, { stride = 1 }),
    }
    if case.least < 0 then
      mistakes["the search for the greatest starts at 0, but responses can be negative"] = random_image(1, blocks, 0, 0)
    end
    t.near(student.pool(map, case.size), neural.subsample(map, case.size), 1e-4, { mistakes = mistakes })
  end
end

---Tries the filter on every image of the shape's size.
local function check_filter(student, t, height, width, wrong)
  local shape = random_image(height, width, 0, 1)
  shape[1][1], shape[1][2], shape[height][width] = 1, 1, 0
  local filter, bias = student.detector(shape, wrong)
  t.unchanged(shape)
  t.ok(type(filter) == "table" and type(bias) == "number", "Return the filter, and then the bias.")
  for row = 1, height do
    for column = 1, width do
      local weight = type(filter[row]) == "table" and filter[row][column]
      t.ok(type(weight) == "number", ("The filter has no weight in row %d and column %d."):format(row, column))
    end
  end
  t.ok(#filter == height and #filter[1] == width, "The filter must have the size of the shape.")
  local image = moonlab.copy(shape)
  for changes = 0, (1 << height * width) - 1 do
    local response, differing = bias, 0
    for pixel = 0, height * width - 1 do
      local row, column, change = pixel // width + 1, pixel % width + 1, changes >> pixel & 1
      image[row][column] = shape[row][column] ~ change
      response, differing = response + filter[row][column] * image[row][column], differing + change
    end
    if (response > 0) ~= (differing <= wrong) then
      local message = "The response to %s is %g. It differs from the shape in %d of its pixels, and %d may be wrong."
      local known = filter[height][width] == 0 and "ink where the shape has none must lower the response"
      t.fail(message:format(moonlab.show(image), response, differing, wrong), response > 0 and known or nil)
    end
  end
end

local function check_detector(student, t, height)
  t.part(0.5, function()
    check_filter(student, t, 1, height, 0)
    check_filter(student, t, height, 3, 0)
  end)
  t.part(0.5, function()
    check_filter(student, t, height, 3, 1)
    check_filter(student, t, 2, height + 1, 2)
  end)
end

local function loss_of(scores, class)
  return tensor.cross_entropy({ scores }, { class }):number()
end

local function check_loss(student, t, most)
  local function random_scores(count, level)
    local scores = {}
    for i, rank in ipairs(ga.random(ga.permutation(count))) do
      scores[i] = level + rank - 2 + math.random(3) / 4
    end
    return scores
  end
  local sound = t.part(0.5, function()
    for count = 2, most do
      local scores, class = random_scores(count, 0), count - 1
      local loss = loss_of(scores, class)
      local mistakes = {
        ["that is the probability: the loss is minus its logarithm"] = math.exp(-loss),
        ["the minus sign is left out"] = -loss,
        ["the logarithm has base 2, and must be the natural one"] = loss / math.log(2),
      }
      t.near(student.loss(scores, class), loss, 1e-4, { mistakes = mistakes })
    end
  end)
  t.part(0.5, function()
    local high, low, apart = random_scores(most, 2000), random_scores(most, -2000), random_scores(most, 0)
    apart[1] = 1000
    for _, scores in ipairs({ high, low, apart }) do
      local answer = student.loss(scores, 2)
      local is_number = type(answer) == "number" and math.abs(answer) < math.huge
      local known = "e to a large score overflows: subtract the greatest score from them all"
      if scores == apart then
        known = "a tiny probability rounds to 0: take its logarithm on paper, as a difference"
      end
      t.ok(is_number, ("The loss is %s."):format(answer), sound and known)
      t.near(answer, loss_of(scores, 2), 1e-3)
    end
  end)
end

---Each has both a 1 and a -1.
local function random_patterns(count, units)
  local patterns = random_image(count, units, 0, 1)
  for _, pattern in ipairs(patterns) do
    for i, bit in ipairs(pattern) do
      pattern[i] = 2 * bit - 1
    end
    local place = math.random(2, units)
    pattern[place] = -pattern[1]
  end
  return patterns
end

local function check_store(student, t, units)
  for _, count in ipairs({ 3, 2, 1 }) do
    local patterns = random_patterns(count, units + count)
    local weights = neural.hopfield(patterns):weights()
    local with_loops = moonlab.copy(weights)
    for i, row in ipairs(with_loops) do
      row[i] = count
    end
    local mistakes = { ["a unit is joined to itself"] = with_loops }
    if count > 1 then
      mistakes["each pattern replaces the one before"] = neural.hopfield({ patterns[count] }):weights()
    end
    t.near(student.store(patterns), weights, 1e-9, { mistakes = mistakes })
  end
end

---Draws memories and starts until a recall has flips in so many sweeps.
local function check_sweeps(student, t, count, units, sweeps)
  local memory, start, recalled
  repeat
    memory, start = neural.hopfield(random_patterns(count, units)), random_patterns(1, units)[1]
    recalled = memory:recall(start, { trace = true })
  until #recalled.trace > 0 and recalled.trace[#recalled.trace].sweep >= sweeps
  local after_one = moonlab.copy(start)
  for _, flip in ipairs(recalled.trace) do
    if flip.sweep == 1 then
      after_one[flip.unit] = flip.value
    end
  end
  local mistakes = { ["it stops after one sweep, while units still change"] = after_one }
  t.equal(student.recall(memory:weights(), start), recalled.pattern, { mistakes = mistakes })
  t.unchanged(start)
end

local function check_recall(student, t, units)
  local unjoined = student.recall({ { 0, 0 }, { 0, 0 } }, { 1, -1 })
  local is_level = type(unjoined) == "table" and type(unjoined[1]) == "number" and unjoined[1] == unjoined[2]
  t.equal(unjoined, { 1, -1 }, { mistakes = is_level and { ["a unit whose sum is 0 must stay"] = unjoined } or {} })
  local rivals = student.recall({ { 0, -1 }, { -1, 0 } }, { 1, 1 })
  t.equal(rivals, { -1, 1 }, "The first unit changes first, and the second sees that change.")
  -- A memory of two patterns always comes to rest in its first sweep.
  for sweeps, count in ipairs({ 2, 4, 5 }) do
    check_sweeps(student, t, count, units + count, sweeps)
  end
end

local function sized(check, size)
  return function(student, t)
    check(student, t, size)
  end
end

return {
  title = "Nets that see and remember",
  submission = "patterns.lua",
  withhold = { "neural", "tensor" },
  work = 5e7,
  seconds = 20,
  questions = {
    { name = "convolve", points = 2, check = sized(check_convolve, 3) },
    { name = "pool", check = sized(check_pool, 2) },
    { name = "detector", points = 2, check = sized(check_detector, 3) },
    { name = "loss", points = 2, check = sized(check_loss, 4) },
    { name = "store", check = sized(check_store, 2) },
    { name = "recall", points = 2, check = sized(check_recall, 7) },
    -- BEGIN HIDDEN
    { name = "convolve, on larger images", points = 2, hidden = true, check = sized(check_convolve, 9) },
    { name = "pool, on larger maps", hidden = true, check = sized(check_pool, 5) },
    { name = "detector, for larger shapes", points = 2, hidden = true, check = sized(check_detector, 4) },
    { name = "loss, with more classes", points = 2, hidden = true, check = sized(check_loss, 10) },
    { name = "store, with more units", hidden = true, check = sized(check_store, 16) },
    { name = "recall, with more units", points = 2, hidden = true, check = sized(check_recall, 24) },
    -- END HIDDEN
  },
}
