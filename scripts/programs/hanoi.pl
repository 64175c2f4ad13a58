% The Tower of Hanoi: hanoi(3, Moves) lists the moves, each as From-To.
hanoi(N, Moves) :- move(N, left, right, middle, Moves).

move(N, From, To, Spare, Moves) :-
    N > 1,
    M is N - 1,
    move(M, From, Spare, To, Before),
    move(M, Spare, To, From, After),
    append(Before, [From-To|After], Moves).
move(1, From, To, _, [From-To]).
