#include <string.h>

#include "support/embedded/native/embedded.h"

static int run_module(lua_State *L)
{
    const mlb_file *file = lua_touserdata(L, lua_upvalueindex(1));
    if (luaL_loadbufferx(L, file->code, file->code_size, file->module, "b") != LUA_OK)
        return lua_error(L);
    lua_pushstring(L, file->module);
    lua_call(L, 1, 1);
    return 1;
}

int moonlab_preload(lua_State *L)
{
    if (lua_getfield(L, LUA_REGISTRYINDEX, "moonlab.require") != LUA_TNIL)
        return 0;
    lua_getglobal(L, "require");
    lua_setfield(L, LUA_REGISTRYINDEX, "moonlab.require");
    mlb_context_of(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    luaL_setfuncs(L, mlb_native_modules, 0);
    for (const mlb_file *file = mlb_files; file->path; file++) {
        if (file->module) {
            lua_pushlightuserdata(L, (void *)file);
            lua_pushcclosure(L, run_module, 1);
            lua_setfield(L, -2, file->module);
        }
    }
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
    const char *path = luaL_checkstring(L, 1);
    for (const mlb_file *file = mlb_files; file->path; file++) {
        if (strcmp(file->path, path) == 0) {
            lua_pushlstring(L, file->bytes, file->size);
            return 1;
        }
    }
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
    for (const mlb_file *file = mlb_files; file->path; file++) {
        if (strncmp(file->path, prefix, length) == 0) {
            lua_pushstring(L, file->path);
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
