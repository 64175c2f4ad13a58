/* Starting children. Each leads its own process group, dies with its parent, and is killed when its
 * handle is closed or collected. Both ways of starting take the options:
 *   input    text for standard input; otherwise it is empty
 *   capture  "apart" or "together": keep standard output and error for child:output();
 *            "streams": pass them on to child:take() as they come
 *   log      a file to keep both in, instead of memory
 *   folder   the working folder */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "process/native/process.h"

enum { TARGET = 1, OPTIONS, MOST_WORDS = 1 << 16 };

static void check_started(lua_State *L, mlb_peer *peer, bool started)
{
    if (started)
        return;
    int cause = errno;
    ml_process_close(&peer->process);
    mlb_error(L, "cannot start a process: %s", strerror(cause));
}

static const char *optional_path(lua_State *L, const char *option)
{
    return lua_getfield(L, OPTIONS, option) == LUA_TNIL ? NULL : mlb_check_path(L, -1);
}

/* The strings stay alive on the stack. */
static ml_launch read_launch(lua_State *L)
{
    static const char *const captures[] = {[ML_CAPTURE_APART] = "apart",
                                           [ML_CAPTURE_TOGETHER] = "together",
                                           [ML_CAPTURE_STREAMS] = "streams",
                                           NULL};
    ml_launch launch = {0};
    launch.capture = mlb_choice_field(L, OPTIONS, "capture", captures, ML_CAPTURE_NOTHING);
    launch.folder = optional_path(L, "folder");
    launch.log = optional_path(L, "log");
    lua_getfield(L, OPTIONS, "input");
    launch.input = luaL_optlstring(L, -1, "", &launch.input_size);
    return launch;
}

/* fork(body, options) runs body(parent) in a copy of this process, which then exits: with 0, or
 * with 1 after printing an error. */
static int fork_child(lua_State *L)
{
    luaL_checktype(L, TARGET, LUA_TFUNCTION);
    lua_settop(L, OPTIONS);
    ml_launch launch = read_launch(L);
    mlb_peer *other = mlb_peer_new(L);
    check_started(L, other, ml_process_fork(&launch, &other->process));
    if (other->process.pid)
        return 1;
    lua_pushvalue(L, TARGET);
    lua_pushvalue(L, -2);
    bool failed = lua_pcall(L, 1, 0, 0) != LUA_OK;
    if (failed && lua_type(L, -1) == LUA_TSTRING)
        fprintf(stderr, "%s\n", lua_tostring(L, -1));
    fflush(NULL);
    _Exit(failed);
}

/* The strings stay alive in the list. */
static char **push_words(lua_State *L, int list)
{
    luaL_checktype(L, list, LUA_TTABLE);
    size_t count = lua_rawlen(L, list);
    luaL_argcheck(L, count <= MOST_WORDS, list, "too many words");
    char **words = lua_newuserdatauv(L, (count + 1) * sizeof *words, 0);
    for (size_t i = 0; i < count; i++) {
        luaL_argcheck(L, lua_rawgeti(L, list, (lua_Integer)i + 1) == LUA_TSTRING, TARGET,
                      "each word must be a string");
        words[i] = (char *)mlb_check_path(L, -1);
        lua_pop(L, 1);
    }
    words[count] = NULL;
    return words;
}

/* The inherited variables and then the settings, less those that a later one replaces or unsets. */
static char **push_environment(lua_State *L, char **inherited, char **settings)
{
    size_t most = 1, count = 0;
    char **lists[] = {inherited, settings};
    for (size_t i = 0; i < ML_COUNT(lists); i++)
        for (char **entry = lists[i]; entry && *entry; entry++)
            most++;
    char **merged = lua_newuserdatauv(L, most * sizeof *merged, 0);
    for (size_t i = 0; i < ML_COUNT(lists); i++)
        for (char **entry = lists[i]; entry && *entry; entry++) {
            size_t length = strcspn(*entry, "=");
            bool kept = (*entry)[length] == '=';
            for (char **later = i ? entry + 1 : settings; kept && later && *later; later++)
                kept = strcspn(*later, "=") != length || strncmp(*later, *entry, length) != 0;
            if (kept)
                merged[count++] = *entry;
        }
    merged[count] = NULL;
    return merged;
}

/* spawn(words, options) runs a program from PATH, with no shell. It exits with 127 when it cannot
 * start. options.environment lists "NAME=value" to set and "NAME" to unset, after all are dropped
 * if options.isolated. */
static int spawn(lua_State *L)
{
    lua_settop(L, OPTIONS);
    bool isolated = mlb_boolean_field(L, OPTIONS, "isolated", false);
    if (lua_getfield(L, OPTIONS, "environment") == LUA_TNIL)
        lua_newtable(L);
    char **settings = push_words(L, lua_gettop(L)), **words = push_words(L, TARGET);
    luaL_argcheck(L, words[0], TARGET, "no program is named");
    char **environment = push_environment(L, isolated ? NULL : ml_process_environment(), settings);
    ml_launch launch = read_launch(L);
    mlb_peer *child = mlb_peer_new(L);
    check_started(L, child, ml_process_spawn(&launch, words, environment, &child->process));
    return 1;
}

/* parent() gives a spawned moonlab its end of the channel. */
static int parent(lua_State *L)
{
    mlb_peer *peer = mlb_peer_new(L);
    check_started(L, peer, ml_process_parent(&peer->process));
    return 1;
}

static int parent_id(lua_State *L)
{
    lua_pushinteger(L, ml_process_parent_id());
    return 1;
}

/* limit(name, amount) lowers a limit of this process for good: see setrlimit(2). */
static int limit(lua_State *L)
{
    static const char *const names[] = {
        [ML_LIMIT_MEMORY] = "memory", [ML_LIMIT_CPU] = "cpu",   [ML_LIMIT_FILE_SIZE] = "file_size",
        [ML_LIMIT_FILES] = "files",   [ML_LIMIT_CORE] = "core", NULL};
    ml_resource resource = luaL_checkoption(L, 1, NULL, names);
    return luaL_fileresult(L, ml_process_limit(resource, (uint64_t)luaL_checkinteger(L, 2)), NULL);
}

MLB_MODULE(process)
{
    static const luaL_Reg functions[] = {
        {"fork", fork_child}, {"spawn", spawn},
        {"parent", parent},   {"ready", mlb_peer_ready},
        {"limit", limit},     {"parent_id", parent_id},
        {NULL, NULL},
    };
    mlb_peer_define_methods(L);
    luaL_newlib(L, functions);
    mlb_set_boolean(L, "available", ml_processes_available());
    return 1;
}
