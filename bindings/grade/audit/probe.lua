-- One run of the solution that shows, for each question, which functions it calls, with what, and for how long.
local files = require("moonlab.support.files")
local marking = require("moonlab.grade.marking")
local messages = require("moonlab.process.message")
local options = require("moonlab.support.options")

local M = {}

---@class moonlab.grade.Probe
---@field seconds number The solution's processor time.
---@field calls table<integer, table<string, string>> By function: the Lua for each simple argument of its first call,
---and for each number in an argument, as with ["settings.rate"] = "0.5".

local RECORDER = [[
local probe_calls, probe_started = {}, os.clock()
local function probe_record(number, names, ...)
  local known = {}
  for i, name in ipairs(names) do
    local value = select(i, ...)
    if type(value) == "table" then
      for key, field in next, value do
        if type(key) == "string" and type(field) == "number" then
          known[name .. "." .. key] = tostring(field)
        end
      end
    elseif type(value) == "string" then
      known[name] = ("%%q"):format(value):gsub("\n", "n")
    elseif value == nil or type(value) == "number" or type(value) == "boolean" then
      known[name] = tostring(value)
    end
  end
  probe_calls[number] = known
end
local answer = (function(...) %s
end)(...)
function answer.probe_result()
  return { calls = probe_calls, seconds = os.clock() - probe_started }
end
return answer]]

---@param outline moonlab.grade.Outline
---@return string
local function instrumented(outline)
  local pieces, from = {}, 1
  for number, defined in ipairs(outline.functions) do
    local call = ('probe_record(%d, { "%s" }, %s)'):format(
      number,
      table.concat(defined.parameters, '", "'),
      defined.parameters[1] and table.concat(defined.parameters, ", ") or "{}"
    )
    table.insert(pieces, outline.source:sub(from, defined.header.last))
    table.insert(pieces, (" if not probe_calls[%d] then %s end "):format(number, call))
    from = defined.header.last + 1
  end
  return RECORDER:format(table.concat(pieces) .. outline.source:sub(from))
end

---@param assignment moonlab.grade.Assignment
---@param outline moonlab.grade.Outline
---@param settings moonlab.grade.Settings
---@return table<string, moonlab.grade.Probe> probes By question. A question that the recording upsets has none.
function M.run(assignment, outline, settings)
  -- Each check runs in a process of its own, and leaves its probe here.
  local folder <close> = files.temporary_folder()
  local asked, probes = {}, {}
  for i, question in ipairs(assignment.questions) do
    asked[i] = options.merge(question, { seconds = 3 * question.seconds })
    asked[i].work = nil
    asked[i].check = function(student, t)
      question.check(student, t)
      files.write(folder.path .. "/" .. i, (messages.encode(table.pack(student.probe_result()))))
    end
  end
  local answer = { source = instrumented(outline), seed = 1 }
  marking.mark_sources({ submission = assignment.submission, questions = asked }, { answer }, settings)
  for i, question in ipairs(asked) do
    if files.kind(folder.path .. "/" .. i) then
      probes[question.name] = messages.decode(files.read(folder.path .. "/" .. i))[1]
    end
  end
  return probes
end

return M
