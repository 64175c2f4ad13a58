local core = require("moonlab.native.core")
local helper = require("support.helper")
local logic = require("moonlab.logic")

local function refuses(program, goal, ...)
  helper.raises(function() logic.program(program):solve(goal, { megabytes = 16 }) end, ...)
end

describe("logic", function()
  local blocks, empty = logic.load("blocks"), logic.program("")

  it("proves that a is above c", function()
    assert.equal(
      "above(a,c)   [rule, line 5]\n├─ on(a,b)   [fact, line 2]\n"
        .. "└─ above(b,c)   [rule, line 4]\n   └─ on(b,c)   [fact, line 3]",
      tostring(blocks:proof("above(a, c)"))
    )
    assert.is_nil((blocks:proof("above(c, a)")))
    local proof = blocks:proof("clear(X), member(X, [b, a])")
    assert.same({ "query", "a", "negation" }, { proof.by, proof.answer.X, proof.children[1].children[2].by })
    assert.same({ goal = "member(a,[b,a])", by = "built-in", children = {} }, proof.children[2])
  end)

  it("moves 20 discs in 1,048,575 moves", function()
    assert.equal(1048575, logic.load("hanoi"):ask("hanoi(20, _Moves), length(_Moves, N)").N)
  end)

  it("traces each port", function()
    local ports = {}
    for i, event in ipairs(blocks:solve("on(X, Y), Y = c", { trace = true }).trace) do
      ports[i] = event.kind .. " " .. event.goal
    end
    assert.same({ "call on(X,Y)", "match on(a,b)", "exit on(a,b)", "call b=c", "fail b=c", "redo on(a,b)",
      "match on(b,c)", "exit on(b,c)", "call c=c", "exit c=c" }, ports)
  end)

  it("gives and takes Lua values", function()
    local answer = empty:ask("X = f(a, [1, 2.5|T], [])")
    assert.same({ name = "f", "a", { 1, 2.5, tail = { name = "T" } }, {} }, answer.X)
    assert.equal("X = f(a,[1,2.5|T],[])", tostring(answer))
    assert.equal("a'). b(", empty:ask("X = Y", { with = { Y = "a'). b(" } }).X)
    helper.raises(function() empty:ask("X = 1", { with = { x = 1 } }) end, 'Did you mean "X"')
    local loop = {}
    loop[1] = loop
    helper.raises(function() empty:ask("X = 1", { with = { X = loop } }) end, "cyclic")
  end)

  it("reads back any term that it writes", function()
    local random = core.generator(1)
    local names = { "-", "+", "\\+", ",", ":-", "is", "f", "A b", "", "{}", "^", "=", ";", "é", "\n", "|", "." }
    local function term(depth)
      local kind, name = random(depth > 0 and 7 or 3), names[random(#names)]
      return kind == 1 and name or kind == 2 and random(-3, 3)
        or kind == 3 and (random() - 0.5) * 10.0 ^ random(-20, 20)
        or kind == 4 and { term(depth - 1) } or kind == 5 and logic.term(name, term(depth - 1))
        or logic.term(name, term(depth - 1), term(depth - 1))
    end
    for _ = 1, 2000 do
      local value = term(3)
      local shown = empty:show(value)
      assert.same(value, empty:ask("X = (" .. shown .. " )").X, shown)
    end
  end)

  it("recurs deeply, and loops in constant memory", function()
    local kb = logic.program([[
      nest(0, z) :- !.  nest(N, f(T, x)) :- M is N - 1, nest(M, T).
      size(z, 0).  size(f(T, _), N) :- size(T, M), N is M + 1.
      count(0) :- !.  count(N) :- retract(at(_)), assertz(at(N)), M is N - 1, count(M).  at(0). ]])
    local answer = kb:ask("nest(100000, T), copy_term(T, _U), T == _U, size(T, N)")
    assert.equal(100000, answer.N)
    assert.truthy(kb:ask("T = " .. tostring(answer.T), { with = { T = answer.T } }))
    assert.equal(1, kb:ask("count(100000), at(X)", { megabytes = 2 }).X)
  end)

  it("explains searches with no end", function()
    refuses("a(X, Y) :- a(X, Z), on(Z, Y).", "a(b, X)", "left recursion", "goal: a(b,_", "line 1")
    refuses("on(a, b). a(X, Y) :- on(X, Y). a(X, Y) :- a(X, Z), on(Z, Y).", "a(a, X)", "left recursion")
    refuses("e(a, b). e(b, a). p(X, X). p(X, Z) :- e(X, Y), p(Y, Z).", "p(a, c)", "a cycle in the facts")
    local uses = { "true", "Y = [a|Y], X = Y", "length(X, _)", "assertz(p(X))", "write(X)", "Z = Z + 1, _ is Z" }
    for _, use in ipairs(uses) do
      refuses("", "X = [a|X], " .. use, "cyclic")
    end
    assert.equal("seconds", empty:solve("repeat, fail", { seconds = 0.01 }).reason)
    assert.equal("inferences", empty:solve("repeat", { max_inferences = 50 }).reason)
    assert.equal(3, #empty:solve("length(L, N)", { limit = 3 }).answers)
  end)

  it("counts its way round a cyclic list, and can be stopped there", function()
    assert.equal("b", empty:ask("_L = [a, b | _L], nth1(10000, _L, X)").X)
    assert.equal("inferences", empty:solve("_L = [a | _L], nth1(999999999999, _L, X)", { max_inferences = 99 }).reason)
  end)

  it("keeps the answers that it found before memory ran out", function()
    local kb = logic.program("p(1). p(2). p(X) :- up(X). up(X) :- up(s(X)), true.")
    local result = kb:solve("p(X)", { megabytes = 16 })
    assert.same({ "limit", "memory", { { X = 1 }, { X = 2 } } }, { result.status, result.reason, result.answers })
    assert.matches("recursion with no end", tostring(result))
    helper.raises(function() kb:ask("up(z)", { megabytes = 16 }) end, "16 MB", "recursion with no end", "line 1")
  end)

  it("lets a generator that comes back to itself go on while it finds new answers", function()
    local kb = logic.program([[
      nat(0).  nat(N) :- nat(M), N is M + 1.
      even(0).  even(N) :- odd(M), N is M + 1.  odd(N) :- even(M), N is M + 1.
      retry :- random(10000) =:= 0, !.  retry :- retry. ]])
    assert.equal(5001, kb:ask("nat(X), X > 5000").X)
    assert.equal(4402, kb:ask("even(X), X > 4400").X)
    assert.truthy(kb:ask("forall(between(1, 10, _), retry)", { seed = 1 }))
  end)

  it("reports a circle that only repeats its answers, or whose answers run out late", function()
    refuses("e(a, b). e(b, a). p(X, Y) :- e(X, Y). p(X, Z) :- e(X, Y), p(Y, Z).", "p(a, X), fail", "circle")
    refuses("m(a, b). m(X, Y) :- m(Y, X).", "findall(X, m(X, _), L)", "circle")
    refuses("p(0). p(N) :- p(M), M < 400, N is M + 1.", "p(X), fail", "left recursion")
    refuses("e --> [n]. e --> e, [+], [n].", "catch(phrase(e, [n, +]), _, true)", "left recursion")
  end)

  it("runs a module's directives, and its initialization once all is read", function()
    local printed = {}
    local kb = logic.program([[#!/usr/bin/env swipl
      :- module(m, [main/0, op(700, xfx, likes)]).
      :- initialization(main).
      :- set_prolog_flag(verbose, silent).
      :- write(first).
      main :- sam likes X, write(X), halt, write(never).
      sam likes tea. ]], { output = function(text) table.insert(printed, text) end })
    assert.same({ "first", "tea" }, printed)
    assert.same({ "likes/2", "main/0" }, kb:add("", { output = error }):predicates())
    assert.is_nil(logic.program(":- set_prolog_flag(unknown, fail)."):ask("absent"))
    refuses(":- initialization(fail).", "true", "directive")
    refuses(":- set_prolog_flag(prefer_rationals, true).", "true", "flag")
    refuses(":- table fib/2.", "true", "no tabling")
  end)

  it("lets a program define what the library has, and keeps that from other programs", function()
    local kb = logic.program(":- op(700, xfx, has). catch(fish, net, boat). atom_length(a, long). format(a4, paper).")
    local answer = kb:ask("catch(A, _, _), atom_length(a, B), format(C, _), sub_atom(abc, 1, 1, _, D)")
    assert.same({ A = "fish", B = "long", C = "a4", D = "b" }, answer)
    assert.equal("X = 1, Y = has(a,b)", tostring(logic.program(""):ask("atom_length(a, X), Y = has(a, b)")))
  end)

  it("draws random numbers by the program's seed, or by its own", function()
    local goal = "random(F), random_between(1, 6, D), numlist(1, 20, _L), random_permutation(_L, P), msort(P, _L)"
    local function draw(seed, options)
      moonlab.seed(seed)
      return tostring(empty:ask(goal, options))
    end
    assert.equal(draw(1), draw(1))
    assert.are_not.equal(draw(1), draw(2))
    assert.equal(draw(1, { seed = 7 }), draw(2, { seed = 7 }))
    assert.same({ 1, 2, 3 }, empty:ask("setof(_X, _I^(between(1, 99, _I), random_between(1, 3, _X)), L)").L)
  end)

  it("keeps the clauses that a waiting question has yet to see", function()
    local kb = logic.program(":- forall(between(1, 200, I), (K is I mod 2, assertz(p(I, K)))).")
    local seen = 0
    for answer in kb:query("p(I, 1)") do
      seen = seen + 1
      assert.equal(2 * seen - 1, answer.I)
      kb:ask("retractall(p(_, _)), forall(between(1, 30, _), assertz(p(0, 1))), p(0, 1)")
    end
    assert.equal(100, seen)
  end)

  it("takes math.huge for its caps", function()
    local caps = { limit = math.huge, max_inferences = math.huge, megabytes = math.huge, seconds = math.huge }
    assert.equal("solved", blocks:solve("above(a, X)", caps).status)
  end)

  it("explains mistakes", function()
    refuses("on(a, b).\non(b, c)\non(c, d).", "true", "line 2, column 9", "full stop")
    refuses("città(a b).", "true", "line 1, column 9", "expected a comma or )")
    refuses("p(X) :- X <= 3.", "true", "=<")
    refuses("On(a).", "true", "lower case")
    refuses("p(\xE8).", "true", "UTF-8")
    refuses("\nX is Y.", "true", "is/2 is built in", "line 2")
    refuses("p :- true.\nwrite(done).", "true", "write/1 is built in", "line 2")
    refuses("parent(a, b).", "parnet(a, X)", "no predicate parnet/2", 'Did you mean "parent"')
    refuses("parent(a, b).", "parent(a)", "There is parent/2")
    refuses("p(X) :- X > 1.", "p(_)", "no value yet", "line 1")
    refuses("", "X is 2 ** 64", "64-bit")
    refuses("", "assertz((p(X, Y) :- 1))", "a goal in the body", "goal: assertz((p(X,Y):-1))")
    refuses("", "X is 1 / 0", "division by zero")
    refuses("\np(X) :- atom_concat(X, _, _).", "p(a)", "no value yet", "goal: atom_concat(a,", "line 2")
    refuses("", "catch(throw(oops), other, true)", "threw oops")
    refuses("", "catch(nowhere, _, true), format('~w')", "too few arguments")
  end)

  it("reads a file as Windows saves it", function()
    assert.equal(2, logic.read(helper.file("a.pl", "\u{FEFF}% one\r\np(1).\r\n")):proof("p(X)").line)
  end)

  it("reads the quotes of a word processor, and keeps those inside plain ones", function()
    local kb = logic.read(helper.file("b.pl", "p(‘New York’, “it’s”, 'l’eau')."))
    assert.same({ A = "New York", B = "it’s", C = "l’eau" }, kb:ask("p(A, B, C)"))
  end)

  it("survives a callback that fails or comes back in", function()
    local kb, again = logic.program("p(1). p(2)."), nil
    helper.raises(function() kb:ask("write(a)", { output = function() error("full") end }) end, "full")
    again = kb:query("write(a)", { output = function() again() end })
    helper.raises(again, "busy")
    assert.equal(2, #kb:solve("p(X), write(X)", { output = function() kb:ask("retractall(p(_))") end }).answers)
  end)

  it("survives each failed allocation", function()
    local kb = logic.program("p(1). p(2). p(3). p(4). p(5). p(6). p(7). p(8). p(9).")
    helper.fail_each_allocation(function()
      return tostring(kb:solve("findall(f(X), p(X), L), msort(L, S), p(3)", { proofs = true, trace = true }))
    end)
    helper.fail_each_allocation(function()
      return kb:ask("dif(X, a), catch(term_to_atom(_, 'f('), _, true), format(atom(X), '~w~t~9|', [b])")
    end)
    helper.fail_each_allocation(function() logic.load("blocks") end)
    helper.fail_each_allocation(function()
      local changing = logic.program("q(1). q(2). q(3). q(4). q(5). q(6). q(7). q(8). q(9). s --> [a].")
      local goal = "q(5), assertz(q(X)), retract(q(2)), memberchk(f(Y), [g, f(1)]), numlist(1, 30000, _)"
      return changing:show(changing:ask(goal, { with = { X = { 1, logic.term("f", "a") } } }).X)
    end)
  end)

  it("runs in stock Lua", function()
    assert.equal("X = b\n", helper.stock_lua('print(require("moonlab").logic.load("blocks"):ask("above(a, X)"))'))
  end)
end)
