/* moonlab.native.learn. What a model has learned is kept in Lua, as binary strings in a table of
 * `parts`, so it needs no owner and is saved as it is. Each call checks their sizes. */
#ifndef MLB_LEARN_H
#define MLB_LEARN_H
#include "data/native/dataset.h"
#include "learn/categories.h"
#include "learn/linear.h"
#include "learn/points.h"

/* Pushes a string field, and lends it as `*count` items of `size` bytes. */
const void *mlb_array_field(lua_State *L, int table, const char *name, size_t size, size_t *count);
const ml_term *mlb_terms_field(lua_State *L, int table, size_t features, size_t *count);

/* The rows encoded. They last until the calling C function returns. */
ml_points mlb_push_points(lua_State *L, const ml_encoder *encoder, const ml_match *match);

/* It lasts as long. Its count is 0 when no category has many levels. */
ml_coding mlb_push_coding(lua_State *L, const ml_schema *schema, const ml_encoder *encoder);

/* train.c: each takes (encoder, dataset, options) and gives a table. */
int mlb_learn_linear(lua_State *L);
int mlb_learn_neighbours(lua_State *L);
int mlb_learn_bayes(lua_State *L);
int mlb_learn_kmeans(lua_State *L);

/* answer.c: each takes (encoder, row or dataset, parts). */
int mlb_learn_predict(lua_State *L);
int mlb_learn_probabilities(lua_State *L);
int mlb_learn_distances(lua_State *L); /* squared, to the nearest centre */
int mlb_learn_nearest(lua_State *L);
/* Ignores the row. Gives the part `sums`, which spares a row the levels that it does not have, or
 * nothing. It follows from the other parts, and is not saved. */
int mlb_learn_sums(lua_State *L);

#endif
