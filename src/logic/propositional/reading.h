/* The two written forms of sentences: the textbook's notation, and DIMACS. Both take UTF-8, and
 * give ML_INVALID with the mistake in `error` and its byte in `offset`. */
#ifndef ML_PROPOSITIONAL_READING_H
#define ML_PROPOSITIONAL_READING_H
#include "logic/propositional/sentences.h"

/* Adds the sentences of a text. A new one starts on a line that cannot continue the last. */
ml_status ml_sentences_parse(ml_sentences *sentences, const char *text, size_t size,
                             ml_error *error, size_t *offset);

/* Fills empty sentences with clauses of numbered symbols. */
ml_status ml_dimacs_parse(ml_sentences *sentences, const char *text, size_t size, ml_error *error,
                          size_t *offset);

#endif
