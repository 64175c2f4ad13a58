/* What each kind of constraint rules out. A failure is left in the state, and is no status.
 * Every member has a value left when one of these is called. */
#ifndef ML_CSP_CONSTRAINTS_H
#define ML_CSP_CONSTRAINTS_H
#include "csp/state.h"

/* different.c */

/* Takes the variable's one value from all that must differ from it. */
ml_status ml_csp_strike(ml_csp_state *state, uint32_t variable);
/* Makes the member at `position` arc consistent with the one at `other`. */
ml_status ml_csp_revise_pair(ml_csp_state *state, uint32_t constraint, uint32_t position,
                             uint32_t other);
/* These three are for an all-different with slots. The first gives how many values are left in it.
 */
uint32_t ml_csp_values_left(ml_csp_state *state, uint32_t constraint);
/* Fails when it has fewer values than members. When it has just as many, each must be used, so a
 * value that only one member can take goes to that member. All strikes must have been made. */
ml_status ml_csp_count_values(ml_csp_state *state, uint32_t constraint);
/* Fails unless each member can be matched with a value of its own. That also finds some members
 * that have too few values between them, at a far greater cost. */
ml_status ml_csp_match_values(ml_csp_state *state, uint32_t constraint);

/* sum.c */

/* Narrows the members from `from` up to `to` by the least and the most that the others can add. */
ml_status ml_csp_revise_sum(ml_csp_state *state, uint32_t constraint, uint32_t from, uint32_t to);

/* trial.c */

/* Whether a sum or a test allows a bit for each member. A test is asked once, if there is room to
 * remember its answers. */
ml_status ml_csp_allows(ml_csp_model *model, const ml_csp_constraint *constraint,
                        const uint32_t *tuple, bool *allowed);
/* Takes from a member of a sum or a test each value that no values of the others go with.
 * After ML_PAUSED, the same call must be made again before anything else changes the state. */
ml_status ml_csp_revise_by_trial(ml_csp_state *state, uint32_t constraint, uint32_t position);

/* The combinations of values that the members have left, and how many members have a choice. */
double ml_csp_combinations(const ml_csp_state *state, const ml_csp_constraint *constraint,
                           uint32_t *open);

/* Bounds leave an equation of three open variables short of arc consistency, which then needs
 * trials. AC-3 makes those up to this many combinations. */
enum { ML_CSP_MOST_TRIALS = 100000 };

static inline bool ml_csp_is_equation(const ml_csp_constraint *sum)
{
    return sum->least > -__builtin_inf() && sum->most < __builtin_inf();
}

#endif
