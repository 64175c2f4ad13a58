#include "platform/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *ml_platform_name(void)
{
    return "linux";
}

/* Reads a group's file, which holds "max", an amount, or an amount and the period that it is shared
 * over. A file that is absent sets no limit. */
static double limit_in(const char *folder, const char *name)
{
    char path[3 * PATH_MAX], line[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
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

/* One limit of one version of cgroups. */
typedef struct {
    const char *marker; /* finds the hierarchy's line in /proc/self/cgroup */
    const char *mount, *file;
    const char *period_file; /* where the period has a file of its own */
} cgroup_limit;

static const cgroup_limit MEMORY_LIMITS[] = {
    {"0::", "/sys/fs/cgroup", "memory.max"},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"},
    {NULL},
};

static const cgroup_limit CORE_LIMITS[] = {
    {"0::", "/sys/fs/cgroup", "cpu.max"},
    {":cpu,cpuacct:", "/sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"},
    {":cpu:", "/sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"},
    {NULL},
};

/* The tightest on the way from `group` to the root, which in a container is its own group. */
static double tightest_above(char *group, const cgroup_limit *limit)
{
    double least = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char folder[2 * PATH_MAX];
        snprintf(folder, sizeof folder, "%s%s", limit->mount, group);
        double amount = limit_in(folder, limit->file);
        if (limit->period_file && isfinite(amount))
            amount /= limit_in(folder, limit->period_file);
        least = fmin(least, amount);
    }
    return least;
}

static double tightest(const cgroup_limit *limits)
{
    double least = INFINITY;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return least;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        for (const cgroup_limit *limit = limits; limit->marker; limit++) {
            char *found = strstr(line, limit->marker);
            if (found)
                least = fmin(least, tightest_above(found + strlen(limit->marker), limit));
        }
    }
    fclose(groups);
    return least;
}

size_t ml_machine_memory(void)
{
    static atomic_size_t known; /* the allocator asks at every large allocation */
    if (!known) {
        double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
        bytes = fmin(bytes, tightest(MEMORY_LIMITS));
        known = bytes < (double)SIZE_MAX ? (size_t)bytes : SIZE_MAX;
    }
    return known;
}

int ml_machine_cores(void)
{
    cpu_set_t allowed;
    double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : (double)sysconf(_SC_NPROCESSORS_ONLN);
    return (int)fmax(1, fmin(cores, ceil(tightest(CORE_LIMITS))));
}

void ml_program_invoked_as(const char *name)
{
    (void)name;
}

const char *ml_program_path(void)
{
    static char path[PATH_MAX];
    return realpath("/proc/self/exe", path);
}
