% Exercises as a first course in Prolog sets them.

%% natural numbers, counted from the left
nat(0).
nat(N) :- nat(M), N is M + 1.
%? once((nat(X), X > 100))

%% Peano arithmetic
add(0, Y, Y).
add(s(X), Y, s(Z)) :- add(X, Y, Z).
times(0, _, 0).
times(s(X), Y, Z) :- times(X, Y, W), add(W, Y, Z).
%? add(X, Y, s(s(0)))
%? times(s(s(0)), s(s(s(0))), Z)

%% siblings with dif
parent(p1, c1). parent(p1, c2). parent(p2, c2). parent(p2, c3).
sibling(X, Y) :- dif(X, Y), parent(P, X), parent(P, Y).
%? sibling(X, Y)
%? setof(_Y, sibling(X, _Y), L)

%% palindromes
palindrome(W) :- downcase_atom(W, D), atom_chars(D, All), include([C]>>char_type(C, alpha), All, Cs), reverse(Cs, Cs).
%? member(W, ['Never odd or even', prolog]), palindrome(W)

%% run-length coding
encode([], []).
encode([X|Xs], [N-X|T]) :- run(X, Xs, 1, N, R), encode(R, T).
run(X, [X|Xs], A, N, R) :- !, B is A + 1, run(X, Xs, B, N, R).
run(_, R, N, N, R).
decode(Ps, L) :- findall(X, (member(N-X, Ps), between(1, N, _)), L).
%? encode([a, a, b, c, c, c], E), decode(E, D)

%% Caesar's cipher
shift_code(K, C, D) :- ( code_type(C, lower) -> D is (C - 0'a + K) mod 26 + 0'a ; D = C ).
caesar(K, A, B) :- atom_codes(A, Cs), maplist(shift_code(K), Cs, Ds), atom_codes(B, Ds).
%? caesar(3, 'attack at dawn', X), caesar(-3, X, Y)

%% counting words
counts(Text, Counts) :- split_string(Text, " ", ".,", Ws), maplist(string_lower, Ws, Ls), msort(Ls, S), clumped(S, Ps), sort(2, @>=, Ps, Counts).
%? counts("The cat saw the dog, and the dog ran.", C)

%% Fibonacci with a memory
:- dynamic fib/2.
fib(0, 0) :- !.
fib(1, 1) :- !.
fib(N, F) :- A is N - 1, B is N - 2, fib(A, X), fib(B, Y), F is X + Y, asserta((fib(N, F) :- !)).
%? fib(80, F)

%% the sieve
sieve([], []).
sieve([P|Xs], [P|Ps]) :- exclude(divides(P), Xs, Ys), sieve(Ys, Ps).
divides(P, X) :- X mod P =:= 0.
%? numlist(2, 60, _L), sieve(_L, Ps)

%% digits of a number
digits(N, Ds) :- number_chars(N, Cs), maplist(atom_number, Cs, Ds).
cube_sum(D, A, B) :- B is A + D ^ 3.
%? between(100, 999, N), digits(N, Ds), foldl(cube_sum, Ds, 0, N)

%% a binary search tree
insert(X, nil, t(nil, X, nil)).
insert(X, t(L, Y, R), T) :- compare(O, X, Y), insert(O, X, L, Y, R, T).
insert(<, X, L, Y, R, t(M, Y, R)) :- insert(X, L, M).
insert(=, _, L, Y, R, t(L, Y, R)).
insert(>, X, L, Y, R, t(L, Y, M)) :- insert(X, R, M).
walk(nil) --> [].
walk(t(L, X, R)) --> walk(L), [X], walk(R).
%? foldl(insert, [5, 2, 8, 2, 1], nil, T), phrase(walk(T), L)

%% a grammar with strings
s --> "a", s.
s --> "".
ab --> "a", ( ab | [] ), "b".
%? phrase(s, `aaa`)
%? length(L, 4), phrase(ab, L)
%? phrase(("a", s), `aab`, Rest)

%% a calculator
expr(V) --> term(T), rest(T, V).
rest(A, V) --> "+", !, term(T), { B is A + T }, rest(B, V).
rest(V, V) --> [].
term(V) --> factor(F), ( "*" -> term(T), { V is F * T } ; { V = F } ).
factor(V) --> "(", !, expr(V), ")".
factor(V) --> digits(Ds), { number_codes(V, Ds) }.
digits([D|Ds]) --> [D], { code_type(D, digit) }, ( digits(Ds) -> [] ; { Ds = [] } ).
%? string_codes("2*(3+14)+1", _Cs), phrase(expr(V), _Cs)

%% pushback and lookahead
peek(X), [X] --> [X].
swap, "b" --> "a".
state(A, B), [B] --> [A].
leaves(nil) --> state(A, B), { B is A + 1 }.
leaves(t(L, R)) --> leaves(L), leaves(R).
word --> \+ [stop], [_].
twice(G) --> call(G), G.
%? phrase(peek(X), [a, b], R)
%? phrase(swap, `ac`, R)
%? phrase(leaves(t(nil, t(nil, nil))), [0], [N])
%? member(W, [go, stop]), phrase(twice(word), [W, on])

%% agreement in sentences
sentence --> noun(N), verb(N).
noun(one) --> [the, cat].
noun(many) --> [the, cats].
verb(one) --> [sleeps].
verb(many) --> [sleep].
%? phrase(sentence, _Ws), atomic_list_concat(_Ws, ' ', S)

%% a grammar over characters
:- set_prolog_flag(double_quotes, chars).
as --> "a", as | [].
%? phrase(as, "aa", R)

%% colouring a map
colour(red). colour(green). colour(blue).
map([A, B, C, D]) :- dif(A, B), dif(A, C), dif(B, C), dif(B, D), dif(C, D), maplist(colour, [A, B, C, D]).
%? map(M)

%% water jugs, breadth first
move(_-B, 4-B). move(A-_, A-3). move(_-B, 0-B). move(A-_, A-0).
move(A-B, C-D) :- T is min(A, 3 - B), C is A - T, D is B + T.
move(A-B, C-D) :- T is min(B, 4 - A), C is A + T, D is B - T.
bfs([[2-B|P]|_], _, Plan) :- !, reverse([2-B|P], Plan).
bfs([[S|P]|Q], Seen, Plan) :-
    findall(N, (move(S, N), \+ ord_memberchk(N, Seen)), All), sort(All, Ns), ord_union(Seen, Ns, More),
    findall([N, S|P], member(N, Ns), New), append(Q, New, R), bfs(R, More, Plan).
%? bfs([[0-0]], [0-0], Plan)

%% shortest paths with an association list
edge(a, b, 7). edge(a, c, 9). edge(a, f, 14). edge(b, c, 10). edge(c, d, 11). edge(c, f, 2). edge(f, e, 9). edge(d, e, 6).
settle([], A, A).
settle([D-V|Q], A, Z) :-
    (   get_assoc(V, A, _) -> settle(Q, A, Z)
    ;   put_assoc(V, A, D, B), findall(E-W, (edge(V, W, C), E is D + C), Ns), append(Q, Ns, R), keysort(R, S), settle(S, B, Z) ).
%? empty_assoc(_A), settle([0-a], _A, _Z), assoc_to_list(_Z, L)

%% forward chaining
:- op(800, fx, if), op(700, xfx, then), op(300, xfy, and).
:- dynamic known/1.
known(rain). known(cold).
if rain then wet.
if wet and cold then ice.
holds(A and B) :- !, holds(A), holds(B).
holds(A) :- known(A).
forward :- if C then F, holds(C), \+ known(F), !, format("derived ~w~n", [F]), assertz(known(F)), forward.
forward.
%? forward, listing(known/1)

%% an interpreter that builds proofs
:- dynamic len/2.
len([], 0).
len([_|T], N) :- len(T, M), N is M + 1.
prove(true, true) :- !.
prove((A, B), (P, Q)) :- !, prove(A, P), prove(B, Q).
prove(G, G) :- predicate_property(G, built_in), !, call(G).
prove(G, (G :- P)) :- clause(G, B), prove(B, P).
%? prove(len([a], N), P)

%% a bank account
:- dynamic balance/1.
balance(100).
withdraw(X) :- must_be(positive_integer, X), balance(B), ( X > B -> throw(too_much(B)) ; retract(balance(B)), C is B - X, assertz(balance(C)) ).
%? member(X, [30, 90, a]), catch(withdraw(X), too_much(B), true), balance(Now)

%% safe division
divide(A, B, R) :- catch(R is A / B, error(evaluation_error(E), _), R = E).
%? member(B, [2, 0, 4]), divide(6, B, R)

%% a multiplication table
row(I) :- forall(between(1, 5, J), ( P is I * J, format("~|~t~d~4+", [P]) )), nl.
%? forall(between(1, 3, _I), row(_I))

%% a report of marks
mark(student01, 71). mark(student02, 58.5). mark(student03, 90).
report :- forall(mark(S, M), format("~w~t~12|~t~1f~6+~n", [S, M])), aggregate_all(sum(M), mark(_, M), T), format("mean ~2f~n", [T / 3]).
%? report

%% a loop driven by failure
count_to(N) :- nb_setval(i, 0), repeat, nb_getval(i, I), J is I + 1, nb_setval(i, J), J >= N, !.
again.
again :- again.
%? count_to(100), nb_getval(i, X)
%? nb_setval(i, 0), once((again, nb_getval(i, _I), J is _I + 1, nb_setval(i, J), J >= 6000))

%% subsets and sums
subseq([], []).
subseq([X|T], [X|S]) :- subseq(T, S).
subseq([_|T], S) :- subseq(T, S).
%? subseq([3, 5, 2, 8, 1], S), sum_list(S, 11)

%% difference lists
flat([], L-L) :- !.
flat([H|T], A-C) :- !, flat(H, A-B), flat(T, B-C).
flat(X, [X|L]-L).
%? flat([a, [b, [c, []]], d], F-[])

%% matrices
columns([[]|_], []) :- !.
columns(M, [C|Cs]) :- maplist([[H|T], H, T]>>true, M, C, R), columns(R, Cs).
dot(A, B, D) :- foldl([X, Y, S, T]>>(T is S + X * Y), A, B, 0, D).
product(A, B, P) :- columns(B, Cs), maplist([R, Q]>>maplist(dot(R), Cs, Q), A, P).
%? product([[1, 2], [3, 4]], [[5, 6], [7, 8]], P)

%% plurals
plural(W, P) :- atom_concat(Stem, y, W), !, atom_concat(Stem, ies, P).
plural(W, P) :- sub_atom(W, _, 2, 0, End), memberchk(End, [ch, sh]), !, atom_concat(W, es, P).
plural(W, P) :- atom_concat(W, s, P).
%? maplist(plural, [city, church, cat, y], L)

%% substitution in terms
replace(Old, New, T, U) :- ( T == Old -> U = New ; compound(T) -> T =.. [F|As], maplist(replace(Old, New), As, Bs), U =.. [F|Bs] ; U = T ).
%? replace(x, 3, x * x + 2 * x, E), V is E

%% type inference
type(G, v(X), T) :- member(X-U, G), !, unify_with_occurs_check(T, U).
type(G, l(X, B), (A -> R)) :- type([X-A|G], B, R).
type(G, a(F, X), R) :- type(G, F, (A -> R)), type(G, X, B), unify_with_occurs_check(A, B).
%? type([], l(f, l(x, a(v(f), a(v(f), v(x))))), T)
%? type([], l(x, a(v(x), v(x))), T)

%% names of one's own that the library has too
random(4).
limit(speed, 50).
%? limit(speed, X), random(Y)

%% iterative deepening
step(N, M) :- M is N * 2.
step(N, M) :- M is N + 3.
path(X, X, []).
path(X, Z, [Y|P]) :- step(X, Y), path(Y, Z, P).
%? once((length(P, _), path(1, 25, P)))
