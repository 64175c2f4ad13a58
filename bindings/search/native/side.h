/* One direction of a problem, whether its rules are Lua functions or data. */
#ifndef MLB_SEARCH_SIDE_H
#define MLB_SEARCH_SIDE_H
#include "rules/native/provider.h"
#include "search/search.h"
#include "support/native/tracer.h"

/* Start from zeroes, inside an owner that calls mlb_side_free. */
typedef struct {
    mlb_provider *provider; /* NULL for data */
    mlb_codec *codec;
    mlb_tracer tracer;

    ml_network_provider data;
    ml_rules data_rules;
    mlb_codec data_codec;
    ml_buffer data_start;
} mlb_side;

/* `subject` holds `start`, and either rules or `data` with a `goal` state and `backward`.
 * Pushes what the owner must keep, which is closable when `provider` is set. */
ml_search_side mlb_side_open(mlb_side *side, lua_State *L, int subject, int options, bool traced);

/* On every entry from Lua, with the kept value on top of the stack. `events` is a list, or 0. */
void mlb_side_enter(mlb_side *side, lua_State *L, int events);

void mlb_side_free(mlb_side *side);

#endif
