/* A hidden Markov model, and the arithmetic on a vector of its states that the engines share. */
#ifndef ML_PROB_HMM_H
#define ML_PROB_HMM_H
#include "core/trace.h"
#include "prob/arena.h"
#include "prob/chance.h"

enum { ML_HMM_MOST_STATES = 5000 };

/* Every vector and row has `width` entries: one for each state, and then zeros. */
typedef struct {
    size_t states, symbols, width;
    double *start;
    double *transitions; /* a row for each state that is left */
    /* A row for each symbol. One more, of ones, is for a step at which nothing was seen. */
    double *emissions;
    /* ml_hmm_complete sets these. */
    double *arrivals; /* the transitions, with a row for each state that is entered */
    bool has_tiny_transition;
} ml_hmm;

typedef struct {
    const uint32_t *symbols; /* each at most the model's `symbols` */
    size_t length;
} ml_hmm_sequence;

/* Makes the tables, for the caller to fill. */
ml_status ml_hmm_open(ml_hmm *hmm, size_t states, size_t symbols, ml_arena *arena);

/* Call it after each change to the transitions. */
void ml_hmm_complete(ml_hmm *hmm);

/* out = vector × matrix, for the transitions or the arrivals. The vector is a product or a
 * normalised one, from the functions below. */
void ml_hmm_propagate(const ml_hmm *hmm, const ml_chance *vector, const double *matrix,
                      ml_chance *out);

/* out = a × b, entry by entry. It is neither of them. */
void ml_hmm_multiply(const ml_hmm *hmm, const ml_chance *a, const ml_chance *b, ml_chance *out);

/* As ml_chances_normalise, and faster. */
ml_chance ml_hmm_normalise(const ml_hmm *hmm, ml_chance *vector);

/* Writes the nearest doubles, for an event. Gives `out`. */
double *ml_hmm_values(const ml_hmm *hmm, const ml_chance *vector, double *out);

/* Four entries of a vector or a row, in GCC's portable vectors. */
enum { ML_HMM_LANES = 4 };
typedef double ml_hmm_lanes __attribute__((vector_size(32), aligned(8), may_alias));
typedef int64_t ml_hmm_mask __attribute__((vector_size(32)));
#define ML_HMM_AT(entry) (*(ml_hmm_lanes *)(entry))

/* Runs the statement for each strip of a row, with `at` its first entry and `count` its groups of
 * lanes, which is a constant. A strip's running totals can then stay in registers. */
enum { ML_HMM_STRIP = 8 };
#define ML_HMM_EACH_STRIP(at, count, width, ...)                                                   \
    for (size_t at = 0; (at) < (width);) {                                                         \
        if ((width) - (at) >= ML_HMM_STRIP * ML_HMM_LANES)                                         \
            ML_HMM_ONE_STRIP(at, count, ML_HMM_STRIP, __VA_ARGS__)                                 \
        else if ((width) - (at) >= 3 * ML_HMM_LANES)                                               \
            ML_HMM_ONE_STRIP(at, count, 3, __VA_ARGS__)                                            \
        else                                                                                       \
            ML_HMM_ONE_STRIP(at, count, 1, __VA_ARGS__)                                            \
    }
#define ML_HMM_ONE_STRIP(at, count, length, ...)                                                   \
    {                                                                                              \
        const size_t count = (length);                                                             \
        __VA_ARGS__;                                                                               \
        (at) += (count)*ML_HMM_LANES;                                                              \
    }

#endif
