-- Where the heads of a net's attention layers look, for one input.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.neural")
local size_of = require("moonlab.neural.layer").size_of
local text = require("moonlab.support.text")

local M = {}

local MOST_ROWS_SHOWN, MOST_SHARES = 16, 1 << 24

---@param shares number[]
---@return integer
local function place_of_greatest(shares)
  local best = 1
  for place, share in ipairs(shares) do
    if share > shares[best] then
      best = place
    end
  end
  return best
end

---Indexed by `[layer][head][from][to]`, counting only the layers of attention: the share of its attention that one
---step gives to another. A step's shares add up to 1.
---@class moonlab.neural.Attention
---@field [integer] number[][][]
---@field names string[] Of the steps.
local Attention = kinds.define("neural.Attention", function(attention)
  local header, rows, names = { "step" }, {}, attention.names
  local first = math.max(#names - MOST_ROWS_SHOWN + 1, 1)
  for step = first, #names do
    table.insert(rows, { step .. " " .. names[step] })
  end
  for index, heads in ipairs(attention) do
    for number, head in ipairs(heads) do
      table.insert(header, index .. "." .. number)
      for i, row in ipairs(rows) do
        local target = place_of_greatest(head[first + i - 1])
        table.insert(row, target .. " " .. names[target])
      end
    end
  end
  return "The step that each attends to most, by layer.head:\n" .. text.table(header, rows)
end)

local VISIBLE = { [" "] = "␣", ["\n"] = "↵", ["\t"] = "→" }

---@param net moonlab.neural.Network
---@param floats string One example, or some steps of a stream.
---@param items any[] What the steps stand for, where that is known.
---@return moonlab.neural.Attention
function M.of(net, floats, items)
  local shares, examples = 0, #floats // (4 * size_of(net.shape))
  for _, layer in ipairs(net.layers) do
    shares = shares + (layer.heads or 0) * (examples * layer.shape[1] * layer.shape[2]) ^ 2
  end
  if shares > MOST_SHARES then
    local message = "attention: the heads have %s shares for this input, and at most %s can be listed."
    errors.raise(message, text.number(shares), text.number(MOST_SHARES))
  elseif shares == 0 then
    local advice = kinds.of(net) ~= "neural.Net" and 'Train it with cell = "transformer".'
    errors.raise("attention: this net has no layer of attention. %s", advice or "See neural.transformer.")
  end
  local attention = native.attention(net.handle, floats)
  local steps = #attention[1][1]
  attention.names = {}
  for step = 1, steps do
    local item = items[step]
    if #items ~= steps or type(item) == "table" then
      item = step
    end
    attention.names[step] = VISIBLE[item] or (type(item) == "number" and text.number(item, 3)) or tostring(item)
  end
  return setmetatable(attention, Attention)
end

return M
