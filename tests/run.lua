-- Runs busted inside moonlab: moonlab tests/run.lua [OPTION...] FILE_spec.lua
local SKIPPED = 77

local busted_exit = os.exit
local helper = require("support.helper")

-- ctest shows a file as skipped when every test in it was.
os.exit = function(code, close) -- luacheck: ignore 122
  local passed = code == 0 or code == true
  busted_exit(passed and helper.skipped_whole_file and SKIPPED or code, close)
end

table.insert(arg, 1, "--output=plainTerminal")
table.insert(arg, 1, "--no-auto-insulate")
require("busted.runner")({ standalone = false })
os.exit(0, true)
