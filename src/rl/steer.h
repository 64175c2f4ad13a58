/* With no discount, walking in circles can tie with the way to an end. These break such ties. */
#ifndef ML_STEER_H
#define ML_STEER_H
#include "rl/world.h"

/* Sets the policy, wherever it can, to a choice that may lead nearer to an end, among those whose q
 * is within `slack` of the state's best. Every choice must have its outcomes. */
ml_status ml_steer_to_an_end(ml_world *world, double slack);

/* Sets the policy to a choice after which no reward or cost need ever come, where there is one. */
ml_status ml_steer_to_idle(ml_world *world);

#endif
