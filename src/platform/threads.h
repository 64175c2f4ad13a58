/* What core/pool.c is built on. Engines use the pool. */
#ifndef ML_THREADS_H
#define ML_THREADS_H
#include <stdatomic.h>
#include <stdbool.h>

typedef struct ml_thread ml_thread;

/* Runs body(user) in a thread that takes no signals. NULL where the system refuses or has none. */
ml_thread *ml_thread_start(void *(*body)(void *user), void *user);

/* Waits for its end, and frees it. */
void ml_thread_join(ml_thread *thread);

/* Frees what a forked child has inherited of its parent's thread. */
void ml_thread_forget(ml_thread *thread);

/* Lets another thread have this core. */
void ml_thread_yield(void);

/* Sleeps if `word` still holds `seen`, until ml_word_wake. It may also wake for no reason.
 * Both work in a forked child, whatever the parent's threads were doing. */
void ml_word_wait(atomic_uint *word, unsigned seen);
void ml_word_wake(atomic_uint *word);

/* The first call with this flag runs `body`, and the others wait for it. The flag starts false. */
void ml_once(atomic_bool *done, void (*body)(void));

#endif
