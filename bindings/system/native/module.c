/* moonlab.native.system: files, folders and the terminal. A failure gives nil and a message. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/files.h"
#include "core/machine.h"
#include "core/state.h"
#include "support/native/support.h"

enum { OPEN_FOLDERS = 32 };

static void close_folder(void *folder, ml_alloc *alloc)
{
    (void)alloc;
    if (*(DIR **)folder)
        closedir(*(DIR **)folder);
}

/* list(folder) gives its names, in no order. */
static int list(lua_State *L)
{
    static const mlb_type type = {"moonlab.Folder", sizeof(DIR *), 0, close_folder, true};
    const char *path = mlb_check_path(L, 1);
    DIR **folder = mlb_new_scoped(L, &type);
    *folder = opendir(path);
    if (!*folder)
        return luaL_fileresult(L, 0, path);
    lua_newtable(L);
    lua_Integer count = 0;
    for (const struct dirent *entry; (entry = readdir(*folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            lua_pushstring(L, entry->d_name);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

/* stat(path) gives { kind = "file" | "folder" | "other", size, modified, mode, mine }. */
static int stat_path(lua_State *L)
{
    const char *path = mlb_check_path(L, 1);
    struct stat facts;
    if (stat(path, &facts) != 0)
        return luaL_fileresult(L, 0, path);
    lua_createtable(L, 0, 5);
    mlb_set_string(L, "kind",
                   S_ISREG(facts.st_mode) ? "file" : (S_ISDIR(facts.st_mode) ? "folder" : "other"));
    mlb_set_integer(L, "size", facts.st_size);
    mlb_set_number(L, "modified",
                   (double)facts.st_mtim.tv_sec + (double)facts.st_mtim.tv_nsec * 1e-9);
    mlb_set_integer(L, "mode", facts.st_mode & 07777);
    mlb_set_boolean(L, "mine", facts.st_uid == geteuid());
    return 1;
}

/* make_folder(path, [mode]) makes one level. The third result of a failure is errno. */
static int make_folder(lua_State *L)
{
    const char *path = mlb_check_path(L, 1);
    return luaL_fileresult(L, mkdir(path, (mode_t)luaL_optinteger(L, 2, 0777)) == 0, path);
}

static int set_mode(lua_State *L)
{
    const char *path = mlb_check_path(L, 1);
    return luaL_fileresult(L, chmod(path, (mode_t)luaL_checkinteger(L, 2)) == 0, path);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

/* Links are removed, never followed. */
static int remove_tree(lua_State *L)
{
    const char *path = mlb_check_path(L, 1);
    return luaL_fileresult(L, nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0,
                           path);
}

/* temporary_folder(prefix) makes a private folder whose path begins so. */
static int temporary_folder(lua_State *L)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%sXXXXXX", mlb_check_path(L, 1));
    if (!mkdtemp(path))
        return luaL_fileresult(L, 0, path);
    lua_pushstring(L, path);
    return 1;
}

static int real_path(lua_State *L)
{
    char resolved[PATH_MAX];
    const char *path = mlb_check_path(L, 1);
    if (!realpath(path, resolved))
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

typedef struct {
    int descriptor;
    pid_t owner;
} held_lock;

static void unlock(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    const held_lock *held = payload;
    if (held->descriptor <= 0)
        return;
    /* A forked child shares the lock: it must neither end it nor keep it from ending. */
    if (held->owner == getpid())
        fcntl(held->descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
    close(held->descriptor);
}

/* lock(path, [byte], [shared]) gives a closable lock on one byte of the file, or false when another
 * holds it. It ends with its holders, however they die, and works over NFS. */
static int lock(lua_State *L)
{
    static const mlb_type type = {"moonlab.Lock", sizeof(held_lock), 0, unlock, true};
    const char *path = mlb_check_path(L, 1);
    struct flock byte = {.l_type = lua_toboolean(L, 3) ? F_RDLCK : F_WRLCK,
                         .l_start = luaL_optinteger(L, 2, 0),
                         .l_len = 1};
    held_lock *held = mlb_new(L, &type);
    *held = (held_lock){open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666), getpid()};
    if (held->descriptor >= 0 && fcntl(held->descriptor, F_OFD_SETLK, &byte) == 0)
        return 1;
    if (held->descriptor < 0 || (errno != EAGAIN && errno != EACCES))
        return luaL_fileresult(L, 0, path);
    close(held->descriptor);
    held->descriptor = 0;
    lua_pushboolean(L, false);
    return 1;
}

/* terminal(descriptor) gives its columns and rows, or nil when it is no terminal. */
static int terminal(lua_State *L)
{
    struct winsize size;
    if (ioctl((int)luaL_checkinteger(L, 1), TIOCGWINSZ, &size) != 0)
        return 0;
    lua_pushinteger(L, size.ws_col ? size.ws_col : 80);
    lua_pushinteger(L, size.ws_row ? size.ws_row : 24);
    return 2;
}

static int sleep_seconds(lua_State *L)
{
    double until = ml_clock() + luaL_checknumber(L, 1);
    for (double left; (left = until - ml_clock()) > 0; mlb_poll(L))
        nanosleep(&(struct timespec){.tv_nsec = (long)(fmin(left, 0.05) * 1e9)}, NULL);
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
    if (getentropy(&bits, sizeof bits) != 0)
        return luaL_fileresult(L, 0, NULL);
    lua_pushinteger(L, bits);
    return 1;
}

static int pid(lua_State *L)
{
    lua_pushinteger(L, getpid());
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
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
