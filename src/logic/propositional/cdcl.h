/* Conflict-driven clause learning, by the library CaDiCaL. It cannot pause without changing its
 * course, and so its model. It therefore runs in one piece, and asks often whether to stop. */
#ifndef ML_CDCL_H
#define ML_CDCL_H
#include "logic/propositional/cdcl_heap.h"
#include "logic/propositional/clauses.h"

/* Start from {.heap.alloc = alloc}, set the first two fields, and keep it in one place. */
typedef struct {
    bool (*should_stop)(void *context); /* it may longjmp */
    void *context;
    bool satisfiable;
    int8_t *values; /* by symbol, 1 or -1: a model, when satisfiable */
    ml_cdcl_heap heap;
} ml_cdcl;

/* False in a build without the library. */
bool ml_cdcl_is_built(void);

/* ML_TIMEOUT when it was told to stop. */
ml_status ml_cdcl_solve(ml_cdcl *self, const ml_clauses *clauses, ml_error *error);

void ml_cdcl_free(ml_cdcl *self);

#endif
