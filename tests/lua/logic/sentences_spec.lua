-- Reading sentences and DIMACS files, truth tables, and conversion to clauses.
local files = require("moonlab.support.files")
local helper = require("support.helper")
local random = require("support.sentences")

describe("a sentence", function()
  for written, meant in pairs({
    ["~A & B | C => D <=> E"] = "(((~A & B) | C) => D) <=> E",
    ["A => B => C"] = "A => (B => C)",
    ["A | B & C"] = "A | (B & C)",
    ["¬A ∧ B ∨ C → D ↔ E"] = "(((~A & B) | C) => D) <=> E",
    ["!A && B || C -> D <-> E"] = "(((~A & B) | C) => D) <=> E",
    ["not(A) AND B or C ==> True"] = "((~A & B) | C) => true",
    ["--\nA --\ta note\n& B --"] = "A & B",
    ["\u{FEFF}A\u{A0}&\r\n  B -- a note\n  | [C ⇒ ⊥]"] = "(A & B) | (C => false)",
  }) do
    it("is read as the textbook does: " .. meant, function()
      assert.same(logic.parse(meant), logic.parse(written))
    end)
  end

  it("is a tree, which prints as a text that reads the same", function()
    local negation = { connective = "~", "Q" }
    local premise = { connective = "&", "P", negation, true }
    assert.same({ connective = "=>", premise, "R" }, logic.parse("P & ~Q & true => R"))
    moonlab.seed(1)
    for _ = 1, 300 do
      local tree = logic.parse((random.sentence(5, 4)))
      assert.same(tree, logic.parse(tostring(tree)))
    end
  end)

  it("has symbols with indices, primes and accents", function()
    local symbols = logic.truth_table("B1,1 & Pit(1, 2) & P[3,4] & x' & été & P₁ & Pit(1,2) & order").symbols
    assert.same({ "B1,1", "Pit(1,2)", "P[3,4]", "x'", "été", "P₁", "order" }, symbols)
  end)

  it("ends with its line, unless the next line goes on with it", function()
    assert.same({ "P => Q", "~R", "S | T" }, logic.truth_table("P =>\n Q\n\n~R\r\nS\n| T\n").columns)
  end)

  for source, fragments in pairs({
    ["P & "] = { "column 4", 'must follow "&"' },
    ["A & (P | Q"] = { "column 5", "never closed" },
    ["P Q"] = { "column 3", 'between "P" and "Q"' },
    ["P v Q"] = { "column 3", 'Write | for "or"' },
    ["P ^ Q"] = { "column 3", "exclusive or" },
    ["P <= Q"] = { "column 3", "Q => P" },
    ["(P))"] = { "column 4", "closes nothing" },
    ["=> P"] = { "column 1", "cannot start" },
    ["P ∧ ¬ → Q"] = { "column 7", "P ∧ ¬ → Q\n        ^" },
    ["P\r\nQ &\r\n & R"] = { "line 3, column 2" },
    ["P & 1"] = { "column 5", "Write true" },
    ["P & #1"] = { "column 5", "no meaning" },
    ["P & \xE9"] = { "column 5", "not UTF-8" },
    ["P\0"] = { "column 2", "control character" },
    [("("):rep(100000)] = { "column 501", "more than 500 deep" },
    [("P => "):rep(100000) .. "P"] = { "more than 500 deep" },
  }) do
    it("with a mistake gets its place: " .. table.concat(fragments, ", "):match("[^\n]*"), function()
      helper.raises(function()
        logic.satisfy({ "A", source })
      end, "logic.satisfy: sentence 2, ", table.unpack(fragments))
    end)
  end

  it("may be as deep as the limit, and as long as one likes", function()
    local deep = ("(A <=> B | C & "):rep(124) .. "D" .. (")"):rep(124)
    assert.equal(logic.truth_table(deep).satisfiable, logic.satisfy(deep).status == "satisfiable")
    assert.is_true(logic.evaluate(("~"):rep(500) .. "P", { P = true }))
    assert.equal(1, #logic.cnf(("P | "):rep(100000) .. "Q"))
  end)

  it("is not mistaken for something else in a list", function()
    for fragment, given in pairs({
      ["Write a clause as one text"] = { { "A", "B" }, "C" },
      ["sentence 2 is 3"] = { "A", 3 },
      ["numbers other than 0"] = { { 1, 0 } },
      ["no names and no gaps"] = { "A", nil, "B" },
      ["no names"] = { P = true },
    }) do
      helper.raises(function()
        logic.satisfy(given)
      end, fragment)
    end
    helper.raises(function()
      logic.entails("P", " ")
    end, "the query is empty")
    helper.raises(function()
      logic.entails("P", {})
    end, "the query is empty")
    helper.raises(function()
      logic.evaluate("Rain & Wet", { Rain = true, wet = true })
    end, "Wet must be true or false", 'Did you mean "wet"?')
  end)
end)

describe("a truth table", function()
  it("lists the rows from all false, with a column for each part", function()
    local truth = logic.truth_table("P & ~Q => R", { parts = true })
    assert.same({ "~Q", "P & ~Q", "P & ~Q => R" }, truth.columns)
    local row = { model = { P = true, Q = false, R = false }, values = { true, true, false }, holds = false }
    assert.same(row, truth.rows[5])
    assert.matches("\nT  F  F  T   T       F\n.*satisfiable: true in 7 of 8 rows", tostring(truth))
    assert.is_true(logic.truth_table("P | ~P").valid)
  end)

  it("agrees with brute force in each row, as does logic.evaluate", function()
    moonlab.seed(2)
    for case = 1, 40 do
      local texts, holds = random.several(random.sentence, 2, 4, 7)
      local truth = logic.truth_table(texts, { symbols = random.SYMBOLS, parts = case % 2 == 0 })
      assert.equal(random.count(7, holds), truth.models)
      for _, row in ipairs(truth.rows) do
        assert(row.holds == holds(row.model) and row.holds == logic.evaluate(texts, row.model))
      end
    end
  end)

  it("is refused when it is too large", function()
    helper.raises(function()
      logic.truth_table({ { 17 } })
    end, "17 symbols", "logic.satisfy")
    helper.raises(function()
      logic.entails({ { 41 } }, "1", { method = "table" })
    end, "41 symbols is too large")
  end)
end)

describe("conversion to clauses", function()
  it("takes the textbook's steps", function()
    assert.same({
      { rule = "given", sentence = "B <=> P | Q" },
      { rule = "replace <=>", sentence = "(B => P | Q) & (P | Q => B)" },
      { rule = "replace =>", sentence = "(~B | P | Q) & (~(P | Q) | B)" },
      { rule = "move ~ inwards", sentence = "(~B | P | Q) & ((~P & ~Q) | B)" },
      { rule = "distribute |, and tidy", sentence = "(~B | P | Q) & (~P | B) & (~Q | B)" },
    }, logic.cnf("B <=> P | Q"):steps())
    assert.same({ { "P", "Q" } }, logic.cnf({ "P | Q | P", "Q | P", "R | ~R" }):list())
    assert.same({ "true", "false" }, { tostring(logic.cnf("P => P")), tostring(logic.cnf("~true")) })
  end)

  it("keeps the meaning at every step; with auxiliary symbols, it keeps the models of the others", function()
    moonlab.seed(3)
    local with_auxiliaries = 0
    for _ = 1, 120 do
      local written, holds = random.sentence(4, 5)
      local clauses, short = logic.cnf(written), logic.cnf(written, { auxiliary = true })
      local forms = { clauses, clauses:list() }
      for _, step in ipairs(clauses:steps()) do
        forms[#forms + 1] = not step.sentence:find("…") and step.sentence or nil
      end
      for _, form in ipairs(forms) do
        assert.equal(0, random.count(5, function(model)
          return holds(model) ~= logic.evaluate(form, model)
        end), written)
      end
      local seen = moonlab.set()
      for model in logic.models({ short, "A | B | C | D | E | true" }) do
        assert(holds(model) and seen:add(model), written)
      end
      assert.equal(random.count(5, holds), #seen)
      with_auxiliaries = with_auxiliaries + (short.symbol_count > clauses.symbol_count and 1 or 0)
    end
    assert.is_true(with_auxiliaries > 10)
  end)

  it("grows linearly where only satisfiability is wanted", function()
    local terms, symbols = {}, {}
    for i = 1, 400 do
      terms[i], symbols[i] = ("(X%d & Y%d)"):format(i, i), "X" .. i
    end
    for _, written in ipairs({ table.concat(terms, " | "), table.concat(symbols, " <=> ") }) do
      helper.raises(function()
        logic.cnf(written)
      end, "too many clauses", "auxiliary = true")
      local short = logic.cnf(written, { auxiliary = true })
      assert.is_true(#short < 10 * 400)
      assert.is_true(logic.evaluate(written, logic.satisfy(short).model))
      assert.is_true(logic.evaluate(written, logic.satisfy(written, { method = "dpll" }).model))
      assert.matches("name parts", short:table())
      helper.raises(function()
        logic.entails("X1", short)
      end, "auxiliary symbols")
    end
  end)

  it("keeps apart the auxiliary symbols of two conversions", function()
    local rest = "(C & D & E) | (F & G & H)"
    local one, other = "(A & B & X) | " .. rest, "(~A & ~B & Y) | " .. rest
    local both = { logic.cnf(one, { auxiliary = true }), logic.cnf(other, { auxiliary = true }), "X & ~Y & ~C & F" }
    assert.is_true(logic.entails(both, "G & H").entailed)
    assert.equal("satisfiable", logic.satisfy({ both[1], logic.cnf("(~A & Y & Z) | (I & J & K) | (L & M & N)", {
      auxiliary = true,
    }), "~C & ~F" }).status)
  end)
end)

describe("a DIMACS file", function()
  local function read(source)
    return logic.read_dimacs(helper.file("a.cnf", source))
  end

  it("reads the same however it was saved", function()
    local plain = "c note\np cnf 4 2\n1 -3 0\n2 3 -1 0\n"
    for _, source in ipairs({
      plain,
      "\u{FEFF}" .. plain:gsub("\n", "\r\n"),
      (plain:gsub("\n", "\r")),
      "\xFF\xFE" .. plain:gsub(".", "%0\0"),
      "c caf\xE9\n\np  cnf\t4  2 \n 1\n-3 0 2 +3\nc more\n-1",
      plain .. "%\n0\n\n",
    }) do
      local clauses = read(source)
      assert.same({ 4, { { 1, -3 }, { 2, 3, -1 } } }, { clauses.symbol_count, clauses:list() })
    end
  end)

  it("gives a model with every symbol, and takes queries by number", function()
    local clauses = read("p cnf 3 2\n1 -2 0\n2 0\n")
    assert.same({ true, true, false }, logic.satisfy(clauses).model)
    assert.is_true(logic.entails(clauses, "1 & 2").entailed)
    assert.is_false(logic.entails(clauses, { { 3 } }).entailed)
    assert.equal("unsatisfiable", logic.satisfy(read("p cnf 1 1\n0\n")).status)
    assert.equal("satisfiable", logic.satisfy(read("p cnf 0 0\n")).status)
  end)

  it("is written with the symbols' names, and reads back", function()
    local path = helper.file("out.cnf", "")
    logic.cnf("Rain => Wet & Cold"):write(path)
    assert.equal("c 1 Rain\nc 2 Wet\nc 3 Cold\np cnf 3 2\n-1 2 0\n-1 3 0\n", files.read(path))
    assert.same({ { -1, 2 }, { -1, 3 } }, logic.read_dimacs(path):list())
  end)

  for source, fragments in pairs({
    [""] = { "line 1", "p cnf 3 2" },
    ["c\n1 2 0\n"] = { "line 2", "must come first" },
    ["p edge 3 2\n"] = { "line 1", "must come first" },
    ["p cnf 2 1\n1 3 0\n"] = { "line 2", "only 2 symbols" },
    ["p cnf 2 1\r\n\r\n1,2 0\r\n"] = { "line 3", '"1,2" is no literal' },
    ["c\np cnf 2 2\n1 2\n-1 0\n"] = { "line 2", "promises 2 clauses, but there are 1" },
    ["p cnf 99999999999999999999 1\n"] = { "at most 50000000 symbols" },
  }) do
    it("with a mistake gets its line: " .. table.concat(fragments, ", "), function()
      helper.raises(function()
        read(source)
      end, "a.cnf", table.unpack(fragments))
    end)
  end
end)
