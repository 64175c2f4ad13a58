-- The questions of "Perceptrons and back-propagation". To mark your work: moonlab grade assignment.lua network.lua

local STRICT = "a sum equal to the threshold must fire"

---@return any[] list
local function draw(count, make)
  local list = {}
  for i = 1, count do
    list[i] = make(i)
  end
  return list
end

local function small_whole()
  return math.random(-4, 4)
end

local function small_fraction()
  return math.random(-15, 15) / 10 + 0.05
end

local function check_fire(student, t)
  -- The sums that equal the threshold come last, so that a miss there can have no other cause.
  for _, gap in ipairs({ -1, 1, -0.125, 0.125, 0 }) do
    for width = 2, 4 do
      local unit, inputs = { weights = draw(width, small_whole), threshold = 0 }, draw(width, small_whole)
      unit.threshold = neural.unit(unit):sum(inputs) + gap
      t.equal(student.fire(unit, inputs), neural.unit(unit)(inputs), { mistakes = gap == 0 and { [STRICT] = 0 } or {} })
      t.unchanged(unit)
    end
  end
end

---Examples that a line parts, and the same as a dataset.
---@return table[] examples
---@return moonlab.Dataset
local function separable(count, width)
  local truth, examples, rows, ones = neural.unit({ weights = draw(width, small_whole), threshold = 1.5 }), {}, {}, 0
  for i = 1, count do
    local inputs = draw(width, small_whole)
    examples[i], rows[i] = { inputs = inputs, targets = { truth(inputs) } }, { table.unpack(inputs) }
    rows[i][width + 1], ones = truth(inputs), ones + truth(inputs)
  end
  if ones < 2 or ones > count - 2 then
    return separable(count, width)
  end
  local columns = draw(width + 1, function(i)
    return "x" .. i
  end)
  return examples, data.table({ columns = columns, rows = rows })
end

local function unit_of(source)
  return { weights = { table.unpack(source.weights) }, threshold = source.threshold }
end

---Asks for each step of one of moonlab's own runs.
local function check_updates(student, t, dataset, rate)
  local before = { weights = draw(#dataset.columns - 1, small_whole), threshold = math.random(3) + 0.125 }
  local options = { weights = before.weights, threshold = before.threshold, rate = rate, epochs = 2, trace = true }
  for _, event in ipairs(neural.perceptron(dataset, options).trace) do
    local after, mistakes = unit_of(event), {}
    local function with_changes_times(for_weights, for_threshold)
      local weights = draw(#after.weights, function(i)
        return before.weights[i] + for_weights * (after.weights[i] - before.weights[i])
      end)
      return { weights = weights, threshold = before.threshold + for_threshold * (after.threshold - before.threshold) }
    end
    mistakes["the threshold is not learned"] = with_changes_times(1, 0)
    mistakes["the threshold moves the wrong way: its input is -1"] = with_changes_times(1, -1)
    mistakes["the error has the wrong sign: it is target - output"] = with_changes_times(-1, -1)
    mistakes["the rate is left out"] = with_changes_times(1 / rate, 1 / rate)
    local answer = student.update(before, { table.unpack(event.inputs) }, event.target, rate)
    t.unchanged(before)
    t.near(answer, after, 1e-9, { mistakes = mistakes })
    before = after
  end
end

local function check_perceptron(student, t, count, width)
  local examples, dataset = separable(count, width)
  t.part(0.5, function()
    check_updates(student, t, dataset, 0.5)
    check_updates(student, t, dataset, 0.25)
  end)
  t.part(0.5, function()
    for _, epochs in ipairs({ 1, 2, 30 }) do
      local rate = epochs == 2 and 0.5 or 0.25
      local function after(options)
        options.rate, options.epochs = rate, options.epochs or epochs
        return unit_of(neural.perceptron(dataset, options))
      end
      local mistakes = { [STRICT] = after({ strict = true }), ["an epoch too many"] = after({ epochs = epochs + 1 }) }
      t.near(student.perceptron(examples, rate, epochs), after({}), 1e-9, { mistakes = mistakes })
    end
  end)
end

---A student's net, or one of the check's, as moonlab's.
---@param output "step"|"sigmoid"
local function built(net, output, t)
  local ok, layered = pcall(function()
    return neural.layered(draw(#net, function(layer)
      return draw(#net[layer], function(i)
        return neural.unit({ weights = net[layer][i].weights, threshold = net[layer][i].threshold, output = output })
      end)
    end))
  end)
  t.ok(ok, "That is no net: it must be a list of layers, each a list of units that fit the layer before.")
  return layered
end

local function check_xor(student, t)
  local net = built(student.xor(), "step", t)
  t.equal({ net({ 0, 0 }), net({ 0, 1 }), net({ 1, 0 }), net({ 1, 1 }) }, { 0, 1, 1, 0 }, net:table())
end

---@param sizes integer[] The inputs, and then the units of each layer.
local function random_net(sizes)
  return draw(#sizes - 1, function(layer)
    return draw(sizes[layer + 1], function()
      return { weights = draw(sizes[layer], small_fraction), threshold = small_fraction() }
    end)
  end)
end

local function random_example(sizes)
  return { inputs = draw(sizes[1], small_fraction), targets = draw(sizes[#sizes], function(i)
    return i % 2
  end) }
end

local function check_forward(student, t, sizes)
  local net, inputs = random_net(sizes), draw(sizes[1], small_fraction)
  local function with_thresholds_times(factor)
    local copy = moonlab.copy(net)
    for _, layer in ipairs(copy) do
      for _, unit in ipairs(layer) do
        unit.threshold = factor * unit.threshold
      end
    end
    return { built(copy, "sigmoid", t)(inputs) }
  end
  local mistakes = {
    ["the threshold is added to the sum, not taken from it"] = with_thresholds_times(-1),
    ["the threshold is left out"] = with_thresholds_times(0),
  }
  t.near(student.forward(net, inputs), with_thresholds_times(1), 1e-9, { mistakes = mistakes })
end

---How the loss changes when one number of the net is nudged. Back-propagation must give the same, far more cheaply.
local function slope(net, example, holder, key, t)
  local kept, losses = holder[key], {}
  for side, nudge in ipairs({ 1e-5, -1e-5 }) do
    holder[key], losses[side] = kept + nudge, 0
    for i, output in ipairs({ built(net, "sigmoid", t)(example.inputs) }) do
      losses[side] = losses[side] + (output - example.targets[i]) ^ 2 / 2
    end
  end
  holder[key] = kept
  return (losses[1] - losses[2]) / 2e-5
end

---Calls `visit` for a weight and the threshold of some units, from the last layer back, with the same of `answer`.
local function compare_nets(net, answer, t, visit)
  for layer = #net, 1, -1 do
    for _, i in ipairs(moonlab.set({ 1, math.random(#net[layer]), #net[layer] }):list()) do
      local unit, j = net[layer][i], math.random(#net[layer][i].weights)
      local theirs = type(answer) == "table" and type(answer[layer]) == "table" and answer[layer][i] or {}
      local place = ("[%d][%d]"):format(layer, i)
      t.ok(type(theirs) == "table" and type(theirs.weights) == "table", place .. " must have weights and a threshold.")
      visit(theirs.weights[j], unit.weights, j, ("That is %s.weights[%d]."):format(place, j), layer, i)
      visit(theirs.threshold, unit, "threshold", ("That is %s.threshold."):format(place), layer, i)
    end
  end
end

local function check_gradient(student, t, sizes)
  local net, example = random_net(sizes), random_example(sizes)
  local answer = student.gradient(net, example.inputs, example.targets)
  t.unchanged(net)
  local outputs = built(net, "sigmoid", t):activations(example.inputs)
  compare_nets(net, answer, t, function(got, holder, key, hint, layer, i)
    local right, output = slope(net, example, holder, key, t), outputs[layer][i]
    local where = layer == #net and "the output layer" or "a hidden layer"
    local mistakes = { ["the sigmoid's derivative is left out in " .. where] = right / (output * (1 - output)) }
    -- All that was compared before was right, which tells these apart.
    if key == "threshold" then
      mistakes["the threshold's derivative has the wrong sign: its input is -1"] = -right
    elseif layer < #net then
      mistakes["what is passed back to a hidden layer has the wrong sign"] = -right
    else
      mistakes["the gradient has the wrong sign: it points up the loss"] = -right
      mistakes["the loss is not halved"] = 2 * right
    end
    t.near(got, right, 1e-8, { hint = hint, mistakes = mistakes })
  end)
end

---A question with an equal share for each size of net.
local function with_nets(check, all_sizes)
  return function(student, t)
    for _, sizes in ipairs(all_sizes) do
      t.part(1 / #all_sizes, function()
        check(student, t, sizes)
      end)
    end
  end
end

---The last net is first tried for its cost alone, so that nudging each weight earns nothing on the small ones.
local function with_budget(all_sizes)
  return function(student, t)
    local largest = all_sizes[#all_sizes]
    local example = random_example(largest)
    student.gradient(random_net(largest), example.inputs, example.targets)
    with_nets(check_gradient, all_sizes)(student, t)
  end
end

local function check_train(student, t, sizes)
  local net, first, second = random_net(sizes), random_example(sizes), random_example(sizes)
  local stepped = student.train(net, { first }, 0.5, 1)
  t.unchanged(net)
  compare_nets(net, stepped, t, function(got, holder, key, hint)
    local right = slope(net, first, holder, key, t)
    local uphill = key == "threshold" and "a threshold steps up its gradient" or "the step goes up the gradient"
    local mistakes = {
      [uphill] = holder[key] + 0.5 * right,
      ["the rate is left out"] = holder[key] - right,
    }
    t.near(got, holder[key] - 0.5 * right, 1e-8, { hint = hint, mistakes = mistakes })
  end)
  compare_nets(net, student.train(net, { second }, 0.2, 1), t, function(got, holder, key, hint)
    t.near(got, holder[key] - 0.2 * slope(net, second, holder, key, t), 1e-8, hint)
  end)
  for _, example in ipairs({ second, first, second }) do
    stepped = student.train(stepped, { example }, 0.5, 1)
  end
  local hint = "Two epochs of two examples must give the same as your own four single steps."
  t.near(student.train(net, { first, second }, 0.5, 2), stepped, 1e-9, hint)
end

---Points inside a ring, and points on it. They are spread all the way round, since no net can learn a part of the
---ring that it has not seen.
local function ring_examples(count, x, y)
  local sectors = ga.random(ga.permutation(count // 2))
  return draw(count, function(i)
    local radius = (i % 2 == 1 and 0 or 1.2) + 0.6 * math.random()
    local angle = 2 * math.pi * (sectors[(i + 1) // 2] - math.random()) / #sectors
    return { inputs = { x + radius * math.cos(angle), y + radius * math.sin(angle) }, targets = { i % 2 } }
  end)
end

local function check_learning(student, t)
  local function accuracy()
    local x, y = math.random() * 0.4 - 0.2, math.random() * 0.4 - 0.2
    local net = built(student.learn(ring_examples(80, x, y)), "sigmoid", t)
    local unseen, right = ring_examples(400, x, y), 0
    for _, case in ipairs(unseen) do
      right = right + (math.abs(net(case.inputs) - case.targets[1]) < 0.5 and 1 or 0)
    end
    return right / #unseen
  end
  local tiers = { { at_least = 0.93, credit = 1 }, { at_least = 0.85, credit = 0.5 } }
  t.best_of(3, accuracy, tiers, "Accuracy on new points")
end

return {
  title = "Perceptrons and back-propagation",
  submission = "network.lua",
  withhold = { "neural", "learn" },
  work = 1e7,
  seconds = 20,
  questions = {
    { name = "a threshold unit", points = 0.5, check = check_fire },
    {
      name = "the perceptron",
      points = 2,
      check = function(student, t)
        check_perceptron(student, t, 6, 2)
      end,
    },
    { name = "exclusive or", check = check_xor },
    { name = "forward", check = with_nets(check_forward, { { 2, 1 }, { 2, 3, 2 } }) },
    {
      name = "back-propagation",
      points = 3,
      work = 3e6,
      check = with_budget({ { 2, 1 }, { 2, 2, 1 }, { 2, 3, 2, 2 }, { 30, 20, 2 } }),
    },
    { name = "gradient descent", points = 1.5, check = with_nets(check_train, { { 2, 2, 1 } }) },
    { name = "a net of your own", work = 6e8, check = check_learning },
    -- BEGIN HIDDEN
    { name = "other threshold units", points = 0.5, hidden = true, check = check_fire },
    {
      name = "the perceptron, on other examples",
      points = 2,
      hidden = true,
      check = function(student, t)
        check_perceptron(student, t, math.random(12, 16), math.random(3, 5))
      end,
    },
    {
      name = "forward, in other nets",
      hidden = true,
      check = with_nets(check_forward, { { 5, 4, 3 }, { 3, 2, 6, 4, 1 } }),
    },
    {
      name = "back-propagation, in other nets",
      points = 3,
      hidden = true,
      work = 3e6,
      check = with_budget({ { 4, 3 }, { 3, 4, 2 }, { 3, 2, 4, 3, 2 }, { 28, 22, 3 } }),
    },
    {
      name = "gradient descent, in other nets",
      points = 1.5,
      hidden = true,
      check = with_nets(check_train, { { 4, 2 }, { 3, 3, 2, 2 } }),
    },
    { name = "a net of your own, on other points", points = 2, hidden = true, work = 6e8, check = check_learning },
    -- END HIDDEN
  },
}
