-- A made-up class of 200, from each system's export to its gradebook.
local core = require("moonlab.native.core")
local files = require("moonlab.support.files")
local grading = require("support.grading")
local helper = require("support.helper")
local process = require("moonlab.native.process")

local STUDENTS, COPIED, COPIER = 200, 41, 163

local ASSIGNMENT = [[
local function list_of(count)
  local list = {}
  for i = 1, count do list[i] = math.random(1000) end
  return list
end
local function sorts(count)
  return function(student, t)
    local list = list_of(count)
    local answer = student.sorted(list)
    table.sort(list)
    t.equal(answer, list)
  end
end
return { title = "Week 3", submission = "x.lua", seconds = 0.2, questions = {
  { name = "short", check = sorts(8) },
  { name = "long", hidden = true, check = sorts(400) },
  { name = "sum", points = 2, check = function(student, t) t.equal(student.sum({ 3, 4, 5 }), 12) end },
} }]]

-- Each is a body and the points that it earns.
local SORTS = {
  { "table.sort(list) return list", 2 },
  { "for i = 2, #list do local j = i while j > 1 and list[j - 1] > list[j] do\n"
    .. "list[j], list[j - 1], j = list[j - 1], list[j], j - 1 end end return list", 2 },
  { "for i = 1, #list do for j = i + 1, #list do if list[j] < list[i] then\n"
    .. "local node = list[i] list[i] = list[j] list[j] = node end end end return list", 2 },
  { "if #list < 10 then table.sort(list) end return list", 1 },
  { "table.sort(list, function(a, b) return a > b end) return list", 0 },
}
local SUMS = {
  { "local frontier = 0 for _, node in ipairs(list) do frontier = frontier + node end return frontier", 2 },
  { "local total = 0 for i = 1, #list do for _ = 1, 500 do print('adding', list[i]) end\n"
    .. "total = total + list[i] end return total", 2 },
  { "return #list", 0 },
  { "error('sum is not written yet')", 0 },
}
local ENDLESS = { "while true do end", 0 }

-- Code of a student's own, as a real answer has.
local function own_code(random)
  local function term(depth)
    if depth == 0 then
      return ({ "node", "frontier[node]", "#frontier", "2", "node.cost" })[random(5)]
    end
    local form = ({ "%s + %s", "(%s) * %s", "math.max(%s, %s)", "%s or %s", "%s // %s" })[random(5)]
    return form:format(term(depth - 1), term(random(0, depth - 1)))
  end
  local FORMS = { "node = %s", "if %s then return node end", "for i = 1, %s do frontier[i] = node end", "print(%s)" }
  local lines = { "local function helper(node, frontier)" }
  for i = 1, random(4, 12) do
    lines[i + 1] = "  " .. FORMS[random(#FORMS)]:format(term(2))
  end
  return table.concat(lines, "\n") .. "\nend\n"
end

local function made_up_class(course_system)
  local random, export, exported, filled, work = core.generator(17), {}, {}, {}, {}
  for i = 1, STUDENTS do
    local name, id = ("Student %03d"):format(i), 5000 - 7 * i
    local sort, sum = SORTS[random(#SORTS)], i % 50 == 7 and ENDLESS or SUMS[random(#SUMS)]
    local functions = "local M = {}\nfunction M.sorted(list)\n%s\nend\nfunction M.sum(list)\n%s\nend\nreturn M\n"
    work[i] = { source = own_code(random) .. functions:format(sort[1], sum[1]), points = sort[2] + sum[2] }
    if i == COPIER then
      work[i] = { source = grading.disguised(work[COPIED].source), points = work[COPIED].points }
    end
    local source, grade = work[i].source, ("%.2f"):format(25 * work[i].points)
    local handed_in = { ["x.lua"] = source }
    if i % 40 == 0 then
      handed_in, grade = {}, nil
    elseif i % 40 == 10 then
      handed_in, grade = { ["w.zip"] = grading.zip({ ["draft/x.lua"] = "", ["final/x.lua"] = source }) }, nil
    elseif i % 10 == 2 then
      handed_in = { ["work.zip"] = grading.zip({ ["work/x.lua"] = source }), ["report.pdf"] = "%PDF" }
    elseif i % 10 == 5 then
      handed_in = { ["x.lua.txt"] = "\u{FEFF}" .. source:gsub("\n", "\r\n") }
    end
    for file, bytes in pairs(handed_in) do
      export[course_system.path(name, id, file)] = bytes
    end
    exported[i], filled[i] = { name, id }, { name, id, grade }
  end
  local contents = { ["a.lua"] = ASSIGNMENT, ["e.zip"] = grading.zip(export) }
  contents["book.csv"] = course_system.gradebook(exported)
  return helper.folder(contents), course_system.gradebook(filled)
end

local WORDS = { "e.zip", "--gradebook=book.csv", "--csv=filled.csv", "--feedback=back.zip", "--similarity=alike.html" }

for name, course_system in pairs({ Moodle = grading.moodle, Canvas = grading.canvas }) do
  describe("a class of 200 from " .. name, function()
    it("is marked in one command, and a disguised copy ranks first", function()
      local folder, filled = made_up_class(course_system)
      local output = grading.grade(folder, table.unpack(WORDS))
      assert.equal(filled, files.read(folder .. "/filled.csv"))
      assert.matches("195 submissions: 190 marked and 5 not", output, 1, true)
      assert.matches("most alike are [^\n]*0?41 [^\n]* and [^\n]*163 ", output)
      assert.equal(195, #require("moonlab.support.errors").names(grading.unzip(folder .. "/back.zip")))
    end)

    it("survives being killed half-way, and gets the same marks on a loaded machine", function()
      local folder, filled = made_up_class(course_system)
      local store = folder .. "/.filled.csv.marks/students"
      local killed <close> = process.spawn(grading.words(table.unpack(WORDS)), { folder = folder, capture = "apart" })
      repeat
        assert.is_nil((killed:wait(0.02)))
      until files.kind(store) and #files.list(store) > STUDENTS // 2
      assert.equal(9, killed:kill().signal)
      local busy = {}
      finally(function()
        for _, child in ipairs(busy) do
          child:kill()
        end
      end)
      for i = 1, 4 * core.threads() do
        busy[i] = process.spawn({ helper.program, "-e", "while true do end" }, {})
      end
      local kept = grading.grade(folder, table.unpack(WORDS)):match("(%d+) of them in an earlier run")
      assert.is_true(tonumber(kept) >= STUDENTS // 2 and tonumber(kept) < 195, kept)
      assert.equal(filled, files.read(folder .. "/filled.csv"))
    end)
  end)
end
