/* What the files of moonlab.native.propositional share. */
#ifndef MLB_PROPOSITIONAL_H
#define MLB_PROPOSITIONAL_H
#include "logic/propositional/clauses.h"
#include "support/native/support.h"

/* sentences.c */

/* Its payload is an ml_sentences. Conversion may add auxiliary symbols to it. */
extern const mlb_type mlb_sentences_type;

ml_sentences *mlb_new_sentences(lua_State *L);
/* Pushes scoped, empty clauses. */
ml_clauses *mlb_new_clauses(lua_State *L);
/* Pushes its name, or the number of a numbered one. */
void mlb_push_symbol(lua_State *L, const ml_sentences *sentences, int32_t symbol);

int mlb_gather_sentences(lua_State *L);
int mlb_read_dimacs(lua_State *L);

/* inference.c */

int mlb_infer(lua_State *L);

#endif
