#include <stdlib.h>
#include <string.h>

#include "support/embedded/native/embedded.h"

static int compare_name(const void *name, const void *file)
{
    return strcmp(name, ((const mlb_file *)file)->name);
}

/* The file that the value at `index` names, or NULL. */
static const mlb_file *find_file(lua_State *L, int index, const mlb_files *among)
{
    size_t length;
    const char *name = lua_tolstring(L, index, &length);
    if (!name || strlen(name) != length)
        return NULL;
    return bsearch(name, among->files, among->count, sizeof(mlb_file), compare_name);
}

static int load_module(lua_State *L, const mlb_file *module)
{
#ifdef __wasm__
    lua_pushstring(L, module->bytes);
    const mlb_file *source = find_file(L, -1, &mlb_sources);
    /* The same name as embed.lua gives to bytecode. */
    const char *name = lua_pushfstring(L, "=[moonlab]%s", strchr(source->name, '/'));
    return luaL_loadbufferx(L, source->bytes, source->size, name, "t");
#else
    return luaL_loadbufferx(L, module->bytes, module->size, module->name, "b");
#endif
}

#define LIBRARY_GLOBALS "moonlab.globals"

/* The library keeps Lua's own names as they were at the start, since a script may well have a
 * variable called `table`, `type` or `next`. It finds the rest, such as `print`, in _G. */
static void make_library_globals(lua_State *L)
{
    static const char *const kept[] = {"_G",    "assert",   "coroutine", "debug",  "error",
                                       "io",    "ipairs",   "load",      "math",   "next",
                                       "os",    "package",  "pairs",     "select", "string",
                                       "table", "tonumber", "tostring",  "type",   "utf8"};
    int count = (int)(sizeof kept / sizeof *kept);
    lua_createtable(L, 0, count);
    for (int i = 0; i < count; i++) {
        lua_getglobal(L, kept[i]);
        lua_setfield(L, -2, kept[i]);
    }
    lua_newtable(L);
    lua_pushglobaltable(L);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_setfield(L, LUA_REGISTRYINDEX, LIBRARY_GLOBALS);
}

static int run_module(lua_State *L)
{
    const mlb_file *module = lua_touserdata(L, lua_upvalueindex(1));
    if (load_module(L, module) != LUA_OK)
        return lua_error(L);
    lua_getfield(L, LUA_REGISTRYINDEX, LIBRARY_GLOBALS);
    lua_setupvalue(L, -2, 1);
    lua_pushstring(L, module->name);
    lua_call(L, 1, 1);
    return 1;
}

/* The __index of package.preload. Making all the loaders in advance would be a quarter of the
 * program's start. */
static int make_loader(lua_State *L)
{
    const mlb_file *module = find_file(L, 2, &mlb_lua_modules);
    if (!module)
        return 0;
    lua_pushlightuserdata(L, (void *)module);
    lua_pushcclosure(L, run_module, 1);
    return 1;
}

int moonlab_preload(lua_State *L)
{
    if (lua_getfield(L, LUA_REGISTRYINDEX, "moonlab.require") != LUA_TNIL)
        return 0;
    lua_getglobal(L, "require");
    lua_setfield(L, LUA_REGISTRYINDEX, "moonlab.require");
    make_library_globals(L);
    mlb_context_of(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    luaL_setfuncs(L, mlb_native_modules, 0);
    lua_newtable(L);
    lua_pushcfunction(L, make_loader);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    return 0;
}

int mlb_open_module(lua_State *L, const char *name)
{
    moonlab_preload(L);
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_getfield(L, -1, name);
    lua_call(L, 0, 1);
    return 1;
}

/* read(path) gives an embedded file, such as "scripts/lessons/tour.lua", or nil. */
static int read_file(lua_State *L)
{
    luaL_checkstring(L, 1);
    const mlb_file *file = find_file(L, 1, &mlb_sources);
    if (file)
        lua_pushlstring(L, file->bytes, file->size);
    else
        lua_pushnil(L);
    return 1;
}

/* list(prefix) gives the paths that begin so, sorted. */
static int list_files(lua_State *L)
{
    size_t length;
    const char *prefix = luaL_checklstring(L, 1, &length);
    lua_Integer count = 0;
    lua_newtable(L);
    for (size_t i = 0; i < mlb_sources.count; i++) {
        const char *path = mlb_sources.files[i].name;
        if (strncmp(path, prefix, length) == 0) {
            lua_pushstring(L, path);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

MLB_MODULE(embedded)
{
    static const luaL_Reg functions[] = {{"read", read_file}, {"list", list_files}, {NULL, NULL}};
    moonlab_preload(L);
    luaL_newlib(L, functions);
    return 1;
}
