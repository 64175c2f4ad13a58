#include "platform/common/descriptors.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "platform/files.h"

/* The headers of older systems lack it. It has this number on x86 and Arm alike. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif

int ml_nameless_file(void)
{
    return memfd_create("moonlab", MFD_CLOEXEC);
}

void ml_close_from(int first)
{
    if (syscall(SYS_close_range, first, ~0U, 0) != 0) /* it came with Linux 5.9 */
        ml_close_each_from(first);
}

static int open_again(int shared)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", shared);
    return open(path, O_RDONLY);
}

void ml_unshare_read_positions(void)
{
    ml_folder *descriptors = ml_folder_open("/proc/self/fd");
    for (const char *name; descriptors && (name = ml_folder_next(descriptors));)
        ml_unshare_read_position((int)strtol(name, NULL, 10), open_again);
    ml_folder_close(descriptors);
}

int ml_poll(struct pollfd *watched, size_t count, double seconds)
{
    return ppoll(watched, count, &(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}
