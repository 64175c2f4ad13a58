#include <limits.h>
#include <string.h>

#include "support/native/support.h"

typedef struct {
    const mlb_type *type;
    ml_alloc *alloc;
    bool released, claimed;
    /* Lua aligns userdata for a double or a pointer, and no further. */
    double payload[];
} object;

enum { ROOM_FOR_AN_OBJECT = 8, ROOM_TO_CLOSE = 5 * LUA_MINSTACK };

static object *as_object(lua_State *L, int index, const mlb_type *type)
{
    if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index))
        return NULL;
    lua_rawgetp(L, LUA_REGISTRYINDEX, type);
    bool matches = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return matches ? lua_touserdata(L, index) : NULL;
}

/* Serves both __close and __gc: a dead coroutine is never closed. */
static int release(lua_State *L)
{
    object *self = as_object(L, 1, lua_touserdata(L, lua_upvalueindex(1)));
    if (self && !self->released) {
        self->released = true;
        if (self->type->release)
            self->type->release(self->payload, self->alloc);
    }
    return 0;
}

static int close_object(lua_State *L)
{
    object *self = as_object(L, 1, lua_touserdata(L, lua_upvalueindex(1)));
    if (self && !self->released && self->type->on_close)
        self->type->on_close(L, self->payload);
    return release(L);
}

void mlb_push_metatable(lua_State *L, const mlb_type *type)
{
    luaL_checkstack(L, ROOM_FOR_AN_OBJECT, NULL);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, type) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    lua_newtable(L);
    mlb_set_string(L, "__name", type->name);
    mlb_set_string(L, "__metatable", type->name);
    if (type->release) { /* a finaliser makes an object several times as costly to the collector */
        lua_pushlightuserdata(L, (void *)type);
        lua_pushcclosure(L, release, 1);
        lua_setfield(L, -2, "__gc");
    }
    if (type->closable) {
        lua_pushlightuserdata(L, (void *)type);
        lua_pushcclosure(L, close_object, 1);
        lua_setfield(L, -2, "__close");
    }
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, type);
}

/* A report can cost a whole collection, so they are few, unless the ceiling is low. */
static size_t growth_to_report(const ml_alloc *alloc)
{
    const size_t most = 4 << 20, shares = 16;
    return alloc->ceiling ? ML_MIN(alloc->ceiling / shares, most) : most;
}

void mlb_report_growth(lua_State *L)
{
    mlb_context *context = mlb_context_of(L);
    size_t used = context->alloc.used;
    if (used >= context->reported + growth_to_report(&context->alloc)) {
        if (lua_gc(L, LUA_GCISRUNNING) == 1)
            lua_gc(L, LUA_GCSTEP, (int)ML_MIN((used - context->reported) >> 10, INT_MAX));
        context->reported = context->alloc.used;
    } else if (used < context->reported) {
        context->reported = used;
    }
}

void *mlb_new(lua_State *L, const mlb_type *type)
{
    luaL_checkstack(L, ROOM_FOR_AN_OBJECT, NULL);
    mlb_report_growth(L);
    ml_alloc *alloc = mlb_alloc(L);
    object *self = lua_newuserdatauv(L, sizeof *self + type->size, type->values);
    *self = (object){.type = type, .alloc = alloc};
    memset(self->payload, 0, type->size);
    mlb_push_metatable(L, type);
    lua_setmetatable(L, -2);
    return self->payload;
}

/* In Lua 5.4.4, lua_settop and lua_pop leave a dangling top when the __close that they call makes
 * the stack grow, as a coroutine's small stack often must. So it grows now. */
void mlb_close_later(lua_State *L)
{
    luaL_checkstack(L, ROOM_TO_CLOSE, NULL);
    lua_toclose(L, -1);
}

void *mlb_new_scoped(lua_State *L, const mlb_type *type)
{
    void *payload = mlb_new(L, type);
    mlb_close_later(L);
    return payload;
}

static void release_scratch(void *payload, ml_alloc *alloc)
{
    ml_free(alloc, *(void **)payload);
}

void *mlb_scratch(lua_State *L, size_t count, size_t size)
{
    static const mlb_type scratch = {"moonlab.Scratch", sizeof(void *), 0, release_scratch, true};
    void **block = mlb_new_scoped(L, &scratch);
    *block = ml_calloc(mlb_alloc(L), count, size);
    mlb_check(L, *block ? ML_OK : ML_NO_MEMORY);
    return *block;
}

void *mlb_test(lua_State *L, int index, const mlb_type *type)
{
    object *self = as_object(L, index, type);
    return self && !self->released ? self->payload : NULL;
}

void *mlb_object(lua_State *L, int index, const mlb_type *type)
{
    void *payload = mlb_test(L, index, type);
    if (!payload)
        mlb_error(L, "expected a %s, got %s", type->name,
                  lua_isnone(L, index) ? "nothing" : mlb_show(L, index));
    return payload;
}

static void end_claim(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    object *claimed = *(object **)payload;
    if (claimed)
        claimed->claimed = false;
}

void *mlb_claim(lua_State *L, int index, const mlb_type *type)
{
    static const mlb_type guard = {"moonlab.Claim", sizeof(object *), 1, end_claim, true};
    index = lua_absindex(L, index);
    mlb_object(L, index, type);
    object *self = lua_touserdata(L, index), **claim = mlb_new_scoped(L, &guard);
    if (self->claimed)
        mlb_error(L, "this %s is busy: it cannot be used in this way from its own callback",
                  type->name);
    lua_pushvalue(L, index);
    lua_setiuservalue(L, -2, 1); /* the object outlives the guard */
    self->claimed = true;
    *claim = self;
    return self->payload;
}
