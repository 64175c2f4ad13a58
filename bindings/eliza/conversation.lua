-- One conversation: which reply is next for each rule, and what is remembered.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local words = require("moonlab.eliza.words")

local MOST_MEMORIES, MOST_HANDOVERS = 20, 20

---How a reply came about.
---@class moonlab.eliza.Reason
---@field source "rule"|"memory"|"fallback"|"farewell" Where the reply came from.
---@field keyword? string The word that won.
---@field rank? number Its rank.
---@field pattern? string The pattern that matched.
---@field parts? string[] What each `*` and `@name` matched, with the persons swapped.
local Reason = kinds.define("eliza.Reason", function(reason)
  if reason.source ~= "rule" then
    return reason.source == "farewell" and "a farewell" or "no rule matched: a reply from the " .. reason.source
  end
  local parts = { ('keyword "%s" of rank %s, pattern "%s"'):format(reason.keyword, reason.rank, reason.pattern) }
  for i, part in ipairs(reason.parts) do
    parts[i + 1] = ('{%d} = "%s"'):format(i, part)
  end
  return table.concat(parts, ", ")
end)

---A conversation under way.
---@class moonlab.eliza.Conversation
---@field greeting string What it opens with.
---@field finished boolean Whether the last sentence was a goodbye.
---@field memory string[] Remarks that wait for a lull, oldest first.
---@field script table The checked script.
---@field turns table<table, integer> How often each list of replies was used.
local Conversation = kinds.define("eliza.Conversation", function(conversation)
  return "ELIZA: " .. conversation.greeting
end)

---@param self moonlab.eliza.Conversation
---@param replies string[]
---@return string
local function next_of(self, replies)
  self.turns[replies] = (self.turns[replies] or 0) % #replies + 1
  return replies[self.turns[replies]]
end

---@param part string[]
---@param swap table<string, string>
---@return string
local function swapped(part, swap)
  local echoed, i = {}, 1
  while part[i] do
    local pair = part[i + 1] and swap[part[i] .. " " .. part[i + 1]]
    table.insert(echoed, pair or swap[part[i]] or part[i])
    i = i + (pair and 2 or 1)
  end
  return table.concat(echoed, " ")
end

---@param template string
---@param parts string[]
---@return string
local function fill(template, parts)
  return (template:gsub("( ?){(%d+)}", function(space, number)
    local part = parts[tonumber(number)]
    return part == "" and "" or space .. part
  end):gsub("^%l", string.upper))
end

---@param self moonlab.eliza.Conversation
---@param keyword table
---@param clause string[]
---@param handovers integer
---@return string? reply
---@return table? reason
local function apply(self, keyword, clause, handovers)
  if handovers > MOST_HANDOVERS then
    errors.raise('eliza: replies hand over to one another in a circle, through "%s".', keyword.words[1])
  end
  for _, rule in ipairs(keyword.rules) do
    local matched, parts = words.match(rule.steps, clause), {}
    if matched then
      for i, part in ipairs(matched) do
        parts[i] = swapped(part, self.script.swap)
      end
      if rule.memory and #self.memory < MOST_MEMORIES then
        self.memory[#self.memory + 1] = fill(next_of(self, rule.memory), parts)
      end
      local reply = next_of(self, rule.replies)
      if reply:find("^=") then
        return apply(self, self.script.by_word[words.split(reply)[1]], clause, handovers + 1)
      end
      return fill(reply, parts), { source = "rule", pattern = rule.pattern, parts = parts }
    end
  end
end

---Each keyword once for each clause that has it: by rank, and then from left to right.
---@param script table
---@param sentence string
---@return table[]
local function keywords_in(script, sentence)
  local found = {}
  for _, clause in ipairs(words.clauses(sentence, script.replace)) do
    local seen = {}
    for _, word in ipairs(clause) do
      local keyword = script.by_word[word]
      if keyword and not seen[keyword] then
        table.insert(found, { keyword = keyword, word = word, clause = clause })
        seen[keyword] = true
      end
    end
  end
  core.sort(found, function(a, b)
    return a.keyword.rank > b.keyword.rank
  end)
  return found
end

---The reply to a sentence, and how it came about.
---@param sentence string
---@return string reply
---@return moonlab.eliza.Reason reason
function Conversation:reply(sentence)
  options.argument("reply", "the sentence", sentence, options.string())
  self.finished = self.script.quit[table.concat(words.split(sentence), " ")] or false
  if self.finished then
    return self.script.farewell, setmetatable({ source = "farewell" }, Reason)
  end
  for _, found in ipairs(keywords_in(self.script, sentence)) do
    local reply, reason = apply(self, found.keyword, found.clause, 0)
    if reply and reason then
      reason.keyword, reason.rank = found.word, found.keyword.rank
      return reply, setmetatable(reason, Reason)
    end
  end
  local remembered = table.remove(self.memory, 1)
  return remembered or next_of(self, self.script.fallback),
    setmetatable({ source = remembered and "memory" or "fallback" }, Reason)
end

return Conversation
