/* Layer normalisation, attention and dropout, by the kernels of the nets. */
#include "neural/kernels/attention.h"
#include "neural/kernels/dropout.h"
#include "neural/kernels/normalisation.h"
#include "tensor/tensor.h"

static ml_status shape_normalisation(ml_tensor *result, ml_error *error)
{
    result->shape = ml_input_of(result, 0)->shape;
    size_t width = ml_last_size(&result->shape);
    for (size_t i = 1; i < result->input_count; i++) {
        const ml_tensor *given = ml_input_of(result, i);
        if (!ml_is_row_of(given, width))
            return ml_fail(error, ML_INVALID, "the shape %s needs %s of the shape {%zu}, got %s.",
                           ML_SHAPE_TEXT(&result->shape), i == 1 ? "gains" : "biases", width,
                           ML_SHAPE_TEXT(&given->shape));
    }
    return ML_OK;
}

static ml_normalisation normalisation_of(const ml_tensor *result)
{
    size_t width = ml_last_size(&result->shape);
    return (ml_normalisation){.rows = result->count / width,
                              .width = width,
                              .in = ml_input_of(result, 0)->values,
                              .gains = ml_optional_values(result, 1),
                              .biases = ml_optional_values(result, 2),
                              .moments = result->kept};
}

static ml_status normalise(ml_tensor *result)
{
    result->kept = ml_floats_for(result, 2 * (result->count / ml_last_size(&result->shape)));
    if (!result->kept)
        return ML_NO_MEMORY;
    ml_normalisation job = normalisation_of(result);
    ml_normalise(&job, result->values);
    return ML_OK;
}

static ml_status normalise_back(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    ml_normalisation job = normalisation_of(result);
    ml_normalise_backward(&job, gradient, result->inputs[0].gradient,
                          ml_optional_gradient(result, 1), ml_optional_gradient(result, 2));
    return ML_OK;
}

static ml_status shape_attention(ml_tensor *result, ml_error *error)
{
    const ml_tensor_shape *query = &ml_input_of(result, 0)->shape;
    const ml_tensor_shape *key = &ml_input_of(result, 1)->shape;
    const ml_tensor_shape *value = &ml_input_of(result, 2)->shape;
    int position = query->axes - 2;
    ml_tensor_shape expected = *query;
    if (position >= 0)
        expected.sizes[position] = key->sizes[position];
    if (position < 0 || !ml_same_shape(key, &expected) || !ml_same_shape(value, &expected))
        return ml_fail(
            error, ML_INVALID,
            "the queries have the shape %s, the keys %s and the values %s.\nEach must be "
            "{..., positions, width}. Only the queries' positions may differ.",
            ML_SHAPE_TEXT(query), ML_SHAPE_TEXT(key), ML_SHAPE_TEXT(value));
    unsigned heads = result->settings.attention.heads;
    if (ml_last_size(query) % heads != 0)
        return ml_fail(error, ML_INVALID, "%u heads cannot share the width of the shape %s evenly.",
                       heads, ML_SHAPE_TEXT(query));
    if (result->settings.attention.causal && query->sizes[position] > key->sizes[position])
        return ml_fail(
            error, ML_INVALID,
            "causal attention needs a key for each query, but the queries have the shape "
            "%s and the keys %s.",
            ML_SHAPE_TEXT(query), ML_SHAPE_TEXT(key));
    ml_tensor_shape shares = *query;
    shares.sizes[position + 1] = key->sizes[position];
    size_t count = 0;
    if (ml_count_numbers(&shares, &count, NULL) != ML_OK || count > ML_MOST_NUMBERS / heads)
        return ml_fail(error, ML_LIMIT, "the shapes %s and %s make more than %d pairs.",
                       ML_SHAPE_TEXT(query), ML_SHAPE_TEXT(key), ML_MOST_NUMBERS);
    result->shape = *query;
    return ML_OK;
}

/* The job for one sequence, but for its scratch. Only a tracked result keeps the shares of all. */
static ml_attention attention_of(const ml_tensor *result, size_t sequence)
{
    int position = result->shape.axes - 2;
    size_t width = ml_last_size(&result->shape), heads = result->settings.attention.heads;
    size_t queries = result->shape.sizes[position];
    size_t keys = ml_input_of(result, 1)->shape.sizes[position];
    float *shares = result->kept;
    if (shares && result->tracked)
        shares += sequence * heads * keys * queries;
    return (ml_attention){.queries = queries,
                          .keys = keys,
                          .heads = heads,
                          .head_size = width / heads,
                          .causal = result->settings.attention.causal,
                          .query = ml_input_of(result, 0)->values + sequence * queries * width,
                          .key = ml_input_of(result, 1)->values + sequence * keys * width,
                          .value = ml_input_of(result, 2)->values + sequence * keys * width,
                          .step = width,
                          .shares = shares};
}

static ml_status attend(ml_tensor *result)
{
    ml_attention job = attention_of(result, 0);
    size_t sequences = ml_count_between(&result->shape, 0, result->shape.axes - 2);
    size_t shares = (result->tracked ? sequences : 1) * job.heads * job.keys * job.queries;
    result->kept = ml_floats_for(result, shares);
    float *scratch = result->kept ? ml_floats_for(result, ml_attention_scratch(&job)) : NULL;
    if (!scratch)
        return ML_NO_MEMORY;
    for (size_t sequence = 0; sequence < sequences; sequence++) {
        job = attention_of(result, sequence);
        job.scratch = scratch;
        ml_attend(&job, result->values + sequence * job.queries * job.step);
    }
    ml_free_for(result, scratch);
    return ML_OK;
}

static ml_status attend_back(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    ml_attention job = attention_of(result, 0);
    size_t sequences = ml_count_between(&result->shape, 0, result->shape.axes - 2);
    /* The kernel gives all three gradients, so there is room for those that are not wanted. */
    size_t longest = ML_MAX(job.queries, job.keys) * job.step;
    float *spare = ml_floats_for(result, 3 * longest + ml_attention_scratch(&job));
    if (!spare)
        return ML_NO_MEMORY;
    for (size_t sequence = 0; sequence < sequences; sequence++) {
        float *deltas[3];
        for (size_t i = 0; i < 3; i++) {
            const ml_input *input = &result->inputs[i];
            size_t first = sequence * (input->tensor->count / sequences);
            deltas[i] = input->gradient ? input->gradient + first : spare + i * longest;
        }
        job = attention_of(result, sequence);
        job.scratch = spare + 3 * longest;
        ml_attend_backward(&job, gradient + sequence * job.queries * job.step, deltas[0], deltas[1],
                           deltas[2]);
    }
    ml_free_for(result, spare);
    return ML_OK;
}

static ml_status drop(ml_tensor *result)
{
    ml_drop(ml_input_of(result, 0)->values, result->values, result->count,
            result->settings.dropout.rate, result->settings.dropout.noise);
    return ML_OK;
}

static ml_status drop_back(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    ml_drop(gradient, result->inputs[0].gradient, result->count, result->settings.dropout.rate,
            result->settings.dropout.noise);
    return ML_OK;
}

const ml_operation ml_layers[] = {
    {"layer_norm", shape_normalisation, normalise, normalise_back},
    {"attention", shape_attention, attend, attend_back},
    {"dropout", ml_shape_as_input, drop, drop_back},
    {0},
};
