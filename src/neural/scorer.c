#include "neural/scorer.h"

#include <string.h>

enum { MOST_STRETCHES = 32, SHORTEST_STRETCH = 4096, STREAM_STEPS = 64, VALUES_AT_ONCE = 1 << 22 };

static size_t ceiling(size_t total, size_t part)
{
    return (total + part - 1) / part;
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
    *scorer = (ml_scorer){.runs = ceiling(examples->count, rows * steps),
                          .net = net,
                          .examples = examples,
                          .rows = rows,
                          .steps = steps,
                          .outputs = outputs};
    ml_batch_plan plan = {rows, examples->stream ? steps : 0, false, pool};
    return ml_batch_new(net, plan, &scorer->batch);
}

ml_status ml_scorer_step(ml_scorer *scorer, size_t budget)
{
    const ml_examples *examples = scorer->examples;
    for (; budget > 0 && scorer->done < scorer->runs; budget--, scorer->done++) {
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
