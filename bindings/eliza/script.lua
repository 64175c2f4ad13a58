-- Checks a script, and turns it into the form that a conversation uses.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local words = require("moonlab.eliza.words")

---@class moonlab.eliza.Rule
---@field pattern string Words, `*` for any run of words, and `@name` for a word of that group.
---@field replies string[] Used in turn. `{1}` is what the first `*` or `@name` matched; "=word" hands over.
---@field memory? string[] Remarks to keep for a moment with no keyword.

---@class moonlab.eliza.Keyword
---@field words string[] Any of these calls up the rules.
---@field rank? number The highest in a sentence wins; 0 by default.
---@field rules moonlab.eliza.Rule[] The first that matches answers.

---@class moonlab.eliza.Script
---@field keywords moonlab.eliza.Keyword[]
---@field fallback string[] Replies when nothing matches and nothing is remembered.
---@field greeting? string
---@field farewell? string
---@field quit? string[] Sentences that end the conversation.
---@field replace? table<string, string> Respellings of what was typed, such as "i'm" to "i am".
---@field swap? table<string, string> Changes of person in what is echoed; a key is one word or two.
---@field groups? table<string, string[]> The words that each `@name` stands for.

local TEXTS = options.list(options.string())
local SOME_TEXTS = options.custom("a list of one or more strings", function(list)
  return TEXTS.accepts(list) and #list > 0
end)
local TABLES = options.list(options.table())

local SCRIPT = {
  keywords = TABLES,
  fallback = SOME_TEXTS,
  greeting = options.string("Hello."),
  farewell = options.string("Goodbye."),
  quit = options.list(options.string(), {}),
  replace = options.table({}),
  swap = options.table({}),
  groups = options.table({}),
}
local KEYWORD = { words = SOME_TEXTS, rank = options.number(nil, nil, 0), rules = TABLES }
local RULE = { pattern = options.string(), replies = SOME_TEXTS, memory = SOME_TEXTS }

---@param place string
---@param given table
---@param description table
---@param ... string The fields that must be there.
---@return table
local function check(place, given, description, ...)
  local checked = options.check(place, given, description)
  for _, name in ipairs({ ... }) do
    options.argument(place, name, checked[name], description[name])
  end
  return checked
end

---@param phrase string
---@return string
local function spelled(phrase)
  return table.concat(words.split(phrase), " ")
end

---@param phrases string[]
---@return table<string, boolean>
local function set_of(phrases)
  local set = {}
  for _, phrase in ipairs(phrases) do
    set[spelled(phrase)] = true
  end
  return set
end

---@param name string
---@param map table
---@param kind moonlab.OptionType
---@return table
local function respelled(name, map, kind)
  local checked = {}
  for key, value in core.pairs(map) do
    options.argument("eliza", "each key of " .. name, key, options.string())
    checked[spelled(key)] = options.argument("eliza", name .. "." .. key, value, kind)
  end
  return checked
end

---@param place string
---@param pattern string
---@param groups table<string, string[]>
---@return moonlab.eliza.Step[] steps
---@return integer captures
local function steps_of(place, pattern, groups)
  local steps, captures = {}, 0
  for token in pattern:gsub("%*", " * "):gmatch("%S+") do
    local group = token:find("^@") and spelled(token)
    if group and not groups[group] then
      errors.raise('%s: there is no group "%s". %s', place, group, errors.suggest(group, errors.names(groups)))
    elseif group or token == "*" then
      table.insert(steps, { words = group and set_of(groups[group]), captures = true })
      captures = captures + 1
    else
      for _, word in ipairs(words.split(token)) do
        steps[#steps + 1] = { words = { [word] = true }, captures = false }
      end
    end
  end
  return steps, captures
end

---@param place string
---@param given table
---@param script table With its keywords listed by word.
---@return table
local function prepare_rule(place, given, script)
  local rule = check(place, given, RULE, "pattern", "replies")
  local steps, captures = steps_of(place, rule.pattern, script.groups)
  rule.steps = steps
  for number in (table.concat(rule.replies, " ") .. table.concat(rule.memory or {}, " ")):gmatch("{(%d+)}") do
    if tonumber(number) < 1 or tonumber(number) > captures then
      errors.raise('%s: a reply uses {%s}, but "%s" has %d of * and @.', place, number, rule.pattern, captures)
    end
  end
  for _, reply in ipairs(rule.replies) do
    if reply:find("^=") and not script.by_word[spelled(reply)] then
      errors.raise('%s: the reply "%s" hands over to a keyword that is not in the script.', place, reply)
    end
  end
  return rule
end

---@param given moonlab.eliza.Script
---@return table
return function(given)
  local script, keywords = check("eliza: the script", given, SCRIPT, "keywords", "fallback"), {}
  script.replace = respelled("replace", script.replace, options.string())
  script.swap = respelled("swap", script.swap, options.string())
  script.groups = respelled("groups", script.groups, SOME_TEXTS)
  script.quit, script.by_word = set_of(script.quit), {}
  for i, keyword in ipairs(script.keywords) do
    keywords[i] = check(("eliza: keywords[%d]"):format(i), keyword, KEYWORD, "words", "rules")
    for _, word in ipairs(keyword.words) do
      if #words.split(word) ~= 1 then
        errors.raise('eliza: keywords[%d]: "%s" is not one word. Put the rest in a pattern.', i, word)
      elseif script.by_word[spelled(word)] then
        errors.raise('eliza: keywords[%d]: "%s" is a keyword twice. Put its rules together.', i, word)
      end
      script.by_word[spelled(word)] = keywords[i]
    end
  end
  for i, keyword in ipairs(keywords) do
    local rules = {}
    for j, rule in ipairs(keyword.rules) do
      rules[j] = prepare_rule(("eliza: keywords[%d].rules[%d]"):format(i, j), rule, script)
    end
    keyword.rules = rules
  end
  return script
end
