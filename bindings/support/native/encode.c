#include <math.h>
#include <stdlib.h>

#include "support/native/codec.h"
#include "support/native/keys.h"

enum { ROOM_FOR_A_LEVEL = 8, FEW_TABLES = 16 };

static ml_status put_table(mlb_codec *codec, int table, int depth);

static inline ml_status make_room(mlb_codec *codec, size_t more, uint8_t **at)
{
    ml_buffer *content = &codec->content;
    if (content->size + more > ML_STATE_MAX_SIZE)
        return ML_LIMIT;
    ML_TRY(ml_buffer_reserve(content, more + ML_CODE_MAX_SIZE));
    *at = content->bytes + content->size;
    return ML_OK;
}

static inline ml_status end_at(mlb_codec *codec, const uint8_t *end)
{
    codec->content.size = (size_t)(end - codec->content.bytes);
    return ML_OK;
}

static ml_status put_other(mlb_codec *codec, int index, int depth)
{
    lua_State *L = codec->L;
    uint8_t *at;
    switch (lua_type(L, index)) {
    case LUA_TSTRING: {
        size_t length;
        const char *text = lua_tolstring(L, index, &length);
        ML_TRY(make_room(codec, length, &at));
        return end_at(codec, ml_put_string(at, text, length));
    }
    case LUA_TTABLE:
        return put_table(codec, index, depth + 1);
    case LUA_TBOOLEAN:
        ML_TRY(make_room(codec, 0, &at));
        *at = lua_toboolean(L, index) ? ML_CODE_TRUE : ML_CODE_FALSE;
        return end_at(codec, at + 1);
    case LUA_TNUMBER: {
        double value = lua_tonumber(L, index);
        if (isnan(value))
            return ML_INVALID;
        codec->irregular |= ml_is_whole(value);
        ML_TRY(make_room(codec, 0, &at));
        return end_at(codec, ml_put_number(at, value));
    }
    default:
        return ML_INVALID;
    }
}

/* `index` is absolute. */
static inline ml_status put_value(mlb_codec *codec, int index, int depth)
{
    if (!lua_isinteger(codec->L, index))
        return put_other(codec, index, depth);
    uint8_t *at;
    ML_TRY(make_room(codec, 0, &at));
    return end_at(codec, ml_put_integer(at, lua_tointeger(codec->L, index)));
}

uint64_t mlb_metatable_number(mlb_codec *codec)
{
    lua_State *L = codec->L;
    lua_pushvalue(L, -1);
    lua_rawget(L, codec->metatables);
    lua_Integer number = lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (!number) {
        number = (lua_Integer)lua_rawlen(L, codec->metatables) + 1;
        lua_pushvalue(L, -1);
        lua_rawseti(L, codec->metatables, number);
        lua_pushvalue(L, -1);
        lua_pushinteger(L, number);
        lua_rawset(L, codec->metatables);
    }
    lua_pop(L, 1);
    return (uint64_t)number;
}

static ml_status note_table(mlb_codec *codec, int table)
{
    ml_buffer *notes = &codec->notes;
    size_t place = codec->table_count;
    ML_TRY(ML_RESERVE(notes->alloc, codec->tables, codec->tables_capacity, place + 1));
    codec->tables[codec->table_count++] = lua_topointer(codec->L, table);
    if (!codec->metatables || !lua_getmetatable(codec->L, table))
        return ML_OK;
    uint64_t number = mlb_metatable_number(codec);
    ML_TRY(ml_buffer_reserve(notes, (size_t)2 * ML_CODE_MAX_SIZE));
    uint8_t *end = ml_put_varint(ml_put_varint(notes->bytes + notes->size, place), number);
    notes->size = (size_t)(end - notes->bytes);
    return ML_OK;
}

/* A table's code depends on its items, so one byte is left for it, and widened when need be. */
static ml_status put_code(mlb_codec *codec, size_t start, size_t items, bool has_pairs)
{
    uint8_t code[ML_CODE_MAX_SIZE], *end;
    size_t size = (size_t)(ml_put_table(code, items, has_pairs) - code);
    if (size == 1) {
        codec->content.bytes[start] = code[0];
        return ML_OK;
    }
    ML_TRY(make_room(codec, size, &end));
    uint8_t *at = codec->content.bytes + start;
    memmove(at + size, at + 1, (size_t)(end - at - 1));
    memcpy(at, code, size);
    return end_at(codec, end + size - 1);
}

/* Goes on from the pair at `key`, leaving each pair on the stack and its key in codec->keys. */
static ml_status gather_pairs(mlb_codec *codec, int table, int key)
{
    lua_State *L = codec->L;
    do {
        if (!lua_checkstack(L, ROOM_FOR_A_LEVEL))
            return ML_LIMIT;
        ML_TRY(ML_RESERVE(codec->notes.alloc, codec->keys, codec->keys_capacity,
                          codec->key_count + 1));
        codec->keys[codec->key_count] = mlb_key_at(L, key, key);
        if (codec->keys[codec->key_count++].kind == MLB_KEY_OTHER)
            return ML_INVALID;
        lua_pushvalue(L, key);
        key += 2;
    } while (lua_next(L, table));
    return ML_OK;
}

static ml_status put_rest(mlb_codec *codec, int table, int key, size_t start, size_t items,
                          int depth)
{
    size_t first = codec->key_count;
    ML_TRY(gather_pairs(codec, table, key));
    size_t end = codec->key_count, pairs = end - first;
    mlb_sort_keys(codec->keys + first, pairs);

    /* Lua may keep the tail of a list among the pairs. */
    for (size_t i = first; i < end && codec->keys[i].kind <= MLB_KEY_FLOAT; i++) {
        mlb_sort_key found = codec->keys[i];
        if (found.kind == MLB_KEY_INTEGER && found.integer == (lua_Integer)items + 1) {
            codec->keys[i].place = 0;
            items++;
            pairs--;
            ML_TRY(put_value(codec, found.place + 1, depth));
        }
    }
    ML_TRY(put_code(codec, start, items, pairs > 0));
    uint8_t *at;
    ML_TRY(make_room(codec, 0, &at));
    end_at(codec, pairs ? ml_put_varint(at, pairs) : at);
    for (size_t i = first; i < end; i++) {
        int place = codec->keys[i].place;
        if (place) {
            ML_TRY(put_value(codec, place, depth));
            ML_TRY(put_value(codec, place + 1, depth));
        }
    }
    codec->key_count = first;
    lua_settop(codec->L, key - 1);
    return ML_OK;
}

static ml_status put_table(mlb_codec *codec, int table, int depth)
{
    lua_State *L = codec->L;
    uint8_t *at;
    if (depth > ML_STATE_MAX_DEPTH || !lua_checkstack(L, ROOM_FOR_A_LEVEL))
        return ML_LIMIT;
    ML_TRY(note_table(codec, table));
    ML_TRY(make_room(codec, 0, &at));
    size_t start = codec->content.size++, items = 0;
    lua_pushnil(L);
    int key = lua_gettop(L);
    for (; lua_next(L, table); items++) {
        if (!lua_isinteger(L, key) || lua_tointeger(L, key) != (lua_Integer)items + 1)
            return put_rest(codec, table, key, start, items, depth);
        ML_TRY(put_value(codec, key + 1, depth));
        lua_settop(L, key);
    }
    return put_code(codec, start, items, false);
}

static int compare_addresses(const void *first, const void *second)
{
    uintptr_t a = (uintptr_t) * (void *const *)first, b = (uintptr_t) * (void *const *)second;
    return (a > b) - (a < b);
}

static bool holds_a_table_twice(mlb_codec *codec)
{
    bool sorted = codec->table_count > FEW_TABLES;
    if (sorted)
        qsort(codec->tables, codec->table_count, sizeof *codec->tables, compare_addresses);
    for (size_t i = 1; i < codec->table_count; i++)
        for (size_t j = sorted ? i - 1 : 0; j < i; j++)
            if (codec->tables[i] == codec->tables[j])
                return true;
    return false;
}

ml_status mlb_try_encode(mlb_codec *codec, int index, ml_state *out)
{
    int top = lua_gettop(codec->L);
    codec->content.size = codec->notes.size = codec->table_count = codec->key_count = 0;
    codec->irregular = false;
    ml_status status = put_value(codec, index < 0 ? top + 1 + index : index, 0);
    if (status != ML_OK) {
        lua_settop(codec->L, top);
        return status;
    }
    codec->irregular |= holds_a_table_twice(codec);
    size_t size = codec->content.size;
    if (codec->notes.size)
        ML_TRY(ml_buffer_add(&codec->content, codec->notes.bytes, codec->notes.size));
    *out = (ml_state){codec->content.bytes, (uint32_t)size, (uint32_t)codec->notes.size};
    return ML_OK;
}

const char *mlb_encode_fault(lua_State *L, int index, const char *name)
{
    index = lua_absindex(L, index);
    mlb_push_library(L, "moonlab.support.states", "fault");
    lua_pushvalue(L, index);
    lua_pushstring(L, name);
    lua_call(L, 2, 1);
    return luaL_checkstring(L, -1);
}

ml_state mlb_encode(mlb_codec *codec, int index, const char *name)
{
    ml_state state = {0};
    ml_status status = mlb_try_encode(codec, index, &state);
    if (status == ML_INVALID || status == ML_LIMIT)
        mlb_error(codec->L, "%s", mlb_encode_fault(codec->L, index, name));
    mlb_check(codec->L, status);
    return state;
}

void mlb_codec_enter(mlb_codec *codec, lua_State *L, int metatables)
{
    codec->L = L;
    codec->metatables = metatables ? lua_absindex(L, metatables) : 0;
    if (!codec->content.alloc)
        codec->content.alloc = codec->notes.alloc = mlb_alloc(L);
}

void mlb_codec_free(mlb_codec *codec)
{
    ml_free(codec->notes.alloc, codec->tables);
    ml_free(codec->notes.alloc, codec->keys);
    ml_buffer_free(&codec->content);
    ml_buffer_free(&codec->notes);
    *codec = (mlb_codec){0};
}
