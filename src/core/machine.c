#include "core/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A cgroup file holds "max", an amount, or an amount and the period that it is shared over. */
static double limit_in(const char *path)
{
    char line[64] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    double amount = strtod(line, &rest), period = strtod(rest, NULL);
    if (amount <= 0)
        return INFINITY;
    return period > 0 ? amount / period : amount;
}

/* The tightest `name` on the way from our group to the root. `marker` finds the hierarchy's line
 * in /proc/self/cgroup: "0::" for version 2, ":memory:" for that controller in version 1. */
static double cgroup_limit(const char *marker, const char *mount, const char *name)
{
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return INFINITY;
    char line[PATH_MAX], *group = NULL;
    while (!group && fgets(line, sizeof line, groups))
        group = strstr(line, marker);
    fclose(groups);
    if (!group)
        return INFINITY;
    group += strlen(marker);
    double least = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s%s/%s", mount, group, name);
        least = fmin(least, limit_in(path));
    }
    return least;
}

size_t ml_machine_memory(void)
{
    static atomic_size_t known; /* the allocator asks at every large allocation */
    if (!known) {
        double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
        bytes = fmin(bytes, cgroup_limit("0::", "/sys/fs/cgroup", "memory.max"));
        bytes =
            fmin(bytes, cgroup_limit(":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"));
        known = (size_t)bytes;
    }
    return known;
}

int ml_machine_cores(void)
{
    cpu_set_t allowed;
    double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : (double)sysconf(_SC_NPROCESSORS_ONLN);
    return (int)fmax(1, fmin(cores, ceil(cgroup_limit("0::", "/sys/fs/cgroup", "cpu.max"))));
}

double ml_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
