/* No thread ever starts, so the pool's caller does all of its work. */
#include "platform/threads.h"

#include "platform/absent.h"

ml_thread *ml_thread_start(void *(*body)(void *user), void *user)
{
    return NULL;
}

void ml_thread_join(ml_thread *thread)
{
    ML_NEVER_CALLED();
}

void ml_thread_forget(ml_thread *thread)
{
    ML_NEVER_CALLED();
}

void ml_thread_yield(void)
{
}

void ml_word_wait(atomic_uint *word, unsigned seen)
{
}

void ml_word_wake(atomic_uint *word)
{
}

void ml_once(atomic_bool *done, void (*body)(void))
{
    if (!atomic_exchange(done, true))
        body();
}
