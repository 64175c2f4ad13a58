-- Handwritten digits [MNIST-FOLDER]
local lesson = require("moonlab.lesson")

lesson.step("The pictures")
local folder = lesson.data(
  (...),
  [[
With no folder, this lesson uses 1,797 built-in digits of 8 × 8 pixels. For more,
put MNIST's four files (train-images-idx3-ubyte.gz, ...) in a folder, and give that.
Debian's dataset-fashion-mnist has clothes in the same form:
  moonlab lesson digits /usr/share/datasets/fashion-mnist]]
)
local train, test
if folder then
  train = data.images(folder .. "/train-images-idx3-ubyte.gz", folder .. "/train-labels-idx1-ubyte.gz")
  test = data.images(folder .. "/t10k-images-idx3-ubyte.gz", folder .. "/t10k-labels-idx1-ubyte.gz")
else
  train, test = data.load("digits"):split(0.7, { seed = 1 })
end
lesson.show(train:head(folder and 2 or 8))
lesson.say("We learn from {} pictures, and keep {} for the test.", #train, #test)

lesson.step("A net")
local net = neural.train(train, {
  layers = { neural.conv(16, 3, "relu"), neural.pool(2), neural.dense(64, "relu"), neural.dense(10, "softmax") },
  epochs = folder and 2 or 30,
  rate = folder and 0.003 or 0.01,
  schedule = "linear",
  seed = 1,
})
lesson.ask({
  question = "The first layer has 16 filters of 3 × 3 weights, each with one bias. How many numbers does it learn?",
  answer = net.layers[1].weights,
  why = "It is 16 × (9 + 1), however large the picture is, since a filter uses the same weights everywhere.",
})
lesson.print(net)
lesson.show(net, { view = "filters" })
lesson.say("It reads {%} of the unseen pictures right.", net:score(test))
lesson.say("A decision tree, which asks about one pixel at a time, gets {%}.", tree.cart(train):score(test))

lesson.step("Its mistakes")
lesson.print(learn.confusion(net, test))
local answers, truth, wrong, labels = net:predict(test), test:column(test.target), {}, {}
for i = 1, #test do
  if answers[i] ~= truth[i] and #wrong < (folder and 2 or 8) then
    wrong[#wrong + 1], labels[#labels + 1] = i, ("%s as %s"):format(truth[i], answers[i])
  end
end
if #wrong > 0 then
  lesson.show(test:subset(wrong))
  lesson.say("It read {}.", table.concat(labels, ", "))
end
