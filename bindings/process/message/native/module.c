/* moonlab.native.message: Lua values as bytes between processes. The reader trusts nothing.
 *
 * A message is a count and its values, and then the body of each table, in the order in which the
 * tables were first named: a count of pairs, and the pairs. So depth, sharing and cycles need no
 * recursion, and every value that the reader makes is paid for by at least one byte. Both ends are
 * the same program on one machine, so numbers are in its own byte order. */
#include <string.h>

#include "support/native/support.h"

enum { NIL, FALSE_VALUE, TRUE_VALUE, INTEGER, FLOAT, STRING, TABLE, SENDERS, READERS };
enum { MOST_VALUES = 250, POLL_EVERY = 1 << 14 };
/* Slots of the stack. NUMBERS maps a table to its place in TABLES. */
enum { SUBJECT = 1, HANDLES, TABLES, NUMBERS, STORAGE };

typedef struct {
    lua_State *L;
    char *bytes;
    size_t size, capacity;
    uint32_t tables;
} writer;

static void write_bytes(writer *self, const void *bytes, size_t size)
{
    if (size > self->capacity - self->size) {
        self->capacity = 2 * self->capacity + size;
        self->bytes =
            memcpy(lua_newuserdatauv(self->L, self->capacity, 0), self->bytes, self->size);
        lua_replace(self->L, STORAGE);
    }
    memcpy(self->bytes + self->size, bytes, size);
    self->size += size;
}

static void write_tag(writer *self, uint8_t tag)
{
    write_bytes(self, &tag, sizeof tag);
}

static void write_count(writer *self, lua_Unsigned count)
{
    if (count > UINT32_MAX)
        mlb_error(self->L, "a value is too large to send to another process");
    write_bytes(self, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
}

static void write_text(writer *self, int index)
{
    size_t size;
    const char *text = luaL_checklstring(self->L, index, &size);
    write_count(self, size);
    write_bytes(self, text, size);
}

/* Pushes the two results of handles[name](value). False when the first is no handle. */
static bool ask_handles(lua_State *L, const char *name, int value)
{
    lua_getfield(L, HANDLES, name);
    lua_pushvalue(L, value);
    lua_call(L, 1, 2);
    return lua_isinteger(L, -2);
}

static bool write_handle(writer *self, int value)
{
    lua_State *L = self->L;
    if (lua_isnil(L, HANDLES))
        return false;
    bool is_readers = ask_handles(L, "origin", value);
    if (!is_readers && !ask_handles(L, "export", value))
        return false;
    write_tag(self, is_readers ? READERS : SENDERS);
    write_count(self, (lua_Unsigned)lua_tointeger(L, -2));
    if (!is_readers)
        write_text(self, -1);
    return true;
}

static void write_object(writer *self, int value)
{
    lua_State *L = self->L;
    lua_pushvalue(L, value);
    lua_rawget(L, NUMBERS);
    lua_Integer number = lua_tointeger(L, -1);
    if (!number && write_handle(self, value))
        return;
    if (!lua_istable(L, value))
        mlb_error(L, "a %s cannot be sent to another process", luaL_typename(L, value));
    if (!number) {
        number = ++self->tables;
        lua_pushvalue(L, value);
        lua_rawseti(L, TABLES, number);
        lua_pushvalue(L, value);
        lua_pushinteger(L, number);
        lua_rawset(L, NUMBERS);
    }
    write_tag(self, TABLE);
    write_count(self, (lua_Unsigned)number);
}

static void write_value(writer *self, int index)
{
    lua_State *L = self->L;
    int top = lua_gettop(L), type = lua_type(L, index);
    if (lua_isinteger(L, index)) {
        write_tag(self, INTEGER);
        write_bytes(self, &(lua_Integer){lua_tointeger(L, index)}, sizeof(lua_Integer));
    } else if (type == LUA_TNUMBER) {
        write_tag(self, FLOAT);
        write_bytes(self, &(lua_Number){lua_tonumber(L, index)}, sizeof(lua_Number));
    } else if (type == LUA_TSTRING) {
        write_tag(self, STRING);
        write_text(self, index);
    } else if (type == LUA_TBOOLEAN) {
        write_tag(self, lua_toboolean(L, index) ? TRUE_VALUE : FALSE_VALUE);
    } else if (type == LUA_TNIL) {
        write_tag(self, NIL);
    } else {
        write_object(self, lua_absindex(L, index));
        lua_settop(L, top);
    }
}

static void write_body(writer *self, lua_Integer number)
{
    lua_State *L = self->L;
    size_t place_of_count = self->size;
    uint32_t pairs = 0;
    write_count(self, pairs);
    lua_rawgeti(L, TABLES, number);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1), pairs++) {
        write_value(self, -2);
        write_value(self, -1);
    }
    lua_pop(L, 1);
    memcpy(self->bytes + place_of_count, &pairs, sizeof pairs);
}

/* encode(values, [handles]) gives the bytes, and the tables in the order of their bodies. */
static int encode(lua_State *L)
{
    luaL_checktype(L, SUBJECT, LUA_TTABLE);
    lua_getfield(L, SUBJECT, "n");
    lua_Integer count = lua_tointeger(L, -1);
    if (count < 0 || count > MOST_VALUES)
        mlb_error(L, "too many values in one message: the most is %d", MOST_VALUES);
    lua_pop(L, 1);
    lua_settop(L, HANDLES);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushnil(L);
    char first_bytes[LUAL_BUFFERSIZE];
    writer self = {.L = L, .bytes = first_bytes, .capacity = sizeof first_bytes};
    write_tag(&self, (uint8_t)count);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, SUBJECT, i);
        write_value(&self, -1);
        lua_pop(L, 1);
    }
    for (lua_Integer number = 1; number <= self.tables; number++)
        write_body(&self, number);
    lua_pushlstring(L, self.bytes, self.size);
    lua_pushvalue(L, TABLES);
    return 2;
}

typedef struct {
    lua_State *L;
    const char *next;
    size_t left, values;
    uint32_t tables, bodies; /* how many have been named, and how many begun */
} reader;

static const char *read_bytes(reader *self, size_t size)
{
    if (size > self->left)
        mlb_error(self->L, "a message is cut short");
    self->left -= size;
    self->next += size;
    return self->next - size;
}

static uint32_t read_count(reader *self)
{
    uint32_t count;
    memcpy(&count, read_bytes(self, sizeof count), sizeof count);
    return count;
}

static void read_text(reader *self)
{
    uint32_t size = read_count(self);
    lua_pushlstring(self->L, read_bytes(self, size), size);
}

static void read_table_name(reader *self)
{
    lua_State *L = self->L;
    uint32_t number = read_count(self);
    if (number == self->tables + 1) {
        /* Each body takes four bytes at least. */
        if (self->tables - self->bodies >= self->left / sizeof(uint32_t))
            mlb_error(L, "a message is cut short");
        lua_newtable(L);
        lua_rawseti(L, TABLES, ++self->tables);
    }
    if (lua_rawgeti(L, TABLES, number) == LUA_TNIL)
        mlb_error(L, "a table is named out of turn");
}

static void read_value(reader *self)
{
    lua_State *L = self->L;
    if (++self->values % POLL_EVERY == 0)
        mlb_poll(L);
    int tag = (uint8_t)*read_bytes(self, 1);
    if (tag == NIL) {
        lua_pushnil(L);
    } else if (tag == FALSE_VALUE || tag == TRUE_VALUE) {
        lua_pushboolean(L, tag == TRUE_VALUE);
    } else if (tag == INTEGER) {
        lua_Integer integer;
        memcpy(&integer, read_bytes(self, sizeof integer), sizeof integer);
        lua_pushinteger(L, integer);
    } else if (tag == FLOAT) {
        lua_Number number;
        memcpy(&number, read_bytes(self, sizeof number), sizeof number);
        lua_pushnumber(L, number);
    } else if (tag == STRING) {
        read_text(self);
    } else if (tag == TABLE) {
        read_table_name(self);
    } else if ((tag == SENDERS || tag == READERS) && !lua_isnil(L, HANDLES)) {
        lua_getfield(L, HANDLES, tag == SENDERS ? "import" : "own");
        lua_pushinteger(L, read_count(self));
        if (tag == SENDERS)
            read_text(self);
        lua_call(L, tag == SENDERS ? 2 : 1, 1);
    } else {
        mlb_error(L, "a value has no known tag");
    }
}

/* decode(bytes, [handles]) gives the values with their count in `n`, and the tables. */
static int decode(lua_State *L)
{
    reader self = {.L = L};
    self.next = luaL_checklstring(L, SUBJECT, &self.left);
    lua_settop(L, HANDLES);
    lua_newtable(L);
    int count = (uint8_t)*read_bytes(&self, 1);
    lua_createtable(L, count, 1);
    mlb_set_integer(L, "n", count);
    for (int i = 1; i <= count; i++) {
        read_value(&self);
        lua_rawseti(L, -2, i);
    }
    while (self.bodies < self.tables) {
        lua_rawgeti(L, TABLES, ++self.bodies);
        for (uint32_t pairs = read_count(&self); pairs > 0; pairs--) {
            read_value(&self);
            read_value(&self);
            lua_rawset(L, -3); /* Lua refuses nil and NaN as keys */
        }
        lua_pop(L, 1);
    }
    if (self.left)
        mlb_error(L, "a message runs on past its end");
    lua_pushvalue(L, TABLES);
    return 2;
}

MLB_MODULE(message)
{
    static const luaL_Reg functions[] = {{"encode", encode}, {"decode", decode}, {NULL, NULL}};
    luaL_newlib(L, functions);
    mlb_set_integer(L, "MOST_VALUES", MOST_VALUES);
    return 1;
}
