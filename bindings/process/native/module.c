/* Starting children. Each leads its own process group, dies with its parent, and is killed when its
 * handle is closed or collected. Both ways of starting take the options:
 *   input    text for standard input; otherwise it is empty
 *   capture  "apart" or "together": keep standard output and error for child:output()
 *   log      a file to keep both in, instead of memory
 *   folder   the working folder */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/files.h"
#include "process/native/process.h"

enum { TARGET = 1, OPTIONS, CANNOT_RUN = 127, MOST_WORDS = 1 << 16 };
typedef enum { CAPTURE_APART, CAPTURE_TOGETHER, CAPTURE_NOTHING } capture;

typedef struct {
    mlb_peer *child;
    mlb_peer *far; /* the child's view: its end of the channel, with its input as `output` */
    capture captured;
    const char *folder;
} launch;

static int checked(lua_State *L, int result)
{
    if (result < 0)
        mlb_error(L, "cannot start a process: %s", strerror(errno));
    return result;
}

/* Leaves the child's handle on top of the stack, and its view of the parent below that. */
static launch prepare(lua_State *L)
{
    static const char *const captures[] = {"apart", "together", NULL};
    launch next = {.captured = mlb_choice_field(L, OPTIONS, "capture", captures, CAPTURE_NOTHING)};
    if (lua_getfield(L, OPTIONS, "folder") != LUA_TNIL)
        next.folder = mlb_check_path(L, -1);
    const char *log = lua_getfield(L, OPTIONS, "log") == LUA_TNIL ? NULL : mlb_check_path(L, -1);
    size_t size;
    lua_getfield(L, OPTIONS, "input");
    const char *input = luaL_optlstring(L, -1, "", &size);

    next.far = mlb_peer_new(L);
    mlb_close_later(L);
    next.child = mlb_peer_new(L);
    int ends[2];
    checked(L, socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
    next.child->channel = ends[0];
    next.far->channel = ends[1];
    next.far->output = checked(L, memfd_create("input", MFD_CLOEXEC));
    checked(L, ml_write_all(next.far->output, input, size) ? 0 : -1);
    lseek(next.far->output, 0, SEEK_SET);
    if (log) {
        next.captured = CAPTURE_TOGETHER;
        next.child->output = checked(L, open(log, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    } else if (next.captured != CAPTURE_NOTHING) {
        next.child->output = checked(L, memfd_create("output", MFD_CLOEXEC));
    }
    if (next.captured == CAPTURE_APART)
        next.child->errors = checked(L, memfd_create("errors", MFD_CLOEXEC));
    return next;
}

static int adopt(lua_State *L, mlb_peer *child, pid_t pid)
{
    child->pid = checked(L, pid);
    setpgid(pid, pid);
    return 1;
}

/* In the child, which after vfork still shares its parent's memory. */
static void settle_in(const launch *next)
{
    const mlb_peer *child = next->child;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != child->owner)
        _exit(CANNOT_RUN);
    close(child->channel);
    dup2(next->far->output, STDIN_FILENO);
    if (next->captured != CAPTURE_NOTHING) {
        dup2(child->output, STDOUT_FILENO);
        dup2(next->captured == CAPTURE_APART ? child->errors : child->output, STDERR_FILENO);
    }
    if (next->folder && chdir(next->folder) != 0) {
        perror(next->folder);
        _exit(CANNOT_RUN);
    }
}

/* A fork shares each open file's position with its parent and its siblings, so what it read would
 * depend on what they had. Opening the file again gives it a position of its own. */
static void unshare_read_positions(void)
{
    DIR *descriptors = opendir("/proc/self/fd");
    if (!descriptors)
        return;
    for (const struct dirent *entry; (entry = readdir(descriptors));) {
        int shared = (int)strtol(entry->d_name, NULL, 10);
        struct stat facts;
        if (shared <= STDERR_FILENO || (fcntl(shared, F_GETFL) & O_ACCMODE) != O_RDONLY ||
            fstat(shared, &facts) != 0 || !S_ISREG(facts.st_mode))
            continue;
        int own = openat(dirfd(descriptors), entry->d_name, O_RDONLY);
        if (own >= 0) {
            lseek(own, lseek(shared, 0, SEEK_CUR), SEEK_SET);
            dup2(own, shared);
            close(own);
        }
    }
    closedir(descriptors);
}

/* fork(body, options) runs body(parent) in a copy of this process, which then exits: with 0, or
 * with 1 after printing an error. */
static int fork_child(lua_State *L)
{
    luaL_checktype(L, TARGET, LUA_TFUNCTION);
    lua_settop(L, OPTIONS);
    launch next = prepare(L);
    fflush(NULL); /* or both would print what is waiting */
    pid_t pid = fork();
    if (pid)
        return adopt(L, next.child, pid);
    settle_in(&next);
    unshare_read_positions();
    lua_pushvalue(L, TARGET);
    lua_pushvalue(L, -3);
    bool failed = lua_pcall(L, 1, 0, 0) != LUA_OK;
    if (failed && lua_type(L, -1) == LUA_TSTRING)
        fprintf(stderr, "%s\n", lua_tostring(L, -1));
    fflush(NULL);
    _exit(failed);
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

/* With vfork, since copying the page tables is much of the cost of a short program's run.
 * posix_spawn cannot make a child die with its parent. */
static pid_t execute(const launch *next, char **words, char **environment)
{
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    char **own = environ;
    environ = environment; /* so that execvp searches the child's PATH */
    pid_t pid = vfork();
    if (!pid) {
        settle_in(next);
        dup2(next->far->channel, MLB_CHANNEL_DESCRIPTOR);
        fcntl(MLB_CHANNEL_DESCRIPTOR, F_SETFD, 0);
        closefrom(MLB_CHANNEL_DESCRIPTOR + 1);
        execvp(words[0], words);
        perror(words[0]);
        _exit(CANNOT_RUN);
    }
    environ = own;
    return pid;
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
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
    char **environment = push_environment(L, isolated ? NULL : environ, settings);
    launch next = prepare(L);
    fflush(NULL); /* so that the child's output comes after ours */
    return adopt(L, next.child, execute(&next, words, environment));
}

/* parent() gives a spawned moonlab its end of the channel. */
static int parent(lua_State *L)
{
    mlb_peer *peer = mlb_peer_new(L);
    peer->channel = checked(L, fcntl(MLB_CHANNEL_DESCRIPTOR, F_DUPFD_CLOEXEC, 0));
    return 1;
}

/* limit(name, amount) lowers a limit of this process for good: see setrlimit(2). */
static int limit(lua_State *L)
{
    static const char *const names[] = {"memory", "cpu", "file_size", "files", "core", NULL};
    static const int resources[] = {RLIMIT_AS, RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_NOFILE,
                                    RLIMIT_CORE};
    int resource = resources[luaL_checkoption(L, 1, NULL, names)];
    rlim_t amount = (rlim_t)luaL_checkinteger(L, 2);
    struct rlimit now;
    getrlimit(resource, &now);
    now.rlim_cur = now.rlim_max = ML_MIN(amount, now.rlim_max);
    return luaL_fileresult(L, setrlimit(resource, &now) == 0, NULL);
}

MLB_MODULE(process)
{
    static const luaL_Reg functions[] = {
        {"fork", fork_child},      {"spawn", spawn}, {"parent", parent},
        {"ready", mlb_peer_ready}, {"limit", limit}, {NULL, NULL},
    };
    mlb_peer_define_methods(L);
    luaL_newlib(L, functions);
    return 1;
}
