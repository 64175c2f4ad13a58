local core = require("moonlab.native.core")
local eliza = require("moonlab.eliza")
local helper = require("support.helper")

local function script_with(rule)
  return { fallback = { "Hm." }, swap = { my = "your" }, keywords = { { words = { "a" }, rules = { rule } } } }
end

describe("eliza", function()
  it("answers the highest keyword, and remembers it in a lull", function()
    local doctor = eliza.new()
    local reply, reason = doctor:reply("My sister says I am always tired")
    assert.same({ "How do you get on with your sister?", "my" }, { reply, reason.keyword })
    assert.equal("says you are always tired", reason.parts[3])
    assert.matches("brought up your sister", (doctor:reply("Rain.")))
    assert.equal("fallback", select(2, doctor:reply("")).source)
    assert.equal("Since when have you been tired?", (doctor:reply("Well, I’M so TIRED!")))
  end)

  it("speaks Italian", function()
    local doctor = eliza.new("italian")
    assert.equal("Come vanno le cose con tua sorella?", (doctor:reply("Mia sorella dice che sono sempre stanco")))
    assert.equal("perché", select(2, doctor:reply("PERCHÉ?")).keyword)
  end)

  it("matches as a backtracking pattern would", function()
    local random = core.generator(1)
    for _ = 1, 500 do
      local pattern, sentence = "", "a "
      for _ = 1, 5 do
        pattern, sentence = pattern .. ({ "a ", "b ", "*", "*" })[random(4)], sentence .. ({ "a ", "b " })[random(2)]
      end
      local expected = sentence:find("^" .. pattern:gsub("%*", ".-") .. "$") and "Yes." or "Hm."
      assert.equal(expected, (eliza.new(script_with({ pattern = pattern, replies = { "Yes." } })):reply(sentence)))
    end
  end)

  it("explains a faulty script", function()
    for fragment, rule in pairs({
      ["uses {2}"] = { pattern = "* a", replies = { "{2}" } },
      ['no group "pets"'] = { pattern = "@pets", replies = { "x" } },
      ['Did you mean "replies"'] = { pattern = "*", replys = { "x" } },
      ["in a circle"] = { pattern = "*", replies = { "=a" } },
    }) do
      helper.raises(function() eliza.new(script_with(rule)):reply("a") end, fragment)
    end
  end)

  it("chats from a copy of its script", function()
    local path = helper.file("mine.lua", (helper.moonlab({ "eliza", "--source" }).output:gsub("Take care", "Be proud")))
    local run = helper.moonlab({ "eliza", path, "--explain" }, { input = "I can't sleep\nBye!\nmy dog\n" })
    assert.matches('try to sleep%?\n  %(keyword "i".*Be proud of yourself.\n  %(a farewell%)\n$', run.output)
  end)

  it("runs in stock Lua", function()
    assert.matches("hesitate", helper.stock_lua('print(require("moonlab").eliza.new():reply("maybe"))'))
  end)
end)
