/* The order in which a course breaks ties by hand. */
#ifndef ML_SEARCH_ALPHABETICAL_H
#define ML_SEARCH_ALPHABETICAL_H
#include "core/state.h"

/* As strcmp. Numbers ascend and come before strings, which go bytewise. Lists of one length go
 * item by item. Records and long lists follow their encodings. */
int ml_state_compare(ml_state a, ml_state b);

#endif
