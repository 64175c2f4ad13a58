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
/* The same, for just so many doubles. */
const double *mlb_numbers_field(lua_State *L, int table, const char *name, size_t count);
const ml_term *mlb_terms_field(lua_State *L, int table, size_t features, size_t *count);

void mlb_push_list(lua_State *L, const double *numbers, size_t count);
/* Pushes a table from each of the schema's classes to its number. */
void mlb_push_by_class(lua_State *L, const ml_schema *schema, const double *numbers);

/* The rows encoded. They last until the calling C function returns. */
ml_points mlb_push_points(lua_State *L, const ml_encoder *encoder, const ml_match *match);

/* It lasts as long. Its count is 0 when no category has many levels. */
ml_coding mlb_push_coding(lua_State *L, const ml_schema *schema, const ml_encoder *encoder);

#endif
