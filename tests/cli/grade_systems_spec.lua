-- From the exports of Moodle and Canvas to their gradebooks and feedback zips.
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local grading = require("support.grading")
local helper = require("support.helper")

local answer, canvas, moodle = grading.answer, grading.canvas, grading.moodle

local function course(export, gradebook)
  return helper.folder({ ["a.lua"] = grading.ASSIGNMENT, ["e.zip"] = grading.zip(export), ["book.csv"] = gradebook })
end

local function fill(folder, ...)
  local output = grading.grade(folder, "--gradebook=book.csv", "--csv=filled.csv", ...)
  return files.read(folder .. "/filled.csv"), output
end

for name, course_system in pairs({ Moodle = moodle, Canvas = canvas }) do
  describe(name, function()
    -- Two have one name, and the gradebook is in another order than the export.
    local function students(...)
      local grades = { ... }
      return {
        { "Student Two", 20, grades[1] },
        { "Student Two", 3, grades[2] },
        { "学生 Ünï", 100, grades[3] },
        { "Student Essay", 4, grades[4] },
        { "Student Absent", 5, grades[5] },
      }
    end
    local export = {
      [course_system.path("Student Two", 20, "x.lua")] = answer(1),
      [course_system.path("Student Two", 20, "report_2_3_final.pdf")] = "%PDF",
      [course_system.path("Student Two", 3, "my work.zip")] = grading.zip({ ["w/x.lua"] = answer(4) }),
      [course_system.path("学生 Ünï", 100, "x.lua")] = answer(0),
      [course_system.path("Student Essay", 4, "report.pdf")] = "%PDF",
    }
    local EXPORTED = course_system.gradebook(students())
    local FILLED = course_system.gradebook(students("25.00", "100.00", "0.00"))

    it("fills in the grades by identifier, and no other byte", function()
      local filled, output = fill(course(export, EXPORTED), "e.zip")
      assert.equal(FILLED, filled)
      assert.matches("Not marked:\n[^\n]*%(4%): There is no Lua file", output)
      assert.matches("scaled from 4 points to 100.*nothing handed in: [^\n]*Student Absent", output)
    end)

    it("takes the unpacked folder, its parts, and a zip of that folder", function()
      local contents, wrapped = { ["a.lua"] = grading.ASSIGNMENT, ["book.csv"] = EXPORTED }, {}
      for path, bytes in pairs(export) do
        contents["week 3/" .. path], wrapped["week 3/" .. path] = bytes, bytes
      end
      contents["ai_2026_3_all.zip"] = grading.zip(wrapped)
      local folder, parts = helper.folder(contents), {}
      for i, part in ipairs(files.list(folder .. "/week 3")) do
        parts[i] = "week 3/" .. part
      end
      for _, paths in ipairs({ { "week 3" }, parts, { "ai_2026_3_all.zip" } }) do
        assert.equal(FILLED, (fill(folder, table.unpack(paths))))
        os.remove(folder .. "/filled.csv")
      end
    end)

    it("keeps the lecturer's grades, in the system and in the filled copy, and replaces its own", function()
      local folder = course(export, EXPORTED)
      fill(folder, "e.zip")
      grading.edit(folder .. "/filled.csv", ",0.00,", ",10,")
      files.write(folder .. "/book.csv", course_system.gradebook(students("25.00", "90.00")))
      files.write(folder .. "/late.zip", grading.zip({ [course_system.path("Student Two", 20, "x.lua")] = answer(3) }))
      local filled, output = fill(folder, "late.zip")
      assert.equal(course_system.gradebook(students("75.00", "90.00", "10")), filled)
      assert.matches("own grade, 90.00, is kept", output, 1, true)
      files.write(folder .. "/mailed.lua", answer(4))
      fill(folder, "mailed.lua", "--student=4")
      fill(folder, "mailed.lua", "--student=5")
      filled = fill(folder, "e.zip", "late.zip", "--overwrite")
      assert.equal(course_system.gradebook(students("75.00", "100.00", "10", "100.00", "100.00")), filled)
    end)

    it("keeps the lecturer's choice of a file in the unpacked export, with its module", function()
      local contents = { ["a.lua"] = grading.ASSIGNMENT, ["book.csv"] = EXPORTED }
      local function path(file)
        return "e/" .. course_system.path("Student Two", 20, file)
      end
      contents[path("x.lua")], contents[path("part.lua")] = answer(1), answer(3)
      contents[path("x2.lua")] = "local M = require 'part'\nfunction M.double(x) return 2 * x end\nreturn M"
      local folder = helper.folder(contents)
      assert.equal(EXPORTED, (fill(folder, "e")))
      for _, given in ipairs({ path("x2.lua"), "e" }) do
        assert.equal(course_system.gradebook(students("100.00")), (fill(folder, given)))
      end
    end)

    it("does not replace the filled copy with a table of marks, or the other way round", function()
      local folder = course(export, EXPORTED)
      fill(folder, "e.zip")
      assert.matches("Give --gradebook again", grading.run(folder, "e.zip", "--csv=filled.csv").errors, 1, true)
      assert.equal(FILLED, files.read(folder .. "/filled.csv"))
      grading.grade(folder, "e.zip", "--csv=m.csv")
      assert.matches("is a table of marks", grading.run(folder, "e.zip", "--gradebook=book.csv", "--csv=m.csv").errors)
    end)

    it("refuses another class's gradebook, and a file that is none", function()
      local other = course(export, course_system.gradebook({ { "Student Other", 999 } }))
      local run = grading.run(other, "e.zip", "--gradebook=book.csv", "--csv=f.csv")
      assert.matches("none of the submissions", run.errors)
      run = grading.run(course(export, "name,mark\ns1,3\n"), "e.zip", "--gradebook=book.csv", "--csv=f.csv")
      assert.matches("is not Moodle's grading worksheet", run.errors, 1, true)
      local unscaled = EXPORTED:gsub("Points Possible", ""):gsub(",100.00,Yes", ",,Yes", 1)
      run = grading.run(course(export, unscaled), "e.zip", "--gradebook=book.csv", "--csv=f.csv")
      assert.matches("does not give one greatest grade", run.errors, 1, true)
    end)
  end)
end

describe("Moodle", function()
  it("has folders with a last underscore, or prefixes, and takes feedback by the participant's ID", function()
    local folder = course({
      ["Student One_11_assignsubmission_file_/src/x.lua"] = answer(4),
      ["Student One_11_assignsubmission_onlinetext_/onlinetext.html"] = "<p>Hello</p>",
      ["=Student <b>_12_assignsubmission_file_x.lua"] = answer(1),
      ["Participant_13_assignsubmission_onlinetext_onlinetext.html"] = "return {}<br>",
    })
    grading.grade(folder, "e.zip", "--feedback=back.zip", "--csv=m.csv", "--html=m.html", "--similarity=s.html")
    local back = grading.unzip(folder .. "/back.zip")
    assert.equal(3, #errors.names(back))
    assert.matches("4/4", back["Student One_11_assignsubmission_file_/feedback.txt"])
    assert.matches("not marked", back["Participant_13_assignsubmission_file_/feedback.txt"])
    assert.equal("1", grading.marks(folder .. "/m.csv")["'=Student <b> (12)"].total)
    assert.is_nil(files.read(folder .. "/m.html"):find("<b> (12)", 1, true))
  end)

  it("finds a student whose name begins with a dot, and one who is also a marker", function()
    local book = "Identifier,Full name,Status,Marker,Grade,Maximum grade\n"
      .. "Participant 1,. One,Submitted,S Two,%s,4.00\nParticipant 2,S Two,Submitted,,%s,4.00\n"
    local export = { [moodle.path(". One", 1, "x.lua")] = answer(1), [moodle.path("S Two", 2, "x.lua")] = answer(4) }
    assert.equal(book:format("1.00", "4.00"), (fill(course(export, book:format("", "")), "e.zip")))
  end)

  it("tells teams apart whose names are alike, and gives no row to one that it cannot find", function()
    local book = "Identifier,Full name,Status,Group,Grade,Maximum grade\n"
      .. "Participant 1,S1,-,Team 1.11,%s,4\nParticipant 2,S2,-,Team 11.1,%s,4\nParticipant 3,S3,-,R&D: A-1,%s,4\n"
      .. "Participant 4,S4,-,1/23,,4\nParticipant 5,S5,-,12/3,,4\nParticipant 6,S6,-,Old,%s,4\n"
    local export = {
      [moodle.path("Team 1.11", 2, "x.lua")] = answer(1),
      [moodle.path("Team 11.1", 3, "x.lua")] = answer(3),
      [moodle.path("Ramp;D A-1", 1, "x.lua")] = answer(4),
      [moodle.path("123", 4, "x.lua")] = answer(4),
      [moodle.path("Re-named", 5, "x.lua")] = answer(4),
      [moodle.path("Old-S6", 6, "x.lua")] = answer(0),
    }
    local filled = fill(course(export, book:format("", "", "", "")), "e.zip")
    assert.equal(book:format("1.00", "3.00", "4.00", "0.00"), filled)
  end)

  it("is read in another language, with its decimal comma", function()
    local book = 'ID,"Vollständiger Name",Status,Bewertung,Bestwertung,"Bewertung kann geändert werden"\n'
      .. 'Teilnehmer/in11,"Student One",Abgegeben,%s,"10,00",Ja\nTeilnehmer/in12,"Student Two",-,,"10,00",Ja'
    local folder = course({ [moodle.path("Student One", 11, "x.lua")] = answer(3) }, book:format(""))
    assert.equal(book:format('"7,50"'), (fill(folder, "e.zip")))
  end)

  it("gives a team's grade to its members, and not to the participant with the group's ID", function()
    local book = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed\n"
      .. "Participant 7,S1,No submission,Team B,,4.00,Yes\n"
      .. "Participant 8,S2,Submitted - 2 days late,Team_A,%s,4.00,Yes\n"
      .. "Participant 9,S3,Submitted,Team_A,%s,4.00,Yes\nParticipant 10,S4,Submitted,Team_A,,4.00,No\n"
    local folder = course({ [moodle.path("Team A", 7, "x.lua")] = answer(3) }, book:format("", ""))
    local filled, output = fill(folder, "e.zip")
    assert.equal(book:format("3.00", "3.00"), filled)
    assert.matches("Late%..*locked in Moodle", output)
  end)
end)

describe("Canvas", function()
  it("flags late work, takes the newest upload, and takes feedback by user and attachment", function()
    local folder = course({
      ["onestudent_LATE_11_502_x-1.lua"] = "return require 'part-1'",
      ["onestudent_LATE_11_503_part-1.lua"] = "return require 'helper'",
      ["onestudent_LATE_11_504_part-2.lua"] = "",
      ["onestudent_LATE_11_505_helper-2.lua"] = answer(4),
      ["onestudent_11_401_x.lua"] = answer(0),
      ["twostudent_12_text.html"] = "<p>return {}</p>",
      ["anon_aB3x9_77_x.lua"] = answer(1),
    })
    grading.grade(folder, "e.zip", "--feedback=back.zip", "--csv=m.csv")
    local marks = grading.marks(folder .. "/m.csv")
    local late = marks["onestudent (11)"]
    assert.same({ "4", "Late. x.lua was passed over for a newer upload." }, { late.total, late.note })
    assert.same({ "", "1" }, { marks["twostudent (12)"].total, marks["anon (aB3x9)"].total })
    local names = errors.names(grading.unzip(folder .. "/back.zip"))
    assert.same({ "anon_aB3x9_77_feedback.txt", "onestudent_LATE_11_505_feedback.txt" }, names)
  end)

  it("reads a group's name that ends in a number, and warns against filling in its other members", function()
    local function book(grade)
      return canvas.gradebook({ { "Student One", 7 }, { "Student Two", 1234, grade } })
    end
    local folder = course({ ["team_7_1234_5678_x.lua"] = answer(4) }, book())
    local filled, output = fill(folder, "e.zip", "--feedback=back.zip")
    assert.equal(book("100.00"), filled)
    assert.matches("leave theirs empty", output)
    assert.same({ "team7_1234_5678_feedback.txt" }, errors.names(grading.unzip(folder .. "/back.zip")))
  end)

  it("asks which column it is, and leaves an excused student", function()
    local book = "LastName;FirstName;ID;SIS Login ID;Section;Week 3 quiz (1);Lab B (2)\n"
      .. "    Points Possible;;;;;8,00;8,00\nOne;Student;11;s1;AI;;%s\nTwo;Student;12;s2;AI;;EX\n"
    local export = { [canvas.path("one", 11, "x.lua")] = answer(3), [canvas.path("two", 12, "x.lua")] = answer(3) }
    local folder = course(export, book:format(""))
    local run = grading.run(folder, "e.zip", "--gradebook=book.csv", "--csv=filled.csv")
    assert.matches("--column. Choose from: Week 3 quiz (1), Lab B (2).", run.errors, 1, true)
    assert.equal(book:format("6,00"), (fill(folder, "e.zip", "--column=Lab B", "--overwrite")))
  end)
end)
