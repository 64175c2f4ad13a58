/* Every word shares one condition, since only idle workers sleep. */
#include "platform/threads.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

/* A forked child has none of the threads that held the mutex or waited for the condition. */
static void start_afresh(void)
{
    mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
}

static void prepare_for_forks(void)
{
    pthread_atfork(NULL, NULL, start_afresh);
}

static void lock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_forks);
    pthread_mutex_lock(&mutex);
}

void ml_word_wait(atomic_uint *word, unsigned seen)
{
    lock();
    if (*word == seen)
        pthread_cond_wait(&changed, &mutex);
    pthread_mutex_unlock(&mutex);
}

void ml_word_wake(atomic_uint *word)
{
    (void)word;
    lock();
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
}
