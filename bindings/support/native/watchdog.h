/* A time limit is looked at between steps, so a callback that never returns would escape it.
 * The watchdog ends such a step with an error. */
#ifndef MLB_WATCHDOG_H
#define MLB_WATCHDOG_H
#include "support/native/support.h"

typedef struct mlb_watchdog mlb_watchdog;

/* Pushes a scoped owner. It raises when one step outlasts the whole limit, a second, and many times
 * the longest step before it: a slow fitness is no endless one. */
mlb_watchdog *mlb_watchdog_new(lua_State *L, double seconds);

/* A step has ended. */
void mlb_watchdog_feed(mlb_watchdog *watchdog, double took);

/* What mlb_poll calls to let a hook fire. */
int mlb_do_nothing(lua_State *L);

#endif
