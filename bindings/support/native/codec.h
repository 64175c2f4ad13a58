/* Lua values to and from the canonical encoding of core/state.h. */
#ifndef MLB_CODEC_H
#define MLB_CODEC_H
#include "core/state.h"
#include "support/native/support.h"

typedef struct mlb_sort_key mlb_sort_key;

/* Start from zeroes, inside an owner that calls mlb_codec_free. */
typedef struct {
    lua_State *L;
    /* The stack index of a table that maps a run's metatables to their numbers and back.
     * With 0, metatables are dropped. */
    int metatables;
    /* Whether decoding would give something other than the value last encoded: it held a float
     * with a whole value, or one table twice. */
    bool irregular;
    ml_buffer content, notes;
    const void **tables;
    size_t table_count, tables_capacity;
    mlb_sort_key *keys;
    size_t key_count, keys_capacity;
} mlb_codec;

/* Call on every entry from Lua, before anything else. */
void mlb_codec_enter(mlb_codec *codec, lua_State *L, int metatables);

/* Lends the encoding until the next one. ML_INVALID or ML_LIMIT when the value is no state. */
ml_status mlb_try_encode(mlb_codec *codec, int index, ml_state *out);
/* Pushes the reason why a value is no state. `name` stands for it, as in "start.board[2]". */
const char *mlb_encode_fault(lua_State *L, int index, const char *name);
/* Raises with that reason. */
ml_state mlb_encode(mlb_codec *codec, int index, const char *name);

/* Pushes a fresh value. */
void mlb_decode(mlb_codec *codec, ml_state state);

/* The number of the metatable on top of the stack, which it pops. */
uint64_t mlb_metatable_number(mlb_codec *codec);

void mlb_codec_free(mlb_codec *codec);

#endif
