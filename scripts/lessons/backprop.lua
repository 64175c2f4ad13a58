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
local flipped = 0
local train = data.load("circles", { rows = 100, seed = 1 })
local classes = train:levels("class")
train = train:derive("class", function(row)
  flipped = flipped + 1
  return flipped % 7 ~= 0 and row.class or row.class == classes[1] and classes[2] or classes[1]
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
  best = record.validation_loss < best.validation_loss and record or best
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
