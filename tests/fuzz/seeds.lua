-- For each parser, small inputs that it accepts. They are laid out as parsers.lua takes them.
local files = require("moonlab.support.files")
local json = require("moonlab.native.json")
local parsers = require("fuzz.parsers")
local messages = require("moonlab.process.message")

local M = {}

function M.csv()
  return {
    '\0name,size,class\r\n"a, ""b""",1.5,yes\r\nc,?,no\r\n',
    "\0\u{FEFF}sep=;\nprice;day;ok\n1.234,5;2020-01-02;TRUE\n7,25;2020-01-03;FALSE\n",
    "\0# note\n1 2.5e3  x\n3 -4 y\n5 NA e\u{301}\n",
    "\0a\tb\t\n50%\t$3\t\n7%\tinf\t\n",
    "\0# t u\n1 00123\n# again\n2 12345678901234567\n",
    "\0a\tb\nd\tc\nclass\tmeta\n'x, y'\t~\n",
    '\0"","1","2"\n"s1",0.4,nan\n"",,\n',
    "\1a|b\n1|2\n",
    '\2a;b\n"1,5";2\n',
    "\3title\nx y\n1 2\n",
    "\4a,b\n\xe9,-\n0,2\n",
    "\5\xff\xfea\0,\0b\0\n\0001\0,\0002\0",
    "\6a,b\n1,2\n3,4\n",
    "\0071,2,3\nx\n4,5,6\n",
  }
end

function M.arff()
  return {
    "r\n% note\n@attribute 'a b' {x, 'y z', \"w\\\"\"}\n@ATTRIBUTE n real\n@attribute s string\n"
      .. "@data\nx,1,'a\\n'\n?,?,b % c\n",
    "r\n@attribute a numeric\n@attribute b {0,1}\n@data\n{0 2.5, 1 1}\n{}\n1,0,{2}\n",
    "r\n@attribute a integer [0,9]\n@attribute d date 'yyyy-MM-dd'\n@data\n1\t2020-01-02\n",
    "r\n@attribute bag relational\n@attribute a real\n@end bag\n@data\n'1'\n",
  }
end

function M.xlsx()
  return {
    '\0<row r="2"><c r="B2" t="s"><v>0</v></c><c t="inlineStr"><is><t>b_x000A_c</t></is></c></row>'
      .. '<row><c r="B3" t="b"><v>1</v></c><c><f>1+1</f><v>2.5</v></c></row><pane ySplit="2" state="frozen"/>',
    "\1<si><r><t>a</t></r><rPh><t>b</t></rPh></si>",
    '\2<numFmts><numFmt numFmtId="164" formatCode="[h]:mm"/></numFmts><cellXfs><xf/><xf numFmtId="164"/></cellXfs>',
    '\3<workbookPr date1904="1"/>',
  }
end

function M.zip()
  local pack = require("moonlab.archive").pack
  local inner = pack({ { name = "é/a.lua", bytes = ("return 1\n"):rep(9), executable = true } })
  return { inner, pack({ { name = "a.zip", bytes = inner }, { name = "b", bytes = "" } }) }
end

function M.picture()
  local jpeg = files.read("tests/lua/data/fixtures/red.jpg")
  local exif = "Exif\0\0MM" .. (">I2I4I2I2I2I4I2I2I4"):pack(42, 8, 1, 274, 3, 1, 6, 0, 0)
  return { jpeg, "\xFF\xD8\xFF\xE1" .. (">I2"):pack(#exif + 2) .. exif .. jpeg:sub(3) }
end

function M.idx()
  local labels = "LABELS" .. (">I4I4"):pack(0x801, 2) .. "\3\7"
  return {
    (">I4I4I4I4"):pack(0x803, 2, 2, 2) .. "abcdefgh" .. labels,
    (">I4I4I4I4I4"):pack(0x804, 2, 1, 1, 3) .. "abcdef" .. labels,
  }
end

function M.map()
  return {
    "type octile\nheight 3\nwidth 4\nmap\n..@.\n.GT.\nS.W.\n",
    "version 1\n0\ta b.map\t4\t3\t0\t0\t1\t2\t2.41\n",
    "#####\n#S.3#\n# #G#\n#####\n",
    "  S█é\r\n  ..G\r\n",
    ". . . +1\n. # . -1\nS . . .\n",
  }
end

function M.colouring()
  return { "c a path\np edge 3 4\ne 1 2\ne 2 1\nn 1 5\ne 2 3\ne 3 3\n" }
end

function M.puzzle()
  return { "1 . | . 4\n. . | _ .\n----+----\n0 0 │ 2 .\n. . | . .", ("-"):rep(81), ("12 . "):rep(128), "TO + GO = OUT" }
end

function M.npy()
  local function file(descr, by_columns, shape, numbers)
    local header = ("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n"):format(descr, by_columns, shape)
    return "\x93NUMPY\1\0" .. ("<s2"):pack(header) .. numbers
  end
  return {
    file("<f8", "False", "", ("<d"):pack(0.1)),
    file("<f2", "True", "2, 1, 2", "\0\x3c\1\0\0\x7c\0\xfe"),
    file(">i4", "False", "2,", (">i4i4"):pack(-1, 7)),
    file("|b1", "False", "1, 3", "\1\0\1"),
  }
end

function M.bif()
  local variables = 'network "a b" { property x; }\nvariable A { type discrete [ 2 ] { yes, no }; }\n'
    .. 'variable "B" { type discrete[3] { >=7.5 "a b" c }; property "at = (1; 2)"; } // a note\n'
    .. "probability ( A ) { table 0.25, 7.5e-1; }\n"
  return {
    variables .. "probability ( B | A ) {\n (yes) 0.1, 0.2, 0.7;\n (no) 1, 0, 0;\n}\n",
    variables .. 'probability ( "B" "A" ) { table 0.1 1 0.2 0 0.7 0; }',
    variables .. "probability ( B | A ) { /* all */ default 0.333 0.333 0.333; }",
  }
end

function M.tsplib()
  local list = { "TYPE: TOUR\nDIMENSION: 3\nTOUR_SECTION\n1 3 2\n-1\nEOF\n" }
  for metric in ("EUC_2D CEIL_2D ATT MAN_2D MAX_2D GEO EUC_3D"):gmatch("%S+") do
    local text = "NAME: a\nTYPE: TSP\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: %s\nNODE_COORD_SECTION\n1 0 0\n2 3.5 4\nEOF\n"
    list[#list + 1] = text:format(metric)
  end
  for layout in ("FULL_MATRIX UPPER_ROW LOWER_DIAG_ROW"):gmatch("%S+") do
    local text = "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: %s\nEDGE_WEIGHT_SECTION\n0 5 0\n"
    list[#list + 1] = text:format(layout) .. "DISPLAY_DATA_SECTION\n1 0 0\n2 1 1\n"
  end
  return list
end

function M.sentences()
  return {
    "P & ~Q => R <=> (S | true)\n~(P[1,2] -> Pit(1, 2)) -- a note\n??P1,2 ∧ ¬x' → ⊥",
    "A\nB\nA & B => C\r\nC & D => A\nC => D??D & not E",
    "A <=> B <=> C <=> D <=> E <=> F\n(A & B & C) | (D & E & F) | (G & H & !I)??A or B",
  }
end

function M.dimacs()
  return { "c note\np cnf 4 3\n1 -3 0\n2 3 -1 0\n-4 0\n%\n0\n", "\u{FEFF}p cnf 2 4\r\n1 2 0 -1 2 0 1 -2 0\r\n-1 -2" }
end

function M.logic()
  return {
    "on(a,b). on(b,c). up(X,Y) :- on(X,Y). up(X,Y) :- on(X,Z), !, up(Z,Y). ??up(a,X), \\+ on(X,a)",
    ":- dynamic n/1. % note\n/* more */ ??assertz(n(1)), asserta((n(X) :- X = 2)), retract(n(Y)), findall(Z, n(Z), L)",
    "??X is 2 ** 3 mod 5 + abs(-1.5e2) / max(1, 0'a) - (7 // 2) * (1 << 3), (X > 1 -> write(X), nl ; fail)",
    "??T =.. [f, 'a b', \"text\", [1, 2 | R], {x}], functor(T, N, A), arg(1, T, B), "
      .. "copy_term(T, U), T \\== U, writeq(T)",
    '??atom_codes(A, [97]), atom_chars(abc, L), atom_length(A, N), number_codes(M, "12"), atom_concat(X, Y, ab)',
    "??between(1, 3, X), length(L, X), msort([b, a], S), setof(Y, member(Y, S), Z), call(append, S, Z, W)",
    "s --> [a], s. s --> []. ??phrase(s, [a])",
    ":- op(700, xfx, likes). a likes b. ??catch(throw(X likes Y), _, true), forall(a likes Z, atom(Z))",
    "loop(X) :- loop(f(X)). ??X = f(X), loop(X)",
  }
end

function M.model()
  local d, scratch = parsers.trips(), files.temporary_folder()
  local costs, steps = d:with_target("cost"), { steps = 1, hidden = 2, sequence = 2, batch = 1 }
  local pixels = data.load("digits"):head(4)
  local convolution = { neural.conv(1, 3, "relu"), neural.pool(3), neural.dropout(0.5), neural.dense(10, "softmax") }
  local list = {}
  local function save_tensors(_, path)
    tensor.save({ { tensor.ones({ 1, 2 }, { learn = true, name = "w" }) }, bias = tensor.new(1), size = 2 }, path)
  end
  for i, model in ipairs({
    { save = save_tensors },
    tree.c45(d, { min_leaf = 1 }),
    tree.cart(costs),
    tree.forest(d, { trees = 2 }),
    tree.adaboost(d, { trees = 2 }),
    tree.boost(d, { trees = 2, depth = 2, validation = d }),
    learn.linear(costs),
    learn.polynomial(costs, { degree = 2 }),
    learn.knn(d, { k = 2 }),
    learn.bayes(d),
    learn.majority(d),
    learn.multinomial(d),
    learn.multinomial(data.load("messages", { rows = 2 }), { tfidf = true, most = 3 }),
    learn.chain({ learn.fill, learn.scale, learn.bayes })(d),
    learn.ngram("abab", { order = 3 }),
    learn.kmeans(d, { k = 2 }),
    learn.logistic(d),
    learn.svm(d),
    learn.pca(d),
    learn.mixture(d, { k = 2 }),
    learn.hierarchy(d),
    neural.train(d, { layers = { neural.dense(2, "tanh"), neural.dense(3, "softmax") }, epochs = 1 }),
    neural.train(costs, { layers = { neural.dense(1) }, epochs = 1 }),
    neural.text("abab", { cell = "transformer", steps = 1, hidden = 2, heads = 1, blocks = 1, sequence = 2 }),
    neural.train(pixels, { layers = convolution, epochs = 1 }),
    neural.net({ inputs = 2, layers = { neural.dense(1, "sigmoid") } }),
    neural.unit({ weights = { 1, 1 }, threshold = 1.5 }),
    neural.from_truth({ 0, 1, 1, 0 }),
    neural.perceptron(d, { epochs = 2 }),
    neural.hopfield({ { 1, 0 }, { 1, 1 } }),
    neural.som(d, { width = 2, height = 1, epochs = 1 }),
    neural.compete(d, { units = 2, epochs = 1 }),
    neural.text("abababab", { steps = 1, hidden = 2, sequence = 2, batch = 1, embedding = 2 }),
    neural.sequence({ "a", "b", "a", "b", "a", "b" }, steps),
    neural.sequence({ 0.5, 1.5, 0.25, 1.5, 0.5, 1.25 }, steps),
  }) do
    model:save(scratch.path .. "/model")
    local bytes = files.read(scratch.path .. "/model")
    local size, _, at = ("<I8I8"):unpack(bytes, 21)
    list[i] = bytes:sub(at, at + size - 1) .. "\0" .. bytes:sub(at + size, -5)
    list[0] = bytes:sub(1, -5)
  end
  return table.move(list, 0, #list, 1, {})
end

function M.sweep()
  local manifest = json.encode({ format = "moonlab sweep", version = 1, script = "a.lua", sources = { a = "0" } })
  local function line(seed, parameters, results, problem)
    local status = problem and "failed" or "ok"
    return json.encode({
      seed = seed,
      seconds = 0.5,
      status = status,
      error = problem,
      parameters = parameters,
      results = results,
    })
  end
  return {
    table.concat(
      { manifest, line(1, { n = 1 }, { a = 2 }), line(2, { n = 1 }, { a = 3 }), line(1, { n = 8 }, { a = 1 }) },
      "\n"
    ),
    table.concat(
      { manifest, line(1, { n = { 1, 2 }, m = "x" }, { curve = { 1, 2.5 }, won = true, word = "é" }) },
      "\n"
    ),
    table.concat(
      { manifest, line(1, { n = "a" }, { a = 1 }, "it broke"), line(1, { n = false }, { a = math.huge }) },
      "\n"
    ),
  }
end

function M.gradebook()
  return {
    '\u{FEFF}Identifier,"Full name",Status,Group,Grade,"Maximum Grade"\n"Participant 11",S1,late,Team A,,100.00\n',
    'ID;Name;Status;Bewertung;Bestwertung\nTeilnehmer/in11;"S ""1""";-;2,50;10,00',
    'Student,ID,Section,Week 3 (72)\r\n    Points Possible,,,20.00\r\n"One, S",11,AI,\r\nS2,12,AI,EX\r\n',
  }
end

function M.grader()
  local said, cycle = {}, { 1.5, "text", [true] = {} }
  cycle.self = cycle
  local link = require("moonlab.grade.link").new({
    is_student = true,
    send = function(bytes)
      said[#said + 1] = bytes
    end,
  })
  link:send("return", false, cycle, nil, 7)
  link:send("return", { { 2 } }, M.grader, parsers.trips(), setmetatable({}, { __call = print }))
  link:send("error", "a.lua:1: it broke")
  local ours = {
    origin = function()
      return 1
    end,
  }
  for _, verb in ipairs({ "call", "index" }) do
    said[#said + 1] = messages.encode(table.pack(verb, print, "predict"), ours) .. "NEXT" .. said[1]
  end
  return said
end

return M
