/* Heavy shared libraries, loaded on first use so that the program starts at once. */
#ifndef ML_LIBRARY_H
#define ML_LIBRARY_H
#include "core/core.h"

/* List a library's functions once, and make a table and its names from the list:
 *
 *     #define SOUND(X) X(sf_open) X(sf_close)
 *     struct { SOUND(ML_LIBRARY_FIELD) } sound;
 *     static const char *const names[] = {SOUND(ML_LIBRARY_NAME)};
 */
#define ML_LIBRARY_FIELD(function) __typeof__(function) *(function);
#define ML_LIBRARY_NAME(function) #function,

/* Fills `table` with one function pointer for each name. The library stays loaded.
 * `package` is the Debian package that the error asks for. */
ml_status ml_library_load(const char *soname, const char *package, const char *const *names,
                          size_t count, void *table, ml_error *error);

#endif
