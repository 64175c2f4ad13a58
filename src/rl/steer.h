/* With no discount, walking in circles can tie with the way to the goal. This breaks such ties. */
#ifndef ML_STEER_H
#define ML_STEER_H
#include "rl/world.h"

/* Sets the policy, wherever it can, to a choice that may lead nearer to an end, among those whose q
 * is within `slack` of the state's best. Every choice must have its outcomes. */
ml_status ml_steer_to_an_end(ml_world *world, double slack);

#endif
