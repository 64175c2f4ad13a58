/* Predictions of every kind of model, for one row or for a dataset on several threads. */
#include <string.h>

#include "learn/bayes.h"
#include "learn/native/learn.h"
#include "learn/neighbours.h"
#include "learn/sparse.h"

enum { ENCODER = 1, SUBJECT, PARTS, SCHEMA, TASK_WORK = 1 << 18, SMALL_ROOM = 256 };

typedef struct {
    const struct family *family;
    const ml_schema *schema;
    ml_encoder encoder; /* of the features that an answer needs */
    bool reads_values;  /* an answer needs the row's own values */
    /* With many levels: for each vector and input. Rows are then read through `sparse_encoder`. */
    const ml_input_sums *sums;
    const ml_encoder *sparse_encoder;
    const ml_term *terms;
    const double *numbers; /* weights, likelihoods or centres */
    size_t count;          /* of terms, of a block, or of centres */
    ml_neighbours neighbours;
    size_t classes;
    size_t width, spare; /* the features and other numbers that a workspace needs */
    size_t work;         /* for a row, in products */
} model;

/* One worker's room. An answer leaves in `details` each class's probability, or the squared
 * distance to the nearest centre. */
typedef struct {
    double *values, *features, *spare, *details;
    ml_neighbour *found;
} workspace;

typedef struct family {
    const char *name;
    /* Checks the model's parts, and lends them. False when they do not fit its target. */
    bool (*read)(lua_State *L, model *from);
    /* A number, a class or a centre, for the workspace's `features` and `values`. */
    double (*answer)(const model *from, const workspace *at);
    /* Optional: pushes the part `sums`, or nothing when the model has no use for it. */
    int (*push_sums)(lua_State *L, const model *from);
    bool gives_centres;
} family;

/* Lends the part `sums`, if there is one. An answer then needs no list of all the features. */
static bool read_sums(lua_State *L, model *from, size_t vectors)
{
    if (lua_getfield(L, PARTS, "sums") == LUA_TNIL)
        return false;
    size_t inputs = from->schema->input_count, found;
    from->sums = mlb_array_field(L, PARTS, "sums", inputs * sizeof *from->sums, &found);
    luaL_argcheck(L, found == vectors, PARTS, "its sums do not agree");
    from->sparse_encoder = mlb_check_encoder(L, ENCODER);
    from->width = from->encoder.width = 0;
    from->reads_values = true;
    from->spare = inputs * sizeof(ml_active_features) / sizeof(double);
    from->work = inputs * vectors;
    return true;
}

static int push_sums(lua_State *L, const model *from, const double *vectors, size_t count,
                     void (*prepare)(const ml_encoder *, const double *, ml_input_sums *))
{
    size_t inputs = from->schema->input_count;
    ml_input_sums *sums = mlb_scratch(L, count, inputs * sizeof *sums);
    for (size_t i = 0; i < count; i++)
        prepare(&from->encoder, vectors + i * from->width, sums + i * inputs);
    lua_pushlstring(L, (const char *)sums, count * inputs * sizeof *sums);
    return 1;
}

static ml_sparse_row sparse_row(const model *from, const workspace *at)
{
    return ml_sparse_encode(from->sparse_encoder, at->values, from->schema->input_count,
                            (ml_active_features *)at->spare);
}

static bool read_linear(lua_State *L, model *from)
{
    size_t blocks;
    from->count = from->width + 1;
    if (!read_sums(L, from, 1)) {
        from->terms = mlb_terms_field(L, PARTS, from->width, &from->count);
        from->work = from->spare = from->count;
    }
    from->numbers = mlb_array_field(L, PARTS, "weights", from->count * sizeof(double), &blocks);
    return from->schema->target && blocks == 1 && !from->classes;
}

/* Only when the terms are the constant and then the features themselves. */
static int push_linear_sums(lua_State *L, const model *from)
{
    bool is_plain = from->count == from->width + 1;
    for (size_t i = 1; is_plain && i < from->count; i++)
        is_plain = from->terms[i].parent == 0 && from->terms[i].feature == i - 1;
    return is_plain ? push_sums(L, from, from->numbers + 1, 1, ml_sparse_prepare_dot) : 0;
}

static double answer_linear(const model *from, const workspace *at)
{
    if (from->sums)
        return from->numbers[0] +
               ml_sparse_dot(sparse_row(from, at), from->numbers + 1, from->sums);
    ml_terms_expand(from->terms, from->count, at->features, at->spare, 1);
    return ml_dot(at->spare, from->numbers, from->count);
}

static bool read_bayes(lua_State *L, model *from)
{
    size_t blocks;
    from->count = ml_bayes_block(from->schema);
    from->numbers = mlb_array_field(L, PARTS, "likelihoods", from->count * sizeof(double), &blocks);
    from->width = from->encoder.width = 0;
    from->reads_values = true;
    from->work = from->schema->input_count * blocks;
    return from->classes && blocks == from->classes;
}

static double answer_bayes(const model *from, const workspace *at)
{
    return (double)ml_bayes_answer(from->schema, from->numbers, from->count, at->values,
                                   at->details);
}

static bool read_centres(lua_State *L, model *from)
{
    from->numbers =
        mlb_array_field(L, PARTS, "centres", from->width * sizeof(double), &from->count);
    from->work = from->count * from->width;
    read_sums(L, from, from->count);
    return from->count > 0;
}

static int push_centre_sums(lua_State *L, const model *from)
{
    return push_sums(L, from, from->numbers, from->count, ml_sparse_prepare_distance);
}

static double answer_centres(const model *from, const workspace *at)
{
    ml_sparse_row row = from->sums ? sparse_row(from, at) : (ml_sparse_row){&from->encoder};
    size_t width = row.encoder->width, best = 0;
    double least = INFINITY;
    for (size_t centre = 0; centre < from->count; centre++) {
        const double *point = from->numbers + centre * width;
        double squared =
            from->sums ? ml_sparse_squared_distance(row, point, from->sums + centre * row.count)
                       : ml_squared_distance(at->features, point, width, least);
        if (squared < least)
            best = centre, least = squared;
    }
    at->details[0] = least;
    return (double)best;
}

static bool has_flag(lua_State *L, const char *name)
{
    lua_getfield(L, PARTS, name);
    bool flag = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return flag;
}

static bool read_neighbours(lua_State *L, model *from)
{
    ml_neighbours *near = &from->neighbours;
    if (has_flag(L, "coded")) {
        near->coding = mlb_push_coding(L, from->schema, &from->encoder);
        from->encoder = near->coding.others;
        from->width = from->encoder.width + near->coding.count;
        from->reads_values = true;
    }
    size_t width = from->width, rows;
    bool pixels = !from->reads_values && has_flag(L, "pixels");
    const void *points =
        mlb_array_field(L, PARTS, "points", width * (pixels ? 1 : sizeof(double)), &rows);
    near->points = (ml_points){rows, width, pixels ? NULL : points, pixels ? points : NULL};
    near->sorted = mlb_array_field(L, PARTS, "sorted", sizeof *near->sorted, &rows);
    luaL_argcheck(L, rows == near->points.rows && rows > 0, PARTS, "its rows do not agree");
    if (has_flag(L, "row_weights")) {
        near->row_weights = mlb_array_field(L, PARTS, "row_weights", sizeof(double), &rows);
        luaL_argcheck(L, rows == near->points.rows, PARTS, "its rows do not agree");
    }
    near->axis = (size_t)mlb_integer_field(L, PARTS, "axis", 0, (lua_Integer)width - 1, 0);
    near->k = (size_t)mlb_integer_field(L, PARTS, "k", 1, (lua_Integer)rows, 1);
    near->weighted = has_flag(L, "weighted");
    near->classes = from->classes;
    from->spare = width;
    from->work = rows * width;
    return from->schema->target;
}

static double answer_neighbours(const model *from, const workspace *at)
{
    const ml_coding *coding = &from->neighbours.coding;
    for (size_t i = 0; i < coding->count; i++)
        at->features[coding->others.width + i] = at->values[coding->categories[i].input];
    ml_neighbours_find(&from->neighbours, at->features, at->found, at->spare);
    size_t winner = ml_neighbours_vote(&from->neighbours, at->found, at->details);
    return from->classes ? (double)winner : at->details[0];
}

static const family FAMILIES[] = {
    {"linear", read_linear, answer_linear, push_linear_sums},
    {"neighbours", read_neighbours, answer_neighbours},
    {"bayes", read_bayes, answer_bayes},
    {"centres", read_centres, answer_centres, push_centre_sums, .gives_centres = true},
};

static const family *read_family(lua_State *L)
{
    luaL_checktype(L, PARTS, LUA_TTABLE);
    const char *name = lua_getfield(L, PARTS, "family") == LUA_TSTRING ? lua_tostring(L, -1) : "";
    for (size_t i = 0; i < sizeof FAMILIES / sizeof *FAMILIES; i++)
        if (strcmp(FAMILIES[i].name, name) == 0)
            return &FAMILIES[i];
    mlb_error(L, "the model is of no known family");
}

static model read_model(lua_State *L)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_settop(L, PARTS);
    model from = {.schema = mlb_push_encoder_schema(L, ENCODER),
                  .encoder = *mlb_check_encoder(L, ENCODER)};
    from.family = read_family(L);
    from.classes = ml_schema_classes(from.schema);
    from.width = from.encoder.width;
    luaL_argcheck(L, from.family->read(L, &from), PARTS, "they do not fit the model's target");
    return from;
}

static size_t workspace_size(const model *from)
{
    return from->schema->input_count + from->width + from->spare + from->classes + 1 +
           2 * from->neighbours.k;
}

static workspace workspace_in(const model *from, double *room)
{
    workspace at = {.values = room, .features = room + from->schema->input_count};
    at.spare = at.features + from->width;
    at.details = at.spare + from->spare;
    at.found = (ml_neighbour *)(at.details + from->classes + 1);
    return at;
}

/* `small` saves an allocation for each row, where it is enough. */
static double answer_row(lua_State *L, const model *from, double small[SMALL_ROOM], workspace *at)
{
    size_t size = workspace_size(from);
    *at = workspace_in(from,
                       size <= SMALL_ROOM ? small : lua_newuserdatauv(L, size * sizeof(double), 0));
    mlb_row_values(L, SCHEMA, SUBJECT, at->values);
    ml_encode_doubles(&from->encoder, at->values, at->features);
    return from->family->answer(from, at);
}

typedef void push_result(lua_State *L, const model *from, double answer, const double *details);

static void push_answer(lua_State *L, const model *from, double answer, const double *details)
{
    (void)details;
    if (from->family->gives_centres)
        lua_pushinteger(L, (lua_Integer)answer + 1);
    else if (from->classes)
        mlb_push_cell(L, from->schema->target, answer);
    else
        lua_pushnumber(L, answer);
}

static void push_probabilities(lua_State *L, const model *from, double answer,
                               const double *details)
{
    (void)answer;
    lua_createtable(L, 0, (int)from->classes);
    for (size_t code = 0; code < from->classes; code++) {
        mlb_push_cell(L, from->schema->target, (double)code);
        lua_pushnumber(L, details[code]);
        lua_rawset(L, -3);
    }
}

static void push_distance(lua_State *L, const model *from, double answer, const double *details)
{
    (void)from, (void)answer;
    lua_pushnumber(L, details[0]);
}

typedef struct {
    const model *from;
    const ml_match *match;
    ml_pool *pool;
    double *room;
    double *results; /* for each row, its answer and then its details */
    size_t details, next, task_rows;
} batch;

static void answer_rows(void *self, size_t task, int worker)
{
    const batch *run = self;
    const model *from = run->from;
    workspace at = workspace_in(from, run->room + (size_t)worker * workspace_size(from));
    size_t first = run->next + task * run->task_rows;
    for (size_t row = first; row < ML_MIN(first + run->task_rows, run->match->data->rows); row++) {
        if (from->encoder.width)
            ml_encode_rows_doubles(&from->encoder, run->match, NULL, row, 1, at.features);
        if (from->reads_values)
            ml_match_row(run->match, row, at.values);
        double *result = run->results + row * (1 + run->details);
        result[0] = from->family->answer(from, &at);
        for (size_t i = 0; i < run->details; i++)
            result[1 + i] = at.details[i];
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

/* Gives the result for a row, or a list of them for a dataset. */
static int answer_subject(lua_State *L, const model *from, push_result *push, size_t details)
{
    if (!mlb_test_dataset(L, SUBJECT)) {
        workspace at;
        double small[SMALL_ROOM], answer = answer_row(L, from, small, &at);
        push(L, from, answer, at.details);
        return 1;
    }
    batch run = {from, mlb_match(L, SCHEMA, SUBJECT, false), mlb_pool(L, PARTS), .details = details,
                 .task_rows = TASK_WORK / (from->work + from->width + 16) + 1};
    size_t rows = run.match->data->rows;
    run.room =
        mlb_scratch(L, (size_t)ml_pool_threads(run.pool), workspace_size(from) * sizeof(double));
    run.results = mlb_scratch(L, rows, (1 + details) * sizeof(double));
    mlb_run(L, &(mlb_job){"predict", &run, step_batch});
    lua_createtable(L, (int)ML_MIN(rows, INT32_MAX), 0);
    for (size_t row = 0; row < rows; row++) {
        const double *result = run.results + row * (1 + details);
        push(L, from, result[0], result + 1);
        lua_rawseti(L, -2, (lua_Integer)row + 1);
    }
    return 1;
}

int mlb_learn_sums(lua_State *L)
{
    const ml_schema *schema = mlb_push_encoder_schema(L, ENCODER);
    if (!ml_encoder_is_sparse(mlb_check_encoder(L, ENCODER), schema) || !read_family(L)->push_sums)
        return 0;
    model from = read_model(L);
    luaL_argcheck(L, !from.sums, PARTS, "they have their sums");
    return from.family->push_sums(L, &from);
}

int mlb_learn_predict(lua_State *L)
{
    model from = read_model(L);
    return answer_subject(L, &from, push_answer, 0);
}

int mlb_learn_probabilities(lua_State *L)
{
    model from = read_model(L);
    return answer_subject(L, &from, push_probabilities, from.classes);
}

int mlb_learn_distances(lua_State *L)
{
    model from = read_model(L);
    return answer_subject(L, &from, push_distance, 1);
}

/* Gives { row, distance } for each of a row's neighbours. */
int mlb_learn_nearest(lua_State *L)
{
    model from = read_model(L);
    workspace at;
    double small[SMALL_ROOM];
    answer_row(L, &from, small, &at);
    lua_newtable(L);
    for (size_t i = 0; i < from.neighbours.k; i++) {
        lua_createtable(L, 0, 2);
        mlb_set_integer(L, "row", (lua_Integer)(at.found[i].is->row & INT32_MAX) + 1);
        mlb_set_number(L, "distance", sqrt(at.found[i].squared));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}
