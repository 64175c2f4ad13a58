/* Terms to and from Lua values. All of these run under ml_query_protect. */
#ifndef MLB_LOGIC_VALUES_H
#define MLB_LOGIC_VALUES_H
#include "logic/logic.h"
#include "support/native/support.h"

/* `kinds` is the stack index of a table of metatables: term, variable and proof. */
void mlb_push_term(lua_State *L, ml_query *query, ml_term term, int kinds);
void mlb_push_proof(lua_State *L, ml_query *query, int kinds);

/* `known` is the stack index of a table that remembers variables from one call to the next.
 * With `for_show` a variable becomes a term that is written as its name. */
ml_term mlb_to_term(lua_State *L, ml_query *query, int index, int known, bool for_show);

#endif
