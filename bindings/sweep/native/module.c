/* moonlab.native.sweep: what is needed to know which files an experiment is made of. */
#include <stdio.h>

#include "core/state.h"
#include "support/native/support.h"

enum { CHUNK_SIZE = 1 << 16, ORIGINAL = 1, OBSERVER };

static void close_file(void *file, ml_alloc *alloc)
{
    (void)alloc;
    if (*(FILE **)file)
        fclose(*(FILE **)file);
}

/* hash_file(path) gives what system.hash gives for its bytes, without holding them all. */
static int hash_file(lua_State *L)
{
    static const mlb_type type = {"moonlab.HashedFile", sizeof(FILE *), 0, close_file, true};
    const char *path = mlb_check_path(L, 1);
    char *chunk = lua_newuserdatauv(L, CHUNK_SIZE, 0);
    FILE **file = mlb_new_scoped(L, &type);
    *file = fopen(path, "rb");
    if (!*file)
        return luaL_fileresult(L, 0, path);
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    for (size_t size; (size = fread(chunk, 1, CHUNK_SIZE, *file)) > 0; mlb_poll(L))
        XXH3_128bits_update(&state, chunk, size);
    if (ferror(*file))
        return luaL_fileresult(L, 0, path);
    XXH128_hash_t sum = XXH3_128bits_digest(&state);
    char digits[33];
    snprintf(digits, sizeof digits, "%016llx%016llx", (unsigned long long)sum.high64,
             (unsigned long long)sum.low64);
    lua_pushstring(L, digits);
    return 1;
}

static int call_observed(lua_State *L)
{
    int count = lua_gettop(L);
    luaL_checkstack(L, count + 1, NULL);
    lua_pushvalue(L, lua_upvalueindex(OBSERVER));
    for (int i = 1; i <= count; i++)
        lua_pushvalue(L, i);
    lua_call(L, count, 0);
    /* In this same call, so that its errors name the script's line as they did. */
    lua_CFunction original = lua_tocfunction(L, lua_upvalueindex(ORIGINAL));
    if (original && !lua_getupvalue(L, lua_upvalueindex(ORIGINAL), 1))
        return original(L);
    lua_settop(L, count);
    lua_pushvalue(L, lua_upvalueindex(ORIGINAL));
    lua_insert(L, 1);
    lua_call(L, count, LUA_MULTRET);
    return lua_gettop(L);
}

/* observed(original, observer) gives a function that shows its arguments to the observer first. */
static int observed(lua_State *L)
{
    luaL_checktype(L, ORIGINAL, LUA_TFUNCTION);
    luaL_checktype(L, OBSERVER, LUA_TFUNCTION);
    lua_settop(L, OBSERVER);
    lua_pushcclosure(L, call_observed, 2);
    return 1;
}

/* observe_files(observer): see mlb_check_file. */
static int observe_files(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_settop(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, MLB_FILE_OBSERVER);
    return 0;
}

MLB_MODULE(sweep)
{
    static const luaL_Reg functions[] = {{"hash_file", hash_file},
                                         {"observed", observed},
                                         {"observe_files", observe_files},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
