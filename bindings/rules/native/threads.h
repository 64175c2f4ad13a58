/* A compiled fitness on several threads, each with a machine of its own for the one build. */
#ifndef MLB_THREADS_H
#define MLB_THREADS_H
#include "rules/native/provider.h"

typedef struct {
    const uint8_t *genes; /* of `count` candidates, `size` bytes apart */
    size_t count, size;
    double *values; /* `width` for each candidate, as ml_fitness writes them */
    size_t width;
    size_t share;                /* how many candidates a thread takes at a time */
    uint64_t seed, first_stream; /* each candidate draws from the next stream */
} mlb_batch;

/* Whether the fitness runs compiled, and changes nothing that would show the order of its calls. */
bool mlb_provider_suits_threads(const mlb_provider *provider);

/* Gives how many candidates, from the first, now have their values. The next one has failed, or was
 * not tried. Evaluate it in the usual way, which raises its error or hands the job back. */
size_t mlb_provider_evaluate_batch(mlb_provider *provider, ml_pool *pool, const mlb_batch *batch);

/* Drops the threads' machines, which were made for the build and the constants of their time. */
void mlb_close_threads(mlb_provider *provider);

#endif
