/* The Lua library inside the binary. scripts/tools/embed.lua writes the tables. */
#ifndef MLB_EMBEDDED_H
#define MLB_EMBEDDED_H
#include "support/native/support.h"

typedef struct {
    const char *name;
    const char *bytes;
    size_t size;
} mlb_file;

typedef struct {
    const mlb_file *files; /* sorted by name */
    size_t count;
} mlb_files;

/* Files as they were written, by their paths from the top of the project. */
extern const mlb_files mlb_sources;

/* The bytecode of the Lua modules, by their names for `require`. WebAssembly has the paths of
 * their sources instead, since a browser compiles those sooner than it could download both. */
extern const mlb_files mlb_lua_modules;

/* It ends with an entry of NULLs. */
extern const luaL_Reg mlb_native_modules[];

/* Makes every module known to `require`. Safe to call again. */
int moonlab_preload(lua_State *L);

/* What stock Lua calls for `require(name)`, through the luaopen_ function of that name. */
int mlb_open_module(lua_State *L, const char *name);

#endif
