#include "learn/logistic.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

#include "learn/native/calls.h"
#include "learn/text/native/parts.h"

typedef struct {
    ml_logistic *engine;
    lua_State *L;
    size_t reported;
    bool stopped;
} descent;

static void release(void *self, ml_alloc *alloc)
{
    (void)alloc;
    ml_logistic_free(((descent *)self)->engine);
}

static ml_status step(void *self, size_t budget)
{
    descent *run = self;
    ml_status status = ml_logistic_step(run->engine, budget);
    ml_logistic_fit fit = ml_logistic_result(run->engine);
    if (fit.passes > run->reported) {
        run->reported = fit.passes;
        run->stopped = mlb_report_round(run->L, fit.objective, NULL, 0);
    }
    return run->stopped ? ML_OK : status;
}

static void hurry(void *self)
{
    ml_logistic_hurry(((descent *)self)->engine);
}

static double progress(void *self, char *text, size_t size)
{
    const descent *run = self;
    snprintf(text, size, "iteration %zu, objective %.5g", run->reported,
             ml_logistic_result(run->engine).objective);
    return -1;
}

/* The bags of the options' `column`, by their `vocabulary`. NULL when they have none. */
static const ml_bags *push_bags(lua_State *L, const ml_dataset *data)
{
    if (lua_getfield(L, OPTIONS, "vocabulary") == LUA_TNIL)
        return NULL;
    ml_vocabulary *vocabulary = mlb_test_vocabulary(L, -1);
    luaL_argcheck(L, vocabulary, OPTIONS, "its vocabulary is none");
    luaL_argcheck(L, lua_getfield(L, OPTIONS, "column") == LUA_TSTRING, OPTIONS,
                  "it names no column");
    return mlb_push_bags(L, vocabulary, mlb_text_column(L, data, -1), data->rows);
}

/* Every class of the schema gets weights. One that had no row can never win. */
static void push_fit(lua_State *L, ml_logistic_fit fit, mlb_labels present, size_t classes,
                     size_t width, size_t words)
{
    double *weights = mlb_scratch(L, classes, (width + words + 1) * sizeof *weights);
    double *word_weights = weights + classes * width, *intercepts = word_weights + classes * words;
    for (size_t code = 0; code < classes; code++)
        intercepts[code] = code == present.codes[0] ? 0 : -INFINITY;
    size_t first_with_weights = present.count <= 2 ? 1 : 0;
    for (size_t label = first_with_weights; label < present.count; label++) {
        size_t code = present.codes[label];
        memcpy(weights + code * width, fit.weights, width * sizeof *weights);
        memcpy(word_weights + code * words, fit.weights + width, words * sizeof *weights);
        intercepts[code] = fit.weights[width + words];
        fit.weights += width + words + 1;
    }
    lua_newtable(L);
    mlb_set_array(L, "weights", weights, classes * width * sizeof *weights);
    if (words > 0)
        mlb_set_array(L, "word_weights", word_weights, classes * words * sizeof *weights);
    mlb_set_array(L, "intercepts", intercepts, classes * sizeof *weights);
    mlb_set_number(L, "objective", fit.objective);
    mlb_set_integer(L, "iterations", (lua_Integer)ML_MAX(fit.passes, 1) - 1);
    mlb_set_boolean(L, "converged", fit.converged);
}

int mlb_learn_logistic(lua_State *L)
{
    static const mlb_type type = {"moonlab.Descent", sizeof(descent), 0, release, true};
    const ml_match *training = mlb_begin_training(L, MLB_NEEDS_CLASSES);
    const ml_encoder *encoder = mlb_check_encoder(L, ENCODER);
    mlb_labels present = mlb_push_labels(L, training);
    const ml_bags *bags = push_bags(L, training->data);
    size_t words = bags ? bags->terms : 0;
    ml_logistic_settings settings = {
        .classes = present.count,
        .labels = present.labels,
        .row_weights = mlb_row_weights(L, OPTIONS, training->data->rows),
        .bags = bags,
        .penalties = mlb_numbers_field(L, OPTIONS, "penalties", encoder->width + words),
        .tolerance = mlb_number_field(L, OPTIONS, "tolerance", 0, DBL_MAX, 0),
        .most_iterations =
            ml_size_from(mlb_integer_field(L, OPTIONS, "iterations", 0, INT64_MAX, 0)),
    };
    descent *run = mlb_new_scoped(L, &type);
    ml_logistic_fit fit = {.converged = true};
    bool late = false;
    if (present.count > 1) {
        run->L = L;
        mlb_check(L, ml_logistic_new(mlb_alloc(L), encoder, training, settings,
                                     mlb_pool(L, OPTIONS), &run->engine));
        late = mlb_run_in_time(L, (mlb_job){"learn.logistic", run, step, progress}, hurry);
        fit = ml_logistic_result(run->engine);
    }
    push_fit(L, fit, present, ml_schema_classes(training->schema), encoder->width, words);
    mlb_set_boolean(L, "late", late);
    mlb_set_boolean(L, "stopped", run->stopped);
    return 1;
}
