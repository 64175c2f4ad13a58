#include "support/native/watchdog.h"

#include <math.h>
#include <signal.h>
#include <time.h>

#include "core/machine.h"

static const double LEAST_PATIENCE = 1, TIMES_THE_LONGEST = 20;
enum { LOOK_EVERY_NS = 100 * 1000 * 1000 };

struct mlb_watchdog {
    lua_State *L;
    timer_t timer;
    bool ticking;
    volatile sig_atomic_t biting;
    double patience;
    _Atomic double deadline;
};

/* Raises at each instruction of a script, so that a pcall inside the endless loop is no way out.
 * Calls of C functions and the library's own code, which clean up and word the error, pass. */
static void bite(lua_State *L, lua_Debug *event)
{
    lua_getinfo(L, "Sf", event);
    if (!mlb_is_users(event) && lua_tocfunction(L, -1) != mlb_do_nothing)
        return;
    mlb_error(L,
              "the time limit has passed, and one call of this function has still not returned.\n"
              "Look for a loop that never ends, or give it more `seconds`.");
}

static void look(int number, siginfo_t *from, void *context)
{
    (void)number, (void)context;
    mlb_watchdog *watchdog = from->si_code == SI_TIMER ? from->si_value.sival_ptr : NULL;
    if (watchdog && ml_clock() > watchdog->deadline && !lua_gethook(watchdog->L)) {
        watchdog->biting = true;
        lua_sethook(watchdog->L, bite, LUA_MASKCALL | LUA_MASKCOUNT, 1);
    }
}

static void let_go(mlb_watchdog *watchdog)
{
    if (watchdog->biting && lua_gethook(watchdog->L) == bite)
        lua_sethook(watchdog->L, NULL, 0, 0);
    watchdog->biting = false;
}

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    mlb_watchdog *watchdog = payload;
    if (watchdog->ticking)
        timer_delete(watchdog->timer);
    let_go(watchdog);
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

    struct sigaction action = {.sa_sigaction = look, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN, .sigev_value.sival_ptr = watchdog};
    struct itimerspec period = {{0, LOOK_EVERY_NS}, {(time_t)LEAST_PATIENCE, 0}};
    watchdog->ticking = sigaction(SIGRTMIN, &action, NULL) == 0 &&
                        timer_create(CLOCK_MONOTONIC, &event, &watchdog->timer) == 0;
    if (watchdog->ticking)
        timer_settime(watchdog->timer, 0, &period, NULL);
    return watchdog;
}

void mlb_watchdog_feed(mlb_watchdog *watchdog, double took)
{
    watchdog->patience = fmax(watchdog->patience, took * TIMES_THE_LONGEST);
    watchdog->deadline = ml_clock() + watchdog->patience;
    let_go(watchdog);
}
