#include "neural/batch.h"

#include "core/product.h"
#include "neural/stages.h"

enum { LEAST_SHARED_WORK = 100000, MOST_FLOATS = INT32_MAX };

/* A dense layer's gradient is worked out once, for the whole batch. A shard has so few rows for
 * each weight that a gradient of its own would cost more to store and add up than to compute. */
static bool waits_for_batch(const ml_batch *batch, size_t layer)
{
    return layer < batch->net->layer_count && batch->net->layers[layer].kind == &ml_dense_layer &&
           batch->steps == 1 && batch->plan.learns;
}

/* The rows that each shard must keep, for these shards to be cut in two. */
static size_t fewest_rows(const ml_batch *batch, size_t shards, bool reuses_weights)
{
    if (shards == 1)
        return reuses_weights ? 1 : 4;
    if (reuses_weights)
        return 4;
    return (batch->steps > 1 ? 8 : 32) * shards;
}

/* Two shards as soon as they pay; more only while each still reuses the weights that it reads.
 * So a dense net with a batch of 128 keeps two threads busy on its way through, and no more. */
static void choose_shards(ml_batch *batch)
{
    bool attends = false;
    double work = 0, sliding = 0; /* products for one row */
    for (size_t i = 0; i < batch->net->layer_count; i++) {
        const ml_layer *layer = &batch->net->layers[i];
        size_t uses = layer->kind->recurs ? layer->in.height : layer->out.height * layer->out.width;
        double products = (double)layer->weight_count * (double)uses * (double)batch->steps;
        attends |= layer->kind == &ml_attention_layer;
        work += layer->kind->lacks_biases ? 0 : products;
        sliding += layer->kind == &ml_conv_layer ? products : 0;
    }
    size_t rows = batch->plan.rows, shards = 1;
    /* One image, or one sequence under attention, already uses each weight many times. */
    bool reuses = sliding > work / 2 || attends;
    while (shards < MOST_SHARDS && rows >= 2 * shards * fewest_rows(batch, shards, reuses) &&
           work * (double)rows >= 2.0 * (double)shards * LEAST_SHARED_WORK)
        shards *= 2;
    batch->shard_rows = (rows + shards - 1) / shards;
    batch->shards = (rows + batch->shard_rows - 1) / batch->shard_rows;
    if (work * (double)rows < 2.0 * LEAST_SHARED_WORK)
        batch->plan.pool = NULL;
}

static buffer carve_buffer(const ml_batch *batch, ml_carver *carver, size_t size, bool kept)
{
    size *= batch->steps;
    size_t rows = batch->shard_rows * (kept ? batch->shards : workspaces(batch));
    return (buffer){ml_carve(carver, rows * size), size, kept};
}

static void carve_stage(ml_batch *batch, ml_carver *carver, size_t index)
{
    const ml_net *net = batch->net;
    const ml_layer *layer = &net->layers[index];
    const ml_layer_kind *kind = layer->kind;
    stage *s = &batch->stages[index];
    bool last = index + 1 == net->layer_count, learns = batch->plan.learns;
    size_t size = index < batch->first_run ? 0 : ml_shape_size(layer->out);
    s->values = carve_buffer(batch, carver, size, last || waits_for_batch(batch, index + 1));
    s->deltas =
        carve_buffer(batch, carver, learns || last ? size : 0, waits_for_batch(batch, index));
    s->slopes =
        carve_buffer(batch, carver, learns && layer->activation == ML_GELU ? size : 0, false);
    batch->stages[index - layer->span].starts_block |= layer->span > 0;
    s->pass = (ml_pass){.layer = layer,
                        .steps = batch->steps,
                        .weights = net->weights + layer->first_weight,
                        .most_rows = batch->shard_rows,
                        .most_steps = batch->steps,
                        .learns = learns,
                        .table_rows = index == 1 && batch->first_run ? layer[-1].symbols : 0};
    s->scratch_size = kind->scratch_size ? kind->scratch_size(&s->pass) : 0;
    s->pass.scratch = ml_carve(carver, workspaces(batch) * s->scratch_size);
    if (batch->plan.steps && layer->kind->recurs)
        s->pass.state = ml_carve(carver, batch->plan.rows * 2 * layer->units);
    /* Recurrence and attention also send errors back within themselves. */
    bool passes_back =
        index > batch->first_trained || batch->plan.input_slopes || kind->needs_steps;
    if (learns && layer->depth && passes_back && !kind->lacks_biases)
        s->pass.transposed = s->transposed = ml_carve(carver, layer->depth * layer->columns);
    s->gradient_size = (layer->weight_count + 15) / 16 * 16;
    if (learns && !waits_for_batch(batch, index))
        s->gradients = ml_carve(carver, batch->shards * s->gradient_size);
}

static size_t carve_all(ml_batch *batch)
{
    const ml_net *net = batch->net;
    ml_carver carver = {batch->block, !batch->block};
    batch->inputs =
        carve_buffer(batch, &carver, ml_shape_size(net->input), waits_for_batch(batch, 0));
    batch->targets = carve_buffer(batch, &carver, ml_net_target_size(net), batch->plan.halves);
    batch->input_deltas = carve_buffer(
        batch, &carver, batch->plan.input_slopes ? ml_shape_size(net->input) : 0, true);
    batch->judging =
        carve_buffer(batch, &carver, batch->plan.halves ? 2 * net->outputs : 0, true).floats;
    for (size_t i = 0; i < net->layer_count; i++)
        carve_stage(batch, &carver, i);
    return carver.used;
}

/* With fewer symbols than steps, projecting the table costs less than projecting each step.
 * A lone example is spared this, so that every layer's values can be looked at. */
static bool reads_table(const ml_batch *batch)
{
    const ml_layer *first = batch->net->layers;
    for (size_t i = 0; i < batch->net->layer_count; i++)
        if (first[i].span && i - first[i].span <= 1)
            return false; /* a residual block needs the embedding's values */
    return batch->net->layer_count > 1 && first->kind->looks_up && first[1].kind->recurs &&
           (batch->plan.rows > 1 || batch->plan.steps) &&
           first->symbols < batch->shard_rows * batch->steps * first->out.height;
}

static bool needs_errors(const ml_batch *batch, size_t layer)
{
    bool frozen = batch->plan.frozen && batch->plan.frozen[layer];
    return batch->plan.input_slopes || (batch->net->layers[layer].weight_count && !frozen);
}

static ml_status build(ml_batch *batch)
{
    const ml_net *net = batch->net;
    choose_shards(batch);
    batch->first_run = reads_table(batch);
    while (batch->first_trained < net->layer_count && !needs_errors(batch, batch->first_trained))
        batch->first_trained++;
    size_t floats = carve_all(batch);
    /* Offsets are 32 bits. */
    if (floats > MOST_FLOATS ||
        !(batch->block = ml_calloc_aligned(net->alloc, floats, sizeof(float))))
        return ML_NO_MEMORY;
    carve_all(batch);
    for (size_t i = 0; i < net->layer_count; i++) {
        const ml_layer_kind *kind = net->layers[i].kind;
        ml_pass pass = batch->stages[i].pass;
        for (size_t workspace = 0; kind->prepare && workspace < workspaces(batch); workspace++) {
            kind->prepare(&pass);
            pass.scratch = (float *)pass.scratch + batch->stages[i].scratch_size;
        }
    }
    ml_batch_refresh_all(batch);
    return ML_OK;
}

/* The most floats that any one part of the room holds for one step of one row. */
static double widest_part(const ml_net *net, size_t steps)
{
    double widest = (double)ml_shape_size(net->input);
    for (const ml_layer *layer = net->layers; layer < net->layers + net->layer_count; layer++) {
        double size = (double)ml_shape_size(layer->out), places = (double)ml_places(layer->out);
        if (layer->kind == &ml_attention_layer)
            size = ML_MAX(3 * size, (double)layer->heads * places * places * (double)steps);
        widest = ML_MAX(widest, size);
    }
    return widest;
}

ml_status ml_batch_new(const ml_net *net, ml_batch_plan plan, ml_batch **out)
{
    size_t steps = ML_MAX(plan.steps, 1);
    if (plan.rows < 1)
        return ML_INVALID;
    /* Below this, no size that is worked out from them can overflow. */
    if ((double)plan.rows * (double)steps * widest_part(net, steps) > MOST_FLOATS)
        return ML_NO_MEMORY;
    ml_batch *batch = ml_calloc(net->alloc, 1, sizeof *batch + net->layer_count * sizeof(stage));
    if (!batch)
        return ML_NO_MEMORY;
    *batch = (ml_batch){.net = net, .alloc = net->alloc, .plan = plan, .steps = steps};
    ml_status status = build(batch);
    if (status == ML_OK)
        *out = batch;
    else
        ml_batch_free(batch);
    return status;
}

ml_batch_plan ml_batch_plan_of(const ml_batch *batch)
{
    return batch->plan;
}

void ml_batch_refresh(ml_batch *batch, ml_piece piece)
{
    const stage *s = &batch->stages[piece.layer];
    size_t depth = s->pass.layer->depth, columns = s->pass.layer->columns;
    if (s->transposed && piece.first < depth)
        ml_transpose(s->pass.weights + piece.first * columns,
                     ML_MIN(piece.count, depth - piece.first), columns, s->transposed + piece.first,
                     depth);
}

void ml_batch_refresh_all(ml_batch *batch)
{
    for (size_t i = 0; i < batch->net->layer_count; i++)
        ml_batch_refresh(batch, (ml_piece){i, 0, batch->net->layers[i].depth});
}

void ml_batch_free(ml_batch *batch)
{
    if (!batch)
        return;
    ml_free(batch->alloc, batch->block);
    ml_free(batch->alloc, batch);
}
