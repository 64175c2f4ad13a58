/* Locking this process away from files, the network and other processes.
 * Where the system cannot, both calls fail: neither ever pretends. */
#ifndef ML_CONFINE_H
#define ML_CONFINE_H
#include "core/core.h"

enum { ML_LONGEST_FILTER = 1 << 15 };

/* Builds the filter that allows only memory, clocks, signals to itself and the descriptors that are
 * already open. It is built once, and handed to each child. */
ml_status ml_confine_filter(uint8_t filter[ML_LONGEST_FILTER], size_t *size, ml_error *error);

/* Installs that filter for good. */
ml_status ml_confine(const void *filter, size_t size, ml_error *error);

#endif
