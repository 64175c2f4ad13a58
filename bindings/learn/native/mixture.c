/* Gaussian mixtures: their fit, and a row's share in each component. */
#include <float.h>
#include <stdio.h>

#include "learn/native/answer.h"
#include "learn/softmax.h"

typedef struct {
    ml_mixture *engine;
    lua_State *L;
    size_t reported;
    bool stopped;
} rounds;

static ml_covariance read_covariance(lua_State *L)
{
    static const char *const kinds[] = {"full", "tied", "diagonal", "spherical", NULL};
    return (ml_covariance)mlb_choice_field(L, OPTIONS, "covariance", kinds, 0);
}

static void release(void *self, ml_alloc *alloc)
{
    (void)alloc;
    ml_mixture_free(((rounds *)self)->engine);
}

static ml_status step(void *self, size_t budget)
{
    rounds *run = self;
    ml_status status = ml_mixture_step(run->engine, budget);
    const ml_mixture_fit *fit = ml_mixture_result(run->engine);
    if (fit->passes > run->reported) {
        run->reported = fit->passes;
        run->stopped = mlb_report_round(run->L, fit->log_likelihood, fit->parameters,
                                        fit->shape.k * ml_component_size(fit->shape));
    }
    return run->stopped ? ML_OK : status;
}

static void hurry(void *self)
{
    ml_mixture_hurry(((rounds *)self)->engine);
}

static double progress(void *self, char *text, size_t size)
{
    const rounds *run = self;
    snprintf(text, size, "round %zu, log-likelihood %.5g", run->reported,
             ml_mixture_result(run->engine)->log_likelihood);
    return -1;
}

int mlb_learn_mixture(lua_State *L)
{
    static const mlb_type type = {"moonlab.Rounds", sizeof(rounds), 0, release, true};
    const ml_match *training = mlb_begin_training(L, MLB_NEEDS_NO_TARGET);
    ml_points points = mlb_push_points(L, mlb_check_encoder(L, ENCODER), training);
    ml_mixture_settings settings = {
        .covariance = read_covariance(L),
        .by_nearest = mlb_boolean_field(L, OPTIONS, "by_nearest", false),
        .ridge = mlb_number_field(L, OPTIONS, "ridge", 0, DBL_MAX, 0),
        .tolerance = mlb_number_field(L, OPTIONS, "tolerance", 0, DBL_MAX, 0),
        .most_iterations =
            ml_size_from(mlb_integer_field(L, OPTIONS, "iterations", 0, INT64_MAX, 0)),
        .row_weights = mlb_row_weights(L, OPTIONS, points.rows),
    };
    settings.means =
        mlb_array_field(L, OPTIONS, "means", points.width * sizeof(double), &settings.k);
    luaL_argcheck(L, settings.k > 0 && settings.k <= points.rows, OPTIONS,
                  "k does not fit the rows");
    rounds *run = mlb_new_scoped(L, &type);
    run->L = L;
    mlb_check(L,
              ml_mixture_new(mlb_alloc(L), &points, settings, mlb_pool(L, OPTIONS), &run->engine));
    bool late = mlb_run_in_time(L, (mlb_job){"learn.mixture", run, step, progress}, hurry);

    const ml_mixture_fit *fit = ml_mixture_result(run->engine);
    size_t bytes = settings.k * ml_component_size(fit->shape) * sizeof(double);
    lua_newtable(L);
    mlb_set_array(L, "parameters", fit->parameters, bytes);
    mlb_set_array(L, "densities", fit->densities, bytes);
    mlb_set_places(L, "labels", fit->labels, points.rows);
    mlb_set_number(L, "log_likelihood", fit->log_likelihood);
    mlb_set_integer(L, "iterations", (lua_Integer)fit->passes - 1);
    mlb_set_boolean(L, "converged", fit->converged);
    mlb_set_boolean(L, "late", late);
    mlb_set_boolean(L, "stopped", run->stopped);
    return 1;
}

static bool read_mixture(lua_State *L, mlb_model *from)
{
    ml_mixture_shape *shape = &from->mixture;
    *shape = (ml_mixture_shape){0, from->width, read_covariance(L) >= ML_DIAGONAL_ONLY};
    if (!shape->diagonal && shape->width > ML_WIDEST_COVARIANCE)
        return false;
    size_t size = ml_component_size(*shape);
    from->numbers = mlb_array_field(L, PARTS, "densities", size * sizeof(double), &shape->k);
    from->outputs = shape->k;
    from->spare = from->width;
    from->work = shape->k * size;
    return shape->k > 0 && !from->schema->target;
}

static double answer_mixture(const mlb_model *from, const mlb_workspace *at)
{
    size_t best;
    ml_mixture_log_densities(from->mixture, from->numbers, at->features, at->outputs, at->spare);
    at->details[0] = ml_softmax_doubles(at->outputs, from->outputs, &best);
    return (double)best;
}

const mlb_family mlb_mixture_family = {"mixture", read_mixture, answer_mixture,
                                       .gives_centres = true};
