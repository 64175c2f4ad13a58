#include <math.h>
#include <stdio.h>

#include "platform/machine.h"
#include "support/native/watchdog.h"

static const double SLICE = 0.004, SLICES_IN_A_LIMIT = 64, BAR_DELAY = 0.7, BAR_PERIOD = 0.1;
/* Work can turn slow all at once, as when compiled rules hand back to the interpreter. */
enum { LARGEST_BUDGET = 1 << 14 };

int mlb_do_nothing(lua_State *L)
{
    (void)L;
    return 0;
}

/* Both moonlab and stock Lua answer Ctrl-C by setting a hook, which any call then fires. */
void mlb_poll(lua_State *L)
{
    if (!lua_gethook(L))
        return;
    luaL_checkstack(L, 2, NULL);
    lua_pushcfunction(L, mlb_do_nothing);
    if (lua_pcall(L, 0, 0, 0) == LUA_OK)
        return;
    if (!mlb_is_recorded(L, -1))
        mlb_record_error(L, "interrupt"); /* stock Lua's hook records nothing */
    lua_error(L);
}

static void draw_bar(lua_State *L, const mlb_job *job)
{
    char text[96] = "";
    double share = job->progress ? job->progress(job->self, text, sizeof text) : -1;
    if (job->seconds > 0)
        share = fmax(share, job->elapsed / job->seconds);
    mlb_push_library(L, "moonlab.support.progress", "draw");
    lua_pushstring(L, job->name);
    lua_pushnumber(L, share);
    lua_pushfstring(L, "%d s  %s", (int)lround(job->elapsed), text);
    lua_call(L, 3, 0);
}

static bool is_bar_shown(lua_State *L)
{
    mlb_push_library(L, "moonlab.support.progress", "is_shown");
    lua_call(L, 0, 1);
    bool shown = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return shown;
}

/* A host that shows the bar elsewhere takes it away by itself. */
static void erase_bar(lua_State *L, void *drawn)
{
    (void)L;
    if (*(bool *)drawn)
        fputs("\r\033[K", stderr);
}

mlb_watch mlb_watch_start(lua_State *L, mlb_job *job)
{
    static const mlb_type bar = {"moonlab.Bar", sizeof(bool), 0, NULL, true, erase_bar};
    job->elapsed = 0;
    return (mlb_watch){L, job, ml_clock(), job->name ? BAR_DELAY : INFINITY,
                       mlb_new_scoped(L, &bar)};
}

/* Goes by the job's `elapsed`, and draws the bar when that is due. */
static bool is_late(mlb_watch *watch)
{
    const mlb_job *job = watch->job;
    if (job->seconds > 0 && job->elapsed >= job->seconds)
        return true;
    if (job->elapsed >= watch->next_bar) {
        int columns, rows;
        *watch->bar_is_drawn = ml_terminal_size(ML_STANDARD_ERROR, &columns, &rows);
        bool shown = is_bar_shown(watch->L);
        watch->next_bar = shown ? job->elapsed + BAR_PERIOD : INFINITY;
        if (shown)
            draw_bar(watch->L, job);
    }
    return false;
}

bool mlb_watch_is_late(void *watch)
{
    mlb_watch *self = watch;
    mlb_poll(self->L);
    self->job->elapsed = ml_clock() - self->started;
    return is_late(self);
}

static ml_status run_slices(lua_State *L, mlb_job *job)
{
    mlb_watch watch = mlb_watch_start(L, job);
    double slice = job->seconds > 0 ? fmin(SLICE, job->seconds / SLICES_IN_A_LIMIT) : SLICE;
    mlb_watchdog *watchdog = job->seconds > 0 ? mlb_watchdog_new(L, job->seconds) : NULL;
    size_t largest = mlb_context_of(L)->forced_switch.first ? 1 : LARGEST_BUDGET;
    for (size_t budget = 1;;) {
        mlb_poll(L);
        ml_status status = job->step(job->self, budget);
        double took = ml_clock() - watch.started - job->elapsed;
        job->elapsed += took;
        if (watchdog)
            mlb_watchdog_feed(watchdog, took);
        if (status != ML_PAUSED)
            return status;
        if (is_late(&watch))
            return ML_TIMEOUT;
        if (took < slice / 2)
            budget = ML_MIN(2 * budget, largest);
        else if (took > slice)
            budget = (size_t)ceil((double)budget * slice / took);
    }
}

ml_status mlb_run(lua_State *L, mlb_job *job)
{
    int top = lua_gettop(L);
    ml_status status = run_slices(L, job);
    lua_settop(L, top);
    return status;
}
