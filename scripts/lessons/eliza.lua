-- ELIZA: a conversation with no understanding
local lesson = require("moonlab.lesson")

lesson.step("The imitation game")
lesson.say([[Turing asked whether a machine could pass for a person in a typed conversation.
  ELIZA gets some way with patterns alone.]])
local doctor = moonlab.eliza.new("english")
for _, sentence in ipairs({ "I feel lost", "My sister says I am always tired", "The bus was late" }) do
  lesson.print(("> %s\n%s"):format(sentence, (doctor:reply(sentence))))
end
lesson.say("The last sentence had no keyword, so ELIZA fell back on a remark that it had put by earlier.")

lesson.step("How one reply is made")
lesson.say([[Of the keywords in a sentence, the highest rank wins. Its pattern cuts the sentence into parts,
  and the parts go into the reply with their pronouns swapped.]])
local reply, reason = moonlab.eliza.new("english"):reply("My sister says I am always tired")
lesson.print(reason)
lesson.print(reply)

lesson.step("The script is only data")
local mechanic = moonlab.eliza.new({
  swap = { my = "your", me = "you", i = "you" },
  groups = { vehicle = { "car", "bicycle", "van" } },
  fallback = { "Have you tried starting it again?" },
  keywords = {
    { words = { "smoke" }, rank = 9, rules = { { pattern = "*", replies = { "Smoke? Step well back." } } } },
    {
      words = { "my" },
      rank = 1,
      rules = {
        { pattern = "* my @vehicle *", replies = { "So your {2} {3}. Since when?" }, memory = { "And the {2}?" } },
      },
    },
  },
})
lesson.say("Two keywords make a mechanic of the doctor:")
lesson.table({ "keyword", "rank", "pattern", "reply", "puts by" }, {
  { "smoke", 9, "*", "Smoke? Step well back." },
  { "my", 1, "* my @vehicle *", "So your {2} {3}. Since when?", "And the {2}?" },
})
lesson.print("> My van hates me\n" .. mechanic:reply("My van hates me"))
local answer, rule = mechanic:reply("My car is full of smoke")
lesson.ask({
  question = 'Next you type "My car is full of smoke". Which keyword makes the reply?',
  choices = { "my", "smoke" },
  answer = rule.keyword,
  why = "Both are in the sentence, and the higher rank wins, wherever it stands.",
})
lesson.print("> My car is full of smoke\n" .. answer)
lesson.say("With no keyword, it uses what it has put by, and after that its fallback:")
for _, sentence in ipairs({ "It is raining", "It is still raining" }) do
  lesson.print(("> %s\n%s"):format(sentence, (mechanic:reply(sentence))))
end

if lesson.agrees("Talk to ELIZA yourself?") then
  moonlab.eliza.chat("english")
end
