-- Made-up text messages, put together from stock phrases. About one in seven is spam.
local data = require("moonlab.data")
local makers = require("moonlab.data.makers")
local options = require("moonlab.support.options")

local MOST_ROWS = require("moonlab.data.columns").MOST_GENERATED_ROWS
local OPTIONS = { rows = options.integer(1, MOST_ROWS, 1000), seed = options.integer(nil, nil, 1) }

-- A message has one phrase from each list of its kind.
local PHRASES = {
  ham = {
    "Hi,|Hey,|Morning!|Sorry,|Good news:|Quick question:|Thanks again.|Running late,|Guess what,|Hello love,",
    "are you free|can we meet|I will be home|the lecture starts|dinner is ready|my train gets in|we won the match"
      .. "|the parcel came|I left my keys|mum is visiting|I owe you money|the exam is over|your phone was off",
    "tonight|after lunch|at the library|on Friday|by the station|before six|this weekend|at our place|today",
    "see you soon|call me back|let me know|bring the notes|do not wait up|text me when you can|hope that is ok",
  },
  spam = {
    "Congratulations!|URGENT:|Final notice:|Dear customer,|Good news:|Hi,|Winner!|Last chance:",
    "you have won a prize|claim your free phone|your account is locked|your parcel is waiting|cheap loans approved"
      .. "|earn money from home|we owe you a refund|singles want to meet",
    "today only|before midnight|worth 500 pounds|with no fees|guaranteed|this weekend|for our members",
    "call now|click the link|reply YES to claim|text STOP to cancel|confirm your details|do not miss out",
  },
}

local CHOICES = { ham = {}, spam = {} }
for kind, lists in next, PHRASES do
  for place, list in ipairs(lists) do
    CHOICES[kind][place] = {}
    for phrase in list:gmatch("[^|]+") do
      table.insert(CHOICES[kind][place], phrase)
    end
  end
end

local OTHER_KIND = { ham = "spam", spam = "ham" }

-- These shares of the phrases are left out, and are taken from the other kind, so that no word settles it.
local SKIPPED, BORROWED = 0.25, 0.07

---@param random function
---@return string[]
local function message(random)
  local kind, parts = random() < 1 / 7 and "spam" or "ham", {}
  for place = 1, #PHRASES[kind] do
    local source = random() < BORROWED and OTHER_KIND[kind] or kind
    local choices = CHOICES[source][place]
    if place == 2 or random() > SKIPPED then
      table.insert(parts, choices[random(#choices)])
    end
  end
  return { table.concat(parts, " "), kind }
end

---@param given? table `rows` and `seed`.
---@return moonlab.Dataset
return function(given)
  local chosen = makers.options("messages", given, OPTIONS)
  return data.generate(message, { rows = chosen.rows, columns = { "text", "kind" }, seed = chosen.seed })
end
