-- A computation as a list of nodes, and the chain rule along it, a link at a time. No tensor's gradient is touched.
local core = require("moonlab.native.core")
local native = require("moonlab.native.tensor")

local M = {}

---@class moonlab.tensor.Link
---@field tensor moonlab.tensor.Tensor
---@field serial integer
---@field operation? string
---@field inputs moonlab.tensor.Link[]
---@field gradient? moonlab.tensor.Tensor

---All that `last` was computed from, in the order of their making, and then `last` itself.
---@param last moonlab.tensor.Tensor
---@param most number
---@return moonlab.tensor.Link[]? links Nil when they are more than `most`.
---@return table<integer, moonlab.tensor.Link> by_serial
function M.links(last, most)
  local links, by_serial = {}, {}
  local function link_of(x)
    local serial, operation, inputs = native.origin(x)
    if not by_serial[serial] then
      by_serial[serial] = { tensor = x, serial = serial, operation = operation, inputs = inputs }
      table.insert(links, by_serial[serial])
    end
    return by_serial[serial]
  end
  link_of(last)
  for _, link in ipairs(links) do
    for i, input in ipairs(link.inputs) do
      link.inputs[i] = link_of(input)
    end
    if #links > most then
      return nil, by_serial
    end
  end
  core.sort(links, function(a, b)
    return a.serial < b.serial
  end)
  return links, by_serial
end

---Fills in the `gradient` of each link that one reaches.
---@param links moonlab.tensor.Link[]
---@param observe? fun(result: moonlab.tensor.Link, side: integer, share: moonlab.tensor.Tensor) Follows each addition.
function M.send_back(links, observe)
  links[#links].gradient = native.progression("backward", links[#links].tensor.shape, { first = 1 })
  for i = #links, 1, -1 do
    local result = links[i]
    if result.operation and result.gradient then
      for side, share in ipairs(native.pass_back(result.tensor, result.gradient)) do
        if share then
          local input = result.inputs[side]
          input.gradient = input.gradient and input.gradient + share or share
          if observe then
            observe(result, side, share)
          end
        end
      end
    end
  end
end

return M
