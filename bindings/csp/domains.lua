-- Reads a problem's variables and their domains. The engines know each value by a number, its key.
local constraints = require("moonlab.csp.constraints")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")

local M = {}

local LARGEST, math_type = constraints.LARGEST, math.type

---One list of values, which any number of variables may share.
---@class moonlab.csp.Domain
---@field values any[]
---@field keys number[] Equal values have equal keys. That of a number is itself, unless it is huge.
---@field unusual? integer The place of a value that is no number, or a huge one.
---@field fraction? integer The place of a number that is not whole.
---@field largest number The size of its largest number.

---@param value any
---@return string
local function brief(value)
  return require("moonlab.support.show").brief(value)
end

---Tables are equal when their contents are, as states are.
---@param model moonlab.csp.Model
---@param value any Neither nil nor NaN.
---@return number
function M.key_of(model, value)
  if type(value) == "number" and value >= -LARGEST and value <= LARGEST then
    return value
  end
  local keys = model.keys
  if not keys[value] then
    local has_content, content = false, nil
    if type(value) == "table" then
      has_content, content = errors.catch(core.key, value)
    end
    if has_content then
      keys[value] = model.keys_by_content[content]
    end
    if not keys[value] then
      model.last_key = model.last_key + 1
      keys[value] = model.last_key
    end
    if has_content then
      model.keys_by_content[content] = keys[value]
    end
  end
  return keys[value]
end

---@param model moonlab.csp.Model
---@param name moonlab.csp.Name
---@param domain moonlab.csp.Domain
local function refuse_repeats(model, name, domain)
  local seen = {}
  for place, key in ipairs(domain.keys) do
    if seen[key] then
      errors.raise("%s: the domain of %s lists %s twice.", model.caller, brief(name), brief(domain.values[place]))
    end
    seen[key] = true
  end
end

---@param model moonlab.csp.Model
---@param name moonlab.csp.Name
---@param list any
---@return moonlab.csp.Domain
local function read_domain(model, name, list)
  if type(list) ~= "table" then
    local hint = math.type(list) == "integer" and (" For 1 to %d, write csp.range(1, %d)."):format(list, list) or ""
    local message = "%s: the domain of %s must be a list of values, such as { %s }, got %s.%s"
    errors.raise(message, model.caller, brief(name), list == nil and "1, 2" or brief(list), brief(list), hint)
  end
  local values, keys, count, rises, largest = {}, {}, 0, true, 0
  local domain = { values = values, keys = keys, largest = 0 }
  for _ in next, list do
    count = count + 1
    local value = list[count]
    if value == nil or value ~= value then
      local message = "%s: the domain of %s must be a list of values, with no keys, gaps or NaN, got %s."
      errors.raise(message, model.caller, brief(name), brief(list))
    end
    local key = math_type(value) and value >= -LARGEST and value <= LARGEST and value or M.key_of(model, value)
    if key > LARGEST then
      domain.unusual = count
    else
      if key % 1 ~= 0 then
        domain.fraction = count
      end
      if key > largest or -key > largest then
        largest = math.abs(key)
      end
    end
    rises = rises and (count == 1 or key > keys[count - 1])
    values[count], keys[count] = value, key
  end
  domain.largest = largest
  if not rises then
    refuse_repeats(model, name, domain)
  end
  return domain
end

---Raises for a name that is no variable's.
---@param model moonlab.csp.Model
---@param where string Such as "constraint 3".
---@param name any
---@param domains? table The problem's, when its names have not been read yet.
function M.refuse_name(model, where, name, domains)
  local known = domains or model.numbers
  local hint
  local twin = type(name) == "string" and tonumber(name) or type(name) == "number" and tostring(name)
  if twin and known[twin] ~= nil then
    hint = ("Did you mean the %s %s?"):format(type(twin), brief(twin))
  else
    local words = {}
    for other in core.pairs(known) do
      table.insert(words, tostring(other))
    end
    hint = errors.suggest(name, words)
  end
  errors.raise("%s: %s names %s, which has no domain. %s", model.caller, where, brief(name), hint)
end

---@param model moonlab.csp.Model
---@param domains table
---@param variables any[]
local function take_order(model, domains, variables)
  for number, name in ipairs(variables) do
    if domains[name] == nil then
      M.refuse_name(model, "the list of variables", name, domains)
    elseif model.numbers[name] then
      errors.raise("%s: the list of variables names %s twice.", model.caller, brief(name))
    end
    model.names[number], model.numbers[name] = name, number
  end
  for name in core.pairs(domains) do
    if not model.numbers[name] then
      errors.raise("%s: %s has a domain, but is not in the list of variables.", model.caller, brief(name))
    end
  end
end

---Fills in the model's names and domains.
---@param model moonlab.csp.Model
---@param domains table
---@param variables? any[] Their order. Without it, numbers come first and names follow the alphabet.
function M.read(model, domains, variables)
  local names, numbers = model.names, model.numbers
  if variables then
    take_order(model, domains, variables)
  else
    for name in core.pairs(domains) do
      names[#names + 1] = name
      numbers[name] = #names
    end
  end
  local read, domain_numbers = {}, model.domain_numbers
  for number = 1, #names do
    local name = names[number]
    local list, kind = domains[name], type(name)
    if kind ~= "string" and kind ~= "number" then
      errors.raise("%s: the name of a variable must be a string or a number, got %s.", model.caller, brief(name))
    elseif not read[list] then
      table.insert(model.domains, read_domain(model, name, list))
      read[list] = #model.domains
    end
    domain_numbers[number] = read[list]
  end
end

return M
