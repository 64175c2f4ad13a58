-- Back-propagation, hidden units and overfitting
local lesson = require("moonlab.lesson")

lesson.step("One step by hand")
local unit = neural.net({ inputs = 1, layers = { neural.dense(1, "tanh") } })
unit:set_weights({ 0.5, 0 })
local y = unit:forward({ 1 })[1]
lesson.say(
  [[A tanh unit with the weight 0.5 gets the input 1, and gives y = {} where we wanted 0. The loss is y² / 2.
  By the chain rule, its slope by the weight is y(1−y²) = {}.]],
  y,
  y * (1 - y ^ 2)
)
lesson.say(
  [[Back-propagation is that rule, applied from the output backwards. It finds {}.
  Training moves each weight a little way down its slope.]],
  unit:gradients({ 1 }, { 0 }).flat[1]
)

lesson.step("Through a hidden layer")
local small = neural.net({ inputs = 2, layers = { neural.dense(2, "tanh"), neural.dense(1) } })
small:set_layer(1, { weights = { { 0.5, 0 }, { -0.5, 0.5 } }, biases = { 0, 0 } })
small:set_layer(2, { weights = { { 2, -1 } }, biases = { 0 } })
local input, target = { 1, 2 }, { 1 }
local values, slopes = small:activations(input), small:gradients(input, target)
lesson.show(small, { view = "net" })
lesson.say(
  [[Forwards, the input 1, 2 gives both hidden units the sum 0.5, and so h = tanh 0.5 = {}. The output unit only
  adds up: y = 2 h − h = {}. We wanted 1.]],
  values[1][1],
  values[2][1]
)
lesson.say(
  [[Backwards, each unit gets a δ: the slope of the loss by that unit's sum. For the output it is y − 1 = {}.
  A hidden unit has no target. It takes the output's δ, times the weight between them, times the slope of its own
  tanh, 1 − h² = {}. For the first hidden unit, that is {} × 2 × {} = {}.]],
  slopes[2].deltas[1],
  1 - values[1][1] ^ 2,
  slopes[2].deltas[1],
  1 - values[1][1] ^ 2,
  slopes[1].deltas[1]
)
lesson.ask({
  question = "The second hidden unit reaches the output by the weight −1. What is its δ?",
  answer = slopes[1].deltas[2],
  within = 0.01,
  why = "It has half the weight and the other sign, so it gets half the blame, the other way round.",
})
lesson.ask({
  question = "A weight's slope is the δ at its end times the value at its start. What is it from x2 to the first unit?",
  answer = slopes[1].weights[1][2],
  within = 0.02,
  why = "It is that unit's δ times the input 2. Larger inputs make larger changes.",
})
local moves, moved = {}, small:weights()
for layer, names in ipairs({ { "x1", "x2" }, { "h1", "h2" } }) do
  for to, weights in ipairs(small:layer(layer).weights) do
    for from, weight in ipairs(weights) do
      local slope, name = slopes[layer].weights[to][from], names[from] .. " → " .. (layer == 1 and "h" .. to or "y")
      local delta, value = slopes[layer].deltas[to], values[layer - 1][from]
      table.insert(moves, { name, weight, delta, value, slope, weight - 0.02 * slope })
    end
  end
end
lesson.table({ "weight", "now", "δ", "value", "slope", "less 0.02 × slope" }, moves)
for i, slope in ipairs(slopes.flat) do
  moved[i] = moved[i] - 0.02 * slope
end
small:set_weights(moved)
lesson.say("The biases move likewise. That one step takes y from {} to {}.", values[2][1], small:forward(input)[1])

lesson.step("Linear layers collapse")
local deep = neural.net({ inputs = 2, layers = { neural.dense(5), neural.dense(5), neural.dense(1) }, seed = 1 })
local bias = deep:forward({ 0, 0 })[1]
local first, second = deep:forward({ 1, 0 })[1] - bias, deep:forward({ 0, 1 })[1] - bias
lesson.say("A sum of sums is a sum. Three linear layers, with {} weights, do what one unit does:", #deep:weights())
local rows = {}
for i, x in ipairs({ { 2, 3 }, { -1, 4 }, { 10, -7 } }) do
  rows[i] = { x[1], x[2], deep:forward(x)[1], first * x[1] + second * x[2] + bias }
end
lesson.table({ "x1", "x2", "three layers", "one unit" }, rows)
for _, activation in ipairs({ "linear", "tanh" }) do
  local layers = { neural.dense(8, activation), neural.dense(1, "sigmoid") }
  local net = neural.train(data.load("xor"), { layers = layers, epochs = 500, rate = 0.05, seed = 1 })
  lesson.say("On XOR, a {} hidden layer ends with a loss of {}.", activation, net.history[#net.history].loss)
end

lesson.step("Too few hidden units, and too many")
local rows_seen = 0
local train = data.load("circles", { rows = 100, seed = 1 })
local classes = train:levels("class")
local other_class = { [classes[1]] = classes[2], [classes[2]] = classes[1] }
train = train:derive("class", function(row)
  rows_seen = rows_seen + 1
  if rows_seen % 7 == 0 then
    return other_class[row.class]
  end
  return row.class
end)
local held_out = data.load("circles", { rows = 300, seed = 2 })
lesson.say("Two rings of points, with every seventh training label wrong. The validation rows are never trained on.")
local sizes, net = {}, nil
for i, hidden in ipairs({ 1, 4, 64 }) do
  local layers = { neural.dense(hidden, "tanh"), neural.dense(2, "softmax") }
  net =
    neural.train(train, { layers = layers, epochs = 1500, batch = 100, rate = 0.03, validation = held_out, seed = 1 })
  sizes[i] = { hidden, 1 - net:score(train), 1 - net:score(held_out) }
end
lesson.table({ "hidden units", "training error", "validation error" }, sizes)
lesson.say("One unit cannot draw a ring. The largest net has room to learn the wrong labels too:")
lesson.show(net, { view = "regions", data = train })

lesson.step("When to stop")
local curves, best = { training = {}, validation = {} }, net.history[1]
for epoch, record in ipairs(net.history) do
  curves.training[epoch], curves.validation[epoch] = record.loss, record.validation_loss
  if record.validation_loss < best.validation_loss then
    best = record
  end
end
lesson.show(plot.line(curves, { x_label = "epoch", y_label = "loss" }))
local last = net.history[#net.history]
lesson.say(
  "The validation loss is lowest at epoch {}, at {}, and then rises to {}.",
  best.epoch,
  best.validation_loss,
  last.validation_loss
)
lesson.say(
  "Meanwhile the training loss falls from {} to {}. The option patience stops at the turn.",
  best.loss,
  last.loss
)
