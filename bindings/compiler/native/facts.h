/* The check of a build's facts (see moonlab.compiler.read.world), which every compiled job pays. */
#ifndef MLB_FACTS_H
#define MLB_FACTS_H
#include "support/native/support.h"

/* pack_facts(facts, looks, codes) gives them in the form that `match` takes. `looks` holds a
 * function for each look by name, and `codes` what the look "code" has given for each closure. */
int mlb_pack_facts(lua_State *L);
/* match(packed, root) gives the objects by number when every fact holds, and otherwise nothing. */
int mlb_match_facts(lua_State *L);

#endif
