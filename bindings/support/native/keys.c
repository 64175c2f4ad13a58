#include "support/native/keys.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_KEYS = 12 };

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

mlb_sort_key mlb_key_at(lua_State *L, int index, int place)
{
    mlb_sort_key key = {.kind = MLB_KEY_OTHER, .place = place};
    switch (lua_type(L, index)) {
    case LUA_TSTRING:
        key.kind = MLB_KEY_STRING;
        key.text = lua_tolstring(L, index, &key.length);
        break;
    case LUA_TNUMBER:
        key.kind = lua_isinteger(L, index) ? MLB_KEY_INTEGER : MLB_KEY_FLOAT;
        if (key.kind == MLB_KEY_INTEGER)
            key.integer = lua_tointeger(L, index);
        else
            key.number = lua_tonumber(L, index);
        break;
    case LUA_TBOOLEAN:
        key.kind = MLB_KEY_BOOLEAN;
        key.integer = lua_toboolean(L, index);
        break;
    default:
        break;
    }
    return key;
}

static long double as_number(const mlb_sort_key *key)
{
    return key->kind == MLB_KEY_INTEGER ? (long double)key->integer : key->number;
}

static int compare(const void *first, const void *second)
{
    const mlb_sort_key *a = first, *b = second;
    if (a->kind != b->kind && (a->kind > MLB_KEY_FLOAT || b->kind > MLB_KEY_FLOAT))
        return COMPARE(a->kind, b->kind);
    if (a->kind == MLB_KEY_STRING) {
        if (a->text[0] != b->text[0])
            return COMPARE((uint8_t)a->text[0], (uint8_t)b->text[0]);
        int order = memcmp(a->text, b->text, ML_MIN(a->length, b->length));
        return order ? order : COMPARE(a->length, b->length);
    }
    if (a->kind == MLB_KEY_OTHER)
        return COMPARE(a->place, b->place);
    if (a->kind == MLB_KEY_FLOAT || b->kind == MLB_KEY_FLOAT)
        return COMPARE(as_number(a), as_number(b));
    return COMPARE(a->integer, b->integer);
}

void mlb_sort_keys(mlb_sort_key *keys, size_t count)
{
    if (count > FEW_KEYS) {
        qsort(keys, count, sizeof *keys, compare);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        mlb_sort_key key = keys[i];
        size_t at = i;
        for (; at > 0 && compare(&keys[at - 1], &key) > 0; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}
