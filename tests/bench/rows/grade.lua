local files = require("moonlab.support.files")
local programs = require("moonlab.process.programs")

local STUDENTS, QUESTIONS = 100, 5

return {
  {
    name = "Marking a submission of five questions, one at a time",
    goal = "under 20 ms",
    run = function()
      local folder <close> = files.temporary_folder()
      local question = "{ check = function(student, t) t.equal(student.double(4), 8) end },"
      files.write(folder.path .. "/a.lua", "return { questions = { " .. question:rep(QUESTIONS) .. " } }")
      local words = { programs.moonlab(), "grade", "a.lua", "--jobs", "1" }
      for i = 1, STUDENTS do
        files.write(("%s/s%d.lua"):format(folder.path, i), "return { double = function(x) return 2 * x end }")
        words[#words + 1] = ("s%d.lua"):format(i)
      end
      local started = moonlab.clock()
      assert(programs.run(words, { folder = folder.path }).output:find("s100, 5/5"))
      local seconds = (moonlab.clock() - started) / STUDENTS
      return { seconds = seconds, met = seconds < 0.02 }
    end,
  },
}
