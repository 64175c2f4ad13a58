/* Value iteration and policy iteration, over all states that can be reached.
 *
 * Value iteration sweeps until its error is known to be within the tolerance. When the sweeps stall
 * or crawl before that, exact rounds of policy iteration finish the job. On a large world those are
 * slow, so policy iteration begins with sweeps too, and evaluates each policy roughly in between.
 * When the rewards turn out to have no sum, both go on sweeping until the limit. */
#ifndef ML_PLANNER_H
#define ML_PLANNER_H
#include "rl/improvement.h"

typedef struct {
    bool improves_policy; /* policy iteration */
    double tolerance;     /* of the values */
    uint64_t most_sweeps; /* at least 1; a round of policy iteration counts as one */
    size_t samples;       /* of each action of a simulator; at least 1 */
    const ml_trace *trace;
} ml_planner_settings;

/* A sweep of value iteration, or a round of policy iteration. */
typedef struct {
    uint64_t sweep;
    double change;  /* the greatest, in a value */
    size_t changed; /* states with a new action */
} ml_planner_record;

/* Start from zeroes and set the first two fields. The world holds the states to begin from, and
 * gets the values, each choice's q and the policy. Callers read up to `history_count`. */
typedef struct {
    ml_world *world;
    ml_planner_settings settings;
    bool converged, has_no_sum;
    uint64_t sweeps, rounds; /* only policy iteration counts its rounds */
    ml_planner_record *history;
    size_t history_count, history_capacity;
    uint32_t explored; /* states whose outcomes are all known */
    size_t modelled;   /* choices whose outcomes are known */
    double *values, *earlier;
    int64_t *policy; /* for the trace */
    bool has_begun, is_improving;
    ml_improvement improvement;
    double least_cost;  /* of a step that does not end the episode */
    double best_ending; /* the greatest reward for one that does */
    size_t traced;
} ml_planner;

/* Does `budget` units of work, each one action's outcomes or one sweep; ML_PAUSED means call again.
 * ML_INVALID when the values overflow. */
ml_status ml_planner_step(ml_planner *planner, size_t budget);

/* Leaves the answer so far in the world. Call it once, when stepping is over. */
void ml_planner_finish(ml_planner *planner);

void ml_planner_close(ml_planner *planner);

#endif
