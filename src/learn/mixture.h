/* A mixture of Gaussians, fitted by expectation and maximisation (EM). */
#ifndef ML_MIXTURE_H
#define ML_MIXTURE_H
#include "core/pool.h"
#include "learn/points.h"

enum { ML_WIDEST_COVARIANCE = 1000 }; /* for a whole matrix */

typedef enum { ML_FULL, ML_TIED, ML_DIAGONAL_ONLY, ML_SPHERICAL } ml_covariance;

/* A component is a number, its mean, and then a matrix or just a diagonal. As a parameter it has
 * its share and its covariance. As a density it has the logarithm of its share times its peak, and
 * the lower triangle that takes an offset from the mean to independent standard normals. */
typedef struct {
    size_t k, width;
    bool diagonal;
} ml_mixture_shape;

static inline size_t ml_component_size(ml_mixture_shape shape)
{
    return 1 + shape.width + shape.width * (shape.diagonal ? 1 : shape.width);
}

typedef struct {
    size_t k;
    ml_covariance covariance;
    const double *means; /* k × width. The shares start equal, and the covariances as identities */
    bool by_nearest;     /* they start instead as those of the rows that are nearest each mean */
    double ridge;        /* added to each variance */
    double tolerance;    /* it has converged when a round changes the log-likelihood by less */
    size_t most_iterations;
    const double *row_weights; /* or NULL */
} ml_mixture_settings;

/* Valid at a pause in which `passes` has just grown, and at the end. */
typedef struct {
    ml_mixture_shape shape;
    const double *parameters, *densities;
    const uint32_t *labels;
    double log_likelihood; /* the mean for a row */
    size_t passes;         /* one more than the rounds */
    bool converged;
} ml_mixture_fit;

typedef struct ml_mixture ml_mixture;

/* The arguments must outlive it. On failure, free *out all the same. */
ml_status ml_mixture_new(ml_alloc *alloc, const ml_points *points, ml_mixture_settings settings,
                         ml_pool *pool, ml_mixture **out);
/* It also pauses after each round. ML_INVALID when a square is too large for a number. */
ml_status ml_mixture_step(ml_mixture *mixture, size_t budget);
/* Makes the round under way the last. */
void ml_mixture_hurry(ml_mixture *mixture);
const ml_mixture_fit *ml_mixture_result(const ml_mixture *mixture);
void ml_mixture_free(ml_mixture *mixture);

/* The logarithm of each component's share times its density at a point. `scratch` holds `width`. */
void ml_mixture_log_densities(ml_mixture_shape shape, const double *densities, const double *point,
                              double *out, double *scratch);

#endif
