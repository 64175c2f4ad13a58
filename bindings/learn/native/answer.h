/* A model's parts as its family reads them, for one call. */
#ifndef MLB_LEARN_ANSWER_H
#define MLB_LEARN_ANSWER_H
#include "learn/mixture.h"
#include "learn/native/calls.h"
#include "learn/neighbours.h"
#include "learn/sparse.h"
#include "learn/svm.h"

typedef struct {
    ml_kernel kernel;
    size_t classes;             /* that had rows */
    const double *counts;       /* of support vectors, for each of the schema's classes, or -1 */
    const double *squares;      /* of their lengths */
    const ml_sigmoid *sigmoids; /* or NULL */
} mlb_machines;

typedef struct {
    const struct mlb_family *family;
    const ml_schema *schema;
    ml_encoder encoder; /* of the features that an answer needs */
    bool reads_values;  /* an answer needs the row's own values */
    /* With many levels: for each vector and input. Rows are then read through `sparse_encoder`. */
    const ml_input_sums *sums;
    const ml_encoder *sparse_encoder;
    const ml_term *terms;
    const double *numbers;   /* weights, likelihoods, centres, coefficients, a mean or densities */
    const double *constants; /* intercepts, biases, or the mean's own coordinates */
    const double *word_scores; /* or NULL: what each row's text adds to the score of each class */
    size_t count;              /* of terms, of a block, of centres, or of a class's weights */
    /* An answer needs the row's product with each of these. `spare` is then `width` or more. */
    ml_points vectors;
    ml_neighbours neighbours;
    mlb_machines machines;
    ml_mixture_shape mixture;
    size_t classes, outputs;
    size_t width, spare; /* the features and other numbers that a workspace needs */
    size_t work;         /* for a row, in products */
} mlb_model;

/* One worker's room. An answer leaves in `details` each class's probability; or, with no classes,
 * a squared distance or the logarithm of a density. It leaves in `outputs` each class's score, each
 * cluster's probability or each coordinate. It may overwrite `products`. */
typedef struct {
    double *values, *features, *spare, *details, *outputs, *products;
    ml_neighbour *found;
    size_t row; /* of the dataset, or 0 for a lone row */
} mlb_workspace;

typedef struct mlb_family {
    const char *name;
    /* Checks the model's parts, and lends them. False when they do not fit its target. */
    bool (*read)(lua_State *L, mlb_model *from);
    /* A number, a class or a centre, for the workspace's `features`, `values` and `products`. */
    double (*answer)(const mlb_model *from, const mlb_workspace *at);
    /* Optional: pushes the part `index`, or nothing when the model has no use for it. */
    int (*push_index)(lua_State *L, const mlb_model *from);
    bool gives_centres;
} mlb_family;

extern const mlb_family mlb_linear_family, mlb_logistic_family, mlb_neighbours_family,
    mlb_bayes_family, mlb_centres_family, mlb_svm_family, mlb_components_family, mlb_mixture_family;

bool mlb_has_part(lua_State *L, const char *name);

#endif
