#include "platform/library.h"

#include <dlfcn.h>
#include <string.h>

/* The build lists those whose headers it found, each with the file that goes with those headers. */
static const struct {
    const char *name, *file, *package;
} LIBRARIES[] = {
#include "libraries.inc"
    {NULL},
};

ml_status ml_library_absent(const char *library, ml_error *error)
{
    return ml_fail(error, ML_IO,
                   "moonlab was built without %s, which this needs.\n"
                   "Install that library with its headers, and build moonlab again.",
                   library);
}

ml_status ml_library_load(const char *library, const char *const *names, size_t count, void *table,
                          ml_error *error)
{
    size_t at = 0, found = 0;
    while (LIBRARIES[at].name && strcmp(LIBRARIES[at].name, library) != 0)
        at++;
    if (!LIBRARIES[at].name)
        return ml_library_absent(library, error);
    void *handle = dlopen(LIBRARIES[at].file, RTLD_NOW | RTLD_NODELETE);
    for (void *function; handle && found < count && (function = dlsym(handle, names[found]));)
        memcpy((void **)table + found++, &function, sizeof function);
    if (found < count && *LIBRARIES[at].package)
        ml_fail(error, ML_IO, "%s\nInstall it with: sudo apt install %s", dlerror(),
                LIBRARIES[at].package);
    else if (found < count)
        ml_fail(error, ML_IO, "%s\nInstall the library %s.", dlerror(), library);
    ml_plugin_close(handle);
    return found < count ? ML_IO : ML_OK;
}

void *ml_plugin_open(const char *path, const char *symbol, void **handle, ml_error *error)
{
    *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *address = *handle ? dlsym(*handle, symbol) : NULL;
    if (!address)
        ml_fail(error, ML_IO, "%s", dlerror());
    return address;
}

void ml_plugin_close(void *handle)
{
    if (handle)
        dlclose(handle);
}
