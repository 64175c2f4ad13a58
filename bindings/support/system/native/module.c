/* moonlab.native.system: files, folders and the terminal. A failure gives nil and a message. */
#include <errno.h>
#include <math.h>

#include "core/state.h"
#include "platform/files.h"
#include "platform/lock.h"
#include "platform/machine.h"
#include "platform/process.h"
#include "support/native/support.h"

static void close_folder(void *folder, ml_alloc *alloc)
{
    (void)alloc;
    ml_folder_close(*(ml_folder **)folder);
}

/* list(folder) gives its names, in no order. */
static int list(lua_State *L)
{
    static const mlb_type type = {"moonlab.Folder", sizeof(ml_folder *), 0, close_folder, true};
    const char *path = mlb_check_path(L, 1);
    ml_folder **folder = mlb_new_scoped(L, &type);
    *folder = ml_folder_open(path);
    if (!*folder)
        return luaL_fileresult(L, 0, path);
    lua_newtable(L);
    lua_Integer count = 0;
    for (const char *name; (name = ml_folder_next(*folder));) {
        lua_pushstring(L, name);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

/* stat(path) gives { kind = "file" | "folder" | "other", size, modified, mode, mine }. */
static int stat_path(lua_State *L)
{
    static const char *const kinds[] = {
        [ML_PLAIN_FILE] = "file", [ML_FOLDER] = "folder", [ML_SPECIAL_FILE] = "other"};
    const char *path = mlb_check_path(L, 1);
    ml_file_facts facts;
    if (!ml_file_examine(path, &facts))
        return luaL_fileresult(L, 0, path);
    lua_createtable(L, 0, 5);
    mlb_set_string(L, "kind", kinds[facts.type]);
    mlb_set_integer(L, "size", facts.size);
    mlb_set_number(L, "modified", facts.modified);
    mlb_set_integer(L, "mode", facts.mode);
    mlb_set_boolean(L, "mine", facts.mine);
    return 1;
}

/* make_folder(path, [mode]) makes one level. The third result of a failure is errno. */
static int make_folder(lua_State *L)
{
    const char *path = mlb_check_path(L, 1);
    return luaL_fileresult(L, ml_folder_make(path, (unsigned)luaL_optinteger(L, 2, 0777)), path);
}

static int set_mode(lua_State *L)
{
    const char *path = mlb_check_path(L, 1);
    return luaL_fileresult(L, ml_file_set_mode(path, (unsigned)luaL_checkinteger(L, 2)), path);
}

/* Links are removed, never followed. */
static int remove_tree(lua_State *L)
{
    const char *path = mlb_check_path(L, 1);
    return luaL_fileresult(L, ml_remove_tree(path), path);
}

/* temporary_folder(prefix) makes a private folder whose path begins so. */
static int temporary_folder(lua_State *L)
{
    char path[ML_PATH_SIZE];
    snprintf(path, sizeof path, "%sXXXXXX", mlb_check_path(L, 1));
    if (!ml_folder_make_temporary(path))
        return luaL_fileresult(L, 0, path);
    lua_pushstring(L, path);
    return 1;
}

static int real_path(lua_State *L)
{
    char resolved[ML_PATH_SIZE];
    const char *path = mlb_check_path(L, 1);
    if (!ml_file_real_path(path, resolved))
        return luaL_fileresult(L, 0, path);
    lua_pushstring(L, resolved);
    return 1;
}

/* replace(path, bytes, durable): see ml_file_replace. */
static int replace(lua_State *L)
{
    size_t size;
    const char *path = mlb_check_path(L, 1), *bytes = luaL_checklstring(L, 2, &size);
    ml_error error;
    if (ml_file_replace(path, bytes, size, lua_toboolean(L, 3), &error) == ML_OK) {
        lua_pushboolean(L, true);
        return 1;
    }
    lua_pushnil(L);
    lua_pushstring(L, error.text);
    return 2;
}

static void unlock(void *lock, ml_alloc *alloc)
{
    (void)alloc;
    ml_lock_release(*(ml_lock **)lock);
}

/* lock(path, [byte], [shared]) gives a closable lock on one byte of the file, or false when another
 * holds it. */
static int lock(lua_State *L)
{
    static const mlb_type type = {"moonlab.Lock", sizeof(ml_lock *), 0, unlock, true};
    const char *path = mlb_check_path(L, 1);
    lua_Integer byte = luaL_optinteger(L, 2, 0);
    bool shared = lua_toboolean(L, 3);
    ml_lock **held = mlb_new(L, &type);
    *held = ml_lock_take(path, byte, shared);
    if (!*held && errno != EAGAIN)
        return luaL_fileresult(L, 0, path);
    if (!*held)
        lua_pushboolean(L, false);
    return 1;
}

/* terminal(descriptor) gives its columns and rows, or nil when it is no terminal. */
static int terminal(lua_State *L)
{
    int columns, rows;
    if (!ml_terminal_size((int)luaL_checkinteger(L, 1), &columns, &rows))
        return 0;
    lua_pushinteger(L, columns ? columns : 80);
    lua_pushinteger(L, rows ? rows : 24);
    return 2;
}

static int sleep_seconds(lua_State *L)
{
    double until = ml_clock() + luaL_checknumber(L, 1);
    for (double left; (left = until - ml_clock()) > 0; mlb_poll(L))
        ml_sleep(fmin(left, 0.05));
    return 0;
}

/* hash(text) gives XXH3-128 as 32 hexadecimal digits. It tells changes, not forgeries. */
static int hash(lua_State *L)
{
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    XXH128_hash_t sum = XXH3_128bits(bytes, size);
    char digits[33];
    snprintf(digits, sizeof digits, "%016llx%016llx", (unsigned long long)sum.high64,
             (unsigned long long)sum.low64);
    lua_pushstring(L, digits);
    return 1;
}

/* An integer that differs in every run. */
static int entropy(lua_State *L)
{
    lua_Integer bits;
    if (!ml_entropy(&bits, sizeof bits))
        return luaL_fileresult(L, 0, NULL);
    lua_pushinteger(L, bits);
    return 1;
}

static int pid(lua_State *L)
{
    lua_pushinteger(L, ml_process_id());
    return 1;
}

/* program() gives the path of the running program, or nil when it is not known. */
static int program(lua_State *L)
{
    lua_pushstring(L, ml_program_path());
    return 1;
}

MLB_MODULE(system)
{
    static const luaL_Reg functions[] = {
        {"list", list},
        {"stat", stat_path},
        {"make_folder", make_folder},
        {"set_mode", set_mode},
        {"remove_tree", remove_tree},
        {"temporary_folder", temporary_folder},
        {"real_path", real_path},
        {"replace", replace},
        {"lock", lock},
        {"terminal", terminal},
        {"sleep", sleep_seconds},
        {"hash", hash},
        {"entropy", entropy},
        {"pid", pid},
        {"program", program},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    mlb_set_string(L, "platform", ml_platform_name());
    return 1;
}
