/* Threshold units: their answers, their training, and whether one can do a job at all. */
#include <float.h>
#include <math.h>

#include "neural/classic/native/classic.h"
#include "neural/classic/perceptron.h"
#include "neural/classic/separation.h"

enum { OPTIONS = MLB_CLASSIC_OPTIONS, EPOCHS_BEFORE_DOUBT = 100, ROWS_PER_POLL = 1024 };

static void read_list(lua_State *L, int list, double *numbers, size_t count)
{
    if (!lua_istable(L, list) || lua_rawlen(L, list) != count)
        mlb_error(L, "the unit's weights do not fit its inputs");
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        numbers[i] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
}

/* From { weights = , threshold = } to width + 1 numbers. */
static void read_unit(lua_State *L, int unit, double *weights, size_t width)
{
    weights[width] = mlb_number_field(L, unit, "threshold", -DBL_MAX, DBL_MAX, 0);
    lua_getfield(L, unit, "weights");
    read_list(L, lua_gettop(L), weights, width);
    lua_pop(L, 1);
}

static void set_unit(lua_State *L, const double *weights, size_t width)
{
    mlb_classic_set_list(L, "weights", weights, width);
    mlb_push_number(L, weights[width]);
    lua_setfield(L, -2, "threshold");
}

/* (unit, inputs) gives the sum less the threshold. */
int mlb_classic_margin(lua_State *L)
{
    luaL_checktype(L, 2, LUA_TTABLE);
    size_t width = lua_rawlen(L, 2);
    luaL_argcheck(L, width <= INT32_MAX, 2, "it is too long");
    double *inputs = lua_newuserdatauv(L, (2 * width + 1) * sizeof *inputs, 0);
    read_list(L, 2, inputs, width);
    read_unit(L, 1, inputs + width, width);
    mlb_push_number(L, ml_unit_margin(inputs + width, inputs, width));
    return 1;
}

/* Most features of a category are 0, so only the weights of the others are fetched. */
static int answer_row(lua_State *L)
{
    lua_settop(L, OPTIONS);
    const ml_encoder *encoder = mlb_check_encoder(L, 1);
    size_t width = encoder->width, count = mlb_push_encoder_schema(L, 1)->input_count;
    double *inputs = lua_newuserdatauv(L, (2 * width + 1 + count) * sizeof *inputs, 0);
    double *weights = inputs + width, *values = weights + width + 1;
    mlb_row_values(L, -2, 2, values);
    ml_encode_doubles(encoder, values, inputs);
    weights[width] = mlb_number_field(L, OPTIONS, "threshold", -DBL_MAX, DBL_MAX, 0);
    if (lua_getfield(L, OPTIONS, "weights") != LUA_TTABLE || lua_rawlen(L, -1) != width)
        mlb_error(L, "the unit's weights do not fit its inputs");
    for (size_t i = 0; i < width; i++) {
        weights[i] = 0;
        if (inputs[i] != 0) {
            lua_rawgeti(L, -1, (lua_Integer)i + 1);
            weights[i] = lua_tonumber(L, -1);
            lua_pop(L, 1);
        }
    }
    lua_pushnumber(L, ml_unit_margin(weights, inputs, width));
    return 1;
}

/* (encoder, row or dataset, unit) gives the margin of the row, or a list of them. */
int mlb_classic_answers(lua_State *L)
{
    if (!mlb_test_dataset(L, 2))
        return answer_row(L);
    const ml_match *match;
    ml_points points = mlb_classic_points(L, &match, false);
    double *weights = mlb_scratch(L, 2 * points.width + 1, sizeof *weights);
    read_unit(L, OPTIONS, weights, points.width);
    lua_createtable(L, (int)points.rows, 0);
    for (size_t row = 0; row < points.rows; row++) {
        const double *inputs = ml_point(&points, row, weights + points.width + 1);
        lua_pushnumber(L, ml_unit_margin(weights, inputs, points.width));
        lua_rawseti(L, -2, (lua_Integer)row + 1);
        if (row % ROWS_PER_POLL == 0)
            mlb_poll(L);
    }
    return 1;
}

/* Pushes whether each row is of the options' `class`, which counts from 1. */
static const bool *push_wanted(lua_State *L, const ml_match *match)
{
    double class = (double)mlb_integer_field(L, OPTIONS, "class", 1, INT32_MAX, 1) - 1;
    bool *wanted = mlb_scratch(L, match->data->rows, sizeof *wanted);
    for (size_t row = 0; row < match->data->rows; row++)
        wanted[row] = ml_match_target(match, row) == class;
    return wanted;
}

static ml_status step_separation(void *separation, size_t budget)
{
    return ml_separation_step(separation, budget);
}

/* Pushes the memory that the result lends. */
static ml_separation separate(lua_State *L, const ml_points *points, const bool *wanted,
                              double seconds)
{
    ml_separation separation = {points, wanted};
    if (points->width <= ML_WIDEST_SEPARATION) {
        separation.room = mlb_scratch(L, ml_separation_room(points->width), sizeof(double));
        separation.plane = mlb_scratch(L, points->width + 1, sizeof(double));
        mlb_run(L, &(mlb_job){"separating", &separation, step_separation, .seconds = seconds});
    }
    return separation;
}

static void set_verdict(lua_State *L, ml_verdict verdict)
{
    if (verdict != ML_UNDECIDED)
        mlb_set_boolean(L, "separable", verdict == ML_SEPARABLE);
}

int mlb_classic_separate(lua_State *L)
{
    const ml_match *match;
    ml_points points = mlb_classic_points(L, &match, true);
    ml_separation found = separate(L, &points, push_wanted(L, match), 0);
    lua_newtable(L);
    set_verdict(L, found.verdict);
    if (found.verdict == ML_SEPARABLE)
        set_unit(L, found.plane, points.width);
    return 1;
}

static ml_status step_perceptron(void *perceptron, size_t budget)
{
    return ml_perceptron_step(perceptron, budget);
}

/* Trains for a while, then asks whether more can help, and goes on unless it cannot. */
static ml_verdict train(lua_State *L, ml_perceptron *p, ml_status *status)
{
    size_t most = p->most_epochs;
    double seconds = mlb_number_field(L, OPTIONS, "seconds", 0, INFINITY, 0);
    mlb_job job = {"neural.perceptron", p, step_perceptron, .seconds = seconds};
    p->most_epochs = ML_MIN(most, EPOCHS_BEFORE_DOUBT);
    *status = mlb_run(L, &job);
    if (p->hebb || *status != ML_OK)
        return ML_UNDECIDED;
    if (p->converged)
        return ML_SEPARABLE;
    job.seconds = seconds > 0 ? fmax((seconds - job.elapsed) / 2, DBL_MIN) : 0;
    ml_verdict verdict = separate(L, p->points, p->wanted, job.seconds).verdict;
    p->most_epochs = most;
    if (verdict != ML_INSEPARABLE)
        *status = mlb_run(L, &job);
    /* A cycle is a proof too, unless the updates were lost in rounding. */
    if (verdict == ML_UNDECIDED && p->period)
        return ML_INSEPARABLE;
    return p->converged ? ML_SEPARABLE : verdict;
}

int mlb_classic_perceptron(lua_State *L)
{
    const ml_match *match;
    mlb_tracer tracer;
    ml_points points = mlb_classic_points(L, &match, true);
    ml_perceptron p = {
        .points = &points,
        .rate = mlb_number_field(L, OPTIONS, "rate", 0, DBL_MAX, 1),
        .strict = mlb_boolean_field(L, OPTIONS, "strict", false),
        .shuffle = mlb_boolean_field(L, OPTIONS, "shuffle", false),
        .hebb = mlb_boolean_field(L, OPTIONS, "hebb", false),
        .bipolar = mlb_boolean_field(L, OPTIONS, "bipolar", false),
        .most_epochs = (size_t)mlb_integer_field(L, OPTIONS, "epochs", 0, MLB_MOST_EPOCHS, 1),
    };
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    p.random = ml_random_seeded(p.shuffle ? mlb_seed(L, OPTIONS) : 0, 0);
    p.wanted = push_wanted(L, match);
    p.trace = mlb_classic_trace(L, OPTIONS, &tracer);
    p.weights = mlb_scratch(L, points.width + 1, 4 * sizeof(double));
    p.scratch = p.weights + points.width + 1;
    p.order = mlb_classic_order(L, points.rows);
    p.mistakes = mlb_scratch(L, p.most_epochs, sizeof *p.mistakes);
    read_unit(L, OPTIONS, p.weights, points.width);
    ml_status status;
    ml_verdict verdict = train(L, &p, &status);
    if (status == ML_LIMIT)
        mlb_error(L, "the weighted sums grew too large for a number. Try a smaller rate, or "
                     "scale = \"standard\".");

    lua_newtable(L);
    set_unit(L, p.weights, points.width);
    set_verdict(L, verdict);
    mlb_set_boolean(L, "converged", p.converged);
    mlb_set_boolean(L, "late", status == ML_TIMEOUT);
    mlb_set_integer(L, "updates", (lua_Integer)p.updates);
    mlb_set_integer(L, "period", (lua_Integer)p.period);
    lua_createtable(L, (int)p.epochs, 0);
    for (size_t epoch = 0; epoch < p.epochs; epoch++) {
        lua_pushinteger(L, p.mistakes[epoch]);
        lua_rawseti(L, -2, (lua_Integer)epoch + 1);
    }
    lua_setfield(L, -2, "mistakes");
    return 1;
}
