-- Which programs share passages, by winnowing (Schleimer, Wilkerson and Aiken, 2003).
local errors = require("moonlab.support.errors")
local text = require("moonlab.support.text")
local tokens = require("moonlab.grade.tokens")

local M = {}

-- A run of GRAM tokens is hashed, and the least hash in each WINDOW is a fingerprint. So every shared run of
-- GRAM + WINDOW - 1 tokens is found, and none that is shorter than GRAM.
local GRAM, WINDOW = 14, 4
local MOST_TOKENS, MOST_PLACES_TRIED = 100000, 8
local MULTIPLIER = 0x9E3779B97F4A7C15

---@class moonlab.grade.Program
---@field name string
---@field lines { path: string, number: integer, text: string }[] Of all its files.
---@field line_of integer[] For each token, its place in `lines`.
---@field hashes (integer|false)[] Of the run that begins at each token; false for one of the starter's.
---@field fingerprints table<integer, true>
---@field size integer The number of its fingerprints.

---@type table<string, integer>
local codes = setmetatable({}, {
  __index = function(known, token)
    known[token] = tonumber(require("moonlab.native.system").hash(token):sub(1, 15), 16)
    return known[token]
  end,
})

---@param program moonlab.grade.Program
local function winnow(program)
  local hashes = program.hashes
  for first = 1, math.max(1, #hashes - WINDOW + 1) do
    local least = nil
    for place = first, math.min(first + WINDOW - 1, #hashes) do
      local hash = hashes[place]
      if hash and not (least and least <= hash) then
        least = hash
      end
    end
    if least and not program.fingerprints[least] then
      program.fingerprints[least], program.size = true, program.size + 1
    end
  end
end

---@param name string
---@param files table<string, string>
---@param given table<integer, true>? The hashes of the code that everyone was given.
---@return moonlab.grade.Program
function M.program(name, files, given)
  local program, sequence = { name = name, lines = {}, line_of = {}, hashes = {}, fingerprints = {}, size = 0 }, {}
  for _, path in ipairs(errors.names(files)) do
    local lines, before = text.lines(files[path]), #program.lines
    for number, line in ipairs(lines) do
      program.lines[before + number] = { path = path, number = number, text = line }
    end
    local words, numbers = tokens.of(table.concat(lines, "\n"))
    for i = 1, math.min(#words, MOST_TOKENS - #sequence) do
      table.insert(sequence, codes[words[i]])
      table.insert(program.line_of, before + numbers[i])
    end
  end
  for first = 1, #sequence - GRAM + 1 do
    local hash = 0
    for place = first, first + GRAM - 1 do
      hash = (hash ~ hash >> 29 ~ sequence[place]) * MULTIPLIER
    end
    program.hashes[first] = not (given and given[hash]) and hash
  end
  winnow(program)
  return program
end

---@param handout table<string, string>[] The sources that everyone was given.
---@return table<integer, true> hashes
function M.given(handout)
  local given = {}
  for _, files in ipairs(handout) do
    for _, hash in ipairs(M.program("", files).hashes) do
      given[assert(hash)] = true
    end
  end
  return given
end

---Fingerprints that the same programs hold are counted together, so that a class of like answers is quick.
---@param programs moonlab.grade.Program[]
---@return { holders: integer[], count: integer }[]
local function groups_of(programs)
  local holders = {}
  for index, program in ipairs(programs) do
    for fingerprint in next, program.fingerprints do
      holders[fingerprint] = holders[fingerprint] or {}
      table.insert(holders[fingerprint], index)
    end
  end
  local by_holders, groups = {}, {}
  for _, list in next, holders do
    if #list > 1 then
      local key = table.concat(list, " ")
      by_holders[key] = by_holders[key] or { holders = list, count = 0 }
      by_holders[key].count = by_holders[key].count + 1
    end
  end
  for i, key in ipairs(errors.names(by_holders)) do
    groups[i] = by_holders[key]
  end
  return groups
end

---@class moonlab.grade.Pair
---@field first moonlab.grade.Program
---@field second moonlab.grade.Program
---@field shared integer Fingerprints.
---@field rare integer Those of them that at most one other program has.
---@field evidence number

---A fingerprint counts for more, the fewer hold it, and a pair for more, the more of the smaller program they share.
---@param programs moonlab.grade.Program[]
---@return moonlab.grade.Pair[] pairs The most alike first.
function M.rank(programs)
  local found, ranked = {}, {}
  for _, group in ipairs(groups_of(programs)) do
    local holders, count = group.holders, group.count
    local evidence, rare = count * math.log(#programs / (#holders - 1)), #holders <= 3 and count or 0
    for i = 1, #holders - 1 do
      for j = i + 1, #holders do
        local key = holders[i] * #programs + holders[j]
        local pair = found[key]
        if not pair then
          pair = { first = programs[holders[i]], second = programs[holders[j]], shared = 0, rare = 0, evidence = 0 }
          found[key], pair.order = pair, key
          table.insert(ranked, pair)
        end
        pair.shared, pair.rare, pair.evidence = pair.shared + count, pair.rare + rare, pair.evidence + evidence
      end
    end
  end
  for _, pair in ipairs(ranked) do
    pair.evidence = pair.evidence * pair.shared / math.min(pair.first.size, pair.second.size)
  end
  table.sort(ranked, function(a, b)
    if a.evidence ~= b.evidence then
      return a.evidence > b.evidence
    end
    return a.order < b.order
  end)
  return ranked
end

---@class moonlab.grade.Passage
---@field first integer[] Its first and last place in the first program's `lines`.
---@field second integer[]
---@field tokens integer

---The runs of tokens that two programs share, in the order of the first.
---@param first moonlab.grade.Program
---@param second moonlab.grade.Program
---@return moonlab.grade.Passage[]
function M.passages(first, second)
  local places, passages, at = {}, {}, 1
  for place, hash in ipairs(second.hashes) do
    if hash then
      places[hash] = places[hash] or {}
      table.insert(places[hash], place)
    end
  end
  while at <= #first.hashes do
    local longest, from, starts = 0, 0, places[first.hashes[at]] or {}
    for i = 1, math.min(#starts, MOST_PLACES_TRIED) do
      local length = 1
      while first.hashes[at + length] and first.hashes[at + length] == second.hashes[starts[i] + length] do
        length = length + 1
      end
      if length > longest then
        longest, from = length, starts[i]
      end
    end
    local count = longest + GRAM - 1
    if longest >= WINDOW then
      table.insert(passages, {
        first = { first.line_of[at], first.line_of[at + count - 1] },
        second = { second.line_of[from], second.line_of[from + count - 1] },
        tokens = count,
      })
      at = at + count
    else
      at = at + 1
    end
  end
  return passages
end

return M
