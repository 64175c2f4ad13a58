-- Festival's CMU pronouncing dictionary, with each letter given its share of the word's phonemes.
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local text = require("moonlab.support.text")

local M = {}

M.SILENT = "-"

local LONGEST = 40 -- letters; aligning takes time as their square
local EXAMPLE = '("box" nil (((b aa k s) 1)))'
local ROUNDS = 5
local NEVER = -math.huge

---@class moonlab.lesson.Word
---@field spelling string
---@field phonemes string[]

---Of each spelling the first entry is kept, so that none can be both trained on and tested.
---Stress is dropped, and so are words that are not 1 to 40 letters from a to z.
---@param path string
---@return moonlab.lesson.Word[]
function M.read(path)
  local words, seen = {}, {}
  for number, line in ipairs(text.lines(files.read(path))) do
    line = text.trim(line)
    local spelling, sounds = line:match('^%("([^"]+)"%s+[%w_]+%s+(%([%l%d%s()]*%))$')
    if not spelling and line ~= "" and line ~= "MNCL" then
      errors.raise("%s:%d: expected an entry of cmudict-0.4.out, such as %s.", path, number, EXAMPLE)
    elseif spelling and spelling:find("^%l+$") and #spelling <= LONGEST and not seen[spelling] then
      local phonemes = {}
      for phoneme in sounds:gmatch("%l+") do
        phonemes[#phonemes + 1] = phoneme
      end
      table.insert(words, { spelling = spelling, phonemes = phonemes })
      seen[spelling] = true
    end
  end
  return words
end

---By letter and sound, the logarithm of how likely that letter is to make that sound.
---@alias moonlab.lesson.Odds table<string, table<string, number>>

-- For a pairing that was never counted, by its number of phonemes.
local UNSEEN = { [0] = -8, -12, -16 }

---The likeliest way to give each letter no phoneme, one, or two (the x of "box" is "k+s").
---@param word moonlab.lesson.Word
---@param odds moonlab.lesson.Odds
---@return string[]? sounds One for each letter; nil when there are too many phonemes, as in "aaa".
function M.align(word, odds)
  local spelling, phonemes = word.spelling, word.phonemes
  if #phonemes > 2 * #spelling then
    return nil
  end
  local ending = { [0] = {}, phonemes, {} } -- by length, the sound that ends at each phoneme
  for last = 0, #phonemes do
    ending[0][last] = M.SILENT
    if last > 1 then
      ending[2][last] = phonemes[last - 1] .. "+" .. phonemes[last]
    end
  end
  local before, taken = { [0] = 0 }, {}
  for place = 1, #spelling do
    local known, best, lengths = odds[spelling:sub(place, place)] or {}, {}, {}
    for last = math.max(0, #phonemes - 2 * (#spelling - place)), math.min(#phonemes, 2 * place) do
      local top = NEVER
      for length = 0, 2 do
        local start = before[last - length]
        local score = start and start + (known[ending[length][last]] or UNSEEN[length])
        if score and score > top + 1e-9 then -- of two equal letters, the first gets the sound
          top, lengths[last] = score, length
        end
      end
      best[last] = top
    end
    before, taken[place] = best, lengths
  end
  local sounds, last = {}, #phonemes
  for place = #spelling, 1, -1 do
    local length = taken[place][last]
    sounds[place], last = ending[length][last], last - length
  end
  return sounds
end

---@param words moonlab.lesson.Word[]
---@param sounds_of fun(word: moonlab.lesson.Word): string[]?
---@return moonlab.lesson.Odds
local function count(words, sounds_of)
  local odds, totals = {}, {}
  for _, word in ipairs(words) do
    for place, sound in ipairs(sounds_of(word) or {}) do
      local letter = word.spelling:sub(place, place)
      odds[letter] = odds[letter] or {}
      odds[letter][sound], totals[letter] = (odds[letter][sound] or 0) + 1, (totals[letter] or 0) + 1
    end
  end
  for letter, sounds in next, odds do
    for sound, times in next, sounds do
      sounds[sound] = math.log(times / totals[letter])
    end
  end
  return odds
end

---Learns which letters make which sounds. The first guess pairs them off in the words that have as many of each;
---then it aligns all the words and counts again, a few times over.
---@param words moonlab.lesson.Word[]
---@return moonlab.lesson.Odds
function M.learn(words)
  local odds = count(words, function(word)
    return #word.phonemes == #word.spelling and word.phonemes or nil
  end)
  for _ = 1, ROUNDS do
    odds = count(words, function(word)
      return M.align(word, odds)
    end)
  end
  return odds
end

return M
