% Control, errors, and goals that wait.
%
% The files in this folder hold the predicates that are written as clauses. A user's own definition hides any of them.
% A goal that comes from the user must go through call/1, which looks it up among the user's.
% The last argument of '$must_be' and its kin is the goal that a message is to name.

call(G, A) :- '$extend'(G, [A], Goal), Goal.
call(G, A, B) :- '$extend'(G, [A, B], Goal), Goal.
call(G, A, B, C) :- '$extend'(G, [A, B, C], Goal), Goal.
call(G, A, B, C, D) :- '$extend'(G, [A, B, C, D], Goal), Goal.
call(G, A, B, C, D, E) :- '$extend'(G, [A, B, C, D, E], Goal), Goal.
call(G, A, B, C, D, E, F) :- '$extend'(G, [A, B, C, D, E, F], Goal), Goal.
call(G, A, B, C, D, E, F, H) :- '$extend'(G, [A, B, C, D, E, F, H], Goal), Goal.
apply(G, Arguments) :- '$extend'(G, Arguments, Goal), Goal.
not(G) :- \+ G.
once(G) :- G, !.
ignore(G) :- ( G -> true ; true ).
forall(G, Test) :- \+ ( G, \+ Test ).
repeat :- between(1, inf, _).
_ ^ G :- G.
_ : G :- G.
halt :- '$halt'.
halt(Status) :- ( Status == 0 -> '$halt' ; throw(halt(Status)) ).
call_nth(G, N) :-
    Counter = count(0),
    ( var(N) -> G, '$note_change', '$increment'(Counter, N) ; N > 0, G, '$note_change', '$increment'(Counter, N), ! ).
limit(Most, G) :- Most > 0, call_nth(G, N), ( N =:= Most -> ! ; true ).
time(G) :-
    '$inferences'(Before), Start is cputime, ( G *-> '$report_time'(Before, Start) ; '$report_time'(Before, Start), fail ).
'$report_time'(Before, Start) :-
    '$inferences'(After), Count is After - Before, format("% ~D inferences, ~3f CPU~n", [Count, cputime - Start]).
statistics(Key, Value) :-
    ( Key == inferences -> '$note_change', '$inferences'(Value)
    ; Key == cputime -> Value is cputime
    ; Key == runtime -> Now is round(cputime * 1000), ( retract('$runtime'(Last)) -> true ; Last = 0 ),
      assertz('$runtime'(Now)), Since is Now - Last, Value = [Now, Since]
    ; '$domain_error'(key, Key, statistics(Key, Value)) ).

% Lambdas, such as [X, Y]>>(Y is 2 * X). In Shared/[X]>>Goal, the variables of Shared are not copied.
'>>'(Ps, G) :- '$lambda'(Ps, G, []).
'>>'(Ps, G, A) :- '$lambda'(Ps, G, [A]).
'>>'(Ps, G, A, B) :- '$lambda'(Ps, G, [A, B]).
'>>'(Ps, G, A, B, C) :- '$lambda'(Ps, G, [A, B, C]).
'>>'(Ps, G, A, B, C, D) :- '$lambda'(Ps, G, [A, B, C, D]).
'$lambda'(Ps, G, Arguments) :-
    ( nonvar(Ps), Ps = Shared/_ -> copy_term(Ps-G, Shared/Parameters-Body) ; copy_term(Ps-G, Parameters-Body) ),
    '$must_be'(list, Parameters, Ps>>G),
    ( same_length(Parameters, Taken), append(Taken, More, Arguments) -> true ; '$domain_error'(lambda_parameters, Ps>>G, Ps>>G) ),
    Parameters = Taken, apply(Body, More).

% Errors
catch(G, Ball, Recovery) :- '$catch'(G, Ball, Recovery).
type_error(Type, Term) :- '$type_error'(Type, Term, type_error(Type, Term)).
domain_error(Domain, Term) :- '$domain_error'(Domain, Term, domain_error(Domain, Term)).
existence_error(Type, Term) :- throw(error(existence_error(Type, Term), _)).
instantiation_error(_) :- throw(error(instantiation_error, _)).
assertion(G) :- ( \+ \+ G -> true ; '$error'(assertion_failed(user:G), 'the assertion does not hold.', assertion(G)) ).
must_be(Type, X) :- '$must_be'(Type, X, must_be(Type, X)).
'$must_be'(integer, X, G) :- !, ( integer(X) -> true ; '$type_error'(integer, X, G) ).
'$must_be'(nonneg, X, G) :- !, ( integer(X), X >= 0 -> true ; '$type_error'(nonneg, X, G) ).
'$must_be'(positive_integer, X, G) :- !, ( integer(X), X > 0 -> true ; '$type_error'(positive_integer, X, G) ).
'$must_be'(count, X, G) :- !, '$must_be'(integer, X, G), ( X >= 0 -> true ; '$domain_error'(not_less_than_zero, X, G) ).
'$must_be'(boolean, X, G) :- !, ( ( X == true ; X == false ) -> true ; '$type_error'(bool, X, G) ).
'$must_be'(character, X, G) :- !, ( atom(X), atom_length(X, 1) -> true ; '$type_error'(character, X, G) ).
'$must_be'(list, X, G) :-
    !, '$skip_list'(X, _, Tail), ( Tail == [] -> true ; var(Tail) -> '$type_error'(list, Tail, G) ; '$type_error'(list, X, G) ).
'$must_be'(ground, X, G) :- !, ( ground(X) -> true ; '$type_error'(ground, _, G) ).
'$must_be'(Type, X, G) :-
    ( memberchk(Type, [atom, atomic, callable, compound, float, number, nonvar, var]) -> true ; '$domain_error'(type, Type, G) ),
    ( call(Type, X) -> true ; '$type_error'(Type, X, G) ).
'$may_be'(Type, X, G) :- ( var(X) -> true ; '$must_be'(Type, X, G) ).

% Two terms can become identical only through the first binding that would unify them, so dif waits for that alone.
dif(A, B) :-
    (   '$unifier'(A, B, Binding)
    ->  Binding = (X = Y), '$suspend'(X, '$dif'(Woken, A, B)), ( var(Y) -> '$suspend'(Y, '$dif'(Woken, A, B)) ; true )
    ;   true
    ).
'$dif'(Woken, A, B) :- ( var(Woken) -> Woken = true, dif(A, B) ; true ).
freeze(X, G) :- ( var(X) -> '$suspend'(X, freeze(X, G)) ; G ).
