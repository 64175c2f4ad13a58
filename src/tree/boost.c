#include "tree/boost.h"

#include "tree/weights.h"

/* The mean of the targets, the log-odds of the second class, or the log of each class's share. */
static void find_starts(const ml_boost *self)
{
    const ml_tree_examples *examples = &self->examples;
    double *starts = self->starts, total = 0;
    for (size_t row = 0; row < examples->rows; row++) {
        double weight = ml_weight_of_row(examples, row);
        if (self->classes)
            starts[examples->labels[row]] += weight;
        else
            starts[0] += weight * (examples->targets[row] - examples->targets[0]);
        total += weight;
    }
    if (self->classes == 0)
        starts[0] = examples->targets[0] + starts[0] / total;
    else if (self->classes == 2)
        starts[0] = log(starts[1] / starts[0]);
    else
        for (size_t c = 0; c < self->classes; c++)
            starts[c] = log(starts[c] / total);
}

static double unit_of_targets(const ml_tree_examples *examples)
{
    double largest = 1e-300;
    for (size_t row = 0; row < examples->rows; row++)
        largest = fmax(largest, fabs(examples->targets[row]));
    return ldexp(1, ilogb(largest));
}

static ml_status begin(ml_boost *self)
{
    ml_alloc *alloc = self->forest->alloc;
    self->outputs = ml_boost_outputs(self->classes);
    self->best_loss = INFINITY;
    self->starts = ml_calloc(alloc, self->classes + 1, sizeof *self->starts);
    self->drawn = ml_malloc(alloc, self->sample < 1 ? self->examples.rows : 0, sizeof(bool));
    self->answers = ml_malloc(alloc, self->validation.rows, sizeof *self->answers);
    if (!self->starts || !self->drawn || !self->answers)
        return ML_NO_MEMORY;
    find_starts(self);
    self->bins =
        (ml_bins){alloc, &self->forest->shape, &self->examples, self->most_bins, self->pool};
    self->loss = (ml_loss){alloc, &self->examples, self->classes, self->outputs, 1, self->pool};
    self->validation_loss = self->loss;
    self->validation_loss.examples = &self->validation;
    if (self->classes == 0)
        self->loss.unit = unit_of_targets(&self->examples);
    ML_TRY(ml_loss_begin(&self->loss, self->starts));
    ML_TRY(ml_loss_begin(&self->validation_loss, self->starts));
    ml_loss_measure(&self->loss);
    return ml_newton_new(&self->bins, &self->loss, &self->settings, &self->newton);
}

/* Selection sampling, which draws just the wanted number of rows in one pass. */
static void draw_rows(const ml_boost *self, ml_random *random)
{
    size_t rows = self->examples.rows;
    size_t wanted = (size_t)fmax(1, round(self->sample * (double)rows));
    for (size_t row = 0; row < rows; row++) {
        self->drawn[row] = ml_random_below(random, rows - row) < wanted;
        wanted -= self->drawn[row];
    }
}

static ml_status start_tree(ml_boost *self)
{
    size_t output = self->grown % self->outputs;
    ml_random random = ml_random_seeded(self->seed, self->grown);
    if (self->sample < 1 && output == 0)
        draw_rows(self, &random);
    return ml_newton_start(self->newton, &self->forest->trees[self->grown], output,
                           self->sample < 1 ? self->drawn : NULL, random);
}

static ml_status validate_tree(ml_boost *self, int64_t *work)
{
    size_t rows = self->validation.rows;
    if (rows == 0)
        return ML_OK;
    if (!self->prediction.sums)
        self->prediction = (ml_prediction){&self->forest->trees[self->grown], 1, &self->validation,
                                           .pool = self->pool, .predictions = self->answers};
    ML_TRY(ml_prediction_step(&self->prediction, work));
    ml_prediction_free(&self->prediction, self->forest->alloc);
    double *scores = self->validation_loss.scores + self->grown % self->outputs * rows;
    for (size_t row = 0; row < rows; row++)
        scores[row] += self->answers[row];
    return ML_OK;
}

/* Says whether to stop. */
static bool finish_round(ml_boost *self)
{
    ml_round round = {self->grown / self->outputs, .loss = ml_loss_measure(&self->loss)};
    round.validation_loss = self->validation.rows ? ml_loss_measure(&self->validation_loss) : NAN;
    if (self->patience == 0 || self->best_round == 0 || round.validation_loss < self->best_loss) {
        self->best_round = round.number;
        self->best_loss = round.validation_loss;
    }
    return self->listener.on_round(self->listener.user, &round) ||
           self->grown == self->forest->count ||
           (self->patience > 0 && round.number - self->best_round >= self->patience);
}

ml_status ml_boost_step(ml_boost *self, size_t budget)
{
    int64_t work = (int64_t)budget * ML_TREE_WORK_PER_UNIT;
    if (!self->newton)
        ML_TRY(begin(self));
    bool is_done = self->is_hurried && self->best_round > 0;
    while (!is_done) {
        if (work <= 0)
            return ML_PAUSED;
        if (self->stage == ML_BOOST_BINNING) {
            if (self->settings.depth > 0)
                ML_TRY(ml_bins_step(&self->bins, &work));
            self->stage = ML_BOOST_STARTING;
        } else if (self->stage == ML_BOOST_STARTING) {
            ML_TRY(start_tree(self));
            work -= (int64_t)self->examples.rows * (int64_t)self->forest->shape.columns;
            self->stage = ML_BOOST_GROWING;
        } else if (self->stage == ML_BOOST_GROWING) {
            ML_TRY(ml_newton_step(self->newton, &work));
            self->stage = ML_BOOST_VALIDATING;
        } else {
            ML_TRY(validate_tree(self, &work));
            self->stage = ML_BOOST_STARTING;
            if (++self->grown % self->outputs == 0)
                is_done = finish_round(self) || self->is_hurried;
        }
    }
    ml_forest_keep(self->forest, self->best_round * self->outputs);
    return ML_OK;
}

void ml_boost_hurry(ml_boost *self)
{
    self->is_hurried = true;
    self->settings.depth = 0;
}

void ml_boost_free(ml_boost *self, ml_alloc *alloc)
{
    ml_newton_free(self->newton);
    ml_bins_free(&self->bins);
    ml_loss_free(&self->loss);
    ml_loss_free(&self->validation_loss);
    ml_prediction_free(&self->prediction, alloc);
    ml_free(alloc, self->starts);
    ml_free(alloc, self->drawn);
    ml_free(alloc, self->answers);
}
