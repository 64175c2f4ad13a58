/* Grids and graphs, as userdata. */
#ifndef MLB_SEARCH_DATA_H
#define MLB_SEARCH_DATA_H
#include "search/network.h"
#include "support/native/support.h"

/* grid{ width, height, terrain = a byte a cell, costs = list by byte, diagonals, corners }
 * It also gives a string with a byte for each cell, whose bits are the open directions. */
int mlb_search_grid(lua_State *L);

/* graph{ names, from, to, costs, estimates, goals }: lists, in which a node is its place among the
 * names. */
int mlb_search_graph(lua_State *L);

/* Of the grid or graph at `index`, which must outlive it. `goal` may be NULL. */
ml_network mlb_search_network(lua_State *L, int index, const ml_state *goal, bool backward);

#endif
