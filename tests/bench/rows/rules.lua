local bench = require("support.bench")
local catalogue = require("lua.rules.catalogue")
local files = require("moonlab.support.files")
local pons = require("support.connect4")

-- A row's first call compiles, which is timed apart. A build in the user's cache would hide that time, so the flags get
-- a macro that no earlier run had.
local function compiled(row)
  local prepare, run = row.prepare, row.run
  local compile_seconds
  function row.prepare()
    local input = prepare()
    compile_seconds = bench.compile_seconds(function() return row.warm(input) end)
    return input
  end
  function row.run(input)
    local outcome = run(input)
    outcome.note = ("%s; compiled in %.2f s"):format(outcome.note, compile_seconds)
    return outcome
  end
  return row
end
