/* Value iteration and policy iteration. */
#include <math.h>
#include <stdio.h>

#include "rl/native/run.h"
#include "rl/planner.h"

typedef struct {
    mlb_world rules;
    mlb_tracer tracer;
    ml_planner planner;
} run;

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    run *self = payload;
    ml_planner_close(&self->planner);
    mlb_world_close(&self->rules);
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
    static const mlb_type type = {"moonlab.RlPlanning", sizeof(run), 0, release, true};
    luaL_checktype(L, MLB_RL_SETTINGS, LUA_TTABLE);
    run *self = mlb_new_scoped(L, &type);
    mlb_world_open(&self->rules, L, MLB_RL_SETTINGS);
    mlb_world_provide(&self->rules, MLB_RL_SETTINGS);
    ml_planner *planner = &self->planner;
    planner->world = &self->rules.world;
    planner->settings = (ml_planner_settings){
        .improves_policy = improves_policy,
        .tolerance = mlb_number_field(L, MLB_RL_SETTINGS, "tolerance", 0, INFINITY, 0),
        .most_sweeps = mlb_rl_count(L, "sweeps"),
        .samples = mlb_rl_count(L, "samples"),
        .trace = mlb_rl_trace(&self->tracer, L, &self->rules.codec),
    };
    lua_getfield(L, MLB_RL_SETTINGS, "roots");
    mlb_rl_check(L, &self->rules, mlb_world_add_states(&self->rules, lua_gettop(L)));
    mlb_job job = {"planning", self, step_planner, describe_planner};
    mlb_rl_check(L, &self->rules, mlb_rl_run(L, job));
    mlb_provider_report(self->rules.compiled.provider);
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
    mlb_rl_push_table(&self->rules);
    return 2;
}

static int value_iteration(lua_State *L)
{
    return plan(L, false);
}

static int policy_iteration(lua_State *L)
{
    return plan(L, true);
}

const luaL_Reg mlb_rl_planning_functions[] = {
    {"value_iteration", value_iteration},
    {"policy_iteration", policy_iteration},
    {NULL, NULL},
};
