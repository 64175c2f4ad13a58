#include "core/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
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

static bool write_and_close(int descriptor, const void *bytes, size_t size, bool durable)
{
    if (descriptor < 0)
        return false;
    bool written = ml_write_all(descriptor, bytes, size) && (!durable || fsync(descriptor) == 0);
    int cause = errno;
    if (close(descriptor) != 0 && written)
        return false;
    errno = cause;
    return written;
}

static bool replace(const char *path, const void *bytes, size_t size, bool durable)
{
    struct stat old;
    char resolved[PATH_MAX], draft[PATH_MAX + 32];
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, size, false);
    if (exists && (access(path, W_OK) != 0 || !realpath(path, resolved)))
        return false;
    if (exists)
        path = resolved;

    /* Process numbers repeat across the machines of a cluster, so the draft's name is random. */
    unsigned long long tag;
    if (getentropy(&tag, sizeof tag) != 0)
        return false;
    const char *slash = strrchr(path, '/');
    snprintf(draft, sizeof draft, "%.*s.%016llx.part", slash ? (int)(slash + 1 - path) : 0, path,
             tag);
    int descriptor =
        open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666);
    if (descriptor < 0)
        return false;
    if (write_and_close(descriptor, bytes, size, durable) && rename(draft, path) == 0)
        return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

ml_status ml_file_replace(const char *path, const void *bytes, size_t size, bool durable,
                          ml_error *error)
{
    if (replace(path, bytes, size, durable))
        return ML_OK;
    return ml_fail(error, ML_IO, "cannot write %s: %s", path, strerror(errno));
}
