#include "support/native/codec.h"

enum { ROOM_FOR_A_LEVEL = 4, USUAL_PAIRS = 4 };

typedef struct {
    lua_State *L;
    int metatables;
    const uint8_t *at, *note, *end;
    uint64_t tables;
} reader;

static void push_other(reader *from, uint8_t code);

static inline void push_value(reader *from)
{
    uint8_t code = *from->at++;
    if (code < ML_SMALL_END)
        lua_pushinteger(from->L, code);
    else
        push_other(from, code);
}

static void push_string(reader *from, size_t length)
{
    lua_pushlstring(from->L, (const char *)from->at, length);
    from->at += length;
}

/* The number of the next table's metatable, or 0. */
static uint64_t take_note(reader *from)
{
    const uint8_t *note = from->note;
    uint64_t place = from->tables++;
    if (note == from->end || ml_get_varint(&note) != place)
        return 0;
    from->note = note;
    return ml_get_varint(&from->note);
}

static void push_table(reader *from, uint64_t items, bool has_pairs)
{
    lua_State *L = from->L;
    uint64_t metatable = take_note(from);
    luaL_checkstack(L, ROOM_FOR_A_LEVEL, NULL);
    int room_for_pairs = has_pairs ? USUAL_PAIRS : 0;
    if (has_pairs && !items) { /* then the count of pairs comes next */
        const uint8_t *ahead = from->at;
        room_for_pairs = (int)ml_get_varint(&ahead);
    }
    lua_createtable(L, (int)items, room_for_pairs);
    for (uint64_t i = 1; i <= items; i++) {
        push_value(from);
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    for (uint64_t pairs = has_pairs ? ml_get_varint(&from->at) : 0; pairs > 0; pairs--) {
        push_value(from);
        push_value(from);
        lua_rawset(L, -3);
    }
    if (metatable && from->metatables) {
        if (lua_rawgeti(L, from->metatables, (lua_Integer)metatable) == LUA_TTABLE)
            lua_setmetatable(L, -2);
        else
            lua_pop(L, 1);
    }
}

static void push_other(reader *from, uint8_t code)
{
    lua_State *L = from->L;
    if (code >= ML_CODE_LETTER) {
        char letter = (char)(code - ML_CODE_LETTER + ML_FIRST_LETTER);
        lua_pushlstring(L, &letter, 1);
    } else if (code >= ML_CODE_SHORT_LIST) {
        push_table(from, code - ML_CODE_SHORT_LIST, false);
    } else if (code >= ML_CODE_SHORT_STRING) {
        push_string(from, code - ML_CODE_SHORT_STRING);
    } else if (code < ML_CODE_FALSE) {
        lua_pushinteger(L, code - ML_CODE_NEGATIVE - ML_NEGATIVE_COUNT);
    } else if (code <= ML_CODE_TRUE) {
        lua_pushboolean(L, code == ML_CODE_TRUE);
    } else if (code == ML_CODE_INTEGER) {
        lua_pushinteger(L, ml_get_zigzag(&from->at));
    } else if (code == ML_CODE_FLOAT) {
        double value;
        memcpy(&value, from->at, sizeof value);
        from->at += sizeof value;
        lua_pushnumber(L, value);
    } else if (code == ML_CODE_STRING) {
        push_string(from, ml_get_varint(&from->at));
    } else {
        push_table(from, ml_get_varint(&from->at), code == ML_CODE_TABLE);
    }
}

void mlb_decode(mlb_codec *codec, ml_state state)
{
    const uint8_t *notes = state.bytes + state.size;
    reader from = {codec->L, codec->metatables, state.bytes, notes, notes + state.notes, 0};
    push_value(&from);
}
