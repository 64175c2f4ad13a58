/* Trees as compiled rules call them: see model/native/predictor.h. */
#include "model/native/predictor.h"

#include <string.h>

#include "tree/native/model.h"

enum { MODEL = 1, TREE, CLASSES, OPTIONS, SCHEMA, OWNER };

typedef struct {
    ml_prediction prediction;
    ml_tree_examples row;
    ml_tree_column *columns;
    double *ensemble; /* its votes or its starts */
    double answer;
} row_walker;

static void release(void *payload, ml_alloc *alloc)
{
    row_walker *self = payload;
    ml_prediction_free(&self->prediction, alloc);
    ml_free(alloc, self->columns);
    ml_free(alloc, self->ensemble);
}

static ml_status predict(void *payload, double *answer)
{
    row_walker *self = payload;
    self->prediction.done = 0;
    ml_status status = ml_prediction_step(&self->prediction, &(int64_t){INT64_MAX});
    if (status != ML_OK)
        ml_prediction_free(&self->prediction, self->prediction.trees->alloc);
    *answer = self->answer;
    return status;
}

/* The lists of mlb_tree_ensemble last only for this call. */
static void copy_ensemble(lua_State *L, row_walker *self, const ml_forest *forest)
{
    ml_ensemble *ensemble = &self->prediction.ensemble;
    *ensemble = mlb_tree_ensemble(L, forest, OPTIONS);
    const double **numbers = ensemble->votes ? &ensemble->votes : &ensemble->starts;
    if (!*numbers)
        return;
    size_t count = ensemble->votes ? forest->count : ensemble->outputs;
    self->ensemble = ml_malloc(mlb_alloc(L), count, sizeof(double));
    mlb_check(L, self->ensemble ? ML_OK : ML_NO_MEMORY);
    *numbers = memcpy(self->ensemble, *numbers, count * sizeof(double));
}

/* predictor(model, tree or nil for all, classes, options) */
int mlb_tree_predictor(lua_State *L)
{
    static const mlb_type type = {"moonlab.RowWalker", sizeof(row_walker), 1, release, false};
    lua_settop(L, OPTIONS);
    const ml_forest *forest = mlb_check_forest(L, MODEL);
    const ml_tree *only = lua_isnil(L, TREE) ? NULL : mlb_check_tree(L, MODEL);
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    lua_getiuservalue(L, MODEL, 1);
    row_walker *self = mlb_new(L, &type);
    lua_pushvalue(L, MODEL);
    lua_setiuservalue(L, OWNER, 1);
    self->prediction = (ml_prediction){.trees = only ? only : forest->trees,
                                       .tree_count = only ? 1 : forest->count,
                                       .examples = &self->row,
                                       .predictions = &self->answer};
    if (!only)
        copy_ensemble(L, self, forest);

    mlb_predictor *predictor = mlb_new_predictor(L, SCHEMA, CLASSES, OWNER);
    size_t inputs = predictor->schema->input_count;
    self->columns = ml_calloc(mlb_alloc(L), inputs, sizeof *self->columns);
    if (!self->columns)
        mlb_error_as(L, "memory", "%s", ml_status_text(ML_NO_MEMORY));
    for (size_t i = 0; i < inputs; i++)
        self->columns[i].numbers = &predictor->values[i];
    self->row = (ml_tree_examples){.rows = 1, .columns = self->columns};
    predictor->classifies = ml_prediction_classes(&self->prediction) > 0;
    predictor->predict = predict;
    predictor->self = self;
    return 1;
}
