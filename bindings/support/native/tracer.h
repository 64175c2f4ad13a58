/* Turns an engine's events into a Lua list of { kind = ..., ... }. */
#ifndef MLB_TRACER_H
#define MLB_TRACER_H
#include "core/trace.h"
#include "support/native/codec.h"

typedef struct {
    ml_trace trace; /* what the engine is given */
    lua_State *L;
    int list;
    mlb_codec *codec;
} mlb_tracer;

/* Sends events to the end of the table at `list`, during this call from Lua. `codec` is for fields
 * that hold states, and may be NULL. Past MLB_MOST_EVENTS the list gets `cut = true` and no more.
 */
const ml_trace *mlb_tracer_enter(mlb_tracer *tracer, lua_State *L, int list, mlb_codec *codec);

enum { MLB_MOST_EVENTS = 2000000 };

#endif
