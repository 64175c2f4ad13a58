-- Finds the tensors that learn in a user's table.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.tensor")

local M = {}

M.DEEPEST = 20

---Several Lua values may stand for one tensor, so a tensor is known by its serial number.
---@param value any
---@return integer|table|nil
local function identity_of(value)
  if native.is_tensor(value) then
    return (native.origin(value))
  end
  return type(value) == "table" and value or nil
end

---Each tensor once, from tables within tables, in the order of their keys. All must learn.
---@param caller string
---@param given any
---@return moonlab.tensor.Tensor[] tensors
---@return string[] labels The name of each, or else its place.
function M.gather(caller, given)
  local tensors, labels, seen = {}, {}, {}
  local function visit(value, place, depth)
    local identity = identity_of(value)
    if not identity or seen[identity] then
      return
    end
    seen[identity] = true
    if native.is_tensor(value) then
      local label = value.name or place ~= "" and place:gsub("^%.", "") or "[1]"
      if not value.learn then
        local advice = "Make it with { learn = true }. For a result, write tensor.new(w * 0.1, { learn = true })."
        errors.raise("%s: the tensor %s does not learn.\n%s", caller, label, advice)
      end
      table.insert(tensors, value)
      table.insert(labels, label)
    elseif kinds.of(value) == "neural.Net" then
      errors.raise("%s: for a net, give net:parameters().", caller)
    elseif depth >= M.DEEPEST then
      errors.raise("%s: the tensors may lie at most %d tables deep.", caller, M.DEEPEST)
    else
      for key, item in core.pairs(value) do
        visit(item, place .. (type(key) == "string" and ".%s" or "[%s]"):format(key), depth + 1)
      end
    end
  end
  visit(given, "", 0)
  if #tensors == 0 then
    local shown = require("moonlab.support.show").brief(given)
    errors.raise("%s: it needs a table of tensors that learn, got %s.", caller, shown)
  end
  return tensors, labels
end

return M
