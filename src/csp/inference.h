/* What follows from an assignment: forward checking, or propagation until nothing changes. */
#ifndef ML_CSP_INFERENCE_H
#define ML_CSP_INFERENCE_H
#include "csp/state.h"

typedef enum {
    ML_CSP_NO_INFERENCE,
    ML_CSP_FORWARD,
    ML_CSP_ARCS,
    ML_CSP_GLOBAL, /* arcs, and the count of the values in each all-different */
} ml_csp_inference;

/* A test that all remaining values satisfy, since the trail had this size. */
typedef struct {
    uint32_t constraint;
    size_t mark;
} ml_csp_settled;

typedef struct {
    ml_csp_state *state;
    ml_csp_inference inference;
    const bool *assigned; /* by variable */

    uint32_t *watchers, *first_watcher; /* by variable: the constraints that its changes wake */
    uint32_t *queue, head, tail, mask;  /* a ring of constraints */
    bool *is_queued;
    size_t woken;      /* changes on the trail that have woken their constraints */
    uint32_t struck;   /* fixed variables that have been struck */
    uint32_t cause;    /* the variable that was being struck at a failure, or ML_CSP_NONE */
    uint32_t current;  /* the constraint whose trials are under way, or ML_CSP_NONE */
    uint32_t progress; /* through its members, or through the constraints of a forward check */
    bool has_revised;  /* one of its members */
    ml_csp_settled *settled; /* they count as queued, so nothing wakes them */
    size_t settled_count, settled_capacity;

    /* How seldom trials have pruned: for pairs and for more, by the size of a domain in bits. */
    int32_t futility[2][32];
    int32_t *on_trial; /* that which the current trials count towards, or NULL */
    uint32_t put_off;  /* trials that were thought futile */
} ml_csp_propagator;

/* `propagator` starts from zeroes, and is freed even when this fails. All constraints are due. */
ml_status ml_csp_propagator_open(ml_csp_propagator *propagator, ml_csp_state *state,
                                 ml_csp_inference inference, const bool *assigned);
void ml_csp_propagator_free(ml_csp_propagator *propagator);

/* Undoes the state to a mark at which there was nothing to propagate. */
void ml_csp_propagator_undo(ml_csp_propagator *propagator, size_t mark);

/* Each of these gives ML_PAUSED when the fuel runs out, and must then be called again. */

/* Propagates all changes to the state, up to the first failure. */
ml_status ml_csp_propagate(ml_csp_propagator *propagator);
/* Prunes the last unassigned member of each constraint on `variable`, which has just been assigned.
 * With ML_CSP_NONE it does so for the constraints of one variable. */
ml_status ml_csp_check_forward(ml_csp_propagator *propagator, uint32_t variable,
                               bool stops_at_failure);

#endif
