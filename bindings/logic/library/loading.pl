% Reading a text: its directives, and its grammar rules.

'$load' :- retractall('$initialization'(_)), '$consult', \+ ( retract('$initialization'(G)), \+ '$directive'(G) ).

% Each fails when it is done, back to the reading of the text.
'$expand'((:- G)) :- '$directive'(G), fail.
'$expand'((?- G)) :- '$directive'(G), fail.
'$expand'((Head --> Body)) :- '$grammar_rule'(Head, Body, Clause), '$add_rule'(Clause), fail.
'$directive'(G) :- ( G -> true ; '$error'(goal_failed(G), 'expected a directive that succeeds, and this one fails.', G) ).

initialization(G) :- assertz('$initialization'(G)).
initialization(G, When) :- ( When == now -> '$directive'(G) ; initialization(G) ).
op(P, Type, Names) :-
    ( is_list(Names) -> List = Names ; List = [Names] ), \+ ( member(N, List), \+ '$op'(P, Type, N, op(P, Type, Names)) ).
current_op(P, Type, Name) :- '$operators'(All), member(op(P, Type, Name), All).
dynamic(Which) :- \+ ( '$indicated'(Which, Head, dynamic(Which)), \+ '$dynamic'(Head) ).
'$indicated'(Which, Head, G) :-
    ( var(Which) -> '$type_error'(predicate_indicator, Which, G)
    ; Which == [] -> fail
    ; ( Which = (A, B) ; Which = [A|B] ) -> ( '$indicated'(A, Head, G) ; '$indicated'(B, Head, G) )
    ; Which = (_:Name)/Arity -> functor(Head, Name, Arity)
    ; Which = Name/Arity -> functor(Head, Name, Arity)
    ; Which = Name//Shown -> Arity is Shown + 2, functor(Head, Name, Arity)
    ; '$type_error'(predicate_indicator, Which, G) ).
table(Which) :- '$error'(existence_error(procedure, (table)/1), 'there is no tabling. Keep results with assertz, or a list of what was visited.', table(Which)).

% A program is one module, with the whole library at hand, so these have little to do.
module(_, Exports) :- \+ ( member(op(P, Type, Name), Exports), \+ op(P, Type, Name) ).
use_module(File) :-
    ( nonvar(File), File = library(_) -> true
    ; '$error'(existence_error(source_sink, File), 'only library(Name) can be loaded. Add another file with kb:add.', use_module(File)) ).
use_module(File, _) :- use_module(File).
ensure_loaded(File) :- use_module(File).
discontiguous(_).
multifile(Which) :- dynamic(Which).
meta_predicate(_).
style_check(_).
encoding(_).

% Other flags tune a top level, a compiler or a debugger, and change no answer.
set_prolog_flag(Flag, Value) :-
    G = set_prolog_flag(Flag, Value), '$must_be'(atom, Flag, G), '$must_be'(nonvar, Value, G),
    ( '$flag'(Flag, Values), \+ memberchk(Value, Values) -> '$domain_error'(flag_value, Flag+Value, G) ; true ),
    retractall('$flag_value'(Flag, _)), assertz('$flag_value'(Flag, Value)), '$set_flag'(Flag, Value).
current_prolog_flag(Flag, Value) :-
    ( clause('$flag_value'(Flag, Value), true) ; '$flag'(Flag, [Value|_]), \+ clause('$flag_value'(Flag, _), true) ).
'$flag'(double_quotes, [atom, codes, chars, string]).
'$flag'(unknown, [error, fail]).
'$flag'(occurs_check, [false, true]).
'$flag'(prefer_rationals, [false]).
'$flag'(iso, [false]).
'$flag'(bounded, [true]).
'$flag'(max_integer, [Most]) :- Most is max_integer.
'$flag'(min_integer, [Least]) :- Least is min_integer.

% Grammar rules. The reader has already made each "text" in one a list.
'$grammar_rule'(H, B, (Head :- Body)) :-
    (   nonvar(H), H = (Name, Pushback)
    ->  '$must_be'(list, Pushback, (H --> B)), '$extend'(Name, [S0, S], Head),
        '$grammar'(B, S0, S1, First), append(Pushback, S1, All), Body = (First, S = All)
    ;   '$extend'(H, [S0, S], Head), '$grammar'(B, S0, S, Body)
    ).
'$grammar'(B, S0, S, phrase(B, S0, S)) :- var(B), !.
'$grammar'((A, B), S0, S, (X, Y)) :- !, '$grammar'(A, S0, S1, X), '$grammar'(B, S1, S, Y).
'$grammar'((A ; B), S0, S, (X ; Y)) :- !, '$grammar'(A, S0, S, X), '$grammar'(B, S0, S, Y).
'$grammar'((A -> B), S0, S, (X -> Y)) :- !, '$grammar'(A, S0, S1, X), '$grammar'(B, S1, S, Y).
'$grammar'((A *-> B), S0, S, (X *-> Y)) :- !, '$grammar'(A, S0, S1, X), '$grammar'(B, S1, S, Y).
'$grammar'(\+ A, S0, S, (\+ X, S0 = S)) :- !, '$grammar'(A, S0, _, X).
'$grammar'({}, S0, S, S0 = S) :- !.
'$grammar'({G}, S0, S, (G, S0 = S)) :- !.
'$grammar'(!, S0, S, (!, S0 = S)) :- !.
'$grammar'([], S0, S, S0 = S) :- !.
'$grammar'([W|Ws], S0, S, S0 = All) :- !, '$must_be'(list, [W|Ws], [W|Ws]), append([W|Ws], S, All).
'$grammar'(Name, S0, S, G) :- '$extend'(Name, [S0, S], G).
phrase(B, L) :- phrase(B, L, []).
phrase(B, L, Rest) :-
    ( var(B) -> '$type_error'(callable, B, phrase(B, L))
    ; member(End, [L, Rest]), End \= [], End \= [_|_], nonvar(End) -> '$type_error'(list, End, phrase(B, L))
    ; '$grammar'(B, S0, S, G), S0 = L, S = Rest, G ).
expand_term(T, Clause) :- ( nonvar(T), T = (H --> B) -> '$grammar_rule'(H, B, Clause) ; Clause = T ).
