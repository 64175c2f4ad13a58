/* Each call sees math.random seeded by the run's seed and its own number, so that nothing depends
 * on which process makes it. The program's own sequence is put back afterwards. */
#include "ga/native/ga.h"

enum { FIELDS_OF_A_RECORD = 7 }; /* at most: no method has them all */

/* Stream 0 is the engine's, evaluations count up from 1, and other calls down from the top. */
static ml_random borrow_generator(mlb_ga_calls *self, uint64_t stream)
{
    ml_random kept = *self->random;
    *self->random = ml_random_seeded(self->seed, stream);
    if (self->reseed) {
        lua_State *L = self->genome.L;
        ml_random copy = *self->random;
        lua_pushvalue(L, self->reseed);
        lua_pushinteger(L, (lua_Integer)ml_random_bits(&copy));
        lua_call(L, 1, 0);
    }
    return kept;
}

void mlb_ga_pass_turn(mlb_ga_calls *self, mlb_provider *next)
{
    mlb_provider *both[] = {self->provider, self->operators};
    if (self->turn)
        mlb_provider_leave(self->turn);
    for (size_t i = 0; i < ML_COUNT(both); i++)
        if (both[i] && both[i] != self->turn && self->has_written)
            mlb_provider_doubt(both[i]);
    self->turn = next;
    self->has_written = false;
}

static void check_objective_count(mlb_ga_calls *self, const void *genes, size_t count)
{
    lua_State *L = self->genome.L;
    if (self->objective_count == 0)
        self->objective_count = count;
    if (count == self->objective_count)
        return;
    lua_getfield(L, MLB_GA_SETTINGS, "fitness");
    int fitness = lua_gettop(L);
    mlb_genome_push(&self->genome, genes);
    mlb_error_in(L, fitness,
                 "fitness(genes) returned %zu objective%s, and the problem has %zu.\n  genes: %s",
                 count, count == 1 ? "" : "s", self->objective_count, mlb_show(L, -1));
}

/* Programs often overflow, so one whose fitness is NaN is no mistake of the script's. */
static void count_as_worst(const mlb_ga_calls *self, double *value, size_t objective)
{
    if (isnan(*value))
        *value = self->minimize[objective] ? INFINITY : -INFINITY;
}

static ml_status evaluate(void *calls, const void *genes, double *out)
{
    mlb_ga_calls *self = calls;
    mlb_ga_take_turn(self, self->provider);
    ml_random kept = borrow_generator(self, ++self->evaluations);
    ml_status status = mlb_ga_evaluate(self, genes, out);
    *self->random = kept;
    ML_TRY(status);
    self->has_written |= self->operators && !self->spread && mlb_provider_writes(self->provider);
    if (!self->has_objectives) {
        count_as_worst(self, out, 0);
        return ML_OK;
    }
    check_objective_count(self, genes, (size_t)out[0]);
    for (size_t i = 0; i < self->objective_count; i++)
        count_as_worst(self, &out[1 + i], i);
    return ML_OK;
}

void mlb_ga_seed_call(mlb_ga_calls *self)
{
    borrow_generator(self, UINT64_MAX - self->calls++);
}

void mlb_ga_call(mlb_ga_calls *self, int arguments, int results)
{
    ml_random kept = *self->random;
    mlb_ga_seed_call(self);
    mlb_ga_take_turn(self, NULL);
    lua_call(self->genome.L, arguments, results);
    self->has_written = true;
    *self->random = kept;
}

void mlb_ga_push_record(lua_State *L, const ml_ga_record *record)
{
    static const char *const names[] = {"best",        "mean",  "worst", "diversity",
                                        "temperature", "sigma", "nodes", "front"};
    const double values[] = {record->best,        record->mean,  record->worst, record->diversity,
                             record->temperature, record->sigma, record->nodes, record->front};
    lua_createtable(L, 0, FIELDS_OF_A_RECORD);
    mlb_set_integer(L, "generation", (lua_Integer)record->generation);
    mlb_set_integer(L, "evaluations", (lua_Integer)record->evaluations);
    for (size_t i = 0; i < ML_COUNT(names); i++) {
        if (!isnan(values[i])) {
            mlb_push_number(L, values[i]);
            lua_setfield(L, -2, names[i]);
        }
    }
}

static ml_status observe(void *calls, const ml_ga_record *record, const void *genes, bool *stop)
{
    mlb_ga_calls *self = calls;
    lua_State *L = self->genome.L;
    lua_pushvalue(L, self->observe);
    mlb_ga_push_record(L, record);
    if (!self->has_objectives)
        mlb_genome_push(&self->genome, genes);
    mlb_ga_call(self, self->has_objectives ? 1 : 2, 1);
    /* Only true: a callback that ends in `return io.write(...)` means no stop. */
    *stop = lua_isboolean(L, -1) && lua_toboolean(L, -1);
    lua_pop(L, 1);
    return ML_OK;
}

static int keep_function(lua_State *L, const char *name)
{
    return lua_getfield(L, MLB_GA_SETTINGS, name) == LUA_TFUNCTION ? lua_gettop(L) : 0;
}

/* `minimize` is true or false, or a list with one of those for each objective. */
static void read_directions(mlb_ga_calls *self, lua_State *L)
{
    bool listed = lua_getfield(L, MLB_GA_SETTINGS, "minimize") == LUA_TTABLE;
    for (int i = 0; i < ML_MOST_OBJECTIVES; i++) {
        if (listed)
            lua_rawgeti(L, -1, i + 1);
        self->minimize[i] = lua_toboolean(L, -1);
        lua_pop(L, listed);
    }
    self->objective_count = listed ? lua_rawlen(L, -1) : 0;
    lua_pop(L, 1);
}

void mlb_ga_calls_open(mlb_ga_calls *self, lua_State *L)
{
    lua_settop(L, MLB_GA_SETTINGS);
    self->genome = mlb_genome_open(L);
    self->genome.shape.has_objectives = self->has_objectives;
    self->fitness = (ml_fitness){evaluate, self};
    self->seed = mlb_seed(L, MLB_GA_SETTINGS);
    self->random = &mlb_context_of(L)->random;
    read_directions(self, L);
    self->reseed = keep_function(L, "reseed");
    self->select = keep_function(L, "selection");
    self->cross = keep_function(L, "crossover");
    self->mutate = keep_function(L, "mutation");
    self->observe = keep_function(L, "callback");
    self->spread = keep_function(L, "spread");

    lua_createtable(L, 0, 2);
    lua_getfield(L, MLB_GA_SETTINGS, "fitness");
    lua_setfield(L, -2, "fitness");
    lua_pushvalue(L, self->genome.alphabet);
    lua_setfield(L, -2, "alphabet");
    self->provider = mlb_provider_for_fitness(L, -1, MLB_GA_SETTINGS, self->genome.shape);
    mlb_close_later(L);
    mlb_provider_allow_changes(self->provider);
    mlb_provider_enter(L, -1);
    self->provided = mlb_provider_fitness(self->provider);
    self->ahead = mlb_ga_push_ahead(L);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
}

ml_ga_hooks mlb_ga_hooks(mlb_ga_calls *self)
{
    return (ml_ga_hooks){.select = self->select ? mlb_ga_select : NULL,
                         .cross = self->cross ? mlb_ga_cross : NULL,
                         .mutate = self->mutate ? mlb_ga_mutate : NULL,
                         .observe = self->observe ? observe : NULL,
                         .looks_ahead = mlb_ga_looks_ahead,
                         .score_ahead = mlb_ga_score_ahead,
                         .self = self};
}
