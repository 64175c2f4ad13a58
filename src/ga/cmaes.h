/* CMA-ES, the evolution strategy that adapts a covariance matrix. It draws each generation from a
 * normal distribution, and moves and shapes that toward the better draws.
 *
 * The rates and weights are those of Hansen's tutorial (arXiv:1604.00772), negative weights
 * included. Draws use a Cholesky factor in place of the matrix's root, after Krause, Arbonès and
 * Igel (2016). A run that has converged starts again with twice the population (Auger and Hansen,
 * 2005). */
#ifndef ML_GA_CMAES_H
#define ML_GA_CMAES_H
#include "ga/generations.h"
#include "ga/selection.h"

enum { ML_CMAES_MOST_GENES = 1000 };

typedef struct {
    ml_generation_settings generations; /* the population is at least 4 */
    double sigma;                       /* the first step size, as a share of a gene's range */
    uint64_t restarts;                  /* the most */
} ml_cmaes_settings;

/* What follows from the numbers of genes and members. */
typedef struct {
    size_t parents;
    double effective_parents;
    double path, step_path; /* how fast each path forgets */
    double rank_one, rank_many, damping;
    double weight_sum, normal_length;
} ml_cmaes_rates;

/* Start from zeroes, and run it with ml_generations_step. Callers read `restarts`. */
typedef struct {
    ml_generations run;
    ml_cmaes_settings settings;
    uint64_t restarts;
    ml_cmaes_rates rates;
    size_t length;
    uint64_t age, since_factoring, since_gain; /* generations */
    double sigma, best_score;                  /* both since the last restart */
    bool has_converged;
    double *vectors; /* owns the next five */
    double *mean, *path, *step_path, *mean_draw, *mean_step;
    double *covariance, *factor; /* length x length: lower halves */
    double *draws, *steps;       /* population x length: normal draws, and those times the factor */
    double *weights;
    ml_ranked *ranked;
} ml_cmaes;

ml_status ml_cmaes_open(ml_cmaes *self, const ml_ga_task *task, const ml_cmaes_settings *settings,
                        ml_alloc *alloc);

#endif
