/* The generational genetic algorithm. */
#ifndef ML_EVOLVE_H
#define ML_EVOLVE_H
#include "ga/crossover.h"
#include "ga/progress.h"
#include "ga/selection.h"

#define ML_EVERY_GENERATION UINT64_MAX

typedef struct {
    size_t population, elite; /* elite < population <= UINT32_MAX */
    uint64_t generations;     /* bred after the first population */
    uint64_t stall;           /* generations with no new best that end the run; 0 for no limit */
    uint64_t account;         /* the generation whose breeding is traced in full */
    ml_selection selection;
    ml_crossover crossover;
    double crossover_rate;
} ml_evolve_settings;

typedef struct {
    uint8_t *genes; /* count x size */
    double *scores;
    size_t count;
} ml_population;

/* Start from zeroes. Callers read `progress` and `members`; the rest is private. */
typedef struct {
    ml_ga_progress progress;
    ml_population members;  /* the last whole generation */
    ml_population children; /* the next one: `count` of them have a score */
    ml_evolve_settings settings;
    size_t made;          /* children that have genes */
    uint64_t improved_in; /* the generation that brought the best */
    uint32_t *parents;
    ml_ranked *ranked;
    double *shares;
} ml_evolution;

/* Runs no callback. The operators must suit the genome. Close it also after a failure. */
ml_status ml_evolution_open(ml_evolution *evolution, const ml_ga_task *task,
                            const ml_evolve_settings *settings, ml_alloc *alloc);

/* Evaluates `budget` candidates, or one batch; ML_PAUSED means call again. */
ml_status ml_evolution_step(ml_evolution *evolution, size_t budget);

/* Ends a paused run because its time is up. */
ml_status ml_evolution_stop(ml_evolution *evolution);

void ml_evolution_close(ml_evolution *evolution);

#endif
