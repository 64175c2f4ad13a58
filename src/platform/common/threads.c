#include "platform/threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>

struct ml_thread {
    pthread_t id;
};

/* Compiled rules may recurse through a megabyte, which is more than some systems give a thread. */
enum { STACK_SIZE = 8 << 20 };

ml_thread *ml_thread_start(void *(*body)(void *user), void *user)
{
    ml_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int failure = pthread_create(&thread->id, &attributes, body, user);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!failure)
        return thread;
    free(thread);
    return NULL;
}

void ml_thread_join(ml_thread *thread)
{
    pthread_join(thread->id, NULL);
    free(thread);
}

void ml_thread_forget(ml_thread *thread)
{
    free(thread);
}

void ml_thread_yield(void)
{
    sched_yield();
}

void ml_once(atomic_bool *done, void (*body)(void))
{
    static pthread_mutex_t running = PTHREAD_MUTEX_INITIALIZER;
    if (*done)
        return;
    pthread_mutex_lock(&running);
    if (!*done)
        body();
    *done = true;
    pthread_mutex_unlock(&running);
}
