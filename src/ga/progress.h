/* What evolution and local search share: the task, when to stop, the best so far, the history. */
#ifndef ML_GA_PROGRESS_H
#define ML_GA_PROGRESS_H
#include <math.h>

#include "ga/mutation.h"

typedef enum {
    ML_GA_RUNNING,
    ML_GA_TARGET,
    ML_GA_GENERATIONS,
    ML_GA_EVALUATIONS,
    ML_GA_STALL,
    ML_GA_RESTARTS,
    ML_GA_CALLBACK,
    ML_GA_SECONDS,
} ml_ga_reason;

/* One entry of the history, in the fitness function's own terms. NaN marks what does not apply. */
typedef struct {
    uint64_t generation, evaluations;
    double best, mean, worst, diversity, temperature, sigma, nodes, front;
} ml_ga_record;

static inline ml_ga_record ml_ga_blank_record(void)
{
    return (ml_ga_record){0, 0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

/* The caller's own operators; a NULL one is built in. Each may fail or longjmp, and must leave
 * genes that fit the genome. */
typedef struct {
    ml_status (*select)(void *self, const double *scores, size_t count, uint32_t *chosen,
                        size_t wanted);
    ml_status (*cross)(void *self, const void *const parents[2], void *const children[2]);
    ml_status (*mutate)(void *self, void *genes);
    /* Called for each entry of the history, with the best genes so far. */
    ml_status (*observe)(void *self, const ml_ga_record *record, const void *genes, bool *stop);
    /* Optional, for threads and workers. Whether it is worth showing the next `count` candidates to
     * `score_ahead`. That gives how many, from the first, the fitness can now answer for at once.
     */
    bool (*looks_ahead)(void *self, size_t count);
    size_t (*score_ahead)(void *self, const void *genes, size_t count);
    void *self;
} ml_ga_hooks;

/* All that it points to must outlive the run. */
typedef struct {
    ml_genome genome;
    const ml_fitness *fitness;
    bool minimize;
    ml_mutation mutation;
    const void *initial; /* candidates to begin with, end to end */
    size_t initial_count;
    double target;        /* NaN for none */
    uint64_t evaluations; /* the most; at least 1 */
    size_t most_records;  /* in the history, which is thinned to fit; 0 for no limit */
    uint64_t seed;
    ml_ga_hooks hooks;
    const ml_trace *trace;
} ml_ga_task;

/* Start from zeroes. Callers read it; the engines write it. */
typedef struct {
    ml_ga_task task;
    ml_alloc *alloc;
    ml_random random;
    size_t size; /* of a candidate */
    ml_ga_reason reason;
    uint64_t evaluations, found_at;
    void *best;
    double best_score;
    uint64_t generation; /* the number of the next record */
    uint64_t stride;     /* the history keeps one record in so many, and the latest */
    ml_ga_record *history;
    size_t history_count, history_capacity;
    int64_t *room, *places; /* scratch for the operators */
} ml_ga_progress;

/* Turns a fitness into a score, of which more is better, and a score back into a fitness. */
static inline double ml_ga_oriented(const ml_ga_task *task, double value)
{
    return task->minimize ? -value : value;
}

ml_status ml_ga_progress_open(ml_ga_progress *progress, const ml_ga_task *task, ml_alloc *alloc);
void ml_ga_progress_close(ml_ga_progress *progress);

/* Counts an evaluation, keeps the genes if they are the best so far, and returns their score.
 * Of two programs with one score, the smaller is the better. */
double ml_ga_count(ml_ga_progress *progress, const void *genes, double fitness);

/* The given candidate of that number, or else a random one. */
void ml_ga_first_genes(ml_ga_progress *progress, size_t number, void *genes);

/* The target or the limit on evaluations, when one is reached. */
ml_ga_reason ml_ga_limit_reached(const ml_ga_progress *progress);

/* Numbers the record, adds it to the history, traces it and shows it to the observer. */
ml_status ml_ga_add_record(ml_ga_progress *progress, ml_ga_record record);

static inline ml_field ml_ga_genes_field(ml_ga_progress *progress, const void *genes)
{
    return ml_genome_field(&progress->task.genome, genes, progress->room);
}

#endif
