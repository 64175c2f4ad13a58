% Terms, integers and random numbers.

arg(N, T, A) :-
    ( \+ compound(T) -> '$type_error'(compound, T, arg(N, T, A))
    ; var(N) -> functor(T, _, Arity), between(1, Arity, N)
    ; '$must_be'(integer, N, arg(N, T, A)) ),
    '$arg'(N, T, A).
ground(T) :- term_variables(T, []).
sub_term(T, T).
sub_term(Part, T) :- compound(T), arg(_, T, Argument), sub_term(Part, Argument).
compare(Order, A, B) :-
    ( var(Order) -> true
    ; ( Order = (<) ; Order = (=) ; Order = (>) ) -> true
    ; '$must_be'(atom, Order, compare(Order, A, B)), '$domain_error'(order, Order, compare(Order, A, B)) ),
    '$compare'(Order, A, B).
unify_with_occurs_check(A, B) :- '$unify'(A, B).
cyclic_term(T) :- \+ acyclic_term(T).
A =@= B :- '$copy_plain'(A, X), '$copy_plain'(B, Y), term_variables(X, Vs), term_variables(Y, Vs), X == Y.
A \=@= B :- \+ A =@= B.
subsumes_term(General, Specific) :-
    \+ \+ ( term_variables(Specific, Before), '$unify'(General, Specific), term_variables(Before, After), Before == After ).
compound_name_arguments(T, Name, Arguments) :- '$may_be'(compound, T, compound_name_arguments(T, Name, Arguments)), T =.. [Name|Arguments].
compound_name_arity(T, Name, Arity) :- '$may_be'(compound, T, compound_name_arity(T, Name, Arity)), functor(T, Name, Arity).
numbervars(T) :- numbervars(T, 0, _).
numbervars(T, Start, End) :- '$must_be'(integer, Start, numbervars(T, Start, End)), term_variables(T, Vs), '$number'(Vs, Start, End).
'$number'([], N, N).
'$number'(['$VAR'(N)|Vs], N, End) :- Next is N + 1, '$number'(Vs, Next, End).

between(Low, High, X) :-
    ( \+ integer(Low) -> '$type_error'(integer, Low, between(Low, High, X))
    ; High == infinite -> between(Low, inf, X)
    ; \+ integer(High), High \== inf -> '$type_error'(integer, High, between(Low, High, X))
    ; nonvar(X) -> '$must_be'(integer, X, between(Low, High, X)), Low =< X, X =< High
    ; Low =< High, '$count'(Low, High, X) ).
'$count'(N, High, X) :- ( N == High -> X = N ; X = N ; M is N + 1, '$count'(M, High, X) ).
succ(A, B) :-
    ( var(A) -> '$must_be'(count, B, succ(A, B)), B > 0, A is B - 1
    ; '$must_be'(count, A, succ(A, B)), '$may_be'(count, B, succ(A, B)), B is A + 1 ).
plus(A, B, C) :-
    ( term_variables(A-B-C, [_, _|_]) -> '$type_error'(integer, _, plus(A, B, C))
    ; var(A) -> A is C - B ; var(B) -> B is C - A ; C is A + B ).
abs(X, Y) :- Y is abs(X).
truncate(X, Y) :- Y is truncate(X).
divmod(A, B, Quotient, Rest) :- Quotient is A div B, Rest is A mod B.

random(X) :- X is random_float.
random(Low, High, X) :-
    ( integer(Low), integer(High) -> Low < High, X is Low + random(High - Low) ; X is Low + (High - Low) * random_float ).
random_between(Low, High, X) :- High >= Low, X is Low + random(High - Low + 1).
random_member(X, L) :- '$must_be'(list, L, random_member(X, L)), length(L, N), N > 0, I is random(N), nth0(I, L, X).
random_select(X, L, Rest) :- '$must_be'(list, L, random_select(X, L, Rest)), length(L, N), N > 0, I is random(N), nth0(I, L, X, Rest).
random_permutation(L, P) :-
    (   is_list(L)
    ->  '$random_keys'(L, Pairs), keysort(Pairs, Sorted), pairs_values(Sorted, P)
    ;   '$must_be'(list, P, random_permutation(L, P)), random_permutation(P, L)
    ).
'$random_keys'([], []).
'$random_keys'([X|Xs], [Key-X|Pairs]) :- Key is random_float, '$random_keys'(Xs, Pairs).
maybe :- maybe(0.5).
maybe(Chance) :- random_float < Chance.
set_random(Option) :-
    ( Option == seed(random) -> true ; Option = seed(N), integer(N) -> '$set_seed'(N) ; '$domain_error'(seed, Option, set_random(Option)) ).
