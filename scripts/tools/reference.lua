-- Writes docs/reference from the annotations. Usage: moonlab scripts/tools/reference.lua FOLDER
local catalogue = require("moonlab.help.catalogue")
local files = require("moonlab.support.files")
local modules = require("moonlab.support.modules")

---@param type string
---@return string
local function type_cell(type)
  return "`" .. catalogue.short(type):gsub("|", "\\|") .. "`"
end

---@param page string[]
---@param heading string
---@param parts moonlab.help.Part[]
local function add_table(page, heading, parts)
  local lines = { ("| %s | Type | |\n|---|---|---|"):format(heading) }
  for _, part in ipairs(parts) do
    local name = part.name ~= "" and "`" .. part.name .. "`" or ""
    lines[#lines + 1] = ("| %s | %s | %s |"):format(name, type_cell(part.type), (part.text:gsub("|", "\\|")))
  end
  if #parts > 0 then
    table.insert(page, table.concat(lines, "\n"))
  end
end

---@param page string[]
---@param class moonlab.help.Entry
local function add_class(page, class)
  if class.text ~= "" then
    table.insert(page, class.text)
  end
  if class.type then
    table.insert(page, (type_cell(class.type):gsub("\\|", "|")))
  end
  add_table(page, "Field", catalogue.inherited(class, "fields"))
  for _, member in ipairs(catalogue.inherited(class, "members")) do
    page[#page + 1] = ("### `%s`\n\n%s"):format(catalogue.signature(class, member), member.text)
    if member.type then
      table.insert(page, (type_cell(member.type):gsub("\\|", "|")))
    end
    add_table(page, "Takes", member.parameters)
    add_table(page, "Gives", member.results)
  end
end

files.make_folder(arg[1])
for _, name in ipairs(modules.documented) do
  local module = assert(catalogue.class(name), name .. " has no annotations")
  local page = { "<!-- Made from the annotations by scripts/tools/reference.lua. -->\n# " .. name }
  add_class(page, module)
  for _, class in ipairs(catalogue.reached(module)) do
    page[#page + 1] = "## " .. catalogue.short(class.name)
    add_class(page, class)
  end
  files.write(("%s/%s.md"):format(arg[1], name), table.concat(page, "\n\n") .. "\n")
end
