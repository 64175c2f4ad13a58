/* Texts as bags of terms: words, or runs of words or of characters. A bag lists only the terms that
 * its text has, so nothing here grows with the rows times the terms. */
#ifndef ML_VOCABULARY_H
#define ML_VOCABULARY_H
#include "data/levels.h"

enum { ML_LONGEST_NGRAM = 16 };

typedef struct {
    size_t least_n, most_n; /* the tokens in a term: from 1 to ML_LONGEST_NGRAM */
    size_t shortest;        /* the characters that a word must have */
    bool characters;        /* they are the tokens, and a run of spaces is one */
    bool keeps_case;
    bool binary; /* a term counts once in a text */
} ml_term_rules;

typedef struct {
    uint32_t term;
    double weight;
} ml_bag_entry;

typedef struct {
    const ml_bag_entry *entries;
    size_t count;
} ml_bag;

typedef struct {
    uint64_t uses;
    uint32_t texts;
    uint32_t place; /* private: 1 + its place in the bag that is being made, or 0 */
    double rarity;  /* its inverse document frequency, with `tfidf` */
} ml_term_facts;

/* Begin it with ml_vocabulary_begin. Read the first four fields; the rest is private. */
typedef struct {
    ml_term_rules rules;
    ml_levels terms;
    ml_term_facts *facts; /* for each term */
    bool tfidf;
    size_t facts_capacity;
    ml_levels stop_words;
    ml_buffer tokens; /* of the text that is being read, joined */
    uint32_t *starts;
    size_t token_count, starts_capacity;
    ml_bag_entry *entries;
    size_t entries_capacity;
} ml_vocabulary;

void ml_vocabulary_begin(ml_vocabulary *self, ml_alloc *alloc, ml_term_rules rules);

/* The words of this text are passed over from now on. */
ml_status ml_vocabulary_stop(ml_vocabulary *self, const char *text, ml_error *error);

/* Counts the terms of a training text, and adds those that are new. */
ml_status ml_vocabulary_count(ml_vocabulary *self, const char *text, ml_error *error);

/* Lists in `chosen`, which has room for all the terms, those that from `least` to `commonest` texts
 * have: the `most` that are used most, in the order of their bytes. */
ml_status ml_vocabulary_choose(const ml_vocabulary *self, size_t least, size_t commonest,
                               size_t most, uint32_t *chosen, size_t *count);

/* Adds a term that `texts` training texts had. ML_INVALID when it is there already. */
ml_status ml_vocabulary_add(ml_vocabulary *self, const char *term, size_t length, uint32_t texts);

/* From now on a count is multiplied by ln((1 + all_texts) / (1 + the term's texts)) + 1, and each
 * bag is scaled to a length of 1. */
void ml_vocabulary_weigh(ml_vocabulary *self, size_t all_texts);

/* The known terms of a text, in the order first met. The bag is lent until the next call. */
ml_status ml_vocabulary_bag(ml_vocabulary *self, const char *text, ml_bag *bag, ml_error *error);

/* Accepts one that is still zeroed. */
void ml_vocabulary_free(ml_vocabulary *self);

#endif
