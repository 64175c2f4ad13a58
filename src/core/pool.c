#include "core/pool.h"

#include "platform/process.h"
#include "platform/threads.h"

/* A training step hands out work every few microseconds, and waking a sleeper takes fifty. */
enum { SPINS_BEFORE_SLEEP = 8192, SPINS_PER_YIELD = 512 };

typedef struct {
    ml_pool *pool;
    ml_thread *thread;
} worker;

typedef struct {
    atomic_uint value, sleepers;
} signal_word;

struct ml_pool {
    ml_alloc *alloc;
    int threads, started;
    int process; /* in which the workers were started */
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
            ml_thread_yield();
        relax();
    }
    word->sleepers++;
    while (word->value == seen)
        ml_word_wait(&word->value, seen);
    word->sleepers--;
}

static void announce(signal_word *word)
{
    word->value++;
    if (word->sleepers)
        ml_word_wake(&word->value);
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

/* A forked child has the records of its parent's workers, but not the workers. */
static void end_workers(ml_pool *pool)
{
    bool running = pool->process == ml_process_id();
    if (running) {
        pool->closing = true;
        announce(&pool->posted);
    }
    for (int i = 0; i < pool->started; i++) {
        if (running)
            ml_thread_join(pool->workers[i].thread);
        else
            ml_thread_forget(pool->workers[i].thread);
    }
}

/* Where the system refuses a thread, the others do its share. */
static void start_workers(ml_pool *pool)
{
    end_workers(pool);
    pool->process = ml_process_id();
    pool->posted.sleepers = 0;
    for (pool->started = 0; pool->started < pool->threads - 1; pool->started++) {
        worker *next = &pool->workers[pool->started];
        next->pool = pool;
        next->thread = ml_thread_start(serve, next);
        if (!next->thread)
            break;
    }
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
    if (pool->process != ml_process_id())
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
    end_workers(pool);
    ml_free(pool->alloc, pool);
}
