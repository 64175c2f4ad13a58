-- Spelling to phonemes, through a sliding window [DICTIONARY]
local lesson = require("moonlab.lesson")
local pronouncing = require("moonlab.lesson.pronouncing")

local COLUMNS = { "-3", "-2", "-1", "letter", "+1", "+2", "+3", "sound" }
local MOST_WORDS = 20000

---Adds a row for each letter: it, three neighbours on either side, and its sound.
---@param rows string[][]
---@param spelling string
---@param sounds string[]
---@return string[][] rows
local function slide(rows, spelling, sounds)
  local padded = "___" .. spelling .. "___"
  for place = 1, #spelling do
    local row = { padded:match("(.)(.)(.)(.)(.)(.)(.)", place) }
    row[#COLUMNS] = sounds[place]
    rows[#rows + 1] = row
  end
  return rows
end

lesson.step("A sliding window")
lesson.say([[A letter's sound depends on its neighbours. So slide a window along the word, and make a row of each
  position. A dash is a silent letter.]])
lesson.table(COLUMNS, slide({}, "knight", { "-", "n", "ay", "-", "-", "t" }))
lesson.ask({
  question = 'What are the seven letters in the window for the c of "face"? Type them as one word, with _ for a blank.',
  answer = table.concat(slide({}, "face", {})[3], "", 1, 7),
  why = "The e that follows is in the window, and that is what tells a learner that this c is soft.",
})
local path = lesson.data(
  (...),
  [[
The rest of this lesson needs the CMU pronouncing dictionary. On Debian or Ubuntu:
  sudo apt install festlex-cmu
  moonlab lesson phonemes /usr/share/festival/dicts/cmu/cmudict-0.4.out]]
)
if not path then
  return
end

lesson.step("Lining up letters and phonemes")
local words = pronouncing.read(path)
assert(#words >= 50, "The dictionary has too few words to learn from.")
for i = #words, 2, -1 do
  local other = math.random(i)
  words[i], words[other] = words[other], words[i]
end
local used = math.min(#words, MOST_WORDS)
local known = used * 4 // 5
local odds = pronouncing.learn(table.move(words, 1, math.min(known, 3000), 1, {}))
lesson.say(
  [[The dictionary gives the phonemes of {} words, but not which letter makes which. Counting finds out:
  guess, count the pairs, and guess again by those counts.]],
  #words
)
local training, testing, shown = {}, {}, {}
for i = 1, used do
  local sounds = pronouncing.align(words[i], odds)
  if sounds then
    slide(i <= known and training or testing, words[i].spelling, sounds)
    if i > known and #shown < 8 then
      table.insert(shown, { words[i].spelling, table.concat(sounds, " ") })
    end
  end
end
lesson.table({ "word", "letter by letter" }, shown)

lesson.step("Learning to read aloud")
local train, test =
  data.table({ columns = COLUMNS, rows = training }), data.table({ columns = COLUMNS, rows = testing })
lesson.say("We train on the letters of {} words, and test on those of {} others.", known, used - known)
local alone = tree.id3(train:select("letter", "sound"))
lesson.say("The letter alone gives the right sound for {%} of them.", alone:score(test))
local layers = { neural.dense(192, "relu"), neural.dense(#train:levels("sound"), "softmax") }
local net =
  neural.train(train, { layers = layers, epochs = 4, batch = 128, rate = 0.01, schedule = "linear", seed = 1 })
lesson.say("With the window, a net reads {%} of the letters of unseen words.", net:score(test))
for _, row in ipairs(shown) do
  local said = {}
  for place, window in ipairs(slide({}, row[1], {})) do
    said[place] = net:predict(window)
  end
  row[3] = table.concat(said, " ")
end
lesson.table({ "word", "the dictionary", "the net" }, shown)
