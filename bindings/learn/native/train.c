/* Least squares, nearest neighbours, naive Bayes and k-means. */
#include <float.h>
#include <string.h>

#include "learn/bayes.h"
#include "learn/kmeans.h"
#include "learn/native/calls.h"
#include "learn/neighbours.h"

static void release_linear(void *linear, ml_alloc *alloc)
{
    (void)alloc;
    ml_linear_free(*(ml_linear **)linear);
}

static ml_status step_linear(void *linear, size_t budget)
{
    return ml_linear_step(linear, budget);
}

static void hurry_linear(void *linear)
{
    ml_linear_hurry(linear);
}

int mlb_learn_linear(lua_State *L)
{
    static const mlb_type type = {"moonlab.Fit", sizeof(ml_linear *), 0, release_linear, true};
    const ml_match *training = mlb_begin_training(L, MLB_NEEDS_NUMBERS);
    const ml_encoder *encoder = mlb_check_encoder(L, ENCODER);
    ml_linear_settings settings = {
        .ridge = mlb_number_field(L, OPTIONS, "ridge", 0, DBL_MAX, 0),
        .epochs = (size_t)mlb_integer_field(L, OPTIONS, "epochs", 0, INT32_MAX, 0),
        .rate = mlb_number_field(L, OPTIONS, "rate", 0, DBL_MAX, 0),
        .lasso = mlb_number_field(L, OPTIONS, "lasso", 0, DBL_MAX, 0),
        .row_weights = mlb_row_weights(L, OPTIONS, training->data->rows),
    };
    settings.terms = mlb_terms_field(L, OPTIONS, encoder->width, &settings.count);
    ml_linear **linear = mlb_new_scoped(L, &type);
    mlb_check(L, ml_linear_new(mlb_alloc(L), encoder, training, settings, linear));
    bool late = mlb_run_in_time(L, (mlb_job){"least squares", *linear, step_linear}, hurry_linear);

    const ml_linear_fit *fit = ml_linear_result(*linear);
    lua_newtable(L);
    mlb_set_array(L, "weights", fit->weights, settings.count * sizeof(double));
    mlb_set_array(L, "history", fit->history, fit->history ? fit->epochs * sizeof(double) : 0);
    if (fit->rank > 0)
        mlb_set_integer(L, "rank", (lua_Integer)fit->rank);
    mlb_set_integer(L, "rows", (lua_Integer)fit->rows);
    mlb_set_boolean(L, "late", late);
    mlb_set_number(L, "rate", fit->rate);
    mlb_set_boolean(L, "converged", fit->converged);
    mlb_set_boolean(L, "diverged", fit->diverged);
    return 1;
}

ml_coding mlb_push_coding(lua_State *L, const ml_schema *schema, const ml_encoder *encoder)
{
    size_t size = ml_coding_size(schema, encoder);
    return size ? ml_coding_in(schema, encoder, mlb_scratch(L, size, 1)) : (ml_coding){0};
}

static ml_points push_coded_points(lua_State *L, const ml_coding *coding, const ml_match *match)
{
    size_t rows = match->data->rows, features = coding->others.width;
    size_t width = features + coding->count;
    double *numbers = mlb_scratch(L, rows, width * sizeof *numbers);
    for (size_t row = 0; row < rows; row++) {
        double *point = numbers + row * width;
        ml_encode_rows_doubles(&coding->others, match, NULL, row, 1, point);
        for (size_t i = 0; i < coding->count; i++)
            point[features + i] = ml_match_value(match, row, coding->categories[i].input);
        if (row % MLB_ROWS_PER_POLL == 0)
            mlb_poll(L);
    }
    return (ml_points){rows, width, numbers};
}

int mlb_learn_neighbours(lua_State *L)
{
    const ml_match *training = mlb_begin_training(L, MLB_NEEDS_EITHER);
    const ml_encoder *encoder = mlb_check_encoder(L, ENCODER);
    ml_coding coding = mlb_push_coding(L, training->schema, encoder);
    ml_points points = coding.count ? push_coded_points(L, &coding, training)
                                    : mlb_push_points(L, encoder, training);
    ml_sorted_row *sorted = mlb_scratch(L, points.rows, sizeof *sorted);
    for (size_t row = 0; row < points.rows; row++)
        sorted[row].target = ml_match_target(training, row);
    size_t axis = ml_neighbours_sort(&points, coding.count, sorted,
                                     mlb_scratch(L, points.width, sizeof(double)));
    const double *weights = mlb_row_weights(L, OPTIONS, points.rows);
    double *sorted_weights = mlb_scratch(L, weights ? points.rows : 0, sizeof *sorted_weights);
    for (size_t i = 0; weights && i < points.rows; i++)
        sorted_weights[i] = weights[sorted[i].row];

    lua_newtable(L);
    if (weights)
        mlb_set_array(L, "row_weights", sorted_weights, points.rows * sizeof *sorted_weights);
    mlb_set_integer(L, "axis", (lua_Integer)axis);
    mlb_set_boolean(L, "pixels", points.pixels);
    if (coding.count)
        mlb_set_boolean(L, "coded", true);
    mlb_set_array(L, "sorted", sorted, points.rows * sizeof *sorted);
    size_t size = points.width * (points.pixels ? 1 : sizeof(double));
    const char *from = points.pixels ? (const char *)points.pixels : (const char *)points.numbers;
    luaL_Buffer text;
    char *to = luaL_buffinitsize(L, &text, points.rows * size);
    for (size_t i = 0; i < points.rows; i++)
        memcpy(to + i * size, from + sorted[i].row * size, size);
    luaL_pushresultsize(&text, points.rows * size);
    lua_setfield(L, -2, "points");
    return 1;
}

int mlb_learn_bayes(lua_State *L)
{
    const ml_match *training = mlb_begin_training(L, MLB_NEEDS_CLASSES);
    const ml_schema *schema = training->schema;
    double smoothing = mlb_number_field(L, OPTIONS, "smoothing", 0, 1e12, 1);
    size_t classes = ml_schema_classes(schema), block = ml_bayes_block(schema);
    const double *weights = mlb_row_weights(L, OPTIONS, training->data->rows);
    double *table = mlb_scratch(L, classes, (block + 1) * sizeof *table);
    for (size_t input = 0, offset = 1; input <= schema->input_count; input++, mlb_poll(L)) {
        ml_bayes_learn(training, weights, input, offset, smoothing, table, table + classes * block);
        offset += ml_bayes_room(&schema->inputs[input]);
    }
    lua_newtable(L);
    mlb_set_array(L, "likelihoods", table, classes * block * sizeof *table);
    return 1;
}

static void release_kmeans(void *kmeans, ml_alloc *alloc)
{
    (void)alloc;
    ml_kmeans_free(*(ml_kmeans **)kmeans);
}

static ml_status step_kmeans(void *kmeans, size_t budget)
{
    return ml_kmeans_step(kmeans, budget);
}

static void hurry_kmeans(void *kmeans)
{
    ml_kmeans_hurry(kmeans);
}

static void push_clusters(lua_State *L, ml_clusters clusters, size_t k, const ml_points *points)
{
    lua_newtable(L);
    mlb_set_array(L, "centres", clusters.centres, k * points->width * sizeof(double));
    mlb_set_integer(L, "iterations", (lua_Integer)clusters.iterations);
    mlb_set_boolean(L, "converged", clusters.converged);
    mlb_set_number(L, "inertia", clusters.inertia);
    mlb_set_places(L, "labels", clusters.labels, points->rows);
}

int mlb_learn_kmeans(lua_State *L)
{
    static const mlb_type type = {"moonlab.Kmeans", sizeof(ml_kmeans *), 0, release_kmeans, true};
    ml_points points = mlb_push_points(L, mlb_check_encoder(L, ENCODER),
                                       mlb_begin_training(L, MLB_NEEDS_NO_TARGET));
    ml_kmeans_settings settings = {
        .k = (size_t)mlb_integer_field(L, OPTIONS, "k", 1, (lua_Integer)points.rows, 1),
        .most_iterations = (size_t)mlb_integer_field(L, OPTIONS, "iterations", 0, INT64_MAX, 0),
        .spread = mlb_boolean_field(L, OPTIONS, "spread", true),
        .random = ml_random_seeded(mlb_seed(L, OPTIONS), 0),
        .row_weights = mlb_row_weights(L, OPTIONS, points.rows),
    };
    if (lua_getfield(L, OPTIONS, "centres") != LUA_TNIL) {
        size_t count;
        settings.start =
            mlb_array_field(L, OPTIONS, "centres", points.width * sizeof(double), &count);
        luaL_argcheck(L, count == settings.k, OPTIONS, "there must be k centres");
    }
    ml_kmeans **kmeans = mlb_new_scoped(L, &type);
    mlb_check(L, ml_kmeans_new(mlb_alloc(L), &points, settings, mlb_pool(L, OPTIONS), kmeans));
    bool late = mlb_run_in_time(L, (mlb_job){"learn.kmeans", *kmeans, step_kmeans}, hurry_kmeans);
    push_clusters(L, ml_kmeans_result(*kmeans), settings.k, &points);
    mlb_set_boolean(L, "late", late);
    return 1;
}
