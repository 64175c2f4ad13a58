/* Factors, and the one operation on them: multiply several, and sum or maximise a variable out. */
#ifndef ML_PROB_FACTOR_H
#define ML_PROB_FACTOR_H
#include "prob/network.h"

typedef struct ml_bn_factor {
    uint32_t axis_count;
    ml_bn_link *axes;
    const ml_chance *entries;  /* a table of the network as it lies there, or `made` */
    ml_chance *made;           /* of a product, whose last axis varies fastest */
    size_t size;               /* the cases of its axes */
    double least;              /* no entry above 0 is smaller; 0 when some may be logarithms */
    struct ml_bn_factor *next; /* in the same product */
} ml_bn_factor;

/* Where its entry for the values in `state` lies. */
size_t ml_bn_factor_place(const ml_bn_factor *factor, const int32_t *state);

/* The product of those entries, over a factor and all that follow it. */
ml_chance ml_bn_factors_product_at(const ml_bn_factor *factors, const int32_t *state);

typedef struct {
    const ml_chance *at; /* its entry for the start of the block */
    uint32_t own_stride; /* of the variable that goes */
    uint32_t *strides;   /* for each axis of the product */
    uint32_t *offsets;   /* for each entry of a block */
    enum { ML_BN_CONSTANT, ML_BN_CONTIGUOUS, ML_BN_SCATTERED } layout; /* within a block */
} ml_bn_operand;

/* A product is made in blocks, each of which covers its last few axes. */
typedef struct {
    const ml_bn *net;
    ml_bn_factor *out;
    ml_bn_operand *operands;
    uint32_t operand_count, values, outer_axes, block;
    uint32_t *digits;  /* the block's value on each outer axis */
    uint32_t *axis_of; /* for each variable of the product */
    double *terms;
    size_t done;
    bool maximises, may_underflow;
} ml_bn_product;

/* Makes room for products of so many factors and axes, whose variables have so many values. */
ml_status ml_bn_product_open(ml_bn_product *self, const ml_bn *net, uint32_t most_operands,
                             uint32_t most_axes, uint32_t most_values, ml_arena *arena);

/* `out` has its axes, and room in `made`. `variable` may be ML_BN_UNKNOWN, for a plain product. */
void ml_bn_product_begin(ml_bn_product *self, const ml_bn_factor *operands, int32_t variable,
                         bool maximises, ml_bn_factor *out);

/* Makes one block, and gives whether the product is whole. */
bool ml_bn_product_advance(ml_bn_product *self);

#endif
