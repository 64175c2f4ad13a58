#include "core/pool.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A training step hands out work every few microseconds, and waking a sleeper takes fifty. */
enum { SPINS_BEFORE_SLEEP = 8192, SPINS_PER_YIELD = 512 };

typedef struct {
    ml_pool *pool;
    pthread_t thread;
} worker;

/* Futexes, not mutexes: a fork cannot leave one locked. */
typedef struct {
    atomic_uint value, sleepers;
} signal_word;

struct ml_pool {
    ml_alloc *alloc;
    int threads, started;
    pid_t process; /* in which the workers were started */
    atomic_bool closing;
    ml_task *task;
    void *user;
    size_t count;
    /* Tasks are claimed by counting down, so a late worker finds nothing and nobody waits for it.
     */
    atomic_long unclaimed, unfinished;
    signal_word posted, finished;
    worker workers[];
};

static void relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static void await_change(signal_word *word, unsigned seen)
{
    for (int spin = 1; spin <= SPINS_BEFORE_SLEEP; spin++) {
        if (word->value != seen)
            return;
        if (spin % SPINS_PER_YIELD == 0)
            sched_yield();
        relax();
    }
    word->sleepers++;
    while (word->value == seen)
        syscall(SYS_futex, &word->value, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
    word->sleepers--;
}

static void announce(signal_word *word)
{
    word->value++;
    if (word->sleepers)
        syscall(SYS_futex, &word->value, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

static void take_tasks(ml_pool *pool, int index)
{
    for (long left; (left = pool->unclaimed--) > 0;) {
        pool->task(pool->user, pool->count - (size_t)left, index);
        if (--pool->unfinished == 0)
            announce(&pool->finished);
    }
}

static void *serve(void *argument)
{
    worker *self = argument;
    ml_pool *pool = self->pool;
    for (;;) {
        unsigned seen = pool->posted.value;
        if (pool->closing)
            return NULL;
        take_tasks(pool, (int)(self - pool->workers) + 1);
        await_change(&pool->posted, seen);
    }
}

/* Where the system refuses a thread, the others do its share. Signals stay with the caller. */
static void start_workers(ml_pool *pool)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pool->process = getpid();
    pool->posted.sleepers = 0;
    for (pool->started = 0; pool->started < pool->threads - 1; pool->started++) {
        worker *next = &pool->workers[pool->started];
        next->pool = pool;
        if (pthread_create(&next->thread, NULL, serve, next) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

ml_status ml_pool_new(ml_alloc *alloc, int threads, ml_pool **out)
{
    if (threads < 1 || threads > ML_MAX_THREADS)
        return ML_INVALID;
    ml_pool *pool = ml_calloc(alloc, 1, sizeof *pool + (size_t)threads * sizeof(worker));
    if (!pool)
        return ML_NO_MEMORY;
    pool->alloc = alloc;
    pool->threads = threads;
    *out = pool;
    return ML_OK;
}

int ml_pool_threads(const ml_pool *pool)
{
    return pool ? pool->threads : 1;
}

void ml_pool_run(ml_pool *pool, size_t count, ml_task *task, void *user)
{
    if (ml_pool_threads(pool) == 1 || count <= 1) {
        for (size_t i = 0; i < count; i++)
            task(user, i, 0);
        return;
    }
    if (pool->process != getpid())
        start_workers(pool);
    pool->task = task;
    pool->user = user;
    pool->count = count;
    unsigned seen = pool->finished.value;
    pool->unfinished = (long)count;
    pool->unclaimed = (long)count;
    announce(&pool->posted);
    take_tasks(pool, 0);
    await_change(&pool->finished, seen);
}

void ml_pool_free(ml_pool *pool)
{
    if (!pool)
        return;
    if (pool->process == getpid()) {
        pool->closing = true;
        announce(&pool->posted);
        for (int i = 0; i < pool->started; i++)
            pthread_join(pool->workers[i].thread, NULL);
    }
    ml_free(pool->alloc, pool);
}
