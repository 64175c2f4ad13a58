-- The questions of "Regression". To mark your work: moonlab grade assignment.lua regression.lua

---A number of tenths, which is short in the feedback. It is never 0 or 1, at which a slip might not show.
local function any_number()
  return math.random(11, 49) / 10 * (math.random(2) == 1 and 1 or -1)
end

local function any_numbers(count)
  local numbers = {}
  for i = 1, count do
    numbers[i] = any_number()
  end
  return numbers
end

local function random_model(inputs)
  return { intercept = any_number(), weights = any_numbers(inputs) }
end

---No two of them have the same target.
local function random_examples(count, inputs)
  local examples = {}
  for i, rank in ipairs(ga.random(ga.permutation(count))) do
    examples[i] = { x = any_numbers(inputs), y = rank + math.random(9) / 10 }
  end
  return examples
end

---@return moonlab.Dataset dataset Its inputs are x1, x2 and so on.
local function dataset_of(examples)
  local columns, rows = {}, {}
  for j in ipairs(examples[1].x) do
    columns[j] = "x" .. j
  end
  table.insert(columns, "y")
  for i, example in ipairs(examples) do
    rows[i] = { table.unpack(example.x) }
    table.insert(rows[i], example.y)
  end
  return data.table({ columns = columns, rows = rows })
end

---@return table model As the brief describes it.
local function least_squares(examples)
  local fitted, weights = learn.linear(dataset_of(examples), { identifiers = true }), {}
  for j in ipairs(examples[1].x) do
    weights[j] = fitted.weights["x" .. j] or 0
  end
  return { intercept = fitted.intercept, weights = weights }
end

---@return moonlab.learn.Linear model As moonlab has it.
local function linear(model, examples)
  local weights = {}
  for j, weight in ipairs(model.weights) do
    weights["x" .. j] = weight
  end
  return learn.linear(dataset_of(examples), { weights = weights, intercept = model.intercept, identifiers = true })
end

local function loss_of(model, examples)
  return linear(model, examples):errors().mean_squared
end

local function check_predict(student, t, most)
  for inputs = most, 1, -1 do
    local model, examples = random_model(inputs), random_examples(5, inputs)
    local expected = linear(model, examples):predict(dataset_of(examples))[1]
    local mistakes = { ["the intercept is left out"] = expected - model.intercept }
    t.near(student.predict(model, examples[1].x), expected, 1e-9, { mistakes = mistakes })
  end
end

local function check_mean_squared(student, t, count)
  for inputs = 1, 3 do
    local model, examples = random_model(inputs), random_examples(count + inputs, inputs)
    local loss = loss_of(model, examples)
    local mistakes = {
      ["that is the sum of the squared errors, not their mean"] = loss * #examples,
      ["that is the root of the mean squared error"] = math.sqrt(loss),
      ["that is half of the mean squared error"] = loss / 2,
    }
    t.near(student.mean_squared(model, examples), loss, 1e-6, { mistakes = mistakes })
  end
end

local function check_line(student, t, count)
  for case = 1, 3 do
    local xs, ys, examples = {}, {}, random_examples(count + case, 1)
    for i, example in ipairs(examples) do
      -- No two are equal, and their mean is far from 0.
      example.x[1] = i + math.random(9) / 10
      xs[i], ys[i] = example.x[1], example.y
    end
    local line = least_squares(examples)
    t.near({ student.fit_line(xs, ys) }, { line.intercept, line.weights[1] }, 1e-6, {
      hint = "These are the intercept and the slope.",
      mistakes = { ["return the intercept first, and then the slope"] = { line.weights[1], line.intercept } },
    })
  end
  local x, y = math.random(2, 9), math.random(2, 9)
  local intercept, slope = student.fit_line({ x, x, x }, { y - 2, y + 3, y - 1 })
  t.ok(slope == slope, "The slope is not a number.", "when all the xs are equal, it divides 0 by 0")
  t.near({ intercept, slope }, { y, 0 }, 1e-9, "These are the intercept and the slope.")
end

---The loss is a parabola in each weight, so the slope between two points is just its derivative halfway.
local function descended(model, examples, rate)
  local function derivative(nudge)
    local above, below = moonlab.copy(model), moonlab.copy(model)
    nudge(above, 0.5)
    nudge(below, -0.5)
    return loss_of(above, examples) - loss_of(below, examples)
  end
  local moved = moonlab.copy(model)
  moved.intercept = model.intercept - rate * derivative(function(other, by)
    other.intercept = other.intercept + by
  end)
  for j, weight in ipairs(model.weights) do
    moved.weights[j] = weight - rate * derivative(function(other, by)
      other.weights[j] = weight + by
    end)
  end
  return moved
end

local function check_descend(student, t, most)
  for inputs = most - 1, most do
    local model, examples = random_model(inputs), random_examples(inputs + 3, inputs)
    local rate = (inputs + math.random(9) / 10) / 100
    local answer, expected = student.descend(model, examples, rate), descended(model, examples, rate)
    t.unchanged(model)
    local mistakes = {
      ["the step goes uphill: subtract the derivative"] = descended(model, examples, -rate),
      ["the derivative of a square has a factor 2"] = descended(model, examples, rate / 2),
      ["the derivative is summed over the examples, not averaged"] = descended(model, examples, rate * #examples),
      ["the intercept must move too"] = { intercept = model.intercept, weights = expected.weights },
    }
    t.near(answer, expected, 1e-6, { mistakes = mistakes })
  end
end

---Any way to deal the examples passes. What each model was not shown tells which way it was.
local function check_folds(student, t, count, folds)
  local examples, calls = random_examples(count, 1), {}
  local answer = student.cross_validate(function(training)
    t.ok(type(training) == "table" and #training > 0, "Give the learner a list of examples.")
    local call = { model = random_model(1), shown = {}, count = #training }
    for _, example in ipairs(training) do
      call.shown[type(example) == "table" and example.y or ""] = true
    end
    table.insert(calls, call)
    return call.model
  end, examples, folds)
  t.unchanged(examples)
  local sum, sum_of_means, held_out = 0, 0, {}
  for _, call in ipairs(calls) do
    local part_sum, size = 0, 0
    for _, example in ipairs(examples) do
      if not call.shown[example.y] then
        t.ok(not held_out[example], moonlab.show(example) .. " is kept from the learner twice.")
        part_sum = part_sum + (call.model.intercept + call.model.weights[1] * example.x[1] - example.y) ^ 2
        held_out[example], size = true, size + 1
      end
    end
    t.ok(size > 0, "The learner was given every example.", "a model is tested on examples that it has learned from")
    t.ok(call.count + size == count, "Give the learner each of the other examples once.")
    local message = "A part has %d examples, but %d examples in %d parts are %.1f to each."
    t.ok(math.abs(size - count / folds) < 1, message:format(size, count, folds, count / folds))
    sum, sum_of_means = sum + part_sum, sum_of_means + part_sum / size
  end
  t.ok(#calls == folds, ("The learner was called %d times, for %d folds."):format(#calls, folds))
  for _, example in ipairs(examples) do
    local known = count % folds > 0 and "the examples that are left over when the parts are equal belong to no part"
    t.ok(held_out[example], moonlab.show(example) .. " is never kept from the learner.", known)
  end
  local mistakes = { ["that is the mean of the parts' means, but the parts differ in size"] = sum_of_means / folds }
  t.near(answer, sum / count, 1e-6, { mistakes = mistakes })
end

local function check_cross_validate(student, t, folds)
  check_folds(student, t, 2 * folds, folds)
  check_folds(student, t, 3 * folds + 5, folds + 1)
  check_folds(student, t, folds + 2, folds + 2)
end

local INPUTS, USEFUL, KNOWN_CARS, NEW_CARS, MARKETS = 16, 3, 40, 50, 8

---@return table[] known With noise in their prices.
---@return table[] new Without.
local function random_market()
  local units, effects, cars = {}, {}, {}
  for j, rank in ipairs(ga.random(ga.permutation(INPUTS))) do
    units[j], effects[j] = 10 ^ math.random(0, 4), 0
    if rank <= USEFUL then
      effects[j] = math.random(6000, 10000) * (math.random(2) == 1 and 1 or -1)
    end
  end
  for i = 1, KNOWN_CARS + NEW_CARS do
    local x, price = {}, 25000
    for j = 1, INPUTS do
      local level = math.random()
      x[j], price = units[j] * (1 + level), price + effects[j] * (level - 0.5)
    end
    cars[i] = { x = x, y = i <= KNOWN_CARS and price + math.random(-1700, 1700) or price }
  end
  return table.move(cars, 1, KNOWN_CARS, 1, {}), table.move(cars, KNOWN_CARS + 1, #cars, 1, {})
end

local function is_finite(value)
  return type(value) == "number" and math.abs(value) < 1e100
end

local function error_beside_least_squares(student, t)
  local yours, plain = 0, 0
  for _ = 1, MARKETS do
    local known, new = random_market()
    local model, weights = student.learn(known), {}
    t.ok(type(model) == "table" and type(model.weights) == "table", "Return { intercept = ..., weights = { ... } }.")
    for j = 1, INPUTS do
      weights[j] = model.weights[j]
      t.ok(type(weights[j]) == "number", ("Input %d has no weight. Give 0 to one that you do not use."):format(j))
      local message = ("The weight of input %d is %s."):format(j, weights[j])
      t.ok(is_finite(weights[j]), message, "the descent diverges: bring the inputs to like sizes, or lower the rate")
    end
    t.ok(is_finite(model.intercept), "The intercept must be a number.")
    yours = yours + loss_of({ intercept = model.intercept, weights = weights }, new)
    plain = plain + loss_of(least_squares(known), new)
  end
  return yours / plain
end

local function check_learn(student, t)
  local tiers = { { at_most = 0.75, credit = 1 }, { at_most = 1.2, credit = 0.5 } }
  t.best_of(2, function()
    return error_beside_least_squares(student, t)
  end, tiers, "Your error on new cars, divided by that of least squares")
end

local function sized(check, size)
  return function(student, t)
    check(student, t, size)
  end
end

return {
  title = "Regression",
  submission = "regression.lua",
  withhold = { "learn", "neural", "tensor" },
  work = 5e7,
  seconds = 20,
  questions = {
    { name = "predict", check = sized(check_predict, 3) },
    { name = "mean squared", check = sized(check_mean_squared, 3) },
    { name = "fit line", points = 2, check = sized(check_line, 3) },
    { name = "descend", points = 2, check = sized(check_descend, 2) },
    { name = "cross-validate", points = 2, check = sized(check_cross_validate, 3) },
    { name = "used cars", points = 2, work = 8e8, seconds = 60, check = check_learn },
    -- BEGIN HIDDEN
    { name = "predict, with more inputs", hidden = true, check = sized(check_predict, 8) },
    { name = "mean squared, of more examples", hidden = true, check = sized(check_mean_squared, 30) },
    { name = "fit line, to more points", points = 2, hidden = true, check = sized(check_line, 30) },
    { name = "descend, with more inputs", points = 2, hidden = true, check = sized(check_descend, 5) },
    { name = "cross-validate, with more folds", points = 2, hidden = true, check = sized(check_cross_validate, 9) },
    { name = "used cars, in other markets", points = 2, hidden = true, work = 8e8, seconds = 60, check = check_learn },
    -- END HIDDEN
  },
}
