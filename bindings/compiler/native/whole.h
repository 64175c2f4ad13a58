/* Runs the build of a whole function, for moonlab.compile. */
#ifndef MLB_WHOLE_H
#define MLB_WHOLE_H
#include "support/native/support.h"

/* run(build, objects, outputs to skip) gives a table.
 * After a run to the end it has `results`, a list with `n`, and `seconds`, those of the code alone.
 * Otherwise nothing has changed but for the output, and it has `failure`, `why` and `outputs`. */
int mlb_run_whole(lua_State *L);

#endif
