local files = require("moonlab.support.files")
local helper = require("support.helper")
local logic = require("moonlab.logic")
local programs = require("moonlab.process.programs")

-- A query that prints each answer's named variables, and which both systems can run.
local function printing(goal)
  local names = {}
  for name in goal:gsub("'[^']*'", ""):gmatch("%f[%w_]%u%w*") do
    names[#names + 1] = name
  end
  return ("forall((%s), (writeq([%s]), nl))"):format(goal, table.concat(names, ", "))
end

describe("the same answers in the same order as SWI-Prolog:", function()
  local source, count = files.read("tests/lua/logic/classics.pl") .. "\n", 0
  for name, program in source:gmatch("%f[^\n]%%%% ([^\n]*)(.-\n)\n") do
    count = count + 1
    it(name, function()
      local kb, ours, directives = logic.program(program), {}, {}
      for goal in program:gmatch("%%%? ([^\n]*)") do
        local before = #ours
        kb:ask(printing(goal), { output = function(text) ours[#ours + 1] = text end })
        assert.is_true(#ours > before, goal)
        directives[#directives + 1] = ":- " .. printing(goal) .. "."
      end
      local header = ":- encoding(utf8).\n:- style_check(-singleton), set_stream(user_output, encoding(utf8)).\n"
      local path = helper.file("program.pl", header .. program .. table.concat(directives, "\n"))
      local theirs = programs.run({ "swipl", "-q", "-f", "none", "-g", "halt", path })
      assert.same({ 0, theirs.output }, { theirs.code, table.concat(ours) }, theirs.errors)
    end)
  end

  it("on twenty programs or more", function()
    assert.is_true(count >= 20)
  end)
end)
