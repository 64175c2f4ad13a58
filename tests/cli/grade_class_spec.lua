-- What students hand in, and marking a class more than once.
local files = require("moonlab.support.files")
local grading = require("support.grading")
local helper = require("support.helper")
local json = require("moonlab.native.json")
local process = require("moonlab.native.process")
local system = require("moonlab.native.system")

local answer = grading.answer

local function class_of(contents)
  contents["a.lua"] = contents["a.lua"] or grading.ASSIGNMENT
  return helper.folder(contents)
end

local function everyone(folder)
  local paths = {}
  for i, name in ipairs(files.list(folder .. "/class")) do
    paths[i] = "class/" .. name
  end
  return table.unpack(paths)
end

local function mark_all(folder, ...)
  local words = { "--csv", "marks.csv", ... }
  table.move({ everyone(folder) }, 1, #files.list(folder .. "/class"), #words + 1, words)
  local output = grading.grade(folder, table.unpack(words))
  return grading.marks(folder .. "/marks.csv"), output
end

describe("what is handed in", function()
  local WITH_HELPER = "local h = require 'helper'\nreturn { double = h.double, square = h.square }"
  local cases = {
    { "zipped.zip", grading.zip({ ["w/x.lua"] = answer(4), ["__MACOSX/w/._x.lua"] = "\0" }), 4 },
    { "nested/w.zip", grading.zip({ ["in.ZIP"] = grading.zip({ ["X.LUA"] = answer(3) }) }), 3 },
    { "notepad.lua.txt", answer(4), 4 },
    { "text.txt", answer(1), 1 },
    { "pdf/", { ["x.lua.txt"] = answer(4), ["report.pdf"] = "%PDF" }, 4 },
    { "twice/", { ["x.lua"] = answer(4), ["w.zip"] = grading.zip({ ["x.lua"] = answer(4) }) }, 4 },
    { "renamed/", { ["mine.lua"] = WITH_HELPER, ["helper.lua"] = answer(4), ["try.lua"] = "require 'mine'" }, 4 },
    { "handout/", { ["x (1).lua"] = answer(3), ["assignment.lua"] = grading.ASSIGNMENT }, 3 },
    { "spare/", { ["x.lua"] = answer(4), ["x_old.lua"] = answer(0) }, 4, "x.lua was marked, and not x_old.lua" },
    { "drafts/", { ["draft/x.lua"] = answer(1), ["final/x.lua"] = answer(4) }, "", "draft/x.lua and final/x.lua" },
    { "final/", { ["x.lua"] = answer(1), ["x_final.lua"] = answer(4) }, "", "x.lua and x_final.lua" },
    { "later/", { ["x.lua"] = answer(0), ["x_v2.lua"] = answer(4) }, "", "x.lua and x_v2.lua" },
    { "bold/", { ["x.lua"] = answer(0), ["bold.lua"] = answer(4) }, "", "x.lua and bold.lua" },
    { "slip/", { ["assignment.lua"] = grading.ASSIGNMENT }, "", "is the assignment itself" },
    { "stale/", { ["x.lua"] = answer(1), ["w.zip"] = grading.zip({ ["x.lua"] = answer(4) }) }, "", "w.zip/x.lua" },
    { "whole/", { ["s1/x.lua"] = answer(4), ["s2/x.lua"] = answer(4) }, "", "s1/x.lua and s2/x.lua" },
    { "mixed/", { ["s1/x.lua"] = answer(4), ["s2.lua"] = answer(1) }, "", "s1/x.lua and s2.lua" },
    { "flat/", { ["s1.lua"] = answer(4), ["s2.lua"] = answer(1) }, "", "s1.lua and s2.lua" },
    { "essay/", { ["report.pdf"] = "%PDF" }, "", "no Lua file, only report.pdf" },
    { "rich.lua", "{\\rtf1 return {}}", "", "not plain text" },
    { "damaged.zip", "PK\3\4 and no more", "", "cannot read" },
    { "bomb.zip", grading.zip({ ["x.lua"] = (" "):rep(9 << 20) }), "", "larger than 8 MB" },
    { "blank.lua", "", 0 },
  }
  local contents = { ["class/report.pdf"] = "%PDF" }
  for _, case in ipairs(cases) do
    for name, bytes in pairs(type(case[2]) == "table" and case[2] or { [""] = case[2] }) do
      contents["class/" .. case[1] .. name] = bytes
    end
  end
  local marks, output = mark_all(class_of(contents))
  for _, case in ipairs(cases) do
    it(case[1], function()
      local row = marks[case[1]:match("%a+")]
      assert.equal(tostring(case[3]), row.total, row.note)
      assert.matches(case[4] or "^$", row.note, 1, case[4] ~= nil)
      assert.matches(case[4] or "", output, 1, true)
    end)
  end

  it("makes no student of a report beside the code, and says so", function()
    assert.is_nil(marks.report or marks["report.pdf"])
    assert.matches("Passed over:\n  class/report.pdf", output, 1, true)
  end)
end)

it("spells out only the names that clash, and adds tenths exactly", function()
  local marks = mark_all(class_of({
    ["a.lua"] = "return { questions = { { points = 0.1, check = type }, { points = 0.2, check = type } } }",
    ["class/s1/x.lua"] = "return {}",
    ["class/s1.lua"] = "return {}",
    ["class/s2.lua"] = "return {}",
  }))
  assert.same({ "class/s1", "class/s1.lua", "s2" }, require("moonlab.support.errors").names(marks))
  assert.same({ "0.3", "0.3" }, { marks.s2.total, marks.s2.possible })
end)

it("keeps apart students whose names only look like Canvas's", function()
  local marks = mark_all(class_of({ ["class/lab_3_1001_x.lua"] = answer(1), ["class/lab_3_1002_x.lua"] = answer(4) }))
  assert.same({ "1", "4" }, { marks.lab_3_1001_x.total, marks.lab_3_1002_x.total })
  local contents = { ["class/S0.lua"] = answer(0), ["class/s3_2027_1_x.lua"] = answer(3) }
  contents["class/s1_2026_10_x.lua"], contents["class/s2_2026_11_x.lua"] = answer(1), answer(4)
  marks = mark_all(class_of(contents))
  assert.same({ "1", "4" }, { marks.s1_2026_10_x.total, marks.s2_2026_11_x.total })
end)

it("fits a submission's memory into a small machine", function()
  local greedy = "return { double = function() local t = {} for i = 1, 1e3 do t[i] = ('x'):rep(1e6) end end }"
  local code = [[moonlab.memory(100 << 20) -- half of the machine
    require("moonlab.commands.grade").run({ "a.lua", "s.lua", "--question=double", "--unconfined" })]]
  local run = helper.moonlab({ "-e", code }, { folder = class_of({ ["s.lua"] = greedy }) })
  assert.matches("Out of memory: the limit is 72 MB.", run.output .. run.errors, 1, true)
end)

it("gives no score in JSON to what is not marked", function()
  local folder = class_of({ ["s/report.pdf"] = "%PDF" })
  grading.grade(folder, "s", "--json", "results.json")
  local results = json.decode(files.read(folder .. "/results.json"))
  assert.is_nil(results.score or results.extra_data.tests[1].score)
  assert.matches('"tests": []', files.read(folder .. "/results.json"), 1, true)
  assert.matches("^Not marked: There is no Lua file", results.output)
  assert.same({ "a.lua", "results.json", "s" }, files.list(folder))
end)

describe("marking again", function()
  -- Each run of a check adds a byte to a file.
  local COUNTING = grading.ASSIGNMENT:gsub("t%.equal", "io.open('runs', 'a'):write('.'):close() %0")
  local folder

  local function checks_run()
    local count = files.kind(folder .. "/runs") and #files.read(folder .. "/runs") or 0
    os.remove(folder .. "/runs")
    return count
  end

  before_each(function()
    folder = class_of({ ["a.lua"] = COUNTING, ["class/s1.lua"] = answer(1), ["class/s2/x.lua"] = answer(3) })
  end)

  it("runs only what has changed: an answer, the seed, the assignment or its module", function()
    files.write(folder .. "/extra.lua", "return 1")
    files.write(folder .. "/a.lua", "require 'extra' " .. COUNTING)
    for _, step in ipairs({
      { runs = 4 },
      { runs = 0 },
      { runs = 2, path = "class/s1.lua", bytes = answer(4) },
      { runs = 4, path = "extra.lua", bytes = "return 2" },
      { runs = 4, path = "a.lua", bytes = COUNTING },
      { runs = 4, option = "--again" },
      { runs = 2, option = "--seed=8" },
    }) do
      if step.path then
        files.write(folder .. "/" .. step.path, step.bytes)
      end
      local marks = mark_all(folder, step.option)
      assert.same({ step.runs, "3" }, { checks_run(), marks.s2.total })
    end
  end)

  it("sees a change in any file that the assignment or a check reads, and one that was missing", function()
    local reading = [[local top = io.open(("k%d"):format(1)):read("n")
      return { questions = {
        { check = function(_, t) t.equal(top, 1) end },
        { points = 2, check = function(_, t) t.equal(io.open(("k%d"):format(2)):read("n"), 1) end },
        { points = 4, check = function(_, t) t.equal(#data.read(("k%d.csv"):format(3)), 2) end },
      } }]]
    files.write(folder .. "/a.lua", reading)
    files.write(folder .. "/k3.csv", "a,b\n1,2\n")
    for _, step in ipairs({
      { "k1", "0", total = "0" },
      { "k1", "1", total = "1" },
      { "k2", "1", total = "3" },
      { "k3.csv", "a,b\n1,2\n3,4\n", total = "7" },
      { "k2", "0", total = "5" },
    }) do
      files.write(folder .. "/" .. step[1], step[2])
      assert.equal(step.total, mark_all(folder).s1.total)
    end
    assert.matches("2 of them in an earlier run", select(2, mark_all(folder)))
  end)

  it("one mended question keeps the class's other marks, until a whole run", function()
    mark_all(folder)
    grading.edit(folder .. "/a.lua", "double(4), 8", "double(4), 4")
    checks_run()
    local row = mark_all(folder, "--question=double").s2
    assert.same({ 2, "1", "3", "4" }, { checks_run(), row.double, row.square, row.total })
    assert.matches("has changed", row.note)
    row = mark_all(folder).s2
    assert.same({ 2, "4", "" }, { checks_run(), row.total, row.note })
  end)

  it("keeps a mark set by hand when the title is mended, or a spreadsheet drops a name's zeros", function()
    files.write(folder .. "/class/007.lua", answer(1))
    mark_all(folder)
    grading.edit(folder .. "/marks.csv", "007,1,0", "7,1,2")
    grading.edit(folder .. "/a.lua", "Week 3", "Week three")
    local marks = mark_all(folder)
    assert.same({ "3" }, { marks["007"].total, marks["7"] })
  end)

  it("one student, or one question, leaves the others in every output", function()
    local outputs = { "--csv=marks.csv", "--html=marks.html", "--json=marks.json", "--feedback=feedback" }
    mark_all(folder, table.unpack(outputs))
    files.write(folder .. "/class/s1.lua", answer(4))
    grading.grade(folder, "class/s1.lua", table.unpack(outputs))
    grading.grade(folder, "class/s2/x.lua", "--question=double", table.unpack(outputs))
    local marks, list = grading.marks(folder .. "/marks.csv"), json.decode(files.read(folder .. "/marks.json"))
    assert.same({ "4", "3", 2, 4, 3 }, { marks.s1.total, marks.s2.total, #list, list[1].score, list[2].score })
    assert.matches("s1, 4/4.*s2, 3/4", files.read(folder .. "/marks.html"))
    assert.same({ "s1.txt", "s2.txt" }, files.list(folder .. "/feedback"))
  end)

  it("keeps the other rows of a CSV that has lost its store, and a copy of any other file", function()
    mark_all(folder)
    system.remove_tree(folder .. "/.marks.csv.marks")
    grading.grade(folder, "class/s1.lua", "--csv=marks.csv")
    assert.equal("3", grading.marks(folder .. "/marks.csv").s2.total)
    files.write(folder .. "/other.csv", "something else")
    assert.matches("copies are in", grading.grade(folder, "class/s1.lua", "--csv=other.csv"))
    assert.equal("something else", files.read(folder .. "/.other.csv.marks/replaced/1-other.csv"))
  end)

  it("says whose marks are from an earlier assignment", function()
    mark_all(folder)
    files.write(folder .. "/a.lua", COUNTING .. " -- edited")
    local output = grading.grade(folder, "class/s1.lua", "--csv=marks.csv")
    assert.matches("s2: The assignment or its seed has changed", output)
  end)

  it("keeps what the lecturer wrote, as a spreadsheet saves it", function()
    mark_all(folder, "--feedback=feedback")
    files.write(
      folder .. "/marks.csv",
      "\u{FEFF}student;double;square;total;possible;adjustment;comment;note;tutor\r\n"
        .. 's2;0,5;3,00;3;4;;;;t1\r\ns1;1;0;1;4;-0,25;"=See me; soon";;\r\n'
    )
    grading.edit(folder .. "/feedback/s2.txt", "\n", "\nWell laid out.\n")
    files.write(folder .. "/class/s1.lua", answer(4))
    for _ = 1, 2 do
      local marks = mark_all(folder, "--feedback=feedback")
      assert.same({ "3.75", "-0.25", "'=See me; soon" }, { marks.s1.total, marks.s1.adjustment, marks.s1.comment })
      assert.same({ "3.5", "0.5", "t1" }, { marks.s2.total, marks.s2.double, marks.s2.tutor })
      local feedback = files.read(folder .. "/feedback/s1.txt")
      assert.matches("3.75/4.*Adjustment: %-0.25\n  Comment: =See me; soon\n$", feedback)
      assert.matches("3.5/4.*%(hidden%)\n\nWell laid out.\n$", files.read(folder .. "/feedback/s2.txt"))
    end
    grading.edit(folder .. "/marks.csv", "s2,0.5,3,3.5", "s2,,3,2")
    local row = mark_all(folder).s2
    assert.same({ "0", "2", "The total is set by hand." }, { row.double, row.total, row.note })
    grading.edit(folder .. "/marks.csv", "-0.25", "lots")
    assert.matches('s1 has "lots", which is no number', grading.run(folder, "class/s1.lua", "--csv=marks.csv").errors)
  end)

  it("takes the file that the lecturer chooses, until the student hands in another", function()
    files.make_folder(folder .. "/class/s2/final")
    files.write(folder .. "/class/s2/final/x.lua", "return require 'mine'")
    files.write(folder .. "/class/s2/final/mine.lua", answer(4))
    assert.equal("", mark_all(folder).s2.total)
    grading.grade(folder, "class/s2/final/x.lua", "--csv=marks.csv")
    local marks = mark_all(folder)
    assert.same({ "4", "class/s2/final/x.lua was chosen by hand." }, { marks.s2.total, marks.s2.note })
    files.write(folder .. "/class/s2/x.lua", answer(0))
    assert.equal("", mark_all(folder).s2.total)
  end)

  it("goes on from where a killed run was", function()
    files.write(folder .. "/class/s3.lua", answer(4):gsub("2 %* x", "8.0") .. "")
    -- The check that waits can outlive the killed run for a moment, so it leaves without being counted.
    local waiting = "if math.type(student.double(4)) == 'float' and not io.open('go') then "
      .. "io.open('waiting', 'w'):close() while not io.open('go') do end return end %0"
    files.write(folder .. "/a.lua", (COUNTING:gsub("io%.open", waiting, 1)))
    local child <close> = process.spawn(
      grading.words("--csv=marks.csv", "--jobs=1", everyone(folder)),
      { folder = folder, capture = "together" }
    )
    repeat
      assert.is_nil((child:wait(0.02)))
    until files.kind(folder .. "/waiting") and #files.list(folder .. "/.marks.csv.marks/students") == 2
      and not files.list(folder .. "/.marks.csv.marks/students")[1]:find("^%.")
    child:kill()
    checks_run()
    files.write(folder .. "/go", "")
    local marks, output = mark_all(folder)
    assert.same({ 2, "1", "3", "4" }, { checks_run(), marks.s1.total, marks.s2.total, marks.s3.total })
    assert.matches("2 of them in an earlier run", output, 1, true)
  end)
end)

describe("a submission that the machine stops", function()
  -- The check signals its own child, which is the submission's process, so many times.
  local function run_with(signal, times)
    if not files.kind("/proc/thread-self/children") then
      pending("skipped: this system does not list a process's children")
    end
    local check = [[
      local log = io.open("signalled", "a+")
      if #log:read("a") < %d then
        log:write("."):close()
        os.execute("kill -%s " .. io.open("/proc/thread-self/children"):read("n"))
      end
      t.equal(student.double(4), 8)]]
    local source = "return { seconds = 0.05, questions = { { check = function(student, t) %s end } } }"
    local folder = class_of({ ["a.lua"] = source:format(check:format(times, signal)), ["s.lua"] = answer(4) })
    return grading.run(folder, "s.lua")
  end

  it("is run again after a stall", function()
    assert.matches("s, 1/1", run_with("STOP", 1).output, 1, true)
  end)

  it("is run again after a kill, and is not marked after another", function()
    assert.matches("s, 1/1", run_with("KILL", 1).output, 1, true)
    local run = run_with("KILL", 2)
    assert.matches("s, not marked.*the system killed the program", run.output)
    assert.equal(1, run.code)
  end)
end)

it("writes a results.json on Gradescope when the grader cannot start", function()
  local folder = helper.folder({ ["source/assignment/assignment.lua"] = "" })
  local script = helper.root .. "/bindings/grade/gradescope/run_autograder"
  assert.not_equal(0, require("moonlab.process.programs").run({ "bash", script }, { folder = folder }).code)
  assert.matches("^Not marked", json.decode(files.read(folder .. "/results/results.json")).output)
end)
