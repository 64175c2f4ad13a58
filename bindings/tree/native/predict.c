/* Runs a prediction, for a row or for a dataset. */
#include "tree/predict.h"

#include "data/native/dataset.h"
#include "support/native/tracer.h"
#include "tree/native/model.h"
#include "tree/train.h"

enum { MODEL = 1, TREE, SUBJECT, CLASSES, OPTIONS, TRACE, SCHEMA };

static void release_prediction(void *self, ml_alloc *alloc)
{
    ml_prediction_free(self, alloc);
}

static ml_status step(void *self, size_t budget)
{
    int64_t work = (int64_t)budget * ML_TREE_WORK_PER_UNIT;
    return ml_prediction_step(self, &work);
}

static ml_tree_column *read_row(lua_State *L, size_t inputs)
{
    ml_tree_column *columns = mlb_scratch(L, inputs, sizeof *columns + sizeof(double));
    double *values = (double *)(columns + inputs);
    mlb_row_values(L, SCHEMA, SUBJECT, values);
    for (size_t i = 0; i < inputs; i++)
        columns[i].numbers = &values[i];
    return columns;
}

static void push_prediction(lua_State *L, const ml_prediction *self, size_t row)
{
    if (self->trees->shape->classes)
        lua_rawgeti(L, CLASSES, (lua_Integer)self->predictions[row] + 1);
    else
        lua_pushnumber(L, self->predictions[row]);
}

static void push_probabilities(lua_State *L, const ml_prediction *self, size_t row)
{
    size_t classes = self->trees->shape->classes;
    lua_createtable(L, 0, (int)classes);
    for (size_t c = 0; c < classes; c++) {
        lua_rawgeti(L, CLASSES, (lua_Integer)c + 1);
        lua_pushnumber(L, self->probabilities[row * classes + c]);
        lua_rawset(L, -3);
    }
}

/* (model, tree or nil for all, row or dataset, classes, { threads = }, trace?)
 * -> the answer for a row, or a list of them */
static int answer(lua_State *L, bool shares)
{
    static const mlb_type type = {"moonlab.TreePrediction", sizeof(ml_prediction), 0,
                                  release_prediction, true};
    lua_settop(L, TRACE);
    const ml_forest *forest = mlb_check_forest(L, MODEL);
    const ml_tree *only = lua_isnil(L, TREE) ? NULL : mlb_check_tree(L, MODEL);
    luaL_checktype(L, CLASSES, LUA_TTABLE);
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    lua_getiuservalue(L, MODEL, 1);
    const ml_dataset *many = mlb_test_dataset(L, SUBJECT);
    ml_tree_examples examples = {many ? many->rows : 1};
    examples.columns = many ? mlb_tree_columns(L, mlb_match(L, SCHEMA, SUBJECT, false))
                            : read_row(L, forest->shape.columns);
    size_t cells = 1 + (shares ? forest->shape.classes : 0);
    double *answers = mlb_scratch(L, examples.rows, cells * sizeof *answers);
    mlb_tracer tracer;
    ml_prediction *self = mlb_new_scoped(L, &type);
    *self = (ml_prediction){only ? only : forest->trees, only ? 1 : forest->count, &examples,
                            .predictions = answers,
                            .probabilities = shares ? answers + examples.rows : NULL};
    if (many)
        self->pool = mlb_pool(L, OPTIONS);
    else if (lua_istable(L, TRACE))
        self->trace = mlb_tracer_enter(&tracer, L, TRACE, NULL);
    mlb_check(L, mlb_run(L, &(mlb_job){"predict", self, step}));

    void (*push)(lua_State *, const ml_prediction *, size_t) =
        shares ? push_probabilities : push_prediction;
    if (!many) {
        push(L, self, 0);
        return 1;
    }
    lua_createtable(L, (int)ML_MIN(examples.rows, INT32_MAX), 0);
    for (size_t row = 0; row < examples.rows; row++) {
        mlb_poll(L);
        push(L, self, row);
        lua_rawseti(L, -2, (lua_Integer)row + 1);
    }
    return 1;
}

int mlb_tree_predict(lua_State *L)
{
    return answer(L, false);
}

int mlb_tree_probabilities(lua_State *L)
{
    return answer(L, true);
}
