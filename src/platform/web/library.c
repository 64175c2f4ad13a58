/* The build links in those libraries that it has, and nothing can be loaded later. */
#include "platform/library.h"

#include <string.h>

#include "platform/absent.h"

ml_status ml_library_absent(const char *library, ml_error *error)
{
    return ml_fail(error, ML_IO,
                   "this needs %s, which the installed moonlab has and the browser's lacks.",
                   library);
}

ml_status ml_library_load(const char *library, const char *const *names, size_t count, void *table,
                          ml_error *error)
{
    memcpy(table, names, count * sizeof *names); /* see ML_LIBRARY_NAME */
    return ML_OK;
}

void *ml_plugin_open(const char *path, const char *symbol, void **handle, ml_error *error)
{
    *handle = NULL;
    ml_fail(error, ML_IO, "the browser's moonlab cannot load compiled code.");
    return NULL;
}

void ml_plugin_close(void *handle)
{
}
