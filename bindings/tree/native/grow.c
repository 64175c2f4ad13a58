/* Runs a training. */
#include <stdio.h>

#include "data/native/dataset.h"
#include "support/native/tracer.h"
#include "tree/native/model.h"
#include "tree/train.h"

enum { SCHEMA = 1, DATASET, OPTIONS, TRACE, MODEL, TREE, NODE };

typedef struct {
    ml_training *training;
    ml_forest *forest;
    ml_tree_examples examples;
    mlb_tracer tracer;
    int forest_index, order_index; /* on the stack */
} run;

static void release_run(void *self, ml_alloc *alloc)
{
    (void)alloc;
    ml_training_free(((run *)self)->training);
}

ml_tree_settings mlb_tree_settings(lua_State *L, int options)
{
    static const char *const methods[] = {
        [ML_TREE_ID3] = "id3", [ML_TREE_C45] = "c45", [ML_TREE_CART] = "cart", NULL};
    ml_tree_settings settings = {.criterion = mlb_tree_criterion(L, options)};
    settings.method = mlb_choice_field(L, options, "method", methods, ML_TREE_ID3);
    settings.depth = mlb_integer_field(L, options, "depth", 0, LUA_MAXINTEGER, LUA_MAXINTEGER);
    settings.min_leaf = mlb_number_field(L, options, "min_leaf", 1, INFINITY, 1);
    settings.min_gain = mlb_number_field(L, options, "min_gain", 0, INFINITY, 0);
    settings.features = mlb_integer_field(L, options, "features", 0, LUA_MAXINTEGER, 0);
    settings.significance = mlb_number_field(L, options, "significance", 0, 1, 0);
    settings.confidence = mlb_number_field(L, options, "confidence", 0, 0.5, 0);
    settings.raising = mlb_boolean_field(L, options, "raising", false);
    settings.alpha = mlb_number_field(L, options, "alpha", 0, INFINITY, 0);
    settings.bootstrap = mlb_boolean_field(L, options, "bootstrap", false);
    if (settings.bootstrap || settings.features)
        settings.seed = mlb_seed(L, options);
    return settings;
}

bool mlb_run_trees(lua_State *L, mlb_job *job, int options, void (*hurry)(void *self))
{
    job->seconds = mlb_number_field(L, options, "seconds", 0, INFINITY, 0);
    ml_status status = mlb_run(L, job);
    bool late = status == ML_TIMEOUT;
    if (late) {
        hurry(job->self);
        job->seconds = 0;
        status = mlb_run(L, job);
    }
    mlb_check(L, status);
    return late;
}

static run *begin(lua_State *L)
{
    static const mlb_type type = {"moonlab.TreeTraining", sizeof(run), 0, release_run, true};
    ml_tree_settings settings = mlb_tree_settings(L, OPTIONS);
    size_t trees = mlb_integer_field(L, OPTIONS, "trees", 1, ML_FOREST_MOST_TREES, 1);
    ml_forest *forest =
        mlb_new_forest(L, SCHEMA, trees, mlb_boolean_field(L, OPTIONS, "share_missing", false));
    int forest_index = lua_gettop(L);
    const ml_match *match = mlb_match(L, SCHEMA, DATASET, true);
    mlb_labels labels;
    bool first_seen = mlb_boolean_field(L, OPTIONS, "first_seen", false);
    mlb_number_classes(match, first_seen ? MLB_AS_FIRST_SEEN : MLB_AS_LISTED, &labels);
    ml_tree_examples examples = mlb_tree_examples(L, match, &labels, OPTIONS);
    mlb_push_class_order(L, match->schema, &labels);

    run *self = mlb_new_scoped(L, &type);
    *self = (run){NULL, forest, examples, {{0}}, forest_index, lua_gettop(L) - 1};
    const ml_trace *trace =
        lua_istable(L, TRACE) ? mlb_tracer_enter(&self->tracer, L, TRACE, NULL) : NULL;
    ml_status status = ml_training_new(forest, &self->examples, &settings, mlb_pool(L, OPTIONS),
                                       trace, &self->training);
    if (status == ML_INVALID)
        mlb_error(L, "no row has a target that this kind of tree can learn");
    mlb_check(L, status);
    return self;
}

static ml_status step(void *self, size_t budget)
{
    return ml_training_step(((run *)self)->training, budget);
}

static void hurry(void *self)
{
    ml_training_hurry(((run *)self)->training);
}

static double progress(void *user, char *text, size_t size)
{
    const run *self = user;
    size_t nodes, finished = ml_training_progress(self->training, &nodes);
    if (self->forest->count == 1) {
        snprintf(text, size, "%zu nodes", nodes);
        return -1;
    }
    snprintf(text, size, "%zu of %zu trees", finished, self->forest->count);
    return (double)finished / (double)self->forest->count;
}

/* (schema, dataset, options, trace?) -> model, order of classes, out of time, and the
 * out-of-bag prediction of each row that has one */
int mlb_tree_grow(lua_State *L)
{
    lua_settop(L, TRACE);
    run *self = begin(L);
    bool late = mlb_run_trees(L, &(mlb_job){"tree", self, step, progress}, OPTIONS, hurry);
    lua_pushvalue(L, self->forest_index);
    lua_pushvalue(L, self->order_index);
    lua_pushboolean(L, late);
    const double *predictions = ml_training_out_of_bag(self->training);
    lua_newtable(L);
    for (size_t row = 0; predictions && row < self->examples.rows; row++) {
        if (!isnan(predictions[row])) {
            lua_pushnumber(L, predictions[row]);
            lua_rawseti(L, -2, (lua_Integer)row + 1);
        }
    }
    return 4;
}

/* (schema, dataset, options, trace, model, tree, node): traces the candidates at that node */
int mlb_tree_survey(lua_State *L)
{
    lua_settop(L, NODE);
    const ml_tree *model = mlb_check_tree(L, MODEL);
    size_t node = mlb_check_node(L, NODE, model);
    lua_getiuservalue(L, MODEL, 1);
    luaL_argcheck(L, lua_rawequal(L, -1, SCHEMA), SCHEMA, "not the model's schema");
    run *self = begin(L);
    luaL_argcheck(L, self->forest->count == 1, OPTIONS, "a survey is of one tree");
    ml_training_survey(self->training, model, node);
    mlb_check(L, mlb_run(L, &(mlb_job){"tree", self, step}));
    return 0;
}
