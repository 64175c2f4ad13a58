#include "compiler/native/facts.h"

#include <math.h>
#include <string.h>

/* The common looks are made here. Any other is a call of its Lua function. */
typedef enum { FIELD, LENGTH, METATABLE, UPVALUE, COUNT, CODE, CELL, BY_CALL } look;
static const char *const LOOK_NAMES[] = {"field", "length", "metatable", "upvalue",
                                         "count", "code",   "cell"};

enum { ITEM_LOOK = 1, ITEM_OBJECT, ITEM_KEY, ITEM_EXPECTED, ITEMS_IN_A_FACT = 4 };
enum { MOST_OBJECTS = 900000 };

/* A key, or what was seen. */
typedef struct {
    int type; /* Lua's */
    bool is_object, is_integer;
    union {
        lua_Integer integer; /* also a boolean, or an object's number */
        lua_Number number;
    };
} noted;

typedef struct {
    look look;
    int object;
    noted key, expected;
} fact;

typedef struct {
    fact *facts;
    int count, objects;
} packed;

static void release(void *payload, ml_alloc *alloc)
{
    ml_free(alloc, ((packed *)payload)->facts);
}

/* Its user values are the arguments of pack_facts. */
static const mlb_type PACKED = {"moonlab.Facts", sizeof(packed), 3, release, false};

/* Pops an object's number. */
static int take_number(lua_State *L, packed *self)
{
    lua_Integer number = lua_tointeger(L, -1);
    luaL_argcheck(L, number >= 1 && number <= MOST_OBJECTS, 1, "no such object");
    lua_pop(L, 1);
    self->objects = ML_MAX(self->objects, (int)number);
    return (int)number;
}

static bool is_text(lua_State *L, int index, const char *text)
{
    return lua_type(L, index) == LUA_TSTRING && strcmp(lua_tostring(L, index), text) == 0;
}

static noted read_noted(lua_State *L, packed *self, int item)
{
    noted found = {lua_rawgeti(L, 1, item)};
    if (found.type == LUA_TTABLE) {
        found.is_object = true;
        lua_rawgeti(L, -1, 1);
        found.integer = take_number(L, self);
        lua_rawgeti(L, -1, 2);
        while (found.type < LUA_TTHREAD && !is_text(L, -1, lua_typename(L, found.type)))
            found.type++;
        lua_pop(L, 1);
    } else if (found.type == LUA_TBOOLEAN) {
        found.integer = lua_toboolean(L, -1);
    } else if (lua_isinteger(L, -1)) {
        found.is_integer = true;
        found.integer = lua_tointeger(L, -1);
    } else if (found.type == LUA_TNUMBER) {
        found.number = lua_tonumber(L, -1);
    }
    lua_pop(L, 1);
    return found;
}

int mlb_pack_facts(lua_State *L)
{
    for (int i = 1; i <= 3; i++)
        luaL_checktype(L, i, LUA_TTABLE);
    int count = (int)mlb_integer_field(L, 1, "n", 0, INT32_MAX, 0) / ITEMS_IN_A_FACT;
    packed *self = mlb_new(L, &PACKED);
    for (int i = 1; i <= 3; i++) {
        lua_pushvalue(L, i);
        lua_setiuservalue(L, -2, i);
    }
    self->objects = 1;
    self->facts = ml_malloc(mlb_alloc(L), (size_t)count + 1, sizeof *self->facts);
    if (!self->facts)
        mlb_error_as(L, "memory", "%s", ml_status_text(ML_NO_MEMORY));
    for (; self->count < count; self->count++) {
        fact *at = &self->facts[self->count];
        int before = self->count * ITEMS_IN_A_FACT;
        lua_rawgeti(L, 1, before + ITEM_LOOK);
        at->look = FIELD;
        while (at->look < BY_CALL && !is_text(L, -1, LOOK_NAMES[at->look]))
            at->look++;
        lua_pop(L, 1);
        lua_rawgeti(L, 1, before + ITEM_OBJECT);
        at->object = take_number(L, self);
        at->key = read_noted(L, self, before + ITEM_KEY);
        at->expected = read_noted(L, self, before + ITEM_EXPECTED);
    }
    return 1;
}

/* The stack during a match. Object n stands at OBJECTS + n, or nil until it is met. */
enum { SELF = 1, ROOT, FACTS, LOOKS, CODES, MET, OBJECTS = MET };

static void push_key(lua_State *L, const fact *at, int before)
{
    if (at->key.is_object)
        lua_pushvalue(L, OBJECTS + (int)at->key.integer);
    else
        lua_rawgeti(L, FACTS, before + ITEM_KEY);
}

typedef struct {
    const char *bytes;
    size_t left;
} comparison;

static int compare_piece(lua_State *L, const void *piece, size_t size, void *context)
{
    (void)L;
    comparison *rest = context;
    if (size > rest->left || (size && memcmp(piece, rest->bytes, size) != 0))
        return 1;
    *rest = (comparison){rest->bytes + size, rest->left - size};
    return 0;
}

/* Pushes a closure's code if that is known, or is the one expected, which takes no new string. */
static bool push_code(lua_State *L, int closure, int before)
{
    lua_pushvalue(L, closure);
    if (lua_rawget(L, CODES) != LUA_TNIL)
        return true;
    lua_pop(L, 1);
    comparison rest = {0};
    if (lua_rawgeti(L, FACTS, before + ITEM_EXPECTED) == LUA_TSTRING)
        rest.bytes = lua_tolstring(L, -1, &rest.left);
    lua_pushvalue(L, closure);
    if (lua_dump(L, compare_piece, &rest, 0) != 0 || rest.left) {
        lua_pop(L, 2);
        return false;
    }
    lua_pushvalue(L, -2);
    lua_rawset(L, CODES);
    return true;
}

static lua_Integer count_keys(lua_State *L, int table)
{
    lua_Integer count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    return count;
}

/* Pushes what the look sees now, and gives its type. */
static int push_seen(lua_State *L, const fact *at, int before)
{
    int object = OBJECTS + at->object;
    if (at->look == FIELD && lua_istable(L, object)) {
        if (at->key.is_integer)
            return lua_rawgeti(L, object, at->key.integer);
        push_key(L, at, before);
        return lua_rawget(L, object);
    }
    if (at->look == UPVALUE) {
        if (!lua_getupvalue(L, object, (int)at->key.integer))
            lua_pushnil(L);
    } else if (at->look == CELL && lua_isfunction(L, object)) {
        lua_pushlightuserdata(L, lua_upvalueid(L, object, (int)at->key.integer));
    } else if (at->look == METATABLE) {
        if (!lua_getmetatable(L, object))
            lua_pushnil(L);
    } else if (at->look == LENGTH) {
        lua_pushinteger(L, (lua_Integer)lua_rawlen(L, object));
    } else if (at->look == COUNT && lua_istable(L, object)) {
        lua_pushinteger(L, count_keys(L, object));
    } else if (at->look != CODE || !push_code(L, object, before)) {
        lua_rawgeti(L, FACTS, before + ITEM_LOOK);
        lua_rawget(L, LOOKS);
        lua_pushvalue(L, object);
        push_key(L, at, before);
        lua_call(L, 2, 1);
    }
    return lua_type(L, -1);
}

/* Whether the value on top of the stack, which has the type expected, is that scalar. */
static bool is_same_scalar(lua_State *L, const noted *expected, int before)
{
    if (expected->type == LUA_TNUMBER) {
        if (lua_isinteger(L, -1))
            return expected->is_integer && lua_tointeger(L, -1) == expected->integer;
        lua_Number now = lua_tonumber(L, -1), then = expected->number;
        return !expected->is_integer &&
               (isnan(now) ? isnan(then) : now == then && !signbit(now) == !signbit(then));
    }
    if (expected->type != LUA_TSTRING)
        return lua_toboolean(L, -1) == expected->integer;
    lua_rawgeti(L, FACTS, before + ITEM_EXPECTED);
    bool same = lua_rawequal(L, -1, -2);
    lua_pop(L, 1);
    return same;
}

/* The addresses of the objects so far: two that were different must still be. */
typedef struct {
    uintptr_t *addresses;
    size_t mask;
} address_set;

static bool add_new(address_set set, const void *object)
{
    uintptr_t address = ~(uintptr_t)object;
    size_t place = (size_t)((uint64_t)address * 0x9E3779B97F4A7C15U >> 32) & set.mask;
    for (; set.addresses[place]; place = (place + 1) & set.mask)
        if (set.addresses[place] == address)
            return false;
    set.addresses[place] = address;
    return true;
}

static bool holds(lua_State *L, const fact *at, int before, address_set met)
{
    int type = push_seen(L, at, before);
    if ((type == LUA_TLIGHTUSERDATA ? LUA_TUSERDATA : type) != at->expected.type)
        return false;
    if (!at->expected.is_object)
        return is_same_scalar(L, &at->expected, before);
    int object = OBJECTS + (int)at->expected.integer;
    if (!lua_isnil(L, object))
        return lua_rawequal(L, -1, object);
    lua_copy(L, -1, object);
    return add_new(met, lua_topointer(L, -1));
}

int mlb_match_facts(lua_State *L)
{
    const packed *self = mlb_object(L, SELF, &PACKED);
    luaL_checktype(L, ROOT, LUA_TTABLE);
    lua_settop(L, ROOT);
    if (!lua_checkstack(L, self->objects + LUA_MINSTACK))
        return 0;
    for (int i = 1; i <= 3; i++)
        lua_getiuservalue(L, SELF, i);
    size_t places = 2;
    while (places < 2 * (size_t)self->objects)
        places *= 2;
    size_t size = places * sizeof(uintptr_t);
    address_set met = {memset(lua_newuserdatauv(L, size, 0), 0, size), places - 1};
    add_new(met, lua_topointer(L, ROOT));
    lua_pushvalue(L, ROOT);
    int top = OBJECTS + self->objects;
    lua_settop(L, top);
    for (int i = 0; i < self->count; i++, lua_settop(L, top))
        if (!holds(L, &self->facts[i], i * ITEMS_IN_A_FACT, met))
            return 0;
    lua_createtable(L, self->objects, 0);
    for (int number = 1; number <= self->objects; number++) {
        lua_pushvalue(L, OBJECTS + number);
        lua_rawseti(L, -2, number);
    }
    return 1;
}
