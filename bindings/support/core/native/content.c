/* Values by their content: copying, comparing and keying. */
#include <math.h>

#include "support/core/native/functions.h"
#include "support/native/codec.h"

enum { ROOM_FOR_A_LEVEL = 8, TABLES_PER_POLL = 4096, MOST_PRESIZED = 1 << 16, DEEPEST_COPY = 5000 };

/* A table that stands in many places is walked once for each. Looking out for that takes a map of
 * the tables, so only a walk of more than MANY_ENTRIES does it. */
enum { MANY_ENTRIES = 1 << 20, MOST_REPEATED_ENTRIES = 50000000 };
enum { ORIGINAL = 1, EQUAL_TABLES = 3 }; /* stack indexes, in a copy and in a comparison */

typedef struct {
    lua_State *L;
    int seen; /* the stack index of a map from tables to their copies, or 0 */
    unsigned tables;
    uint64_t entries;
} walk;

static bool descend(walk *on, int depth)
{
    if (++on->tables % TABLES_PER_POLL == 0)
        mlb_poll(on->L);
    luaL_checkstack(on->L, ROOM_FOR_A_LEVEL, NULL);
    return depth <= (on->seen ? DEEPEST_COPY : ML_STATE_MAX_DEPTH);
}

/* A container or a tensor copies itself, in place of the value at `index`. */
static bool duplicate(lua_State *L, int index)
{
    if (!luaL_callmeta(L, index, "__duplicate"))
        return false;
    lua_replace(L, index);
    return true;
}

/* How many entries a copy of the table on top of the stack would have. NaN when it is too deep.
 * `sizes` maps the tables that have been measured to their answers, so each is walked once. */
static double size_of_copy(walk *on, int sizes, int depth)
{
    lua_State *L = on->L;
    int table = lua_gettop(L);
    if (!descend(on, depth))
        return NAN;
    lua_pushvalue(L, table);
    bool is_known = lua_rawget(L, sizes) != LUA_TNIL;
    double size = lua_tonumber(L, -1);
    if (!is_known && luaL_getmetafield(L, table, "__duplicate") == LUA_TNIL) {
        for (lua_pushnil(L); !isnan(size) && lua_next(L, table); lua_pop(L, 1)) {
            on->entries++;
            size += 1 + (lua_istable(L, -1) ? size_of_copy(on, sizes, depth + 1) : 0);
        }
        lua_pushvalue(L, table);
        lua_pushnumber(L, size);
        lua_rawset(L, sizes);
    }
    lua_settop(L, table);
    return size;
}

/* Raises when the copy would be far larger than the original. False when that is too deep. */
static bool check_size_of_copy(lua_State *L)
{
    walk measuring = {.L = L};
    lua_newtable(L);
    lua_pushvalue(L, ORIGINAL);
    double size = size_of_copy(&measuring, lua_gettop(L) - 1, 1);
    lua_pop(L, 2);
    if (size - (double)measuring.entries > MOST_REPEATED_ENTRIES)
        mlb_error(L,
                  "moonlab.copy: the value holds the same tables in so many places that a copy "
                  "would have over %d million more entries",
                  MOST_REPEATED_ENTRIES / 1000000);
    return !isnan(size);
}

/* Replaces the table at `table`, the top of the stack, with its copy. False when too deep. */
static bool copy_table(walk *on, int table, int depth)
{
    lua_State *L = on->L;
    if (!descend(on, depth))
        return false;
    if (duplicate(L, table))
        return true;
    if (on->seen) {
        lua_pushvalue(L, table);
        if (lua_rawget(L, on->seen) != LUA_TNIL) {
            lua_replace(L, table);
            return true;
        }
        lua_pop(L, 1);
    }
    lua_Unsigned length = lua_rawlen(L, table); /* with gaps, it can be far above the count */
    int copy = table + 1, key = table + 2;
    lua_createtable(L, (int)ML_MIN(length, MOST_PRESIZED), length ? 0 : 4);
    if (on->seen) {
        lua_pushvalue(L, table);
        lua_pushvalue(L, copy);
        lua_rawset(L, on->seen);
    }
    for (lua_pushnil(L); lua_next(L, table);) {
        if (++on->entries == MANY_ENTRIES && !on->seen && !check_size_of_copy(L))
            return false;
        int type = lua_type(L, key + 1);
        if (type == LUA_TUSERDATA)
            duplicate(L, key + 1);
        else if (type == LUA_TTABLE && !copy_table(on, key + 1, depth + 1))
            return false;
        if (lua_isinteger(L, key)) {
            lua_rawseti(L, copy, lua_tointeger(L, key));
        } else {
            lua_pushvalue(L, key);
            lua_insert(L, key + 1);
            lua_rawset(L, copy);
        }
    }
    if (lua_getmetatable(L, table))
        lua_setmetatable(L, copy);
    lua_replace(L, table);
    return true;
}

/* As in a state, a table that stands twice becomes two. Only a value with a cycle, which shows as
 * great depth, is copied again with its sharing kept. */
int mlb_copy(lua_State *L)
{
    lua_settop(L, 1);
    if (lua_type(L, 1) == LUA_TUSERDATA && duplicate(L, 1))
        return 1;
    if (!lua_istable(L, 1))
        return 1;
    lua_pushvalue(L, 1);
    if (copy_table(&(walk){.L = L}, 2, 1))
        return 1;
    lua_settop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, 1);
    if (!copy_table(&(walk){.L = L, .seen = 2}, 3, 1))
        mlb_error(L, "moonlab.copy: the value is nested more than %d tables deep", DEEPEST_COPY);
    return 1;
}

/* A container is compared by what its __content gives, not by how it is built. */
static void open_container(lua_State *L, int index)
{
    if (luaL_callmeta(L, index, "__content")) {
        luaL_checktype(L, -1, LUA_TTABLE);
        lua_replace(L, index);
    }
}

/* Of the two tables on top of the stack. */
static bool are_known_equal(lua_State *L)
{
    lua_pushvalue(L, -2);
    lua_rawget(L, EQUAL_TABLES);
    bool is_known = lua_rawequal(L, -1, -2);
    lua_pop(L, 1);
    return is_known;
}

static bool equal_values(walk *on, int depth);

/* Of the two tables on top of the stack, which it may replace. */
static bool equal_entries(walk *on, int depth)
{
    lua_State *L = on->L;
    int second = lua_gettop(L), first = second - 1;
    open_container(L, first);
    open_container(L, second);
    lua_Integer unmatched = 0;
    for (lua_pushnil(L); lua_next(L, first); lua_pop(L, 2), unmatched++) {
        if (++on->entries == MANY_ENTRIES) {
            lua_newtable(L);
            lua_replace(L, EQUAL_TABLES);
        }
        lua_pushvalue(L, -2);
        lua_rawget(L, second);
        if (!equal_values(on, depth + 1))
            return false;
    }
    for (lua_pushnil(L); lua_next(L, second); lua_pop(L, 1))
        unmatched--;
    return unmatched == 0;
}

/* Of the two values on top of the stack. */
static bool equal_values(walk *on, int depth)
{
    lua_State *L = on->L;
    if (lua_rawequal(L, -2, -1))
        return true;
    if (!lua_istable(L, -2) || !lua_istable(L, -1))
        return false;
    if (!descend(on, depth))
        mlb_error(L, "moonlab.equal: the values hold themselves, or are nested more than %d deep",
                  ML_STATE_MAX_DEPTH);
    if (on->entries < MANY_ENTRIES)
        return equal_entries(on, depth);
    if (are_known_equal(L))
        return true;
    int second = lua_gettop(L), first = second - 1;
    lua_pushvalue(L, first);
    lua_pushvalue(L, second);
    if (!equal_entries(on, depth))
        return false;
    lua_settop(L, second);
    lua_pushvalue(L, first);
    lua_pushvalue(L, second);
    lua_rawset(L, EQUAL_TABLES);
    return true;
}

int mlb_equal(lua_State *L)
{
    lua_settop(L, EQUAL_TABLES);
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_pushboolean(L, equal_values(&(walk){.L = L}, 1));
    return 1;
}

static void release_codec(void *codec, ml_alloc *alloc)
{
    (void)alloc;
    mlb_codec_free(codec);
}

static const mlb_type CODEC = {"moonlab.Codec", sizeof(mlb_codec), 0, release_codec, false};

static int key(lua_State *L)
{
    const char *name = luaL_optstring(L, 2, "the value");
    mlb_codec *codec = mlb_object(L, lua_upvalueindex(1), &CODEC);
    lua_settop(L, 2);
    mlb_codec_enter(codec, L, 0);
    ml_state state = mlb_encode(codec, 1, name);
    lua_pushlstring(L, (const char *)state.bytes, state.size);
    return 1;
}

void mlb_push_key_function(lua_State *L)
{
    mlb_new(L, &CODEC);
    lua_pushcclosure(L, key, 1);
}
