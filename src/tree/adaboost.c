#include "tree/adaboost.h"

#include "tree/weights.h"

/* An error this close to chance differs from it only by rounding. No weight falls below the least,
 * from which it could never rise again. */
static const double ROUNDING = 1e-9, LEAST_WEIGHT = 1e-300;

static void normalise_weights(ml_adaboost *self)
{
    size_t rows = self->examples.rows;
    double total = 0;
    for (size_t row = 0; row < rows; row++)
        total += self->weights[row];
    for (size_t row = 0; row < rows; row++)
        self->weights[row] = fmax(self->weights[row] / total, LEAST_WEIGHT);
    ml_weights_fix(self->weights, rows, self->fixed);
}

static ml_status begin(ml_adaboost *self)
{
    ml_alloc *alloc = self->forest->alloc;
    size_t rows = self->examples.rows;
    self->weights = ml_malloc(alloc, rows, sizeof *self->weights);
    self->predictions = ml_malloc(alloc, rows, sizeof *self->predictions);
    self->fixed = ml_malloc(alloc, rows, sizeof *self->fixed);
    self->votes = ml_calloc(alloc, rows, self->classes * sizeof *self->votes);
    self->leaders = ml_calloc(alloc, rows, sizeof *self->leaders);
    if (!self->weights || !self->predictions || !self->fixed || !self->votes || !self->leaders)
        return ML_NO_MEMORY;
    for (size_t row = 0; row < rows; row++)
        self->weights[row] = self->examples.weights ? (double)self->examples.weights[row] : 1;
    normalise_weights(self);
    self->weighted = self->examples;
    self->weighted.weights = self->fixed;
    ML_TRY(ml_forest_init(&self->single, alloc, &self->forest->shape, 1, false));
    return ml_training_new(&self->single, &self->weighted, &self->settings, self->pool, NULL,
                           &self->training);
}

static bool is_wrong(const ml_adaboost *self, size_t row)
{
    return self->predictions[row] != self->examples.labels[row];
}

/* Adds the round's votes, and gives the share of the rows whose own class then leads. */
static double count_votes(ml_adaboost *self, double vote)
{
    size_t right = 0;
    for (size_t row = 0; row < self->examples.rows; row++) {
        double *votes = self->votes + row * self->classes;
        uint32_t chosen = (uint32_t)self->predictions[row], *leader = &self->leaders[row];
        votes[chosen] += vote;
        if (votes[chosen] > votes[*leader] || (votes[chosen] == votes[*leader] && chosen < *leader))
            *leader = chosen;
        right += *leader == (uint32_t)self->examples.labels[row];
    }
    self->total_vote += vote;
    return (double)right / (double)self->examples.rows;
}

static void finish_round(ml_adaboost *self)
{
    ml_round round = {self->rounds + 1, .weights = self->weights, .predictions = self->predictions};
    for (size_t row = 0; row < self->examples.rows; row++)
        round.error += is_wrong(self, row) ? self->weights[row] : 0;
    double classes = (double)self->classes;
    if (round.error == 0) {
        /* The formula's vote is infinite. This one outweighs the others as well. */
        round.vote = 1 + self->total_vote;
        self->is_last = true;
    } else if (round.error < 1 - 1 / classes - ROUNDING) {
        round.vote = self->rate * (log((1 - round.error) / round.error) + log(classes - 1));
    } else {
        self->is_last = true;
        if (self->rounds > 0)
            return;
    }
    ml_training_again(self->training, &self->forest->trees[self->rounds++]);
    round.accuracy = count_votes(self, round.vote);
    self->is_last |= self->listener.on_round(self->listener.user, &round);
    /* Lightening the right rows comes to the same as weighing down the wrong ones, and cannot
     * overflow. */
    double factor = exp(-round.vote);
    for (size_t row = 0; row < self->examples.rows; row++)
        self->weights[row] *= is_wrong(self, row) ? 1 : factor;
    normalise_weights(self);
}

ml_status ml_adaboost_step(ml_adaboost *self, size_t budget)
{
    if (!self->training)
        ML_TRY(begin(self));
    if (self->rounds == self->forest->count)
        return ML_OK;
    if (!self->prediction.trees) {
        ML_TRY(ml_training_step(self->training, budget));
        self->prediction = (ml_prediction){self->single.trees, 1, &self->examples,
                                           .pool = self->pool, .predictions = self->predictions};
    }
    int64_t work = (int64_t)budget * ML_TREE_WORK_PER_UNIT;
    ML_TRY(ml_prediction_step(&self->prediction, &work));
    ml_prediction_free(&self->prediction, self->forest->alloc);
    self->prediction.trees = NULL;
    finish_round(self);
    if (self->is_last)
        ml_forest_keep(self->forest, self->rounds);
    return self->rounds == self->forest->count ? ML_OK : ML_PAUSED;
}

void ml_adaboost_hurry(ml_adaboost *self)
{
    ml_forest_keep(self->forest, ML_MAX(self->rounds, 1));
    self->settings.depth = 0;
    if (self->training)
        ml_training_hurry(self->training);
}

void ml_adaboost_free(ml_adaboost *self, ml_alloc *alloc)
{
    ml_training_free(self->training);
    ml_forest_free(&self->single);
    ml_prediction_free(&self->prediction, alloc);
    ml_free(alloc, self->weights);
    ml_free(alloc, self->predictions);
    ml_free(alloc, self->fixed);
    ml_free(alloc, self->votes);
    ml_free(alloc, self->leaders);
}
