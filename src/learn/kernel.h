/* The kernels of support vector machines, and a cache of the rows of a kernel matrix. */
#ifndef ML_LEARN_KERNEL_H
#define ML_LEARN_KERNEL_H
#include "core/pool.h"
#include "learn/panel.h"

typedef enum {
    ML_KERNEL_RBF,        /* exp(-gamma |a - b|²) */
    ML_KERNEL_LINEAR,     /* a·b */
    ML_KERNEL_POLYNOMIAL, /* (gamma a·b + offset) ^ degree */
} ml_kernel_kind;

typedef struct {
    ml_kernel_kind kind;
    double gamma, offset;
    int degree;
} ml_kernel;

/* Turns the dot products of one point with others into kernel values, in place. It also takes the
 * squared length of the one, and of each other. */
void ml_kernel_apply(const ml_kernel *kernel, double square, const double *squares, size_t count,
                     double *products);

/* 1 / (width × the variance of all the points' numbers), or 1. `scratch` holds `width`. */
double ml_usual_gamma(const ml_points *points, double *scratch);

/* The most rows of the matrix that can be in use at once. */
enum { ML_MOST_FETCHED = 128 };

/* The matrix is that between some of the points, its members. The caller sets the fields up to
 * `most_members`. */
typedef struct {
    ml_alloc *alloc;
    ml_pool *pool;
    const ml_points *points;
    ml_kernel kernel;
    size_t most_members;

    const uint32_t *members;
    size_t count;
    double *squares; /* of each member's length */

    double *rows; /* in floats, rounding would keep a linear machine creeping on without end */
    size_t capacity, slots, used_slots, oldest;
    uint32_t *slot_of, *member_in;
    uint32_t lacking[ML_MOST_FETCHED];
    ml_panel fresh; /* their points */
    double *rooms;
    size_t room_size;
} ml_kernel_cache;

/* On failure, free it all the same. */
ml_status ml_kernel_cache_init(ml_kernel_cache *cache);
/* Empties it, and borrows the members. False when a kernel value would be too large. */
bool ml_kernel_cache_begin(ml_kernel_cache *cache, const uint32_t *members, size_t count);
/* Lends the row of each wanted member, by its place among them, until the next call. */
void ml_kernel_cache_fetch(ml_kernel_cache *cache, const uint32_t *wanted, size_t count,
                           const double **rows);
void ml_kernel_cache_free(ml_kernel_cache *cache);

#endif
