-- Writes docs/reference from the annotations. Usage: moonlab scripts/tools/reference.lua FOLDER
-- Each type is described on one page, and every mention of it is a link to there.
local catalogue = require("moonlab.help.catalogue")
local files = require("moonlab.support.files")
local modules = require("moonlab.support.modules")

local TYPE_NAME = "moonlab%.[%w_.]*[%w_]"

local is_module = {}
for _, name in ipairs(modules.documented) do
  is_module[assert(catalogue.class(name), name .. " has no annotations")] = true
end

---How many fields, parameters and results name each class.
---@type table<moonlab.help.Entry, integer>
local mentions = {}
for _, class in ipairs(catalogue.public()) do
  for _, entry in ipairs({ class, table.unpack(class.members) }) do
    for _, other in ipairs(catalogue.mentioned(entry)) do
      mentions[other] = (mentions[other] or 0) + 1
    end
  end
end

---The options of a single call stand under that call, and need no section.
---@param class moonlab.help.Entry?
---@return boolean
local function is_inline(class)
  return class ~= nil and class.name:find("Options$") ~= nil and mentions[class] == 1
end

---The module whose page describes each class, and the classes of each page in order.
---@type table<moonlab.help.Entry, string>, table<string, moonlab.help.Entry[]>
local home, sections = {}, {}
for _, name in ipairs(modules.documented) do
  sections[name] = {}
end

---A class is at home with the module in its name, or else with the one whose folder declares it.
---@param class moonlab.help.Entry
---@return string
local function module_of(class)
  local prefix = catalogue.short(class.name):match("^[^.]*")
  local folder = class.path:match("^bindings/([^/]*)/")
  if sections[prefix] then
    return prefix
  elseif sections[folder] then
    return folder
  end
  -- A class whose methods have descriptors has no file of its own, but its other methods do.
  for _, member in ipairs(class.members) do
    folder = member.path:match("^bindings/([^/]*)/")
    if sections[folder] then
      return folder
    end
  end
  return "moonlab"
end

for _, class in ipairs(catalogue.public()) do
  -- A parent with no methods only lends its fields, which its children list.
  if not is_module[class] and not is_inline(class) and (mentions[class] or class.members[1]) then
    home[class] = module_of(class)
    table.insert(sections[home[class]], class)
  end
end

---@param heading string
---@return string anchor As GitHub makes it.
local function anchor(heading)
  return (heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-"))
end

---@param words string
---@param class moonlab.help.Entry On whose page the link leads to the heading.
---@param heading string
---@return string
local function link(words, class, heading)
  return ("[`%s`](%s.md#%s)"):format(words, home[class] or catalogue.short(class.name), anchor(heading))
end

---A type as code, with a link for each class in it.
---@param annotation string
---@return string
local function linked(annotation)
  local marked = annotation:gsub(TYPE_NAME, function(name)
    local class, short = catalogue.class(name), catalogue.short(name)
    return class and home[class] and "`" .. link(short, class, short) .. "`" or short
  end)
  return (("`" .. marked .. "`"):gsub("``", ""))
end

---@param page string[]
---@param heading string
---@param parts moonlab.help.Part[]
local function add_table(page, heading, parts)
  local lines = { ("| %s | Type | |\n|---|---|---|"):format(heading) }
  for _, part in ipairs(parts) do
    local name = part.name ~= "" and "`" .. part.name .. "`" or ""
    local type_cell, text_cell = linked(part.type):gsub("|", "\\|"), part.text:gsub("|", "\\|")
    table.insert(lines, ("| %s | %s | %s |"):format(name, type_cell, text_cell))
  end
  if parts[1] then
    table.insert(page, table.concat(lines, "\n"))
  end
end

---@param page string[]
---@param class moonlab.help.Entry
---@param member moonlab.help.Entry
local function add_member(page, class, member)
  table.insert(page, ("### `%s`\n\n%s"):format(catalogue.signature(class, member), member.text))
  if member.type then
    table.insert(page, linked(member.type))
  end
  local parameters, options = {}, {}
  for _, parameter in ipairs(member.parameters) do
    local named = catalogue.class(parameter.type:match(TYPE_NAME))
    if named and is_inline(named) then
      options = catalogue.inherited(named, "fields")
    end
    if not (is_inline(named) and parameter.type:find("^" .. TYPE_NAME .. "$") and parameter.text == "") then
      table.insert(parameters, parameter)
    end
  end
  add_table(page, "Takes", parameters)
  add_table(page, "Option", options)
  local only = #member.results == 1 and member.results[1]
  if only then
    local name = only.name ~= "" and "`" .. only.name .. "`: " or ""
    table.insert(page, (("Gives %s%s. %s"):format(name, linked(only.type), only.text):gsub(" $", "")))
  else
    add_table(page, "Gives", member.results)
  end
end

---Links to the methods that a class has from its parents.
---@param class moonlab.help.Entry
---@return string[]
local function inherited_methods(class)
  local owners = {}
  for owner in pairs(home) do
    for _, member in ipairs(owner.members) do
      owners[member] = owner
    end
  end
  local links = {}
  for _, member in ipairs(catalogue.inherited(class, "members")) do
    local owner = owners[member]
    if owner and owner ~= class then
      table.insert(links, link(member.name, owner, catalogue.signature(owner, member)))
    end
  end
  return links
end

---@param page string[]
---@param class moonlab.help.Entry
local function add_class(page, class)
  if class.text ~= "" then
    table.insert(page, class.text)
  end
  if class.type then
    table.insert(page, linked(class.type))
  end
  add_table(page, "Field", catalogue.public_fields(class))
  local own, inherited = {}, inherited_methods(class)
  for i, member in ipairs(class.members) do
    own[i] = link(member.name, class, catalogue.signature(class, member))
  end
  if #own > 3 then
    table.insert(page, table.concat(own, " ·\n"))
  end
  if inherited[1] then
    table.insert(page, "It shares these methods: " .. table.concat(inherited, ",\n") .. ".")
  end
  for _, member in ipairs(class.members) do
    add_member(page, class, member)
  end
end

files.make_folder(arg[1])
for _, name in ipairs(modules.documented) do
  local page = { "<!-- Made from the annotations by scripts/tools/reference.lua. -->\n# " .. name }
  add_class(page, assert(catalogue.class(name)))
  for _, class in ipairs(sections[name]) do
    table.insert(page, "## " .. catalogue.short(class.name))
    add_class(page, class)
  end
  files.write(("%s/%s.md"):format(arg[1], name), table.concat(page, "\n\n") .. "\n")
end
