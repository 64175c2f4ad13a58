% Three generations of the Greek gods.
parent(cronus, zeus).
parent(cronus, hera).
parent(rhea, zeus).
parent(rhea, hera).
parent(zeus, ares).
parent(hera, ares).
parent(zeus, athena).
female(rhea).
female(hera).
female(athena).

mother(M, C) :- parent(M, C), female(M).
grandparent(G, C) :- parent(G, P), parent(P, C).
sibling(A, B) :- parent(P, A), parent(P, B), A \= B.
ancestor(A, D) :- parent(A, D).
ancestor(A, D) :- parent(A, C), ancestor(C, D).
