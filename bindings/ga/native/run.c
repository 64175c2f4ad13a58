/* What all runs share: their common settings, the loop, and the result. */
#include <stdio.h>

#include "ga/native/ga.h"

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
