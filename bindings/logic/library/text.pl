% The text of atoms and numbers. A string is an atom.

char_code(Char, Code) :-
    G = char_code(Char, Code), '$may_be'(integer, Code, G),
    ( var(Char) -> '$text'([Code], Char, G) ; '$must_be'(character, Char, G), atom_codes(Char, [Own]), Code = Own ).
atom_number(A, N) :-
    ( var(A) -> '$must_be'(number, N, atom_number(A, N)), '$atom'(N, A, atom_number(A, N))
    ; atom(A) -> '$to_number'(A, N)
    ; '$type_error'(atom, A, atom_number(A, N)) ).
number_codes(N, Codes) :- '$number_text'(N, Codes, atom_codes, number_codes(N, Codes)).
number_chars(N, Chars) :- '$number_text'(N, Chars, atom_chars, number_chars(N, Chars)).
'$number_text'(N, Text, Spell, G) :-
    (   nonvar(N), \+ ground(Text)
    ->  '$must_be'(number, N, G), '$spell'(Spell, N, Text)
    ;   '$may_be'(number, N, G), '$text'(Text, A, G), atom_codes(A, All), '$skip'(All, ` \t\n\r`, Codes), atom_codes(Bare, Codes),
        ( '$to_number'(Bare, Read) -> N = Read ; '$error'(syntax_error(illegal_number), 'expected the text of a number.', G) )
    ).
'$spell'(atom_codes, A, Text) :- atom_codes(A, Text).
'$spell'(atom_chars, A, Text) :- atom_chars(A, Text).
name(X, Codes) :- ( nonvar(X) -> atom_codes(X, Codes) ; '$text'(Codes, A, name(X, Codes)), ( '$to_number'(A, N) -> X = N ; X = A ) ).
term_to_atom(T, A) :- ( var(A) -> format(atom(A), '~q', [T]) ; '$read'(A, T, _) ).
atom_to_term(A, T, Bindings) :- '$read'(A, T, Pairs), pairs_keys_values(Pairs, Names, Vs), '$bindings'(Names, Vs, Bindings).
'$bindings'([], [], []).
'$bindings'([Name|Names], [V|Vs], [Name = V|Bindings]) :- '$bindings'(Names, Vs, Bindings).

% Makes an atom of an argument that has a value, so that 12 and '12' are the same text.
'$optional_atom'(X, A, G) :- ( var(X) -> A = X ; '$atom'(X, A, G) ).
'$optional_text'(X, A, G) :- ( var(X) -> A = X ; '$text'(X, A, G) ).

atom_concat(X, Y, Z) :-
    G = atom_concat(X, Y, Z), '$optional_atom'(X, A, G), '$optional_atom'(Y, B, G), '$optional_atom'(Z, C, G), '$concat'(A, B, C, G).
'$concat'(A, B, C, G) :-
    ( nonvar(A), nonvar(B) -> '$join'([A, B], '', C, G)
    ; var(C) -> '$type_error'(atom, C, G)
    ; nonvar(B) -> sub_atom(C, Before, _, 0, B), '$slice'(C, 0, Before, A)
    ; sub_atom(C, 0, Length, After, A), '$slice'(C, Length, After, B) ).

sub_atom(Whole, Before, Length, After, Part) :-
    G = sub_atom(Whole, Before, Length, After, Part),
    '$atom'(Whole, A, G), '$optional_atom'(Part, Sub, G), '$sub_atom'(A, Before, Length, After, Sub, G).
'$sub_atom'(A, Before, Length, After, Sub, G) :-
    '$may_be'(integer, Before, G), '$may_be'(integer, Length, G), '$may_be'(integer, After, G),
    atom_length(A, Size), ( nonvar(Sub) -> atom_length(Sub, Own), Length = Own ; true ),
    ( nonvar(Before) -> true
    ; nonvar(Length), nonvar(After) -> Before is Size - Length - After
    ; nonvar(Sub) -> '$occurs'(A, Sub, 0, Before)
    ; between(0, Size, Before) ),
    Left is Size - Before,
    ( nonvar(Length) -> true ; nonvar(After) -> Length is Left - After ; between(0, Left, Length) ),
    After is Left - Length, '$slice'(A, Before, Length, Sub).
'$occurs'(A, Sub, From, Before) :- '$find'(A, Sub, From, At), ( Before = At ; Next is At + 1, '$occurs'(A, Sub, Next, Before) ).

atomic_list_concat(Parts, Whole) :-
    G = atomic_list_concat(Parts, Whole), '$optional_atom'(Whole, A, G), '$join'(Parts, '', A, G).
atomic_list_concat(Parts, Separator, Whole) :-
    G = atomic_list_concat(Parts, Separator, Whole), '$atom'(Separator, S, G), '$optional_atom'(Whole, A, G),
    ( ( var(A) ; ground(Parts) ) -> '$join'(Parts, S, A, G)
    ; S == '' -> '$domain_error'(non_empty_atom, S, G)
    ; '$split'(A, S, 0, Found), '$same_texts'(Found, Parts, G) ).
concat_atom(Parts, Whole) :- atomic_list_concat(Parts, Whole).
concat_atom(Parts, Separator, Whole) :- atomic_list_concat(Parts, Separator, Whole).
'$split'(A, S, From, [Part|Parts]) :-
    (   '$find'(A, S, From, At)
    ->  Length is At - From, '$slice'(A, From, Length, Part), atom_length(S, Width), Next is At + Width, '$split'(A, S, Next, Parts)
    ;   sub_atom(A, From, _, 0, Part), Parts = []
    ).
'$same_texts'([], [], _).
'$same_texts'([A|As], [X|Xs], G) :- '$optional_atom'(X, A, G), '$same_texts'(As, Xs, G).

string(S) :- atom(S).
atom_string(X, S) :- '$same_text'(X, S, atom_string(X, S)).
string_to_atom(S, X) :- '$same_text'(S, X, string_to_atom(S, X)).
text_to_string(X, S) :- '$text'(X, S, text_to_string(X, S)).
'$same_text'(X, Y, G) :- ( var(X) -> '$text'(Y, X, G) ; '$text'(X, A, G), '$optional_text'(Y, A, G) ).
string_chars(S, Chars) :- '$optional_text'(S, A, string_chars(S, Chars)), atom_chars(A, Chars).
string_codes(S, Codes) :- '$optional_text'(S, A, string_codes(S, Codes)), atom_codes(A, Codes).
string_to_list(S, Codes) :- string_codes(S, Codes).
string_code(I, S, Code) :-
    G = string_code(I, S, Code), '$must_be'(count, I, G), '$text'(S, A, G), Before is I - 1, '$slice'(A, Before, 1, Char), char_code(Char, Code).
string_length(S, N) :- '$text'(S, A, string_length(S, N)), atom_length(A, N).
string_lower(S, Lower) :- '$text'(S, A, string_lower(S, Lower)), downcase_atom(A, Lower).
string_upper(S, Upper) :- '$text'(S, A, string_upper(S, Upper)), upcase_atom(A, Upper).
string_concat(X, Y, Z) :-
    G = string_concat(X, Y, Z), '$optional_text'(X, A, G), '$optional_text'(Y, B, G), '$optional_text'(Z, C, G), '$concat'(A, B, C, G).
sub_string(Whole, Before, Length, After, Part) :-
    G = sub_string(Whole, Before, Length, After, Part),
    '$text'(Whole, A, G), '$optional_text'(Part, Sub, G), '$sub_atom'(A, Before, Length, After, Sub, G).
number_string(N, S) :-
    G = number_string(N, S),
    ( var(S) -> '$must_be'(number, N, G), '$atom'(N, S, G) ; split_string(S, '', ' \t\n\r', [Bare]), '$to_number'(Bare, N) ).
term_string(T, S) :- term_to_atom(T, S).

% The padding is taken from the two ends first. Where it includes the separators, a run of them counts as one.
split_string(S, Separators, Padding, Parts) :-
    string_codes(S, All), string_codes(Separators, Ends), string_codes(Padding, Pad),
    '$trim'(All, Pad, Codes), '$fields'(Codes, Ends, Pad, Found), Parts = Found.
'$fields'(Codes, Ends, Pad, [Part|Parts]) :-
    '$skip'(Codes, Pad, Start), '$field'(Start, Ends, Field, Rest), '$trim'(Field, Pad, Bare), atom_codes(Part, Bare),
    ( Rest = [_|More] -> '$fields'(More, Ends, Pad, Parts) ; Parts = [] ).
'$field'(Codes, Ends, Field, Rest) :-
    ( Codes = [C|Cs], \+ memberchk(C, Ends) -> Field = [C|More], '$field'(Cs, Ends, More, Rest) ; Field = [], Rest = Codes ).
'$skip'(Codes, Pad, Rest) :- ( Codes = [C|Cs], memberchk(C, Pad) -> '$skip'(Cs, Pad, Rest) ; Rest = Codes ).
'$trim'(Codes, Pad, Bare) :- '$skip'(Codes, Pad, A), reverse(A, B), '$skip'(B, Pad, C), reverse(C, Bare).

% A character that is not given is sought among the first 256.
char_type(X, Type) :- '$character_type'(X, Type, char, char_type(X, Type)).
code_type(X, Type) :- '$character_type'(X, Type, code, code_type(X, Type)).
'$character_type'(X, Type, Form, G) :-
    ( var(Type) -> '$type_error'(char_type, Type, G) ; clause('$has_type'(Type, _, _), _) -> true ; '$domain_error'(char_type, Type, G) ),
    ( var(X) -> between(0, 255, Code) ; '$code'(X, Code) ),
    '$has_type'(Type, Code, Form), '$character'(Form, Code, X).
'$character'(Form, Code, X) :- ( integer(X) -> X = Code ; var(X), Form == code -> X = Code ; char_code(X, Code) ).
'$has_type'(csym, C, _) :- '$in_word'(C).
'$has_type'(csymf, C, _) :- '$in_word'(C), \+ between(0'0, 0'9, C).
'$has_type'(alpha, C, _) :- '$has_type'(csymf, C, _), C =\= 0'_.
'$has_type'(alnum, C, _) :- '$in_word'(C), C =\= 0'_.
'$has_type'(digit, C, _) :- between(0'0, 0'9, C).
'$has_type'(digit(Weight), C, _) :- between(0'0, 0'9, C), Weight is C - 0'0.
'$has_type'(space, C, _) :- memberchk(C, ` \t\n\v\f\r`).
'$has_type'(white, C, _) :- memberchk(C, ` \t`).
'$has_type'(end_of_line, C, _) :- memberchk(C, `\n\r`).
'$has_type'(newline, 10, _).
'$has_type'(period, C, _) :- memberchk(C, `.!?`).
'$has_type'(ascii, C, _) :- C < 128.
'$has_type'(graph, C, _) :- C > 32, \+ between(127, 160, C).
'$has_type'(punct, C, _) :- '$has_type'(graph, C, _), \+ '$has_type'(alnum, C, _).
'$has_type'(upper, C, _) :- '$has_type'(upper(_), C, code).
'$has_type'(lower, C, _) :- '$has_type'(lower(_), C, code).
'$has_type'(upper(X), C, Form) :- '$cases'(C, Lower, _), Lower =\= C, '$character'(Form, Lower, X).
'$has_type'(lower(X), C, Form) :- '$cases'(C, _, Upper), Upper =\= C, '$character'(Form, Upper, X).
'$has_type'(to_lower(X), C, Form) :- ( var(X) -> '$cases'(C, _, Upper), '$character'(Form, Upper, X) ; '$code'(X, D), '$cases'(D, C, _) ).
'$has_type'(to_upper(X), C, Form) :- ( var(X) -> '$cases'(C, Lower, _), '$character'(Form, Lower, X) ; '$code'(X, D), '$cases'(D, _, C) ).
'$code'(X, Code) :- ( integer(X) -> Code = X ; char_code(X, Code) ).
'$cases'(Code, Lower, Upper) :-
    char_code(Char, Code), downcase_atom(Char, L), char_code(L, Lower), upcase_atom(Char, U), char_code(U, Upper).
