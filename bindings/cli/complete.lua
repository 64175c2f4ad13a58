-- Tab completion.
local errors = require("moonlab.support.errors")
local fields = require("moonlab.cli.fields")
local keywords = require("moonlab.support.show").keywords

---@param session moonlab.Session
---@param line string Up to the cursor.
---@param word string What readline will replace.
---@return string[]? candidates Nil inside a string, where readline offers file names.
return function(session, line, word)
  if line:gsub('%b""', ""):gsub("%b''", ""):find("[\"']") then
    return nil
  end
  local path, separator, begun = word:match("([%a_][%w_.]*)([.:])([%w_]*)$")
  local names, owner = {}, nil
  if path and not path:find("%.$") then
    owner = fields.follow(path, function(name)
      return session:lookup(name)
    end)
    names = fields.names(owner)
  else
    begun = word:match("[%w_]*$")
    for _, scope in ipairs({ session.locals, _G, keywords }) do
      local found = errors.names(scope)
      table.move(found, 1, #found, #names + 1, names)
    end
  end
  local candidates = {}
  for _, name in ipairs(names) do
    if name:sub(1, #begun) == begun and (separator ~= ":" or type(fields.get(owner, name)) == "function") then
      candidates[#candidates + 1] = word:sub(1, #word - #begun) .. name
    end
  end
  return candidates
end
