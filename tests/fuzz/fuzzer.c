/* The libFuzzer program. session.lua picks the parser, and Lua's lines count as coverage too. */
#include <lauxlib.h>
#include <lualib.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

enum { COUNTERS = 1 << 14, HANG_SECONDS = 10, MUTATE = 1, RUN = 2 };

int moonlab_preload(lua_State *L);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);

static uint8_t counters[COUNTERS] __attribute__((used, section("__libfuzzer_extra_counters")));
static lua_State *session; /* holds the functions MUTATE and RUN on its stack */
static long long runs;

/* Counts each step from one line to the next. */
__attribute__((no_sanitize("coverage", "address"))) static void count_line(lua_State *L,
                                                                           lua_Debug *frame)
{
    static uint32_t previous;
    lua_getinfo(L, "S", frame);
    uint32_t place = ((uint32_t)(uintptr_t)frame->source + frame->currentline) * 0x9E3779B1U >> 16;
    uint8_t *counter = &counters[(place ^ previous) % COUNTERS];
    *counter += *counter < UINT8_MAX;
    previous = place >> 1;
}

static void expect_success(int status)
{
    if (status != LUA_OK) {
        fprintf(stderr, "%s\n", lua_tostring(session, -1));
        abort();
    }
}

/* libFuzzer's own limit is in wall time, which a busy machine passes for no reason. */
static void report_hang(int signal)
{
    (void)signal;
    abort();
}

int LLVMFuzzerInitialize(const int *count, char ***words)
{
    (void)count, (void)words;
    signal(SIGPROF, report_hang);
    session = luaL_newstate();
    luaL_openlibs(session);
    moonlab_preload(session);
    lua_settop(session, 0);
    expect_success(luaL_dofile(session, "tests/fuzz/session.lua"));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    runs++;
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = HANG_SECONDS}, NULL);
    lua_pushvalue(session, RUN);
    lua_pushlstring(session, (const char *)bytes, size);
    lua_sethook(session, count_line, LUA_MASKLINE, 0);
    expect_success(lua_pcall(session, 1, 0, 0));
    lua_sethook(session, NULL, 0, 0);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    return 0;
}

/* The run's length is in processor time too. libFuzzer allows an exit only between inputs. */
static void exit_when_time_is_up(void)
{
    const char *seconds = getenv("MOONLAB_FUZZ_SECONDS");
    if (seconds && (double)clock() / CLOCKS_PER_SEC >= strtod(seconds, NULL)) {
        fprintf(stderr, "Done %lld runs in %s s of processor time\n", runs, seconds);
        exit(0);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed)
{
    exit_when_time_is_up();
    lua_pushvalue(session, MUTATE);
    lua_pushlstring(session, (const char *)bytes, size);
    lua_pushinteger(session, seed);
    expect_success(lua_pcall(session, 2, 1, 0));
    size_t length;
    const char *changed = lua_tolstring(session, -1, &length);
    if (changed && length <= most)
        memcpy(bytes, changed, length);
    else
        length = LLVMFuzzerMutate(bytes, size, most);
    lua_pop(session, 1);
    return length;
}
