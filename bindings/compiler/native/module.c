/* moonlab.native.compiler: what the rule compiler, bindings/compiler, needs from C. */
#include "compiler/native/facts.h"
#include "compiler/native/machine.h"
#include "compiler/native/whole.h"
#include "platform/files.h"
#include "platform/library.h"
#include "platform/process.h"

enum { FIRST_ARENA = 1 << 16 };

static void unload(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_plugin_close(((mlb_build *)payload)->handle);
}

const mlb_type MLB_BUILD = {"moonlab.Build", sizeof(mlb_build), 0, unload, false};

static int library(lua_State *L)
{
    mlb_push_library_names(L);
    return 1;
}

/* A library that is loaded twice is the same one, with its maps already filled. */
static void fill_maps(const rt_module *module)
{
    for (const rt_constant_map *constant = module->maps; constant->map; constant++) {
        for (unsigned i = constant->map->live; i < constant->count; i++)
            *mlb_probe(constant->map, constant->pairs[i].key) = constant->pairs[i];
        constant->map->used = constant->map->live = constant->count;
    }
}

static bool find_functions(lua_State *L, mlb_build *build)
{
    const char *const *names = build->module->library;
    if (!names[0])
        return true;
    mlb_push_library_names(L);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        for (size_t i = 0; i < MLB_MOST_LIBRARY && names[i]; i++)
            if (strcmp(names[i], lua_tostring(L, -1)) == 0)
                build->library[i] = lua_tocfunction(L, -2);
    lua_pop(L, 1);
    for (size_t i = 0; names[i]; i++) {
        if (i == MLB_MOST_LIBRARY || !build->library[i])
            return false;
        if (strcmp(names[i], "string.find") == 0)
            build->find = build->library[i];
    }
    return true;
}

/* load(path) gives a build, or nil and a message. It runs the file's code, as package.loadlib does.
 */
static int load(lua_State *L)
{
    const char *path = mlb_check_path(L, 1);
    mlb_build *build = mlb_new(L, &MLB_BUILD);
    build->arena_size = FIRST_ARENA;
    ml_error error;
    build->module = ml_plugin_open(path, "moonlab_rules", &build->handle, &error);
    if (!build->module || !find_functions(L, build)) {
        lua_pushnil(L);
        lua_pushstring(L, build->module ? "it calls a function that this Lua lacks" : error.text);
        return 2;
    }
    fill_maps(build->module);
    return 1;
}

static int touch(lua_State *L)
{
    const char *path = mlb_check_path(L, 1);
    return luaL_fileresult(L, ml_file_touch(path), path);
}

/* Leaves this process a tenth of a core that another wants too. */
static int lower_priority(lua_State *L)
{
    return luaL_fileresult(L, ml_process_lower_priority(), NULL);
}

/* They are part of a build's name, so machines that share a home folder share only what they can
 * run. */
static const char *compiler_flags(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return "-m64 -mavx2 -mbmi -mbmi2 -mpopcnt";
    return "-m64";
#else
    return "";
#endif
}

MLB_MODULE(compiler)
{
    static const luaL_Reg functions[] = {{"library", library},
                                         {"load", load},
                                         {"pack_facts", mlb_pack_facts},
                                         {"match", mlb_match_facts},
                                         {"run", mlb_run_whole},
                                         {"touch", touch},
                                         {"lower_priority", lower_priority},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    mlb_set_string(L, "flags", compiler_flags());
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && __SIZEOF_LONG__ == 8
    mlb_set_boolean(L, "supported", true);
#endif
    return 1;
}
