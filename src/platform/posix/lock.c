/* A POSIX lock belongs to the process: it never conflicts with the process's other locks, and
 * closing any descriptor of its file ends it. So the locks are listed here, conflicts among them
 * are found in the list, and those on one file share one descriptor. */
#include "platform/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct ml_lock {
    ml_lock *next;
    int descriptor;
    pid_t owner;
    int64_t byte;
    bool shared;
};

static ml_lock *held;

/* The descriptor that this process already holds for the file, or a new one. */
static int descriptor_for(const char *path)
{
    struct stat wanted, known;
    if (stat(path, &wanted) == 0)
        for (const ml_lock *other = held; other; other = other->next)
            if (other->owner == getpid() && fstat(other->descriptor, &known) == 0 &&
                known.st_dev == wanted.st_dev && known.st_ino == wanted.st_ino)
                return other->descriptor;
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
}

/* A listed lock on the same file and, if asked, on the same byte. */
static const ml_lock *find_other(const ml_lock *lock, bool same_byte)
{
    const ml_lock *other = held;
    while (other &&
           (other->descriptor != lock->descriptor || (same_byte && other->byte != lock->byte)))
        other = other->next;
    return other;
}

static bool set_lock(const ml_lock *lock, short type)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = lock->byte, .l_len = 1};
    if (fcntl(lock->descriptor, F_SETLK, &range) == 0)
        return true;
    if (errno == EACCES)
        errno = EAGAIN;
    return false;
}

static void discard(ml_lock *lock)
{
    int cause = errno;
    if (lock->descriptor >= 0 && !find_other(lock, false))
        close(lock->descriptor);
    free(lock);
    errno = cause;
}

ml_lock *ml_lock_take(const char *path, int64_t byte, bool shared)
{
    ml_lock *lock = malloc(sizeof *lock);
    if (!lock)
        return NULL;
    *lock = (ml_lock){held, descriptor_for(path), getpid(), byte, shared};
    const ml_lock *other = find_other(lock, true);
    if (other && !(shared && other->shared)) {
        errno = EAGAIN;
    } else if (lock->descriptor >= 0 && set_lock(lock, shared ? F_RDLCK : F_WRLCK)) {
        held = lock;
        return lock;
    }
    discard(lock);
    return NULL;
}

void ml_lock_release(ml_lock *lock)
{
    if (!lock)
        return;
    ml_lock **link = &held;
    while (*link != lock)
        link = &(*link)->next;
    *link = lock->next;
    if (lock->owner != getpid())
        lock->descriptor = -1; /* closing it would end this child's own locks on the file */
    else if (!find_other(lock, true))
        set_lock(lock, F_UNLCK);
    discard(lock);
}
