-- Orange's format: below the names stand a row of types and a row of roles.
local M = {}

local TYPES = {
  c = "number", continuous = "number",
  d = "category", discrete = "category", s = "category", string = "category", text = "category",
  t = "unsaid", time = "unsaid", [""] = "unsaid",
}
local ROLES = {
  class = "class", c = "class", meta = "meta", m = "meta",
  ignore = "ignore", i = "ignore", weight = "weight", w = "weight",
}

---@param cell string
---@return "number"|"category"|"unsaid"|nil type A list of values, with spaces between them, declares a category.
local function type_of(cell)
  return TYPES[cell] or cell:find("%S %S") and "category" or nil
end

---@param cell string Such as "class", or "meta colour=red".
---@return string? role "" for an input, and nil when the cell is no role.
local function role_of(cell)
  local role = ""
  for word in cell:gsub("\\ ", "_"):gmatch("%S+") do
    if not (ROLES[word] or word:find("=", 1, true)) then
      return nil
    end
    role = ROLES[word] or role
  end
  return role
end

---Single letters may be data, so it takes a whole keyword, or else the format's ending.
---@param source moonlab.data.Source
---@param types moonlab.data.Record
---@param roles string[]
---@return boolean
local function is_declaration(source, types, roles)
  local is_certain = source.name:lower():gsub("%.gz$", ""):find("%.tab$") ~= nil
  local has_keyword = false
  for place, cell in ipairs(types) do
    local role = roles[place] or ""
    if not (type_of(cell) and role_of(role)) then
      return false
    end
    has_keyword = has_keyword or cell ~= "" and TYPES[cell] ~= nil or role ~= ""
    is_certain = is_certain or cell == "discrete" or cell == "continuous" or #role > 1 and ROLES[role] ~= nil
  end
  return is_certain and has_keyword
end

---@class moonlab.data.Declarations
---@field types moonlab.data.Record
---@field roles string[]
---@field last_line integer

---@param source moonlab.data.Source
---@param records moonlab.data.Record[]
---@return moonlab.data.Declarations? declarations When the first records are Orange's three rows.
function M.find(source, records)
  local types, third = records[2], records[3]
  if not third or #types > #records[1] then
    return nil
  elseif is_declaration(source, types, third) then
    return { types = types, roles = third, last_line = third.line }
  elseif third.line > types.line + 1 and is_declaration(source, types, {}) then -- An empty row is no record.
    return { types = types, roles = {}, last_line = types.line }
  end
  return nil
end

---Writes what the file declares into a plan that has the columns' names.
---@param source moonlab.data.Source
---@param declarations moonlab.data.Declarations
---@param plan moonlab.data.Plan
function M.declare(source, declarations, plan)
  for place, heading in ipairs(plan.columns) do
    local declared, role = type_of(declarations.types[place] or ""), role_of(declarations.roles[place] or "")
    if declared ~= "unsaid" then
      heading.type = declared --[[@as "number"|"category"]]
    end
    heading.no_input, heading.dropped = role == "meta" or role == "weight", role == "ignore"
    if role == "class" then
      plan.target = place
    elseif role == "weight" and source.given.drop == nil then
      source.fail('"%s" holds weights, which no learner takes. Leave it out with drop = %d.', heading.name, place)
    end
  end
  plan.above, plan.header = declarations.last_line, false
  plan.missing = { "~", ".", table.unpack(plan.missing) }
end

return M
