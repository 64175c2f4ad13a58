#include "logic/propositional/cdcl.h"

#include <ccadical.h>

#include "platform/library.h"

#define CADICAL(X)                                                                                 \
    X(ccadical_init)                                                                               \
    X(ccadical_release)                                                                            \
    X(ccadical_set_option)                                                                         \
    X(ccadical_set_terminate) X(ccadical_add) X(ccadical_solve) X(ccadical_val)

typedef struct {
    CADICAL(ML_LIBRARY_FIELD)
} library;

enum { SATISFIABLE = 10, UNSATISFIABLE = 20, CLAUSES_BETWEEN_LOOKS = 4096 };

typedef struct {
    const char *name;
    int value;
} option;

/* Each version ignores the options that it lacks. Sweeping takes memory by calloc, which is not
 * counted, and factoring adds symbols of its own. */
static const option ALWAYS[] = {{"quiet", 1}, {"sweep", 0}, {"factor", 0}};

/* Random clauses have no structure for restarts or simplification to find. */
static const option FOR_RANDOM_CLAUSES[] = {
    {"inprocessing", 0}, {"stabilizeonly", 1}, {"reluctant", 0},       {"target", 0},
    {"shrink", 0},       {"bumpreason", 0},    {"chrono", 0},          {"eagersubsume", 0},
    {"reduceint", 25},   {"scorefactor", 985}, {"reducetier2glue", 2},
};

bool ml_cdcl_is_built(void)
{
    return true;
}

static ml_status load(library *cadical, ml_error *error)
{
#ifdef ML_CADICAL_IS_LINKED
#define ADDRESS(function) function,
    (void)error;
    *cadical = (library){CADICAL(ADDRESS)};
    return ML_OK;
#else
    static const char *const names[] = {CADICAL(ML_LIBRARY_NAME)};
    return ml_library_load("cadical", names, ML_COUNT(names), cadical, error);
#endif
}

/* Random k-SAT, as courses make it, has clauses of one length. Encoded puzzles do not. */
static bool looks_random(const ml_clauses *clauses)
{
    uint32_t length = clauses->count > 0 ? ml_clause_at(clauses, 0).length : 0;
    for (uint32_t index = 1; index < clauses->count; index++)
        if (ml_clause_at(clauses, index).length != length)
            return false;
    return length >= 3;
}

static int should_stop(void *state)
{
    ml_cdcl *self = state;
    ml_cdcl_heap_use(NULL);
    bool stop = self->should_stop(self->context);
    ml_cdcl_heap_use(&self->heap);
    return stop;
}

static ml_status solve(ml_cdcl *self, const library *cadical, CCaDiCaL *solver,
                       const ml_clauses *clauses)
{
    for (size_t i = 0; i < ML_COUNT(ALWAYS); i++)
        cadical->ccadical_set_option(solver, ALWAYS[i].name, ALWAYS[i].value);
    if (looks_random(clauses))
        for (size_t i = 0; i < ML_COUNT(FOR_RANDOM_CLAUSES); i++)
            cadical->ccadical_set_option(solver, FOR_RANDOM_CLAUSES[i].name,
                                         FOR_RANDOM_CLAUSES[i].value);
    int32_t last_used = 0;
    for (uint32_t index = 0; index < clauses->count; index++) {
        if (index % CLAUSES_BETWEEN_LOOKS == 0 && should_stop(self))
            return ML_TIMEOUT;
        ml_disjunction clause = ml_clause_at(clauses, index);
        for (uint32_t i = 0; i < clause.length; i++) {
            cadical->ccadical_add(solver, clause.literals[i]);
            last_used = ML_MAX(last_used, abs(clause.literals[i]));
        }
        cadical->ccadical_add(solver, 0);
    }
    cadical->ccadical_set_terminate(solver, self, should_stop);
    int answer = cadical->ccadical_solve(solver);
    self->satisfiable = answer == SATISFIABLE;
    for (int32_t symbol = 1; self->satisfiable && symbol <= clauses->symbols; symbol++)
        self->values[symbol] =
            symbol <= last_used && cadical->ccadical_val(solver, symbol) > 0 ? 1 : -1;
    return self->satisfiable || answer == UNSATISFIABLE ? ML_OK : ML_TIMEOUT;
}

ml_status ml_cdcl_solve(ml_cdcl *self, const ml_clauses *clauses, ml_error *error)
{
    library cadical;
    ML_TRY(load(&cadical, error));
    self->values = ml_calloc(self->heap.alloc, (size_t)clauses->symbols + 1, 1);
    if (!self->values)
        return ML_NO_MEMORY;
    if (setjmp(self->heap.exhausted))
        return ML_NO_MEMORY;
    ml_cdcl_heap_use(&self->heap);
    CCaDiCaL *solver = cadical.ccadical_init();
    ml_status status = solve(self, &cadical, solver, clauses);
    cadical.ccadical_release(solver);
    ml_cdcl_heap_use(NULL);
    return status;
}

void ml_cdcl_free(ml_cdcl *self)
{
    ml_cdcl_heap_free(&self->heap);
    ml_free(self->heap.alloc, self->values);
    self->values = NULL;
}
