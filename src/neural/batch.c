#include "neural/batch.h"

#include <string.h>

#include "core/denormals.h"
#include "core/product.h"
#include "neural/layer.h"

enum { MOST_SHARDS = 16, LEAST_SHARED_WORK = 100000, MOST_FLOATS = INT32_MAX };

/* Room for `size` floats a row. Unless it is kept, each thread reuses one shard's worth. */
typedef struct {
    float *floats;
    size_t size;
    bool kept;
} buffer;

typedef struct {
    buffer values, deltas; /* that the layer gives, and their slopes */
    ml_pass pass;          /* what is the same for every shard */
    size_t scratch_size;
    float *transposed;
    float *gradients; /* one for each shard; NULL when it is worked out for the whole batch */
    size_t gradient_size;
} stage;

struct ml_batch {
    const ml_net *net;
    ml_alloc *alloc;
    ml_batch_plan plan;
    size_t steps, shard_rows, shards;
    size_t first_run;     /* 1 when a recurrent layer reads the embedding's table itself */
    size_t first_trained; /* errors go no further back */
    buffer inputs, targets;
    float *block;
    /* The run under way. */
    const ml_examples *examples;
    const uint32_t *rows;
    size_t count;
    ml_purpose purpose;
    uint64_t noise;
    ml_tally tallies[MOST_SHARDS];
    stage stages[];
};

/* A shard has few rows for each weight of a dense layer, so its gradient would be mostly traffic.
 */
static bool waits_for_batch(const ml_batch *batch, size_t layer)
{
    return layer < batch->net->layer_count && batch->net->layers[layer].kind == &ml_dense_layer &&
           batch->steps == 1 && batch->plan.learns;
}

/* Two shards as soon as they pay; more only while each still reuses the weights that it reads.
 * So a dense net with a batch of 128 keeps two threads busy on its way through, and no more. */
static void choose_shards(ml_batch *batch)
{
    double work = 0, sliding = 0; /* products for one row */
    for (size_t i = 0; i < batch->net->layer_count; i++) {
        const ml_layer *layer = &batch->net->layers[i];
        size_t uses = layer->kind->recurs ? layer->in.height : layer->out.height * layer->out.width;
        double products = (double)layer->weight_count * (double)uses * (double)batch->steps;
        work += layer->kind->looks_up ? 0 : products;
        sliding += layer->kind == &ml_conv_layer ? products : 0;
    }
    size_t rows = batch->plan.rows, shards = 1;
    bool images = sliding > work / 2;
    size_t fewest = images ? 1 : 4, ample = images ? 4 : batch->steps > 1 ? 16 : 64;
    while (shards < MOST_SHARDS &&
           rows >= 2 * shards *
                       (shards == 1 ? fewest
                        : images    ? ample
                                    : ample * shards / 2) &&
           work * (double)rows >= 2.0 * (double)shards * LEAST_SHARED_WORK)
        shards *= 2;
    batch->shard_rows = (rows + shards - 1) / shards;
    batch->shards = (rows + batch->shard_rows - 1) / batch->shard_rows;
    if (work * (double)rows < 2.0 * LEAST_SHARED_WORK)
        batch->plan.pool = NULL;
}

/* With fewer shards than threads, each shard has room of its own. */
static size_t seats(const ml_batch *batch)
{
    return ML_MIN(batch->shards, (size_t)ml_pool_threads(batch->plan.pool));
}

static buffer carve_buffer(const ml_batch *batch, ml_carver *carver, size_t size, bool kept)
{
    size *= batch->steps;
    size_t rows = batch->shard_rows * (kept ? batch->shards : seats(batch));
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
    s->pass = (ml_pass){.layer = layer,
                        .steps = batch->steps,
                        .weights = net->weights + layer->first_weight,
                        .most_rows = batch->shard_rows,
                        .table_rows = index == 1 && batch->first_run ? layer[-1].symbols : 0};
    s->scratch_size = kind->scratch_size ? kind->scratch_size(&s->pass) : 0;
    s->pass.scratch = ml_carve(carver, seats(batch) * s->scratch_size);
    if (batch->plan.steps && layer->kind->recurs)
        s->pass.state = ml_carve(carver, batch->plan.rows * 2 * layer->units);
    if (learns && layer->depth && (index > batch->first_trained || layer->kind->recurs))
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
    batch->targets = carve_buffer(batch, &carver, ml_net_target_size(net), false);
    for (size_t i = 0; i < net->layer_count; i++)
        carve_stage(batch, &carver, i);
    return carver.used;
}

/* With fewer symbols than steps, projecting the table costs less than projecting each step.
 * A lone example is spared this, so that every layer's values can be looked at. */
static bool reads_table(const ml_batch *batch)
{
    const ml_layer *first = batch->net->layers;
    return batch->net->layer_count > 1 && first->kind->looks_up && first[1].kind->recurs &&
           (batch->plan.rows > 1 || batch->plan.steps) &&
           first->symbols < batch->shard_rows * batch->steps * first->out.height;
}

static ml_status build(ml_batch *batch)
{
    const ml_net *net = batch->net;
    choose_shards(batch);
    batch->first_run = reads_table(batch);
    while (batch->first_trained < net->layer_count &&
           !net->layers[batch->first_trained].weight_count)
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
        for (size_t seat = 0; kind->prepare && seat < seats(batch); seat++) {
            kind->prepare(&pass);
            pass.scratch = (float *)pass.scratch + batch->stages[i].scratch_size;
        }
        ml_batch_refresh(batch, (ml_piece){i, 0, net->layers[i].depth});
    }
    return ML_OK;
}

ml_status ml_batch_new(const ml_net *net, ml_batch_plan plan, ml_batch **out)
{
    size_t steps = ML_MAX(plan.steps, 1);
    if (plan.rows < 1)
        return ML_INVALID;
    size_t widest = ml_shape_size(net->input);
    for (size_t i = 0; i < net->layer_count; i++)
        widest = ML_MAX(widest, ml_shape_size(net->layers[i].out));
    /* Below this, no size that is worked out from them can overflow. */
    if ((double)plan.rows * (double)steps * (double)widest > MOST_FLOATS)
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

typedef struct {
    size_t index, seat, rows;
} shard;

static float *part_of(const ml_batch *batch, buffer whole, shard part)
{
    return whole.floats + (whole.kept ? part.index : part.seat) * batch->shard_rows * whole.size;
}

static ml_pass pass_of(const ml_batch *batch, size_t layer, shard part)
{
    const stage *s = &batch->stages[layer];
    ml_pass pass = s->pass;
    pass.rows = part.rows;
    pass.in = part_of(batch, layer > batch->first_run ? s[-1].values : batch->inputs, part);
    pass.out = part_of(batch, s->values, part);
    pass.out_delta = part_of(batch, s->deltas, part);
    pass.in_delta = layer > batch->first_trained ? part_of(batch, s[-1].deltas, part) : NULL;
    pass.gradient = s->gradients ? s->gradients + part.index * s->gradient_size : NULL;
    pass.scratch = (float *)pass.scratch + part.seat * s->scratch_size;
    pass.training = batch->purpose == ML_LEARN;
    if (pass.layer->kind == &ml_dropout_layer) {
        ml_random random = ml_random_seeded(batch->noise, layer * MOST_SHARDS + part.index);
        pass.noise = (uint32_t)ml_random_bits(&random);
    }
    if (pass.state)
        pass.state += part.index * batch->shard_rows * 2 * pass.layer->units;
    if (pass.table_rows) {
        pass.symbols = pass.in;
        pass.in = s[-1].pass.weights;
        pass.in_delta = s[-1].gradients ? s[-1].gradients + part.index * s[-1].gradient_size : NULL;
    }
    return pass;
}

/* Recurrent layers activate each step themselves, and cross-entropy does so for the last layer. */
static ml_activation activation_of(const ml_batch *batch, size_t index)
{
    const ml_net *net = batch->net;
    bool judged = index + 1 == net->layer_count && batch->purpose != ML_PREDICT;
    if (net->layers[index].kind->recurs || (judged && net->loss == ML_CROSS_ENTROPY))
        return ML_LINEAR;
    return net->layers[index].activation;
}

static size_t places_in(const ml_pass *pass)
{
    return pass->rows * pass->steps * pass->layer->out.height * pass->layer->out.width;
}

static void send_through(ml_batch *batch, shard part)
{
    const ml_net *net = batch->net;
    float *targets = batch->purpose == ML_PREDICT ? NULL : part_of(batch, batch->targets, part);
    batch->examples->fetch(batch->examples, batch->rows + part.index * batch->shard_rows, part.rows,
                           batch->steps, part_of(batch, batch->inputs, part), targets);
    for (size_t i = batch->first_run; i < net->layer_count; i++) {
        ml_pass pass = pass_of(batch, i, part);
        pass.layer->kind->forward(&pass);
        ml_activate(activation_of(batch, i), pass.out, places_in(&pass), pass.layer->out.channels);
    }
    const stage *last = &batch->stages[net->layer_count - 1];
    if (targets)
        batch->tallies[part.index] =
            ml_judge(net, part_of(batch, last->values, part), targets, part.rows * batch->steps,
                     1 / (float)(batch->count * batch->steps), part_of(batch, last->deltas, part));
}

static void send_back(const ml_batch *batch, shard part)
{
    for (size_t i = batch->net->layer_count;
         i-- > ML_MAX(batch->first_run, batch->first_trained);) {
        ml_pass pass = pass_of(batch, i, part);
        ml_activate_backward(activation_of(batch, i), pass.out,
                             part_of(batch, batch->stages[i].deltas, part), places_in(&pass),
                             pass.layer->out.channels);
        pass.layer->kind->backward(&pass);
    }
}

static void run_shard(void *user, size_t index, int worker)
{
    ml_batch *batch = user;
    shard part = {index, seats(batch) == batch->shards ? index : (size_t)worker,
                  ML_MIN(batch->shard_rows, batch->count - index * batch->shard_rows)};
    unsigned mode = ml_flush_denormals();
    send_through(batch, part);
    if (batch->purpose >= ML_BLAME)
        send_back(batch, part);
    ml_restore_denormals(mode);
}

static size_t shards_in_use(const ml_batch *batch)
{
    return (batch->count + batch->shard_rows - 1) / batch->shard_rows;
}

ml_tally ml_batch_run(ml_batch *batch, const ml_examples *examples, const uint32_t *rows,
                      size_t count, ml_purpose purpose, uint64_t noise)
{
    batch->examples = examples;
    batch->rows = rows;
    batch->count = count;
    batch->purpose = purpose;
    batch->noise = noise;
    size_t shards = shards_in_use(batch);
    ml_pool_run(batch->plan.pool, shards, run_shard, batch);
    ml_tally total = {0};
    for (size_t i = 0; purpose != ML_PREDICT && i < shards; i++)
        ml_tally_add(&total, batch->tallies[i]);
    return total;
}

bool ml_batch_takes_sparse(const ml_batch *batch)
{
    return batch->net->layers[0].kind == &ml_dense_layer && batch->steps == 1;
}

void ml_batch_predict_sparse(ml_batch *batch, const ml_sparse_inputs *row)
{
    batch->count = 1;
    batch->purpose = ML_PREDICT;
    unsigned mode = ml_flush_denormals();
    for (size_t i = 0; i < batch->net->layer_count; i++) {
        ml_pass pass = pass_of(batch, i, (shard){.rows = 1});
        if (i == 0)
            ml_dense_forward_sparse(&pass, row);
        else
            pass.layer->kind->forward(&pass);
        ml_activate(activation_of(batch, i), pass.out, places_in(&pass), pass.layer->out.channels);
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
        ml_pass pass = pass_of(batch, piece.layer, (shard){.rows = batch->count});
        ml_dense_gradient(&pass, piece.first, piece.count, out);
        return;
    }
    size_t columns = s->pass.layer->columns, count = piece.count * columns;
    const float *part = s->gradients + piece.first * columns;
    memcpy(out, part, count * sizeof *out);
    for (size_t i = 1; i < shards_in_use(batch); i++)
        ml_add_floats(out, part + i * s->gradient_size, count);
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

void ml_batch_free(ml_batch *batch)
{
    if (!batch)
        return;
    ml_free(batch->alloc, batch->block);
    ml_free(batch->alloc, batch);
}
