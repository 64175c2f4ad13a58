/* How an optimiser sees a fitness function. */
#ifndef ML_FITNESS_H
#define ML_FITNESS_H
#include "core/core.h"

/* The C type of a gene, and what a Lua fitness sees. */
typedef enum {
    ML_GENE_BIT,     /* uint8_t, 0 or 1: an integer */
    ML_GENE_INTEGER, /* int64_t: an integer; permutations too */
    ML_GENE_REAL,    /* double: a float */
    ML_GENE_SYMBOL,  /* int64_t, from 0: that item of the alphabet */
} ml_gene_type;

static inline size_t ml_gene_size(ml_gene_type type)
{
    return type == ML_GENE_BIT ? 1 : 8;
}

/* Engines hold a pointer to this and keep neither field: the provider can change in any call.
 * A call may fail, or longjmp and never return. The value is never NaN. */
typedef struct {
    ml_status (*evaluate)(void *self, const void *genes, double *out);
    void *self;
} ml_fitness;

#endif
