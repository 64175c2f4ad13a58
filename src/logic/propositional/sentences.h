/* Sentences of propositional logic, with their symbols. */
#ifndef ML_SENTENCES_H
#define ML_SENTENCES_H
#include "core/store.h"

/* A sentence or a part of one: a literal, which is a symbol's number and negative for its negation,
 * or else ML_FIRST_COMPOUND plus the index of a compound. */
typedef int32_t ml_part;

enum {
    ML_MOST_SYMBOLS = 50000000,
    ML_FIRST_COMPOUND = 1 << 30,
    ML_DEEPEST_SENTENCE = 500, /* in brackets and arrows, so that code may recurse */
    ML_AUXILIARY_MARK = '#',   /* starts the name of a symbol that stands for a part */
};

typedef enum { ML_NOT, ML_AND, ML_OR, ML_IMPLIES, ML_IFF } ml_connective;

/* AND and OR take any number of parts. With none, they are true and false. */
typedef struct {
    ml_connective connective;
    uint32_t count;
    size_t first; /* in `parts` */
} ml_compound;

/* Start from ml_sentences_empty. A compound always comes after its parts. */
typedef struct {
    ml_alloc *alloc;
    int32_t numbered; /* symbols 1 to this have no name, as in a DIMACS file; set it first */
    ml_store names;   /* of the other symbols */
    int32_t auxiliaries;
    ml_compound *compounds;
    ml_part *parts, *roots; /* the roots are the sentences themselves */
    size_t compound_count, part_count, count;
    size_t compounds_capacity, parts_capacity, roots_capacity;
} ml_sentences;

static inline ml_sentences ml_sentences_empty(ml_alloc *alloc)
{
    return (ml_sentences){.alloc = alloc, .names = {.alloc = alloc}};
}

static inline int32_t ml_symbol_count(const ml_sentences *sentences)
{
    return sentences->numbered + (int32_t)sentences->names.count;
}

/* NULL for a literal. */
static inline const ml_compound *ml_compound_of(const ml_sentences *sentences, ml_part part)
{
    return part >= ML_FIRST_COMPOUND ? &sentences->compounds[part - ML_FIRST_COMPOUND] : NULL;
}

/* Finds the symbol of that name, or adds it. */
ml_status ml_symbol_named(ml_sentences *sentences, const char *name, size_t size, int32_t *symbol);
/* Adds a symbol with a name that no sentence can spell. */
ml_status ml_symbol_auxiliary(ml_sentences *sentences, int32_t *symbol);
/* Lends the name until the next symbol is added. A numbered symbol's is empty. */
ml_state ml_symbol_name(const ml_sentences *sentences, int32_t symbol);
bool ml_symbol_is_auxiliary(const ml_sentences *sentences, int32_t symbol);

/* Copies `parts`, which must not lie in `sentences->parts`. */
ml_status ml_sentences_join(ml_sentences *sentences, ml_connective connective, const ml_part *parts,
                            size_t count, ml_part *compound);
ml_status ml_sentences_add(ml_sentences *sentences, ml_part root);
ml_status ml_sentences_add_clause(ml_sentences *sentences, const ml_part *literals, size_t count);
/* Adds all of `other`, whose auxiliary symbols become new ones. */
ml_status ml_sentences_append(ml_sentences *sentences, const ml_sentences *other);
/* Replaces the sentences from index `first` on with one, which says that they are not all true. */
ml_status ml_sentences_deny(ml_sentences *sentences, size_t first);

/* Evaluates 64 models at once, one in each bit. `words` has a word for each symbol, from index 1,
 * and after those, room for one for each compound, which this fills. Gives the models in which
 * every sentence is true. */
uint64_t ml_sentences_evaluate(const ml_sentences *sentences, uint64_t *words);
size_t ml_sentences_word_count(const ml_sentences *sentences);
/* A part's value in the models that were last evaluated. */
uint64_t ml_part_value(const ml_sentences *sentences, const uint64_t *words, ml_part part);
/* Sets the symbols' words to rows 64 * block onwards of the truth table, which starts with all
 * false and changes its last symbol fastest. For at most 63 symbols. */
void ml_table_block(const ml_sentences *sentences, uint64_t block, uint64_t *words);

void ml_sentences_free(ml_sentences *sentences);

#endif
