#include "platform/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "platform/files.h"

static char program[ML_PATH_SIZE];

const char *ml_platform_name(void)
{
    return "posix";
}

size_t ml_machine_memory(void)
{
    static atomic_size_t known; /* the allocator asks at every large allocation */
    if (!known) {
        uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
        known = (size_t)ML_MIN(bytes, SIZE_MAX);
    }
    return known;
}

int ml_machine_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return (int)ML_MAX(cores, 1);
}

static bool take_program(const char *path)
{
    ml_file_facts facts;
    return ml_file_examine(path, &facts) && facts.type == ML_PLAIN_FILE &&
           access(path, X_OK) == 0 && ml_file_real_path(path, program);
}

/* Finds the program as the shell did, before a script can change the folder or the PATH. */
void ml_program_invoked_as(const char *name)
{
    if (strchr(name, '/')) {
        take_program(name);
        return;
    }
    for (const char *folder = getenv("PATH"); folder;) {
        char path[ML_PATH_SIZE];
        int length = (int)strcspn(folder, ":");
        snprintf(path, sizeof path, "%.*s%s%s", length, folder, length ? "/" : "", name);
        if (take_program(path))
            return;
        folder = folder[length] ? folder + length + 1 : NULL;
    }
}

const char *ml_program_path(void)
{
    return *program ? program : NULL;
}
