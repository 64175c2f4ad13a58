/* How wrong a net's outputs are. */
#ifndef ML_NEURAL_LOSS_H
#define ML_NEURAL_LOSS_H
#include "neural/examples.h"
#include "neural/net.h"

typedef struct {
    double loss; /* summed over the items */
    size_t items, correct;
} ml_tally;

static inline void ml_tally_add(ml_tally *total, ml_tally part)
{
    total->loss += part.loss;
    total->items += part.items;
    total->correct += part.correct;
}

/* The class that the outputs stand for; a lone output chooses between two. */
size_t ml_class_of(const ml_net *net, const float *outputs);

/* Judges outputs[count][net->outputs]. A NaN target is left out, and a negative class is one that
 * the net never gives. `deltas` gets the slopes of the summed loss, times `scale`.
 * Cross-entropy takes the last layer's sums, activates them, and gives slopes by the sums. */
ml_tally ml_judge(const ml_net *net, float *outputs, const float *targets, size_t count,
                  float scale, float *deltas);

/* The same by a loss of one's own, whose slopes are those of the mean. `room` has space for twice
 * the outputs. */
ml_tally ml_judge_own(const ml_net *net, const ml_own_loss *loss, const float *outputs,
                      const float *targets, size_t count, float *deltas, float *room);

#endif
