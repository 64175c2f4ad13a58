-- What fuzzer.c calls. A badly worded error is written to findings/ and the run goes on.
package.path = "tests/?.lua"
require("moonlab.cli.globals").install()

local core = require("moonlab.native.core")
local files = require("moonlab.support.files")
local hash = require("moonlab.native.system").hash
local mutate = require("fuzz.mutate")
local parsers = require("fuzz.parsers")

local CEILING, RUNS_BETWEEN_AUDITS, SLACK = 256 << 20, 500, 1 << 20

local folder = assert(os.getenv("MOONLAB_FUZZ_FOLDER"), "start the fuzzer with scripts/fuzz")
local name = files.name_of(folder)
core.memory(CEILING)
core.threads(1)

for _, part in ipairs({ "corpus", "findings" }) do
  files.make_folder(folder .. "/" .. part)
end
if #files.list(folder .. "/corpus") == 0 then
  for i, seed in ipairs(require("fuzz.seeds")[name]()) do
    files.write(("%s/corpus/seed-%d"):format(folder, i), seed)
  end
end

local runs = 0

local function run(bytes)
  for _, fault in ipairs(parsers.faults(name, bytes)) do
    local path = ("%s/findings/error-%s"):format(folder, hash(fault:sub(1, 60)):sub(1, 8))
    if not files.kind(path) or #bytes < #files.read(path) then
      files.write(path, bytes)
      files.write(path .. ".txt", fault .. "\n")
    end
  end
  runs = runs + 1
  if runs % RUNS_BETWEEN_AUDITS == 0 then
    collectgarbage()
    collectgarbage()
    assert(core.memory() < SLACK, "the engines have not given their memory back")
  end
end

return function(bytes, seed)
  return mutate(bytes, core.generator(seed))
end, run
