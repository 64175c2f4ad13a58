/* moonlab.native.rl. Each method takes one table, with the world's rules and the settings. */
#include <math.h>
#include <stdio.h>

#include "rl/learner.h"
#include "rl/native/rules.h"
#include "rl/planner.h"
#include "support/native/tracer.h"

enum { SETTINGS = 1 };

typedef struct {
    mlb_world rules;
    mlb_tracer tracer;
    ml_planner planner;
    ml_td_learner learner;
} run;

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    run *self = payload;
    ml_planner_close(&self->planner);
    ml_td_close(&self->learner);
    mlb_world_close(&self->rules);
}

static run *open_run(lua_State *L)
{
    static const mlb_type type = {"moonlab.RlRun", sizeof(run), 0, release, true};
    luaL_checktype(L, SETTINGS, LUA_TTABLE);
    run *self = mlb_new_scoped(L, &type);
    mlb_world_open(&self->rules, L, SETTINGS);
    mlb_world_provide(&self->rules, SETTINGS);
    return self;
}

/* Events go to the list in the setting `events`, when there is one. */
static const ml_trace *open_trace(run *self, lua_State *L)
{
    if (lua_getfield(L, SETTINGS, "events") == LUA_TNIL)
        return NULL;
    return mlb_tracer_enter(&self->tracer, L, -1, &self->rules.codec);
}

static uint64_t count_field(lua_State *L, const char *name)
{
    return (uint64_t)mlb_integer_field(L, SETTINGS, name, 1, LUA_MAXINTEGER, 1);
}

static void check_values(lua_State *L, ml_status status)
{
    if (status == ML_INVALID)
        mlb_error(L, "the values grew too large for a number. Make the rewards smaller.");
    mlb_check(L, status);
}

static void check(lua_State *L, const run *self, ml_status status)
{
    if (status == ML_LIMIT)
        mlb_error(L,
                  "the world has more than %zu states, and each needs a row in the table.\n"
                  "Leave counters and exact measurements out of the state, or raise max_states.",
                  self->rules.world.most_states);
    check_values(L, status);
}

/* Pushes the result's table. */
static void run_job(lua_State *L, const run *self, mlb_job job)
{
    job.seconds = mlb_number_field(L, SETTINGS, "seconds", 0, INFINITY, 0);
    ml_status status = mlb_run(L, &job);
    check(L, self, status == ML_TIMEOUT ? ML_OK : status);
    lua_newtable(L);
    mlb_set_number(L, "seconds", job.elapsed);
    mlb_set_boolean(L, "timed_out", status == ML_TIMEOUT);
    mlb_provider_report(self->rules.compiled.provider);
}

static void push_stored(mlb_codec *codec, const ml_store *store)
{
    lua_createtable(codec->L, (int)ML_MIN(store->count, INT32_MAX), 0);
    for (uint32_t id = 0; id < store->count; id++) {
        mlb_decode(codec, ml_store_get(store, id));
        lua_rawseti(codec->L, -2, id + 1);
    }
}

/* Sets `states` and `values` in the result, and pushes the rest as flat lists: the distinct
 * `actions`; for each state the `first` and `last` of its choices and the `chosen` one; for each
 * choice its `action` and `q`. */
static int push_answer(lua_State *L, run *self)
{
    static const char *const names[] = {"first", "last", "chosen", "action", "q"};
    const ml_world *world = &self->rules.world;
    push_stored(&self->rules.codec, &world->states);
    lua_setfield(L, -2, "states");
    lua_createtable(L, (int)world->states.count, 0);
    for (uint32_t state = 0; state < world->states.count; state++) {
        lua_pushnumber(L, world->places[state].value);
        lua_rawseti(L, -2, state + 1);
    }
    lua_setfield(L, -2, "values");

    lua_newtable(L);
    int lists = lua_gettop(L);
    push_stored(&self->rules.codec, &world->actions);
    lua_setfield(L, lists, "actions");
    for (size_t i = 0; i < ML_COUNT(names); i++)
        lua_newtable(L);
    for (uint32_t state = 0; state < world->states.count; state++) {
        const ml_place *place = &world->places[state];
        const uint32_t offsets[] = {1, place->choice_count, place->policy + 1};
        for (int i = 0; i < 3; i++) {
            lua_pushinteger(L, (lua_Integer)place->first_choice + offsets[i]);
            lua_rawseti(L, lists + 1 + i, state + 1);
        }
    }
    for (size_t i = 0; i < world->choice_count; i++) {
        lua_pushinteger(L, world->choices[i].action + 1);
        lua_rawseti(L, lists + 4, (lua_Integer)i + 1);
        lua_pushnumber(L, world->choices[i].q);
        lua_rawseti(L, lists + 5, (lua_Integer)i + 1);
    }
    for (size_t i = ML_COUNT(names); i-- > 0;)
        lua_setfield(L, lists, names[i]);
    return 2;
}

static ml_status step_planner(void *running, size_t budget)
{
    run *self = running;
    /* Once all states are explored, no rule is called again. */
    if (self->planner.explored < self->rules.world.states.count)
        mlb_provider_tick(self->rules.compiled.provider);
    return ml_planner_step(&self->planner, budget);
}

static double describe_planner(void *running, char *text, size_t size)
{
    const ml_planner *self = &((run *)running)->planner;
    snprintf(text, size, "%u states, %llu sweeps", self->world->states.count,
             (unsigned long long)self->sweeps);
    return -1;
}

/* It begins from the list `roots`. */
static int plan(lua_State *L, bool improves_policy)
{
    run *self = open_run(L);
    ml_planner *planner = &self->planner;
    planner->world = &self->rules.world;
    planner->settings = (ml_planner_settings){
        .improves_policy = improves_policy,
        .tolerance = mlb_number_field(L, SETTINGS, "tolerance", 0, INFINITY, 0),
        .most_sweeps = count_field(L, "sweeps"),
        .samples = count_field(L, "samples"),
        .trace = open_trace(self, L),
    };
    lua_getfield(L, SETTINGS, "roots");
    check(L, self, mlb_world_add_states(&self->rules, lua_gettop(L)));
    run_job(L, self, (mlb_job){"planning", self, step_planner, describe_planner});
    ml_planner_finish(planner);
    mlb_set_boolean(L, "has_no_sum", planner->has_no_sum);
    if (improves_policy)
        mlb_set_integer(L, "rounds", (lua_Integer)planner->rounds);
    mlb_set_boolean(L, "converged", planner->converged);
    mlb_set_integer(L, "sweeps", (lua_Integer)planner->sweeps);
    lua_newtable(L);
    for (size_t i = 0; i < planner->history_count; i++) {
        lua_createtable(L, 0, 3);
        mlb_set_integer(L, "sweep", (lua_Integer)planner->history[i].sweep);
        mlb_set_number(L, "change", planner->history[i].change);
        mlb_set_integer(L, "changed", (lua_Integer)planner->history[i].changed);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "history");
    return push_answer(L, self);
}

static ml_status step_learner(void *running, size_t budget)
{
    run *self = running;
    mlb_provider_tick(self->rules.compiled.provider);
    return ml_td_step(&self->learner, budget);
}

static double describe_learner(void *running, char *text, size_t size)
{
    const ml_td_learner *self = &((run *)running)->learner;
    snprintf(text, size, "%zu episodes", self->history_count);
    return (double)self->history_count / (double)self->settings.episodes;
}

/* A table of `first` and `last`, or NaN when there is none. */
static ml_schedule schedule_field(lua_State *L, const char *name)
{
    ml_schedule schedule = {NAN, NAN};
    if (lua_getfield(L, SETTINGS, name) != LUA_TNIL) {
        schedule.first = mlb_number_field(L, lua_gettop(L), "first", 0, 1, 0);
        schedule.last = mlb_number_field(L, lua_gettop(L), "last", 0, 1, 0);
        schedule.eases = mlb_boolean_field(L, lua_gettop(L), "eases", false);
    }
    return schedule;
}

static int learn(lua_State *L, bool on_policy)
{
    run *self = open_run(L);
    ml_td_learner *learner = &self->learner;
    learner->world = &self->rules.world;
    learner->settings = (ml_td_settings){
        .on_policy = on_policy,
        .episodes = count_field(L, "episodes"),
        .most_steps = count_field(L, "steps"),
        .epsilon = schedule_field(L, "epsilon"),
        .rate = schedule_field(L, "rate"),
        .scheduled_episodes = count_field(L, "scheduled_episodes"),
        .seed = mlb_seed(L, SETTINGS),
        .trace = open_trace(self, L),
    };
    run_job(L, self, (mlb_job){"learning", self, step_learner, describe_learner});
    check(L, self, ml_td_finish(learner));
    mlb_set_integer(L, "episodes", (lua_Integer)learner->history_count);
    mlb_set_integer(L, "steps", (lua_Integer)learner->steps);
    lua_newtable(L);
    for (size_t i = 0; i < learner->history_count; i++) {
        lua_createtable(L, 0, 3);
        mlb_set_integer(L, "episode", (lua_Integer)i + 1);
        mlb_push_number(L, learner->history[i].reward);
        lua_setfield(L, -2, "reward");
        mlb_set_integer(L, "steps", (lua_Integer)learner->history[i].steps);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "history");
    return push_answer(L, self);
}

static int value_iteration(lua_State *L)
{
    return plan(L, false);
}

static int policy_iteration(lua_State *L)
{
    return plan(L, true);
}

static int q_learning(lua_State *L)
{
    return learn(L, false);
}

static int sarsa(lua_State *L)
{
    return learn(L, true);
}

/* update(q, rate, target) gives the new q. */
static int update(lua_State *L)
{
    double q = luaL_checknumber(L, 1);
    check_values(L, ml_td_update(&q, luaL_checknumber(L, 2), luaL_checknumber(L, 3)));
    lua_pushnumber(L, q);
    return 1;
}

MLB_MODULE(rl)
{
    static const luaL_Reg functions[] = {
        {"value_iteration", value_iteration},
        {"policy_iteration", policy_iteration},
        {"q_learning", q_learning},
        {"sarsa", sarsa},
        {"update", update},
        {"start", mlb_rl_start},
        {"actions", mlb_rl_actions},
        {"step", mlb_rl_step},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
