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

/* The job for one sequence, but for its scratch. Only a tracked result keeps its shares. */
static ml_attention attention_of(const ml_tensor *result, size_t sequence)
{
    int position = result->shape.axes - 2;
    size_t width = ml_last_size(&result->shape), heads = result->settings.attention.heads;
    size_t queries = result->shape.sizes[position];
    size_t keys = ml_input_of(result, 1)->shape.sizes[position];
    float *shares = result->kept;
    return (ml_attention){.queries = queries,
                          .keys = keys,
                          .heads = heads,
                          .head_size = width / heads,
                          .causal = result->settings.attention.causal,
                          .query = ml_input_of(result, 0)->values + sequence * queries * width,
                          .key = ml_input_of(result, 1)->values + sequence * keys * width,
                          .value = ml_input_of(result, 2)->values + sequence * keys * width,
                          .step = width,
                          .shares = shares ? shares + sequence * heads * keys * queries : NULL};
}

static size_t count_sequences(const ml_tensor *result)
{
    return ml_count_between(&result->shape, 0, result->shape.axes - 2);
}

/* Each worker has a room: some spare floats, and then the kernel's scratch. */
typedef struct {
    const float *gradient;
    size_t spare, size;
    float *rooms;
} attending;

static ml_status share_sequences(const ml_tensor *result, attending work,
                                 void (*run)(const ml_part *part))
{
    ml_attention job = attention_of(result, 0);
    size_t sequences = count_sequences(result);
    size_t parts = ML_MIN(ml_parts_for(2 * (uint64_t)result->count * job.keys), sequences);
    size_t workers = parts > 1 ? (size_t)ml_pool_threads(result->tape->pool) : 1;
    work.size = work.spare + ml_attention_scratch(&job);
    work.rooms = ml_malloc(result->tape->alloc, work.size, workers * sizeof(float));
    if (!work.rooms)
        return ML_NO_MEMORY;
    ml_share(result, &work, sequences, parts, run);
    ml_free_for(result, work.rooms);
    return ML_OK;
}

static void attend_to_sequences(const ml_part *part)
{
    const attending *work = part->job;
    float *room = work->rooms + (size_t)part->worker * work->size;
    for (size_t sequence = part->first; sequence < part->first + part->count; sequence++) {
        ml_attention job = attention_of(part->result, sequence);
        job.shares = job.shares ? job.shares : room;
        job.scratch = room + work->spare;
        ml_attend(&job, part->result->values + sequence * job.queries * job.step);
    }
}

static ml_status attend(ml_tensor *result)
{
    ml_attention job = attention_of(result, 0);
    size_t shares = job.heads * job.keys * job.queries;
    if (result->tracked) {
        result->kept = ml_floats_for(result, count_sequences(result) * shares);
        if (!result->kept)
            return ML_NO_MEMORY;
    }
    return share_sequences(result, (attending){.spare = result->tracked ? 0 : shares},
                           attend_to_sequences);
}

static void pass_back_sequences(const ml_part *part)
{
    const attending *work = part->job;
    float *room = work->rooms + (size_t)part->worker * work->size;
    for (size_t sequence = part->first; sequence < part->first + part->count; sequence++) {
        ml_attention job = attention_of(part->result, sequence);
        float *deltas[3];
        for (size_t i = 0; i < 3; i++) {
            float *wanted = part->result->inputs[i].gradient;
            size_t first = sequence * (i == 0 ? job.queries : job.keys) * job.step;
            deltas[i] = wanted ? wanted + first : room + i * (work->spare / 3);
        }
        job.scratch = room + work->spare;
        ml_attend_backward(&job, work->gradient + sequence * job.queries * job.step, deltas[0],
                           deltas[1], deltas[2]);
    }
}

/* The kernel gives all three gradients, so there is room for those that are not wanted. */
static ml_status attend_back(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    ml_attention job = attention_of(result, 0);
    size_t longest = ML_MAX(job.queries, job.keys) * job.step;
    return share_sequences(result, (attending){gradient, 3 * longest}, pass_back_sequences);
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
