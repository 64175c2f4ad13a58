/* What the files of moonlab.native.text share. */
#ifndef MLB_TEXT_PARTS_H
#define MLB_TEXT_PARTS_H
#include "learn/native/learn.h"
#include "text/bags.h"

/* Each adds its functions to the table on top of the stack. */
void mlb_open_vocabularies(lua_State *L);
void mlb_open_multinomial(lua_State *L);
void mlb_open_ngrams(lua_State *L);

/* NULL for any other value. */
ml_vocabulary *mlb_test_vocabulary(lua_State *L, int index);

/* The column whose name is at `name`. It holds categories, or no values at all. */
const ml_column *mlb_text_column(lua_State *L, const ml_dataset *data, int name);

/* A missing value is an empty text. */
const char *mlb_text_in(const ml_column *column, size_t row);

/* It is lent until the vocabulary makes another, which a finalizer might ask it to: so make no Lua
 * value meanwhile. */
ml_bag mlb_bag_of(lua_State *L, ml_vocabulary *vocabulary, const char *text);

/* The bags of a column's first `rows` texts. They last until the calling C function returns. */
const ml_bags *mlb_push_bags(lua_State *L, ml_vocabulary *vocabulary, const ml_column *texts,
                             size_t rows);

#endif
