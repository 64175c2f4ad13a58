-- A line through five points: its error, a step of gradient descent, least squares, and Ockham's razor.
local learn = require("moonlab.learn")

local XS, NEW_XS, RATE = { 1, 2, 3, 4, 5 }, { 0, 6 }, 0.05
local MEAN_X, SPREAD, LARGEST_MISS = 3, 10, 25

---Every figure here has at most three decimals, so this takes away only the error of floating point.
---@param value number
---@return number
local function exact(value)
  return math.floor(1000 * value + 0.5) / 1000
end

---@param model moonlab.learn.Linear
---@param ys integer[] At NEW_XS.
---@return number[] predictions
---@return number mean_squared
local function tested(model, ys)
  local predictions, sum = {}, 0
  for i, x in ipairs(NEW_XS) do
    predictions[i] = exact(model:predict({ x } --[[@as table]]))
    sum = sum + (predictions[i] - ys[i]) ^ 2
  end
  return predictions, sum / #NEW_XS
end

---@param ys integer[]
---@param guess { a: integer, b: integer }
---@return any[][] rows One for each point, and then the sums.
---@return { misses: number, squares: number, by_x: number, together: number } sums
local function working_for(ys, guess)
  local rows, sums, mean_y = {}, { misses = 0, squares = 0, by_x = 0, together = 0 }, 0
  for _, y in ipairs(ys) do
    mean_y = mean_y + y / #ys
  end
  for i, x in ipairs(XS) do
    local miss, together = guess.a + guess.b * x - ys[i], exact((x - MEAN_X) * (ys[i] - mean_y))
    rows[i] = { tostring(x), ys[i], miss, miss * miss, miss * x, together }
    sums.misses, sums.squares = sums.misses + miss, sums.squares + miss * miss
    sums.by_x, sums.together = sums.by_x + miss * x, sums.together + together
  end
  table.insert(rows, { "sum", nil, sums.misses, sums.squares, sums.by_x, sums.together })
  return rows, sums
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise?
return function(random)
  local truth, guess = { a = random(3, 9), b = random(1, 4) }, { a = random(2, 9), b = random(1, 4) }
  local function measured(xs)
    local ys = {}
    for i, x in ipairs(xs) do
      ys[i] = truth.a + truth.b * x + random(-2, 2)
    end
    return ys
  end
  local ys, new_ys = measured(XS), measured(NEW_XS)
  local working, sums = working_for(ys, guess)
  -- The mean of y is whole and the slope a multiple of a half, so the work is easy by hand.
  local is_easy = sums.misses % #XS == 0 and sums.together % (SPREAD / 2) == 0 and sums.squares <= 60
  if not is_easy or sums.misses == 0 or sums.by_x == 0 or sums.together == 0 then
    return nil
  end
  local line, curve = learn.linear(XS, ys), learn.polynomial(XS, ys, { degree = #XS - 1 })
  local by_line, line_loss = tested(line, new_ys)
  local by_curve, curve_loss = tested(curve, new_ys)
  if curve_loss <= 2 * line_loss or curve_loss > LARGEST_MISS ^ 2 or line:errors().mean_squared < 0.1 then
    return nil
  end
  local a, b = exact(line.intercept), exact(line.coefficients[2])
  local by_a, by_b = 2 * sums.misses / #XS, 2 * sums.by_x / #XS
  local asks = {
    "(a) The mean squared error of the guess:",
    ("(b) a and b after one step of gradient descent from the guess, at the rate %g:"):format(RATE),
    "(c) a and b of the line with the least squared errors:",
    "(d) The mean squared error on the new points, of that line and of the polynomial:",
  }
  return {
    title = "Fitting a line",
    sheet = {
      ("A line predicts a + bx, and a first guess is a = %d, b = %d. "):format(guess.a, guess.b)
        .. "An error is the prediction minus y. The mean squared error has two derivatives: for a it is the mean of "
        .. "2 × error, and for b the mean of 2 × error × x. A step of gradient descent subtracts the rate times the "
        .. "derivative. The best line passes through the means of x and of y, and "
        .. "its slope is Σ (x − mean x)(y − mean y) / Σ (x − mean x)².",
      { header = { "x", "1", "2", "3", "4", "5" }, rows = { { "y", table.unpack(ys) } } },
      { ask = asks[1] },
      { ask = asks[2] },
      { ask = asks[3] },
      "A polynomial of degree 4 passes through all five points. Here are two new points, with what it predicts:",
      {
        header = { "x", "y", "polynomial" },
        rows = { { NEW_XS[1], new_ys[1], by_curve[1] }, { NEW_XS[2], new_ys[2], by_curve[2] } },
      },
      { ask = asks[4] },
    },
    key = {
      { header = { "x", "y", "error", "error²", "error × x", "(x − mean x)(y − mean y)" }, rows = working },
      { ask = asks[1], answer = ("%g"):format(sums.squares / #XS) },
      ("For (b): the derivative is %g for a, and %g for b."):format(by_a, by_b),
      { ask = asks[2], answer = ("a = %g, b = %g"):format(exact(guess.a - RATE * by_a), exact(guess.b - RATE * by_b)) },
      ("For (c): the means are %d and %g; the slope is %g / %d."):format(MEAN_X, a + b * MEAN_X, sums.together, SPREAD),
      { ask = asks[3], answer = ("a = %g, b = %g"):format(a, b) },
      ("For (d): the line predicts %g and %g. The polynomial has fitted the noise."):format(by_line[1], by_line[2]),
      { ask = asks[4], answer = ("%g and %g"):format(line_loss, curve_loss) },
    },
  }
end
