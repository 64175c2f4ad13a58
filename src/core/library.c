#include "core/library.h"

#include <dlfcn.h>
#include <string.h>

ml_status ml_library_load(const char *soname, const char *package, const char *const *names,
                          size_t count, void *table, ml_error *error)
{
    void *library = dlopen(soname, RTLD_NOW | RTLD_NODELETE);
    size_t found = 0;
    for (void *function; library && found < count && (function = dlsym(library, names[found]));)
        memcpy((void **)table + found++, &function, sizeof function);
    if (found < count)
        ml_fail(error, ML_IO, "%s\nInstall it with: sudo apt install %s", dlerror(), package);
    if (library)
        dlclose(library);
    return found < count ? ML_IO : ML_OK;
}
