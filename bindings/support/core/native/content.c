/* Values by their content: copying, comparing and keying. */
#include "support/core/native/functions.h"
#include "support/native/codec.h"

enum { ROOM_FOR_A_LEVEL = 8, TABLES_PER_POLL = 4096, MOST_PRESIZED = 1 << 16, DEEPEST_COPY = 5000 };

typedef struct {
    lua_State *L;
    int seen; /* the stack index of a map from tables to their copies, or 0 */
    unsigned tables;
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
    int second = lua_gettop(L), first = second - 1;
    open_container(L, first);
    open_container(L, second);
    lua_Integer unmatched = 0;
    for (lua_pushnil(L); lua_next(L, first); lua_pop(L, 2), unmatched++) {
        lua_pushvalue(L, -2);
        lua_rawget(L, second);
        if (!equal_values(on, depth + 1))
            return false;
    }
    for (lua_pushnil(L); lua_next(L, second); lua_pop(L, 1))
        unmatched--;
    return unmatched == 0;
}

int mlb_equal(lua_State *L)
{
    lua_settop(L, 2);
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
