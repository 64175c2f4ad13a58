/* Questions to a Bayes net. The settings have `targets`, a list of variables; `evidence`, a value
 * for some variables; and `tables`, which tables to use. A result has the `shares` of the
 * targets' outcomes, unless there was no time or the evidence was never met. */
#include <stdio.h>

#include "prob/enumeration.h"
#include "prob/gibbs.h"
#include "prob/marginals.h"
#include "prob/native/prob.h"
#include "prob/weighting.h"

enum { SETTINGS = MLB_PROB_SETTINGS };

/* Reads a setting that maps some variables to whole numbers. The others stay as they are. */
static void read_by_variable(lua_State *L, const char *name, const ml_bn *net, int32_t *numbers)
{
    if (lua_getfield(L, SETTINGS, name) == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            lua_Integer variable = lua_tointeger(L, -2), number = lua_tointeger(L, -1);
            bool fits =
                variable >= 1 && variable <= net->count && number >= 1 && number < INT32_MAX;
            luaL_argcheck(L, fits, SETTINGS, name);
            numbers[variable - 1] = (int32_t)number - 1;
        }
    }
    lua_pop(L, 1);
}

static void read_targets(lua_State *L, ml_bn_query *query, ml_arena *arena)
{
    uint32_t *targets;
    bool *is_target;
    lua_getfield(L, SETTINGS, "targets");
    query->target_count = (uint32_t)mlb_prob_length(L, -1, query->net->count);
    query->targets = ML_TAKE(arena, targets, query->target_count);
    ML_TAKE(arena, is_target, query->net->count);
    mlb_check(L, arena->status);
    for (uint32_t t = 0; t < query->target_count; t++) {
        uint32_t v = targets[t] = mlb_prob_index_at(L, -1, t, query->net->count);
        luaL_argcheck(L, !is_target[v] && query->evidence[v] < 0, SETTINGS, "targets");
        is_target[v] = true;
    }
    lua_pop(L, 1);
}

/* Also sets `relevant` in the settings, so that a listener knows whose values an event lists. */
static ml_bn_query read_query(lua_State *L, mlb_prob_run *run, ml_bn_selection selection)
{
    ml_bn_query query = {.net = mlb_check_bn(L, MLB_PROB_SUBJECT), .trace = run->trace};
    int32_t *evidence;
    query.evidence = ML_TAKE(&run->arena, evidence, query.net->count);
    mlb_check(L, run->arena.status);
    for (uint32_t v = 0; v < query.net->count; v++)
        evidence[v] = ML_BN_UNKNOWN;
    read_by_variable(L, "evidence", query.net, evidence);
    for (uint32_t v = 0; v < query.net->count; v++)
        luaL_argcheck(L, evidence[v] < (int32_t)query.net->variables[v].values, SETTINGS, "value");
    read_targets(L, &query, &run->arena);
    mlb_check(L, ml_bn_select(&query, selection, &run->arena));
    lua_createtable(L, (int)query.relevant_count, 0);
    for (uint32_t i = 0; i < query.relevant_count; i++) {
        lua_pushinteger(L, query.relevant[i] + 1);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, SETTINGS, "relevant");
    return query;
}

static ml_bn_selection read_selection(lua_State *L)
{
    static const char *const names[] = {"all", "ancestors", "connected", NULL};
    return (ml_bn_selection)mlb_choice_field(L, SETTINGS, "tables", names, ML_BN_CONNECTED);
}

/* Sets `log_total`, and `shares` unless the total is 0. */
static void set_posterior(lua_State *L, const ml_bn_query *query, ml_chance *joint)
{
    ml_chance total = ml_chances_normalise(joint, query->outcomes);
    mlb_set_number(L, "log_total", ml_chance_log(total));
    if (total != 0) {
        mlb_prob_push_chances(L, joint, query->outcomes, 1);
        lua_setfield(L, -2, "shares");
    }
}

static ml_status step_elimination(void *self, size_t budget)
{
    return ml_bn_elimination_step(self, budget);
}

static double elimination_progress(void *engine, char *text, size_t size)
{
    const ml_bn_elimination *self = engine;
    snprintf(text, size, "%u of %u variables", self->at, self->order.length);
    return self->work > 0 ? self->work_done / self->work : -1;
}

/* Sets the `order`, and in `explanation` the value that each variable of it was given. */
static void set_order(lua_State *L, const ml_bn_elimination *self)
{
    lua_createtable(L, (int)self->order.length, 0);
    lua_newtable(L);
    for (uint32_t i = 0; i < self->order.length; i++) {
        uint32_t variable = self->order.best[i];
        lua_pushinteger(L, variable + 1);
        lua_rawseti(L, -3, i + 1);
        if (self->stages[variable] >= ML_BN_FIRST_MAXIMISED_STAGE) {
            lua_pushinteger(L, self->explanation[variable] + 1);
            lua_rawseti(L, -2, variable + 1);
        }
    }
    lua_setfield(L, -3, "explanation");
    lua_setfield(L, -2, "order");
}

/* elimination(network, { stages =, stage = }), where `stage` is for the variables that `stages`
 * lacks. It gives the `largest` factor; and the `bytes` that it would need, when it is refused. */
static int elimination(lua_State *L)
{
    mlb_prob_run *run = mlb_prob_open(L);
    ml_bn_query query = read_query(L, run, read_selection(L));
    ml_bn_elimination *self = &run->elimination;
    int32_t *stages, stage = (int32_t)mlb_integer_field(L, SETTINGS, "stage", 1, INT32_MAX, 1) - 1;
    ML_TAKE(&run->arena, stages, query.net->count);
    mlb_check(L, run->arena.status);
    for (uint32_t v = 0; v < query.net->count; v++)
        stages[v] = stage;
    read_by_variable(L, "stages", query.net, stages);
    mlb_check(L, ml_bn_elimination_begin(self, &query, (uint32_t *)stages, &run->arena));
    ml_status status =
        mlb_prob_finish(L, (mlb_job){"elimination", self, step_elimination, elimination_progress});
    mlb_push_number(L, self->largest);
    lua_setfield(L, -2, "largest");
    if (status == ML_LIMIT)
        mlb_set_number(L, "bytes", self->bytes);
    if (status == ML_OK) {
        set_posterior(L, &query, self->joint);
        set_order(L, self);
    }
    return 1;
}

static ml_status step_marginals(void *self, size_t budget)
{
    return ml_bn_marginals_step(self, budget);
}

/* marginals(network, settings) gives the `log_total` of the evidence, and unless that is impossible
 * the `posteriors` of the other variables. It gives neither where separate queries are cheaper. */
static int marginals(lua_State *L)
{
    mlb_prob_run *run = mlb_prob_open(L);
    ml_bn_query query = read_query(L, run, ML_BN_EVERY_TABLE);
    luaL_argcheck(L, query.target_count == 0, SETTINGS, "targets");
    uint32_t *stages = ML_TAKE(&run->arena, stages, query.net->count);
    mlb_check(L, run->arena.status);
    mlb_check(L, ml_bn_elimination_begin(&run->elimination, &query, stages, &run->arena));
    ml_bn_marginals self;
    ml_bn_marginals_begin(&self, &run->elimination);
    if (mlb_prob_finish(L, (mlb_job){"elimination", &self, step_marginals}) != ML_OK)
        return 1;
    mlb_set_number(L, "log_total", ml_chance_log(run->elimination.joint[0]));
    if (!self.posteriors)
        return 1;
    lua_createtable(L, (int)query.net->count, 0);
    for (uint32_t v = 0; v < query.net->count; v++) {
        if (self.posteriors[v]) {
            ml_chances_normalise(self.posteriors[v], query.net->variables[v].values);
            mlb_prob_push_chances(L, self.posteriors[v], query.net->variables[v].values, 1);
            lua_rawseti(L, -2, v + 1);
        }
    }
    lua_setfield(L, -2, "posteriors");
    return 1;
}

static ml_status step_enumeration(void *self, size_t budget)
{
    return ml_bn_enumeration_step(self, budget);
}

static double enumeration_progress(void *engine, char *text, size_t size)
{
    const ml_bn_enumeration *self = engine;
    snprintf(text, size, "%.0f terms", (double)self->terms);
    return (double)self->terms / self->cases;
}

/* enumeration(network, settings) gives its `terms`; or the `cases`, when it is refused. */
static int enumeration(lua_State *L)
{
    mlb_prob_run *run = mlb_prob_open(L);
    ml_bn_query query = read_query(L, run, read_selection(L));
    ml_bn_enumeration self;
    ml_status status = ml_bn_enumeration_begin(&self, &query, &run->arena);
    if (status == ML_LIMIT) {
        lua_newtable(L);
        mlb_set_number(L, "cases", self.cases);
        return 1;
    }
    mlb_check(L, status);
    mlb_job job = {"enumeration", &self, step_enumeration, enumeration_progress};
    if (mlb_prob_finish(L, job) == ML_OK)
        set_posterior(L, &query, self.joint);
    mlb_set_integer(L, "terms", (lua_Integer)self.terms);
    return 1;
}

static uint64_t count_setting(lua_State *L, const char *name)
{
    return (uint64_t)fmin(mlb_number_field(L, SETTINGS, name, 0, INFINITY, 0), 0x1p62);
}

static double sampling_progress(uint64_t drawn, uint64_t wanted, char *text, size_t size)
{
    snprintf(text, size, "%.0f samples", (double)drawn);
    return (double)drawn / (double)wanted;
}

/* Room for the shares, and then their errors. */
static double *new_estimate(lua_State *L, mlb_prob_run *run, const ml_bn_query *query)
{
    double *estimate = ML_TAKE(&run->arena, estimate, 2 * query->outcomes);
    mlb_check(L, run->arena.status);
    return estimate;
}

static void set_estimate(lua_State *L, const ml_bn_query *query, const double *estimate)
{
    mlb_prob_push_chances(L, estimate, query->outcomes, 1);
    lua_setfield(L, -2, "shares");
    mlb_prob_push_chances(L, estimate + query->outcomes, query->outcomes, 1);
    lua_setfield(L, -2, "errors");
}

static ml_status step_weighting(void *self, size_t budget)
{
    return ml_bn_weighting_step(self, budget);
}

static double weighting_progress(void *engine, char *text, size_t size)
{
    const ml_bn_weighting *self = engine;
    return sampling_progress(self->drawn, self->wanted, text, size);
}

/* weighting(network, { rejects =, samples =, seed = }) */
static int weighting(lua_State *L)
{
    mlb_prob_run *run = mlb_prob_open(L);
    ml_bn_query query = read_query(L, run, ML_MIN(read_selection(L), ML_BN_ANCESTORS));
    ml_bn_weighting self;
    double *estimate = new_estimate(L, run, &query);
    bool rejects = mlb_boolean_field(L, SETTINGS, "rejects", false);
    mlb_check(L, ml_bn_weighting_begin(&self, &query, rejects, count_setting(L, "samples"),
                                       mlb_seed(L, SETTINGS), &run->arena));
    mlb_prob_finish(L, (mlb_job){"sampling", &self, step_weighting, weighting_progress});
    mlb_set_integer(L, "samples", (lua_Integer)self.drawn);
    mlb_set_integer(L, "kept", (lua_Integer)self.kept);
    if (self.kept > 0) {
        double effective = ml_bn_weighting_estimate(&self, estimate, estimate + query.outcomes);
        mlb_set_number(L, "effective", effective);
        set_estimate(L, &query, estimate);
    }
    return 1;
}

static ml_status step_gibbs(void *self, size_t budget)
{
    return ml_bn_gibbs_step(self, budget);
}

static double gibbs_progress(void *engine, char *text, size_t size)
{
    const ml_bn_gibbs *self = engine;
    return sampling_progress(self->drawn, self->wanted, text, size);
}

/* gibbs(network, { samples =, burn_in =, seed = }) also gives its `tries` at a first state. */
static int gibbs(lua_State *L)
{
    mlb_prob_run *run = mlb_prob_open(L);
    ml_bn_query query = read_query(L, run, ML_MIN(read_selection(L), ML_BN_ANCESTORS));
    ml_bn_gibbs self;
    double *estimate = new_estimate(L, run, &query);
    mlb_check(L,
              ml_bn_gibbs_begin(&self, &query, count_setting(L, "samples"),
                                count_setting(L, "burn_in"), mlb_seed(L, SETTINGS), &run->arena));
    mlb_prob_finish(L, (mlb_job){"sampling", &self, step_gibbs, gibbs_progress});
    mlb_set_integer(L, "samples", (lua_Integer)self.drawn);
    mlb_set_integer(L, "tries", (lua_Integer)self.tries);
    if (self.drawn > 0) {
        ml_bn_gibbs_estimate(&self, estimate, estimate + query.outcomes);
        set_estimate(L, &query, estimate);
    }
    return 1;
}

void mlb_open_bayes_queries(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"elimination", elimination}, {"marginals", marginals}, {"enumeration", enumeration},
        {"weighting", weighting},     {"gibbs", gibbs},         {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
    mlb_set_integer(L, "FIRST_MAXIMISED_STAGE", ML_BN_FIRST_MAXIMISED_STAGE + 1);
    mlb_set_number(L, "MOST_TERMS", ML_BN_MOST_TERMS);
}
