/* Runs a prediction, for a row or for a dataset. */
#include "tree/predict.h"

#include "data/native/dataset.h"
#include "support/native/tracer.h"
#include "tree/boost.h"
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

/* Scratch memory needs a finaliser, which would take longer than one row does. */
static void *push_small_room(lua_State *L, size_t size)
{
    return memset(lua_newuserdatauv(L, size, 0), 0, size);
}

static ml_tree_column *read_row(lua_State *L, size_t inputs)
{
    ml_tree_column *columns = push_small_room(L, inputs * (sizeof *columns + sizeof(double)));
    double *values = (double *)(columns + inputs);
    mlb_row_values(L, SCHEMA, SUBJECT, values);
    for (size_t i = 0; i < inputs; i++)
        columns[i].numbers = &values[i];
    return columns;
}

/* NULL when there is no such field. */
static const double *read_list(lua_State *L, int options, const char *name, size_t count)
{
    if (lua_getfield(L, options, name) == LUA_TNIL)
        return NULL;
    int list = lua_gettop(L);
    luaL_argcheck(L, lua_istable(L, list) && lua_rawlen(L, list) == count, options, name);
    double *numbers = mlb_scratch(L, count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        numbers[i] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    return numbers;
}

ml_ensemble mlb_tree_ensemble(lua_State *L, const ml_forest *forest, int options)
{
    ml_ensemble ensemble = {0};
    ensemble.classes = mlb_integer_field(L, options, "learned", 0, ML_TREE_MOST_CLASSES, 0);
    ensemble.outputs = ml_boost_outputs(ensemble.classes);
    if (forest->shape.classes)
        ensemble.votes = read_list(L, options, "votes", forest->count);
    else
        ensemble.starts = read_list(L, options, "starts", ensemble.outputs);
    luaL_argcheck(L, !ensemble.votes || ensemble.classes > 0, options, "no classes");
    return ensemble;
}

static void push_prediction(lua_State *L, const ml_prediction *self, size_t row)
{
    if (ml_prediction_classes(self))
        lua_rawgeti(L, CLASSES, (lua_Integer)self->predictions[row] + 1);
    else
        lua_pushnumber(L, self->predictions[row]);
}

static void push_probabilities(lua_State *L, const ml_prediction *self, size_t row)
{
    /* A boosted model gives no chance to a class that it has not learned. */
    size_t classes = ml_prediction_classes(self), listed = lua_rawlen(L, CLASSES);
    lua_createtable(L, 0, (int)listed);
    for (size_t c = 0; c < listed; c++) {
        lua_rawgeti(L, CLASSES, (lua_Integer)c + 1);
        lua_pushnumber(L, c < classes ? self->probabilities[row * classes + c] : 0);
        lua_rawset(L, -3);
    }
}

/* Nothing can raise while one row is walked with no trace, so that needs no owner or run loop. */
static void predict_at_once(lua_State *L, ml_prediction *self)
{
    ml_status status = ml_prediction_step(self, &(int64_t){INT64_MAX});
    ml_prediction_free(self, mlb_alloc(L));
    mlb_check(L, status);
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
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    ml_prediction planned = {only ? only : forest->trees, only ? 1 : forest->count, &examples};
    if (!only)
        planned.ensemble = mlb_tree_ensemble(L, forest, OPTIONS);
    size_t cells = 1 + (shares ? ml_prediction_classes(&planned) : 0);
    planned.predictions = many ? mlb_scratch(L, examples.rows, cells * sizeof(double))
                               : push_small_room(L, cells * sizeof(double));
    planned.probabilities = shares ? planned.predictions + examples.rows : NULL;
    void (*push)(lua_State *, const ml_prediction *, size_t) =
        shares ? push_probabilities : push_prediction;
    if (!many && !lua_istable(L, TRACE)) {
        predict_at_once(L, &planned);
        push(L, &planned, 0);
        return 1;
    }

    mlb_tracer tracer;
    ml_prediction *self = mlb_new_scoped(L, &type);
    *self = planned;
    if (many)
        self->pool = mlb_pool(L, OPTIONS);
    else
        self->trace = mlb_tracer_enter(&tracer, L, TRACE, NULL);
    mlb_check(L, mlb_run(L, &(mlb_job){"predict", self, step}));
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
