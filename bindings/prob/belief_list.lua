-- A list with a belief for each step. For a long sequence, making all the tables would take many times as long as
-- finding the beliefs did. So there each is made when it is read, and a change to the list turns it into a plain one.
local core = require("moonlab.native.core")
local native = require("moonlab.native.prob")
local text = require("moonlab.support.text")

local M = {}

local MOST_ENTRIES_AT_ONCE = 100000

---@param store userdata
---@param states moonlab.prob.Value[]
---@param skipped integer The steps before the first.
---@param count integer
---@return moonlab.prob.Distribution[]
function M.new(store, states, skipped, count)
  local made, metatable = {}, { __name = "long list of beliefs", __pairs = ipairs }
  local function belief_at(step)
    made[step] = made[step] or native.belief(store, skipped + step, states)
    return made[step]
  end
  function metatable.__content()
    for step = 1, count do
      belief_at(step)
    end
    return made
  end
  if count * #states <= MOST_ENTRIES_AT_ONCE then
    return metatable.__content()
  end
  function metatable.__index(_, step)
    if type(step) == "number" and step >= 1 and step <= count and step % 1 == 0 then
      return belief_at(step)
    end
    return nil
  end
  function metatable.__newindex(beliefs, key, value)
    table.move(metatable.__content(), 1, count, 1, setmetatable(beliefs, nil))
    beliefs._store, beliefs[key] = nil, value
  end
  function metatable.__duplicate()
    return core.copy(metatable.__content())
  end
  function metatable.__len()
    return count
  end
  function metatable.__tostring()
    return ("a list of %s beliefs"):format(text.number(count))
  end
  -- Code that looks past the metatable meets the store and refuses it, where it would take the list to be empty.
  return setmetatable({ _store = store }, metatable)
end

return M
