/* moonlab.native.json, on jansson.
 *
 * Floats keep every digit. JSON has no NaN or infinity, so they are written as {"$float": "nan"},
 * "inf" or "-inf". Keys are sorted. A list is an array, and an empty table too, unless its
 * metatable is json.object. A field that is json.null is written as null. Bytes that are not UTF-8
 * become U+FFFD. */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/native/support.h"

enum { DEEPEST = 200, ROOM_FOR_A_LEVEL = 8 };
#define OBJECT_MARK lua_upvalueindex(1)
static const char FLOAT_KEY[] = "$float";

static void release(void *root, ml_alloc *alloc)
{
    (void)alloc;
    json_decref(*(json_t **)root);
}

static const mlb_type DOCUMENT = {"moonlab.Json", sizeof(json_t *), 0, release, true};

/* Replaces the string on top of the stack with valid UTF-8. */
static const char *mend(lua_State *L, size_t *length)
{
    mlb_push_library(L, "moonlab.support.text", "valid");
    lua_insert(L, -2);
    lua_call(L, 1, 1);
    return luaL_checklstring(L, -1, length);
}

static bool is_array(lua_State *L)
{
    lua_Unsigned length = lua_rawlen(L, -1), keys = 0;
    bool marked = lua_getmetatable(L, -1);
    if (marked) {
        marked = lua_rawequal(L, -1, OBJECT_MARK);
        lua_pop(L, 1);
    }
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1), keys++) {
        if (!lua_isinteger(L, -2) || (lua_Unsigned)lua_tointeger(L, -2) - 1 >= length) {
            lua_pop(L, 2);
            return false;
        }
    }
    return keys == length && !marked;
}

/* The value on top of the stack, with a table still empty. */
static json_t *make(lua_State *L)
{
    switch (lua_type(L, -1)) {
    case LUA_TNIL:
    case LUA_TLIGHTUSERDATA: /* json.null */
        return json_null();
    case LUA_TBOOLEAN:
        return json_boolean(lua_toboolean(L, -1));
    case LUA_TNUMBER: {
        double number = lua_tonumber(L, -1);
        if (lua_isinteger(L, -1))
            return json_integer(lua_tointeger(L, -1));
        if (isfinite(number))
            return json_real(number);
        return json_pack("{ss}", FLOAT_KEY, isnan(number) ? "nan" : (number > 0 ? "inf" : "-inf"));
    }
    case LUA_TSTRING: {
        size_t length;
        const char *text = lua_tolstring(L, -1, &length);
        json_t *made = json_stringn(text, length);
        if (made)
            return made;
        text = mend(L, &length);
        return json_stringn(text, length);
    }
    case LUA_TTABLE:
        return is_array(L) ? json_array() : json_object();
    default:
        mlb_error(L, "a %s cannot be written as JSON", luaL_typename(L, -1));
    }
}

/* Each value joins the document before it is filled, so an error frees it. Pops the value. */
static void fill(lua_State *L, json_t *made, int depth)
{
    luaL_checkstack(L, ROOM_FOR_A_LEVEL, NULL);
    if (depth > DEEPEST)
        mlb_error(L, "a table that holds itself, or is over %d deep, cannot be written as JSON",
                  DEEPEST);
    if (lua_istable(L, -1) && json_is_array(made)) {
        mlb_poll(L);
        for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
            json_t *item = make(L);
            mlb_check(L, json_array_append_new(made, item) ? ML_NO_MEMORY : ML_OK);
            fill(L, item, depth + 1);
        }
        lua_pop(L, 1);
    } else if (lua_istable(L, -1)) {
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            if (lua_type(L, -2) != LUA_TSTRING)
                mlb_error(L, "JSON holds lists, and tables whose keys are strings; %s is neither",
                          mlb_show(L, -3));
            size_t length;
            lua_pushvalue(L, -2);
            const char *key = mend(L, &length);
            if (strlen(key) != length)
                mlb_error(L, "a key with a zero byte cannot be written as JSON");
            lua_insert(L, -2);
            json_t *item = make(L);
            mlb_check(L, json_object_set_new(made, key, item) ? ML_NO_MEMORY : ML_OK);
            fill(L, item, depth + 1);
        }
    }
    lua_pop(L, 1);
}

/* encode(value, [indent]) */
static int encode(lua_State *L)
{
    lua_Integer indent = luaL_optinteger(L, 2, 0);
    size_t flags = JSON_ENCODE_ANY | JSON_SORT_KEYS | (indent ? JSON_INDENT(indent) : JSON_COMPACT);
    lua_settop(L, 1);
    json_t **root = mlb_new_scoped(L, &DOCUMENT);
    lua_pushvalue(L, 1);
    *root = make(L);
    mlb_check(L, *root ? ML_OK : ML_NO_MEMORY);
    fill(L, *root, 0);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    size_t size = json_dumpb(*root, luaL_prepbuffer(&text), LUAL_BUFFERSIZE, flags);
    if (size > LUAL_BUFFERSIZE)
        size = json_dumpb(*root, luaL_prepbuffsize(&text, size), size, flags);
    luaL_pushresultsize(&text, size);
    return 1;
}

static void push(lua_State *L, json_t *value)
{
    luaL_checkstack(L, ROOM_FOR_A_LEVEL, NULL);
    const char *special = json_string_value(json_object_get(value, FLOAT_KEY)), *key;
    size_t index;
    json_t *item;
    if (special && json_object_size(value) == 1) {
        lua_pushnumber(L, strtod(special, NULL));
    } else if (json_is_object(value)) {
        lua_createtable(L, 0, (int)json_object_size(value));
        json_object_foreach(value, key, item)
        {
            lua_pushstring(L, key);
            push(L, item);
            lua_rawset(L, -3);
        }
    } else if (json_is_array(value)) {
        lua_createtable(L, (int)json_array_size(value), 0);
        json_array_foreach(value, index, item)
        {
            push(L, item);
            lua_rawseti(L, -2, (lua_Integer)index + 1);
        }
    } else if (json_is_string(value)) {
        lua_pushlstring(L, json_string_value(value), json_string_length(value));
    } else if (json_is_integer(value)) {
        lua_pushinteger(L, json_integer_value(value));
    } else if (json_is_real(value)) {
        lua_pushnumber(L, json_real_value(value));
    } else if (json_is_boolean(value)) {
        lua_pushboolean(L, json_is_true(value));
    } else {
        lua_pushnil(L);
    }
}

/* decode(text) gives the value, or nil and a message. */
static int decode(lua_State *L)
{
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    json_error_t error;
    json_t **root = mlb_new_scoped(L, &DOCUMENT);
    *root = json_loadb(text, size, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (!*root) {
        lua_pushnil(L);
        lua_pushfstring(L, "line %d: %s", error.line, error.text);
        return 2;
    }
    push(L, *root);
    return 1;
}

MLB_MODULE(json)
{
    static const luaL_Reg functions[] = {{"encode", encode}, {"decode", decode}, {NULL, NULL}};
    luaL_newlibtable(L, functions);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "object");
    luaL_setfuncs(L, functions, 1);
    lua_pushlightuserdata(L, NULL);
    lua_setfield(L, -2, "null");
    return 1;
}
