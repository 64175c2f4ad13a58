/* The values of one policy, which solve a system of linear equations.
 *
 * Two methods take turns, and the first to finish wins. Gaussian elimination does not mind how long
 * episodes last, but fills in on a large, tangled world. Gauss-Seidel sweeps are quick there,
 * unless episodes are very long. */
#ifndef ML_RL_EVALUATION_H
#define ML_RL_EVALUATION_H
#include "rl/graph.h"

/* An error in one step is multiplied by the length of an episode, so spare digits are needed. */
typedef long double ml_precise;

/* A state's value is `reward`, plus shares of the values of states that are eliminated later. */
typedef struct {
    ml_precise reward, end_chance;
    size_t first_term, term_count;
} ml_equation;

/* Start from zeroes. Callers read up to `sweeps`, and may write `values`, the first guess. */
typedef struct {
    const ml_world *world;
    ml_precise *values;
    double error;    /* at most this in any value, apart from rounding */
    uint64_t sweeps; /* for this policy */
    const uint32_t *policy;
    const ml_precise *rewards;
    double accuracy;
    uint32_t *order, *ranks; /* the states as they are visited, and the place of each there */
    ml_precise *first_values;
    double *survival; /* the share of the first guess's error that can be left in each value */
    ml_equation *equations;
    ml_precise *row; /* the equation in hand, by rank; all zeroes between equations */
    ml_precise *shares;
    uint32_t *term_ranks;
    size_t term_count, shares_capacity, term_ranks_capacity;
    uint32_t eliminated;
    int64_t credit; /* the operations that elimination may spend before the next sweep */
    bool elimination_won;
} ml_evaluation;

/* Close it also after a failure. */
ml_status ml_evaluation_open(ml_evaluation *evaluation, const ml_world *world);
void ml_evaluation_close(ml_evaluation *evaluation);

/* `graph` has followed the policy, which with no discount must end from every state. `rewards` has
 * the expected reward of each choice. Sweeps may stop at an error of `accuracy`. */
void ml_evaluation_begin(ml_evaluation *evaluation, const ml_graph *graph, const uint32_t *policy,
                         const ml_precise *rewards, double accuracy);

/* Does the work of a few sweeps; ML_PAUSED means call again. ML_INVALID when the values overflow.
 */
ml_status ml_evaluation_step(ml_evaluation *evaluation);

#endif
