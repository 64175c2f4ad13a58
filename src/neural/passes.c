/* Sends a batch's shards through the layers, and their errors back. */
#include <string.h>

#include "core/denormals.h"
#include "core/product.h"
#include "neural/stages.h"

typedef struct {
    size_t index, workspace, rows;
} shard;

static float *part_of(const ml_batch *batch, buffer whole, shard part)
{
    return whole.floats +
           (whole.kept ? part.index : part.workspace) * batch->shard_rows * whole.size;
}

static buffer input_of(const ml_batch *batch, size_t layer)
{
    return layer > batch->first_run ? batch->stages[layer - 1].values : batch->inputs;
}

/* It fills the pass in place, since copying one that was just written would stall a tiny net. */
static void set_up_pass(const ml_batch *batch, size_t layer, shard part, ml_pass *pass)
{
    const stage *s = &batch->stages[layer];
    *pass = s->pass;
    pass->rows = part.rows;
    pass->steps = batch->run_steps;
    pass->first_step = batch->first_step;
    pass->in = part_of(batch, input_of(batch, layer), part);
    pass->out = part_of(batch, s->values, part);
    pass->out_delta = part_of(batch, s->deltas, part);
    if (layer > batch->first_trained)
        pass->in_delta = part_of(batch, s[-1].deltas, part);
    else if (batch->plan.input_slopes)
        pass->in_delta = part_of(batch, batch->input_deltas, part);
    if (pass->layer->span)
        pass->shortcut = part_of(batch, input_of(batch, layer - pass->layer->span), part);
    pass->gradient = s->gradients ? s->gradients + part.index * s->gradient_size : NULL;
    pass->scratch = (float *)pass->scratch + part.workspace * s->scratch_size;
    pass->training = batch->purpose == ML_LEARN;
    if (pass->layer->kind == &ml_dropout_layer) {
        ml_random random = ml_random_seeded(batch->noise, layer * MOST_SHARDS + part.index);
        pass->noise = (uint32_t)ml_random_bits(&random);
    }
    if (pass->state)
        pass->state += part.index * batch->shard_rows * 2 * pass->layer->units;
    if (pass->table_rows) {
        pass->symbols = pass->in;
        pass->in = s[-1].pass.weights;
        pass->in_delta =
            s[-1].gradients ? s[-1].gradients + part.index * s[-1].gradient_size : NULL;
    }
}

/* Recurrent layers activate each step themselves, and cross-entropy does so for the last layer. */
static ml_activation activation_of(const ml_batch *batch, size_t index)
{
    const ml_net *net = batch->net;
    if (net->layers[index].kind->recurs ||
        (index + 1 == net->layer_count && !batch->activates_last))
        return ML_LINEAR;
    return net->layers[index].activation;
}

static void activate(const ml_batch *batch, size_t layer, shard part, const ml_pass *pass)
{
    ml_activation activation = activation_of(batch, layer);
    size_t places = ml_places_in(pass), width = pass->layer->out.channels;
    if (activation == ML_GELU && pass->learns)
        ml_gelu(pass->out, part_of(batch, batch->stages[layer].slopes, part), places * width);
    else if (activation != ML_LINEAR)
        ml_activate(activation, pass->out, places, width);
}

static void send_through(ml_batch *batch, shard part)
{
    float *targets = batch->purpose == ML_PREDICT ? NULL : part_of(batch, batch->targets, part);
    if (batch->examples)
        batch->examples->fetch(batch->examples, batch->rows + part.index * batch->shard_rows,
                               part.rows, batch->steps, part_of(batch, batch->inputs, part),
                               targets);
    else
        memcpy(part_of(batch, batch->inputs, part),
               batch->given + part.index * batch->shard_rows * batch->inputs.size,
               part.rows * batch->run_steps * ml_shape_size(batch->net->input) * sizeof(float));
    for (size_t i = batch->first_run; i < batch->end_layer; i++) {
        ml_pass pass;
        set_up_pass(batch, i, part, &pass);
        pass.layer->kind->forward(&pass);
        activate(batch, i, part, &pass);
    }
}

static stage *last_stage(ml_batch *batch)
{
    return &batch->stages[batch->net->layer_count - 1];
}

/* The deltas at the end of a residual block also go straight back to its input. */
static void add_shortcuts(const ml_batch *batch, size_t start, shard part, float *in_delta)
{
    for (size_t end = start + 1; end < batch->net->layer_count; end++) {
        const stage *s = &batch->stages[end];
        if (s->pass.layer->span == end - start)
            ml_add_floats(in_delta, part_of(batch, s->deltas, part), part.rows * s->deltas.size);
    }
}

static void send_back(ml_batch *batch, shard part)
{
    for (size_t i = batch->net->layer_count;
         i-- > ML_MAX(batch->first_run, batch->first_trained);) {
        const stage *s = &batch->stages[i];
        ml_pass pass;
        set_up_pass(batch, i, part, &pass);
        ml_activation activation = activation_of(batch, i);
        if (activation != ML_LINEAR)
            ml_activate_backward(
                activation, activation == ML_GELU ? part_of(batch, s->slopes, part) : pass.out,
                part_of(batch, s->deltas, part), ml_places_in(&pass), pass.layer->out.channels);
        pass.layer->kind->backward(&pass);
        if (s->starts_block && pass.in_delta)
            add_shortcuts(batch, i, part, pass.in_delta);
    }
}

static void send_through_and_back(ml_batch *batch, shard part)
{
    send_through(batch, part);
    const stage *last = last_stage(batch);
    batch->tallies[part.index] =
        ml_judge(batch->net, part_of(batch, last->values, part),
                 part_of(batch, batch->targets, part), part.rows * batch->steps,
                 1 / (float)(batch->count * batch->steps), part_of(batch, last->deltas, part));
    if (batch->purpose >= ML_BACK_PROPAGATE)
        send_back(batch, part);
}

typedef struct {
    ml_batch *batch;
    void (*work)(ml_batch *batch, shard part);
} round_of_work;

static void run_shard(void *user, size_t index, int worker)
{
    const round_of_work *round = user;
    ml_batch *batch = round->batch;
    shard part = {index, workspaces(batch) == batch->shards ? index : (size_t)worker,
                  ML_MIN(batch->shard_rows, batch->count - index * batch->shard_rows)};
    unsigned mode = ml_flush_denormals();
    round->work(batch, part);
    ml_restore_denormals(mode);
}

static size_t shards_in_use(const ml_batch *batch)
{
    return (batch->count + batch->shard_rows - 1) / batch->shard_rows;
}

static void run_shards(ml_batch *batch, void (*work)(ml_batch *, shard))
{
    ml_pool_run(batch->plan.pool, shards_in_use(batch), run_shard, &(round_of_work){batch, work});
}

/* A run of all the steps through all the layers. */
static void begin_run(ml_batch *batch, size_t count, ml_purpose purpose, uint64_t noise)
{
    batch->examples = NULL;
    batch->count = count;
    batch->purpose = purpose;
    batch->noise = noise;
    batch->first_step = 0;
    batch->run_steps = batch->steps;
    batch->end_layer = batch->net->layer_count;
    batch->activates_last = true;
}

static ml_tally run_with_own_loss(ml_batch *batch)
{
    run_shards(batch, send_through);
    const stage *last = last_stage(batch);
    ml_tally tally =
        ml_judge_own(batch->net, batch->examples->loss, last->values.floats, batch->targets.floats,
                     batch->count * batch->steps, last->deltas.floats, batch->judging);
    if (batch->purpose >= ML_BACK_PROPAGATE)
        run_shards(batch, send_back);
    return tally;
}

ml_tally ml_batch_run(ml_batch *batch, const ml_examples *examples, const uint32_t *rows,
                      size_t count, ml_purpose purpose, uint64_t noise)
{
    begin_run(batch, count, purpose, noise);
    batch->examples = examples;
    batch->rows = rows;
    ml_tally total = {0};
    if (purpose == ML_PREDICT) {
        run_shards(batch, send_through);
        return total;
    }
    if (examples->loss)
        return run_with_own_loss(batch);
    batch->activates_last = batch->net->loss != ML_CROSS_ENTROPY;
    run_shards(batch, send_through_and_back);
    for (size_t i = 0; i < shards_in_use(batch); i++)
        ml_tally_add(&total, batch->tallies[i]);
    return total;
}

void ml_batch_forward(ml_batch *batch, const float *inputs, size_t count, bool training,
                      uint64_t noise)
{
    begin_run(batch, count, training ? ML_LEARN : ML_PREDICT, noise);
    batch->given = inputs;
    run_shards(batch, send_through);
}

const float *ml_net_forward(const ml_net *net, ml_batch **room, const float *inputs)
{
    if (!*room && ml_batch_new(net, (ml_batch_plan){.rows = 1}, room) != ML_OK)
        return NULL;
    ml_batch_forward(*room, inputs, 1, false, 0);
    return ml_batch_outputs(*room);
}

void ml_batch_backward(ml_batch *batch, const float *output_deltas, float *input_deltas,
                       float *gradient)
{
    buffer deltas = last_stage(batch)->deltas;
    memcpy(deltas.floats, output_deltas, batch->count * deltas.size * sizeof(float));
    run_shards(batch, send_back);
    if (input_deltas)
        memcpy(input_deltas, batch->input_deltas.floats,
               batch->count * batch->input_deltas.size * sizeof(float));
    if (gradient)
        ml_batch_whole_gradient(batch, gradient);
}

void ml_batch_read_on(ml_batch *batch, const float *inputs, size_t first, size_t count,
                      bool outputs)
{
    const ml_net *net = batch->net;
    begin_run(batch, 1, ML_PREDICT, 0);
    batch->first_step = first;
    batch->run_steps = count;
    while (!outputs && batch->end_layer > 0 && !net->layers[batch->end_layer - 1].kind->needs_steps)
        batch->end_layer--;
    batch->given = inputs;
    run_shards(batch, send_through);
}

bool ml_batch_takes_sparse(const ml_batch *batch)
{
    return batch->net->layers[0].kind == &ml_dense_layer && batch->steps == 1;
}

void ml_batch_predict_sparse(ml_batch *batch, const ml_sparse_inputs *row)
{
    begin_run(batch, 1, ML_PREDICT, 0);
    unsigned mode = ml_flush_denormals();
    for (size_t i = 0; i < batch->net->layer_count; i++) {
        ml_pass pass;
        set_up_pass(batch, i, (shard){.rows = 1}, &pass);
        if (i == 0)
            ml_dense_forward_sparse(&pass, row);
        else
            pass.layer->kind->forward(&pass);
        activate(batch, i, (shard){.rows = 1}, &pass);
    }
    ml_restore_denormals(mode);
}

const float *ml_batch_values(const ml_batch *batch, size_t layer)
{
    return batch->stages[layer].values.floats;
}

const float *ml_batch_deltas(const ml_batch *batch, size_t layer)
{
    return batch->stages[layer].deltas.floats;
}

const float *ml_batch_outputs(const ml_batch *batch)
{
    return ml_batch_values(batch, batch->net->layer_count - 1);
}

const float *ml_batch_attention(const ml_batch *batch, size_t layer)
{
    const ml_pass *pass = &batch->stages[layer].pass;
    return pass->layer->kind == &ml_attention_layer ? ml_attention_shares(pass) : NULL;
}

void ml_batch_forget(ml_batch *batch, size_t row)
{
    for (size_t i = 0; i < batch->net->layer_count; i++) {
        const ml_pass *pass = &batch->stages[i].pass;
        size_t size = 2 * pass->layer->units;
        if (pass->state)
            memset(pass->state + row * size, 0, size * sizeof(float));
    }
}

void ml_batch_gradient(const ml_batch *batch, ml_piece piece, float *out)
{
    const stage *s = &batch->stages[piece.layer];
    if (!s->gradients) {
        ml_pass pass;
        set_up_pass(batch, piece.layer, (shard){.rows = batch->count}, &pass);
        ml_dense_gradient(&pass, piece.first, piece.count, out);
        return;
    }
    size_t columns = s->pass.layer->columns, count = piece.count * columns;
    const float *part = s->gradients + piece.first * columns;
    memcpy(out, part, count * sizeof *out);
    for (size_t i = 1; i < shards_in_use(batch); i++)
        ml_add_floats(out, part + i * s->gradient_size, count);
}

void ml_batch_whole_gradient(const ml_batch *batch, float *out)
{
    for (size_t i = 0; i < batch->net->layer_count; i++) {
        const ml_layer *layer = &batch->net->layers[i];
        if (layer->weight_count)
            ml_batch_gradient(batch, (ml_piece){i, 0, layer->weight_count / layer->columns},
                              out + layer->first_weight);
    }
}
