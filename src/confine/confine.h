/* Locking this process away from files, the network and other processes. */
#ifndef ML_CONFINE_H
#define ML_CONFINE_H
#include "core/core.h"

/* Appends the seccomp program that allows only memory, clocks, signals to itself and the
 * descriptors that are already open. It is built once, through libseccomp, and handed to each
 * child. */
ml_status ml_confine_filter(ml_buffer *program, ml_error *error);

/* Installs that program for good, and Landlock too where the kernel has it. */
ml_status ml_confine(const void *program, size_t size, ml_error *error);

#endif
