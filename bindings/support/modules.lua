-- The public modules that the program sets as globals, beside `moonlab` itself.
return { "search", "minimax", "neural", "tree", "ga", "data", "learn", "rl", "logic", "plot" }
