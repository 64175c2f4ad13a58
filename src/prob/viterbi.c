#include "prob/viterbi.h"

static void take_logs(const double *chances, size_t count, double *logs)
{
    for (size_t i = 0; i < count; i++)
        logs[i] = log(chances[i]);
}

ml_status ml_hmm_viterbi_begin(ml_hmm_viterbi *self, const ml_hmm *hmm, ml_hmm_sequence seen,
                               const ml_trace *trace, ml_arena *arena)
{
    *self = (ml_hmm_viterbi){.seen = seen, .trace = trace};
    ML_TAKE(arena, self->scores, (uint64_t)seen.length * hmm->width);
    ML_TAKE(arena, self->path, seen.length);
    ML_TAKE(arena, self->listed, hmm->states);
    ML_TRY(ml_hmm_open(&self->logs, hmm->states, hmm->symbols, arena));
    take_logs(hmm->start, hmm->width, self->logs.start);
    take_logs(hmm->transitions, hmm->states * hmm->width, self->logs.transitions);
    take_logs(hmm->emissions, (hmm->symbols + 1) * hmm->width, self->logs.emissions);
    ml_hmm_complete(&self->logs);
    return ML_OK;
}

/* Unlike fmax, this is one instruction. */
static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

/* It takes four states at a time, so that `after` is read and written a quarter as often. */
ML_VECTORISED static void extend_best_paths(const ml_hmm *logs, const double *before,
                                            double *restrict after)
{
    const size_t width = logs->width, last = logs->states - 1;
#pragma omp simd
    for (size_t j = 0; j < width; j++)
        after[j] = -INFINITY;
    for (size_t i = 0; i <= last; i += 4) {
        /* Past the last state the scores are -infinity, so any row will do. */
        const double *a = logs->transitions + i * width;
        const double *b = logs->transitions + ML_MIN(i + 1, last) * width;
        const double *c = logs->transitions + ML_MIN(i + 2, last) * width;
        const double *d = logs->transitions + ML_MIN(i + 3, last) * width;
        const double p = before[i], q = before[i + 1], r = before[i + 2], s = before[i + 3];
#pragma omp simd
        for (size_t j = 0; j < width; j++)
            after[j] =
                larger(after[j], larger(larger(p + a[j], q + b[j]), larger(r + c[j], s + d[j])));
    }
}

/* The first state with the greatest sum of its score and its bonus. */
static uint32_t best_state(const ml_hmm *logs, const double *scores, const double *bonuses)
{
    uint32_t best = 0;
    double greatest = -INFINITY;
    for (uint32_t state = 0; state < logs->states; state++) {
        double sum = scores[state] + bonuses[state];
        best = sum > greatest ? state : best;
        greatest = ML_MAX(sum, greatest);
    }
    return best;
}

static ml_status score_step(ml_hmm_viterbi *self)
{
    const ml_hmm *logs = &self->logs;
    size_t step = self->scored, width = logs->width;
    double *scores = self->scores + step * width;
    const double *emissions = logs->emissions + self->seen.symbols[step] * width;
    const double *reached = step == 0 ? logs->start : scores;
    if (step > 0)
        extend_best_paths(logs, scores - width, scores);
#pragma omp simd
    for (size_t state = 0; state < width; state++)
        scores[state] = reached[state] + emissions[state];
    size_t possible = 0;
    while (possible < logs->states && isinf(scores[possible]))
        possible++;
    if (possible == logs->states)
        return ML_INVALID;
    self->scored++;
    for (size_t state = 0; self->trace && step > 0 && state < logs->states; state++)
        self->listed[state] = best_state(logs, scores - width, logs->arrivals + state * width);
    return ML_TRACE(self->trace, "best", ML_INTEGER("step", step + 1),
                    ML_NUMBERS("scores", scores, logs->states),
                    ML_WHEN(step > 0, ML_INTEGERS("from", self->listed, logs->states)));
}

static void trace_back(ml_hmm_viterbi *self)
{
    const ml_hmm *logs = &self->logs;
    size_t step = self->seen.length - ++self->traced;
    const double *scores = self->scores + step * logs->width;
    if (self->traced == 1) {
        const double *zeros = logs->emissions + logs->symbols * logs->width;
        self->path[step] = best_state(logs, scores, zeros);
        self->log_probability = scores[self->path[step]];
    } else {
        const double *arrivals = logs->arrivals + self->path[step + 1] * logs->width;
        self->path[step] = best_state(logs, scores, arrivals);
    }
}

ml_status ml_hmm_viterbi_step(ml_hmm_viterbi *self, size_t budget)
{
    for (; budget > 0 && self->scored < self->seen.length; budget--)
        ML_TRY(score_step(self));
    for (; budget > 0 && self->traced < self->seen.length; budget--)
        trace_back(self);
    return self->traced < self->seen.length ? ML_PAUSED : ML_OK;
}
