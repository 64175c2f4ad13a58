/* What this process may use, and what it can learn of its surroundings. */
#ifndef ML_MACHINE_H
#define ML_MACHINE_H
#include <stdbool.h>
#include <stddef.h>

/* Such as "linux" or "posix": the folder of src/platform that was built. */
const char *ml_platform_name(void);

/* Bytes: the machine's memory, or a container's limit when that is less. At most SIZE_MAX. */
size_t ml_machine_memory(void);

/* The bytes to which the main thread's stack may grow, up to 64 MB. */
size_t ml_stack_size(void);

/* The cores that this process may keep busy. At least 1. */
int ml_machine_cores(void);

/* Wall seconds from an arbitrary origin; never runs backwards. */
double ml_clock(void);

/* A signal may end it early. */
void ml_sleep(double seconds);

/* Fills at most 256 bytes with bits that differ in every run. Sets errno on failure. */
bool ml_entropy(void *bytes, size_t size);

enum { ML_STANDARD_INPUT, ML_STANDARD_OUTPUT, ML_STANDARD_ERROR };

/* False when the descriptor is no terminal. A size that is not known is 0. */
bool ml_terminal_size(int descriptor, int *columns, int *rows);

/* The host tells its argv[0] before anything else, since some systems have no other clue. */
void ml_program_invoked_as(const char *name);

/* A path that starts this program again, or NULL when none is known. */
const char *ml_program_path(void);

#endif
