local arguments = require("moonlab.support.arguments")
local course = require("moonlab.lesson.course")
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local session = require("moonlab.lesson.session")
local text = require("moonlab.support.text")

local FORMATS = { svg = true, png = true, pdf = true, html = true, txt = true }

local command = {
  summary = "List the lessons, run one, or copy one out to edit.",
  usage = [[
moonlab lesson
moonlab lesson NAME [ARG...] [--no-pause] [--save DIR] [--format ENDING]
moonlab lesson NAME --copy [FILE]
moonlab lesson NAME --notebook [FILE] ]],
  details = "NAME may also be a file of your own that ends in .lua. A lesson on large data takes its path as ARG.",
  options = {
    { name = "no-pause", help = "run straight through, also on a terminal" },
    { name = "save", value = "DIR", help = "also write the pictures there, as NAME-1.svg and so on" },
    { name = "format", value = "ENDING", help = "of those pictures: svg, png, pdf, html or txt" },
    { name = "copy", help = "write the lesson's script to FILE, by default NAME.lua, and stop" },
    { name = "notebook", help = "write it as a Jupyter notebook to FILE, by default NAME.ipynb, and stop" },
  },
}

local function list()
  for _, part in ipairs(course.PARTS) do
    print(require("moonlab.support.colour").paint("bold", part.title))
    for _, name in ipairs(part) do
      print("  " .. text.pad(name, 14) .. course.summary(name))
    end
  end
  print("\nRun one:           moonlab lesson tour\nCopy it, to edit:  moonlab lesson tour --copy")
end

---@param name string
---@return string
local function source_of(name)
  return course.source(name)
    or arguments.refuse('there is no lesson "%s". %s', name, errors.suggest(name, course.names()))
end

---Writes a new file. It never replaces one, which may hold the reader's own work.
---@param path string? A file or a folder; by default the working folder.
---@param usual_name string
---@param bytes string
---@return string path
local function write_new(path, usual_name, bytes)
  path = path or usual_name
  if files.kind(path) == "folder" then
    path = ("%s/%s"):format(path:gsub("/$", ""), usual_name)
  end
  if files.kind(path) then
    arguments.refuse("%s is already there. Add another name to the command, such as my-%s", path, usual_name)
  end
  files.write(path, bytes)
  return path
end

---@param name string
---@param place string?
local function copy(name, place)
  local path = write_new(place, name .. ".lua", source_of(name))
  print(("Wrote %s. Edit it, and run: moonlab %s"):format(path, text.shell_word(path)))
end

---@param name string
---@param place string?
local function write_notebook(name, place)
  local source = name:find("%.lua$") and files.read(name) or source_of(name)
  local notebook = require("moonlab.lesson.notebook")(source)
  local path = write_new(place, files.name_of(name):gsub("%.lua$", "") .. ".ipynb", notebook)
  print(("Wrote %s. Open it in Jupyter, after: moonlab kernel --install"):format(path))
end

---@param name string
---@return function
local function chunk_of(name)
  if name:find("%.lua$") then
    return require("moonlab.support.scripts").load(name)
  end
  return assert(load(source_of(name), "@lessons/" .. name .. ".lua"))
end

---@param words string[]
---@return integer
function command.run(words)
  local given, operands = arguments.parse(command, words)
  local name = table.remove(operands, 1)
  if given.format and not FORMATS[given.format] then
    arguments.refuse('there is no format "%s". %s', given.format, errors.suggest(given.format, errors.names(FORMATS)))
  elseif given.format and not given.save then
    arguments.refuse("--format is for saved pictures. Add --save DIR.")
  elseif not name and next(given) then
    arguments.refuse("name a lesson, as in: moonlab lesson tour %s", table.concat(words, " "))
  elseif not name then
    list()
  elseif given.copy then
    copy(name, operands[1])
  elseif given.notebook then
    write_notebook(name, operands[1])
  else
    session.name, session.pause = files.name_of(name):gsub("%.lua$", ""), not given.no_pause
    session.folder, session.format = given.save, given.format or session.format
    chunk_of(name)(table.unpack(operands))
  end
  return 0
end

return command
