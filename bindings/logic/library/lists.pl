% Lists, and goals applied to each item of one.

is_list(L) :- '$skip_list'(L, _, Tail), Tail == [].
length(L, N) :-
    '$skip_list'(L, Known, Tail),
    ( nonvar(N), \+ integer(N) -> '$type_error'(integer, N, length(L, N))
    ; nonvar(N), N < 0 -> '$domain_error'(not_less_than_zero, N, length(L, N))
    ; Tail == [] -> N = Known
    ; N == Tail -> '$type_error'(list, Tail, length(L, N))
    ; nonvar(Tail) -> '$type_error'(list, L, length(L, N))
    ; ( var(N) -> between(Known, inf, N) ; N >= Known ), More is N - Known, '$fresh_list'(More, Tail) ).
'$fresh_list'(N, L) :- ( N =:= 0 -> L = [] ; L = [_|T], M is N - 1, '$fresh_list'(M, T) ).
append([], L, L).
append([H|T], L, [H|R]) :- append(T, L, R).
append(Lists, All) :- '$must_be'(list, Lists, append(Lists, All)), '$append_all'(Lists, All).
'$append_all'([], []).
'$append_all'([L|Ls], All) :- append(L, Rest, All), '$append_all'(Ls, Rest).
prefix(Part, Whole) :- append(Part, _, Whole).
member(X, [H|T]) :- '$member'(T, X, H).
'$member'(_, X, X).
'$member'([H|T], X, _) :- '$member'(T, X, H).
memberchk(X, L) :- '$seek'(X, L, Rest), member(X, Rest), !.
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
nth0(I, L, X) :- '$check_index'(I, nth0(I, L, X)), '$nth'(L, 0, I, X).
nth1(I, L, X) :- '$check_index'(I, nth1(I, L, X)), '$nth'(L, 1, I, X).
nth0(I, L, X, Rest) :- '$check_index'(I, nth0(I, L, X, Rest)), '$nth'(L, 0, I, X, Rest).
nth1(I, L, X, Rest) :- '$check_index'(I, nth1(I, L, X, Rest)), '$nth'(L, 1, I, X, Rest).
'$check_index'(I, G) :- ( var(I) -> true ; integer(I), I >= 0 -> true ; '$must_be'(integer, I, G), '$type_error'(nonneg, I, G) ).
'$nth'([H|T], At, I, X, Rest) :-
    ( I = At, X = H, Rest = T ; ( var(I) -> true ; I > At ), Next is At + 1, Rest = [H|R], '$nth'(T, Next, I, X, R) ).
'$nth'(L, At, I, X) :-
    (   var(I)
    ->  L = [H|T], '$places'(T, H, At, I, X)
    ;   I >= At, Before is I - At, '$drop'(Before, L, Left, Rest), '$item_after'(Left, Rest, X)
    ).
'$places'(_, X, I, I, X).
'$places'([H|T], _, At, I, X) :- Next is At + 1, '$places'(T, H, Next, I, X).
% A list with an open end grows to the length that is needed.
'$item_after'(N, [H|T], X) :- ( N =:= 0 -> X = H ; M is N - 1, '$item_after'(M, T, X) ).
numlist(Low, High, L) :-
    '$must_be'(integer, Low, numlist(Low, High, L)), '$must_be'(integer, High, numlist(Low, High, L)), '$numlist'(Low, High, L).
'$numlist'(Low, High, [Low|T]) :- ( Low =:= High -> T = [] ; Low < High, Next is Low + 1, '$numlist'(Next, High, T) ).
sum_list(L, Sum) :- '$sum'(L, 0, Sum).
'$sum'([], Sum, Sum).
'$sum'([H|T], Part, Sum) :- Next is Part + H, '$sum'(T, Next, Sum).
sumlist(L, Sum) :- sum_list(L, Sum).
max_list([H|T], Max) :- '$fold'([H|T], max, H, Max).
min_list([H|T], Min) :- '$fold'([H|T], min, H, Min).
'$fold'([], _, V, V).
'$fold'([H|T], Function, V0, V) :- E =.. [Function, V0, H], V1 is E, '$fold'(T, Function, V1, V).
max_member(X, L) :- sort(0, @>=, L, [X|_]).
min_member(X, L) :- msort(L, [X|_]).
sort(L, S) :- sort(0, @<, L, S).
msort(L, S) :- sort(0, @=<, L, S).
keysort(L, S) :-
    '$must_be'(list, L, keysort(L, S)),
    ( member(X, L), \+ ( nonvar(X), X = _-_ ) -> '$type_error'(pair, X, keysort(L, S)) ; sort(1, @=<, L, S) ).

% Of two items that compare as =, the later is dropped.
predsort(G, L, S) :- '$must_be'(list, L, predsort(G, L, S)), length(L, N), '$merge_sort'(N, G, L, _, Sorted), !, S = Sorted.
'$merge_sort'(0, _, L, L, []) :- !.
'$merge_sort'(1, _, [X|L], L, [X]) :- !.
'$merge_sort'(N, G, L, Rest, S) :-
    Half is N // 2, Other is N - Half, '$merge_sort'(Half, G, L, L1, A), '$merge_sort'(Other, G, L1, Rest, B), '$merge'(A, B, G, S).
'$merge'([], B, _, B).
'$merge'([X|A], B, G, S) :-
    ( B == [] -> S = [X|A]
    ; B = [Y|Ys], call(G, Order, X, Y), '$take'(Order, X, A, Y, Ys, As, Bs, S, R) -> '$merge'(As, Bs, G, R) ).
'$take'(<, X, A, Y, B, A, [Y|B], [X|R], R).
'$take'(>, X, A, Y, B, [X|A], B, [Y|R], R).
'$take'(=, X, A, _, B, A, B, [X|R], R).
clumped([], []).
clumped([X|Xs], [X-Count|Counts]) :- '$run'(Xs, X, 1, Count, Rest), clumped(Rest, Counts).
'$run'(L, X, Seen, Count, Rest) :-
    ( L = [Y|Ys], Y == X -> Next is Seen + 1, '$run'(Ys, X, Next, Count, Rest) ; Count = Seen, Rest = L ).
is_set(L) :- is_list(L), sort(L, S), same_length(L, S).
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
    '$must_be'(list, L, list_to_set(L, Set)), findall(I, nth1(I, L, _), Places), pairs_keys_values(Pairs, L, Places),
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
group_pairs_by_key([], []).
group_pairs_by_key([K-V|Pairs], [K-[V|Vs]|Groups]) :- '$same_key'(Pairs, K, Vs, Rest), group_pairs_by_key(Rest, Groups).
transpose_pairs(Pairs, Turned) :- pairs_keys_values(Pairs, Ks, Vs), pairs_keys_values(Swapped, Vs, Ks), keysort(Swapped, Turned).
map_list_to_pairs(G, L, Pairs) :- maplist(G, L, Ks), pairs_keys_values(Pairs, Ks, L).

maplist(G, A) :- '$map'(A, G).
maplist(G, A, B) :- '$map'(A, B, G).
maplist(G, A, B, C) :- '$map'(A, B, C, G).
maplist(G, A, B, C, D) :- '$map'(A, B, C, D, G).
'$map'([], _).
'$map'([A|As], G) :- call(G, A), '$map'(As, G).
'$map'([], [], _).
'$map'([A|As], [B|Bs], G) :- call(G, A, B), '$map'(As, Bs, G).
'$map'([], [], [], _).
'$map'([A|As], [B|Bs], [C|Cs], G) :- call(G, A, B, C), '$map'(As, Bs, Cs, G).
'$map'([], [], [], [], _).
'$map'([A|As], [B|Bs], [C|Cs], [D|Ds], G) :- call(G, A, B, C, D), '$map'(As, Bs, Cs, Ds, G).
convlist(G, L, Out) :- '$convert'(L, G, Out).
'$convert'([], _, []).
'$convert'([H|T], G, Out) :- ( call(G, H, X) -> Out = [X|Rest] ; Out = Rest ), '$convert'(T, G, Rest).
foldl(G, A, B, V0, V) :- '$foldl'(A, B, G, V0, V).
'$foldl'([], [], _, V, V).
'$foldl'([A|As], [B|Bs], G, V0, V) :- call(G, A, B, V0, V1), '$foldl'(As, Bs, G, V1, V).
foldl(G, L, V0, V) :- '$foldl'(L, G, V0, V).
'$foldl'([], _, V, V).
'$foldl'([H|T], G, V0, V) :- call(G, H, V0, V1), '$foldl'(T, G, V1, V).
partition(G, L, In, Out) :- '$part'(L, G, In, Out).
'$part'([], _, [], []).
'$part'([H|T], G, In, Out) :- ( call(G, H) -> In = [H|I], Out = O ; In = I, Out = [H|O] ), '$part'(T, G, I, O).
partition(_, [], [], [], []).
partition(G, [X|Xs], Less, Equal, Greater) :-
    call(G, X, Order),
    ( Order == (<) -> Less = [X|L], Equal = E, Greater = R ; Order == (=) -> Less = L, Equal = [X|E], Greater = R
    ; Order == (>) -> Less = L, Equal = E, Greater = [X|R] ; '$domain_error'(order, Order, call(G, X, Order)) ),
    partition(G, Xs, L, E, R).
include(G, L, In) :- partition(G, L, In, _).
exclude(G, L, Out) :- partition(G, L, _, Out).
