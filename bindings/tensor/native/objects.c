/* A tensor's userdata is one of its owners. All the tensors of a Lua state share a tape. */
#include <string.h>

#include "platform/blocks.h"
#include "tensor/native/parts.h"

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_tensor_release(*(ml_tensor **)payload);
}

const mlb_type mlb_tensor_type = {"tensor.Tensor", sizeof(ml_tensor *), 0, release, false};

static const char TAPE_KEY;

typedef struct {
    ml_tape tape;
    size_t ceiling; /* of the memory, when the allocator was last advised */
} shared_tape;

/* Each step of training frees its whole graph, and fresh pages would cost a third of the next. What
 * is kept counts against no ceiling, so it is a small share of that. */
static void keep_freed_pages(shared_tape *shared)
{
    enum { MOST_KEPT = 256 << 20, SHARES = 4 };
    shared->ceiling = shared->tape.alloc->ceiling;
    size_t share = ml_alloc_ceiling(shared->tape.alloc) / SHARES;
    ml_blocks_keep_freed((int)ML_MIN(share, (size_t)MOST_KEPT));
}

/* The tape has no finaliser, so it lasts through those of the tensors. */
static ml_tape *push_tape(lua_State *L)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &TAPE_KEY) != LUA_TNIL) {
        shared_tape *shared = lua_touserdata(L, -1);
        if (shared->ceiling != shared->tape.alloc->ceiling)
            keep_freed_pages(shared);
        return &shared->tape;
    }
    lua_pop(L, 1);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    mlb_push_metatable(L, &mlb_tensor_type);
    mlb_open_members(L);
    lua_pop(L, 1);
    shared_tape *shared = lua_newuserdatauv(L, sizeof *shared, 1);
    *shared = (shared_tape){{.alloc = mlb_alloc(L)}};
    keep_freed_pages(shared);
    lua_newtable(L);
    lua_newtable(L);
    mlb_set_string(L, "__mode", "k");
    lua_setmetatable(L, -2);
    lua_setiuservalue(L, -2, 1);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &TAPE_KEY);
    return &shared->tape;
}

void mlb_push_paused(lua_State *L)
{
    push_tape(L);
    lua_getiuservalue(L, -1, 1);
    lua_remove(L, -2);
}

static ml_tape *tape_of(lua_State *L)
{
    ml_tape *tape = push_tape(L);
    lua_pop(L, 1);
    return tape;
}

ml_tensor *mlb_test_tensor(lua_State *L, int index)
{
    ml_tensor **box = mlb_test(L, index, &mlb_tensor_type);
    return box ? *box : NULL;
}

ml_tensor *mlb_check_tensor(lua_State *L, int index)
{
    ml_tensor *tensor = mlb_test_tensor(L, index);
    if (!tensor)
        mlb_error(L, "expected a tensor, got %s.",
                  lua_isnone(L, index) ? "nothing" : mlb_show(L, index));
    return tensor;
}

ml_tensor *mlb_self(lua_State *L, const char *caller)
{
    ml_tensor *tensor = mlb_test_tensor(L, 1);
    if (!tensor)
        mlb_error(L, "%s is a method of a tensor: write x:%s(...), with a colon.", caller, caller);
    return tensor;
}

void mlb_check_for(lua_State *L, const char *caller, ml_status status, const ml_error *error)
{
    if (status == ML_INVALID || status == ML_LIMIT)
        mlb_error(L, "%s: %s", caller, error->text);
    mlb_check(L, status);
}

/* Tensors that nothing uses may still hold the memory that is lacking. */
static bool collect_after(lua_State *L, ml_status status)
{
    return status == ML_NO_MEMORY && lua_gc(L, LUA_GCCOLLECT) == 0;
}

ml_tensor *mlb_new_tensor(lua_State *L, const ml_tensor_shape *shape)
{
    ml_tensor **box = mlb_new(L, &mlb_tensor_type);
    ml_error error;
    ml_status status = ml_tensor_new(tape_of(L), shape, box, &error);
    if (collect_after(L, status))
        status = ml_tensor_new(tape_of(L), shape, box, &error);
    mlb_check_for(L, "tensor", status, &error);
    return *box;
}

ml_tensor *mlb_new_borrowed_tensor(lua_State *L, const ml_tensor_shape *shape, float *values,
                                   ml_lender lender)
{
    ml_tensor **box = mlb_new(L, &mlb_tensor_type);
    ml_error error;
    mlb_check_for(L, "tensor", ml_tensor_borrow(tape_of(L), shape, values, lender, box, &error),
                  &error);
    return *box;
}

ml_tensor *mlb_push_copy(lua_State *L, const ml_tensor_shape *shape, const float *values)
{
    ml_tensor *copy = mlb_new_tensor(L, shape);
    if (values)
        memcpy(copy->values, values, copy->count * sizeof *values);
    else
        memset(copy->values, 0, copy->count * sizeof *values);
    return copy;
}

static ml_status operate(lua_State *L, const ml_operation *operation, const ml_settings *settings,
                         ml_tensor *const *inputs, size_t input_count, ml_tensor **out,
                         ml_error *error)
{
    ml_tape *tape = push_tape(L);
    lua_getiuservalue(L, -1, 1);
    lua_pushthread(L);
    tape->paused = lua_rawget(L, -2) != LUA_TNIL;
    lua_pop(L, 3);
    tape->pool = mlb_pool(L, 0);
    return ml_operate(operation, settings, inputs, input_count, out, error);
}

ml_tensor *mlb_operate(lua_State *L, const ml_operation *operation, const ml_settings *settings,
                       ml_tensor *const *inputs, size_t input_count)
{
    ml_tensor **box = mlb_new(L, &mlb_tensor_type);
    ml_error error;
    ml_status status = operate(L, operation, settings, inputs, input_count, box, &error);
    if (collect_after(L, status))
        status = operate(L, operation, settings, inputs, input_count, box, &error);
    const char *name = operation->name;
    char sum[] = "a + b";
    if (name[1] == '\0') {
        sum[2] = name[0];
        name = sum;
    }
    mlb_check_for(L, name, status, &error);
    return *box;
}
