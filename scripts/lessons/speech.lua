-- Spoken digits, as pictures of sound [FOLDER]
local lesson = require("moonlab.lesson")

lesson.step("Sound as a picture")
lesson.say([[A spectrogram has time from left to right, pitch from bottom to top, and loudness as brightness.
  So a net that reads pictures can also listen.]])
local RATE, SLICE, PITCHES = 8000, 64, 12

---How strongly a slice of sound swings at one pitch: its match with a sine and a cosine of that pitch.
---@param sound fun(seconds: number): number
---@param slice integer
---@param hertz number
---@return number
local function loudness(sound, slice, hertz)
  local sine, cosine = 0, 0
  for sample = (slice - 1) * SLICE, slice * SLICE - 1 do
    local value, angle = sound(sample / RATE), 2 * math.pi * hertz * sample / RATE
    sine, cosine = sine + value * math.sin(angle), cosine + value * math.cos(angle)
  end
  return math.sqrt(sine ^ 2 + cosine ^ 2)
end

---A tone whose pitch climbs steadily from 125 Hz.
---@param seconds number
---@return number
local function whistle(seconds)
  return math.sin(2 * math.pi * (125 * seconds + 3500 * seconds ^ 2))
end

local bands, loudest = {}, { [1] = 1, [24] = 1 }
for row = 1, PITCHES do
  bands[row] = {}
  for slice = 1, 24 do
    bands[row][slice] = loudness(whistle, slice, 125 * (PITCHES + 1 - row))
    if loudest[slice] and bands[row][slice] > bands[loudest[slice]][slice] then
      loudest[slice] = row
    end
  end
end
lesson.ask({
  question = "A whistle rises in pitch. Where does its bright line end, at the right of the picture?",
  choices = { "near the top", "near the bottom" },
  answer = loudest[24] < loudest[1] and "near the top" or "near the bottom",
  why = "Each column is a short slice of time, and each row tells how much of one pitch that slice holds.",
})
lesson.show(plot.images({ bands }, { title = "A rising whistle" }))
local folder = lesson.data(
  (...),
  [[
This lesson needs the Free Spoken Digit Dataset (Z. Jackson and contributors,
CC BY-SA 4.0), or any folder of files named as 7_theo_12.wav: digit, speaker, take.
  git clone https://github.com/Jakobovski/free-spoken-digit-dataset
  moonlab lesson speech free-spoken-digit-dataset/recordings]]
)
if not folder then
  return
end
local spoken = data.audio(folder)
lesson.show(spoken:shuffle({ seed = 1 }):head(2))

lesson.step("Training")
local train, test = spoken:split(function(row)
  return (tonumber(row.file:match("_(%d+)%.%w+$") or "") or 5) >= 5
end)
assert(#train > 0 and #test > 0, "Takes 0 to 4 are for testing, and later ones for training. The folder needs both.")
lesson.say("Takes 0 to 4 are kept for the test: {} recordings. The net learns from the other {}.", #test, #train)
local net = neural.train(train, {
  layers = {
    neural.conv(16, 5, "relu"),
    neural.pool(2),
    neural.conv(32, 3, "relu"),
    neural.pool(3),
    neural.dropout(0.3),
    neural.dense(#train:levels("label"), "softmax"),
  },
  epochs = 25,
  batch = 16,
  rate = 0.005,
  schedule = "linear",
  seed = 1,
})
lesson.show(net, { view = "curves" })

lesson.step("The test")
lesson.print(learn.confusion(net, test))
lesson.say(
  "It hears {%} of the unseen recordings right. It knows these speakers; a stranger is harder.",
  net:score(test)
)
