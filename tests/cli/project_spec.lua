local files = require("moonlab.support.files")
local helper = require("support.helper")

it("the manual's whole project is under 60 lines, and writes its report", function()
  local blocks = {}
  for block in files.read("docs/project.md"):gmatch("\n```lua no%-run\n(.-)\n```\n") do
    table.insert(blocks, block)
  end
  local script = table.concat(blocks, "\n")
  assert.is_true(select(2, script:gsub("\n", "")) < 59)
  local folder = helper.folder({
    ["project.lua"] = script,
    ["titanic-train.csv"] = files.read(helper.reference("tables/titanic-train.csv", pending)),
  })
  local run = helper.moonlab({ "project.lua" }, { folder = folder, seconds = 600 })
  assert.same({ 0, "" }, { run.code, run.errors })
  local report, pictures = files.read(folder .. "/report.md"), 0
  for picture in report:gmatch("%]%((%S+)%)") do
    assert.equal("file", files.kind(folder .. "/" .. picture))
    pictures = pictures + 1
  end
  assert.equal(6, pictures)
  assert.is_true(tonumber(report:match("\naccuracy +([%d.]+)")) > 0.8)
  assert.matches("Over the same 5 folds of 713 rows", run.output, 1, true)
  assert.is_true(tonumber(run.output:match("(%S+)%s*$")) > 0.5)
end)
