-- The price of a used car: weights by hand, fitted, and clusters
local lesson = require("moonlab.lesson")

local cars = data.load("cars")
local offer = { new_price = 20000, km = 120000, wear = "heavy" }

lesson.step("Weights by hand")
lesson.print(cars)
lesson.say("What is a car worth that cost 20,000, has run 120,000 km and is heavily worn? First, a guess at a rule:")
local guess = learn.linear(cars, { weights = { new_price = 0.8, km = -0.01, ["wear=heavy"] = -10000 } })
lesson.print(guess)
lesson.ask({
  question = "What does this rule say that our car is worth?",
  answer = guess:predict(offer),
  within = 1,
  why = "It is 0.8 × 20,000, less 0.01 × 120,000, less 10,000 for the heavy wear.",
})
lesson.say("On the three cars whose prices we know, the rule is off by this much:")
lesson.print(guess:errors())
lesson.say("By hand, the estimate is {}.", guess:predict(offer))

lesson.step("Weights by least squares")
lesson.say("Learning is the search for the weights with the smallest squared errors.")
local fitted = learn.linear(cars)
lesson.print(fitted)
lesson.say("Fitted, the estimate is {}. Many rules fit three cars exactly, so do not trust it.", fitted:predict(offer))

lesson.step("A useless column")
local colours = { "red", "blue", "blue" }
local painted = data.generate(function(_, i)
  local car = cars:row(i)
  car.colour = colours[i]
  return car
end, { rows = #cars, target = "price" })
local fooled = learn.linear(painted)
local estimates = {}
for i, colour in ipairs({ "red", "blue" }) do
  offer.colour = colour
  estimates[i] = fooled:predict(offer)
end
lesson.say("Tell it the colours, and it values our car at {} in red, and {} in blue.", estimates[1], estimates[2])

local market = data.generate(function(random)
  local new_price, km, heavy = random(15000, 60000), random(10000, 150000), random() < 0.5
  local price = 0.8 * new_price - 0.03 * km - (heavy and 4000 or 0) + random(-1000, 1000)
  return { new_price, km, heavy and "heavy" or "light", random() < 0.5 and "red" or "blue", price }
end, { rows = 300, seed = 1, columns = { "new_price", "km", "wear", "colour", "price" } })
lesson.say("More rows cure that. In a made-up market of {} cars, the colour's weight is next to nothing:", #market)
local informed = learn.linear(market)
lesson.print(informed)
lesson.show(informed, { view = "predictions" })

lesson.step("With no prices")
lesson.say("Without a target there is nothing to predict, but the cars can still be put in groups.")
local groups = learn.kmeans(cars, { k = 2, columns = { "new_price", "km", "wear" }, scale = "standard", seed = 1 })
local rows = {}
for i, car in cars:rows() do
  rows[i] = { car.new_price, car.km, car.wear, groups:predict(car) }
end
lesson.table({ "new_price", "km", "wear", "cluster" }, rows)
