/* Q-learning and SARSA with features: a q is the sum of each feature times its weight. */
#ifndef ML_RL_FEATURES_H
#define ML_RL_FEATURES_H
#include "rl/practice.h"

enum { ML_MOST_TRACED_WEIGHTS = 12 };

typedef struct {
    double value;
    double unit; /* 1 over the largest size that its feature has had */
} ml_weight;

typedef struct {
    uint32_t name;
    double amount;
} ml_feature;

/* A choice's features, among those of all choices. */
typedef struct {
    size_t first, count;
    bool is_known;
} ml_feature_span;

/* Start from zeroes and set the first three fields. Callers read `names` and `weights`. */
typedef struct {
    ml_practice *practice;
    bool on_policy; /* SARSA */
    /* The rate is the most of the way to its target that a q moves, in whatever units the features
     * are. Otherwise a weight moves by the rate times the error times its feature. */
    bool scales_rate;
    ml_store names;     /* of the features, in the order in which they were met */
    ml_weight *weights; /* one for each name */
    ml_feature *features;
    ml_feature_span *spans; /* of the first so many choices */
    size_t feature_count, span_count;
    size_t weights_capacity, features_capacity, spans_capacity;
    double longest; /* the greatest squared length of a choice's features, in their units */
} ml_feature_learner;

/* Takes at most `budget` steps; ML_PAUSED means call again. ML_INVALID when it diverges. */
ml_status ml_feature_step(ml_feature_learner *learner, size_t budget);

void ml_feature_close(ml_feature_learner *learner);

#endif
