-- Writes what the linters cannot read from the source: the program's globals, and the calls that descriptors declare.
-- Usage: moonlab scripts/tools/definitions.lua FOLDER
local files = require("moonlab.support.files")
local modules = require("moonlab.support.modules")

local globals = { "---@meta" }
for _, name in ipairs({ "moonlab", "help", table.unpack(modules.globals) }) do
  table.insert(globals, ("---@type any\n%s = nil"):format(name))
end

files.make_folder(arg[1])
files.write(arg[1] .. "/globals.lua", table.concat(globals, "\n") .. "\n")
files.write(arg[1] .. "/declared.lua", require("moonlab.help.declared").annotations())
