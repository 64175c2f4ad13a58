#include "support/native/watchdog.h"

#include <math.h>
#include <signal.h>

#include "platform/alarm.h"
#include "platform/machine.h"

static const double LEAST_PATIENCE = 1, TIMES_THE_LONGEST = 20;

struct mlb_watchdog {
    lua_State *L;
    ml_alarm alarm;
    volatile sig_atomic_t hooked;
    double patience;
    _Atomic double deadline;
};

/* Raises at each instruction of a script, so that a pcall inside the endless loop is no way out.
 * Calls of C functions and the library's own code, which clean up and word the error, pass. */
static void raise_timeout(lua_State *L, lua_Debug *event)
{
    lua_getinfo(L, "Sf", event);
    if (!mlb_is_users(event) && lua_tocfunction(L, -1) != mlb_do_nothing)
        return;
    mlb_error_as(
        L, "timeout",
        "the time limit has passed, and one call of this function has still not returned.\n"
        "Look for a loop that never ends, or give it more `seconds`.");
}

static void check_deadline(void *user)
{
    mlb_watchdog *watchdog = user;
    if (ml_clock() > watchdog->deadline && !lua_gethook(watchdog->L)) {
        watchdog->hooked = true;
        lua_sethook(watchdog->L, raise_timeout, LUA_MASKCALL | LUA_MASKCOUNT, 1);
    }
}

static void remove_hook(mlb_watchdog *watchdog)
{
    if (watchdog->hooked && lua_gethook(watchdog->L) == raise_timeout)
        lua_sethook(watchdog->L, NULL, 0, 0);
    watchdog->hooked = false;
}

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    mlb_watchdog *watchdog = payload;
    ml_alarm_stop(&watchdog->alarm);
    remove_hook(watchdog);
}

mlb_watchdog *mlb_watchdog_new(lua_State *L, double seconds)
{
    static const mlb_type type = {"moonlab.Watchdog", sizeof(mlb_watchdog), 1, release, true};
    mlb_watchdog *watchdog = mlb_new_scoped(L, &type);
    lua_pushthread(L); /* a dead coroutine must last as long as the timer */
    lua_setiuservalue(L, -2, 1);
    watchdog->L = L;
    watchdog->patience = fmax(seconds, LEAST_PATIENCE);
    mlb_watchdog_feed(watchdog, 0);
    watchdog->alarm = (ml_alarm){.ring = check_deadline, .user = watchdog};
    ml_alarm_start(&watchdog->alarm);
    return watchdog;
}

void mlb_watchdog_feed(mlb_watchdog *watchdog, double took)
{
    watchdog->patience = fmax(watchdog->patience, took * TIMES_THE_LONGEST);
    watchdog->deadline = ml_clock() + watchdog->patience;
    remove_hook(watchdog);
}
