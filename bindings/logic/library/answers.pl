% All the answers to a goal.

findall(T, G, L) :- '$open_bag', ( G, '$add_to_bag'(T) ; '$close_bag'(L) ).
findall(T, G, L, Tail) :- findall(T, G, Found), append(Found, Tail, L).

bagof(T, G0, Bag) :-
    '$unquantified'(G0, G, T, Bound), term_variables(Bound, Taken), term_variables(Taken-G, All), append(Taken, Free, All),
    (   Free == []
    ->  findall(T, G, Found), Found \== [], Bag = Found
    ;   findall(Free-T, G, Pairs), '$share_variables'(Pairs, _), sort(1, @=<, Pairs, Sorted), '$group'(Sorted, Free, Bag)
    ).
setof(T, G, Set) :- bagof(T, G, Bag), sort(Bag, Set).
'$unquantified'(G0, G, T, Bound) :- ( nonvar(G0), G0 = V^G1 -> '$unquantified'(G1, G, V-T, Bound) ; G = G0, Bound = T ).

% With the same variables in the same order, keys that are variants become identical, and sort together.
'$share_variables'([], _).
'$share_variables'([Key-_|Pairs], Shared) :- term_variables(Key, Vs), append(Vs, _, Shared), '$share_variables'(Pairs, Shared).
'$group'([K-T|Pairs], Key, Bag) :-
    '$same_key'(Pairs, K, Ts, Rest),
    ( Rest == [] -> Key = K, Bag = [T|Ts] ; ( Key = K, Bag = [T|Ts] ; '$group'(Rest, Key, Bag) ) ).
'$same_key'(Pairs, K, Ts, Rest) :-
    ( Pairs = [K1-T|More], K1 == K -> Ts = [T|Ts1], '$same_key'(More, K, Ts1, Rest) ; Ts = [], Rest = Pairs ).

aggregate_all(What, G, Result) :-
    (   What == count
    ->  Counter = count(0), \+ ( G, '$increment'(Counter, _), fail ), Counter = count(Result)
    ;   '$aggregated'(What, Item, aggregate_all(What, G, Result)), findall(Item, G, Items), '$aggregate'(What, Items, Result)
    ).
aggregate_all(What, Distinct, G, Result) :-
    '$aggregated'(What, Item, aggregate_all(What, Distinct, G, Result)),
    findall(Distinct-Item, G, All), sort(All, Pairs), pairs_values(Pairs, Items), '$aggregate'(What, Items, Result).
aggregate(What, G, Result) :-
    '$aggregated'(What, Item, aggregate(What, G, Result)), bagof(Item, G, Items), '$aggregate'(What, Items, Result).
'$aggregated'(What, Item, G) :-
    ( nonvar(What), memberchk(What-Item, [count-1, sum(X)-X, max(X)-X, min(X)-X, bag(X)-X, set(X)-X, max(X, W)-(X-W), min(X, W)-(X-W)]) -> true
    ; '$domain_error'(aggregate, What, G) ).
'$aggregate'(count, Items, N) :- length(Items, N).
'$aggregate'(sum(_), Items, Sum) :- sum_list(Items, Sum).
'$aggregate'(bag(_), Items, Items).
'$aggregate'(set(_), Items, Set) :- sort(Items, Set).
'$aggregate'(max(_), Items, Max) :- pairs_keys(Pairs, Items), '$best'(Pairs, @>=, Max-_).
'$aggregate'(min(_), Items, Min) :- pairs_keys(Pairs, Items), '$best'(Pairs, @=<, Min-_).
'$aggregate'(max(_, _), Pairs, max(Max, Witness)) :- '$best'(Pairs, @>=, Max-Witness).
'$aggregate'(min(_, _), Pairs, min(Min, Witness)) :- '$best'(Pairs, @=<, Min-Witness).

% Keys are compared by their values, or in the standard order when they have none.
'$best'(Pairs, Order, Best) :-
    ( catch('$evaluate_keys'(Pairs, Keyed), error(type_error(evaluable, _), _), fail) -> true ; Keyed = Pairs ),
    sort(1, Order, Keyed, [Best|_]).
'$evaluate_keys'([], []).
'$evaluate_keys'([K-W|Pairs], [V-W|Keyed]) :- V is K, '$evaluate_keys'(Pairs, Keyed).
