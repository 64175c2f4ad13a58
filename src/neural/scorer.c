#include "neural/scorer.h"

#include <math.h>
#include <string.h>

enum { MOST_STRETCHES = 32, SHORTEST_STRETCH = 4096, STREAM_STEPS = 64, VALUES_AT_ONCE = 1 << 22 };

static size_t ceiling(size_t total, size_t part)
{
    return part ? (total + part - 1) / part : 0;
}

ml_status ml_scorer_start(ml_scorer *scorer, const ml_net *net, const ml_examples *examples,
                          ml_pool *pool, float *outputs)
{
    if (examples->stream && outputs)
        return ML_INVALID;
    size_t count = ML_MAX(examples->count, 1), values = ml_shape_size(net->input);
    for (size_t i = 0; i < net->layer_count; i++)
        values += ml_shape_size(net->layers[i].out);
    size_t rows = ML_MIN(ML_MIN(count, ML_SCORER_ROWS), ceiling(VALUES_AT_ONCE, values)), steps = 1;
    if (examples->stream) {
        rows = ML_MIN(ML_MAX(count / SHORTEST_STRETCH, 1), MOST_STRETCHES);
        steps = ML_MIN(count, STREAM_STEPS);
    }
    size_t windows = 0;
    if (examples->stream && net->context) {
        steps = ML_MIN(count, net->context);
        windows = 1 + ceiling(count - steps, ml_net_hop(net));
        rows = ML_MIN(ML_MIN(windows, MOST_STRETCHES), ceiling(VALUES_AT_ONCE / values + 1, steps));
    }
    *scorer = (ml_scorer){.runs = windows ? ceiling(windows, rows)
                                          : ceiling(examples->count, rows * steps),
                          .windows = windows,
                          .net = net,
                          .examples = examples,
                          .rows = rows,
                          .steps = steps,
                          .outputs = outputs};
    ml_batch_plan plan = {.rows = rows,
                          .steps = examples->stream ? steps : 0,
                          .pool = pool,
                          .halves = examples->loss != NULL};
    return ml_batch_new(net, plan, &scorer->batch);
}

typedef struct {
    ml_examples examples;
    const ml_scorer *scorer;
} windowed;

/* The items that a window shares with the one before have been judged there. */
static void fetch_windows(const ml_examples *self, const uint32_t *rows, size_t count, size_t steps,
                          float *inputs, float *targets)
{
    const ml_scorer *scorer = ((const windowed *)self)->scorer;
    size_t size = ml_net_target_size(scorer->net),
           overlap = scorer->net->context - ml_net_hop(scorer->net);
    scorer->examples->fetch(scorer->examples, rows, count, steps, inputs, targets);
    for (size_t row = 0; row < count; row++)
        for (size_t i = 0; rows[row] > 0 && i < overlap * size; i++)
            targets[row * steps * size + i] = NAN;
}

static ml_tally judge_windows(const ml_scorer *scorer)
{
    uint32_t starts[MOST_STRETCHES];
    size_t first = scorer->done * scorer->rows,
           count = ML_MIN(scorer->rows, scorer->windows - first);
    for (size_t i = 0; i < count; i++)
        starts[i] = (uint32_t)((first + i) * ml_net_hop(scorer->net));
    windowed source = {{scorer->examples->count, true, fetch_windows}, scorer};
    return ml_batch_run(scorer->batch, &source.examples, starts, count, ML_JUDGE, 0);
}

ml_status ml_scorer_step(ml_scorer *scorer, size_t budget)
{
    const ml_examples *examples = scorer->examples;
    for (; budget > 0 && scorer->done < scorer->runs; budget--, scorer->done++) {
        if (scorer->windows) {
            ml_tally_add(&scorer->tally, judge_windows(scorer));
            continue;
        }
        uint32_t rows[ML_SCORER_ROWS];
        size_t first = scorer->done * scorer->rows, width = scorer->net->outputs;
        size_t count =
            examples->stream ? scorer->rows : ML_MIN(scorer->rows, examples->count - first);
        for (size_t i = 0; i < count; i++)
            rows[i] =
                (uint32_t)(examples->stream ? (i * scorer->runs + scorer->done) * scorer->steps
                                            : first + i);
        ml_purpose purpose = scorer->outputs ? ML_PREDICT : ML_JUDGE;
        ml_tally_add(&scorer->tally,
                     ml_batch_run(scorer->batch, examples, rows, count, purpose, 0));
        if (scorer->outputs)
            memcpy(scorer->outputs + first * width, ml_batch_outputs(scorer->batch),
                   count * width * sizeof(float));
    }
    return scorer->done < scorer->runs ? ML_PAUSED : ML_OK;
}

void ml_scorer_rewind(ml_scorer *scorer)
{
    scorer->done = 0;
    scorer->tally = (ml_tally){0};
    for (size_t row = 0; row < scorer->rows; row++)
        ml_batch_forget(scorer->batch, row);
}

void ml_scorer_free(ml_scorer *scorer)
{
    ml_batch_free(scorer->batch);
    scorer->batch = NULL;
}
