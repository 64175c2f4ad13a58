local helper = require("support.helper")

-- Each turn of a loop makes at least 200 bytes of garbage, also in the compiled code's narrower tables.
local SCRIPT = [[
local f = moonlab.compile(function(turns)
  local recent = {}
  for i = 1, turns do %s end
  return #recent
end)
print(f(50000000), moonlab.compiled(f))
print(require("moonlab.support.files").read("/proc/self/status"):match("VmHWM:%%s*(%%d+) kB"))
]]

describe("10 GB of garbage stay under 200 MB", function()
  for name, turn in pairs({
    ["as cycles of tables"] = [[local node = { values = {} } node.self = node
      for j = 1, 24 do node.values[j] = i / j end recent[i % 1000 + 1] = node]],
    ["as strings"] = [[recent[i % 1000 + 1] = ("twenty bytes of text"):rep(10) .. i]],
  }) do
    it(name, function()
      local run = helper.moonlab({ "-e", SCRIPT:format(turn) }, { environment = { "MOONLAB_COMPILE" }, seconds = 600 })
      assert.equal("", run.errors)
      assert.is_true(tonumber(run.output:match("^1000\ttrue\n(%d+)\n$")) < 200 * 1024, run.output)
    end)
  end
end)
