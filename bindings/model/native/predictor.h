/* A model's `predict` for one row, with no Lua between. Compiled rules use it for a row that has a
 * finite number or a known level for every input, and call the model's own method for any other. */
#ifndef MLB_PREDICTOR_H
#define MLB_PREDICTOR_H
#include "data/schema.h"
#include "support/native/support.h"

typedef struct {
    const ml_schema *schema;
    double *values; /* of the inputs, for the caller to set: a number, or the code of a level */
    bool classifies;
    /* Gives a number, or the place of a class, from 0. */
    ml_status (*predict)(void *self, double *answer);
    void *self;
} mlb_predictor;

/* Its user values. For the lookup, see mlb_push_row_lookup. The owner keeps `self` alive. */
enum { MLB_PREDICTOR_LOOKUP = 1, MLB_PREDICTOR_CLASSES, MLB_PREDICTOR_SCHEMA, MLB_PREDICTOR_OWNER };

extern const mlb_type MLB_PREDICTOR;

/* Pushes one with `schema` and `values` set. The three arguments are absolute stack indexes. */
mlb_predictor *mlb_new_predictor(lua_State *L, int schema, int classes, int owner);

#endif
