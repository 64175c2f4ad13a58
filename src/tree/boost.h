/* Gradient boosting (Friedman, 2001), with the Newton steps of Chen and Guestrin (2016). Each round
 * adds a tree for each output. */
#ifndef ML_TREE_BOOST_H
#define ML_TREE_BOOST_H
#include "tree/newton.h"
#include "tree/predict.h"
#include "tree/rounds.h"
#include "tree/train.h"

/* Past this, the squared error is too large for a number. */
#define ML_BOOST_LARGEST_TARGET 1e100

static inline size_t ml_boost_outputs(size_t classes)
{
    return classes > 2 ? classes : 1;
}

/* Start from zeroes, and set the fields down to `listener`. End with ml_boost_free. */
typedef struct {
    ml_forest *forest; /* of regression trees, for the most rounds; those not used are dropped */
    /* Every row has a target, and every class has a training row. `validation` may have no rows. */
    ml_tree_examples examples, validation;
    size_t classes; /* 0 for numbers */
    ml_newton_settings settings;
    size_t most_bins;
    double sample; /* the share of the rows that each round draws */
    /* It stops when the validation loss has not fallen for so many rounds, and keeps the trees up
     * to its lowest. 0 goes on, and keeps all. */
    size_t patience;
    uint64_t seed;
    ml_pool *pool;
    ml_round_listener listener;

    double *starts; /* of the outputs: the best guess without any tree */
    size_t outputs, grown, best_round;
    double best_loss;
    enum { ML_BOOST_BINNING, ML_BOOST_STARTING, ML_BOOST_GROWING, ML_BOOST_VALIDATING } stage;
    bool is_hurried;
    ml_bins bins;
    ml_loss loss, validation_loss;
    ml_newton *newton;
    bool *drawn;
    ml_prediction prediction;
    double *answers; /* of the last tree, for the validation rows */
} ml_boost;

/* The budget is as for ml_training_step. */
ml_status ml_boost_step(ml_boost *self, size_t budget);

/* Makes the next steps end soon, with the rounds that are finished, or else with part of one. */
void ml_boost_hurry(ml_boost *self);

void ml_boost_free(ml_boost *self, ml_alloc *alloc);

#endif
