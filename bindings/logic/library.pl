% The predicates that are written as clauses. A user's own definition hides any of them.
% A goal that comes from the user must go through call/1, which looks it up among the user's.

% Directives and grammar rules. Each fails when it is done, back to the reading of the text.
'$expand'((:- G)) :- \+ G, '$expected'('a directive that succeeds', G, G).
'$expand'((?- G)) :- '$expand'((:- G)).
'$expand'((H --> B)) :- '$extend'(H, [S0, S], Head), '$grammar'(B, S0, S, Body), assertz((Head :- Body)), fail.
'$grammar'(B, S0, S, phrase(B, S0, S)) :- var(B), !.
'$grammar'((A, B), S0, S, (X, Y)) :- !, '$grammar'(A, S0, S1, X), '$grammar'(B, S1, S, Y).
'$grammar'((A ; B), S0, S, (X ; Y)) :- !, '$grammar'(A, S0, S, X), '$grammar'(B, S0, S, Y).
'$grammar'((A -> B), S0, S, (X -> Y)) :- !, '$grammar'(A, S0, S1, X), '$grammar'(B, S1, S, Y).
'$grammar'(\+ A, S0, S, (\+ X, S0 = S)) :- !, '$grammar'(A, S0, _, X).
'$grammar'({G}, S0, S, (G, S0 = S)) :- !.
'$grammar'(!, S0, S, (!, S0 = S)) :- !.
'$grammar'(Words, S0, S, S0 = All) :- is_list(Words), !, append(Words, S, All).
'$grammar'(Name, S0, S, G) :- '$extend'(Name, [S0, S], G).
phrase(B, L) :- phrase(B, L, []).
phrase(B, L, Rest) :- ( var(B) -> '$expected'('a grammar rule', B, phrase(B, L)) ; '$grammar'(B, L, Rest, G), G ).
op(P, Type, Names) :- ( is_list(Names) -> \+ ( member(N, Names), \+ '$op'(P, Type, N) ) ; '$op'(P, Type, Names) ).
dynamic(V) :- var(V), '$expected'('Name/Arity', V, dynamic(V)).
dynamic((A, B)) :- !, dynamic(A), dynamic(B).
dynamic([]) :- !.
dynamic([A|B]) :- !, dynamic(A), dynamic(B).
dynamic(Name/Arity) :- !, functor(Head, Name, Arity), '$dynamic'(Head).
dynamic(Other) :- '$expected'('Name/Arity', Other, dynamic(Other)).
discontiguous(_).
use_module(Module) :- ( Module = library(_) -> true ; '$expected'('library(Name)', Module, use_module(Module)) ).

% Control
call(G, A) :- '$extend'(G, [A], Goal), Goal.
call(G, A, B) :- '$extend'(G, [A, B], Goal), Goal.
call(G, A, B, C) :- '$extend'(G, [A, B, C], Goal), Goal.
call(G, A, B, C, D) :- '$extend'(G, [A, B, C, D], Goal), Goal.
not(G) :- \+ G.
once(G) :- G, !.
ignore(G) :- ( G -> true ; true ).
forall(G, Test) :- \+ ( G, \+ Test ).
repeat :- between(1, inf, _).
_ ^ G :- G.

% All answers
findall(T, G, L) :- '$open_bag', ( G, '$add_to_bag'(T) ; '$close_bag'(L) ).
bagof(T, G0, Bag) :-
    '$unquantified'(G0, G, T, Bound), term_variables(Bound, Taken), term_variables(Taken-G, All),
    append(Taken, Free, All), findall(Free-T, G, Pairs), keysort(Pairs, Sorted), '$group'(Sorted, Free, Bag).
setof(T, G, Set) :- bagof(T, G, Bag), sort(Bag, Set).
'$unquantified'(G0, G, T, Bound) :- ( nonvar(G0), G0 = V^G1 -> '$unquantified'(G1, G, V-T, Bound) ; G = G0, Bound = T ).
'$group'([K-T|Pairs], Key, Bag) :-
    '$same_key'(Pairs, K, Ts, Rest), ( Key = K, Bag = [T|Ts] ; '$group'(Rest, Key, Bag) ).
'$same_key'([K1-T|Pairs], K, [T|Ts], Rest) :- '$variant'(K1, K), !, K1 = K, '$same_key'(Pairs, K, Ts, Rest).
'$same_key'(Rest, _, [], Rest).
'$variant'(A, B) :- \+ \+ ( copy_term(A, C), term_variables(C, Vs), term_variables(B, Vs), C == B ).
aggregate_all(count, G, N) :- !, findall(x, G, L), length(L, N).
aggregate_all(sum(X), G, N) :- !, findall(X, G, L), sum_list(L, N).
aggregate_all(max(X), G, N) :- !, findall(X, G, L), max_list(L, N).
aggregate_all(min(X), G, N) :- !, findall(X, G, L), min_list(L, N).
aggregate_all(bag(X), G, L) :- !, findall(X, G, L).
aggregate_all(set(X), G, S) :- !, findall(X, G, L), sort(L, S).
aggregate_all(What, G, R) :- '$expected'('count, sum(X), max(X), min(X), bag(X) or set(X)', What, aggregate_all(What, G, R)).

% The database
assert(Clause) :- assertz(Clause).
retract(Clause) :- ( nonvar(Clause), Clause = (H :- B) -> '$retract'(H, B) ; '$retract'(Clause, true) ).
retractall(H) :- '$dynamic'(H), \+ ( '$retract'(H, _), fail ).

% Terms and numbers
arg(N, T, A) :- ( var(N) -> functor(T, _, Arity), between(1, Arity, N) ; true ), '$arg'(N, T, A).
ground(T) :- term_variables(T, []).
compare(Order, A, B) :- ( A @< B -> Order = (<) ; A == B -> Order = (=) ; Order = (>) ).
unify_with_occurs_check(X, X) :- acyclic_term(X).
between(Low, High, X) :-
    ( \+ integer(Low) -> '$expected'('an integer', Low, between(Low, High, X))
    ; \+ integer(High), High \== inf -> '$expected'('an integer or inf', High, between(Low, High, X))
    ; nonvar(X) -> integer(X), Low =< X, X =< High
    ; Low =< High, '$count'(Low, High, X) ).
'$count'(N, High, X) :- N =:= High, !, X = N.
'$count'(N, _, N).
'$count'(N, High, X) :- M is N + 1, '$count'(M, High, X).
succ(A, B) :- ( var(A) -> B > 0, A is B - 1 ; B is A + 1 ).
plus(A, B, C) :- ( var(A) -> A is C - B ; var(B) -> B is C - A ; C is A + B ).

% Lists
is_list(L) :- '$skip_list'(L, _, Tail), Tail == [].
length(L, N) :-
    '$skip_list'(L, Known, Tail),
    ( nonvar(N), \+ integer(N) -> '$expected'('an integer', N, length(L, N))
    ; Tail == [] -> N = Known
    ; nonvar(Tail) -> '$expected'('a list', L, length(L, N))
    ; ( var(N) -> between(Known, inf, N) ; N >= Known ), More is N - Known, functor(F, f, More), F =.. [_|Tail] ).
append([], L, L).
append([H|T], L, [H|R]) :- append(T, L, R).
append([], []).
append([L|Ls], All) :- append(L, Rest, All), append(Ls, Rest).
member(X, [H|T]) :- '$member'(T, X, H).
'$member'(_, X, X).
'$member'([H|T], X, _) :- '$member'(T, X, H).
memberchk(X, L) :- member(X, L), !.
select(X, [X|T], T).
select(X, [H|T], [H|R]) :- select(X, T, R).
select(X, [X|T], Y, [Y|T]).
select(X, [H|T], Y, [H|R]) :- select(X, T, Y, R).
selectchk(X, L, R) :- select(X, L, R), !.
same_length([], []).
same_length([_|A], [_|B]) :- same_length(A, B).
permutation(L, P) :- same_length(L, P), '$permute'(L, P).
'$permute'([], []).
'$permute'([H|T], [X|P]) :- select(X, [H|T], R), '$permute'(R, P).
reverse(L, R) :- '$reverse'(L, R, [], R).
'$reverse'([], [], R, R).
'$reverse'([H|T], [_|Bound], Done, R) :- '$reverse'(T, Bound, [H|Done], R).
last([H|T], X) :- '$last'(T, H, X).
'$last'([], X, X).
'$last'([H|T], _, X) :- '$last'(T, H, X).
nextto(X, Y, [X, Y|_]).
nextto(X, Y, [_|T]) :- nextto(X, Y, T).
nth0(I, L, X) :- '$nth'(L, 0, I, X).
nth1(I, L, X) :- '$nth'(L, 1, I, X).
'$nth'([H|T], At, I, X) :-
    ( var(I) -> ( I = At, X = H ; Next is At + 1, '$nth'(T, Next, I, X) )
    ; I =:= At -> X = H
    ; I > At, Next is At + 1, '$nth'(T, Next, I, X) ).
numlist(Low, High, [Low|T]) :- ( Low =:= High -> T = [] ; Low < High, Next is Low + 1, numlist(Next, High, T) ).
sum_list(L, Sum) :- '$fold'(L, +, 0, Sum).
sumlist(L, Sum) :- sum_list(L, Sum).
max_list([H|T], Max) :- '$fold'([H|T], max, H, Max).
min_list([H|T], Min) :- '$fold'([H|T], min, H, Min).
'$fold'([], _, V, V).
'$fold'([H|T], Function, V0, V) :- E =.. [Function, V0, H], V1 is E, '$fold'(T, Function, V1, V).
max_member(X, L) :- sort(0, @>=, L, [X|_]).
min_member(X, L) :- msort(L, [X|_]).
sort(L, S) :- sort(0, @<, L, S).
msort(L, S) :- sort(0, @=<, L, S).
keysort(L, S) :- sort(1, @=<, L, S).
delete([], _, []).
delete([H|T], X, L) :- ( H \= X -> L = [H|R] ; L = R ), delete(T, X, R).
subtract([], _, []).
subtract([H|T], B, L) :- ( memberchk(H, B) -> L = R ; L = [H|R] ), subtract(T, B, R).
intersection([], _, []).
intersection([H|T], B, L) :- ( memberchk(H, B) -> L = [H|R] ; L = R ), intersection(T, B, R).
union(A, B, L) :- subtract(A, B, New), append(New, B, L).
subset([], _).
subset([H|T], B) :- memberchk(H, B), subset(T, B).
list_to_set(L, Set) :-
    findall(I, nth1(I, L, _), Places), pairs_keys_values(Pairs, L, Places),
    sort(1, @<, Pairs, Firsts), sort(2, @<, Firsts, Ordered), pairs_keys(Ordered, Set).
flatten(L, Flat) :- '$flatten'(L, [], F), Flat = F.
'$flatten'(V, R, [V|R]) :- var(V), !.
'$flatten'([], R, R) :- !.
'$flatten'([H|T], R, F) :- !, '$flatten'(H, F1, F), '$flatten'(T, R, F1).
'$flatten'(X, R, [X|R]).
pairs_keys_values([], [], []).
pairs_keys_values([K-V|T], [K|Ks], [V|Vs]) :- pairs_keys_values(T, Ks, Vs).
pairs_keys(Pairs, Ks) :- pairs_keys_values(Pairs, Ks, _).
pairs_values(Pairs, Vs) :- pairs_keys_values(Pairs, _, Vs).
maplist(G, A) :- '$map'(A, G).
maplist(G, A, B) :- '$map'(A, B, G).
maplist(G, A, B, C) :- '$map'(A, B, C, G).
'$map'([], _).
'$map'([A|As], G) :- call(G, A), '$map'(As, G).
'$map'([], [], _).
'$map'([A|As], [B|Bs], G) :- call(G, A, B), '$map'(As, Bs, G).
'$map'([], [], [], _).
'$map'([A|As], [B|Bs], [C|Cs], G) :- call(G, A, B, C), '$map'(As, Bs, Cs, G).
foldl(G, L, V0, V) :- '$foldl'(L, G, V0, V).
'$foldl'([], _, V, V).
'$foldl'([H|T], G, V0, V) :- call(G, H, V0, V1), '$foldl'(T, G, V1, V).
partition(G, L, In, Out) :- '$part'(L, G, In, Out).
'$part'([], _, [], []).
'$part'([H|T], G, In, Out) :- ( call(G, H) -> In = [H|I], Out = O ; In = I, Out = [H|O] ), '$part'(T, G, I, O).
include(G, L, In) :- partition(G, L, In, _).
exclude(G, L, Out) :- partition(G, L, _, Out).

% Names
char_code(Char, Code) :- atom_codes(Char, [Code]).
atom_chars(A, Chars) :-
    ( var(A) -> '$chars'(Chars, Codes), !, atom_codes(A, Codes) ; atom_codes(A, Codes), '$chars'(Chars, Codes), ! ).
'$chars'([], []).
'$chars'([Char|Chars], [Code|Codes]) :- char_code(Char, Code), '$chars'(Chars, Codes).
atom_length(A, N) :- atom_codes(A, Codes), length(Codes, N).
atom_number(A, N) :- ( var(A) -> atom_codes(N, Codes), atom_codes(A, Codes) ; '$to_number'(A, N) ).
number_codes(N, Codes) :-
    ( nonvar(N) -> atom_codes(N, Codes)
    ; atom_codes(A, Codes), ( '$to_number'(A, N) -> true ; '$expected'('a number', A, number_codes(N, Codes)) ) ).
atom_concat(A, B, C) :-
    ( nonvar(A), nonvar(B) -> atomic_list_concat([A, B], C)
    ; atom_codes(C, All), append(X, Y, All), atom_codes(A, X), atom_codes(B, Y) ).
atomic_list_concat(Parts, A) :- atomic_list_concat(Parts, '', A).
atomic_list_concat(Parts, Separator, A) :-
    atom_codes(Separator, S),
    ( var(A) -> '$join'(Parts, S, Codes), !, atom_codes(A, Codes)
    ; ground(Parts) -> '$join'(Parts, S, Codes), atom_codes(A, Codes)
    ; S == [] -> '$expected'('a list of atoms', Parts, atomic_list_concat(Parts, A))
    ; atom_codes(A, Codes), '$split'(Codes, S, Parts) ).
'$join'([], _, []).
'$join'([H|T], S, Codes) :- atom_codes(H, C), ( T == [] -> Codes = C ; append([C, S, R], Codes), '$join'(T, S, R) ).
'$split'(Codes, S, [H|T]) :-
    ( append(C, After, Codes), append(S, R, After) -> atom_codes(H, C), '$split'(R, S, T) ; atom_codes(H, Codes), T = [] ).

% Output
nl :- write('\n').
print(T) :- writeq(T).
writeln(T) :- write(T), nl.
tab(Width) :- N is Width, \+ ( between(1, N, _), write(' '), fail ).
format(Form) :- format(Form, []).
format(Form, Given) :-
    atom_chars(Form, Chars), ( is_list(Given) -> Args = Given ; Args = [Given] ),
    ( '$format'(Chars, Args) -> true
    ; '$expected'('a format with one of ~w ~a ~d ~q ~p ~s ~2f for each argument, and ~n or ~~', Form, format(Form, Given)) ).
'$format'([], []).
'$format'([C|Cs], Args) :- ( C == (~) -> '$place'(Cs, Rest, Args, Left), '$format'(Rest, Left) ; write(C), '$format'(Cs, Args) ).
'$place'([n|Cs], Cs, As, As) :- !, nl.
'$place'([~|Cs], Cs, As, As) :- !, write(~).
'$place'([C|Cs], Cs, [A|As], As) :- memberchk(C, [w, a, d]), !, write(A).
'$place'([C|Cs], Cs, [A|As], As) :- memberchk(C, [q, p]), !, writeq(A).
'$place'([s|Cs], Cs, [A|As], As) :- !, ( atom(A) -> Text = A ; atom_codes(Text, A) ), write(Text).
'$place'([f|Cs], Cs, [A|As], As) :- !, '$fixed'(A, 6, Text), write(Text).
'$place'([D, f|Cs], Cs, [A|As], As) :- '$to_number'(D, N), '$fixed'(A, N, Text), write(Text).
