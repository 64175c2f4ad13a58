/* Datasets, schemas and encoders, for the bindings of learners and pictures.
 * Lua makes schemas and encoders (moonlab.model.encoding). None of them ever changes. */
#ifndef MLB_DATASET_H
#define MLB_DATASET_H
#include "data/encoder.h"
#include "support/native/support.h"

/* NULL for any other value. */
const ml_dataset *mlb_test_dataset(lua_State *L, int index);
const ml_dataset *mlb_check_dataset(lua_State *L, int index);
/* Pushes an empty dataset, to be filled before any script sees it. */
ml_dataset *mlb_new_dataset(lua_State *L);

/* Pushes a value of a column, of a dataset or a schema, as scripts see it: nil for NaN, and for a
 * code its level. mlb_push_cell(L, schema->target, class) is a prediction. */
void mlb_push_cell(lua_State *L, const ml_column *column, double value);

const ml_schema *mlb_check_schema(lua_State *L, int index);

/* Pushes a match that lasts until the calling C function ends. Leave it on the stack. */
const ml_match *mlb_match(lua_State *L, int schema, int dataset, bool with_target);

/* Fills input_count `values` from { name = value }, or from a list of the inputs in order.
 * Explains a misspelt name or a value of the wrong type. Leaves the stack as it was. */
void mlb_row_values(lua_State *L, int schema, int row, double *values);
/* Pushes a list of the inputs' names and then, for each input that is a category, a table from its
 * levels to their codes, from 1. `schema` is absolute. */
void mlb_push_row_lookup(lua_State *L, int schema);

/* The list `row_weights` in the table at `options`, with a weight above 0 for each of `rows`; or
 * NULL when there is none. Pushes what keeps it until the calling C function ends. */
const double *mlb_row_weights(lua_State *L, int options, size_t rows);

const ml_encoder *mlb_check_encoder(lua_State *L, int index);
/* Pushes the schema that an encoder was made for. */
const ml_schema *mlb_push_encoder_schema(lua_State *L, int encoder);

#endif
