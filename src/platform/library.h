/* Shared libraries: heavy ones, loaded on first use so that the program starts at once, and the
 * builds of compiled rules. */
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
#ifdef __EMSCRIPTEN__ /* Its libraries are linked in, so a function's address stands for its name. \
                       */
#define ML_LIBRARY_NAME(function) (const char *)(function),
#else
#define ML_LIBRARY_NAME(function) #function,
#endif

/* Fills `table` with one function pointer for each name. The library stays loaded.
 * `library` is a name from scripts/tools/libraries.cmake, such as "cairo". */
ml_status ml_library_load(const char *library, const char *const *names, size_t count, void *table,
                          ml_error *error);

/* Says that the program was built without `library`, and gives ML_IO. */
ml_status ml_library_absent(const char *library, ml_error *error);

/* Loads the file, running its code, and gives the address of `symbol`, or NULL and the error.
 * Either way, `handle` is for ml_plugin_close. */
void *ml_plugin_open(const char *path, const char *symbol, void **handle, ml_error *error);

/* Accepts NULL. */
void ml_plugin_close(void *handle);

#endif
