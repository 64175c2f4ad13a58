-- Entailment and satisfiability by each method: against brute force, the textbook, and SATLIB.
local files = require("moonlab.support.files")
local helper = require("support.helper")
local random = require("support.sentences")

local HORN = { "P => Q", "L & M => P", "B & L => M", "A & P => L", "A & B => L", "A", "B" }

local function ways_for(...)
  local ways = { { order = "listed" }, { pure = false }, { units = false, order = "listed" } }
  for _, method in ipairs(random.methods(...)) do
    table.insert(ways, { method = method })
  end
  return ways
end

-- Each line must follow from those that it names, or from its sentence.
local function check_refutation(proof, sentences)
  for number, step in ipairs(proof) do
    assert(step.number == number)
    if step.from then
      local merged = moonlab.set()
      for _, parent in ipairs(step.from) do
        assert(parent < number)
        for _, literal in ipairs(proof[parent].literals) do
          merged:add(literal)
        end
      end
      assert(merged:has(step.symbol) and merged:has("~" .. step.symbol) and #merged == #step.literals + 2)
      for _, literal in ipairs(step.literals) do
        assert(merged:has(literal) and literal:match("[^~]+") ~= step.symbol)
      end
    elseif not tostring(step.literals):find("#") then
      assert(logic.entails(sentences[step.sentence], step.literals, { method = "table" }).entailed)
    end
  end
  assert(#proof[#proof].literals == 0)
end

local function check_chain(proof, sentences)
  for number, step in ipairs(proof) do
    local premises = { sentences[step.sentence] }
    for _, line in ipairs(step.from) do
      assert(line < number)
      table.insert(premises, proof[line].symbol)
    end
    assert(logic.entails(premises, step.symbol or "false", { method = "table" }).entailed)
  end
  assert(not proof[#proof].symbol)
end

local function compare(ways, knowledge, known, query, asked)
  local entailed = 0 == random.count(6, function(model)
    return known(model) and not asked(model)
  end)
  local with_denial = { table.unpack(knowledge) }
  table.insert(with_denial, "~(" .. query .. ")")
  for _, way in ipairs(ways) do
    local result = logic.entails(knowledge, query, way)
    local about = moonlab.show({ knowledge, query, way })
    assert(result.entailed == entailed and result.status == "done", about)
    assert(entailed or (known(result.counterexample) and not asked(result.counterexample)), about)
    if entailed and way.method == "resolution" then
      check_refutation(result.proof, with_denial)
    elseif entailed and result.inferences then
      check_chain(result.proof, with_denial)
    end
  end
  return entailed and 1 or 0
end

describe("logic.entails", function()
  it("agrees with brute force, with a true counterexample or a sound proof", function()
    moonlab.seed(1)
    local ways, entailed = ways_for("cdcl", "dpll", "table", "resolution"), 0
    for _ = 1, 400 do
      local knowledge, known = random.several(random.sentence, math.random(0, 4), 4, 6)
      entailed = entailed + compare(ways, knowledge, known, random.sentence(3, 6))
    end
    assert.is_true(entailed > 80 and entailed < 320)
  end)

  it("agrees with brute force on Horn clauses with circles, by chaining too", function()
    moonlab.seed(2)
    local ways, entailed = { { method = "forward" }, { method = "backward" }, { method = "resolution" } }, 0
    for _ = 1, 1000 do
      local knowledge, known = random.several(random.horn, math.random(12), 0, 6)
      local query, asked = random.horn(0, 6)
      entailed = entailed + compare(ways, knowledge, known, query, asked)
    end
    assert.is_true(entailed > 200 and entailed < 800)
  end)

  it("gives the textbook's refutation for the wumpus world", function()
    local result = logic.entails({ "B1,1 <=> P1,2 | P2,1", "~B1,1" }, "~P1,2", { method = "resolution" })
    assert.equal([[
~P1,2 is entailed, by resolution (2 resolvents)
   clause        from
1  B1,1 | ~P1,2  sentence 1
2  ~B1,1         sentence 2
3  P1,2          the query, denied
4  ~P1,2         1 and 2, on B1,1
5  (empty)       3 and 4, on P1,2]], tostring(result))
  end)

  local function story(method)
    local words = {}
    for i, event in ipairs(logic.entails(HORN, "Q", { method = method, trace = true }).trace) do
      words[i] = event.kind .. " " .. (event.symbol or "goal")
    end
    return table.concat(words, ", ")
  end

  it("chains through the textbook's rules in the textbook's order", function()
    local forward = "infer A, infer B, take A, take B, infer L, take L, infer M, take M, infer P, take P, infer Q"
    assert.equal(forward .. ", take Q, infer goal", story("forward"))
    local backward = "try goal, try Q, try P, try L, infer A, circle P, try L, infer B, infer L, try M, infer M"
    assert.equal(backward .. ", infer P, infer Q, infer goal", story("backward"))
  end)

  it("looks only at what the query needs when it chains backward", function()
    local knowledge = { "A", "A => B", "X", "X => Y", "Y => Z" }
    assert.equal(2, logic.entails(knowledge, "B", { method = "backward" }).inferences)
    assert.equal(4, logic.entails(knowledge, "B", { method = "forward" }).inferences)
  end)

  it("follows a chain of 20,000 rules by any method", function()
    local rules = { "X0" }
    for i = 20000, 1, -1 do
      table.insert(rules, ("X%d => X%d"):format(i - 1, i))
    end
    for _, method in ipairs(random.methods("cdcl", "dpll", "resolution", "forward", "backward")) do
      assert.is_true(logic.entails(rules, "X20000", { method = method }).entailed, method)
    end
  end)

  it("names the sentence that chaining cannot take", function()
    helper.raises(function()
      logic.entails({ "A", "A => B | C" }, "B", { method = "forward" })
    end, "Horn clauses", "sentence 2 gives others: A => B | C")
    helper.raises(function()
      logic.entails("A", "~B & ~C", { method = "backward" })
    end, "the denial of this query")
  end)

  it("points out a symbol that only the query has", function()
    assert.matches("nothing of Rainy. Did you mean Rain?", tostring(logic.entails("Rain", "Rainy")), 1, true)
  end)
end)

describe("logic.satisfy", function()
  local function three_sat(symbols, count)
    local clauses = {}
    for i = 1, count do
      clauses[i] = {}
      for k = 1, 3 do
        clauses[i][k] = math.random(symbols) * (math.random(2) * 2 - 3)
      end
    end
    return clauses
  end

  local function satisfies(model, clauses)
    for _, clause in ipairs(clauses) do
      local holds = false
      for _, literal in ipairs(clause) do
        holds = holds or model[math.abs(literal)] == (literal > 0)
      end
      if not holds then
        return false
      end
    end
    return true
  end

  it("agrees with brute force on random clauses", function()
    moonlab.seed(3)
    local ways, satisfiable = ways_for("cdcl", "dpll", "table", "resolution"), 0
    for _ = 1, 150 do
      local clauses = three_sat(7, 30)
      local count = random.count(7, function(model)
        return satisfies({ model.A, model.B, model.C, model.D, model.E, model.F, model.G }, clauses)
      end)
      for _, way in ipairs(ways) do
        local result = logic.satisfy(clauses, way)
        assert(result.status == (count > 0 and "satisfiable" or "unsatisfiable"), moonlab.show({ clauses, way }))
        assert(count == 0 or satisfies(result.model, clauses))
      end
      local walk = logic.satisfy(clauses, { method = "walksat", max_flips = 5000 })
      assert(count == 0 and walk.reason == "max_flips" and walk.flips == 5000 or satisfies(walk.model, clauses))
      satisfiable = satisfiable + math.min(count, 1)
    end
    assert.is_true(satisfiable > 30 and satisfiable < 120)
  end)

  it("takes pure symbols, then units, then choices, and shows them", function()
    local clauses = { "A | B", "~A | B", "~B | C", "~B | ~C", "D | A" }
    assert.equal([[
step  rule           sets       clause
   1  pure symbol    D = true
   2  choose         A = true
   3    unit clause  B = true   ~A | B
   4    unit clause  C = true   ~B | C
   5    conflict                ~B | ~C
   6  backtrack      A = false
   7    unit clause  B = true   A | B
   8    unit clause  C = true   ~B | C
   9    conflict                ~B | ~C
unsatisfiable, by DPLL (1 decision, 2 conflicts)]], logic.satisfy(clauses, { order = "listed", trace = true }):table())
  end)

  it("flips a symbol of a false clause, and without noise, the best one", function()
    moonlab.seed(4)
    local result = logic.satisfy(three_sat(12, 70), { method = "walksat", noise = 0, max_flips = 60, trace = true })
    local model, flips = {}, 0
    local function false_clauses(flipped)
      local count, changed = 0, moonlab.copy(model)
      changed[flipped or 0] = not changed[flipped or 0]
      for _, clause in ipairs(result.clauses) do
        count = count + (satisfies(changed, { clause }) and 0 or 1)
      end
      return count
    end
    for _, event in ipairs(result.trace) do
      if event.kind == "flip" then
        local clause = result.clauses[event.clause]
        assert.is_false(satisfies(model, { clause }))
        for _, literal in ipairs(clause) do
          assert.is_true(false_clauses(math.abs(literal)) >= event.unsatisfied)
        end
        assert.equal(false_clauses(event.symbol), event.unsatisfied)
        flips = flips + 1
      end
      model[event.symbol or 0] = event.value
    end
    assert.equal(60, flips)
  end)

  it("gives SATLIB's answers", function()
    local folder, checked = helper.reference("sat", pending), 0
    for _, name in ipairs(files.list(folder)) do
      local methods = random.methods("cdcl", "dpll", name:find("^uf") and "walksat" or nil)
      for _, method in ipairs(name:find("^uuf250") and {} or methods) do -- tests/slow has those
        local clauses = logic.read_dimacs(folder .. "/" .. name)
        local result = logic.satisfy(clauses, { method = method, seed = 1 })
        assert.equal(name:find("^uuf") and "unsatisfiable" or "satisfiable", result.status, name .. " by " .. method)
        assert(not result.model or satisfies(result.model, clauses:list()))
        checked = checked + 1
      end
    end
    assert.is_true(checked >= 36)
  end)

  it("stops at its limits, and claims nothing", function()
    local pigeons = random.pigeons(14)
    for _, method in ipairs(random.methods("cdcl", "dpll", "walksat", "resolution")) do
      local limits = { method = method, seconds = 0.02, max_clauses = math.huge, max_flips = math.huge }
      local result = logic.satisfy(pigeons, limits)
      assert.same({ "limit", "seconds" }, { result.status, result.reason, result.model })
    end
    local result = logic.entails(pigeons, "1", { method = "resolution", max_clauses = 50 })
    assert.same({ "limit", "max_clauses", 50 }, { result.status, result.reason, result.resolvents, result.entailed })
    local trace = logic.satisfy("P & ~P", { method = "walksat", trace = true, max_flips = 150000 }).trace
    assert.same({ 100000, true }, { #trace, trace.cut })
  end)

  it("stops at the memory ceiling, and gives all back", function()
    local pigeons = random.pigeons(14)
    collectgarbage()
    local used, ceiling = moonlab.memory()
    finally(function()
      moonlab.memory(ceiling)
    end)
    moonlab.memory(used + (1 << 20))
    for _, method in ipairs(random.methods("cdcl", "resolution")) do
      assert.equal("memory", logic.satisfy(pigeons, { method = method }).reason)
      collectgarbage()
      assert.is_true(moonlab.memory() <= used)
    end
  end)

  it("lets an interrupt through the SAT library, and gives all back", function()
    local pigeons, calls = logic.cnf(random.pigeons(14)), 0
    collectgarbage()
    local used = moonlab.memory()
    -- Ctrl-C sets a hook, which the engine's next look calls.
    local ok, problem = coroutine.resume(coroutine.create(function()
      debug.sethook(function()
        calls = calls + 1
        assert(calls < 300, "stop here")
      end, "c")
      logic.satisfy(pigeons)
    end))
    assert.is_false(ok)
    assert.matches("stop here", problem)
    collectgarbage()
    collectgarbage()
    assert.is_true(moonlab.memory() <= used)
    assert.equal("unsatisfiable", logic.satisfy(random.pigeons(4)).status)
  end)

  it("survives the failure of each allocation", function()
    local path = helper.file("a.cnf", "p cnf 3 2\n1 -2 0\n2 3 0\n")
    helper.fail_each_allocation(function()
      logic.truth_table(logic.cnf({ "A <=> B <=> C", logic.read_dimacs(path), { 1, 2 } }))
    end)
    helper.fail_each_allocation(function()
      logic.evaluate("A | ~B", { A = true, B = false })
      logic.cnf("A <=> B <=> C <=> D <=> E <=> F <=> G", { auxiliary = true }):write(path)
      logic.equivalent("A => B", "~A | B")
      logic.models("A | B")()
    end)
    for _, method in ipairs(random.methods("cdcl", "dpll", "table", "resolution", "forward", "backward")) do
      helper.fail_each_allocation(function()
        return logic.entails(HORN, "Q & L", { method = method, trace = true })
      end, function(result)
        assert.is_true(result.entailed or result.reason == "memory")
      end)
    end
    helper.fail_each_allocation(function()
      return logic.satisfy("A <=> B <=> C <=> D <=> E <=> F <=> G", { method = "walksat", seed = 1 })
    end)
  end)
end)

describe("logic.equivalent", function()
  it("gives a model in which two sentences differ", function()
    assert.same({ true }, { logic.equivalent("~(P & Q)", "~P | ~Q") })
    assert.same({ false, { P = false, Q = true } }, { logic.equivalent("P <=> Q", "P => Q") })
  end)

  it("raises when its time is up, as logic.models does", function()
    local pigeons, limit = random.pigeons(14), { seconds = 0.01 }
    helper.raises(function() logic.equivalent(pigeons, "false", limit) end, "logic.equivalent: ", "out of seconds")
    helper.raises(logic.models(pigeons, limit), "logic.models: ", "out of seconds")
    assert.is_true(logic.equivalent("P", "~~P", { seconds = 1000 }))
  end)
end)

describe("logic.models", function()
  it("shares its time among all its searches", function()
    local symbols = {}
    for symbol = 1, 60 do
      symbols[symbol] = symbol
    end
    local next_model = logic.models({ symbols }, { seconds = 0.01 })
    helper.raises(function()
      repeat until not next_model()
    end, "out of seconds")
  end)
end)

describe("a query with a new symbol", function()
  it("is told that brackets make no variables", function()
    local result = logic.entails({ "Man(x) => Mortal(x)", "Man(Socrates)" }, "Mortal(Socrates)")
    assert.is_false(result.entailed)
    assert.matches("Mortal(x) is another symbol: propositional logic has no variables", tostring(result), 1, true)
  end)
end)

describe("the pictures", function()
  it("step through each method, and say what happens", function()
    local choose = require("moonlab.plot.choose")
    for method, sentence in pairs({
      dpll = "Only A can still make a clause true, so it must be true.",
      table = "In row 1, the knowledge is false.",
      resolution = "From sentence 1 comes clause 1: ~P | Q.",
      forward = "Now A is known: a fact.",
      backward = "Goal: the query. Try Q.",
    }) do
      local result = logic.entails(HORN, "Q", { method = method, trace = true })
      local count, step_at = choose.steps(result, { nodes = 100 })
      assert.same({ #result.trace + 1, sentence }, { count, step_at(1).sentence })
      assert.matches("Q is entailed", step_at(count).sentence)
    end
  end)

  it("are drawn for every kind, however small or cut short", function()
    local folder = helper.folder()
    local things = { logic.parse("P & ~Q"), logic.cnf("true"), logic.cnf(HORN), logic.truth_table("true") }
    for _, method in ipairs(random.methods("cdcl", "dpll", "table", "resolution", "walksat")) do
      for _, sentences in ipairs({ {}, "false", HORN, random.pigeons(2) }) do
        table.insert(things, logic.satisfy(sentences, { method = method, trace = true, max_flips = 9 }))
      end
      table.insert(things, logic.satisfy(HORN, { method = method, trace = true, seconds = 1e-9 }))
    end
    table.insert(things, logic.entails(HORN, "Z => Q & Y", { method = "backward", trace = true }))
    table.insert(things, logic.entails({ "A", "~A" }, "B", { method = "forward", trace = true }))
    for i, thing in ipairs(things) do
      local path = ("%s/%d.html"):format(folder, i)
      plot.save(thing, path)
      assert.matches("svg", files.read(path))
    end
  end)
end)
