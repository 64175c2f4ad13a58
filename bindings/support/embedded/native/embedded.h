/* The Lua library inside the binary. scripts/tools/embed.lua writes the tables. */
#ifndef MLB_EMBEDDED_H
#define MLB_EMBEDDED_H
#include "support/native/support.h"

typedef struct {
    const char *path; /* from the top of the project */
    const char *bytes;
    size_t size;
    const char *module; /* its name for `require`, or NULL for a file that is only read */
    const char *code;   /* a module's bytecode */
    size_t code_size;
} mlb_file;

/* Each ends with an entry of NULLs. */
extern const mlb_file mlb_files[];
extern const luaL_Reg mlb_native_modules[];

/* Makes every module known to `require`. Safe to call again. */
int moonlab_preload(lua_State *L);

/* What stock Lua calls for `require(name)`, through the luaopen_ function of that name. */
int mlb_open_module(lua_State *L, const char *name);

#endif
