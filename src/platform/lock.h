/* Locks on single bytes of a file. They end when their holder does, however it dies, and work over
 * NFS. Two locks of one process exclude each other too. Use the file for nothing else. */
#ifndef ML_LOCK_H
#define ML_LOCK_H
#include <stdbool.h>
#include <stdint.h>

typedef struct ml_lock ml_lock;

/* Makes the file if need be, and never waits. Gives NULL and sets errno on failure: to EAGAIN when
 * another holds the byte. */
ml_lock *ml_lock_take(const char *path, int64_t byte, bool shared);

/* Accepts NULL. A forked child neither ends its parent's lock nor keeps it from ending. */
void ml_lock_release(ml_lock *lock);

#endif
