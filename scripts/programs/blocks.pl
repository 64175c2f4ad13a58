% A tower of blocks: a stands on b, and b on c.
on(a, b).
on(b, c).
above(X, Y) :- on(X, Y).
above(X, Y) :- on(X, Z), above(Z, Y).
block(a).
block(b).
block(c).
clear(X) :- block(X), \+ on(_, X).
