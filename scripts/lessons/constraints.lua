-- Constraints: backtracking, looking ahead, arc consistency and min-conflicts
local lesson = require("moonlab.lesson")

local australia = csp.load("australia")

lesson.step("Variables, values and constraints")
lesson.say([[Colour the map of Australia so that no neighbours match. Each region is a variable, its domain is red,
  green and blue, and each border is a constraint.]])
lesson.show(csp.solve(australia))
lesson.ask({
  question = "How many such colourings are there?",
  answer = csp.count(australia).count,
  why = "SA has 3 colours, its five neighbours take turns with the other two in 2 ways, and Tasmania has any of 3.",
})

lesson.step("Backtracking")
lesson.say([[Put a queen in each of four columns, so that none attacks another. Backtracking gives one variable
  a value at a time. When nothing fits, it takes back the latest choice. x2 = 3 puts the second queen in row 3.]])
local plain = csp.solve(csp.load("queens", { size = 4 }), { inference = "none", order = "listed", trace = true })
lesson.print(plain:table())
lesson.show(plain, { view = "tree" })

lesson.step("Looking ahead")
lesson.say("Forward checking strikes out the values that no longer fit, and turns back when a domain is empty.")
local forward = csp.solve(australia, { inference = "forward", order = "mrv_degree", trace = true })
lesson.ask({
  question = "All regions have three colours left. Which is best to begin with, since it constrains the most others?",
  choices = australia.variables,
  answer = forward.trace[1].variable,
  why = "That is the degree heuristic. From then on we take the region with the fewest colours left.",
})
lesson.print(forward:table())

lesson.step("Arc consistency")
lesson.say([[Forward checking looks only at the neighbours. AC-3 goes on from there: a value must go if it has no
  partner in some neighbour.]])
local arcs = csp.ac3(csp.load("australia", { given = { WA = "red", Q = "green" } }), { trace = true })
lesson.ask({
  question = "With WA red and Q green, every region still has a colour that fits. Can the map be finished?",
  answer = arcs.consistent,
  why = "NT and SA both have only blue left, and they are neighbours. AC-3 finds that with no search:",
})
lesson.print(arcs:table())
lesson.say("Each idea saves work. These are the counts for 20 queens:")
lesson.print(csp.compare(csp.load("queens", { size = 20 })))

lesson.step("A constraint of your own")
local SIZE = 6

---@param safe function
---@return integer
local function count_placings(safe)
  local board = { domains = {}, constraints = {} }
  for right = 1, SIZE do
    board.domains[right] = csp.range(1, SIZE)
    for left = 1, right - 1 do
      table.insert(board.constraints, { left, right, test = function(a, b) return safe(a, b, right - left) end })
    end
  end
  return csp.count(board).count
end

local safe = lesson.write({
  task = "Write safe(a, b, gap): true if queens in the rows a and b, gap columns apart, do not attack each other.",
  name = "safe",
  solution = "function safe(a, b, gap) return a ~= b and math.abs(a - b) ~= gap end",
  check = function(written)
    for case = 0, SIZE * SIZE * (SIZE - 1) - 1 do
      local a, b, gap = case % SIZE + 1, case // SIZE % SIZE + 1, case // (SIZE * SIZE) + 1
      local is_safe = a ~= b and math.abs(a - b) ~= gap
      if written(a, b, gap) ~= is_safe then
        return false, ("safe(%d, %d, %d) should be %s."):format(a, b, gap, is_safe)
      end
    end
    return true
  end,
  why = "They share a diagonal when they are as many rows apart as columns.",
})
lesson.say("With that test between each two columns, {} queens can be placed in {} ways.", SIZE, count_placings(safe))

lesson.step("Sudoku")
local easy, settled = csp.load("sudoku"), 0
for _, values in ipairs(csp.ac3(easy).domains) do
  settled = settled + (#values == 1 and 1 or 0)
end
lesson.say([[A sudoku is 81 variables and 27 all-different constraints. In an easy one, AC-3 alone settles {}
  cells.]], settled)
local PUZZLE = "4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......"
local hard = csp.load("sudoku", { puzzle = PUZZLE })
local by_arcs, by_counting = csp.solve(hard, { inference = "arcs" }), csp.solve(hard, { order = "mrv" })
lesson.say([[A hard one needs search, with {} backtracks. People also ask where in a row a digit can go. With that rule,
  which is inference = "global", {} are enough.]], by_arcs.backtracks, by_counting.backtracks)
lesson.print(by_counting)

lesson.step("Repair instead of search")
lesson.say("Min-conflicts places all the queens, and then keeps moving an attacked one to its least attacked row.")
local rows = {}
for i, size in ipairs({ 10, 100, 1000, 10000 }) do
  rows[i] = { size, csp.min_conflicts(csp.load("queens", { size = size }), { seed = 1 }).steps }
end
lesson.ask({
  question = ("100 queens take %d moves. Do 10,000 queens take more than ten times as many?"):format(rows[2][2]),
  answer = rows[4][2] > 10 * rows[2][2],
  why = "Solutions are dense, so the first placing is nearly right. But min-conflicts never shows that there is none.",
})
lesson.table({ "queens", "moves" }, rows)
