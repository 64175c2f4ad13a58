-- The truth tables of the logic gates, with inputs x1, x2, ... and the output y, all 0 or 1.
local data = require("moonlab.data")
local library = require("moonlab.data.library")
local options = require("moonlab.support.options")

---Whether a gate fires when `on` of its inputs are 1.
---@type table<string, fun(on: integer, inputs: integer): boolean>
local FIRES = {
  ["and"] = function(on, inputs) return on == inputs end,
  ["or"] = function(on) return on > 0 end,
  ["not"] = function(on) return on == 0 end,
  nand = function(on, inputs) return on < inputs end,
  nor = function(on) return on == 0 end,
  xor = function(on) return on % 2 == 1 end,
  xnor = function(on) return on % 2 == 0 end,
  parity = function(on) return on % 2 == 1 end,
}

---@param gate string
---@param given? table `inputs` is 2 by default, and 3 for parity.
---@return moonlab.Dataset
return function(gate, given)
  local takes = gate ~= "not" and { inputs = options.integer(1, 16, gate == "parity" and 3 or 2) } or nil
  local inputs, names, rows = library.options(gate, given, takes).inputs or 1, {}, {}
  for pattern = 0, (1 << inputs) - 1 do
    local row, on = {}, 0
    for i = 1, inputs do
      row[i] = pattern >> (inputs - i) & 1
      names[i], on = "x" .. i, on + row[i]
    end
    row[inputs + 1] = FIRES[gate](on, inputs) and 1 or 0
    rows[pattern + 1] = row
  end
  names[inputs + 1] = "y"
  return data.table({ columns = names, rows = rows })
end
