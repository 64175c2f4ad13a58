/* For the files in folders named absent/, which stand in for code whose optional library the build
 * lacks. The call that would load the library gives ml_library_absent. */
#ifndef ML_ABSENT_H
#define ML_ABSENT_H
#include <stdlib.h>

#include "platform/library.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

/* The body of a function that may be called only after that one has succeeded. */
#define ML_NEVER_CALLED() abort()

#endif
