local csp = require("moonlab.csp")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local plot = require("moonlab.plot")

local function saved(thing, ending, settings)
  local path = helper.folder() .. "/picture." .. ending
  plot.save(thing, path, settings)
  return files.read(path)
end

local FORWARD = { inference = "forward", order = "listed", trace = true }

describe("the picture of", function()
  it("a map has each region's colour", function()
    assert.matches("SA +blue", saved(csp.solve(csp.load("australia"), FORWARD), "txt"))
    assert.matches(">NSW<", saved(csp.load("australia"), "svg"))
  end)

  it("a board has its queens, and a sudoku its clues", function()
    local _, queens = saved(csp.solve(csp.load("queens")), "svg"):gsub(">Q<", "")
    local _, nines = saved(csp.load("sudoku", { puzzle = "9" .. ("."):rep(79) .. "9" }), "svg"):gsub(">9<", "")
    assert.same({ 8, 2 + 2 }, { queens, nines })
  end)

  it("a search is its tree", function()
    local tree = saved(csp.solve(csp.load("queens", { size = 4 }), FORWARD), "txt", { view = "tree" })
    assert.matches("x1 = 1.*x2 = 3.*empties x3.*x1 = 2.*x4 = 3", tree)
  end)

  it("a problem that keeps data of its own in `board` is its graph", function()
    local problem = { domains = { ["<a>"] = { 1 } }, constraints = {}, board = { { 1, 2 } }, positions = { 1, 2 } }
    assert.matches("<a> +1", saved(csp.solve(problem), "txt"))
    problem.board = { columns = 1, rows = 1, place = function() end }
    helper.raises(function() saved(csp.solve(problem), "txt") end, "must return a column, a row and a text")
  end)

  it("a comparison has a bar for each method", function()
    assert.matches("none, listed.-113", saved(csp.compare(csp.load("queens")), "txt"))
  end)
end)

describe("the stepping page", function()
  it("tells what each assignment rules out, and what is taken back", function()
    local page = saved(csp.solve(csp.load("queens", { size = 4 }), FORWARD), "html")
    assert.matches("Assign x2 = 3. Then .-Now x3 has no value left.*Take back x2 = 3.*this is solution 1", page)
  end)

  it("tells each revision of AC-3", function()
    local map = csp.load("australia", { given = { WA = "red", Q = "green" } })
    local page = saved(csp.ac3(map, { trace = true }), "html")
    assert.matches("Revise NT → Q. Then NT loses green. Queue WA → NT, SA → NT.", page, 1, true)
    assert.matches("There is no solution", page)
  end)

  it("tells each move of min-conflicts, and ends with the last of a long run", function()
    local result = csp.min_conflicts(csp.load("queens", { size = 3 }), { steps = 500, seed = 1, trace = true })
    assert.matches("is in conflict, and moves from.*Stopped at the limit of steps", saved(result, "html"))
    assert.matches("conflicts", saved(result, "svg", { view = "conflicts" }))
  end)
end)
