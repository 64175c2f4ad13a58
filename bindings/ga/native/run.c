/* Whole runs: evolution, local search, and a worker's share of the evaluations. */
#include <stdio.h>
#include <string.h>

#include "ga/native/ga.h"
#include "ga/walk.h"
#include "support/native/tracer.h"

typedef struct {
    mlb_ga_calls calls;
    mlb_tracer tracer;
    ml_ga_task task;
    const ml_ga_progress *progress;
    ml_evolution *evolution; /* or else the walk */
    ml_walk *walk;
    uint64_t generations;
} run;

static uint64_t count_field(lua_State *L, const char *name, lua_Integer least,
                            lua_Integer otherwise)
{
    return (uint64_t)mlb_integer_field(L, MLB_GA_SETTINGS, name, least, LUA_MAXINTEGER, otherwise);
}

static double number_field(lua_State *L, const char *name, double least, double most)
{
    return mlb_number_field(L, MLB_GA_SETTINGS, name, least, most, NAN);
}

static void read_initial(run *self, lua_State *L)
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
static void open_run(run *self, lua_State *L)
{
    mlb_ga_calls *calls = &self->calls;
    mlb_ga_calls_open(calls, L);
    self->task = (ml_ga_task){
        .genome = calls->genome.genome,
        .fitness = &calls->fitness,
        .minimize = calls->minimize,
        .mutation = mlb_ga_mutation(&calls->genome),
        .target = number_field(L, "target", -INFINITY, INFINITY),
        .evaluations = count_field(L, "evaluations", 1, LUA_MAXINTEGER),
        .most_records = count_field(L, "most_records", 4, 0),
        .seed = calls->seed,
        .hooks = mlb_ga_hooks(calls),
    };
    read_initial(self, L);
    if (lua_getfield(L, MLB_GA_SETTINGS, "events") != LUA_TNIL)
        self->task.trace = mlb_tracer_enter(&self->tracer, L, -1, NULL);
}

static ml_status step(void *job, size_t budget)
{
    run *self = job;
    mlb_provider_tick(self->calls.provider);
    return self->evolution ? ml_evolution_step(self->evolution, budget)
                           : ml_walk_step(self->walk, budget);
}

static double describe_progress(void *job, char *text, size_t size)
{
    const run *self = job;
    const ml_ga_progress *progress = self->progress;
    snprintf(text, size, "best %g", ml_ga_oriented(&self->task, progress->best_score));
    return fmax((double)progress->evaluations / (double)self->task.evaluations,
                (double)progress->generation / ((double)self->generations + 1));
}

/* Runs to the end, and pushes the result. */
static void finish_run(run *self, lua_State *L, const char *name)
{
    static const char *const reasons[] = {"",      "target",   "generations", "evaluations",
                                          "stall", "restarts", "callback",    "seconds"};
    const ml_ga_progress *progress = self->progress;
    mlb_job job = {name, self, step, describe_progress,
                   mlb_number_field(L, MLB_GA_SETTINGS, "seconds", 0, INFINITY, 0)};
    ml_status status = mlb_run(L, &job);
    if (status == ML_TIMEOUT)
        status = self->evolution ? ml_evolution_stop(self->evolution) : ml_walk_stop(self->walk);
    mlb_check(L, status);

    lua_newtable(L);
    mlb_genome_push(&self->calls.genome, progress->best);
    lua_setfield(L, -2, "best");
    mlb_push_number(L, ml_ga_oriented(&self->task, progress->best_score));
    lua_setfield(L, -2, "fitness");
    mlb_set_integer(L, "evaluations", (lua_Integer)progress->evaluations);
    mlb_set_integer(L, "found_at", (lua_Integer)progress->found_at);
    mlb_set_string(L, "reason", reasons[progress->reason]);
    mlb_set_number(L, "seconds", job.elapsed);
    lua_createtable(L, (int)ML_MIN(progress->history_count, INT32_MAX), 0);
    for (size_t i = 0; i < progress->history_count; i++) {
        mlb_ga_push_record(L, &progress->history[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "history");
    mlb_provider_report(self->calls.provider);
}

static void release_evolution(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_evolution_close(payload);
}

/* evolve(genome, settings) gives the result, then the last generation's packed genes and scores. */
int mlb_ga_evolve(lua_State *L)
{
    static const mlb_type type = {"moonlab.Evolution", sizeof(ml_evolution), 0, release_evolution,
                                  true};
    run self = {0};
    open_run(&self, L);
    lua_Integer population =
        mlb_integer_field(L, MLB_GA_SETTINGS, "population", 1, MLB_GA_MOST_MEMBERS, 1);
    bool all = mlb_boolean_field(L, MLB_GA_SETTINGS, "account_for_all", false);
    ml_evolve_settings settings = {
        .population = (size_t)population,
        .elite = (size_t)mlb_integer_field(L, MLB_GA_SETTINGS, "elite", 0, population - 1, 0),
        .generations = count_field(L, "generations", 0, 0),
        .stall = count_field(L, "stall", 1, 0),
        .account = all ? ML_EVERY_GENERATION : count_field(L, "account", 0, 0),
        .selection = mlb_ga_selection(L, MLB_GA_SETTINGS),
        .crossover = mlb_ga_crossover(&self.calls.genome),
        .crossover_rate = number_field(L, "crossover_rate", 0, 1),
    };
    self.evolution = mlb_new_scoped(L, &type);
    self.progress = &self.evolution->progress;
    self.generations = settings.generations;
    mlb_check(L, ml_evolution_open(self.evolution, &self.task, &settings, mlb_alloc(L)));
    finish_run(&self, L, "ga.evolve");
    mlb_set_integer(L, "generations", (lua_Integer)self.progress->generation - 1);
    const ml_population *last = &self.evolution->members;
    lua_pushlstring(L, (const char *)last->genes, last->count * self.progress->size);
    lua_pushlstring(L, (const char *)last->scores, last->count * sizeof *last->scores);
    return 3;
}

static void release_walk(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_walk_close(payload);
}

static int walk(lua_State *L, bool anneals)
{
    static const mlb_type type = {"moonlab.Walk", sizeof(ml_walk), 0, release_walk, true};
    run self = {.generations = UINT64_MAX};
    open_run(&self, L);
    ml_walk_settings settings = {
        .anneals = anneals,
        .record_every = count_field(L, "every", 1, LUA_MAXINTEGER),
        .patience = count_field(L, "patience", 1, LUA_MAXINTEGER),
        .restarts = count_field(L, "restarts", 0, LUA_MAXINTEGER),
        .is_steepest = !anneals && mlb_boolean_field(L, MLB_GA_SETTINGS, "steepest", false),
        .sideways = count_field(L, "sideways", 0, 0),
        .temperature = number_field(L, "temperature", 0, INFINITY),
        .cooling = number_field(L, "cooling", 0, 1),
        .cycle = count_field(L, "cycle", 1, 0),
    };
    self.walk = mlb_new_scoped(L, &type);
    self.progress = &self.walk->progress;
    mlb_check(L, ml_walk_open(self.walk, &self.task, &settings, mlb_alloc(L)));
    finish_run(&self, L, anneals ? "ga.anneal" : "ga.climb");
    if (!anneals)
        mlb_set_integer(L, "restarts", (lua_Integer)self.walk->restarts);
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
    mlb_ga_calls calls;
    mlb_ga_calls_open(&calls, L);
    mlb_provider_look_now(calls.provider);
    size_t size = ml_genome_size(&calls.genome.genome), bytes;
    void *genes = mlb_scratch(L, 1, size);
    int top = lua_gettop(L);
    lua_getfield(L, MLB_GA_SETTINGS, "exchange");
    for (lua_call(L, 0, 2); !lua_isnil(L, -2); lua_settop(L, top + 2)) {
        const char *packed = luaL_checklstring(L, top + 1, &bytes);
        calls.evaluations = (uint64_t)luaL_checkinteger(L, top + 2);
        size_t count = bytes / size;
        double *values = lua_newuserdatauv(L, count * sizeof *values, 0);
        for (size_t i = 0; i < count; i++) {
            mlb_provider_tick(calls.provider);
            mlb_check(L, calls.fitness.evaluate(&calls, memcpy(genes, packed + i * size, size),
                                                &values[i]));
            fflush(NULL); /* a worker ends by being killed, and others write to the same files */
        }
        lua_getfield(L, MLB_GA_SETTINGS, "exchange");
        lua_pushlstring(L, (const char *)values, count * sizeof *values);
        lua_newtable(L);
        mlb_provider_report(calls.provider);
        lua_call(L, 2, 2);
        lua_copy(L, -2, top + 1);
        lua_copy(L, -1, top + 2);
    }
    return 0;
}
