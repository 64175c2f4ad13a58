/* What this process may use. */
#ifndef ML_MACHINE_H
#define ML_MACHINE_H
#include <stddef.h>

/* Bytes: the machine's memory, or its cgroup's limit when that is less. */
size_t ml_machine_memory(void);

/* The cores in the affinity mask, or the cgroup's quota when that is less. */
int ml_machine_cores(void);

/* Wall seconds from an arbitrary origin; never runs backwards. */
double ml_clock(void);

#endif
