/* The order in which a course breaks ties by hand. */
#ifndef ML_SEARCH_ALPHABETICAL_H
#define ML_SEARCH_ALPHABETICAL_H
#include "core/state.h"

/* As strcmp. Numbers ascend and come before strings, which go as below. Lists of one length go
 * item by item. Records and long lists follow their encodings. */
int ml_state_compare(ml_state a, ml_state b);

/* The same for two UTF-8 texts, as in a dictionary: case and accents only settle ties. */
int ml_text_compare(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size);

#endif
