/* Hill climbing and simulated annealing, which keep one candidate. */
#include "ga/native/ga.h"
#include "ga/walk.h"

static void release_walk(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_walk_close(payload);
}

static ml_status step_walk(void *engine, size_t budget)
{
    return ml_walk_step(engine, budget);
}

static ml_status stop_walk(void *engine)
{
    return ml_walk_stop(engine);
}

static int walk(lua_State *L, bool anneals)
{
    static const mlb_type type = {"moonlab.Walk", sizeof(ml_walk), 0, release_walk, true};
    mlb_ga_run self = {.generations = UINT64_MAX};
    mlb_ga_open_run(&self, L);
    self.task.mutation = mlb_ga_mutation(&self.calls.genome);
    ml_walk_settings settings = {
        .anneals = anneals,
        .record_every = mlb_ga_count_field(L, "every", 1, LUA_MAXINTEGER),
        .patience = mlb_ga_count_field(L, "patience", 1, LUA_MAXINTEGER),
        .restarts = mlb_ga_count_field(L, "restarts", 0, LUA_MAXINTEGER),
        .is_steepest = !anneals && mlb_boolean_field(L, MLB_GA_SETTINGS, "steepest", false),
        .sideways = mlb_ga_count_field(L, "sideways", 0, 0),
        .temperature = mlb_ga_number_field(L, "temperature", 0, INFINITY),
        .cooling = mlb_ga_number_field(L, "cooling", 0, 1),
        .cycle = mlb_ga_count_field(L, "cycle", 1, 0),
    };
    luaL_argcheck(L, !(settings.is_steepest && self.task.genome.grammar), MLB_GA_GENOME,
                  "programs have no list of neighbours");
    ml_walk *engine = mlb_new_scoped(L, &type);
    mlb_check(L, ml_walk_open(engine, &self.task, &settings, mlb_alloc(L)));
    mlb_ga_finish_run(&self, L, anneals ? "ga.anneal" : "ga.climb",
                      &(mlb_ga_engine){engine, &engine->progress, step_walk, stop_walk});
    if (!anneals)
        mlb_set_integer(L, "restarts", (lua_Integer)engine->restarts);
    return 1;
}

/* climb(genome, settings) and anneal(genome, settings) give the result. */
int mlb_ga_climb(lua_State *L)
{
    return walk(L, false);
}

int mlb_ga_anneal(lua_State *L)
{
    return walk(L, true);
}
