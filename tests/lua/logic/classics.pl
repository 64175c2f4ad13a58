% Classic programs. Each part begins with "%% its name", and "%? a goal" marks each query.

%% blocks
on(a, b). on(b, c).
above(X, Y) :- on(X, Y).
above(X, Y) :- on(X, Z), above(Z, Y).
%? above(X, Y)
%? on(X, _), \+ on(_, X)

%% hanoi
move(1, A, B, _, [A-B]).
move(N, A, B, C, L) :- N > 1, M is N - 1, move(M, A, C, B, P), move(M, C, B, A, Q), append(P, [A-B|Q], L).
%? move(4, l, r, m, Moves)

%% own append and select, which hide the library's
append([], L, L).
append([H|T], L, [H|R]) :- append(T, L, R).
select([H|T], H, T).
%? append(X, Y, [1, 2, 3])
%? permutation([a, b, c], P)

%% queens
queens([], Qs, Qs).
queens(Free, Placed, Qs) :- select(Q, Free, Rest), safe(Placed, Q, 1), queens(Rest, [Q|Placed], Qs).
safe([], _, _).
safe([Q|Qs], New, D) :- abs(New - Q) =\= D, E is D + 1, safe(Qs, New, E).
%? numlist(1, 7, L), queens(L, [], Qs)

%% quicksort
qs([], []).
qs([P|T], S) :- split(T, P, L, G), qs(L, A), qs(G, B), append(A, [P|B], S).
split([], _, [], []).
split([X|T], P, [X|L], G) :- X =< P, !, split(T, P, L, G).
split([X|T], P, L, [X|G]) :- split(T, P, L, G).
%? qs([3, -1, 4, 1.5, 9, 2, 6, 5, 3], S)

%% peano
add(z, N, N).
add(s(M), N, s(K)) :- add(M, N, K).
mul(z, _, z).
mul(s(M), N, K) :- mul(M, N, J), add(J, N, K).
%? add(X, Y, s(s(s(z))))
%? mul(s(s(z)), s(s(s(z))), X)

%% factorial and ackermann
fact(0, 1).
fact(N, F) :- N > 0, M is N - 1, fact(M, G), F is N * G.
ack(0, N, A) :- !, A is N + 1.
ack(M, 0, A) :- !, K is M - 1, ack(K, 1, A).
ack(M, N, A) :- J is N - 1, K is M - 1, ack(M, J, B), ack(K, B, A).
%? between(18, 20, N), fact(N, F)
%? ack(3, 5, A)

%% fibonacci with a memory
:- dynamic known/2.
fib(N, F) :- known(N, F), !.
fib(N, F) :- ( N < 2 -> F = N ; A is N - 1, B is N - 2, fib(A, X), fib(B, Y), F is X + Y ), asserta(known(N, F)).
%? fib(90, F)
%? retract(known(N, _)), N mod 30 =:= 0

%% sieve
sieve([], []).
sieve([P|T], [P|Ps]) :- exclude(divides(P), T, R), sieve(R, Ps).
divides(P, N) :- N mod P =:= 0.
%? numlist(2, 1500, _L), sieve(_L, Ps)

%% map colouring
colour(red). colour(green). colour(blue).
differ(A, B) :- colour(A), colour(B), A \== B.
%? differ(WA, NT), differ(WA, SA), differ(NT, SA), differ(NT, Q), differ(SA, Q), differ(Q, NSW), differ(SA, NSW)

%% houses
street(S) :- length(S, 3), nextto(h(red, _, _), h(_, cat, _), S), member(h(blue, _, tea), S),
    S = [_, h(_, _, milk), _], member(h(green, dog, _), S), member(h(_, fish, _), S), member(h(_, _, water), S).
%? street(S)

%% send more money
digits([], _).
digits([D|Ds], Free) :- select(D, Free, Rest), digits(Ds, Rest).
column(A, B, In, Sum, Out) :- Sum is (A + B + In) mod 10, Out is (A + B + In) // 10.
solve([S, E, N, D, 1, O, R, Y]) :- F = [0, 2, 3, 4, 5, 6, 7, 8, 9], digits([D, E, N, R], F), column(D, E, 0, Y, A),
    column(N, R, A, E, B), digits([D, E, N, R, Y, O, S], F), column(E, O, B, N, C), column(S, 1, C, O, 1).
%? solve(L)

%% wolf, goat and cabbage
over(l, r). over(r, l).
step([F|Xs], [G|Xs]) :- over(F, G).
step([F|Xs], [G|Ys]) :- over(F, G), select(F, Xs, G, Ys).
safe([F, W, G, C]) :- ( G = F ; W \= G, C \= G ), !.
cross([r, r, r, r], Seen, Plan) :- reverse(Seen, Plan).
cross(S, Seen, Plan) :- step(S, T), safe(T), \+ memberchk(T, Seen), cross(T, [T|Seen], Plan).
%? cross([l, l, l, l], [[l, l, l, l]], Plan)

%% routes
road(a, b, 4). road(a, c, 1). road(c, b, 2). road(b, d, 5). road(c, d, 9). road(d, a, 1).
route(X, X, _, [X], 0).
route(X, Z, Seen, [X|P], D) :- road(X, Y, A), not(member(Y, Seen)), route(Y, Z, [Y|Seen], P, B), D is A + B.
%? setof(_D-_P, route(a, To, [a], _P, _D), All)
%? bagof(_X, _D^road(_X, Y, _D), Xs)
%? aggregate_all(max(_D), road(_, _, _D), Most)

%% derivatives
d(X, X, 1) :- !.
d(C, _, 0) :- atomic(C).
d(U + V, X, A + B) :- d(U, X, A), d(V, X, B).
d(U * V, X, A * V + U * B) :- d(U, X, A), d(V, X, B).
d(U ^ N, X, N * U ^ M * A) :- M is N - 1, d(U, X, A).
d(-U, X, -A) :- d(U, X, A).
%? d((x + 1) * (x ^ 3 + -(y * x)), x, D)

%% grammar
s(s(N, V)) --> np(N), vp(V).
np(np(D, N)) --> [D, N], { member(D, [the, a]), member(N, [cat, dog]) }.
vp(sleeps) --> [sleeps].
vp(sees(N)) --> [sees], np(N).
%? phrase(s(Tree), Words)

%% an interpreter of itself
:- dynamic nat/1.
nat(0). nat(s(N)) :- nat(N).
prove(true, _) :- !.
prove(G, D) :- D > 0, E is D - 1, clause(G, B), prove(B, E).
%? prove(nat(X), 4)

%% truth tables
:- op(700, xfy, implies), op(500, yfx, or), op(400, yfx, and), op(300, fy, no).
holds(t).
holds(no A) :- \+ holds(A).
holds(A and B) :- holds(A), holds(B).
holds(A or B) :- once((holds(A) ; holds(B))).
holds(A implies B) :- holds(no A or B).
%? member(P, [t, f]), member(Q, [t, f]), F = (no P and (P or Q)), holds(F)

%% nim
wins(N, Take) :- between(1, 3, Take), Left is N - Take, Left >= 1, \+ wins(Left, _).
%? between(1, 11, N), wins(N, Take)

%% cuts
t(1). t(2). t(3).
a(X) :- ( t(X), X > 1, ! ; X = no ).
b(X) :- t(X), call(!).
c(X, G) :- t(X), G.
e(X) :- t(X), ( !, fail -> true ; true ).
%? a(X) ; b(X) ; c(X, !) ; e(X)

%% a database that changes under its reader
:- dynamic p/1.
%? forall(between(1, 40, _I), assertz(p(_I))), p(X), Y is X + 1, ignore(retract(p(Y))), assertz(p(0)), X mod 9 =:= 0
%? findall(_X, p(_X), L), retractall(p(_)), \+ p(_)

%% terms, numbers and names
%? member(E, [7 / 2, 6 / 2, -7 // 2, -7 mod 2, -7 rem 2, -7 div 2, 2 ** 10, 2 ** -1, 2 ^ 62, 0.1 + 0.2]), X is E
%? member(E, [round(-2.5), sqrt(16), gcd(12, -18), 1 << 40, max(1, 2.0), 0'a, 0xff, 1.0e3, 5 /\ 3]), X is E
%? member(T, ['A b', [], {a, b}, 1 - (2 - 3), 1 - -1, - a, f(-), (a :- b, c), [a|b], 'città', 2 * (3 + 4), f((a, b))])
%? msort([b, 2, f(a), 1.0, g(a, b), a, 1, [x]], L), sort(0, @>, L, R), list_to_set([b, a, b], S)
%? f(a, b) =.. L, functor(T, g, 1), arg(N, h(x, y), A), T = g(A), copy_term(T, U)
%? atom_chars(cat, Cs), atom_length('però', N), atom_concat(X, Y, ab), atomic_list_concat(Ps, '-', 'a-b')
%? flatten([a, [b, [c]], []], F), nth1(I, F, X), last(F, Z), subtract(F, [X], S), union([z, a], S, U), sum_list([1, 2], N)
%? format("~w and ~q: ~2f~n", ['A', 'A', 3.14159])
