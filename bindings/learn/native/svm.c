/* Support vector machines: their training, and their answers. */
#include <float.h>
#include <stdio.h>
#include <string.h>

#include "learn/native/answer.h"

enum { MOST_DEGREE = 100 };

static ml_kernel read_kernel(lua_State *L)
{
    static const char *const kinds[] = {"rbf", "linear", "polynomial", NULL};
    return (ml_kernel){
        .kind = (ml_kernel_kind)mlb_choice_field(L, OPTIONS, "kernel", kinds, 0),
        .gamma = mlb_number_field(L, OPTIONS, "gamma", 0, DBL_MAX, 0),
        .offset = mlb_number_field(L, OPTIONS, "offset", 0, DBL_MAX, 0),
        .degree = (int)mlb_integer_field(L, OPTIONS, "degree", 1, MOST_DEGREE, 1),
    };
}

typedef struct {
    ml_svm *engine;
    size_t contests;
} tournament;

static void release(void *self, ml_alloc *alloc)
{
    (void)alloc;
    ml_svm_free(((tournament *)self)->engine);
}

static ml_status step(void *self, size_t budget)
{
    return ml_svm_step(((tournament *)self)->engine, budget);
}

static void hurry(void *self)
{
    ml_svm_hurry(((tournament *)self)->engine);
}

static double progress(void *self, char *text, size_t size)
{
    const tournament *run = self;
    size_t done = ml_svm_result(run->engine)->contests;
    snprintf(text, size, "machine %zu of %zu", done + 1, run->contests);
    return run->contests > 1 ? (double)done / (double)run->contests : -1;
}

/* Sets the field "points" to those of these rows, and "squares" to their squared lengths. */
static void set_vectors(lua_State *L, const ml_points *points, const uint32_t *rows, size_t count)
{
    int table = lua_gettop(L);
    size_t width = points->width, size = width * (points->pixels ? 1 : sizeof(double));
    const char *from =
        points->pixels ? (const char *)points->pixels : (const char *)points->numbers;
    double *squares = mlb_scratch(L, count + width, sizeof *squares);
    char *vectors = mlb_scratch(L, count, size);
    for (size_t i = 0; i < count; i++) {
        const double *point = ml_point(points, rows[i], squares + count);
        squares[i] = ml_dot(point, point, width);
        memcpy(vectors + i * size, from + rows[i] * size, size);
    }
    lua_pushvalue(L, table);
    mlb_set_array(L, "points", vectors, count * size);
    mlb_set_array(L, "squares", squares, count * sizeof *squares);
    mlb_set_boolean(L, "pixels", points->pixels);
}

/* A linear machine needs only its weights, the sum of its vectors times their coefficients. */
static void set_planes(lua_State *L, const ml_points *points, const ml_svm_fit *fit,
                       mlb_labels present)
{
    int table = lua_gettop(L);
    size_t width = points->width, classes = present.count, contests = ml_svm_contests(classes);
    double *planes = mlb_scratch(L, contests + 1, width * sizeof *planes);
    for (size_t i = 0; i < points->rows; i++) {
        const double *point = ml_point(points, fit->order[i], planes + contests * width);
        size_t own = present.labels[fit->order[i]];
        for (size_t other = 0; other < classes; other++) {
            double coefficient =
                other == own ? 0
                             : fit->coefficients[ml_svm_opponent(own, other) * points->rows + i];
            if (coefficient != 0)
                ml_add_scaled(planes + ml_svm_contest(classes, own, other) * width, point,
                              coefficient, width);
        }
    }
    lua_pushvalue(L, table);
    mlb_set_array(L, "points", planes, contests * width * sizeof *planes);
}

static bool is_support(const ml_svm_fit *fit, size_t rows, size_t classes, size_t place)
{
    for (size_t other = 0; other + 1 < classes; other++)
        if (fit->coefficients[other * rows + place] != 0)
            return true;
    return false;
}

static void set_support(lua_State *L, const ml_points *points, const ml_svm_fit *fit,
                        mlb_labels present, size_t classes, bool is_linear)
{
    int table = lua_gettop(L);
    size_t rows = points->rows, count = 0, opponents = present.count - 1;
    uint32_t *support = mlb_scratch(L, rows, 2 * sizeof *support), *places = support + rows;
    double *counts = mlb_scratch(L, classes, sizeof *counts);
    for (size_t code = 0; code < classes; code++)
        counts[code] = -1;
    for (size_t label = 0; label < present.count; label++)
        counts[present.codes[label]] = 0;
    for (uint32_t place = 0; place < rows; place++) {
        if (is_support(fit, rows, present.count, place)) {
            counts[present.codes[present.labels[fit->order[place]]]]++;
            support[count] = fit->order[place];
            places[count++] = place;
        }
    }
    double *coefficients = mlb_scratch(L, count, opponents * sizeof *coefficients);
    for (size_t other = 0; other < opponents; other++)
        for (size_t i = 0; i < count; i++)
            coefficients[other * count + i] = fit->coefficients[other * rows + places[i]];
    lua_pushvalue(L, table);
    mlb_set_array(L, "counts", counts, classes * sizeof *counts);
    mlb_set_array(L, "coefficients", coefficients, count * opponents * sizeof *coefficients);
    mlb_set_places(L, "support", support, count);
    if (is_linear)
        set_planes(L, points, fit, present);
    else
        set_vectors(L, points, support, count);
}

int mlb_learn_svm(lua_State *L)
{
    static const mlb_type type = {"moonlab.Machines", sizeof(tournament), 0, release, true};
    const ml_match *training = mlb_begin_training(L, MLB_NEEDS_CLASSES);
    ml_points points = mlb_push_points(L, mlb_check_encoder(L, ENCODER), training);
    mlb_labels present = mlb_push_labels(L, training);
    ml_svm_settings settings = {
        .kernel = read_kernel(L),
        .classes = present.count,
        .labels = present.labels,
        .row_weights = mlb_row_weights(L, OPTIONS, points.rows),
        .cost = mlb_number_field(L, OPTIONS, "c", DBL_MIN, DBL_MAX, 1),
        .tolerance = mlb_number_field(L, OPTIONS, "tolerance", 1e-9, 1, 1e-3),
        .most_moves = ml_size_from(mlb_integer_field(L, OPTIONS, "iterations", 1, INT64_MAX, 1)),
        .calibrate = mlb_boolean_field(L, OPTIONS, "calibrate", false),
    };
    if (settings.kernel.gamma == 0)
        settings.kernel.gamma =
            ml_usual_gamma(&points, mlb_scratch(L, points.width, sizeof(double)));
    tournament *run = mlb_new_scoped(L, &type);
    size_t contests = run->contests = ml_svm_contests(present.count);
    mlb_check(L, ml_svm_new(mlb_alloc(L), &points, settings, mlb_pool(L, OPTIONS), &run->engine));
    bool late = mlb_run_in_time(L, (mlb_job){"learn.svm", run, step, progress}, hurry);

    const ml_svm_fit *fit = ml_svm_result(run->engine);
    lua_newtable(L);
    if (settings.calibrate) {
        mlb_set_array(L, "sigmoids", fit->sigmoids, contests * sizeof *fit->sigmoids);
        return 1;
    }
    mlb_set_array(L, "biases", fit->biases, contests * sizeof(double));
    mlb_set_array(L, "margins", fit->margins, contests * sizeof(double));
    mlb_set_number(L, "gamma", settings.kernel.gamma);
    mlb_set_integer(L, "iterations", (lua_Integer)fit->moves);
    mlb_set_boolean(L, "converged", fit->converged);
    mlb_set_boolean(L, "late", late);
    set_support(L, &points, fit, present, ml_schema_classes(training->schema),
                settings.kernel.kind == ML_KERNEL_LINEAR);
    return 1;
}

static bool read_machines(lua_State *L, mlb_model *from)
{
    mlb_machines *own = &from->machines;
    size_t width = from->width, support = 0, rows;
    own->kernel = read_kernel(L);
    own->counts = mlb_numbers_field(L, PARTS, "counts", from->classes);
    for (size_t code = 0; code < from->classes; code++) {
        double count = own->counts[code];
        if (!(count < (double)(INT32_MAX - support)))
            return false;
        own->classes += count >= 0;
        support += count >= 0 ? (size_t)count : 0;
    }
    if (own->classes == 0 || own->classes > ML_SVM_MOST_CLASSES)
        return false;
    size_t contests = ml_svm_contests(own->classes), coefficients;
    bool pixels = mlb_has_part(L, "pixels"), is_linear = own->kernel.kind == ML_KERNEL_LINEAR;
    const void *points =
        mlb_array_field(L, PARTS, "points", width * (pixels ? 1 : sizeof(double)), &rows);
    from->vectors = (ml_points){rows, width, pixels ? NULL : points, pixels ? points : NULL};
    from->constants = mlb_numbers_field(L, PARTS, "biases", contests);
    from->numbers = mlb_array_field(L, PARTS, "coefficients", sizeof(double), &coefficients);
    if (!is_linear)
        own->squares = mlb_numbers_field(L, PARTS, "squares", support);
    if (mlb_has_part(L, "sigmoids"))
        own->sigmoids = (const ml_sigmoid *)mlb_numbers_field(L, PARTS, "sigmoids", 2 * contests);
    from->outputs = from->classes;
    from->spare = width + contests + own->classes * (own->classes + 2);
    from->work = rows * (width + own->classes) + contests;
    return rows == (is_linear ? contests : support) &&
           coefficients == (uint64_t)support * (own->classes - 1);
}

static void find_scores(const mlb_model *from, const mlb_workspace *at, double *scores)
{
    const mlb_machines *own = &from->machines;
    size_t classes = own->classes, vectors = from->vectors.rows;
    memcpy(scores, from->constants, ml_svm_contests(classes) * sizeof *scores);
    if (own->kernel.kind == ML_KERNEL_LINEAR) {
        ml_add_scaled(scores, at->products, 1, vectors);
        return;
    }
    ml_kernel_apply(&own->kernel, ml_dot(at->features, at->features, from->width), own->squares,
                    vectors, at->products);
    for (size_t code = 0, label = 0, first = 0; code < from->classes; code++) {
        if (own->counts[code] < 0)
            continue;
        size_t count = (size_t)own->counts[code];
        for (size_t other = 0; other < classes; other++)
            if (other != label)
                scores[ml_svm_contest(classes, label, other)] +=
                    ml_dot(from->numbers + ml_svm_opponent(label, other) * vectors + first,
                           at->products + first, count);
        first += count;
        label++;
    }
}

static double answer_machines(const mlb_model *from, const mlb_workspace *at)
{
    const mlb_machines *own = &from->machines;
    size_t classes = own->classes, answer = 0;
    double *scores = at->spare, *votes = scores + ml_svm_contests(classes);
    double *chances = votes + classes;
    find_scores(from, at, scores);
    size_t winner = ml_svm_vote(scores, classes, votes);
    if (own->sigmoids) {
        ml_couple_contests(own->sigmoids, scores, classes, chances, chances + classes);
        ml_favour_winner(chances, classes, winner);
    }
    for (size_t code = 0, label = 0; code < from->classes; code++) {
        bool had_rows = own->counts[code] >= 0;
        at->outputs[code] = had_rows ? votes[label] : -INFINITY;
        at->details[code] = had_rows && own->sigmoids ? chances[label] : 0;
        answer = had_rows && label == winner ? code : answer;
        label += had_rows;
    }
    return (double)answer;
}

const mlb_family mlb_svm_family = {"svm", read_machines, answer_machines};
