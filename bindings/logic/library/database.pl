% Changing and listing the program, and global values.

assert(Clause) :- assertz(Clause).
retract(Clause) :- ( nonvar(Clause), Clause = (H :- B) -> '$retract'(H, B) ; '$retract'(Clause, true) ).
retractall(H) :- ( '$origin'(H, static, _) -> true ; '$dynamic'(H) ), \+ ( '$retract'(H, _), fail ).
abolish(Which) :- \+ ( '$indicated'(Which, Head, abolish(Which)), \+ retractall(Head) ).
current_predicate(Name/Arity) :-
    ( atom(Name), integer(Arity) -> true ; '$predicates'(All), member(Name/Arity, All) ),
    functor(Head, Name, Arity), '$origin'(Head, Origin, _), Origin \== built_in.
current_predicate(Name, Head) :-
    ( nonvar(Head) -> functor(Head, Name, Arity) ; true ), current_predicate(Name/Arity), functor(Head, Name, Arity).
predicate_property(Head, Property) :-
    ( var(Head) -> current_predicate(_, Head) ; true ), '$origin'(Head, Origin, Count),
    ( Property = defined ; Property = Origin ; Origin \== built_in, Property = number_of_clauses(Count) ).

nb_setval(Key, Value) :- '$must_be'(atom, Key, nb_setval(Key, Value)), retractall('$global'(Key, _)), assertz('$global'(Key, Value)).
nb_getval(Key, Value) :-
    '$must_be'(atom, Key, nb_getval(Key, Value)),
    ( clause('$global'(Key, Stored), true) -> Value = Stored
    ; '$error'(existence_error(variable, Key), 'this key has no value. Give it one with nb_setval.', nb_getval(Key, Value)) ).
nb_current(Key, Value) :- clause('$global'(Key, Value), true).
nb_delete(Key) :- retractall('$global'(Key, _)).
flag(Key, Old, New) :-
    ( clause('$counter'(Key, Stored), true) -> Old = Stored ; Old = 0 ), ( atom(New) -> Value = New ; Value is New ),
    retractall('$counter'(Key, _)), assertz('$counter'(Key, Value)).
gensym(Base, Atom) :- flag('$gensym'(Base), Last, Last + 1), N is Last + 1, atom_concat(Base, N, Atom).

listing :- listing(_/_).
listing(Which) :-
    ( atom(Which) -> Wanted = Which/_ ; Which = Name//Shown, integer(Shown) -> Arity is Shown + 2, Wanted = Name/Arity ; Wanted = Which ),
    \+ ( current_predicate(Wanted), '$list_predicate'(Wanted), fail ).
'$list_predicate'(Name/Arity) :-
    functor(Head, Name, Arity),
    ( '$origin'(Head, dynamic, _) -> format(":- dynamic ~q/~w.~n~n", [Name, Arity]) ; true ),
    \+ ( clause(Head, Body), portray_clause((Head :- Body)), fail ), nl.
portray_clause(Clause) :- \+ \+ ( '$copy_plain'(Clause, Copy), '$name_variables'(Copy), '$portray_clause'(Copy), write('.\n') ).

% A variable that occurs once is written as an underscore.
'$name_variables'(T) :- '$occurrences'(T, All, []), msort(All, Sorted), '$mark_singletons'(Sorted), numbervars(T, 0, _).
'$occurrences'(T, Vs, Rest) :-
    ( var(T) -> Vs = [T|Rest] ; T =.. [_|Arguments], '$occurrences_in'(Arguments, Vs, Rest) ).
'$occurrences_in'([], Vs, Vs).
'$occurrences_in'([T|Ts], Vs, Rest) :- '$occurrences'(T, Vs, Vs1), '$occurrences_in'(Ts, Vs1, Rest).
'$mark_singletons'([]).
'$mark_singletons'([V|Vs]) :- '$run'(Vs, V, 1, Count, Rest), ( Count =:= 1 -> V = '$VAR'('_') ; true ), '$mark_singletons'(Rest).

'$portray_clause'((Head :- true)) :- !, '$portray'(Head, 1199).
'$portray_clause'((Head :- Body)) :- !, '$portray'(Head, 1199), write(' :-\n    '), '$portray_body'(Body, 4).
'$portray_clause'((:- Body)) :- !, write(':- '), '$portray_body'(Body, 3).
'$portray_clause'(Fact) :- '$portray'(Fact, 1200).
'$portray_body'((A, B), Indent) :- !, '$portray_body'(A, Indent), write(',\n'), tab(Indent), '$portray_body'(B, Indent).
'$portray_body'(G, Indent) :-
    '$branches'(G, _, _, _), !, write('(   '), '$portray_branches'(G, Indent), nl, tab(Indent), write(')').
'$portray_body'(\+ G, Indent) :-
    !, write('\\+ '), Inner is Indent + 3,
    ( G = (_, _) -> write('( '), Deeper is Inner + 2, '$portray_body'(G, Deeper), nl, tab(Inner), write(')') ; '$portray_body'(G, Inner) ).
'$portray_body'(G, _) :- '$portray'(G, 999).
'$branches'((A ; B), A, ';   ', B).
'$branches'((A -> B), A, '->  ', B).
'$branches'((A *-> B), A, '*-> ', B).
'$portray_branches'(G, Indent) :-
    Inner is Indent + 4,
    (   '$branches'(G, A, Sign, B)
    ->  ( G = (_ ; _), A \= (_ ; _) -> '$portray_branches'(A, Indent) ; '$portray_body'(A, Inner) ),
        nl, tab(Indent), write(Sign),
        ( G = (_ ; _) -> '$portray_branches'(B, Indent) ; '$portray_body'(B, Inner) )
    ;   '$portray_body'(G, Inner)
    ).
'$portray'(T, Priority) :- '$write'(T, true, true, false, Priority).
