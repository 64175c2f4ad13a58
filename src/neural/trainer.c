#include "neural/trainer.h"

#include <math.h>
#include <string.h>

#include "neural/scorer.h"

/* A run has diverged when its loss or a weight has grown this many times over. */
static const double RUNAWAY = 1e6;

/* A row of a stream reads on, with its state, for about this many batches before it jumps.
 * A net that reads windows has no such state, and always jumps. */
enum { BATCHES_A_STRETCH = 16 };

struct ml_trainer {
    ml_net *net;
    ml_alloc *alloc;
    ml_training plan;
    ml_batch *batch;
    ml_updater *updater;
    ml_scorer scorer;
    uint32_t *order; /* the examples of this epoch; in a stream, where each row reads */
    float *first_weights, *best_weights;
    ml_random random;
    uint64_t edits_seen, step_in_epoch;
    bool validating;
    ml_tally tally;
    double first_loss, first_size, best_loss;
    ml_progress progress;
};

/* NaN when any weight is. */
ML_VECTORISED static float largest_weight(const ml_net *net)
{
    uint32_t most = 0;
    for (size_t i = 0; i < net->weight_count; i++) {
        uint32_t bits;
        memcpy(&bits, &net->weights[i], sizeof bits);
        most = ML_MAX(most, bits & INT32_MAX);
    }
    float size;
    memcpy(&size, &most, sizeof size);
    return size;
}

static void copy_weights(const ml_net *net, float *to, const float *from)
{
    memcpy(to, from, net->weight_count * sizeof *to);
}

static ml_status build(ml_trainer *trainer)
{
    ml_net *net = trainer->net;
    ml_training *plan = &trainer->plan;
    size_t count = plan->examples->count;
    bool stream = plan->examples->stream;
    if (!count || !plan->batch || (stream && !(plan->sequence && plan->epoch_steps)) ||
        (plan->patience && !plan->validation))
        return ML_INVALID;
    plan->sequence = stream ? ML_MIN(plan->sequence, count) : 0;
    if (net->context)
        plan->sequence = ML_MIN(plan->sequence, net->context);
    if (!stream) {
        plan->batch = ML_MIN(plan->batch, count);
        plan->epoch_steps = (count + plan->batch - 1) / plan->batch;
        plan->steps = plan->epochs * plan->epoch_steps;
    }
    ml_batch_plan room = {.rows = plan->batch,
                          .steps = plan->sequence,
                          .learns = true,
                          .pool = plan->pool,
                          .halves = plan->examples->loss != NULL,
                          .frozen = plan->frozen};
    ML_TRY(ml_batch_new(net, room, &trainer->batch));
    ML_TRY(ml_updater_new(net, trainer->batch, plan->rule, &trainer->updater));
    if (plan->validation)
        ML_TRY(ml_scorer_start(&trainer->scorer, net, plan->validation, plan->pool, NULL));
    trainer->order = ml_calloc(net->alloc, stream ? plan->batch : count, sizeof(uint32_t));
    trainer->first_weights = ml_malloc(net->alloc, net->weight_count, sizeof(float));
    trainer->best_weights =
        ml_malloc(net->alloc, plan->patience ? net->weight_count : 0, sizeof(float));
    if (!trainer->order || !trainer->first_weights || !trainer->best_weights)
        return ML_NO_MEMORY;
    copy_weights(net, trainer->first_weights, net->weights);
    trainer->first_size = largest_weight(net);
    trainer->edits_seen = net->edits;
    trainer->progress = (ml_progress){plan->steps ? ML_RUNNING : ML_FINISHED, .steps = plan->steps};
    return ML_OK;
}

ml_status ml_trainer_new(ml_net *net, const ml_training *training, ml_trainer **out)
{
    ml_trainer *trainer = ml_malloc(net->alloc, 1, sizeof *trainer);
    if (!trainer)
        return ML_NO_MEMORY;
    *trainer = (ml_trainer){net, net->alloc, *training};
    ml_status status = build(trainer);
    if (status == ML_OK)
        *out = trainer;
    else
        ml_trainer_free(trainer);
    return status;
}

static void begin_epoch(ml_trainer *trainer)
{
    const ml_training *plan = &trainer->plan;
    size_t count = plan->examples->count;
    trainer->tally = (ml_tally){0};
    if (plan->examples->stream && trainer->progress.epoch > 0)
        return;
    /* Stream 0 of the seed gave the first weights. */
    trainer->random =
        ml_random_seeded(plan->seed, plan->epochs_before + trainer->progress.epoch + 1);
    if (plan->examples->stream)
        return;
    for (size_t i = 0; i < count; i++)
        trainer->order[i] = (uint32_t)i;
    if (plan->shuffle && plan->batch < count)
        ml_random_shuffle(&trainer->random, trainer->order, count);
}

static void advance_rows(ml_trainer *trainer)
{
    size_t sequence = trainer->plan.sequence, last = trainer->plan.examples->count - sequence;
    for (size_t row = 0; row < trainer->plan.batch; row++) {
        size_t next = trainer->order[row] + sequence;
        if (trainer->progress.step == 0 || next > last || trainer->net->context ||
            ml_random_below(&trainer->random, BATCHES_A_STRETCH) == 0) {
            /* Fewer windows cover the two ends, so draws just beyond them count as the ends. */
            size_t margin = ML_MIN(sequence, last) / 2;
            next = ml_random_below(&trainer->random, last + 2 * margin + 1);
            next = ML_MIN(ML_MAX(next, margin) - margin, last);
            ml_batch_forget(trainer->batch, row);
        }
        trainer->order[row] = (uint32_t)next;
    }
}

static double rate_now(const ml_trainer *trainer)
{
    const ml_training *plan = &trainer->plan;
    if (plan->schedule == ML_CONSTANT_RATE)
        return plan->rate;
    double done = (double)trainer->progress.step / (double)plan->steps;
    return plan->rate * (plan->schedule == ML_LINEAR_RATE ? 1 - done : (1 + cos(M_PI * done)) / 2);
}

static void notice_edits(ml_trainer *trainer)
{
    const ml_net *net = trainer->net;
    if (trainer->edits_seen == net->edits)
        return;
    trainer->edits_seen = net->edits;
    ml_batch_refresh_all(trainer->batch);
}

static void learn_batch(ml_trainer *trainer)
{
    const ml_training *plan = &trainer->plan;
    ml_progress *progress = &trainer->progress;
    size_t first = 0, count = plan->batch;
    if (trainer->step_in_epoch == 0)
        begin_epoch(trainer);
    if (plan->examples->stream) {
        advance_rows(trainer);
    } else {
        first = trainer->step_in_epoch * plan->batch;
        count = ML_MIN(count, plan->examples->count - first);
    }
    notice_edits(trainer);
    ml_tally tally = ml_batch_run(trainer->batch, plan->examples, trainer->order + first, count,
                                  ML_LEARN, ml_random_bits(&trainer->random));
    double loss = tally.loss / (double)ML_MAX(tally.items, 1);
    if (progress->step == 0)
        trainer->first_loss = fmax(loss, 1);
    /* One rare example may hold the loss of all the others together. */
    double batches =
        plan->examples->count > count ? (double)plan->examples->count / (double)count : 1;
    if (!isfinite(loss) || loss > RUNAWAY * trainer->first_loss * batches) {
        progress->ending = ML_DIVERGED;
        progress->loss = loss;
        return;
    }
    ml_update(trainer->updater, rate_now(trainer));
    trainer->edits_seen = trainer->net->edits;
    ml_tally_add(&trainer->tally, tally);
    progress->loss = trainer->tally.loss / (double)ML_MAX(trainer->tally.items, 1);
    progress->step++;
    trainer->step_in_epoch++;
}

static bool has_run_away(const ml_trainer *trainer)
{
    double size = ML_MAX(trainer->first_size, sqrt(trainer->first_loss));
    return !(largest_weight(trainer->net) <= RUNAWAY * ML_MAX(size, 1));
}

static void end_epoch(ml_trainer *trainer)
{
    const ml_training *plan = &trainer->plan;
    ml_progress *progress = &trainer->progress;
    if (has_run_away(trainer)) {
        progress->ending = ML_DIVERGED;
        return;
    }
    ml_epoch epoch = {++progress->epoch, progress->step, trainer->tally, trainer->scorer.tally};
    trainer->step_in_epoch = 0;
    if (plan->patience && (!progress->best_epoch || epoch.validation.loss < trainer->best_loss)) {
        progress->best_epoch = epoch.epoch;
        trainer->best_loss = epoch.validation.loss;
        copy_weights(trainer->net, trainer->best_weights, trainer->net->weights);
    }
    if (progress->step == plan->steps)
        progress->ending = ML_FINISHED;
    else if (plan->patience && epoch.epoch - progress->best_epoch >= plan->patience)
        progress->ending = ML_OUT_OF_PATIENCE;
    if (plan->epoch_ended && !plan->epoch_ended(plan->user, &epoch) &&
        progress->ending == ML_RUNNING)
        progress->ending = ML_TOLD_TO_STOP;
}

ml_status ml_trainer_step(ml_trainer *trainer, size_t budget)
{
    const ml_training *plan = &trainer->plan;
    for (; budget > 0 && trainer->progress.ending == ML_RUNNING; budget--) {
        if (trainer->validating) {
            trainer->validating = ml_scorer_step(&trainer->scorer, 1) == ML_PAUSED;
            if (!trainer->validating)
                end_epoch(trainer);
            continue;
        }
        learn_batch(trainer);
        if (trainer->step_in_epoch < plan->epoch_steps && trainer->progress.step < plan->steps)
            continue;
        trainer->validating = plan->validation != NULL;
        if (trainer->validating)
            ml_scorer_rewind(&trainer->scorer);
        else
            end_epoch(trainer);
    }
    return trainer->progress.ending == ML_RUNNING ? ML_PAUSED : ML_OK;
}

void ml_trainer_finish(ml_trainer *trainer)
{
    ml_net *net = trainer->net;
    ml_progress *progress = &trainer->progress;
    net->edits++;
    if (has_run_away(trainer))
        progress->ending = ML_DIVERGED;
    if (progress->ending == ML_DIVERGED) {
        copy_weights(net, net->weights, trainer->first_weights);
        ml_net_forget(net);
    } else if (progress->best_epoch) {
        copy_weights(net, net->weights, trainer->best_weights);
    }
}

const ml_progress *ml_trainer_progress(const ml_trainer *trainer)
{
    return &trainer->progress;
}

void ml_trainer_free(ml_trainer *trainer)
{
    if (!trainer)
        return;
    ml_updater_free(trainer->updater);
    ml_batch_free(trainer->batch);
    ml_scorer_free(&trainer->scorer);
    ml_free(trainer->alloc, trainer->order);
    ml_free(trainer->alloc, trainer->first_weights);
    ml_free(trainer->alloc, trainer->best_weights);
    ml_free(trainer->alloc, trainer);
}
