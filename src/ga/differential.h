/* Differential evolution (Storn and Price, 1997). Each member is challenged by a trial, which mixes
 * it with a base member that is moved by the difference of two others. */
#ifndef ML_GA_DIFFERENTIAL_H
#define ML_GA_DIFFERENTIAL_H
#include "ga/generations.h"

enum { ML_LEAST_FOR_DIFFERENCES = 4 };

typedef enum { ML_BASE_RANDOM, ML_BASE_BEST, ML_BASE_TOWARD_BEST } ml_base;

typedef struct {
    double weight;         /* of the difference */
    double crossover_rate; /* the chance that a gene comes from the moved base */
} ml_trial_rates;

typedef struct {
    ml_generation_settings generations; /* the population is at least ML_LEAST_FOR_DIFFERENCES */
    ml_base base;
    /* Where one is NaN, each member has its own, and passes it on with a trial that wins, as in
     * jDE (Brest and others, 2006). */
    ml_trial_rates rates;
} ml_differential_settings;

/* Start from zeroes, and run it with ml_generations_step. */
typedef struct {
    ml_generations run;
    ml_differential_settings settings;
    double *points, *trials; /* population x length: members and children, in the cube */
    ml_trial_rates *rates, *trial_rates;
    uint16_t *coins; /* scratch: one for each gene */
    size_t best;
} ml_differential;

ml_status ml_differential_open(ml_differential *self, const ml_ga_task *task,
                               const ml_differential_settings *settings, ml_alloc *alloc);

#endif
