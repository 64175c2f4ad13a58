/* An n-gram language model over symbols that are numbered from 1. Symbol 0 is any unknown one.
 *
 * Each n-gram of the text, up to the model's order, is a node. It knows its prefix (all but its
 * last symbol) and its suffix (all but its first), and both come before it. Node 0 is the empty
 * one. So a step through a text takes one look-up, and one more for each time that it backs off. */
#ifndef ML_NGRAMS_H
#define ML_NGRAMS_H
#include "core/core.h"

enum { ML_HIGHEST_ORDER = 32 };

/* All that a model file needs of a node. */
typedef struct {
    uint32_t prefix, symbol;
    uint32_t count; /* how often it was the longest n-gram that ended at a place in the text */
} ml_ngram;

typedef struct {
    /* Interpolated Kneser-Ney, or else `added` is added to every count. */
    bool kneser_ney;
    double added;
    /* Taken from every count. With 0, each order has Chen and Goodman's three estimates. */
    double discount;
} ml_smoothing;

/* Where a reading of a text stands. Start from zeroes. */
typedef struct {
    uint32_t node;   /* the longest known n-gram that ends here, shorter than the order */
    uint32_t length; /* how long that would be if all were known */
} ml_context;

typedef struct ml_ngrams ml_ngrams;

/* Free `*out` after a failure too. */
ml_status ml_ngrams_new(ml_alloc *alloc, size_t order, ml_ngrams **out);

/* Counts the next symbol of the training text. ML_LIMIT past 2^31 - 1 of them, or of nodes. */
ml_status ml_ngrams_count(ml_ngrams *self, uint32_t symbol);

/* Adds the next node of a saved model. ML_INVALID when it does not fit those before. */
ml_status ml_ngrams_add(ml_ngrams *self, ml_ngram ngram);

/* Works out the probabilities. Nothing is counted afterwards, and nothing below is called before.
 * ML_INVALID unless the nodes have just the symbols from 1 to `symbols`, which is at least 1. */
ml_status ml_ngrams_finish(ml_ngrams *self, size_t symbols, ml_smoothing smoothing);

/* The nodes are numbered from 1 to this. */
size_t ml_ngrams_size(const ml_ngrams *self);
ml_ngram ml_ngrams_node(const ml_ngrams *self, size_t node);

/* Moves on by a symbol, and gives the probability that it had. */
double ml_ngrams_advance(const ml_ngrams *self, ml_context *context, uint32_t symbol);

uint32_t ml_ngrams_likeliest(const ml_ngrams *self, ml_context context);

/* Sets the probability of each symbol from 0. */
void ml_ngrams_distribution(const ml_ngrams *self, ml_context context, double *probabilities);

/* A known symbol, by its probability to the power of 1 / temperature. `room` holds a distribution.
 */
uint32_t ml_ngrams_draw(const ml_ngrams *self, ml_context context, double temperature,
                        ml_random *random, double *room);

/* Accepts NULL. */
void ml_ngrams_free(ml_ngrams *self);

#endif
