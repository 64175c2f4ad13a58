/* The parts of moonlab.native.core. */
#ifndef MLB_CORE_FUNCTIONS_H
#define MLB_CORE_FUNCTIONS_H
#include "support/native/support.h"

/* content.c */
int mlb_copy(lua_State *L);
int mlb_equal(lua_State *L);
/* Pushes the function key(value, name), which gives a state's content as a string. */
void mlb_push_key_function(lua_State *L);

/* errors.c: see moonlab.support.errors. */
/* try(handler, body, ...), where the handler may be nil. */
int mlb_try(lua_State *L);
/* throw(type, problem) */
int mlb_throw(lua_State *L);
/* error_type(problem, level) */
int mlb_error_type(lua_State *L);
/* For C: as lua_pcall, but Ctrl-C is not caught. On failure it leaves nothing, and gives false. */
bool mlb_catch(lua_State *L, int arguments, int results);

/* heap.c */
int mlb_heap_new(lua_State *L);
int mlb_heap_push(lua_State *L);
int mlb_heap_first(lua_State *L);
int mlb_heap_priorities(lua_State *L);

/* print.c */
int mlb_print(lua_State *L);

/* What the program puts in place of Lua's own, so that runs repeat. */
int mlb_pairs(lua_State *L);      /* pairs.c */
int mlb_sort(lua_State *L);       /* sort.c */
int mlb_random(lua_State *L);     /* random.c */
int mlb_randomseed(lua_State *L); /* random.c */

#endif
