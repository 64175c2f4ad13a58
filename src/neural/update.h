/* Moves the weights against the gradient of a batch. */
#ifndef ML_NEURAL_UPDATE_H
#define ML_NEURAL_UPDATE_H
#include "neural/batch.h"

typedef struct ml_updater ml_updater;

/* The net and the batch, which must be one that learns, outlive the updater. */
ml_status ml_updater_new(ml_net *net, ml_batch *batch, ml_update_rule rule, ml_updater **out);

/* Follows a run of the batch that sent its errors back. */
void ml_update(ml_updater *updater, double rate);

/* Accepts NULL. */
void ml_updater_free(ml_updater *updater);

#endif
