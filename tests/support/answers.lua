-- What a model or a sweep folder tells, as plain data. Both the release and this version run this file, so it uses
-- only what the release's manual shows.
local M = {}

local LEFT_OUT = { parts = true, parent = true }

-- Private fields and objects of C are left out, and so are links back to the tables `around` the value.
local function plain(value, around)
  if type(value) == "userdata" or type(value) == "function" then
    return nil
  elseif type(value) ~= "table" then
    return value
  end
  local copy = {}
  around[value] = true
  for key, item in next, value do
    if type(key) ~= "table" and not tostring(key):find("^_") and not LEFT_OUT[key] and not around[item] then
      copy[key] = plain(item, around)
    end
  end
  around[value] = nil
  return copy
end

-- Asks each of the model's fields that are named, and makes each call, which is a method's name and its arguments.
function M.of_model(model, fields, calls)
  local answers = { kind = getmetatable(model).__name, fields = {}, calls = {} }
  for _, name in ipairs(fields) do
    answers.fields[name] = plain(model[name], {})
  end
  for i, call in ipairs(calls) do
    answers.calls[i] = plain({ model[call[1]](model, table.unpack(call, 2)) }, {})
  end
  return answers
end

function M.of_sweep(folder)
  local sweep = require("moonlab.sweep")
  local rows, loaded = {}, sweep.load(folder)
  for i = 1, #loaded do
    rows[i] = loaded:row(i)
  end
  return plain({ runs = sweep.runs(folder), summary = sweep.summary(folder), rows = rows }, {})
end

return M
