/* A Bayes net of discrete variables, and a question put to it. */
#ifndef ML_PROB_NETWORK_H
#define ML_PROB_NETWORK_H
#include "core/trace.h"
#include "prob/arena.h"
#include "prob/chance.h"

enum { ML_BN_MOST_VARIABLES = 10000, ML_BN_MOST_ENTRIES = 5000000, ML_BN_UNKNOWN = -1 };

/* A variable that depends on another: one step in that other's value moves `stride` entries. */
typedef struct {
    uint32_t variable, stride;
} ml_bn_link;

typedef struct {
    /* The caller sets these. Each parent comes before its child in the network. */
    uint32_t values, parent_count;
    ml_bn_link *parents; /* only their variables */
    double *table;       /* a row for each case of the parents, of which the last varies fastest */
    uint32_t size;       /* of the table */
    /* ml_bn_complete sets these. */
    uint32_t child_count;
    ml_bn_link *children;
    double *totals; /* the running totals of each row */
    double least;   /* of the entries above 0 */
    bool has_zero;
} ml_bn_variable;

typedef struct {
    uint32_t count;
    ml_bn_variable *variables;
} ml_bn;

/* ML_INVALID when a table does not fit its parents, or a row is no distribution. */
ml_status ml_bn_complete(ml_bn *net, ml_arena *arena);

/* Where the row for the parents' values in `state` begins. */
static inline uint32_t ml_bn_row(const ml_bn_variable *variable, const int32_t *state)
{
    uint32_t row = 0;
    for (uint32_t p = 0; p < variable->parent_count; p++)
        row += variable->parents[p].stride * (uint32_t)state[variable->parents[p].variable];
    return row;
}

typedef struct {
    const ml_bn *net;
    const int32_t *evidence; /* each variable's value, or ML_BN_UNKNOWN */
    const uint32_t *targets; /* distinct, and with no evidence */
    uint32_t target_count;
    const ml_trace *trace; /* may be NULL; its variables and values count from 0 */
    /* ml_bn_select sets these. */
    uint32_t *relevant; /* the variables whose tables are used, in order */
    uint32_t relevant_count;
    uint32_t outcomes; /* the cases of the targets, of which the last varies fastest */
} ml_bn_query;

typedef enum {
    ML_BN_EVERY_TABLE,
    ML_BN_ANCESTORS, /* of the targets and the evidence: any other table sums to 1 */
    ML_BN_CONNECTED, /* nor those that only scale the answer by a constant that cannot be 0 */
} ml_bn_selection;

/* ML_LIMIT when the targets have more than ML_BN_MOST_ENTRIES cases. */
ml_status ml_bn_select(ml_bn_query *query, ml_bn_selection selection, ml_arena *arena);

/* The case of the targets in a state whose variables lie `spacing` apart. */
static inline uint32_t ml_bn_outcome(const ml_bn_query *query, const int32_t *state, size_t spacing)
{
    uint32_t outcome = 0;
    for (uint32_t t = 0; t < query->target_count; t++) {
        uint32_t target = query->targets[t];
        outcome = outcome * query->net->variables[target].values + state[target * spacing];
    }
    return outcome;
}

/* Copies the values of the relevant variables from such a state, for an event. */
void ml_bn_list_values(const ml_bn_query *query, const int32_t *state, size_t spacing,
                       int64_t *values);

#endif
