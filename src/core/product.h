/* The product under every layer of a net, and logistic regression. Its left matrix is read in place
 * through tables of offsets, so a convolution needs no copy of its patches, and a call costs too
 * little to slow the smallest net.
 */
#ifndef ML_PRODUCT_H
#define ML_PRODUCT_H
#include "core/core.h"

/* Index i lies at offsets[i], or without a table at i * step. */
typedef struct {
    size_t step;
    const uint32_t *offsets;
} ml_axis;

/* out[rows][columns] = start + left[rows][depth] * right[depth][columns]. No size is 0. */
typedef struct {
    size_t rows, columns, depth;
    const float *left;
    ml_axis down, across; /* of `left` */
    const float *right;
    size_t right_step;
    const float *start; /* NULL for zeroes; a row of biases with a step of 0; or `out` itself */
    size_t start_step;
    float *out;
    size_t out_step;
    bool packed; /* `right` is from ml_pack, and has no step */
} ml_product;

void ml_multiply(const ml_product *product);

/* ml_multiply adds up blocks of this depth apart, and then adds each to the result. */
size_t ml_block_depth(size_t depth);

/* Lays out a right matrix in the order in which it is read, for one that serves many products.
 * `out` has room for ml_packed_size floats. */
void ml_pack(const float *right, size_t step, size_t depth, size_t columns, float *out);
size_t ml_packed_size(size_t depth, size_t columns);

/* out[columns] = the sum of the rows of in[rows][columns]. */
void ml_sum_rows(const float *in, size_t rows, size_t columns, float *out);

/* to[count] += from[count]. */
void ml_add_floats(float *to, const float *from, size_t count);

/* out[count] = first[count] + second[count]. */
void ml_sum_floats(const float *first, const float *second, size_t count, float *out);

/* out[j * out_step + i] = in[i * columns + j]. */
void ml_transpose(const float *in, size_t rows, size_t columns, float *out, size_t out_step);

/* The same, where the rows of `in` lie `in_step` apart. */
void ml_transpose_part(const float *in, size_t in_step, size_t rows, size_t columns, float *out,
                       size_t out_step);

#endif
