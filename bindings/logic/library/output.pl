% Output. Both standard streams go to the question's `output`.

nl :- write('\n').
print(T) :- writeq(T).
writeln(T) :- format('~w~n', [T]).
write_canonical(T) :- \+ \+ ( '$copy_plain'(T, Copy), '$name_variables'(Copy), '$write'(Copy, true, false, true, 1200) ).
write_term(T, Options) :-
    '$must_be'(list, Options, write_term(T, Options)),
    '$option'(quoted(true), Options, Quoted), '$option'(spacing(next_argument), Options, Spaced),
    '$option'(ignore_ops(true), Options, Plain), '$write'(T, Quoted, Spaced, Plain, 1200).
'$option'(Option, Options, Given) :- ( memberchk(Option, Options) -> Given = true ; Given = false ).
put_char(Char) :- '$must_be'(character, Char, put_char(Char)), write(Char).
put(Char) :- '$code'(Char, Code), format('~c', [Code]).
display(T) :- '$write'(T, false, false, true, 1200).
tab(Width) :- N is max(Width, 0), format('~*c', [N, 32]).
flush_output.
ttyflush.
read(T) :- '$error'(existence_error(procedure, read/1), 'there is no input. Read in Lua, and pass the value in the option `with`.', read(T)).
format(Form) :- format(Form, []).
format(To, Form, Arguments) :-
    ( compound(To) -> '$capture'(To, format(Form, Arguments)) ; '$stream'(To, format(To, Form, Arguments)), format(Form, Arguments) ).
print_message(Kind, Message) :- ( Kind == silent -> true ; format('~N~w: ~q~n', [Kind, Message]) ).
nl(S) :- '$stream'(S, nl(S)), nl.
write(S, T) :- '$stream'(S, write(S, T)), write(T).
writeln(S, T) :- '$stream'(S, writeln(S, T)), writeln(T).
flush_output(S) :- '$stream'(S, flush_output(S)).
'$stream'(S, G) :- ( ( S == user_output ; S == user_error ) -> true ; '$domain_error'(stream_or_alias, S, G) ).

with_output_to(To, G) :- '$capture'(To, call(G)).
'$capture'(To, G) :-
    ( nonvar(To), memberchk(To, [atom(_), string(_), codes(_), chars(_)]) -> true ; '$domain_error'(output_sink, To, G) ),
    '$begin_capture', ( '$print'(G) -> '$end_capture'(A) ; '$end_capture'(_), fail ),
    ( To = codes(Codes) -> atom_codes(A, Codes) ; To = chars(Chars) -> atom_chars(A, Chars) ; arg(1, To, A) ).
'$print'(call(G)) :- G.
'$print'(format(Form, Arguments)) :- format(Form, Arguments).
