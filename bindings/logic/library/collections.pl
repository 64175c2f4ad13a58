% Ordered sets, and association lists.

list_to_ord_set(L, Set) :- sort(L, Set).
ord_memberchk(X, [H|T]) :- ( X == H -> true ; X @> H, ord_memberchk(X, T) ).
ord_union(Sets, Set) :- append(Sets, All), sort(All, Set).
ord_union(A, B, Set) :- append(A, B, All), sort(All, Set).
ord_add_element(A, X, Set) :- sort([X|A], Set).
ord_del_element(A, X, Set) :- ord_subtract(A, [X], Set).
ord_intersection(A, B, Both) :- '$ord_part'(A, B, Both, _).
ord_subtract(A, B, Only) :- '$ord_part'(A, B, _, Only).
ord_subset(A, B) :- '$ord_part'(A, B, _, []).
'$ord_part'([], _, [], []).
'$ord_part'([X|A], B, Both, Only) :-
    ( B = [Y|Ys], Y @< X -> '$ord_part'([X|A], Ys, Both, Only)
    ; B = [Y|Ys], Y == X -> Both = [X|Rest], '$ord_part'(A, Ys, Rest, Only)
    ; Only = [X|Rest], '$ord_part'(A, B, Both, Rest) ).

% An association list is an AVL tree: t, or t(Key, Value, Height, Left, Right).
empty_assoc(t).
is_assoc(A) :- nonvar(A), ( A = t -> true ; A = t(_, _, _, _, _) ).
'$check_assoc'(A, G) :- ( is_assoc(A) -> true ; '$type_error'(btree, A, G) ).
get_assoc(Key, A, Value) :- '$check_assoc'(A, get_assoc(Key, A, Value)), '$get_assoc'(A, Key, Value).
'$get_assoc'(t(K, V, _, L, R), Key, Value) :-
    ( Key == K -> Value = V ; Key @< K -> '$get_assoc'(L, Key, Value) ; '$get_assoc'(R, Key, Value) ).
put_assoc(Key, A, Value, New) :- '$check_assoc'(A, put_assoc(Key, A, Value, New)), '$put_assoc'(A, Key, Value, New).
'$put_assoc'(A, Key, Value, New) :- '$insert'(A, Key, Value, Tree, _), New = Tree.

% The last argument says whether the tree has grown taller. Only then can the tree above it be out of balance.
'$insert'(t, Key, Value, t(Key, Value, 1, t, t), taller).
'$insert'(t(K, V, H, L, R), Key, Value, New, Growth) :-
    ( Key @< K -> '$insert'(L, Key, Value, L1, Below), '$after_insert'(Below, t(K, V, H, L1, R), New, Growth)
    ; Key @> K -> '$insert'(R, Key, Value, R1, Below), '$after_insert'(Below, t(K, V, H, L, R1), New, Growth)
    ; New = t(K, Value, H, L, R), Growth = same ).
'$after_insert'(same, Tree, Tree, same).
'$after_insert'(taller, t(K, V, Before, L, R), New, Growth) :-
    '$balance'(K, V, L, R, New), '$height'(New, After), ( After > Before -> Growth = taller ; Growth = same ).
del_assoc(Key, t(K, V, _, L, R), Value, New) :-
    ( Key @< K -> del_assoc(Key, L, Value, L1), '$balance'(K, V, L1, R, New)
    ; Key @> K -> del_assoc(Key, R, Value, R1), '$balance'(K, V, L, R1, New)
    ; Value = V, ( del_min_assoc(R, K1, V1, R1) -> '$balance'(K1, V1, L, R1, New) ; New = L ) ).
del_min_assoc(A, Key, Value, New) :- min_assoc(A, Key, Value), '$drop_least'(A, New).
del_max_assoc(A, Key, Value, New) :- max_assoc(A, Key, Value), del_assoc(Key, A, _, New).
'$drop_least'(t(K, V, _, L, R), New) :- ( L == t -> New = R ; '$drop_least'(L, L1), '$balance'(K, V, L1, R, New) ).
min_assoc(t(K, V, _, L, _), Key, Value) :- ( L == t -> Key = K, Value = V ; min_assoc(L, Key, Value) ).
max_assoc(t(K, V, _, _, R), Key, Value) :- ( R == t -> Key = K, Value = V ; max_assoc(R, Key, Value) ).

'$height'(t, 0).
'$height'(t(_, _, H, _, _), H).
'$node'(K, V, L, R, t(K, V, H, L, R)) :- '$height'(L, A), '$height'(R, B), H is max(A, B) + 1.
'$balance'(K, V, L, R, New) :-
    '$height'(L, A), '$height'(R, B),
    ( A > B + 1 -> '$rotate_right'(K, V, L, R, New) ; B > A + 1 -> '$rotate_left'(K, V, L, R, New) ; '$node'(K, V, L, R, New) ).
'$rotate_right'(K, V, t(K1, V1, _, Outer, Inner), R, New) :-
    (   '$height'(Outer, H), Inner = t(K2, V2, Taller, A, B), Taller > H
    ->  '$node'(K1, V1, Outer, A, Left), '$node'(K, V, B, R, Right), '$node'(K2, V2, Left, Right, New)
    ;   '$node'(K, V, Inner, R, Right), '$node'(K1, V1, Outer, Right, New)
    ).
'$rotate_left'(K, V, L, t(K1, V1, _, Inner, Outer), New) :-
    (   '$height'(Outer, H), Inner = t(K2, V2, Taller, A, B), Taller > H
    ->  '$node'(K, V, L, A, Left), '$node'(K1, V1, B, Outer, Right), '$node'(K2, V2, Left, Right, New)
    ;   '$node'(K, V, L, Inner, Left), '$node'(K1, V1, Left, Outer, New)
    ).

list_to_assoc(Pairs, A) :-
    keysort(Pairs, Sorted), sort(1, @<, Sorted, Unique),
    ( same_length(Sorted, Unique) -> '$put_all'(Sorted, t, A) ; '$domain_error'(unique_key_pairs, Pairs, list_to_assoc(Pairs, A)) ).
'$put_all'([], A, A).
'$put_all'([K-V|Pairs], A0, A) :- '$put_assoc'(A0, K, V, A1), '$put_all'(Pairs, A1, A).
assoc_to_list(A, Pairs) :- '$check_assoc'(A, assoc_to_list(A, Pairs)), '$in_order'(A, Pairs, []).
'$in_order'(t, Pairs, Pairs).
'$in_order'(t(K, V, _, L, R), Pairs, Rest) :- '$in_order'(L, Pairs, [K-V|Later]), '$in_order'(R, Later, Rest).
assoc_to_keys(A, Keys) :- assoc_to_list(A, Pairs), pairs_keys(Pairs, Keys).
assoc_to_values(A, Values) :- assoc_to_list(A, Pairs), pairs_values(Pairs, Values).
gen_assoc(Key, A, Value) :- assoc_to_list(A, Pairs), member(Key-Value, Pairs).
