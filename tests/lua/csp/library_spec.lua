local csp = require("moonlab.csp")
local helper = require("support.helper")

local function is_sudoku_solution(puzzle, digits)
  local seen = {}
  for cell = 1, 81 do
    local row, column, digit = (cell - 1) // 9, (cell - 1) % 9, digits[cell]
    for _, unit in ipairs({ row, 9 + column, 18 + row // 3 * 3 + column // 3 }) do
      if seen[unit * 10 + digit] or (tonumber(puzzle:sub(cell, cell)) or digit) ~= digit then
        return false
      end
      seen[unit * 10 + digit] = true
    end
  end
  return true
end

describe("the library", function()
  it("has the known answers", function()
    assert.equal(18, csp.count(csp.load("australia")).count)
    assert.equal(120, csp.count(csp.load("colouring")).count)
    assert.equal(0, csp.count(csp.load("colouring", { colours = 2 })).count)
    assert.equal(288, csp.count(csp.load("sudoku", { puzzle = ("."):rep(16) })).count)
    assert.equal(7, csp.count(csp.load("money", { puzzle = "two+two = four" })).count)
    assert.matches("9567 + 1085 = 10652", tostring(csp.solve(csp.load("money"))), 1, true)
    local houses = csp.solve(csp.load("zebra")).solution
    assert.same({ houses.Japanese, houses.Norwegian }, { houses.zebra, houses.water })
    assert.same({ 1, 1 }, { csp.count(csp.load("zebra")).count, csp.count(csp.load("money")).count })
  end)

  it("keeps a teacher's classes apart, and a course's on different days", function()
    local courses = { { name = "A", classes = 2, teacher = "T" }, { name = "B", teacher = "T", away = { "Mon" } } }
    local week = csp.load("timetable", { courses = courses, days = { "Mon", "Tue" }, hours = 2 })
    assert.equal(4, csp.count(week).count)
    assert.matches("Ethics", tostring(csp.solve(csp.load("timetable"))))
    helper.raises(function() csp.load("timetable", { courses = courses, days = { "Mo" } }) end, 'Did you mean "Mo"?')
  end)

  it("solves the 95 hard sudokus, each in one way", function()
    local count = 0
    for puzzle in io.lines(helper.reference("sudoku/top95.txt", pending)) do
      local sudoku = csp.load("sudoku", { puzzle = puzzle })
      assert.is_true(is_sudoku_solution(puzzle, csp.solve(sudoku).solution))
      count = count + csp.count(sudoku).count
    end
    assert.equal(95, count)
  end)

  for name, needed in pairs({ myciel4 = 5, queen6_6 = 7, miles250 = 8, anna = 11 }) do
    it(("finds that %s needs %d colours"):format(name, needed), function()
      local file = helper.reference("colouring/" .. name .. ".col", pending)
      assert.equal("unsolvable", csp.solve(csp.load("colouring", { file = file, colours = needed - 1 })).status)
      local colours = csp.solve(csp.load("colouring", { file = file, colours = needed })).solution
      for a, b in require("moonlab.support.files").read(file):gmatch("\ne (%d+) (%d+)") do
        assert.are_not.equal(colours[tonumber(a)], colours[tonumber(b)])
      end
    end)
  end
end)

describe("a sudoku's text", function()
  local LINE = "4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......"

  local function domains(puzzle)
    return csp.load("sudoku", { puzzle = puzzle }).domains
  end

  it("may be written as people write it", function()
    local clues = {}
    for cell = 1, 81 do
      clues[cell] = tonumber(LINE:sub(cell, cell))
    end
    local grid = csp.load("sudoku").show(clues)
    local forms = {
      grid,
      "\u{FEFF}" .. grid:gsub("\n", "\r\n"):gsub("|", "│"):gsub("%-", "─"):gsub("%+", "┼") .. "\r\n",
      (LINE:gsub("%.", "0"):gsub(".", "%0, ")),
      (LINE:gsub("%.", "-")),
      (LINE:gsub("%.", "_"):gsub(("."):rep(9), "%0\n")),
    }
    for _, form in ipairs(forms) do
      assert.same(domains(LINE), domains(form))
    end
  end)

  it("has numbers with spaces in a large grid", function()
    local sudoku = csp.load("sudoku", { puzzle = "16 10 " .. (". "):rep(254) })
    local result = csp.solve(sudoku)
    assert.same({ 16, 10, {} }, { result.solution[1], result.solution[2], csp.broken(sudoku, result.solution) })
    assert.equal(1, csp.count(csp.load("sudoku", { puzzle = sudoku.show(result.solution) })).count)
  end)

  it("is refused with the cause", function()
    helper.raises(function() domains(LINE:sub(2)) end, "has 80 cells")
    local accented = LINE:sub(1, 10) .. "é" .. LINE:sub(12)
    helper.raises(function() domains(accented) end, 'row 2, column 2 of the puzzle holds "é"')
    assert.equal("unsolvable", csp.solve(csp.load("sudoku", { puzzle = "44" .. LINE:sub(3) })).status)
  end)
end)

describe("a DIMACS graph", function()
  local function load(source)
    return csp.load("colouring", { file = helper.file("graph.col", source) })
  end

  it("has each edge once, no loops, and its lone vertices", function()
    local graph = load("\u{FEFF}c a path\r\n\r\np col 4 5\r\ne 1 2\r\n e\t2  1 \r\nn 1 7\r\ne 2 3\r\ne 3 2\r\ne 3 3")
    assert.same({ 4, 2, 36 }, { #graph.domains, #graph.constraints, csp.count(graph).count })
  end)

  it("may be in UTF-16, or have a comment in any encoding", function()
    assert.equal(6, csp.count(load("\xFF\xFE" .. ("p edge 2 1\ne 1 2\n"):gsub(".", "%0\0"))).count)
    assert.equal(6, csp.count(load("c caf\xE9\np edge 2 1\ne 1 2\n")).count)
    helper.raises(function() csp.load("colouring", { file = "no-such.col" }) end, "no-such.col")
  end)

  it("is refused with the line and the cause", function()
    local CASES = {
      ["p edge 2 1\ne 1 3"] = "line 2: the vertices are 1 to 2",
      ["p edge 2 1\ne 0 1"] = "joins 0 and 1",
      ["p edge 2 1\ne 1 2.5"] = 'an edge is written "e 1 2"',
      ["e 1 2"] = "before its edges",
      ["p edge 3 3\ne 1 2"] = "promises 3 edges, and lists 1",
      ["p cnf 3 3"] = "logic.read_dimacs",
      ["p edge 99999999999999999999 0"] = "at most 1,000,000 vertices",
      ["p edge 2 1\n1 2"] = "a line begins with c, p or e",
      [""] = "no DIMACS graph",
    }
    for source, cause in pairs(CASES) do
      helper.raises(function() load(source) end, "graph.col", cause)
    end
  end)
end)
