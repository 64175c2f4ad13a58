-- A recurrent net learns to write, a character at a time [TEXT]
local lesson = require("moonlab.lesson")

---@param words string
---@return string word One of them, at random.
local function any(words)
  local list = {}
  for word in words:gmatch("%S+") do
    list[#list + 1] = word
  end
  return list[math.random(#list)]
end

lesson.step("The text")
local path = lesson.data(
  (...),
  [[
With no file, this lesson makes up a text from a tiny grammar. Any long UTF-8 text
will do instead, such as War and Peace, which is book 2600 of Project Gutenberg:
  moonlab lesson writer war-and-peace.txt]]
)
local text
if path then
  local file <close> = assert(io.open(path, "rb"))
  text = assert(file:read("a"))
else
  local sentences = {}
  for i = 1, 1000 do
    local who, does = any("prince princess general soldier countess"), any("watched greeted followed remembered")
    sentences[i] = ("The %s %s the %s %s. "):format(who, does, any("old young silent"), any("doctor horse stranger"))
  end
  text = table.concat(sentences)
end
lesson.say("The text is {} characters long. It begins:", utf8.len(text) or #text)
lesson.say("{} ...", (text:sub(1, 200):gsub("%c", " "):gsub("%S*$", "")))

lesson.step("Noise, then words, then sentences")
lesson.say([[The net has one job: to guess the next character. Its own state carries what it has read so far.
  To make it write, draw a character by its guess, and feed that back in.]])
local writer =
  neural.text(text, path and { steps = 0, seed = 1 } or { steps = 0, hidden = 48, embedding = 16, seed = 1 })
local done = 0
for _, steps in ipairs(path and { 0, 20, 100, 400, 1000 } or { 0, 15, 40, 150 }) do
  if steps > done then
    writer:train(text, { steps = steps - done, rate = path and 0.01 or 0.03, sequence = path and 64 or 32 })
    done = steps
  end
  print(("After %d steps:"):format(steps))
  lesson.say("{}", (writer:sample({ length = 220, temperature = 0.7, seed = steps }):gsub("%c", " ")))
end
lesson.say("Its surprise has fallen to {} bits a character.", writer.history[#writer.history].loss / math.log(2))
lesson.ask({
  question = "Surprise is −log₂ of the chance given to the true character. How many bits is a chance of 1/8?",
  answer = -math.log(1 / 8, 2),
  why = "Each halving of the chance costs one bit. A net that is sure, and right, is not surprised at all.",
})

lesson.step("Next-letter suggestions")
lesson.say("A phone's keyboard can use the same guesses.")
local rows = {}
for i, typed in ipairs({ "The ", "The pri", "The prince", "The general gre" }) do
  local chances, offers = writer:probabilities(typed), {}
  for place, letter in ipairs(writer:next(typed, 3)) do
    offers[place] = ("%s %3.0f%%"):format(moonlab.show(letter), 100 * chances[letter])
  end
  rows[i] = { moonlab.show(typed), table.concat(offers, "   ") }
end
lesson.table({ "typed", "likeliest next" }, rows)
