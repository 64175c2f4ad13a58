#include "core/status.h"

#include <stdarg.h>
#include <stdio.h>

ml_status ml_fail(ml_error *error, ml_status status, const char *format, ...)
{
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->text, sizeof error->text, format, arguments);
        va_end(arguments);
    }
    return status;
}

const char *ml_status_text(ml_status status)
{
    static const char *const texts[] = {
        [ML_OK] = "done",
        [ML_PAUSED] = "paused",
        [ML_NO_MEMORY] = "not enough memory (moonlab.memory shows and sets the ceiling)",
        [ML_INVALID] = "invalid input",
        [ML_LIMIT] = "the input is past a limit of size or nesting",
        [ML_IO] = "a file could not be read or written",
        [ML_TIMEOUT] = "out of time",
        [ML_INTERRUPTED] = "interrupted",
    };
    return texts[status];
}
