% The built-in predicates, at their edges and when they are misused.

%% what older textbooks and tutorials use
%? partition([X, O]>>compare(O, X, 2), [3, 1, 2, 0], Less, Equal, Greater)
%? aggregate_all(count, _X, member(_X, [a, b, a]), N), aggregate_all(sum(_Y), _Y, member(_Y, [1, 2, 1]), S)
%? sub_term(X, f(a, g(b)))
%? with_output_to(atom(A), (put(104), put(i), display(1 + a * b))), ttyflush
%? member(C, ['.', ?, a, '\n']), member(T, [period, newline]), char_type(C, T)

%% text in every mode
%? atom_concat(a, b, ac)
%? atom_concat(1, 2, 12), atom_concat(X, 2, 12), atom_concat(1.5, a, Y)
%? atom_chars(X, [a|_])
%? atom_chars(X, [a, _])
%? atom_chars(X, [ab])
%? atom_chars(12, L), atom_codes(abc, [0'a|T]), atom_chars(X, ['1']), atom(X)
%? atom_length(f(x), N)
%? atom_length(abc, a)
%? atom_length(123, N), atom_length('', M)
%? number_codes(X, " 12"), number_chars(Y, ['0', x, f]), atom_number('-3.5', Z)
%? number_codes(X, "3x")
%? atom_number(abc, X)
%? atom_to_term('foo(X, Y, X)', T, B)
%? term_to_atom(f('A b', [1, 2], 1 + 2), A), term_to_atom(T, 'g(X, Y, X)'), term_string(U, "1 + 2")
%? catch(term_to_atom(_, 'f('), error(syntax_error(_), _), X = refused)
%? sub_atom(hello, B, 2, A, S)
%? sub_atom(abracadabra, B, _, A, abra)
%? atomic_list_concat([a, B], '-', 'a-b'), atomic_list_concat(L, ', ', 'x, y, z'), atomic_list_concat([1, 2.5, "s"], X)
%? split_string("/home/  jan//nice/path", "/", "", L), split_string("SWI-Prolog, 7.0", ",", " ", M)
%? split_string("  a  b   c ", " ", " ", L), split_string("//a//b//", "/", "/", M), split_string(" a b ", "", " ", N)
%? string_upper("città", U), string_lower("ŁÓDŹ", L), string_code(1, "abc", C), number_string(N, "42")
%? name(X, `12`), name(Y, `ab`), text_to_string(hello, S), string_to_atom("a b", A)
%? member(C, [a, 'Z', '7', '_', ' ', '.', é]), findall(_T, (member(_T, [alpha, alnum, digit, csym, csymf, space, white, punct, upper, lower, graph]), char_type(C, _T)), Ts)
%? char_type('7', digit(W)), char_type('A', upper(L)), char_type(a, lower(U)), char_type(X, digit(3)), code_type(0'a, lower(V))
%? member(C, [a, 'A']), char_type(C, to_lower(L)), char_type(C, to_upper(U))
%? char_type(X, to_lower(a))
%? char_type(X, to_upper('A'))
%? char_type(X, upper(a)), upcase_atom('hello world', Y)

%% all answers
r(A, _, A). r(_, A, A). r(A, _, A).
age(ann, 11). age(bob, 7). age(cy, 11).
%? aggregate_all(count, bagof(n, r(_X, _Y, _Z), _), N)
%? bagof(_N, age(_N, A), L)
%? setof(_A-_Ns, setof(_N, age(_N, _A), _Ns), L)
%? bagof(_N, age(_N, 3), L)
%? aggregate_all(max(_A, _N), age(_N, _A), M), aggregate_all(min(_A, _N), age(_N, _A), K), aggregate_all(sum(_A), age(_, _A), S)
%? aggregate_all(max(_A * 2), age(_, _A), K), aggregate_all(set(_A), age(_, _A), S)
%? aggregate_all(max(_A), fail, M)
%? aggregate(count, _N^age(_N, A), C)
%? findall(_N, age(_N, _), L, T)
%? findall(_X, _, L)
%? limit(2, between(1, inf, X)), call_nth(member(Y, [a, b, c]), 2)

%% cuts and goals that are variables
%? findall(_Y, (_G = !, member(_Y, [1, 2, 3]), _G), L)
%? G = !, member(Y, [1, 2, 3]), G
%? G = !, call((member(Y, [1, 2, 3]), G))
%? \+ (_G = !, member(_Y, [1, 2]), _G, _Y = 2)
%? call((fail, 1))
%? call(1)
%? member(X, [1, 2, 3]) *-> X > 1 ; X = none
%? fail *-> X = some ; X = none
%? member(X, [1, 2]), ( member(Y, [a, b]) *-> ! ; true )
%? ( X = 1 | X = 2 ), lists:append([X], [], L)
%? maplist([_X, _Y]>>(_Y is _X * 2), [1, 2], L), foldl([_A, _B, _C]>>(_C is _A + _B), L, 0, S)

%% catch and throw
t(1). t(2). t(3).
deep(0) :- throw(bottom).
deep(N) :- N > 0, M is N - 1, deep(M), true.
%? catch(throw(oops(1)), oops(X), true)
%? catch(catch(throw(a), b, X = inner), a, X = outer)
%? catch(t(X), _, true)
%? catch(t(X), _, X = caught), X > 1, throw(after(X))
%? catch((t(X), X > 1, throw(found(X))), found(Y), true)
%? findall(_X, catch((t(_X), ( _X =:= 3 -> findall(_, (t(_), throw(e)), _) ; true )), e, _X = e), L)
%? catch(deep(20000), B, true)
%? catch(\+ throw(a), a, X = 1), catch(forall(t(_), throw(b)), b, Y = 2)
%? t(X), catch(!, _, true)
%? catch(throw(a), a, throw(b))
%? catch(with_output_to(atom(_), (write(lost), throw(a))), a, write(kept))
%? throw(_)
%? catch(nowhere(1), error(E, _), true)

%% errors as terms
%? X is Y + 1
%? X is foo + 1
%? X is foo(1)
%? X is 1 / 0
%? X is 1 mod 0
%? X is 1.5 mod 2
%? X is sqrt(-1)
%? X is 0 / 0.0
%? 1 < a
%? functor(T, N, 2)
%? functor(T, f(a), 1)
%? arg(x, f(a), A)
%? arg(1, atom, A)
%? X =.. Y
%? X =.. [f|_]
%? length(L, -1)
%? length(a, N)
%? length([a], x)
%? between(1, a, X)
%? between(1, 3, a)
%? succ(a, X)
%? succ(-1, X)
%? succ(X, 0)
%? msort(a, L)
%? sort([b|_], L)
%? keysort([a], L)
%? nth0(a, [x], E)
%? numlist(1, a, L)
%? compare(less, 1, 2)
%? assertz(_)
%? assertz((foo :- 1))
%? assertz(atom(_))
%? clause(_, B)
%? clause(atom(_), B)
%? op(1300, xfx, foo)
%? must_be(positive_integer, 0)
%? nb_getval(nothing, V)
%? get_assoc(a, b, V)
%? phrase(a, b)

%% the occurs check
same(X, X).
%? unify_with_occurs_check(f(X, Y, X), f(g(X), g(Y), Y))
%? unify_with_occurs_check(f(X, Y), f(Y, g(a)))
%? set_prolog_flag(occurs_check, true), \+ _X = f(_X), \+ same(_Y, g(_Y)), same(Z, a), set_prolog_flag(occurs_check, false)

%% goals that wait
different([]).
different([H|T]) :- maplist(dif(H), T), different(T).
waste(0) :- !.
waste(N) :- M is N - 1, waste(M).
%? dif(X, a), member(X, [a, b])
%? dif(X, Y), X = Y
%? dif(f(X, Y), f(1, 2)), X = 1, member(Y, [2, 3])
%? dif(_X, a), _X \= a
%? dif(X, a), ( X = a -> Y = same ; X = b, Y = other )
%? length(L, 3), different(L), waste(100000), maplist(between(1, 3), L)
%? findall(_X-_Y, (dif(_X, _Y), dif(_Y, a)), [A-B]), member(A, [a, b]), member(B, [a, b, c])
%? dif(_X, _Y), dif(_Y, a), copy_term(_X-_Y, A-B), member(A, [a, b]), member(B, [a, b])
%? freeze(X, write(woken(X))), write(first), X = 1

%% output
%? format("~a~t~10|~w~n~t~w~10|~w~n~t~w~t~11|~w~n", [ab, c, d, e, f, g])
%? format("~w~t~8+~w~t~8+~w~n~`-t~30|~n", [a, b, c])
%? format("~d ~2d ~D ~2d ~8r ~16R ~c~c ~3c~n", [-12, 1234, 1234567, 5, 64, 255, 104, 105, 0'x])
%? format("~4f ~0f ~e ~g ~10f ~i~s ~p ~~ ~*c~n", [3.14159, 2.7, 1.5, 0.25, 1, skipped, `codes`, 'A', 3, 0'*])
%? write(abc), format("~t~w~6+~w~t~2+~w~3+|~n", [x, long, y])
%? format("~w", hello), format("~N"), format("~N~w~n", [[a]]), format(atom(A), "~w-~w", [1, 2])
%? catch(format("~w", []), error(format(_), _), true) -> nl
%? with_output_to(string(S), (write(a), with_output_to(codes(C), write(b)), tab(2), write(c)))
%? print('A'), write_canonical([a, 'B', 1 + 2, _X, _Y, _X]), write_term('a b' + [1, 2], [quoted(true)]), put_char(x), nl
%? member(T, [- 1, - (1), -(-(1)), 1 - (-1), -(a), -(-a), \+ a, 1 * (2 + 3), -(3) * 2, f(:-, (a, b)), [a = b, (c :- d)], 2 ** -1, a:b:c, (a ; b -> c), 1.0e10, 'it''s', {a}, a = \+, - (a + b), 1 - 2 - 3, a is b, f(;)])

%% listing
:- dynamic fact/2, none/0.
fact(a, [1, 2]). fact('B c', f(X, _, X)).
rule(X, Y) :- fact(X, Z), \+ none, ( Z = [] -> Y = 0 ; Z = [_] -> Y = 1, true ; Y is X + 1 ), \+ ( none, fact(_, _) ), !.
%? listing(fact/2), listing(none)
%? portray_clause((rule(_X, _Y) :- fact(_X, _Z), \+ none, ( _Z = [] -> _Y = 0 ; _Z = [_] -> _Y = 1, true ; _Y is _X + 1 ), \+ ( none, fact(_, _) ), !))
%? current_predicate(fact/N), predicate_property(fact(_, _), number_of_clauses(C)), predicate_property(_ is _, built_in)
%? current_op(P, T, mod)

%% lists and collections
by_length(O, A, B) :- atom_length(A, X), atom_length(B, Y), compare(O, X, Y).
put(K, A, B) :- put_assoc(K, A, K, B).
%? predsort(by_length, [ccc, a, bb, dd, e], L)
%? nth0(I, [a, b], X, R)
%? nth1(2, L, x, [a, b])
%? msort([a, b, a], _S), clumped(_S, C), group_pairs_by_key([a-1, a-2, b-3], G), transpose_pairs([a-2, b-1], T)
%? ord_union([a, c], [b, c], U), ord_subtract(U, [b], S), ord_intersection(U, [c, d], I), ord_add_element(S, b, A), ord_subset(S, U), ord_memberchk(c, U)
%? list_to_assoc([b-1, a-2], _A), put_assoc(c, _A, 3, _B), del_assoc(a, _B, V, _C), assoc_to_list(_C, L), max_assoc(_B, K, _), gen_assoc(G, _C, _)
%? findall(_K, (between(1, 100, _I), _K is _I * 37 mod 101), _Ks), empty_assoc(_E), foldl(put, _Ks, _E, _A), del_min_assoc(_A, M, _, _B), del_assoc(50, _B, _, _C), assoc_to_keys(_C, L)
%? nb_setval(k, f(1)), ( nb_setval(k, f(2)), fail ; nb_getval(k, V) ), flag(n, A, A + 1), flag(n, B, B), gensym(g, G)
%? sumlist([1, 2.5], S), max_member(M, [a, f(x), 3]), last([1, 2], L), exclude(==(a), [a, b], E), append([[a], [b]], A), sum_list([], Z)
%? member(E, [truncate(2.7), float_integer_part(2.5), copysign(2.0, -1), msb(9), atan(1, 1), cosh(0), max(1, 1.0), min(1, 1.0), min(2, 1.5), 7 rem -2, 2 ** 3.0, 2 ^ 3]), X is E

%% directives
:- set_prolog_flag(double_quotes, codes).
codes("ab").
:- set_prolog_flag(double_quotes, chars).
chars("ab").
:- set_prolog_flag(double_quotes, atom).
:- use_module(library(lists)).
:- use_module(library(apply), [maplist/3]).
:- ensure_loaded(library(lists)).
:- discontiguous a/1.
:- dynamic([b/1, c//0]).
:- op(700, xfx, [likes, hates]).
a(sam likes tea).
%? codes(A), chars(B), a(C), \+ b(_), \+ c(_, _)
