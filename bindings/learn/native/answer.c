/* Predictions of every kind of model, for one row or for a dataset on several threads. */
#include <stdio.h>
#include <string.h>

#include "learn/native/answer.h"

enum { TASK_WORK = 1 << 18, SMALL_ROOM = 256, BLOCK_ROWS = 96 };

static const mlb_family *const FAMILIES[] = {
    &mlb_linear_family,  &mlb_logistic_family, &mlb_neighbours_family, &mlb_bayes_family,
    &mlb_centres_family, &mlb_svm_family,      &mlb_components_family, &mlb_mixture_family,
};

static const mlb_family *read_family(lua_State *L)
{
    luaL_checktype(L, PARTS, LUA_TTABLE);
    const char *name = lua_getfield(L, PARTS, "family") == LUA_TSTRING ? lua_tostring(L, -1) : "";
    for (size_t i = 0; i < ML_COUNT(FAMILIES); i++)
        if (strcmp(FAMILIES[i]->name, name) == 0)
            return FAMILIES[i];
    mlb_error(L, "the model is of no known family");
}

static mlb_model read_model(lua_State *L)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_settop(L, PARTS);
    mlb_model from = {.schema = mlb_push_encoder_schema(L, ENCODER),
                      .encoder = *mlb_check_encoder(L, ENCODER)};
    from.family = read_family(L);
    from.classes = ml_schema_classes(from.schema);
    from.width = from.encoder.width;
    luaL_argcheck(L, from.family->read(L, &from), PARTS, "they do not fit the model's target");
    return from;
}

static size_t workspace_size(const mlb_model *from)
{
    return from->schema->input_count + from->width + from->spare + from->classes + 1 +
           from->outputs + from->vectors.rows + 2 * from->neighbours.k;
}

static mlb_workspace workspace_in(const mlb_model *from, double *room)
{
    mlb_workspace at = {.values = room, .features = room + from->schema->input_count};
    at.spare = at.features + from->width;
    at.details = at.spare + from->spare;
    at.outputs = at.details + from->classes + 1;
    at.products = at.outputs + from->outputs;
    at.found = (ml_neighbour *)(at.products + from->vectors.rows);
    return at;
}

/* `small` saves an allocation for each row, where it is enough. */
static double answer_row(lua_State *L, const mlb_model *from, double small[SMALL_ROOM],
                         mlb_workspace *at)
{
    size_t size = workspace_size(from);
    *at = workspace_in(from,
                       size <= SMALL_ROOM ? small : lua_newuserdatauv(L, size * sizeof(double), 0));
    mlb_row_values(L, SCHEMA, SUBJECT, at->values);
    ml_encode_doubles(&from->encoder, at->values, at->features);
    for (size_t i = 0; i < from->vectors.rows; i++)
        at->products[i] = ml_dot(at->features, ml_point(&from->vectors, i, at->spare), from->width);
    return from->family->answer(from, at);
}

typedef void push_result(lua_State *L, const mlb_model *from, double answer, const double *details);

static void push_answer(lua_State *L, const mlb_model *from, double answer, const double *details)
{
    (void)details;
    if (from->family->gives_centres)
        lua_pushinteger(L, (lua_Integer)answer + 1);
    else if (from->classes)
        mlb_push_cell(L, from->schema->target, answer);
    else
        lua_pushnumber(L, answer);
}

static void push_probabilities(lua_State *L, const mlb_model *from, double answer,
                               const double *details)
{
    (void)answer;
    mlb_push_by_class(L, from->schema, details);
}

static void push_scores(lua_State *L, const mlb_model *from, double answer, const double *details)
{
    push_probabilities(L, from, answer, details + from->classes + 1);
}

static void push_outputs(lua_State *L, const mlb_model *from, double answer, const double *details)
{
    (void)answer;
    mlb_push_list(L, details + from->classes + 1, from->outputs);
}

static void push_distance(lua_State *L, const mlb_model *from, double answer, const double *details)
{
    (void)from, (void)answer;
    lua_pushnumber(L, details[0]);
}

typedef struct {
    const mlb_model *from;
    const ml_match *match;
    ml_pool *pool;
    double *room;
    double *results; /* for each row, its answer and then its details */
    size_t details, next, task_rows;
    size_t room_size; /* for one worker: its workspace, and then the room for a block's products */
} batch;

static size_t block_size(const mlb_model *from, size_t rows)
{
    return rows * from->vectors.rows + ml_panel_size(rows, from->width) +
           ml_panel_size(ML_POINTS_AT_ONCE, from->width);
}

/* Leaves the products of some rows with the model's vectors at the start of `room`. */
static void multiply_block(const batch *run, size_t first, size_t rows, double *features,
                           double *room)
{
    const mlb_model *from = run->from;
    bool pixels = from->vectors.pixels && ml_encodes_as_pixels(&from->encoder, run->match) &&
                  from->width <= ML_DEEPEST_PIXELS;
    ml_points points = {.width = from->width, .numbers = features};
    points.pixels = pixels ? run->match->data->pixels : NULL;
    double *panel_room = room + rows * from->vectors.rows;
    ml_panel block = ml_panel_in(panel_room, rows, from->width, pixels);
    for (size_t i = 0; i < rows; i++) {
        if (!pixels)
            ml_encode_rows_doubles(&from->encoder, run->match, NULL, first + i, 1, features);
        ml_panel_set(&block, i, &points, pixels ? first + i : 0);
    }
    ml_products_with_points(&block, &from->vectors, NULL, from->vectors.rows, room,
                            panel_room + ml_panel_size(rows, from->width));
}

static void answer_rows(void *self, size_t task, int worker)
{
    const batch *run = self;
    const mlb_model *from = run->from;
    double *room = run->room + (size_t)worker * run->room_size;
    mlb_workspace at = workspace_in(from, room);
    size_t first = run->next + task * run->task_rows;
    size_t end = ML_MIN(first + run->task_rows, run->match->data->rows);
    for (size_t row = first; row < end; row++, at.products += from->vectors.rows) {
        if (from->vectors.rows && (row - first) % BLOCK_ROWS == 0) {
            at.products = room + workspace_size(from);
            multiply_block(run, row, ML_MIN(BLOCK_ROWS, end - row), at.features, at.products);
        }
        if (from->encoder.width)
            ml_encode_rows_doubles(&from->encoder, run->match, NULL, row, 1, at.features);
        if (from->reads_values)
            ml_match_row(run->match, row, at.values);
        at.row = row;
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

/* For each row of the dataset, its answer and then so many details. They last until the calling C
 * function ends. */
static const double *answer_dataset(lua_State *L, const mlb_model *from, size_t details)
{
    batch run = {from,
                 mlb_match(L, SCHEMA, SUBJECT, false),
                 mlb_pool(L, PARTS),
                 .details = details,
                 .task_rows = TASK_WORK / (from->work + from->width + 16) + 1,
                 .room_size = workspace_size(from)};
    size_t rows = run.match->data->rows;
    if (from->vectors.rows) {
        run.task_rows = (run.task_rows / BLOCK_ROWS + 1) * BLOCK_ROWS;
        run.room_size += block_size(from, ML_MIN(rows, BLOCK_ROWS));
    }
    run.room = mlb_scratch(L, (size_t)ml_pool_threads(run.pool), run.room_size * sizeof(double));
    run.results = mlb_scratch(L, rows, (1 + details) * sizeof(double));
    mlb_run(L, &(mlb_job){"predict", &run, step_batch});
    return run.results;
}

/* Gives the result for a row, or a list of them for a dataset. */
static int answer_subject(lua_State *L, const mlb_model *from, push_result *push, size_t details)
{
    const ml_dataset *data = mlb_test_dataset(L, SUBJECT);
    if (!data) {
        mlb_workspace at;
        double small[SMALL_ROOM], answer = answer_row(L, from, small, &at);
        push(L, from, answer, at.details);
        return 1;
    }
    const double *result = answer_dataset(L, from, details);
    lua_createtable(L, (int)ML_MIN(data->rows, INT32_MAX), 0);
    for (size_t row = 0; row < data->rows; row++, result += 1 + details) {
        push(L, from, result[0], result + 1);
        lua_rawseti(L, -2, (lua_Integer)row + 1);
    }
    return 1;
}

int mlb_learn_index(lua_State *L)
{
    if (!read_family(L)->push_index)
        return 0;
    luaL_argcheck(L, !mlb_has_part(L, "index"), PARTS, "they have their index");
    mlb_model from = read_model(L);
    return from.family->push_index(L, &from);
}

int mlb_learn_predict(lua_State *L)
{
    mlb_model from = read_model(L);
    return answer_subject(L, &from, push_answer, 0);
}

int mlb_learn_probabilities(lua_State *L)
{
    mlb_model from = read_model(L);
    return answer_subject(L, &from, push_probabilities, from.classes);
}

int mlb_learn_distances(lua_State *L)
{
    mlb_model from = read_model(L);
    return answer_subject(L, &from, push_distance, 1);
}

int mlb_learn_scores(lua_State *L)
{
    mlb_model from = read_model(L);
    luaL_argcheck(L, from.outputs == from.classes, PARTS, "they give no scores");
    return answer_subject(L, &from, push_scores, from.classes + 1 + from.outputs);
}

int mlb_learn_outputs(lua_State *L)
{
    mlb_model from = read_model(L);
    return answer_subject(L, &from, push_outputs, from.classes + 1 + from.outputs);
}

int mlb_learn_coordinates(lua_State *L)
{
    mlb_model from = read_model(L);
    luaL_argcheck(L, from.family == &mlb_components_family, PARTS, "they have no components");
    size_t rows = mlb_check_dataset(L, SUBJECT)->rows, details = 1 + from.outputs;
    const double *results = answer_dataset(L, &from, details);
    ml_dataset *out = mlb_new_dataset(L);
    mlb_check(L, ml_dataset_begin(out, from.outputs));
    for (size_t c = 0; c < from.outputs; c++) {
        char name[32];
        int length = snprintf(name, sizeof name, "pc%zu", c + 1);
        mlb_check(L, ml_text_copy(out->alloc, name, (size_t)length, &out->columns[c].name));
        mlb_check(L, ml_column_make_cells(out->alloc, &out->columns[c], rows));
    }
    for (size_t row = 0; row < rows; row++, results += 1 + details)
        for (size_t c = 0; c < from.outputs; c++)
            out->columns[c].numbers[row] = isfinite(results[2 + c]) ? results[2 + c] : NAN;
    out->rows = rows;
    return 1;
}

/* Gives { row, distance } for each of a row's neighbours. */
int mlb_learn_nearest(lua_State *L)
{
    mlb_model from = read_model(L);
    mlb_workspace at;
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
