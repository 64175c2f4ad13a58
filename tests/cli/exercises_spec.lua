local files = require("moonlab.support.files")
local helper = require("support.helper")
local sheets = require("moonlab.exercises.sheet")

local function make(list_name, list, ...)
  local folder = helper.folder({ [list_name] = list })
  local state = { "XDG_STATE_HOME=" .. folder }
  local run = helper.moonlab({ "exercises", list_name, "--out", "out", ... }, { folder = folder, environment = state })
  return run, folder .. "/out/"
end

local function numbers_in(words)
  local numbers = {}
  for number in words:gmatch("%-?[%d.]*%d") do
    numbers[#numbers + 1] = tonumber(number)
  end
  return numbers
end

-- Each is worked again from the printed sheet alone, without moonlab's engines, and held against the printed key.
local WORKED = {}

function WORKED.search(sheet, key)
  local costs, h = {}, {}
  for from, to, cost in sheet:match("edges: (.-)\n"):gmatch("(%u)%-(%u) (%d)") do
    costs[from .. to], costs[to .. from] = tonumber(cost), tonumber(cost)
  end
  for name, estimate in sheet:match("\nh: (.-)\n"):gmatch("(%u) (%d+)") do
    h[name] = tonumber(estimate)
  end
  for part, weight in pairs({ a = false, b = 0, c = 1 }) do
    local frontier, reached, order = { "S" }, { S = { g = 0, path = "S" } }, {}
    repeat
      table.sort(frontier, function(a, b)
        return weight and reached[a].g + weight * h[a] < reached[b].g + weight * h[b]
      end)
      local node, rival = table.remove(frontier, 1), frontier[1]
      local tied = weight and rival and reached[rival].g + weight * h[rival] == reached[node].g + weight * h[node]
      assert.is_falsy(tied, sheet)
      order[#order + 1] = node
      for other in ("ABCDEFG"):gmatch(".") do
        local g = reached[node].g + (costs[node .. other] or math.huge)
        if g < (not reached[other] and math.huge or weight and reached[other].g or 0) then
          frontier[#frontier + 1] = not reached[other] and other or nil
          reached[other] = { g = g, path = reached[node].path .. "-" .. other }
        end
      end
    until node == "G"
    local answer = ("%s; the path %s costs %d"):format(table.concat(order, " "), reached.G.path, reached.G.g)
    assert.equal(answer, key:match("%(" .. part .. "%).-\n +(.-)\n"))
  end
end

function WORKED.constraints(sheet, key)
  local problem, names, left = { domains = {}, constraints = {} }, { "A", "B", "C", "D", "E" }, {}
  for values in sheet:match("domains: (.-)\n"):gmatch("%b{}") do
    table.insert(problem.domains, numbers_in(values))
  end
  for a, relation, b in sheet:match("constraints: (.-)\n"):gmatch("(%u) (%S+) (%u)") do
    local function test(x, y)
      return x < y or relation == "≠" and x > y
    end
    table.insert(problem.constraints, { a:byte() - 64, b:byte() - 64, test = test })
  end
  local plain = require("support.csp")
  for i, values in ipairs(plain.arc_consistent(problem.constraints, problem.domains)) do
    left[i] = ("%s {%s}"):format(names[i], table.concat(values, ", "))
  end
  assert.equal(table.concat(left, "  "), key:match("are left:\n +(.-)\n"))
  local solution, assignments, backtracks = plain.backtrack(problem, { inference = "forward", order = "mrv" })
  local made = key:match("back:\n +(.-)\n")
  assert.same({ assignments, backtracks }, { select(2, made:gsub("=", "")), (select(2, made:gsub("%*", ""))) })
  for i, value in ipairs(solution) do
    assert.matches(("%s = %d,"):format(names[i], value), made .. ",", 1, true)
  end
end

function WORKED.alphabeta(sheet, key)
  local leaves, unread, alpha = numbers_in(sheet:match("B %(MIN%).-\n\n")), {}, -math.huge
  for first = 1, 12, 4 do
    local a, b, c, d = table.unpack(leaves, first, first + 3)
    local beta = math.max(a, b)
    table.move(beta < alpha and { c, d } or c > beta and { d } or {}, 1, 2, #unread + 1, unread)
    alpha = math.max(alpha, math.min(beta, math.max(c, d)))
  end
  assert.equal(12, #moonlab.set(leaves))
  assert.same({ { alpha }, unread }, { numbers_in(key:match("move:\n(.-),")), numbers_in(key:match("read:\n(.-)\n")) })
end

function WORKED.perceptron(sheet, key)
  local given, worked = numbers_in(sheet:match("start(.-)\n\n")), {}
  local w1, w2, threshold = table.unpack(given)
  for i = 4, #given, 3 do
    local x1, x2, target = table.unpack(given, i)
    local sum = w1 * x1 + w2 * x2
    local miss = target - (sum > threshold and 1 or 0)
    assert.not_equal(threshold, sum)
    w1, w2, threshold = w1 + miss * x1, w2 + miss * x2, threshold - miss
    table.move({ x1, x2, target, sum, target - miss, w1, w2, threshold }, 1, 8, #worked + 1, worked)
  end
  assert.equal(64, #worked)
  assert.same(worked, numbers_in(key:match("start.-\n(.-)\n\n"):gsub("%a[^\n]*", "")))
end

function WORKED.values(sheet, key)
  local values, worked, policy = { A = 0, B = 0, C = 0, ["end"] = 0 }, {}, {}
  for sweep = 1, 2 do
    local q, now = {}, { ["end"] = 0 }
    for state, action, to, chance, reward in sheet:gmatch("\n(%u) +(%l+) +(%a+) +([%d.]+) +(%-?%d+)") do
      q[state .. action] = (q[state .. action] or 0) + chance * (reward + 0.5 * values[to])
    end
    table.insert(worked, sweep)
    for i, state in ipairs({ "A", "B", "C" }) do
      local walk, jump = q[state .. "walk"], q[state .. "jump"]
      assert.not_equal(walk, jump)
      now[state], policy[i] = math.max(walk, jump), walk > jump and "walk" or "jump"
      table.insert(worked, now[state])
    end
    values = now
  end
  assert.same(worked, numbers_in(key:match("V%(C%)\n(.-)\n\n")))
  assert.same(policy, { key:match("A (%l+), B (%l+) and C (%l+)") })
end

function WORKED.qlearning(sheet, key)
  local q, worked = { A = { stay = 0, go = 0 }, B = { stay = 0, go = 0 }, ["end"] = { stay = 0, go = 0 } }, {}
  for state, action, reward, to in sheet:gmatch("\n(%u) +(%l+) +(%-?%d+) +(%a+)") do
    local best = math.max(q[to].stay, q[to].go)
    q[state][action] = (q[state][action] + reward + 0.5 * best) / 2
    table.move({ tonumber(reward), best, reward + 0.5 * best, q[state][action] }, 1, 4, #worked + 1, worked)
  end
  assert.equal(24, #worked)
  assert.same(worked, numbers_in(key:match("new q\n(.-)\n\n")))
  assert.equal(q.A.stay > q.A.go and "stay" or "go", key:match("in A:\n +(%l+)"))
end

function WORKED.bayes(sheet, key)
  local function joint(letters)
    local product = 1
    for name, case, chance in sheet:gmatch("\n(%u)  +(%S[^\n]-) +(0%.%d)") do
      local applies = true
      for parent, letter in case:gmatch("(%u) = (%u)") do
        applies = applies and letters[parent] == letter
      end
      if applies and letters[name] then
        product = product * (letters[name] == "T" and tonumber(chance) or 1 - tonumber(chance))
      end
    end
    return product
  end
  local a, b, c, d = sheet:match("P%(A = (%u), B = (%u), C = (%u), D = (%u)%)")
  assert.near(joint({ A = a, B = b, C = c, D = d }), tonumber(key:match("%(a%).-\n.-= ([%d.]+)")), 1e-12)
  local function total(letter)
    local given = sheet:match("| C = (%u)")
    return joint({ A = letter, B = "T", C = given }) + joint({ A = letter, B = "F", C = given })
  end
  assert.near(total("T") / (total("T") + total("F")), tonumber(key:match("/ [%d.]+ = ([%d.]+)")), 0.0005)
  -- Of the shapes that are drawn, only an arrow from A to C can lead round B.
  local round_b = sheet:find("\nC +A = ") and sheet:find("\nD +C = ")
  assert.equal(round_b and "no" or "yes", key:match("given B%?\n +(%l+)"))
  assert.equal(round_b and "yes" or "no", key:match("not B%?\n +(%l+)"))
end

function WORKED.gain(sheet, key)
  local function bits(pattern)
    local rows = sheet:match("cycle(\n%l+  .-\n)\n")
    local yes = select(2, rows:gsub(pattern .. "[^\n]*yes\n", ""))
    local no = select(2, rows:gsub(pattern .. "[^\n]*no\n", ""))
    return yes * no > 0 and (yes * math.log(1 + no / yes, 2) + no * math.log(1 + yes / no, 2)) / 8 or 0
  end
  local gains = {
    sky = bits("") - bits("sun") - bits("cloud") - bits("rain"),
    wind = bits("") - bits("calm") - bits("gale"),
    day = bits("") - bits("work") - bits("rest"),
  }
  for name, gain in pairs(gains) do
    local printed = key:match(name .. " %d%.%d+ %((.-) if") or key:match(name .. " (%d%.%d+)")
    assert.near(gain, tonumber(printed), 0.000501)
    assert.is_true(gain <= gains[key:match("root:\n +(%l+)")])
  end
end

-- The clauses that a text holds, each as a set of literals such as "~A".
local function clauses_in(text, pattern)
  local clauses = {}
  for written in text:gmatch(pattern) do
    clauses[#clauses + 1] = {}
    for literal in written:gmatch("~?%u") do
      table.insert(clauses[#clauses], literal)
    end
  end
  return clauses
end

local function negated(literal)
  return literal:match("^~(.)") or "~" .. literal
end

local function plain_dpll(clauses, made_true)
  local present, forced, first = {}, nil, nil
  for _, clause in ipairs(clauses) do
    if #clause == 0 then
      return false
    end
    forced = forced or #clause == 1 and clause[1]
    for _, literal in ipairs(clause) do
      present[literal] = true
    end
  end
  for _, symbol in ipairs({ "D", "C", "B", "A" }) do
    first = (present[symbol] or present["~" .. symbol]) and symbol or first
    forced = present[symbol] ~= present["~" .. symbol] and (present[symbol] and symbol or "~" .. symbol) or forced
  end
  for _, literal in ipairs(forced and { forced } or { first, first and "~" .. first }) do
    local left = {}
    for _, clause in ipairs(clauses) do
      local rest = moonlab.set(clause)
      if not rest:has(literal) then
        left[#left + 1] = {}
        for _, other in ipairs(clause) do
          table.insert(left[#left], other ~= negated(literal) and other or nil)
        end
      end
    end
    table.insert(made_true, literal)
    if plain_dpll(left, made_true) then
      return true
    end
  end
  return #clauses == 0
end

function WORKED.clauses(sheet, key)
  local made_true = {}
  assert.is_true(plain_dpll(clauses_in(sheet:match("Now run.*"), "%(%d%)  ([^\n]*)"), made_true))
  assert.equal(table.concat(made_true, ", "), key:match("takes back:\n +([^\n]*)"))
  -- In Lua, & and | on 0 and 1 bind as they do in logic.
  local function holds(sentence, values)
    local left, arrow, right = sentence:match("^(.-) (<?=>) ([^()]*)$")
    if left then
      local first, second = holds(left, values), holds(right, values)
      return first == second or (arrow == "=>" and second)
    end
    local source = sentence:gsub("%((%S+) => (%S+)%)", "(~%1 | %2)")
    return load("return " .. source, "", "t", values)() & 1 == 1
  end
  for bits = 0, 15 do
    local values, known = { A = bits & 1, B = bits >> 1 & 1, C = bits >> 2 & 1, D = bits >> 3 }, true
    for sentence in sheet:match("(.*)Their clauses"):gmatch("%(%d%)  ([^\n]*)") do
      known = known and holds(sentence, values)
    end
    assert.equal(known, holds(key:match("Their clauses:\n +([^\n]*)"), values))
    assert.is_true(not known or holds(sheet:match("entail (~?%u):"), values))
  end
end

function WORKED.genetic(sheet, key)
  local wheel, parents, cuts, flips = {}, {}, {}, {}
  for genes in sheet:gmatch("\n%u +([01]+)") do
    for _ = 1, tonumber(genes, 2) do
      wheel[#wheel + 1] = genes
    end
  end
  for spin, cut, flip in sheet:gmatch("\n +(%d+) +(%d) +(%w+)") do
    local i = #parents + 1
    parents[i], cuts[i], flips[i] = wheel[tonumber(spin)], tonumber(cut), tonumber(flip)
  end
  local total = 0
  for i, mate in ipairs({ 2, 1, 4, 3 }) do
    local crossed = tonumber(parents[i]:sub(1, cuts[i]) .. parents[mate]:sub(cuts[i] + 1), 2)
    total = total + (crossed ~ (flips[i] and 32 >> flips[i] or 0))
  end
  assert.same({ #wheel / 4, total / 4 }, numbers_in(key:match("after:\n(.*)")))
end

-- Every way from a town to another, as the list of its towns, in the order in which Prolog finds them.
local function ways_from(roads, from)
  local ways = {}
  for to in roads:gmatch("road%(" .. from .. ", (%l)%)") do
    table.insert(ways, { from, to })
  end
  for via in roads:gmatch("road%(" .. from .. ", (%l)%)") do
    for _, way in ipairs(ways_from(roads, via)) do
      table.insert(ways, { from, table.unpack(way) })
    end
  end
  return ways
end

function WORKED.prolog(sheet, key)
  local from, to = sheet:match("proof of reach%((%l), (%l)%)")
  local answers, proof, facts = {}, nil, moonlab.set()
  for i, way in ipairs(ways_from(sheet, from)) do
    answers[i], proof = way[#way], proof or (way[#way] == to and way)
  end
  assert.equal(table.concat(answers, ", "), key:match("%(a%).-:\n +([^\n]*)"))
  assert.is_true(#moonlab.set(answers) < #answers)
  local roads = {}
  for i = 2, #proof do
    roads[i - 1] = ("road(%s, %s)"):format(proof[i - 1], proof[i])
  end
  assert.equal(table.concat(roads, ", "), key:match("%(b%).-:\n +([^\n]*)"))
  for town in ("abcdef"):gmatch(".") do
    for _, way in ipairs(ways_from(sheet, town)) do
      facts:add(town .. way[#way])
    end
  end
  assert.equal(#facts, tonumber(key:match("%(c%).-\n +(%d+)")))
end

local function answer_to(part, key)
  return numbers_in(key:match("%(" .. part .. "%) .-:\n +([^\n]*)"))
end

local function assert_near(expected, actual)
  assert.equal(#expected, #actual)
  for i, number in ipairs(expected) do
    assert.near(number, actual[i], 1e-9)
  end
end

function WORKED.regression(sheet, key)
  local ys, new = numbers_in(sheet:match("\ny ([^\n]*)")), numbers_in(sheet:match("polynomial\n(.-)\n\n"))
  local function loss(a, b)
    local sum = 0
    for x, y in ipairs(ys) do
      sum = sum + (a + b * x - y) ^ 2
    end
    return sum / 5
  end
  local a, b = table.unpack(numbers_in(sheet:match("guess is (a = .-)%.%s")))
  assert_near({ loss(a, b) }, answer_to("a", key))
  local by_a, by_b = loss(a + 0.5, b) - loss(a - 0.5, b), loss(a, b + 0.5) - loss(a, b - 0.5)
  assert_near({ a - 0.05 * by_a, b - 0.05 * by_b }, answer_to("b", key))
  assert.is_true(loss(table.unpack(answer_to("b", key))) < loss(a, b))
  -- At the least squares, both derivatives are 0.
  a, b = table.unpack(answer_to("c", key))
  assert_near({ loss(a - 1, b), loss(a, b - 1) }, { loss(a + 1, b), loss(a, b + 1) })
  -- The fifth differences of a polynomial of degree 4 are 0.
  local function beyond(p, q, r, s, t)
    return 5 * p - 10 * q + 10 * r - 5 * s + t
  end
  assert.same({ beyond(table.unpack(ys)), beyond(ys[5], ys[4], ys[3], ys[2], ys[1]) }, { new[3], new[6] })
  local line = ((a + b * new[1] - new[2]) ^ 2 + (a + b * new[4] - new[5]) ^ 2) / 2
  local polynomial = ((new[3] - new[2]) ^ 2 + (new[6] - new[5]) ^ 2) / 2
  assert_near({ line, polynomial }, answer_to("d", key))
  assert.is_true(line < polynomial)
end

function WORKED.neighbours(sheet, key)
  local points, ranked = {}, {}
  local function squared(a, b)
    return (a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2
  end
  for name, x, y, class in sheet:gmatch("\n(%u) +(%d) +(%d) +(%l+)") do
    table.insert(points, { tonumber(x), tonumber(y), name = name, class = class })
    table.insert(ranked, points[#points])
  end
  local asked = numbers_in(sheet:match("stands at (%b())"))
  table.sort(ranked, function(a, b)
    return squared(a, asked) < squared(b, asked)
  end)
  assert.is_true(squared(ranked[1], asked) < squared(ranked[2], asked))
  assert.is_true(squared(ranked[3], asked) < squared(ranked[4], asked))
  assert.is_true(ranked[2].class == ranked[3].class and ranked[1].class ~= ranked[2].class)
  assert.same({ ranked[1].class, ranked[2].class }, { key:match("(%l+) for k = 1, and (%l+) for k = 3") })
  local centres, rounds, inertia = { points[1], points[2] }, 0, 0
  for first, second, place in key:gmatch("\n +%d  +(%u[%u ]-)  +(%u[%u ]-)  +(%([^\n]*)") do
    local names, sums = { {}, {} }, { { 0, 0 }, { 0, 0 } }
    inertia = 0
    for _, point in ipairs(points) do
      assert.not_equal(squared(point, centres[1]), squared(point, centres[2]))
      local label = squared(point, centres[1]) < squared(point, centres[2]) and 1 or 2
      table.insert(names[label], point.name)
      sums[label] = { sums[label][1] + point[1], sums[label][2] + point[2] }
      inertia = inertia + squared(point, centres[label])
    end
    local before = centres
    centres, rounds = {}, rounds + 1
    for label, sum in ipairs(sums) do
      centres[label] = { sum[1] / #names[label], sum[2] / #names[label] }
    end
    assert.same({ table.concat(names[1], " "), table.concat(names[2], " ") }, { first, second })
    assert.same({ centres[1][1], centres[1][2], centres[2][1], centres[2][2] }, numbers_in(place))
    assert.equal(rounds == 3, squared(before[1], centres[1]) + squared(before[2], centres[2]) == 0)
  end
  assert.same({ 3, inertia }, { rounds, answer_to("c", key)[1] })
end

-- The rows of the table with this name, without their numbers.
local function grid_in(text, name)
  local rows = {}
  for line in (text .. "\n"):match("\n" .. name .. "  [^\n]*(\n.-)\n\n"):gmatch("\nrow %d([^\n]*)") do
    table.insert(rows, numbers_in(line))
  end
  return rows
end

function WORKED.convolution(sheet, key)
  local image, filter, bias = grid_in(sheet, "image"), grid_in(sheet, "filter"), sheet:match("which is (%-?%d)")
  local map, pooled = { {}, {}, {}, {} }, { { 0, 0 }, { 0, 0 } }
  for y = 1, 4 do
    for x = 1, 4 do
      local upper = filter[1][1] * image[y][x] + filter[1][2] * image[y][x + 1]
      map[y][x] = math.max(0, bias + upper + filter[2][1] * image[y + 1][x] + filter[2][2] * image[y + 1][x + 1])
      pooled[(y + 1) // 2][(x + 1) // 2] = math.max(pooled[(y + 1) // 2][(x + 1) // 2], map[y][x])
    end
  end
  assert.same({ map, pooled }, { grid_in(key, "map"), grid_in(key, "pooled") })
  local filters, side, _, size = table.unpack(numbers_in(sheet:match("Another layer has (.-)pixels")))
  local units = filters * (size - side + 1) ^ 2
  assert.equal(units, tonumber(key:match("%(c%).-= (%d+)")))
  assert.equal(filters * (side ^ 2 + 1), tonumber(key:match("%(d%).-= (%d+)")))
  assert.equal(units * (size ^ 2 + 1), tonumber(key:match("%(e%).-= (%d+)")))
end

-- Each key's answers follow from the figures that the key itself prints.
local AGREES = {}

function AGREES.prolog(key)
  local answers = {}
  for town, roads in key:gmatch("\nY = (%l) +([^\n]*)") do
    assert.equal(town, roads:match("(%l)%)$"))
    table.insert(answers, town)
  end
  assert.equal(key:match("%(a%).-:\n +([^\n]*)"), table.concat(answers, ", "))
  assert.equal(tonumber(key:match("%(c%).-\n +(%d+)")), select(2, key:match("new facts.*"):gsub("%(%l, %l%)", "")))
end

function AGREES.regression(key)
  local sums = numbers_in(key:match("\nsum ([^\n]*)"))
  local totals = { 0, 0, 0, 0 }
  for line in key:match("\nx .-(\n.-)\nsum"):gmatch("\n([^\n]*)") do
    for i, cell in ipairs({ table.unpack(numbers_in(line), 3) }) do
      totals[i] = totals[i] + cell
    end
  end
  assert_near(sums, totals)
  assert_near({ sums[2] / 5, sums[4] / 10 }, { answer_to("a", key)[1], answer_to("c", key)[2] })
end

function AGREES.neighbours(key)
  local inertia = 0
  for line in key:match("to centre 2(.*)"):gmatch("\n%u ([^\n]*)") do
    inertia = inertia + math.min(table.unpack(numbers_in(line), 5, 6))
  end
  assert.equal(inertia, answer_to("c", key)[1])
end

function AGREES.convolution(key)
  local map = grid_in(key, "map")
  for y, sums in ipairs(grid_in(key, "sums")) do
    for x, sum in ipairs(sums) do
      assert.equal(math.max(0, sum), map[y][x])
    end
  end
  local count = 0
  for working, result in key:gmatch("\n +([^\n]-) = (%d+)") do
    assert.equal(tonumber(result), load("return " .. working:gsub("×", "*"))())
    count = count + 1
  end
  assert.equal(3, count)
end

function AGREES.bayes(key)
  local sums = { T = 0, F = 0 }
  for a, x, y, z, product in key:gmatch("\n(%u) +%u +([%d.]+) × ([%d.]+) × ([%d.]+) = ([%d.]+)") do
    assert.near(x * y * z, tonumber(product), 1e-12)
    sums[a] = sums[a] + product
  end
  assert.matches(("%.3f / %.3f = "):format(sums.T, sums.T + sums.F), key, 1, true)
end

function AGREES.gain(key)
  local entropy = tonumber(key:match("cycle:\n +([%d.]+)"))
  for _, name in ipairs({ "sky", "wind", "day" }) do
    local terms, remains = key:match("\n" .. name .. " ([^\n]*) = ([%d.]+)")
    local sum = 0
    for count, bits in terms:gmatch("(%d)/8 × ([%d.]+)") do
      sum = sum + count / 8 * bits
    end
    assert.near(math.floor(sum * 1000 + 0.50001) / 1000, tonumber(remains), 1e-9)
    assert.near(entropy - remains, tonumber(key:match(name .. " (%d%.%d+)")), 1e-9)
  end
end

function AGREES.clauses(key)
  local lines, resolved = clauses_in(key:match("several%.(.-)%(c%)"), "\n *%d+  (.-)  +[%l%d]"), 0
  for number, first, second, symbol in key:gmatch("\n *(%d+)  [^\n]-(%d+) and (%d+), on (%u)") do
    local merged = moonlab.set(lines[tonumber(first)])
    for _, literal in ipairs(lines[tonumber(second)]) do
      merged:add(literal)
    end
    assert.is_true(merged:has(symbol) and merged:has("~" .. symbol))
    assert.equal(#merged - 2, #lines[tonumber(number)])
    resolved = resolved + 1
  end
  assert.is_true(resolved >= 3 and #lines[#lines] == 0)
end

function AGREES.genetic(key)
  local before, after, totals = 0, 0, {}
  for fitness, total, percent in key:gmatch("(%d+)/(%d+) ≈ ([%d.]+)") do
    assert.near(math.floor(1000 * fitness / total + 0.50001) / 10, tonumber(percent), 1e-9)
    before, totals[tonumber(total)] = before + fitness, true
  end
  for child, fitness in key:gmatch("([01][01][01][01][01]) +(%d+)\n") do
    assert.equal(tonumber(child, 2), tonumber(fitness))
    after = after + fitness
  end
  assert.same({ { [before] = true }, { before / 4, after / 4 } }, { totals, numbers_in(key:match("after:\n(.*)")) })
end

function AGREES.search(key)
  for part in ("abc"):gmatch(".") do
    local order, cost, steps, last = key:match("%(" .. part .. "%).-\n +(.-);.-costs (%d+)(.-)\ngoal +G +(%d+)")
    local states = ""
    for state in steps:gmatch("\n +%d+ +(%u)") do
      states = states .. state .. " "
    end
    assert.same({ order, cost }, { states .. "G", last })
  end
end

function AGREES.constraints(key)
  local made = {}
  for assignment in key:match("depth.*"):gmatch("\n +%d+ +%d+  (%u = %d)") do
    table.insert(made, assignment)
  end
  assert.equal(key:match("back:\n +(.-)\n"):gsub("%*", ""), table.concat(made, ", "))
end

function AGREES.alphabeta(key)
  assert.equal(key:match("move:\n +(%d+)"), key:match("\nA +MAX +(%d+)"))
  for bound, alpha, beta in key:gmatch("(%d+) +α = (%d+) > β = (%d+)") do
    assert.is_true(tonumber(alpha) > tonumber(beta) and (bound == alpha or bound == beta))
  end
  for leaf in key:gmatch("skip the leaf (%d+)") do
    assert.matches("%f[%d]" .. leaf .. "%f[%D]", key:match("read:\n(.-)\n"))
  end
end

function AGREES.values(key)
  local count = 0
  for working, q in key:gmatch("%l%l%l%l +([%d.]+ × %b()[^\n]-) +(%-?[%d.]+)\n") do
    assert.equal(tonumber(q), load("return " .. working:gsub("×", "*"))())
    count = count + 1
  end
  assert.equal(12, count)
end

function AGREES.qlearning(key)
  local worked = numbers_in(key:match("new q\n(.-)\n\n"))
  for i = 1, #worked, 4 do
    assert.equal(worked[i] + 0.5 * worked[i + 1], worked[i + 2])
  end
end

function AGREES.perceptron(key)
  local worked = numbers_in(key:match("start.-\n(.-)\n\n"):gsub("%a[^\n]*", ""))
  local left, right = key:match("boundary:\n +(.-) = ([^\n]*)")
  local function weight(name)
    local sign, size = left:match("(%-?) ?(%d*) ?" .. name)
    return sign and tonumber(sign .. (size == "" and "1" or size)) or 0
  end
  assert.same({ table.unpack(worked, #worked - 2) }, { weight("x1"), weight("x2"), tonumber(right) })
end

for _, topic in ipairs(sheets.TOPICS) do
  it("the key for " .. topic .. " is what its sheet and its own working lead to", function()
    local seen = moonlab.set()
    for seed = 1, 25 do
      local papers = { sheets.new("Ada", seed, { topic }) }
      local sheet = sheets.text(papers, "sheet", "")
      local key = sheets.text(papers, "key", "")
      WORKED[topic](sheet, key)
      AGREES[topic](key)
      assert.is_true(seen:add(sheet:match("\n1%..*")))
    end
  end)
end

-- A lecturer may make last year's sheet again. These hashes are of the text that the release printed.
it("gives the sheet that the release gave, for a seed, a name and a topic", function()
  local hash = require("moonlab.native.system").hash
  for topic, released in pairs({
    search = "195055f10c31ec75",
    alphabeta = "7a86aabb990b95eb",
    perceptron = "fd5cb32e04efe7eb",
    gain = "9361b100294d3f60",
    genetic = "43692d1ec2e3f39c",
  }) do
    local output = helper.moonlab({ "exercises", "--seed=5", "--topic", topic }).output
    assert.equal(released, hash(output):sub(1, 16), topic)
  end
end)

describe("moonlab exercises", function()
  it("gives each student the same sheet, however the list is saved and whoever else is on it", function()
    local expected = sheets.text({ sheets.new("Zoë Ng", 7, sheets.TOPICS) }, "sheet", "Exercises")
    for _, case in ipairs({
      { "class.txt", "Zoë Ng" },
      { "class.txt", "\u{FEFF}\r\n Zoë\u{A0}\tNg \r\n\r\nBo\r\n" },
      { "class.csv", "\u{FEFF}id;Name;mark\r\n007;Zoë Ng;1,5\r\n8;Bo;absent\r\n" },
      { "class.csv", "AI 101,\n\nid,student\n1,Zoë Ng\n" },
      { "class.csv", "name\nZoë Ng\nBo Li\n" },
      { "class.csv", "Last,First\nNg,Zoë\n", "--column=First", "--column=Last" },
    }) do
      local run, out = make(case[1], case[2], "--seed=7", table.unpack(case, 3))
      assert.equal(0, run.code, run.errors)
      assert.equal(expected, files.read(out .. "sheets/001-Zoë-Ng.txt"))
    end
  end)

  it("keeps names as text, the keys apart, and the seed to the lecturer", function()
    local _, out = make("class.txt", "<script>%s</script>\n../../x\27[2J\n", "--title", "<i>")
    local page = files.read(out .. "sheets.html")
    assert.is_nil(page:find("<script") or page:find("<i>") or page:find("\27") or page:find("<b>[^<]"))
    assert.matches("&lt;script&gt;%s", page, 1, true)
    local PICTURES_ON_A_SHEET = 4
    assert.equal(2 * PICTURES_ON_A_SHEET, select(2, page:gsub("<svg", "")))
    assert.same(
      { "001-script-s-script.html", "001-script-s-script.txt" },
      { table.unpack(files.list(out .. "keys"), 1, 2) }
    )
    assert.matches("the path S", files.read(out .. "keys.html"), 1, true)
    local _, other = make("class.txt", "<script>%s</script>\n../../x\27[2J\n", "--title", "<i>")
    assert.not_equal(page, files.read(other .. "sheets.html"))
  end)

  for message, case in pairs({
    ['lists "Bo" twice'] = { "c.txt", "Bo\nAl\nBo \n" },
    ["from 1 to 5,000"] = { "c.txt", "\n" },
    ["not UTF-8"] = { "c.txt", "Zo\xEB\n" },
    ["--column: a, b"] = { "c.csv", "a,b\nx,y\n" },
    ['Did you mean "First"'] = { "c.csv", "First,b\nx,y\n", "--column=Frist" },
    ['Did you mean "gain"'] = { "c.txt", "Bo", "--topic=gains" },
    ["is there already"] = { "c.txt", "Bo", "--out=." },
  }) do
    it("refuses with: " .. message, function()
      local run, out = make(table.unpack(case))
      assert.matches(message, run.errors, 1, true)
      assert.same({ 2 }, { run.code, files.kind(out) })
    end)
  end

  it("prints a sheet to practise on, or its key", function()
    assert.matches("(b) The leaves that are never read:\n    ___", helper.moonlab({ "exercises" }).output, 1, true)
    assert.matches("by moving to", helper.moonlab({ "exercises", "--key", "--topic=alphabeta" }).output, 1, true)
  end)
end)
