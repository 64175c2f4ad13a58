/* Locks on open file descriptions, so that each is independent of the others in this process. */
#include "platform/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct ml_lock {
    int descriptor;
    pid_t owner;
};

ml_lock *ml_lock_take(const char *path, int64_t byte, bool shared)
{
    ml_lock *lock = malloc(sizeof *lock);
    if (!lock)
        return NULL;
    *lock = (ml_lock){open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666), getpid()};
    struct flock range = {.l_type = shared ? F_RDLCK : F_WRLCK, .l_start = byte, .l_len = 1};
    if (lock->descriptor >= 0 && fcntl(lock->descriptor, F_OFD_SETLK, &range) == 0)
        return lock;
    int cause = lock->descriptor >= 0 && errno == EACCES ? EAGAIN : errno;
    ml_lock_release(lock);
    errno = cause;
    return NULL;
}

void ml_lock_release(ml_lock *lock)
{
    if (lock && lock->descriptor >= 0) {
        if (lock->owner == getpid())
            fcntl(lock->descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
        close(lock->descriptor);
    }
    free(lock);
}
