/* Predictions of every kind of model, for one row or for a dataset on several threads. */
#include "learn/bayes.h"
#include "learn/native/learn.h"
#include "learn/neighbours.h"

enum { ENCODER = 1, SUBJECT, PARTS, SCHEMA, TASK_WORK = 1 << 18 };
typedef enum { LINEAR, NEIGHBOURS, BAYES, CENTRES } family;

typedef struct {
    family family;
    const ml_schema *schema;
    const ml_encoder *encoder;
    const ml_term *terms;
    const double *numbers; /* weights, likelihoods or centres */
    size_t count;          /* of terms, of a block, or of centres */
    ml_neighbours neighbours;
    size_t work; /* for a row, in products */
} model;

/* One worker's room. */
typedef struct {
    double *values, *features, *spare, *shares;
    ml_neighbour *found;
} desk;

static void read_neighbours(lua_State *L, model *from)
{
    ml_neighbours *near = &from->neighbours;
    size_t width = from->encoder->width, rows;
    bool pixels = mlb_boolean_field(L, PARTS, "pixels", false);
    const void *points =
        mlb_array_field(L, PARTS, "points", width * (pixels ? 1 : sizeof(double)), &rows);
    near->points = (ml_points){rows, width, pixels ? NULL : points, pixels ? points : NULL};
    near->sorted = mlb_array_field(L, PARTS, "sorted", sizeof *near->sorted, &rows);
    luaL_argcheck(L, rows == near->points.rows && rows > 0, PARTS, "its rows do not agree");
    near->axis = (size_t)mlb_integer_field(L, PARTS, "axis", 0, (lua_Integer)width - 1, 0);
    near->k = (size_t)mlb_integer_field(L, PARTS, "k", 1, (lua_Integer)rows, 1);
    near->weighted = mlb_boolean_field(L, PARTS, "weighted", false);
    near->classes = ml_schema_classes(from->schema);
    from->work = rows * width;
}

static model read_model(lua_State *L)
{
    static const char *const families[] = {"linear", "neighbours", "bayes", "centres", NULL};
    lua_settop(L, PARTS);
    model from = {.schema = mlb_push_encoder_schema(L, ENCODER),
                  .encoder = mlb_check_encoder(L, ENCODER),
                  .family = mlb_choice_field(L, PARTS, "family", families, LINEAR)};
    size_t width = from.encoder->width, classes = ml_schema_classes(from.schema), blocks = 1;
    bool fits = from.schema->target;
    if (from.family == LINEAR) {
        from.terms = mlb_terms_field(L, PARTS, width, &from.count);
        from.numbers = mlb_array_field(L, PARTS, "weights", from.count * sizeof(double), &blocks);
        fits = fits && blocks == 1 && !classes;
    } else if (from.family == BAYES) {
        from.count = ml_bayes_block(from.schema);
        from.numbers =
            mlb_array_field(L, PARTS, "likelihoods", from.count * sizeof(double), &blocks);
        fits = classes && blocks == classes;
    } else if (from.family == CENTRES) {
        from.numbers = mlb_array_field(L, PARTS, "centres", width * sizeof(double), &from.count);
        fits = from.count > 0;
        blocks = width;
    }
    from.work = from.count * blocks;
    if (from.family == NEIGHBOURS)
        read_neighbours(L, &from);
    luaL_argcheck(L, fits, PARTS, "they do not fit the model's target");
    return from;
}

static size_t desk_size(const model *from)
{
    return from->schema->input_count + 2 * from->encoder->width + from->count +
           ml_schema_classes(from->schema) + 1 + 2 * from->neighbours.k;
}

static desk desk_in(const model *from, double *room)
{
    desk at = {.values = room, .features = room + from->schema->input_count};
    at.spare = at.features + from->encoder->width;
    at.shares = at.spare + from->encoder->width + from->count;
    at.found = (ml_neighbour *)(at.shares + ml_schema_classes(from->schema) + 1);
    return at;
}

static double nearest_centre(const model *from, const double *features)
{
    size_t width = from->encoder->width, best = 0;
    double least = INFINITY;
    for (size_t centre = 0; centre < from->count; centre++) {
        double squared =
            ml_squared_distance(features, from->numbers + centre * width, width, least);
        if (squared < least)
            best = centre, least = squared;
    }
    return (double)best;
}

/* A number, a class or a centre, for the desk's `values` or `features`. */
static double answer(const model *from, const desk *at)
{
    switch (from->family) {
    case LINEAR:
        ml_terms_expand(from->terms, from->count, at->features, at->spare, 1);
        return ml_dot(at->spare, from->numbers, from->count);
    case BAYES:
        return (double)ml_bayes_answer(from->schema, from->numbers, from->count, at->values,
                                       at->shares);
    case CENTRES:
        return nearest_centre(from, at->features);
    default:
        ml_neighbours_find(&from->neighbours, at->features, at->found, at->spare);
        size_t winner = ml_neighbours_vote(&from->neighbours, at->found, at->shares);
        return from->neighbours.classes ? (double)winner : at->shares[0];
    }
}

static double answer_row(lua_State *L, const model *from, desk *at)
{
    *at = desk_in(from, lua_newuserdatauv(L, desk_size(from) * sizeof(double), 0));
    mlb_row_values(L, SCHEMA, SUBJECT, at->values);
    ml_encode_doubles(from->encoder, at->values, at->features);
    return answer(from, at);
}

static void push_answer(lua_State *L, const model *from, double given)
{
    if (from->family == CENTRES)
        lua_pushinteger(L, (lua_Integer)given + 1);
    else if (ml_schema_classes(from->schema))
        mlb_push_cell(L, from->schema->target, given);
    else
        lua_pushnumber(L, given);
}

typedef struct {
    const model *from;
    const ml_match *match;
    ml_pool *pool;
    double *room, *answers;
    size_t next, task_rows;
} batch;

static void answer_rows(void *self, size_t task, int worker)
{
    const batch *run = self;
    desk at = desk_in(run->from, run->room + (size_t)worker * desk_size(run->from));
    size_t first = run->next + task * run->task_rows;
    for (size_t row = first; row < ML_MIN(first + run->task_rows, run->match->data->rows); row++) {
        if (run->from->family == BAYES)
            ml_match_row(run->match, row, at.values);
        else
            ml_encode_rows_doubles(run->from->encoder, run->match, NULL, row, 1, at.features);
        run->answers[row] = answer(run->from, &at);
    }
}

static ml_status step_batch(void *self, size_t budget)
{
    batch *run = self;
    size_t left = (run->match->data->rows - run->next + run->task_rows - 1) / run->task_rows;
    size_t tasks = ML_MIN(left, budget * (size_t)ml_pool_threads(run->pool));
    ml_pool_run(run->pool, tasks, answer_rows, run);
    run->next += tasks * run->task_rows;
    return tasks < left ? ML_PAUSED : ML_OK;
}

int mlb_learn_predict(lua_State *L)
{
    model from = read_model(L);
    if (!mlb_test_dataset(L, SUBJECT)) {
        desk at;
        push_answer(L, &from, answer_row(L, &from, &at));
        return 1;
    }
    batch run = {&from, mlb_match(L, SCHEMA, SUBJECT, false), mlb_pool(L, PARTS),
                 .task_rows = TASK_WORK / (from.work + from.encoder->width + 16) + 1};
    size_t rows = run.match->data->rows;
    run.room = mlb_scratch(L, (size_t)ml_pool_threads(run.pool), desk_size(&from) * sizeof(double));
    run.answers = mlb_scratch(L, rows, sizeof(double));
    mlb_run(L, &(mlb_job){"predict", &run, step_batch});
    lua_createtable(L, (int)ML_MIN(rows, INT32_MAX), 0);
    for (size_t row = 0; row < rows; row++) {
        push_answer(L, &from, run.answers[row]);
        lua_rawseti(L, -2, (lua_Integer)row + 1);
    }
    return 1;
}

/* Gives { class = probability } for a row. */
int mlb_learn_shares(lua_State *L)
{
    model from = read_model(L);
    desk at;
    answer_row(L, &from, &at);
    lua_newtable(L);
    for (size_t code = 0; from.family != CENTRES && code < ml_schema_classes(from.schema); code++) {
        push_answer(L, &from, (double)code);
        lua_pushnumber(L, at.shares[code]);
        lua_rawset(L, -3);
    }
    return 1;
}

/* Gives { row, distance } for each of a row's neighbours. */
int mlb_learn_nearest(lua_State *L)
{
    model from = read_model(L);
    desk at;
    answer_row(L, &from, &at);
    lua_newtable(L);
    for (size_t i = 0; i < from.neighbours.k; i++) {
        lua_createtable(L, 0, 2);
        mlb_set_integer(L, "row", (lua_Integer)(at.found[i].is->row & INT32_MAX) + 1);
        mlb_set_number(L, "distance", sqrt(at.found[i].squared));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}
