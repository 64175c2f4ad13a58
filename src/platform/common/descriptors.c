#include "platform/common/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool ml_write_all(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

void ml_close_each_from(int first)
{
    for (int descriptor = first; descriptor < ML_LIKELY_DESCRIPTORS; descriptor++)
        close(descriptor);
}

void ml_unshare_read_position(int shared, int (*reopen)(int shared))
{
    struct stat facts;
    if (shared <= STDERR_FILENO || (fcntl(shared, F_GETFL) & O_ACCMODE) != O_RDONLY ||
        fstat(shared, &facts) != 0 || !S_ISREG(facts.st_mode))
        return;
    int own = reopen(shared);
    if (own >= 0) {
        lseek(own, lseek(shared, 0, SEEK_CUR), SEEK_SET);
        dup2(own, shared);
        close(own);
    }
}
