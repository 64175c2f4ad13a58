/* The one order of table keys: numbers ascending, strings bytewise, false, true, then the rest. */
#ifndef MLB_KEYS_H
#define MLB_KEYS_H
#include "support/native/support.h"

typedef struct mlb_sort_key {
    enum { MLB_KEY_INTEGER, MLB_KEY_FLOAT, MLB_KEY_STRING, MLB_KEY_BOOLEAN, MLB_KEY_OTHER } kind;
    int place; /* the caller's; keys of MLB_KEY_OTHER are ordered by it */
    union {
        lua_Integer integer; /* a boolean too */
        double number;
        const char *text; /* lent by the table */
    };
    size_t length;
} mlb_sort_key;

mlb_sort_key mlb_key_at(lua_State *L, int index, int place);
void mlb_sort_keys(mlb_sort_key *keys, size_t count);

#endif
