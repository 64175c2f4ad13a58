% The SWI-Prolog side of solvers.py. It prints the seconds and the logical inferences.
app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).

nrev([], []).
nrev([H|T], R) :- nrev(T, RT), app(RT, [H], R).

job :- numlist(1, 30, L), forall(between(1, 50000, _), nrev(L, _)).

% The first run pays for loading and indexing. Reversing 30 items takes 496 inferences.
timed :-
    job, get_time(Start), job, get_time(End),
    Seconds is End - Start, Inferences is 50000 * 496,
    format("~6f ~d~n", [Seconds, Inferences]).
