local files = require("moonlab.support.files")
local prolog = require("support.prolog")

-- In these files `%% name` begins a program, `%? goal` is a question, and an empty line ends it.
for file, least in pairs({ ["classics.pl"] = 20, ["course.pl"] = 30, ["predicates.pl"] = 10 }) do
  describe("the same answers in the same order as SWI-Prolog, in " .. file .. ":", function()
    local source, count = files.read("tests/lua/logic/" .. file) .. "\n", 0
    for name, program in source:gmatch("%f[^\n]%%%% ([^\n]*)(.-\n)\n") do
      count = count + 1
      it(name, function()
        local goals = {}
        for goal in program:gmatch("%%%? ([^\n]*)") do
          table.insert(goals, goal)
        end
        assert.is_true(#goals > 0)
        local differences = prolog.differences(program, goals)
        assert(#differences == 0, table.concat(differences, "\n"))
      end)
    end

    it("on many programs", function()
      assert.is_true(count >= least)
    end)
  end)
end
