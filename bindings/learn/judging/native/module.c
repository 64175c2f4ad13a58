/* moonlab.native.judging: the parts of judging that go through every row, or every pair. */
#include <float.h>
#include <string.h>

#include "learn/native/learn.h"
#include "learn/ranking.h"
#include "learn/silhouette.h"

enum { ROWS_PER_POLL = 1 << 16 };

static void append_number(lua_State *L, int list, size_t index, double value)
{
    lua_pushnumber(L, value);
    lua_rawseti(L, list, (lua_Integer)index + 1);
}

/* Sets the curve's lists in the table on top of the stack. */
static void set_curve(lua_State *L, const ml_ranking *ranking)
{
    static const char *const names[] = {"thresholds", "recall", "false_rate", "precision"};
    int result = lua_gettop(L);
    for (size_t list = 0; list < ML_COUNT(names); list++)
        lua_createtable(L, (int)ML_MIN(ranking->count + 1, INT32_MAX), 0);
    for (size_t i = 0; i <= ranking->count; i++) {
        ml_scored point = i > 0 ? ranking->points[i - 1] : (ml_scored){INFINITY};
        double taken = (double)point.positives + point.negatives;
        append_number(L, result + 1, i, point.score);
        append_number(L, result + 2, i, point.positives / (double)ranking->positives);
        append_number(L, result + 3, i, point.negatives / (double)ranking->negatives);
        append_number(L, result + 4, i, i > 0 ? point.positives / taken : 1);
    }
    for (size_t list = ML_COUNT(names); list-- > 0;)
        lua_setfield(L, result, names[list]);
}

typedef struct {
    lua_Integer rows, taken, hits;
} tally;

/* The place, from 0, of the class on top of the stack, which it pops. The table at `places` numbers
 * the classes, and the one after it lists them. */
static size_t place_of_class(lua_State *L, int places, size_t row)
{
    if (lua_isnil(L, -1) || !lua_rawequal(L, -1, -1))
        mlb_error(L, "the model gave no class for row %zu.", row + 1);
    lua_pushvalue(L, -1);
    lua_rawget(L, places);
    lua_Integer place = lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (place == 0) {
        place = (lua_Integer)lua_rawlen(L, places + 1) + 1;
        lua_pushvalue(L, -1);
        lua_rawseti(L, places + 1, place);
        lua_pushvalue(L, -1);
        lua_pushinteger(L, place);
        lua_rawset(L, places);
    }
    lua_pop(L, 1);
    return (size_t)place - 1;
}

/* tallies(actual, predicted) gives { class, rows, taken, hits } for each class, in the order met.
 */
static int tallies(lua_State *L)
{
    enum { ACTUAL = 1, PREDICTED, PLACES, CLASSES };
    lua_settop(L, PREDICTED);
    luaL_checktype(L, ACTUAL, LUA_TTABLE);
    luaL_checktype(L, PREDICTED, LUA_TTABLE);
    lua_newtable(L);
    lua_newtable(L);
    size_t rows = lua_rawlen(L, ACTUAL);
    tally *counts = mlb_scratch(L, rows, 2 * sizeof *counts);
    for (size_t row = 0; row < rows; row++) {
        lua_rawgeti(L, ACTUAL, (lua_Integer)row + 1);
        size_t truth = place_of_class(L, PLACES, row);
        lua_rawgeti(L, PREDICTED, (lua_Integer)row + 1);
        size_t answer = place_of_class(L, PLACES, row);
        counts[truth].rows++;
        counts[answer].taken++;
        counts[truth].hits += truth == answer;
    }
    lua_newtable(L);
    for (size_t place = 0; place < lua_rawlen(L, CLASSES); place++) {
        lua_createtable(L, 0, 4);
        lua_rawgeti(L, CLASSES, (lua_Integer)place + 1);
        lua_setfield(L, -2, "class");
        mlb_set_integer(L, "rows", counts[place].rows);
        mlb_set_integer(L, "taken", counts[place].taken);
        mlb_set_integer(L, "hits", counts[place].hits);
        lua_rawseti(L, -2, (lua_Integer)place + 1);
    }
    return 1;
}

/* rank(actual, beliefs, class, with_curve) */
static int rank(lua_State *L)
{
    enum { ACTUAL = 1, BELIEFS, CLASS, WITH_CURVE };
    lua_settop(L, WITH_CURVE);
    luaL_checktype(L, ACTUAL, LUA_TTABLE);
    luaL_checktype(L, BELIEFS, LUA_TTABLE);
    size_t rows = lua_rawlen(L, ACTUAL);
    luaL_argcheck(L, rows <= ML_MOST_ROWS, ACTUAL, "too many rows");
    double *scores = mlb_scratch(L, rows, sizeof *scores);
    bool *is_positive = mlb_scratch(L, rows, sizeof *is_positive);
    for (size_t row = 0; row < rows; row++) {
        lua_rawgeti(L, ACTUAL, (lua_Integer)row + 1);
        is_positive[row] = lua_rawequal(L, -1, CLASS);
        luaL_argcheck(L, lua_rawgeti(L, BELIEFS, (lua_Integer)row + 1) == LUA_TTABLE, BELIEFS,
                      "a row has none");
        lua_pushvalue(L, CLASS);
        int type = lua_rawget(L, -2);
        scores[row] = lua_tonumber(L, -1);
        if ((type != LUA_TNUMBER && type != LUA_TNIL) || isnan(scores[row]))
            mlb_error(L, "the score of row %zu must be a number, got %s.", row + 1,
                      mlb_show(L, -1));
        lua_pop(L, 3);
        if (row % ROWS_PER_POLL == 0)
            mlb_poll(L);
    }
    uint64_t *room = mlb_scratch(L, rows, 2 * sizeof *room);
    ml_scored *points = mlb_scratch(L, rows, sizeof *points);
    ml_ranking ranking = ml_rank_scores(scores, is_positive, rows, room, points);
    lua_newtable(L);
    mlb_set_number(L, "auc", ranking.auc);
    mlb_set_number(L, "average_precision", ranking.average_precision);
    mlb_set_integer(L, "positives", ranking.positives);
    mlb_set_integer(L, "negatives", ranking.negatives);
    if (lua_toboolean(L, WITH_CURVE))
        set_curve(L, &ranking);
    return 1;
}

static void release_silhouettes(void *silhouettes, ml_alloc *alloc)
{
    (void)alloc;
    ml_silhouettes_free(*(ml_silhouettes **)silhouettes);
}

static ml_status step_silhouettes(void *silhouettes, size_t budget)
{
    return ml_silhouettes_step(silhouettes, budget);
}

static double silhouettes_progress(void *silhouettes, char *text, size_t size)
{
    if (size > 0)
        text[0] = '\0';
    return ml_silhouettes_share_done(silhouettes);
}

/* silhouettes(encoder, dataset, clusters, options) gives the rows that were measured, their values,
 * and whether the time ran out. */
static int silhouettes(lua_State *L)
{
    enum { ENCODER = 1, DATASET, CLUSTERS, OPTIONS, SCHEMA };
    static const mlb_type type = {"moonlab.Silhouettes", sizeof(ml_silhouettes *), 0,
                                  release_silhouettes, true};
    lua_settop(L, OPTIONS);
    luaL_checktype(L, CLUSTERS, LUA_TTABLE);
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    mlb_push_encoder_schema(L, ENCODER);
    const ml_match *match = mlb_match(L, SCHEMA, DATASET, false);
    ml_points points = mlb_push_points(L, mlb_check_encoder(L, ENCODER), match);
    luaL_argcheck(L, points.rows > 0, DATASET, "it has no rows");
    uint32_t *labels = mlb_scratch(L, points.rows, sizeof *labels);
    for (size_t row = 0; row < points.rows; row++) {
        lua_rawgeti(L, CLUSTERS, (lua_Integer)row + 1);
        lua_Unsigned label = (lua_Unsigned)lua_tointeger(L, -1) - 1;
        luaL_argcheck(L, label < points.rows, CLUSTERS, "a row has none");
        labels[row] = (uint32_t)label;
        lua_pop(L, 1);
    }
    size_t sample = ml_size_from(mlb_integer_field(L, OPTIONS, "sample", 1, INT64_MAX, INT32_MAX));
    lua_Integer seed = mlb_integer_field(L, OPTIONS, "seed", INT64_MIN, INT64_MAX, 0);
    ml_silhouettes **engine = mlb_new_scoped(L, &type);
    mlb_check(L, ml_silhouettes_new(mlb_alloc(L), &points, labels, sample,
                                    ml_random_seeded((uint64_t)seed, 0), mlb_pool(L, OPTIONS),
                                    engine));
    mlb_job job = {"silhouettes", *engine, step_silhouettes, silhouettes_progress,
                   mlb_number_field(L, OPTIONS, "seconds", 0, INFINITY, 0)};
    ml_status status = mlb_run(L, &job);
    if (status != ML_TIMEOUT)
        mlb_check(L, status);

    lua_newtable(L);
    lua_newtable(L);
    for (size_t row = 0, count = 0; row < points.rows; row++) {
        double value;
        if (ml_silhouette_of(*engine, row, &value)) {
            lua_pushinteger(L, (lua_Integer)row + 1);
            lua_rawseti(L, -3, (lua_Integer)count + 1);
            append_number(L, -2, count++, value);
        }
    }
    lua_pushboolean(L, status == ML_TIMEOUT);
    return 3;
}

/* rescaled(dataset, { { place =, center =, spread = }, ... }) gives just those columns, each as
 * (value - center) / spread. */
static int rescaled(lua_State *L)
{
    enum { DATASET = 1, SCALES };
    const ml_dataset *data = mlb_check_dataset(L, DATASET);
    luaL_checktype(L, SCALES, LUA_TTABLE);
    ml_dataset *out = mlb_new_dataset(L);
    mlb_check(L, ml_dataset_begin(out, lua_rawlen(L, SCALES)));
    out->rows = data->rows;
    for (size_t c = 0; c < out->column_count; c++, mlb_poll(L)) {
        luaL_argcheck(L, lua_rawgeti(L, SCALES, (lua_Integer)c + 1) == LUA_TTABLE, SCALES,
                      "a column has none");
        int scale = lua_gettop(L);
        size_t place =
            (size_t)mlb_integer_field(L, scale, "place", 1, (lua_Integer)data->column_count, 1) - 1;
        double center = mlb_number_field(L, scale, "center", -DBL_MAX, DBL_MAX, 0);
        double spread = mlb_number_field(L, scale, "spread", DBL_TRUE_MIN, DBL_MAX, 1);
        const char *name = data->columns[place].name;
        ml_column *column = &out->columns[c];
        mlb_check(L, ml_text_copy(out->alloc, name, strlen(name), &column->name));
        mlb_check(L, ml_column_make_cells(out->alloc, column, out->rows));
        for (size_t row = 0; row < out->rows; row++) {
            double value = ml_dataset_value(data, row, place);
            if (data->columns[place].type == ML_COLUMN_CATEGORY && !isnan(value))
                mlb_error(L, "the column \"%s\" holds categories, and numbers were scaled.", name);
            column->numbers[row] = (value / 2 - center / 2) / spread * 2;
            if (isinf(column->numbers[row]))
                mlb_error(L, "the column \"%s\" has %g, which is too large to scale.", name, value);
        }
        lua_pop(L, 1);
    }
    return 1;
}

MLB_MODULE(judging)
{
    static const luaL_Reg functions[] = {
        {"tallies", tallies},         {"rank", rank}, {"rescaled", rescaled},
        {"silhouettes", silhouettes}, {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
