/* Cuts the text of sentences into tokens. */
#ifndef ML_PROPOSITIONAL_TOKENS_H
#define ML_PROPOSITIONAL_TOKENS_H
#include "logic/propositional/sentences.h"

/* A connective's token is its ml_connective. These are the others. */
enum {
    ML_WORD_SYMBOL = ML_IFF + 1,
    ML_WORD_NUMBER,
    ML_WORD_TRUE,
    ML_WORD_FALSE,
    ML_WORD_OPEN,
    ML_WORD_CLOSE,
    ML_WORD_END,
};

typedef struct {
    int kind;
    size_t start, end;
    bool starts_line;
} ml_word;

/* Replaces `word`, which starts as {0}, with the next. On ML_INVALID its start is the mistake's. */
ml_status ml_word_next(const char *text, size_t size, ml_word *word, ml_error *error);

#endif
