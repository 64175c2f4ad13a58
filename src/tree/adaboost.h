/* AdaBoost for any number of classes: SAMME, of Zhu, Zou, Rosset and Hastie (2009). */
#ifndef ML_TREE_ADABOOST_H
#define ML_TREE_ADABOOST_H
#include "tree/predict.h"
#include "tree/rounds.h"
#include "tree/train.h"

/* Start from zeroes, and set the fields down to `listener`. End with ml_adaboost_free. */
typedef struct {
    ml_forest *forest;         /* its empty trees are the most rounds; those not used are dropped */
    ml_tree_examples examples; /* every row has a label below `classes` */
    size_t classes;
    ml_tree_settings settings;
    double rate;
    ml_pool *pool;
    ml_round_listener listener;

    size_t rounds;
    bool is_last; /* the round in hand */
    ml_forest single;
    ml_tree_examples weighted;
    ml_training *training;
    ml_prediction prediction; /* of the round's tree, while it has `trees` */
    double *weights, *predictions;
    int64_t *fixed;
    double *votes, total_vote; /* [rows][classes] */
    uint32_t *leaders;         /* the class with the most votes for each row */
} ml_adaboost;

/* It ends early after a tree with no error, and before one that is no better than chance. If that
 * is the first, it stays, with a vote of 0. The budget is as for ml_training_step. */
ml_status ml_adaboost_step(ml_adaboost *self, size_t budget);

/* Makes the next steps end soon, with the rounds that are finished, or else with part of one. */
void ml_adaboost_hurry(ml_adaboost *self);

void ml_adaboost_free(ml_adaboost *self, ml_alloc *alloc);

#endif
