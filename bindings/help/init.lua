-- The text of help().
local catalogue = require("moonlab.help.catalogue")
local colour = require("moonlab.support.colour")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local modules = require("moonlab.support.modules")
local show = require("moonlab.support.show")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

-- A wider label has its description on the next line.
local WIDEST_LABEL, LEAST_INDENT = 36, 9

---Labels with their descriptions beside them, wrapped to the terminal.
---@param rows string[][]
---@return string
local function two_columns(rows)
  local indent, lines, width = 0, {}, math.min(system.terminal(1) or 100, 110)
  for _, row in ipairs(rows) do
    indent = math.max(indent, text.width(row[1]) <= WIDEST_LABEL and text.width(row[1]) + 4 or LEAST_INDENT)
  end
  local new_line = "\n" .. (" "):rep(indent)
  for _, row in ipairs(rows) do
    local label, words = "  " .. row[1], text.wrap(row[2], width - indent - 1):gsub("\n", new_line)
    if text.width(label) >= indent and words ~= "" then
      table.insert(lines, label .. new_line .. words)
    else
      table.insert(lines, text.pad(label, indent) .. words)
    end
  end
  return (table.concat(lines, "\n"):gsub(" +%f[\n%z]", ""))
end

---@param entry moonlab.help.Entry
---@return string
local function first_sentence(entry)
  return (entry.text:gsub("\n```.*", "") .. " "):match("^(.-%.)%s") or entry.text:match("[^\n]*")
end

---@param entry moonlab.help.Entry
---@return string
local function description(entry)
  return (
    entry.text:gsub("\n?```[^\n]*\n(.-)\n```", function(example)
      return "\n\n    " .. example:gsub("\n", "\n    ")
    end)
  )
end

---@param sections string[]
---@param title string
---@param parts moonlab.help.Part[]
local function add_parts(sections, title, parts)
  local rows = {}
  for i, part in ipairs(parts) do
    rows[i] = { (part.name ~= "" and part.name .. ": " or "") .. catalogue.short(part.type), part.text }
  end
  if rows[1] then
    table.insert(sections, colour.paint("bold", title) .. "\n" .. two_columns(rows))
  end
end

---@param class moonlab.help.Entry
---@return string
local function class_page(class)
  local title = catalogue.short(class.name .. (class.type and " = " .. class.type or ""))
  local sections, rows = { text.trim(colour.paint("bold", title) .. "\n" .. description(class)) }, {}
  add_parts(sections, "Fields", catalogue.public_fields(class))
  for i, member in ipairs(catalogue.inherited(class, "members")) do
    rows[i] = { catalogue.signature(class, member):sub(#catalogue.short(class.name) + 1), first_sentence(member) }
  end
  if rows[1] then
    table.insert(sections, two_columns(rows))
  end
  return table.concat(sections, "\n\n")
end

---@param class moonlab.help.Entry
---@param member moonlab.help.Entry
---@return string
local function member_page(class, member)
  local sections = { colour.paint("bold", catalogue.signature(class, member)) .. "\n" .. description(member) }
  if member.type then
    table.insert(sections, "  " .. catalogue.short(member.type))
  end
  add_parts(sections, "Takes", member.parameters)
  add_parts(sections, "Gives", member.results)
  local more, seen = {}, {}
  for _, other in ipairs(catalogue.mentioned(member)) do
    if other.name:find("Options$") and not seen[other] then
      add_parts(sections, "Options", catalogue.inherited(other, "fields"))
    elseif not seen[other] then
      more[#more + 1] = ('help "%s"'):format(catalogue.short(other.name))
    end
    seen[other] = true
  end
  if more[1] then
    table.insert(sections, "See also: " .. table.concat(more, ", "))
  end
  return table.concat(sections, "\n\n")
end

---@return string
local function overview()
  local rows = {}
  for _, name in ipairs(modules.documented) do
    local module = catalogue.class(name)
    if module then
      table.insert(rows, { name, first_sentence(module) })
    end
  end
  return two_columns(rows)
    .. '\n\nhelp "search" lists a module, help(search.astar) explains a function, and help(r) a result.'
    .. "\nFor a first look, run: moonlab lesson tour"
end

---@param matches fun(class: moonlab.help.Entry, member: moonlab.help.Entry): boolean
---@return string[] pages
---@return string[] names
local function find_members(matches)
  local pages, names = {}, {}
  for _, class in ipairs(catalogue.public()) do
    for _, member in ipairs(class.members) do
      if matches(class, member) then
        table.insert(pages, member_page(class, member))
        table.insert(names, catalogue.short(class.name) .. "." .. member.name)
      end
    end
  end
  return pages, names
end

---What an option or a field of this name is, wherever there is one.
---@param name string
---@return string?
local function field_page(name)
  local meanings, holders = {}, {}
  for _, class in ipairs(catalogue.public()) do
    for _, field in ipairs(class.fields) do
      if field.name:gsub("%?$", "") == name then
        local meaning = field.text ~= "" and field.text or field.type
        if not holders[meaning] then
          holders[meaning] = {}
          table.insert(meanings, meaning)
        end
        table.insert(holders[meaning], catalogue.short(class.name))
      end
    end
  end
  local lines = {}
  for i, meaning in ipairs(meanings) do
    lines[i] = ("%s, in %s\n  %s"):format(name, table.concat(holders[meaning], ", "), meaning)
  end
  return lines[1] and table.concat(lines, "\n")
end

---@param topic string
---@return string? page
---@return string? advice
local function by_name(topic)
  local class = catalogue.class(topic)
  if class then
    return class_page(class)
  end
  local owner, wanted = topic:match("^(.*)[.:]([%w_]+)$")
  class = catalogue.class(owner)
  for _, member in ipairs(class and catalogue.inherited(class, "members") or {}) do
    if member.name == wanted then
      return member_page(class --[[@as moonlab.help.Entry]], member)
    end
  end
  local known = { table.unpack(modules.documented) }
  local pages, names = find_members(function(holder, member)
    table.insert(known, member.name)
    table.insert(known, catalogue.short(holder.name) .. "." .. member.name)
    return member.name == (wanted or topic)
  end)
  if #pages > 1 then
    return ('"%s" may be: %s'):format(topic, text.series(names, "or"))
  end
  local nearest = errors.nearest(topic, known)
  local advice = errors.suggest(topic, modules.documented)
  if nearest then
    advice = errors.suggest(nearest, { nearest })
  end
  return pages[1] or field_page(wanted or topic), advice
end

---@param thing any
---@return string? page For a learner that has options built in.
local function configured_page(thing)
  local facts = require("moonlab.model.learner").facts_of(thing)
  if not facts then
    return nil
  end
  local opening = "The learner %s, with these options built in: %s\nCall it with a dataset to get a model.\n\n"
  return opening:format(facts.name, show.brief(facts.built_in)) .. (by_name(facts.name) or "")
end

---@param thing any
---@return string?
local function by_value(thing)
  local class = catalogue.class(kinds.of(thing))
  if class then
    return class_page(class)
  end
  for _, name in ipairs(modules.documented) do
    local module = package.loaded[modules.full_name(name)]
    if rawequal(module, thing) then
      return (by_name(name))
    end
    for _, key in ipairs(errors.names(module or {})) do
      if rawequal(module[key], thing) then
        return (by_name(name .. "." .. key))
      end
    end
  end
  local descriptor = require("moonlab.support.declare").find(kinds.body_of(thing))
  if descriptor then
    return (by_name(descriptor.name))
  end
  if type(thing) ~= "function" then
    return nil
  end
  local place = debug.getinfo(kinds.body_of(thing), "S")
  local pages = find_members(function(_, member)
    return member.line == place.linedefined and "=[moonlab]" .. member.path:match("/.*") == place.source
  end)
  return pages[1] or configured_page(thing)
end

---@param topic any
---@return string page
---@return boolean found
function M.text(topic)
  if topic == nil then
    return overview(), true
  end
  local page, advice
  if type(topic) == "string" then
    page, advice = by_name(topic)
  else
    page, advice = by_value(topic), "Lua's own functions are in its manual: https://www.lua.org/manual/5.4/"
  end
  return page or ("There is no help on %s. %s"):format(show.brief(topic), advice), page ~= nil
end

return M
