/* Calls of Lua's own pure functions, such as string.match. */
#include <lualib.h>
#include <math.h>

#include "compiler/native/machine.h"

enum { FEW = 3, REMEMBERED_BITS = 9, LONG_TEXT = 200 };

/* Rules tend to ask the same few things again and again, such as tonumber("7"). */
struct mlb_remembered {
    lua_CFunction function;
    int count, wanted;
    rt_value arguments[FEW], results[FEW];
};

static int open_libraries(lua_State *fresh)
{
    luaL_openlibs(fresh);
    return 0;
}

static void close_state(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    if (*(lua_State **)payload)
        lua_close(*(lua_State **)payload);
}

/* The names come from a new state, as a script may have changed the libraries of its own. */
void mlb_push_library_names(lua_State *L)
{
    static const mlb_type type = {"moonlab.Libraries", sizeof(lua_State *), 0, close_state, true};
    static const char *const libraries[] = {"_G", "math", "string", "table", "utf8", "os", "io"};
    lua_newtable(L);
    lua_State **owned = mlb_new_scoped(L, &type), *fresh = *owned = luaL_newstate();
    if (fresh)
        lua_pushcfunction(fresh, open_libraries);
    mlb_check(L, fresh && lua_pcall(fresh, 0, 0, 0) == LUA_OK ? ML_OK : ML_NO_MEMORY);
    for (size_t i = 0; i < ML_COUNT(libraries); i++) {
        lua_getglobal(fresh, libraries[i]);
        for (lua_pushnil(fresh); lua_next(fresh, -2); lua_pop(fresh, 1)) {
            /* math.atan2, where it exists, is math.atan under another name. */
            if (lua_iscfunction(fresh, -1) && strcmp(lua_tostring(fresh, -2), "atan2") != 0) {
                lua_pushcfunction(L, lua_tocfunction(fresh, -1));
                lua_pushfstring(L, "%s%s%s", i ? libraries[i] : "", i ? "." : "",
                                lua_tostring(fresh, -2));
                lua_rawset(L, -4);
            }
        }
        lua_pop(fresh, 1);
    }
    lua_pop(L, 1);
}

/* A long string in the arena is gone after the call. One of the collector's stays until the next
 * collection, which calls mlb_forget_calls. */
static bool is_lasting(rt_run *run, rt_value value)
{
    return !rt_is_long_string(value) || value.bits < (uintptr_t)mlb_machine_of(run)->arena ||
           value.bits >= (uintptr_t)run->limit;
}

typedef struct {
    lua_CFunction function;
    int count;
    const rt_value *arguments;
    mlb_machine *machine;
} call;

/* A pattern that goes through a long text would otherwise copy all of it for each match. */
static void push_argument(lua_State *own, mlb_machine *machine, const rt_value *argument)
{
    bool is_long = rt_is_long_string(*argument) && rt_length(argument->bits) > LONG_TEXT;
    if (is_long && machine->kept_text == argument->bits) {
        lua_rawgetp(own, LUA_REGISTRYINDEX, machine);
        return;
    }
    mlb_push_scalar(own, argument);
    if (is_long) {
        lua_pushvalue(own, -1);
        lua_rawsetp(own, LUA_REGISTRYINDEX, machine);
        machine->kept_text = is_lasting(&machine->run, *argument) ? argument->bits : 0;
    }
}

/* Runs under lua_pcall, since pushing a string may fail too. */
static int make_call(lua_State *own)
{
    const call *asked = lua_touserdata(own, 1);
    lua_settop(own, 0);
    luaL_checkstack(own, asked->count + LUA_MINSTACK, NULL);
    for (int i = 0; i < asked->count; i++)
        push_argument(own, asked->machine, &asked->arguments[i]);
    return asked->function(own);
}

rt_value mlb_scalar_at(rt_run *run, lua_State *L, int index)
{
    size_t length;
    switch (lua_type(L, index)) {
    case LUA_TSTRING: {
        const char *bytes = lua_tolstring(L, index, &length);
        return rt_tag(RT_STRING, mlb_string(run, bytes, (rt_int)length));
    }
    case LUA_TNUMBER:
        return lua_isinteger(L, index) ? rt_integer(lua_tointeger(L, index))
                                       : rt_float(lua_tonumber(L, index));
    case LUA_TBOOLEAN:
        return rt_boolean(lua_toboolean(L, index));
    default:
        return RT_NO_VALUE;
    }
}

static void run_call(rt_run *run, call asked, int wanted, rt_value *results)
{
    for (int i = 0; i < asked.count; i++) /* its sign shows in text, and C does not keep that */
        if (asked.arguments[i].tag == RT_FLOAT && isnan(rt_as_float(asked.arguments[i])))
            mlb_fail(run, MLB_DECLINED, "a NaN is turned into text, or given to the library");
    mlb_machine *machine = mlb_machine_of(run);
    lua_State *own = machine->own = machine->own ? machine->own : luaL_newstate();
    if (!own)
        mlb_fail(run, MLB_STARVED, NULL);
    asked.machine = machine;
    lua_settop(own, 0);
    lua_pushcfunction(own, make_call);
    lua_pushlightuserdata(own, &asked);
    if (lua_pcall(own, 1, LUA_MULTRET, 0) != LUA_OK)
        mlb_fail(run, MLB_DECLINED, NULL);
    if (lua_gettop(own) > wanted)
        mlb_fail(run, MLB_DECLINED, "a pattern has very many captures");
    for (int i = 0; i < wanted; i++)
        results[i] = i < lua_gettop(own) ? mlb_scalar_at(run, own, i + 1) : RT_NO_VALUE;
}

static bool can_be_remembered(rt_run *run, const rt_value *values, int count)
{
    for (int i = 0; i < count; i++)
        if (!is_lasting(run, values[i]))
            return false;
    return count <= FEW;
}

/* memmem is not in ISO C. */
static const char *find_bytes(const char *text, size_t size, const char *sought, size_t length)
{
    for (const char *end = text + size; text && (size_t)(end - text) >= length;) {
        if (!memcmp(text, sought, length))
            return text;
        text = memchr(text + 1, *sought, (size_t)(end - text) - 1);
    }
    return NULL;
}

/* string.find, for a text to be found as it is. Gives false for any other call of it. */
static bool find_plainly(const rt_value *arguments, int count, int wanted, rt_value *results)
{
    if (count < 2 || arguments[0].tag != RT_STRING || arguments[1].tag != RT_STRING ||
        (count > 2 && (arguments[2].tag != RT_INTEGER || (rt_int)arguments[2].bits < 1)))
        return false;
    const char *text = mlb_bytes_of(&arguments[0].bits), *sought = mlb_bytes_of(&arguments[1].bits);
    size_t size = (size_t)rt_length(arguments[0].bits),
           length = (size_t)rt_length(arguments[1].bits);
    for (size_t i = 0; (count < 4 || arguments[3].tag <= RT_FALSE) && i < length; i++)
        if (strchr("^$*+?.([%-", sought[i]))
            return false;
    size_t from = count > 2 ? arguments[2].bits - 1 : 0;
    const char *found = from <= size ? find_bytes(text + from, size - from, sought, length) : NULL;
    for (int i = 0; i < wanted; i++)
        results[i] = RT_NO_VALUE;
    if (found) {
        results[0] = rt_integer(found - text + 1);
        results[1] = rt_integer(found - text + (rt_int)length);
    }
    return true;
}

static bool is_remembered(const mlb_remembered *memory, call asked, int wanted)
{
    bool same = memory->function == asked.function && memory->count == asked.count &&
                memory->wanted == wanted;
    for (int i = 0; same && i < asked.count; i++)
        same = memory->arguments[i].tag == asked.arguments[i].tag &&
               memory->arguments[i].bits == asked.arguments[i].bits;
    return same;
}

void mlb_forget_calls(mlb_machine *machine)
{
    machine->kept_text = 0;
    for (size_t i = 0; machine->remembered && i < 1 << REMEMBERED_BITS; i++)
        machine->remembered[i].function = NULL;
}

void mlb_call_library(rt_run *run, int function, int count, const rt_value *arguments, int wanted,
                      rt_value *results)
{
    mlb_machine *machine = mlb_machine_of(run);
    call asked = {machine->build->library[function], count, arguments};
    if (asked.function == machine->build->find && find_plainly(arguments, count, wanted, results))
        return;
    if (!machine->remembered)
        machine->remembered =
            ml_calloc(machine->alloc, 1 << REMEMBERED_BITS, sizeof(mlb_remembered));
    if (!machine->remembered)
        mlb_fail(run, MLB_STARVED, NULL);
    uint64_t hash = (uint64_t)function;
    for (int i = 0; i < count; i++)
        hash = (hash ^ hash >> 32 ^ arguments[i].bits) * 0x9E3779B97F4A7C15U;
    mlb_remembered *memory = &machine->remembered[hash >> (64 - REMEMBERED_BITS)];
    if (is_remembered(memory, asked, wanted)) {
        for (int i = 0; i < wanted; i++)
            results[i] = memory->results[i];
        return;
    }
    run_call(run, asked, wanted, results);
    if (count && can_be_remembered(run, arguments, count) &&
        can_be_remembered(run, results, wanted)) {
        *memory = (mlb_remembered){asked.function, count, wanted};
        memcpy(memory->arguments, arguments, count * sizeof *arguments);
        memcpy(memory->results, results, wanted * sizeof *results);
    }
}

static int convert_to_text(lua_State *own)
{
    lua_tolstring(own, 1, NULL);
    return 1;
}

rt_string mlb_float_text(rt_run *run, rt_value number)
{
    run_call(run, (call){convert_to_text, 1, &number}, 1, &number);
    return number.bits;
}
