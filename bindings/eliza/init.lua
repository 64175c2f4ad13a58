---ELIZA: a conversation from keywords, patterns and swapped pronouns, with a script that you can replace.
---@class moonlab.eliza
local M = {}

local Conversation = require("moonlab.eliza.conversation")
local declare = require("moonlab.support.declare")
local options = require("moonlab.support.options")
local prepare = require("moonlab.eliza.script")

local LANGUAGE = options.choice({ "english", "italian" }, "english")
local SCRIPT = options.either(LANGUAGE, options.table():describe(nil, "moonlab.eliza.Script"), "english")

---A copy of one of the library's scripts, to read or to change.
---@param language? "english"|"italian" English by default.
---@return moonlab.eliza.Script
function M.script(language)
  language = options.argument("eliza.script", "the language", language, LANGUAGE)
  return require("moonlab.native.core").copy(require("moonlab.eliza." .. language))
end

---Starts a conversation.
---```lua
---local doctor = moonlab.eliza.new()
---print(doctor:reply("My sister says I am always tired"))
---```
---@param script? "english"|"italian"|moonlab.eliza.Script English by default.
---@return moonlab.eliza.Conversation
function M.new(script)
  script = options.argument("eliza.new", "the script", script, SCRIPT)
  local prepared = prepare(type(script) == "table" and script or M.script(script --[[@as "english"]]))
  local conversation = { script = prepared, greeting = prepared.greeting, finished = false, memory = {}, turns = {} }
  return setmetatable(conversation, Conversation)
end

---@param script "english"|"italian"|moonlab.eliza.Script
---@param chosen { explain: boolean }
local function chat(script, chosen)
  local explain, conversation = chosen.explain, M.new(script)
  local at_terminal = require("moonlab.native.system").terminal(0)
  print(conversation.greeting)
  while not conversation.finished do
    io.stdout:write(at_terminal and "> " or ""):flush()
    local sentence = io.stdin:read("l")
    if not sentence then
      print((at_terminal and "\n" or "") .. conversation.script.farewell)
      return
    end
    local reply, reason = conversation:reply(sentence)
    print(explain and ("%s\n  (%s)"):format(reply, reason) or reply)
  end
end

declare.call({
  name = "eliza.chat",
  help = "Chats at the terminal, until a goodbye or the end of the input.",
  example = 'moonlab.eliza.chat("english", { explain = true })',
  takes = { { "script?", SCRIPT, "English by default." } },
  options = { explain = options.boolean(false):describe("Show the keyword and the pattern behind each reply.") },
  run = chat,
})

return declare.export("eliza", M)
