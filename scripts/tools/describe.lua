-- Writes the man page, the shell completion and the editor stubs.
-- Usage: moonlab scripts/tools/describe.lua FOLDER
local arguments = require("moonlab.support.arguments")
local catalogue = require("moonlab.help.catalogue")
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local modules = require("moonlab.support.modules")
local text = require("moonlab.support.text")
local usage = require("moonlab.commands")

local commands = usage.commands()
local command_names = errors.names(commands)

---@param words string
---@return string
local function roff(words)
  return (text.trim(words):gsub("\\", "\\e"):gsub("%-", "\\-"):gsub("\n([.'])", "\n\\&%1"):gsub("\n\n", "\n.PP\n"))
end

local ENVIRONMENT = {
  { "NO_COLOR", "When set, nothing is coloured." },
  { "XDG_STATE_HOME", "The REPL's history is moonlab/history in this folder, by default ~/.local/state." },
  { "XDG_CACHE_HOME", "Compiled rules are kept under moonlab in this folder, by default ~/.cache." },
  { "LUA_INIT, LUA_PATH, LUA_CPATH", "As for lua5.4." },
}

---@return string
local function man_page()
  local lines = {
    ('.TH MOONLAB 1 "" "moonlab %s"'):format(require("moonlab").version),
    ".SH NAME\nmoonlab \\- " .. roff(usage.program.summary),
  }
  local function add(command, heading)
    lines[#lines + 1] = (".nf\n%s\n.fi\n%s\n%s"):format(roff(command.usage), heading, roff(command.summary))
    if command.details then
      table.insert(lines, roff(command.details))
    end
    for _, option in ipairs(command.options or {}) do
      lines[#lines + 1] = (".TP\n.B %s\n%s"):format(roff(arguments.spelling(option)), roff(option.help))
    end
  end
  lines[#lines + 1] = ".SH SYNOPSIS"
  add(usage.program, ".SH DESCRIPTION")
  lines[#lines + 1] = ".SH COMMANDS"
  for _, name in ipairs(command_names) do
    lines[#lines + 1] = ".SS " .. name
    add(commands[name], ".PP")
  end
  lines[#lines + 1] = ".SH ENVIRONMENT"
  for _, variable in ipairs(ENVIRONMENT) do
    lines[#lines + 1] = (".TP\n.B %s\n%s"):format(variable[1], roff(variable[2]))
  end
  lines[#lines + 1] = ".SH EXIT STATUS\n0 on success, 1 after an error, 2 for a refused command, 130 after Ctrl\\-C."
  return table.concat(lines, "\n") .. "\n.SH SEE ALSO\n.BR lua5.4 (1)\n"
end

---@param command { options: moonlab.CommandOption[]? }
---@return string
local function option_words(command)
  local words = { "--help" }
  for _, option in ipairs(command.options or {}) do
    words[#words + 1] = arguments.spelling(option):match("%S+")
  end
  return table.concat(words, " ")
end

local COMPLETION = [=[
_moonlab() {
  local word=${COMP_WORDS[COMP_CWORD]} options="%s" operands=
  ((COMP_CWORD == 1)) && operands="%s"
  ((COMP_CWORD > 1)) && case ${COMP_WORDS[1]} in
%s
  esac
  [[ $word == -* ]] && operands=$options
  mapfile -t COMPREPLY < <(compgen -W "$operands" -- "$word")
}
complete -o bashdefault -o default -F _moonlab moonlab
]=]

---@return string
local function completion()
  local operands = { help = { table.unpack(command_names) }, lesson = {} }
  for _, name in ipairs(modules.documented) do
    table.insert(operands.help, name)
    for _, member in ipairs(catalogue.members(name)) do
      table.insert(operands.help, name .. "." .. member)
    end
  end
  for _, path in ipairs(require("moonlab.native.embedded").list("scripts/lessons/")) do
    operands.lesson[#operands.lesson + 1] = path:match("^scripts/lessons/([%w_-]+)%.lua$")
  end
  local cases = {}
  for i, name in ipairs(command_names) do
    local case = '    %s) options="%s" operands="%s" ;;'
    cases[i] = case:format(name, option_words(commands[name]), table.concat(operands[name] or {}, " "))
  end
  return COMPLETION:format(option_words(usage.program), table.concat(command_names, " "), table.concat(cases, "\n"))
end

---An entry's comment, as a user's editor should have it.
---@param entry moonlab.help.Entry
---@return string
local function comment(entry)
  local block = table.concat(entry.block, "\n"):gsub("\n%-%-%-@field package [^\n]*", "")
  -- The language server takes a learner with its options built in, such as `tree.cart{ depth = 3 }`, for a model.
  block = block:gsub("@param learner function", "%0|moonlab.Model")
  -- Beside a bare `table`, the language server would ask every table for the fields of a dataset.
  block = block:gsub("Dataset|table%f[^%w<]", "Dataset|{ [any]: any }")
  return (block:gsub(" table|moonlab%.Dataset", " { [any]: any }|moonlab.Dataset"))
end

---@param class moonlab.help.Entry
---@param variable string
---@param lines string[]
local function add_stub(class, variable, lines)
  lines[#lines + 1] = comment(class) .. (class.type and "\n" or ("\n%s = {}\n"):format(variable))
  local owner = variable:match("%S+$")
  for _, member in ipairs(class.members) do
    local form = member.arguments and not member.type and "function %s%s%s(%s) end" or "%s%s%s = nil"
    local mark = member.method and not member.type and ":" or "."
    lines[#lines + 1] = ("%s\n%s\n"):format(comment(member), form:format(owner, mark, member.name, member.arguments))
  end
end

---@return string
local function stubs()
  local lines, done = { "---@meta\n" }, {}
  for _, name in ipairs(modules.documented) do
    local module = assert(catalogue.class(name))
    local is_global = rawget(_G, name) ~= nil
    add_stub(module, is_global and name or "local " .. name, lines)
    lines[#lines + 1] = name ~= "moonlab" and ("moonlab.%s = %s\n"):format(name, name) or "help = moonlab.help\n"
    for _, class in ipairs(catalogue.reached(module, true)) do
      if not done[class] then
        done[class] = true
        table.insert(lines, "do")
        add_stub(class, "local class", lines)
        lines[#lines + 1] = "end\n"
      end
    end
  end
  return table.concat(lines, "\n")
end

files.make_folder(arg[1])
files.write(arg[1] .. "/moonlab.1", man_page())
files.write(arg[1] .. "/moonlab.bash", completion())
files.write(arg[1] .. "/moonlab.lua", stubs())
