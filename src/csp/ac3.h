/* AC-3, with the textbook's queue of arcs.
 *
 * An all-different is an arc each way for each pair of its members. A sum or a test is one arc for
 * each member, towards all the others. Events: revise, and then prune, fail or queue. */
#ifndef ML_CSP_AC3_H
#define ML_CSP_AC3_H
#include "csp/state.h"

typedef struct {
    uint32_t constraint, position;
    uint32_t other; /* the position that it points to, or ML_CSP_NONE for all the others */
} ml_csp_arc;

typedef struct {
    ml_csp_state state; /* `has_failed` tells that a domain is empty */
    uint64_t revisions;

    uint64_t *first_arc; /* by constraint: the number of its first arc */
    bool *is_queued;     /* by that number */
    ml_csp_arc *queue;   /* a ring */
    size_t arc_count, head, waiting;
    bool is_revising; /* the arc at the head */
} ml_csp_ac3;

/* `ac3` starts from zeroes, and is freed even when this fails. `trace` may be NULL. */
ml_status ml_csp_ac3_open(ml_csp_ac3 *ac3, ml_csp_model *model, const ml_trace *trace);
ml_status ml_csp_ac3_step(ml_csp_ac3 *ac3, size_t budget);
void ml_csp_ac3_free(ml_csp_ac3 *ac3);

#endif
