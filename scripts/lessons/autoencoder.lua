-- An autoencoder, built from tensors
local lesson = require("moonlab.lesson")

moonlab.seed(1)

lesson.step("Pictures as rows")
local train, test = data.load("digits"):split(0.8)
local images, _, encoder = tensor.from_dataset(train)
local test_images, digits = tensor.from_dataset(test, { encoder = encoder })
local pixels, unseen = images:reshape({ -1, 64 }), test_images:reshape({ -1, 64 })

-- Shows the first eight rows as pictures, side by side.
local function show(rows)
  lesson.show(rows:slice(1, 8):reshape({ 8, 8, 8 }))
end
show(unseen)
lesson.say(
  [[Each digit is 64 numbers from 0 to 1. An autoencoder squeezes them into a short code, and then draws the picture
  again from the code alone. Its target is its own input, so it needs no labels.]]
)
local guess = tensor.mean((unseen - pixels:mean(1)) ^ 2):number()
lesson.say("With no code at all, the best is to draw the mean picture. That has a squared error of {}.", guess)

lesson.step("Two halves")
local function layer(inputs, outputs)
  return { weights = tensor.weights({ inputs, outputs }), biases = tensor.zeros(outputs, { learn = true }) }
end
local function apply(x, by)
  return x:matmul(by.weights) + by.biases
end
local function encode(net, x)
  return apply(apply(x, net[1]):relu(), net[2])
end
local function decode(net, code)
  return apply(apply(code, net[3]):relu(), net[4]):sigmoid()
end
lesson.say("The encoder goes from 64 numbers by way of 96 to the code. The decoder goes back the same way.")
lesson.ask({
  question = "With a code of 2 numbers, how many weights and biases does the layer from 96 to the code have?",
  answer = 96 * 2 + 2,
  why = "Its matrix has 96 rows and 2 columns, and each output has a bias.",
})

lesson.step("Training")
-- `spoil` changes what the net sees. The target stays the clean picture.
local function trained(size, spoil)
  local net = { layer(64, 96), layer(96, size), layer(size, 96), layer(96, 64) }
  local optimizer = tensor.adam(net, { rate = 0.005 })
  for _ = 1, 2000 do
    local batch = pixels:take(tensor.integers(64, #pixels))
    local loss = tensor.squared_error(decode(net, encode(net, spoil and spoil(batch) or batch)), batch)
    loss:backward()
    optimizer:step()
  end
  return net
end
local nets, errors = {}, {}
for i, size in ipairs({ 2, 4, 16 }) do
  nets[size] = trained(size)
  errors[i] = { size, tensor.squared_error(decode(nets[size], encode(nets[size], unseen)), unseen):number() }
end
lesson.table({ "numbers in the code", "error on new digits" }, errors)
lesson.say("The same eight digits, drawn again from 2 numbers each, and then from 16:")
show(decode(nets[2], encode(nets[2], unseen)))
show(decode(nets[16], encode(nets[16], unseen)))

lesson.step("The codes are a map")
local codes, points = encode(nets[2], unseen), {}
for row = 1, #codes do
  local digit = encoder.schema.classes[assert(digits):get(row)]
  if tonumber(digit) <= 4 then
    table.insert(points, { codes:get(row, 1), codes:get(row, 2), "digit " .. digit })
  end
end
lesson.show(data.table({ columns = { "first", "second", "digit" }, rows = points }))
lesson.say("No label was used, and yet like digits have like codes. Here is a straight walk from one code to another:")
local shares = tensor.range(0, 7):reshape({ 8, 1 }) / 7
show(decode(nets[2], (1 - shares) * codes[1] + shares * codes[2]))

lesson.step("Taking noise away")
local function with_noise(x)
  return x + tensor.normal(x.shape, { deviation = 0.3 })
end
lesson.ask({
  question = "A net is to clean up noisy pictures. What is its target in training?",
  choices = { "the noisy picture", "the clean picture", "the digit's label" },
  answer = "the clean picture",
  why = "It sees the noisy one. Noise cannot be foreseen, so it learns what digits look like.",
})
local cleaner, noisy = trained(16, with_noise), with_noise(unseen)
local cleaned = decode(cleaner, encode(cleaner, noisy))
show(noisy:clamp(0, 1))
show(cleaned)
lesson.say(
  "The noisy pictures have an error of {}, and the cleaned ones of {}.",
  tensor.squared_error(noisy, unseen):number(),
  tensor.squared_error(cleaned, unseen):number()
)
