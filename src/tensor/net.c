#include "tensor/net.h"

#include <string.h>

#include "neural/batch.h"

typedef struct {
    ml_net *net;
    ml_batch *batch;
    uint64_t edits;
    bool is_spent; /* the way back has used up what the way forward left */
} net_run;

static void free_run(void *kept)
{
    net_run *run = kept;
    ml_net *net = run->net;
    ml_batch_free(run->batch);
    ml_free(net->alloc, run);
    ml_net_free(net);
}

static size_t count_rows(const ml_tensor *result)
{
    return ml_input_of(result, 0)->count / ml_shape_size(result->settings.net.net->input);
}

/* An example is a flat row, or has the net's own axes. Any others with as many numbers would be
 * read in the wrong order. */
static bool is_example(const ml_tensor_shape *shape, int first, ml_shape input)
{
    const uint32_t *sizes = shape->sizes + first;
    int axes = shape->axes - first;
    if (axes < 1 || ml_count_between(shape, first, shape->axes) != ml_shape_size(input))
        return false;
    if (axes == 2)
        return sizes[0] == input.height && (input.width == 1 || input.channels == 1);
    return axes == 1 || (axes == 3 && sizes[0] == input.height && sizes[1] == input.width);
}

static ml_status shape(ml_tensor *result, ml_error *error)
{
    const ml_net *net = result->settings.net.net;
    const ml_tensor_shape *given = &ml_input_of(result, 0)->shape;
    ml_shape input = net->input;
    if (is_example(given, 1, input))
        result->shape = (ml_tensor_shape){2, {given->sizes[0], (uint32_t)net->outputs}};
    else if (is_example(given, 0, input))
        result->shape = (ml_tensor_shape){1, {(uint32_t)net->outputs}};
    else if (input.height * input.width == 1)
        return ml_fail(error, ML_INVALID, "the net takes the shape {rows, %zu}, got %s.",
                       input.channels, ML_SHAPE_TEXT(given));
    else
        return ml_fail(error, ML_INVALID, "the net takes the shape {rows, %zu, %zu, %zu}, got %s.",
                       input.height, input.width, input.channels, ML_SHAPE_TEXT(given));
    return ML_OK;
}

static void send_through(const ml_tensor *result, net_run *run)
{
    ml_batch_forward(run->batch, ml_input_of(result, 0)->values, count_rows(result),
                     result->settings.net.training, result->settings.net.noise);
}

static ml_status forward(ml_tensor *result)
{
    ml_net *net = result->settings.net.net;
    net_run *run = result->kept = ml_malloc(net->alloc, 1, sizeof *run);
    if (!run)
        return ML_NO_MEMORY;
    *run = (net_run){ml_net_retain(net), .edits = net->edits};
    ml_batch_plan plan = {.rows = count_rows(result),
                          .learns = result->tracked,
                          .pool = result->tape->pool,
                          .halves = result->tracked,
                          .input_slopes = result->tracked && ml_input_of(result, 0)->tracked};
    ML_TRY(ml_batch_new(net, plan, &run->batch));
    send_through(result, run);
    memcpy(result->values, ml_batch_outputs(run->batch), result->count * sizeof(float));
    return ML_OK;
}

static ml_status backward(const ml_tensor *result, const float *gradient, ml_error *error)
{
    net_run *run = result->kept;
    if (run->edits != run->net->edits)
        return ml_fail(error, ML_INVALID,
                       "a net's weights have changed since this was computed. Compute it again.");
    float *whole = ml_floats_for(result, run->net->weight_count + 1);
    if (!whole)
        return ML_NO_MEMORY;
    if (run->is_spent)
        send_through(result, run);
    run->is_spent = true;
    ml_batch_backward(run->batch, gradient, result->inputs[0].gradient, whole);
    for (size_t i = 1; i < result->input_count; i++) {
        const ml_input *part = &result->inputs[i];
        if (part->gradient)
            memcpy(part->gradient, whole + (part->tensor->values - run->net->weights),
                   part->tensor->count * sizeof *whole);
    }
    ml_free_for(result, whole);
    return ML_OK;
}

const ml_operation ml_net_operation = {"forward", shape, forward, backward, .free_kept = free_run};

static void give_back(void *net)
{
    ml_net_free(net);
}

static void note_change(void *net)
{
    ((ml_net *)net)->edits++;
}

ml_lender ml_net_lender(ml_net *net)
{
    return (ml_lender){net, give_back, note_change};
}
