-- Examples that are given as plain lists, as users of other tools write them.
local errors = require("moonlab.support.errors")

local M = {}

---@param value any
---@return boolean
local function is_list(value)
  return type(value) == "table" and rawget(value, 1) ~= nil
end

---A lone value stands for a row of one cell. A target becomes its row's last cell.
---@param caller string
---@param inputs any[]
---@param targets? any[]
---@return any[][]
local function rows_of(caller, inputs, targets)
  if targets and #targets ~= #inputs then
    errors.raise("%s: there are %d inputs but %d targets.", caller, #inputs, #targets)
  end
  local rows, width = {}, nil
  for i, input in ipairs(inputs) do
    if type(input) == "table" and not is_list(input) then
      local call = 'data.table{ rows = rows, target = "name" }'
      errors.raise("%s: rows with named cells must be made into a dataset first, by %s.", caller, call)
    end
    rows[i] = type(input) == "table" and table.move(input, 1, #input, 1, {}) or { input }
    width = width or #rows[i]
    if #rows[i] ~= width then
      errors.raise("%s: the rows must be equally long, and row %d is not as long as the first.", caller, i)
    end
    local target = targets and targets[i]
    if type(target) == "table" and #target ~= 1 then
      local advice = "For several outputs, use neural.net{ ... }:train{ inputs = ..., targets = ... }."
      errors.raise("%s: each target must be one class or number. %s", caller, advice)
    elseif type(target) == "table" then
      table.insert(rows[i], target[1])
    elseif targets then
      table.insert(rows[i], target)
    end
  end
  return rows
end

---Reads a list of rows, a list of inputs and then one of targets, `{ inputs =, targets = }`, or what `data.table`
---takes. Any other arguments come back as they are.
---@param caller string
---@param first any
---@param second? any
---@param third? any
---@return any dataset
---@return any options
function M.to_dataset(caller, first, second, third)
  local description
  if is_list(first) and is_list(second) then
    description, second = { rows = rows_of(caller, first, second) }, third
  elseif is_list(first) then
    description = { rows = rows_of(caller, first) }
  elseif type(first) == "table" and is_list(first.inputs) and is_list(first.targets) then
    description = { rows = rows_of(caller, first.inputs, first.targets) }
  elseif type(first) == "table" and rawget(first, "rows") then
    description = first
  else
    return first, second
  end
  return require("moonlab.data").table(description), second
end

return M
