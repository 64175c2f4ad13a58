/* Using a net: on one example, on many, and on its own output. */
#include <math.h>
#include <string.h>

#include "data/native/dataset.h"
#include "neural/native/neural.h"
#include "neural/sampler.h"
#include "neural/scorer.h"

static void check_finite(lua_State *L, float value, const ml_column *input)
{
    if (!isfinite(value))
        mlb_error(L, "the row's \"%s\" is too large for a net", input->name);
}

static void encode_sparse(lua_State *L, const ml_encoder *encoder, const ml_schema *schema,
                          const double *values, ml_sparse_inputs *row)
{
    for (size_t input = 0; input < schema->input_count; input++) {
        ml_active_features active = ml_encode_input(encoder, input, values[input]);
        for (uint32_t f = active.first; f < active.first + active.count; f++) {
            float value = (float)(isnan(active.value) ? encoder->features[f].fill : active.value);
            check_finite(L, value, &schema->inputs[input]);
            row->places[row->count] = f;
            row->values[row->count++] = value;
        }
    }
}

static void run_row(lua_State *L, mlb_net *box, int row, int encoder_index)
{
    size_t count = ml_shape_size(box->net->input);
    const ml_encoder *encoder = mlb_check_encoder(L, encoder_index);
    luaL_argcheck(L, encoder->width == count, encoder_index, "it does not fit the net");
    const ml_schema *schema = mlb_push_encoder_schema(L, encoder_index);
    double *values = lua_newuserdatauv(L, schema->input_count * sizeof *values, 0);
    mlb_row_values(L, -2, row, values);
    if (ml_encoder_is_sparse(encoder, schema) && ml_batch_takes_sparse(box->single)) {
        if (!box->places && !(box->places = ml_malloc(box->net->alloc, count, sizeof *box->places)))
            mlb_error_as(L, "memory", "%s", ml_status_text(ML_NO_MEMORY));
        ml_sparse_inputs sparse = {.places = box->places, .values = box->input};
        encode_sparse(L, encoder, schema, values, &sparse);
        ml_batch_predict_sparse(box->single, &sparse);
        return;
    }
    ml_encode_floats(encoder, values, box->input);
    for (size_t i = 0; i < count; i++)
        check_finite(L, box->input[i], &schema->inputs[encoder->features[i].input]);
    ml_net_forward(box->net, &box->single, box->input);
}

/* forward(net, numbers) or forward(net, row, encoder) gives the outputs, and the class from 1 when
 * there are classes. */
static int forward(lua_State *L)
{
    mlb_net *box = mlb_check_net(L, 1);
    const ml_net *net = box->net;
    size_t inputs = ml_shape_size(net->input);
    if (!box->single)
        mlb_check(L, ml_batch_new(net, (ml_batch_plan){.rows = 1}, &box->single));
    if (!box->input && !(box->input = ml_malloc(net->alloc, inputs, sizeof(float))))
        mlb_error_as(L, "memory", "%s", ml_status_text(ML_NO_MEMORY));
    if (lua_isnoneornil(L, 3)) {
        mlb_read_exactly(L, 2, "the net's input", box->input, inputs);
        ml_net_forward(net, &box->single, box->input);
    } else {
        run_row(L, box, 2, 3);
    }
    const float *outputs = ml_batch_outputs(box->single);
    mlb_push_floats(L, outputs, net->outputs);
    if (!net->classes)
        return 1;
    lua_pushinteger(L, (lua_Integer)ml_class_of(net, outputs) + 1);
    return 2;
}

static void release_scorer(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_scorer_free(payload);
}

static ml_status step_scorer(void *self, size_t budget)
{
    return ml_scorer_step(self, budget);
}

static double scorer_progress(void *self, char *text, size_t size)
{
    (void)text, (void)size;
    const ml_scorer *scorer = self;
    return (double)scorer->done / (double)scorer->runs;
}

static ml_tally run_scorer(lua_State *L, const ml_net *net, const ml_examples *examples,
                           float *outputs)
{
    static const mlb_type type = {"moonlab.Scorer", sizeof(ml_scorer), 0, release_scorer, true};
    ml_scorer *scorer = mlb_new_scoped(L, &type);
    mlb_check(L, ml_scorer_start(scorer, net, examples, mlb_pool(L, 3), outputs));
    mlb_check(L, mlb_run(L, &(mlb_job){"predicting", scorer, step_scorer, scorer_progress}));
    return scorer->tally;
}

/* predict(net, examples, options) gives for each its class from 1, or else its first output.
 * With the option `outputs`, it gives all the outputs of each. */
static int predict(lua_State *L)
{
    lua_settop(L, 3);
    const ml_net *net = mlb_check_net(L, 1)->net;
    const ml_examples *examples = mlb_open_examples(L, 2, net, false);
    bool wants_all = mlb_boolean_field(L, 3, "outputs", false);
    float *outputs = mlb_scratch(L, examples->count, net->outputs * sizeof(float));
    run_scorer(L, net, examples, outputs);
    lua_createtable(L, (int)ML_MIN(examples->count, INT32_MAX), 0);
    for (size_t i = 0; i < examples->count; i++, outputs += net->outputs) {
        if (wants_all)
            mlb_push_floats(L, outputs, net->outputs);
        else if (net->classes)
            lua_pushinteger(L, (lua_Integer)ml_class_of(net, outputs) + 1);
        else
            lua_pushnumber(L, *outputs);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* judge(net, examples, options) gives the mean loss and the accuracy, or nil when no example has a
 * target. */
static int judge(lua_State *L)
{
    lua_settop(L, 3);
    const ml_net *net = mlb_check_net(L, 1)->net;
    ml_tally tally = run_scorer(L, net, mlb_open_examples(L, 2, net, true), NULL);
    lua_pushnumber(L, tally.loss / (double)ML_MAX(tally.items, 1));
    lua_pushnumber(L, (double)tally.correct / (double)ML_MAX(tally.items, 1));
    return tally.items > 0 ? 2 : 0;
}

static void release_sampler(void *payload, ml_alloc *alloc)
{
    ml_sampler_free(payload, alloc);
}

static ml_status step_sampler(void *self, size_t budget)
{
    return ml_sampler_step(self, budget);
}

static double sampler_progress(void *self, char *text, size_t size)
{
    (void)text, (void)size;
    const ml_sampler *sampler = self;
    return (double)sampler->read / (double)sampler->total;
}

/* sample(net, floats, options) gives `length` more items, and the outputs after the last item. */
static int sample(lua_State *L)
{
    static const mlb_type type = {"moonlab.Sampler", sizeof(ml_sampler), 0, release_sampler, true};
    lua_settop(L, 3);
    const ml_net *net = mlb_check_net(L, 1)->net;
    size_t floats, size = ml_shape_size(net->input);
    const float *prime = mlb_check_floats(L, 2, &floats);
    size_t given = floats / size,
           length = (size_t)mlb_integer_field(L, 3, "length", 0, INT32_MAX, 0);
    float *items = mlb_scratch(L, given + length, size * sizeof(float));
    memcpy(items, prime, given * size * sizeof(float));
    ml_sampler *sampler = mlb_new_scoped(L, &type);
    *sampler = (ml_sampler){net, items, given, given + length,
                            mlb_number_field(L, 3, "temperature", 0, INFINITY, 1)};
    if (length > 0 && net->classes)
        sampler->random = ml_random_seeded(mlb_seed(L, 3), 0);
    mlb_check(L, ml_sampler_start(sampler));
    mlb_check(L, mlb_run(L, &(mlb_job){"sampling", sampler, step_sampler, sampler_progress}));
    mlb_push_floats(L, items + given * size, length * size);
    mlb_push_floats(L, ml_batch_outputs(sampler->batch), net->outputs);
    return 2;
}

const luaL_Reg mlb_running_functions[] = {
    {"forward", forward}, {"predict", predict}, {"judge", judge}, {"sample", sample}, {0}};
