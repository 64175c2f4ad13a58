/* Runs AdaBoost or gradient boosting. A Lua function hears of each round. */
#include <stdio.h>

#include "data/native/dataset.h"
#include "tree/adaboost.h"
#include "tree/boost.h"
#include "tree/native/model.h"
#include "tree/weights.h"

enum { SCHEMA = 1, DATASET, OPTIONS, LISTENER, TREE_SCHEMA, VALIDATION, VALIDATION_OPTIONS };

typedef struct {
    ml_adaboost adaboost;
    ml_boost boost;
    lua_State *L;
    mlb_labels labels;
    bool shows_rows;
    size_t rounds, most_rounds;
} run;

static void release_run(void *payload, ml_alloc *alloc)
{
    run *self = payload;
    ml_adaboost_free(&self->adaboost, alloc);
    ml_boost_free(&self->boost, alloc);
}

static double progress(void *user, char *text, size_t size)
{
    const run *self = user;
    snprintf(text, size, "%zu of %zu rounds", self->rounds, self->most_rounds);
    return (double)self->rounds / (double)self->most_rounds;
}

/* Pushes the run, with the classes numbered, and fills `examples`. */
static run *begin(lua_State *L, ml_tree_examples *examples)
{
    static const mlb_type type = {"moonlab.Boosting", sizeof(run), 0, release_run, true};
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    luaL_checktype(L, LISTENER, LUA_TFUNCTION);
    mlb_check_tree_target(L, mlb_check_schema(L, SCHEMA));
    const ml_match *match = mlb_match(L, SCHEMA, DATASET, true);
    run *self = mlb_new_scoped(L, &type);
    self->L = L;
    self->most_rounds = mlb_integer_field(L, OPTIONS, "trees", 1, ML_FOREST_MOST_TREES, 1);
    mlb_number_classes(match, MLB_SEEN_FIRST, &self->labels);
    *examples = mlb_tree_examples(L, match, &self->labels, OPTIONS);
    luaL_argcheck(L, examples->rows > 0, DATASET, "no rows");
    for (size_t row = 0; row < examples->rows; row++)
        luaL_argcheck(L, ml_tree_has_target(examples, row), DATASET, "a row has no target");
    return self;
}

/* Pushes the listener, and a table for the round. */
static void open_round(run *self, const ml_round *round)
{
    self->rounds = round->number;
    lua_pushvalue(self->L, LISTENER);
    lua_newtable(self->L);
    mlb_set_integer(self->L, "round", (lua_Integer)round->number);
}

static bool tell_listener(lua_State *L)
{
    lua_call(L, 1, 1);
    bool stops = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return stops;
}

/* With the forest on top of the stack, gives the results that both learners have. */
static int finish(lua_State *L, run *self, ml_status (*step)(void *, size_t), void (*hurry)(void *))
{
    mlb_job job = {"boosting", self, step, progress};
    bool late = mlb_run_trees(L, &job, OPTIONS, hurry);
    mlb_push_class_order(L, mlb_check_schema(L, SCHEMA), &self->labels);
    lua_pushinteger(L, (lua_Integer)self->labels.learned);
    lua_pushboolean(L, late);
    return 4;
}

static void set_rows(lua_State *L, const ml_tree_examples *examples, const ml_round *round)
{
    lua_createtable(L, (int)examples->rows, 0);
    lua_newtable(L);
    lua_Integer wrong = 0;
    for (size_t row = 0; row < examples->rows; row++) {
        lua_pushnumber(L, round->weights[row]);
        lua_rawseti(L, -3, (lua_Integer)row + 1);
        if (round->predictions[row] != examples->labels[row]) {
            lua_pushinteger(L, (lua_Integer)row + 1);
            lua_rawseti(L, -2, ++wrong);
        }
    }
    lua_setfield(L, -3, "wrong");
    lua_setfield(L, -2, "weights");
}

static bool on_adaboost_round(void *user, const ml_round *round)
{
    run *self = user;
    open_round(self, round);
    mlb_set_number(self->L, "error", round->error);
    mlb_set_number(self->L, "vote", round->vote);
    mlb_set_number(self->L, "accuracy", round->accuracy);
    if (self->shows_rows)
        set_rows(self->L, &self->adaboost.examples, round);
    return tell_listener(self->L);
}

static ml_status step_adaboost(void *self, size_t budget)
{
    return ml_adaboost_step(&((run *)self)->adaboost, budget);
}

static void hurry_adaboost(void *self)
{
    ml_adaboost_hurry(&((run *)self)->adaboost);
}

/* (schema, dataset, options, listener) -> trees, order of classes, classes learned, out of time */
int mlb_tree_adaboost(lua_State *L)
{
    lua_settop(L, LISTENER);
    ml_tree_examples examples;
    run *self = begin(L, &examples);
    ml_tree_settings settings = mlb_tree_settings(L, OPTIONS);
    luaL_argcheck(L, examples.labels, SCHEMA, "no classes");
    luaL_argcheck(L, !settings.bootstrap, OPTIONS, "AdaBoost draws no rows");
    self->shows_rows = mlb_boolean_field(L, OPTIONS, "shows_rows", false);
    self->adaboost = (ml_adaboost){
        .examples = examples,
        .classes = self->labels.learned,
        .settings = settings,
        .rate = mlb_number_field(L, OPTIONS, "rate", 0, 2, 1),
        .pool = mlb_pool(L, OPTIONS),
        .listener = {self, on_adaboost_round},
    };
    self->adaboost.forest = mlb_new_forest(L, SCHEMA, self->most_rounds, false);
    return finish(L, self, step_adaboost, hurry_adaboost);
}

static bool on_boost_round(void *user, const ml_round *round)
{
    run *self = user;
    open_round(self, round);
    mlb_set_number(self->L, "loss", round->loss);
    if (self->boost.validation.rows > 0)
        mlb_set_number(self->L, "validation_loss", round->validation_loss);
    return tell_listener(self->L);
}

static ml_status step_boost(void *self, size_t budget)
{
    return ml_boost_step(&((run *)self)->boost, budget);
}

static void hurry_boost(void *self)
{
    ml_boost_hurry(&((run *)self)->boost);
}

static void check_targets(lua_State *L, const ml_tree_examples *examples)
{
    for (size_t row = 0; examples->targets && row < examples->rows; row++)
        if (!(fabs(examples->targets[row]) <= ML_BOOST_LARGEST_TARGET))
            mlb_error(L,
                      "tree.boost: a target is %g, and it takes numbers up to %g. Scale them down.",
                      examples->targets[row], ML_BOOST_LARGEST_TARGET);
}

/* A row of a class that was not learned says nothing about when to stop, and gets no weight. */
static ml_tree_examples read_validation(lua_State *L, const mlb_labels *numbering)
{
    const ml_match *match = mlb_match(L, SCHEMA, VALIDATION, true);
    ml_tree_examples examples = mlb_tree_examples(L, match, numbering, VALIDATION_OPTIONS);
    check_targets(L, &examples);
    if (!examples.labels)
        return examples;
    int32_t *labels = mlb_scratch(L, examples.rows, sizeof *labels);
    int64_t *weights = mlb_scratch(L, examples.rows, sizeof *weights);
    bool has_any = false;
    for (size_t row = 0; row < examples.rows; row++) {
        if (examples.labels[row] >= 0 && (size_t)examples.labels[row] < numbering->learned) {
            labels[row] = examples.labels[row];
            weights[row] = examples.weights ? examples.weights[row] : ML_WHOLE_ROW;
            has_any = true;
        }
    }
    if (!has_any)
        mlb_error(L, "tree.boost: no validation row has a class that a training row has.");
    examples.labels = labels;
    examples.weights = weights;
    return examples;
}

static void check_same_inputs(lua_State *L, const ml_schema *schema, const ml_schema *of_trees)
{
    bool fits = of_trees->input_count == schema->input_count && ml_schema_classes(of_trees) == 0;
    for (size_t i = 0; fits && i < schema->input_count; i++)
        fits = schema->inputs[i].type == of_trees->inputs[i].type &&
               schema->inputs[i].level_count == of_trees->inputs[i].level_count;
    luaL_argcheck(L, fits, TREE_SCHEMA, "it must predict numbers from the same inputs");
}

static size_t read_cap(lua_State *L, const char *name, size_t otherwise)
{
    return (size_t)fmin(mlb_number_field(L, OPTIONS, name, 0, INFINITY, (double)otherwise),
                        ML_MOST_ROWS);
}

/* (schema, dataset, options, listener, the trees' schema, validation?, its options)
 * -> as for AdaBoost, and the starts */
int mlb_tree_boost(lua_State *L)
{
    lua_settop(L, VALIDATION_OPTIONS);
    check_same_inputs(L, mlb_check_schema(L, SCHEMA), mlb_check_schema(L, TREE_SCHEMA));
    ml_tree_examples examples;
    run *self = begin(L, &examples);
    check_targets(L, &examples);
    ml_boost *boost = &self->boost;
    *boost = (ml_boost){
        .examples = examples,
        .classes = self->labels.learned,
        .settings = {.depth = read_cap(L, "depth", 1),
                     .min_leaf = (int64_t)ML_MAX(read_cap(L, "min_leaf", 1), 1),
                     .rate = mlb_number_field(L, OPTIONS, "rate", 0, 1, 1),
                     .penalty = mlb_number_field(L, OPTIONS, "penalty", 0, 1e30, 0),
                     .features = read_cap(L, "features", 0)},
        .most_bins = mlb_integer_field(L, OPTIONS, "bins", 2, ML_MOST_BINS, ML_MOST_BINS),
        .sample = mlb_number_field(L, OPTIONS, "sample", 0, 1, 1),
        .patience = read_cap(L, "patience", 0),
        .pool = mlb_pool(L, OPTIONS),
        .listener = {self, on_boost_round},
    };
    if (boost->sample < 1 || boost->settings.features > 0)
        boost->seed = mlb_seed(L, OPTIONS);
    if (!lua_isnil(L, VALIDATION))
        boost->validation = read_validation(L, &self->labels);
    size_t outputs = ml_boost_outputs(boost->classes);
    size_t room = ML_FOREST_MOST_TREES / outputs;
    if (self->most_rounds > room && self->most_rounds < ML_FOREST_MOST_TREES)
        mlb_error(L,
                  "tree.boost: a round has a tree for each of the %zu classes, so it takes at most "
                  "%zu rounds. Lower `trees`.",
                  outputs, room);
    self->most_rounds = ML_MIN(self->most_rounds, room);
    boost->forest = mlb_new_forest(L, TREE_SCHEMA, self->most_rounds * outputs, false);
    int results = finish(L, self, step_boost, hurry_boost);
    lua_createtable(L, (int)outputs, 0);
    for (size_t output = 0; output < outputs; output++) {
        lua_pushnumber(L, boost->starts[output]);
        lua_rawseti(L, -2, (lua_Integer)output + 1);
    }
    return results + 1;
}
