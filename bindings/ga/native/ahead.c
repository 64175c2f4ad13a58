/* Threads, where they pay, or workers score a generation's candidates ahead of the engine, which
 * then asks for each in its turn. So the engine sees what it would see without them. */
#include <string.h>

#include "ga/native/ga.h"
#include "platform/machine.h"
#include "rules/native/threads.h"

struct mlb_ga_ahead {
    double *values; /* mlb_ga_width for each candidate */
    size_t capacity;
    size_t count, taken; /* candidates that were scored ahead, and that the engine has asked for */
    double pace;         /* seconds for one compiled call, lately; 0 until one is timed */
    uint64_t warm_calls;
    ml_pool *pool;
};

enum { EVALUATIONS_PER_TIMING = 32, LARGEST_BATCH = 4096 };
/* All are seconds. A quicker call costs less than moving its genes to another core, and a shorter
 * batch less than waking a thread. A longer one would delay a time limit. */
static const double QUICKEST_CALL = 4e-7, SHORTEST_BATCH = 4e-5, LONGEST_BATCH = 0.05;
static const double SHARE = 4e-6, WEIGHT_OF_NEW_TIMING = 0.25;

static void note_timing(mlb_ga_ahead *self, double seconds)
{
    self->pace += (self->pace > 0 ? WEIGHT_OF_NEW_TIMING : 1) * (seconds - self->pace);
}

static void release_values(void *payload, ml_alloc *alloc)
{
    ml_free(alloc, ((mlb_ga_ahead *)payload)->values);
}

mlb_ga_ahead *mlb_ga_push_ahead(lua_State *L)
{
    static const mlb_type type = {"moonlab.Scores", sizeof(mlb_ga_ahead), 0, release_values, true};
    return mlb_new_scoped(L, &type);
}

bool mlb_ga_looks_ahead(void *payload, size_t count)
{
    mlb_ga_calls *calls = payload;
    mlb_ga_ahead *self = calls->ahead;
    if (calls->spread)
        return true;
    if (self->pace < QUICKEST_CALL || self->pace * (double)count < SHORTEST_BATCH || count < 2 ||
        !mlb_provider_suits_threads(calls->provider))
        return false;
    if (!self->pool)
        self->pool = mlb_pool(calls->genome.L, MLB_GA_SETTINGS);
    return ml_pool_threads(self->pool) > 1;
}

static size_t score_on_threads(mlb_ga_calls *calls, const void *genes, size_t count)
{
    mlb_ga_ahead *self = calls->ahead;
    double most = ml_pool_threads(self->pool) * ceil(LONGEST_BATCH / self->pace);
    count = ML_MIN(count, (size_t)fmin(most, LARGEST_BATCH));
    size_t width = mlb_ga_width(calls);
    if (ML_RESERVE(mlb_alloc(calls->genome.L), self->values, self->capacity, count * width) !=
        ML_OK)
        return 0;
    mlb_batch batch = {.genes = genes,
                       .count = count,
                       .size = ml_genome_size(&calls->genome.genome),
                       .values = self->values,
                       .width = width,
                       .share = (size_t)ceil(SHARE / self->pace),
                       .seed = calls->seed,
                       .first_stream = calls->evaluations + 1};
    double started = ml_clock();
    size_t done = mlb_provider_evaluate_batch(calls->provider, self->pool, &batch);
    /* That is less than one thread takes, so the pace falls where threads gain nothing. */
    if (done + 1 >= count)
        note_timing(self, (ml_clock() - started) / (double)count);
    return done;
}

/* spread(packed genes, count, evaluations so far) gives the packed values of the first few. */
static size_t score_in_workers(mlb_ga_calls *calls, const void *genes, size_t count)
{
    mlb_ga_ahead *self = calls->ahead;
    lua_State *L = calls->genome.L;
    mlb_provider_recheck(calls->provider);
    lua_pushvalue(L, calls->spread);
    lua_pushlstring(L, genes, count * ml_genome_size(&calls->genome.genome));
    lua_pushinteger(L, (lua_Integer)count);
    lua_pushinteger(L, (lua_Integer)calls->evaluations);
    lua_call(L, 3, 1);
    size_t size, width = mlb_ga_width(calls);
    const char *packed = luaL_checklstring(L, -1, &size);
    size_t done = ML_MIN(size / sizeof(double) / width, count);
    mlb_check(L, done ? ML_RESERVE(mlb_alloc(L), self->values, self->capacity, done * width)
                      : ML_INVALID);
    memcpy(self->values, packed, done * width * sizeof(double));
    lua_pop(L, 1);
    for (size_t i = 0; calls->has_objectives && i < done; i++) {
        double objectives = self->values[i * width];
        mlb_check(L, objectives >= 1 && objectives <= ML_MOST_OBJECTIVES ? ML_OK : ML_INVALID);
    }
    return done;
}

size_t mlb_ga_score_ahead(void *payload, const void *genes, size_t count)
{
    mlb_ga_calls *calls = payload;
    mlb_ga_take_turn(calls, calls->provider);
    calls->ahead->taken = 0;
    calls->ahead->count =
        (calls->spread ? score_in_workers : score_on_threads)(calls, genes, count);
    return calls->ahead->count;
}

ml_status mlb_ga_evaluate(mlb_ga_calls *calls, const void *genes, double *out)
{
    mlb_ga_ahead *self = calls->ahead;
    const ml_fitness *fitness = calls->provided;
    if (self->taken < self->count) {
        size_t width = mlb_ga_width(calls);
        memcpy(out, self->values + self->taken++ * width, width * sizeof *out);
        return ML_OK;
    }
    bool is_due = self->pace == 0 || calls->evaluations % EVALUATIONS_PER_TIMING == 0;
    /* The first compiled call is slowed by cold caches. */
    if (!is_due || !mlb_provider_suits_threads(calls->provider) || !self->warm_calls++)
        return fitness->evaluate(fitness->self, genes, out);
    double started = ml_clock();
    ML_TRY(fitness->evaluate(fitness->self, genes, out));
    note_timing(self, ml_clock() - started);
    return ML_OK;
}
