/* What all runs share, local search, and a worker's share of the evaluations. */
#include <stdio.h>
#include <string.h>

#include "ga/native/ga.h"
#include "ga/walk.h"

uint64_t mlb_ga_count_field(lua_State *L, const char *name, lua_Integer least,
                            lua_Integer otherwise)
{
    return (uint64_t)mlb_integer_field(L, MLB_GA_SETTINGS, name, least, LUA_MAXINTEGER, otherwise);
}

double mlb_ga_number_field(lua_State *L, const char *name, double least, double most)
{
    return mlb_number_field(L, MLB_GA_SETTINGS, name, least, most, NAN);
}

static void read_initial(mlb_ga_run *self, lua_State *L)
{
    if (lua_getfield(L, MLB_GA_SETTINGS, "initial") != LUA_TTABLE)
        return;
    int list = lua_gettop(L);
    size_t count = lua_rawlen(L, list), size = ml_genome_size(&self->task.genome);
    uint8_t *genes = mlb_scratch(L, count, size);
    for (size_t i = 0; i < count; i++) {
        const char *name = lua_pushfstring(L, "initial[%I]", (lua_Integer)i + 1);
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        mlb_genome_read(&self->calls.genome, -1, name, 0, genes + i * size);
        lua_pop(L, 2);
    }
    self->task.initial = genes;
    self->task.initial_count = count;
}

/* Events go to the list in the setting `events`, when there is one. */
void mlb_ga_open_run(mlb_ga_run *self, lua_State *L)
{
    mlb_ga_calls *calls = &self->calls;
    mlb_ga_calls_open(calls, L);
    mlb_ga_open_operators(calls, L);
    self->task = (ml_ga_task){
        .genome = calls->genome.genome,
        .fitness = &calls->fitness,
        .minimize = calls->minimize[0],
        .target = mlb_ga_number_field(L, "target", -INFINITY, INFINITY),
        .evaluations = mlb_ga_count_field(L, "evaluations", 1, LUA_MAXINTEGER),
        .most_records = mlb_ga_count_field(L, "most_records", 4, 0),
        .seed = calls->seed,
        .hooks = mlb_ga_hooks(calls),
    };
    read_initial(self, L);
    if (lua_getfield(L, MLB_GA_SETTINGS, "events") != LUA_TNIL)
        self->task.trace = mlb_tracer_enter(&self->tracer, L, -1, NULL);
}

static ml_status step(void *job, size_t budget)
{
    mlb_ga_run *self = job;
    mlb_provider_tick(self->calls.provider);
    if (self->calls.operators)
        mlb_provider_tick(self->calls.operators);
    return self->engine->step(self->engine->self, budget);
}

static double describe_progress(void *job, char *text, size_t size)
{
    const mlb_ga_run *self = job;
    const ml_ga_progress *progress = self->engine->progress;
    if (!self->calls.has_objectives)
        snprintf(text, size, "best %g", ml_ga_oriented(&self->task, progress->best_score));
    return fmax((double)progress->evaluations / (double)self->task.evaluations,
                (double)progress->generation / ((double)self->generations + 1));
}

void mlb_ga_finish_run(mlb_ga_run *self, lua_State *L, const char *name,
                       const mlb_ga_engine *engine)
{
    static const char *const reasons[] = {"",      "target",   "generations", "evaluations",
                                          "stall", "restarts", "callback",    "seconds"};
    const ml_ga_progress *progress = engine->progress;
    self->engine = engine;
    mlb_job job = {name, self, step, describe_progress,
                   mlb_number_field(L, MLB_GA_SETTINGS, "seconds", 0, INFINITY, 0)};
    ml_status status = mlb_run(L, &job);
    if (status == ML_TIMEOUT)
        status = engine->stop(engine->self);
    mlb_check(L, status);

    lua_newtable(L);
    if (!self->calls.has_objectives) {
        mlb_genome_push(&self->calls.genome, progress->best);
        lua_setfield(L, -2, "best");
        mlb_push_number(L, ml_ga_oriented(&self->task, progress->best_score));
        lua_setfield(L, -2, "fitness");
        mlb_set_integer(L, "found_at", (lua_Integer)progress->found_at);
    }
    mlb_set_integer(L, "evaluations", (lua_Integer)progress->evaluations);
    mlb_set_string(L, "reason", reasons[progress->reason]);
    mlb_set_number(L, "seconds", job.elapsed);
    lua_createtable(L, (int)ML_MIN(progress->history_count, INT32_MAX), 0);
    for (size_t i = 0; i < progress->history_count; i++) {
        mlb_ga_push_record(L, &progress->history[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "history");
    mlb_provider_report(self->calls.provider);
    mlb_ga_report_operators(&self->calls, L);
}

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

/* serve(genome, settings) is a worker's life. It calls settings.exchange(values, report), with
 * nothing the first time, for packed genes and the number of evaluations before them. */
int mlb_ga_serve(lua_State *L)
{
    luaL_checktype(L, MLB_GA_SETTINGS, LUA_TTABLE);
    mlb_ga_calls calls = {.has_objectives =
                              mlb_boolean_field(L, MLB_GA_SETTINGS, "has_objectives", false)};
    mlb_ga_calls_open(&calls, L);
    mlb_provider_look_now(calls.provider);
    size_t size = ml_genome_size(&calls.genome.genome), bytes;
    void *genes = mlb_scratch(L, 1, size);
    int top = lua_gettop(L);
    lua_getfield(L, MLB_GA_SETTINGS, "exchange");
    for (lua_call(L, 0, 2); !lua_isnil(L, -2); lua_settop(L, top + 2)) {
        const char *packed = luaL_checklstring(L, top + 1, &bytes);
        calls.evaluations = (uint64_t)luaL_checkinteger(L, top + 2);
        size_t count = bytes / size, width = mlb_ga_width(&calls);
        double *values = lua_newuserdatauv(L, count * width * sizeof *values, 0);
        memset(values, 0, count * width * sizeof *values);
        for (size_t i = 0; i < count; i++) {
            mlb_provider_tick(calls.provider);
            mlb_genome_unpack(&calls.genome, packed + i * size, genes);
            calls.objective_count = 0; /* the parent, which sees them all, compares their lengths */
            mlb_check(L, calls.fitness.evaluate(&calls, genes, values + i * width));
            fflush(NULL); /* a worker ends by being killed, and others write to the same files */
        }
        lua_getfield(L, MLB_GA_SETTINGS, "exchange");
        lua_pushlstring(L, (const char *)values, count * width * sizeof *values);
        lua_newtable(L);
        mlb_provider_report(calls.provider);
        lua_call(L, 2, 2);
        lua_copy(L, -2, top + 1);
        lua_copy(L, -1, top + 2);
    }
    return 0;
}
