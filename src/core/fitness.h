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
    ML_GENE_PROGRAM, /* half of an ml_node (ga/program.h): all together are one callable program */
} ml_gene_type;

enum { ML_MOST_OBJECTIVES = 16 };

static inline size_t ml_gene_size(ml_gene_type type)
{
    return type == ML_GENE_BIT ? 1 : 8;
}

/* Engines hold a pointer to this and keep neither field: the provider can change in any call.
 * A call may fail, or longjmp and never return. Only a program's value can be NaN.
 * A fitness with several objectives writes their count, from 1 to ML_MOST_OBJECTIVES, and then
 * each. */
typedef struct {
    ml_status (*evaluate)(void *self, const void *genes, double *out);
    void *self;
} ml_fitness;

#endif
