#include "platform/common/descriptors.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

int ml_nameless_file(void)
{
    FILE *file = tmpfile();
    if (!file)
        return -1;
    int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
    fclose(file);
    return descriptor;
}

void ml_close_from(int first)
{
    ml_close_each_from(first);
}

/* POSIX cannot open a file again by its descriptor, so the child reads a copy. */
static int copy_file(int shared)
{
    char bytes[1 << 16];
    int copy = ml_nameless_file();
    off_t done = 0;
    for (ssize_t got; copy >= 0 && (got = pread(shared, bytes, sizeof bytes, done)) != 0;) {
        if (got < 0 || !ml_write_all(copy, bytes, (size_t)got)) {
            perror("moonlab: cannot copy an open file for a new process");
            _exit(ML_CANNOT_RUN);
        }
        done += got;
    }
    return copy;
}

void ml_unshare_read_positions(void)
{
    for (int descriptor = 0; descriptor < ML_LIKELY_DESCRIPTORS; descriptor++)
        ml_unshare_read_position(descriptor, copy_file);
}

int ml_poll(struct pollfd *watched, size_t count, double seconds)
{
    return poll(watched, (nfds_t)count, (int)ceil(seconds * 1000));
}
