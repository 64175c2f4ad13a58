#include "neural/update.h"

#include "core/denormals.h"
#include "neural/layer.h"

/* A piece's gradient is used while it is still in the cache. Its rows suit both the product's
 * tiles and the transposition's. */
enum { PIECE_FLOATS = 12288, PIECE_ROWS = 24, MANY_DELTAS = 3 << 14, MOST_ROW_GROUPS = 11 };

typedef struct {
    ml_piece piece;
    double square;               /* of its gradient's length */
    atomic_uint_least64_t round; /* in which it was last claimed */
} task;

struct ml_updater {
    ml_net *net;
    ml_alloc *alloc;
    ml_batch *batch;
    ml_update_rule rule;
    task *tasks;
    size_t task_count, tasks_capacity;
    /* With clipping, the whole gradient. Without, room for a piece for each thread. */
    float *gradient;
    size_t largest_piece;
    /* For the update under way. */
    uint64_t round;
    ml_descent descent;
};

static ml_status cut_layer(ml_updater *updater, size_t index)
{
    const ml_layer *layer = &updater->net->layers[index];
    const bool *frozen = ml_batch_plan_of(updater->batch).frozen;
    if (!layer->weight_count || (frozen && frozen[index]))
        return ML_OK;
    size_t total = layer->weight_count / layer->columns;
    /* Each piece of a dense layer reads all the batch's deltas, so many of these call for more
     * rows. */
    size_t deltas =
        layer->kind == &ml_dense_layer ? ml_batch_plan_of(updater->batch).rows * layer->columns : 0;
    size_t fewest = ML_MIN(deltas / MANY_DELTAS + 1, MOST_ROW_GROUPS);
    size_t rows = ML_MAX(PIECE_FLOATS / PIECE_ROWS / layer->columns, fewest) * PIECE_ROWS;
    for (size_t first = 0, count; first < total; first += count) {
        count = total - first <= rows + 1 ? total - first : rows;
        ML_TRY(ML_RESERVE(updater->alloc, updater->tasks, updater->tasks_capacity,
                          updater->task_count + 1));
        updater->tasks[updater->task_count++] = (task){{index, first, count}};
        updater->largest_piece =
            ML_MAX(updater->largest_piece, (count * layer->columns + 15) / 16 * 16);
    }
    return ML_OK;
}

static ml_status build(ml_updater *updater)
{
    ML_TRY(ml_net_remember(updater->net, updater->rule.optimizer));
    for (size_t i = 0; i < updater->net->layer_count; i++)
        ML_TRY(cut_layer(updater, i));
    size_t threads = (size_t)ml_pool_threads(ml_batch_plan_of(updater->batch).pool);
    size_t floats =
        updater->rule.clip > 0 ? updater->net->weight_count : threads * updater->largest_piece;
    updater->gradient = ml_calloc_aligned(updater->alloc, floats, sizeof(float));
    return updater->gradient ? ML_OK : ML_NO_MEMORY;
}

ml_status ml_updater_new(ml_net *net, ml_batch *batch, ml_update_rule rule, ml_updater **out)
{
    ml_updater *updater = ml_malloc(net->alloc, 1, sizeof *updater);
    if (!updater)
        return ML_NO_MEMORY;
    *updater = (ml_updater){net, net->alloc, batch, rule};
    ml_status status = build(updater);
    if (status == ML_OK)
        *out = updater;
    else
        ml_updater_free(updater);
    return status;
}

/* A thread takes the same pieces in every update, as far as it can, and finds them in its cache. So
 * each starts from its own end of a stretch: even ones go up, and odd ones come down. */
static task *claim(ml_updater *updater, int worker)
{
    size_t count = updater->task_count;
    size_t threads = (size_t)ml_pool_threads(ml_batch_plan_of(updater->batch).pool);
    size_t home = (size_t)(worker + 1) / 2 * 2 * count / threads, step = worker % 2 ? count - 1 : 1;
    for (size_t index = (home + (worker % 2 ? step : 0)) % count;; index = (index + step) % count) {
        task *next = &updater->tasks[index];
        if (next->round != updater->round &&
            atomic_exchange(&next->round, updater->round) != updater->round)
            return next;
    }
}

static void measure_piece(void *user, size_t turn, int worker)
{
    (void)turn;
    ml_updater *updater = user;
    task *own = claim(updater, worker);
    ml_piece piece = own->piece;
    const ml_layer *layer = &updater->net->layers[piece.layer];
    float *gradient = updater->gradient + layer->first_weight + piece.first * layer->columns;
    unsigned mode = ml_flush_denormals();
    ml_batch_gradient(updater->batch, piece, gradient);
    own->square = ml_square_length(gradient, piece.count * layer->columns);
    ml_restore_denormals(mode);
}

static void update_piece(void *user, size_t turn, int worker)
{
    (void)turn;
    ml_updater *updater = user;
    ml_piece piece = claim(updater, worker)->piece;
    const ml_layer *layer = &updater->net->layers[piece.layer];
    size_t first = layer->first_weight + piece.first * layer->columns;
    bool measured = updater->rule.clip > 0;
    float *gradient = updater->gradient + (measured ? first : worker * updater->largest_piece);
    unsigned mode = ml_flush_denormals();
    if (!measured)
        ml_batch_gradient(updater->batch, piece, gradient);
    const ml_net *net = updater->net;
    size_t decaying = ML_MIN(piece.count, layer->depth - piece.first) * layer->columns;
    if (layer->kind == &ml_norm_layer)
        decaying = 0;
    float *means = net->memory.moments + first;
    ml_descend(&updater->descent, gradient, piece.count * layer->columns, decaying,
               net->weights + first, means, means + net->weight_count);
    ml_batch_refresh(updater->batch, piece);
    ml_restore_denormals(mode);
}

void ml_update(ml_updater *updater, double rate)
{
    ml_pool *pool = ml_batch_plan_of(updater->batch).pool;
    double square = 0;
    if (updater->rule.clip > 0) {
        updater->round++;
        ml_pool_run(pool, updater->task_count, measure_piece, updater);
        for (size_t i = 0; i < updater->task_count; i++)
            square += updater->tasks[i].square;
    }
    updater->descent = ml_descent_of(updater->rule, rate, ++updater->net->memory.updates, square);
    updater->round++;
    ml_pool_run(pool, updater->task_count, update_piece, updater);
    updater->net->edits++;
}

void ml_updater_free(ml_updater *updater)
{
    if (!updater)
        return;
    ml_free(updater->alloc, updater->tasks);
    ml_free(updater->alloc, updater->gradient);
    ml_free(updater->alloc, updater);
}
