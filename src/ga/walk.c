#include "ga/walk.h"

#include <string.h>

enum { MOST_PROBES = 64, EVALUATIONS_FOR_A_PROBE = 20 };
/* A fitted schedule ends this many times below the smallest change that the probes met. */
static const double FROZEN = 10;

static void fit_schedule(ml_walk *self)
{
    ml_walk_settings *settings = &self->settings;
    double moves = (double)(self->progress.task.evaluations - self->progress.evaluations);
    if (!self->probes.count)
        self->probes.mean = self->probes.least = 1;
    if (isnan(settings->temperature))
        settings->temperature = self->probes.mean;
    double end = fmin(self->probes.least, settings->temperature) / FROZEN;
    if (!isnan(settings->cooling))
        return;
    if (settings->cycle)
        moves = (double)settings->cycle;
    settings->cooling = end > 0 ? pow(end / settings->temperature, 1 / fmax(moves, 1)) : 1;
    self->first_temperature = settings->temperature;
    self->moves_to_reheating = settings->cycle;
}

static void cool(ml_walk *self)
{
    ml_walk_settings *settings = &self->settings;
    settings->temperature *= settings->cooling;
    if (self->moves_to_reheating && --self->moves_to_reheating == 0) {
        settings->temperature = self->first_temperature;
        settings->cooling = sqrt(settings->cooling);
        settings->cycle *= 2;
        self->moves_to_reheating = settings->cycle;
    }
}

ml_status ml_walk_open(ml_walk *self, const ml_ga_task *task, const ml_walk_settings *settings,
                       ml_alloc *alloc)
{
    ML_TRY(ml_ga_progress_open(&self->progress, task, alloc));
    self->settings = *settings;
    if (!settings->anneals)
        self->settings.temperature = NAN;
    else if (isnan(settings->temperature) || isnan(settings->cooling))
        self->probes.left = ML_MIN(MOST_PROBES, task->evaluations / EVALUATIONS_FOR_A_PROBE + 1);
    self->probes.least = INFINITY;
    self->here = ml_malloc(alloc, 1, self->progress.size);
    self->next = ml_malloc(alloc, 1, self->progress.size);
    return self->here && self->next ? ML_OK : ML_NO_MEMORY;
}

void ml_walk_close(ml_walk *self)
{
    ml_free(self->progress.alloc, self->here);
    ml_free(self->progress.alloc, self->next);
    ml_ga_progress_close(&self->progress);
}

static ml_status evaluate(ml_walk *self, const void *genes, double *score)
{
    const ml_fitness *fitness = self->progress.task.fitness;
    double value;
    ML_TRY(fitness->evaluate(fitness->self, genes, &value));
    *score = ml_ga_count(&self->progress, genes, value);
    return ML_OK;
}

static ml_status trace_arrival(ml_walk *self, const char *kind)
{
    ml_ga_progress *progress = &self->progress;
    return ML_TRACE(progress->task.trace, kind, ML_INTEGER("evaluations", progress->evaluations),
                    ML_NUMBER("fitness", ml_ga_oriented(&progress->task, self->score)),
                    ML_WHEN(self->settings.is_steepest, ml_ga_genes_field(progress, self->here)));
}

static void open_scan(ml_walk *self)
{
    const ml_genome *genome = &self->progress.task.genome;
    self->scan.is_open = ml_neighbour_first(genome, self->here, &self->scan.at);
    self->scan.ties = 0;
}

static ml_status start(ml_walk *self)
{
    self->restarts += self->progress.evaluations > 0;
    self->since_gain = 0;
    ml_ga_first_genes(&self->progress, self->restarts, self->here);
    ML_TRY(evaluate(self, self->here, &self->score));
    if (self->settings.is_steepest)
        open_scan(self);
    return trace_arrival(self, "start");
}

static void probe(ml_walk *self, double change)
{
    if (change > 0 && isfinite(change)) {
        self->probes.mean += (change - self->probes.mean) / (double)++self->probes.count;
        self->probes.least = fmin(self->probes.least, change);
    }
    if (--self->probes.left == 0)
        fit_schedule(self);
}

/* A move to an equal score is always taken, so that a plateau can be crossed. */
static bool accepts(ml_walk *self, double score)
{
    ml_walk_settings *settings = &self->settings;
    bool accepted = score >= self->score;
    if (self->probes.left) {
        probe(self, fabs(score - self->score));
    } else if (settings->anneals) {
        accepted = accepted || ml_random_unit(&self->progress.random) <
                                   exp((score - self->score) / settings->temperature);
        cool(self);
    }
    return accepted;
}

static ml_status try_move(ml_walk *self)
{
    ml_ga_progress *progress = &self->progress;
    const ml_ga_task *task = &progress->task;
    void *next = ml_genome_copy(&task->genome, self->next, self->here);
    if (task->hooks.mutate)
        ML_TRY(task->hooks.mutate(task->hooks.self, next));
    else
        ml_mutate_anywhere(&task->mutation, &task->genome, next, &progress->random);
    double score, before = self->score;
    ML_TRY(evaluate(self, next, &score));
    self->since_gain = score > before ? 0 : self->since_gain + 1;
    if (!accepts(self, score))
        return ML_OK;
    self->next = self->here;
    self->here = next;
    self->score = score;
    return score == before ? ML_OK : trace_arrival(self, "move");
}

/* Moves to the best neighbour. When that would not help, the scan stays closed: the walk is stuck.
 */
static ml_status end_scan(ml_walk *self)
{
    bool gains = self->scan.best_score > self->score;
    bool is_level = self->scan.best_score == self->score;
    if (!gains && !(is_level && self->since_gain < self->settings.sideways))
        return trace_arrival(self, "stuck");
    self->since_gain = gains ? 0 : self->since_gain + 1;
    ml_neighbour_apply(&self->progress.task.genome, self->scan.best, self->here);
    self->score = self->scan.best_score;
    open_scan(self);
    return trace_arrival(self, "move");
}

static ml_status try_neighbour(ml_walk *self)
{
    ml_ga_progress *progress = &self->progress;
    const ml_genome *genome = &progress->task.genome;
    ml_neighbour at = self->scan.at;
    ml_neighbour_apply(genome, at, memcpy(self->next, self->here, progress->size));
    double score;
    ML_TRY(evaluate(self, self->next, &score));
    if (!self->scan.ties || score > self->scan.best_score) {
        self->scan.best_score = score;
        self->scan.ties = 0;
    }
    /* Taking the nth of equals with the chance 1 / n gives each of them the same chance. */
    if (score == self->scan.best_score && !ml_random_below(&progress->random, ++self->scan.ties))
        self->scan.best = at;
    bool swaps = genome->kind == ML_GENOME_PERMUTATION;
    ML_TRY(ML_TRACE(progress->task.trace, "neighbour", ML_INTEGER("place", at.place + 1),
                    ML_WHEN(swaps, ML_INTEGER("other", at.to + 1)),
                    ML_WHEN(!swaps, ML_INTEGER("value", at.to)),
                    ML_NUMBER("fitness", ml_ga_oriented(&progress->task, score))));
    self->scan.is_open = ml_neighbour_next(genome, self->here, &self->scan.at);
    return self->scan.is_open ? ML_OK : end_scan(self);
}

static ml_status end_stretch(ml_walk *self)
{
    const ml_ga_task *task = &self->progress.task;
    uint64_t finite = self->stretch.finite;
    double mean = finite ? self->stretch.mean : self->score;
    memset(&self->stretch, 0, sizeof self->stretch);
    ml_ga_record record = ml_ga_blank_record();
    record.best = ml_ga_oriented(task, self->progress.best_score);
    record.mean = ml_ga_oriented(task, mean);
    record.temperature = self->settings.temperature;
    return ml_ga_add_record(&self->progress, record);
}

static bool is_stuck(const ml_walk *self)
{
    if (self->settings.is_steepest)
        return !self->scan.is_open;
    return !self->settings.anneals && self->since_gain >= self->settings.patience;
}

/* Steepest ascent finishes its scan even when a neighbour meets the target, and then moves there.
 */
static ml_ga_reason limit_reached(const ml_walk *self)
{
    const ml_ga_progress *progress = &self->progress;
    bool is_scanning = self->scan.is_open && self->scan.ties;
    if (is_scanning && progress->evaluations < progress->task.evaluations)
        return ML_GA_RUNNING;
    return ml_ga_limit_reached(progress);
}

ml_status ml_walk_step(ml_walk *self, size_t budget)
{
    ml_ga_progress *progress = &self->progress;
    for (; !progress->reason && budget > 0; budget--) {
        if (!progress->evaluations || is_stuck(self))
            ML_TRY(start(self));
        else
            ML_TRY(self->settings.is_steepest ? try_neighbour(self) : try_move(self));
        self->stretch.count++;
        if (isfinite(self->score)) {
            double count = (double)++self->stretch.finite;
            self->stretch.mean += self->score / count - self->stretch.mean / count;
        }
        progress->reason = limit_reached(self);
        if (!progress->reason && is_stuck(self) && self->restarts == self->settings.restarts)
            progress->reason = ML_GA_RESTARTS;
        if (progress->reason || progress->evaluations == 1 ||
            progress->evaluations % self->settings.record_every == 0)
            ML_TRY(end_stretch(self));
    }
    return progress->reason ? ML_OK : ML_PAUSED;
}

ml_status ml_walk_stop(ml_walk *self)
{
    self->progress.reason = ML_GA_SECONDS;
    return self->stretch.count ? end_stretch(self) : ML_OK;
}
