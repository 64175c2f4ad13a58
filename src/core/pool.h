/* A pool of threads that starts on first use, and again in a forked child. */
#ifndef ML_POOL_H
#define ML_POOL_H
#include "core/core.h"

enum { ML_MAX_THREADS = 256 };

typedef struct ml_pool ml_pool;

/* `worker` is below ml_pool_threads, and picks scratch space. For results that do not depend on
 * the threads, cut work into tasks by its size alone, and combine them in the order of `task`. */
typedef void ml_task(void *user, size_t task, int worker);

/* `threads` counts the caller's. */
ml_status ml_pool_new(ml_alloc *alloc, int threads, ml_pool **out);

/* A NULL pool is one thread. */
int ml_pool_threads(const ml_pool *pool);

/* Runs tasks 0 to count - 1, the caller as worker 0, and returns when all have ended.
 * A task must not use the pool, nor wait for another task. */
void ml_pool_run(ml_pool *pool, size_t count, ml_task *task, void *user);

/* Accepts NULL. */
void ml_pool_free(ml_pool *pool);

#endif
