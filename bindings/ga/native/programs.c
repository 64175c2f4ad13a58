/* The programs of genetic programming: their grammar, and calling one from Lua. */
#include <string.h>

#include "ga/native/ga.h"

static void read_functions(lua_State *L, ml_grammar *grammar)
{
    bool listed = lua_getfield(L, MLB_GA_GENOME, "functions") == LUA_TTABLE;
    for (ml_node_kind kind = 0; listed && kind < ML_NODE_KINDS; kind++) {
        bool wanted = false;
        for (int i = 1; i <= ML_NODE_KINDS && !wanted; i++, lua_pop(L, 1))
            wanted = lua_rawgeti(L, -1, i) == LUA_TSTRING &&
                     strcmp(lua_tostring(L, -1), ML_NODES[kind].name) == 0;
        if (wanted && ML_NODES[kind].arity > 0)
            grammar->functions[grammar->function_count++] = kind;
    }
    lua_pop(L, 1);
    if (grammar->function_count == 0)
        mlb_error(L, "a genome of programs needs at least one function");
}

static size_t list_length(lua_State *L, const char *name, size_t most)
{
    size_t length = lua_getfield(L, MLB_GA_GENOME, name) == LUA_TTABLE ? lua_rawlen(L, -1) : 0;
    if (length > most)
        mlb_error(L, "a genome of programs has at most %zu %s", most, name);
    return length;
}

const ml_grammar *mlb_ga_grammar(lua_State *L)
{
    ml_grammar *grammar = mlb_scratch(L, 1, sizeof *grammar);
    read_functions(L, grammar);
    grammar->inputs = list_length(L, "inputs", ML_MOST_INPUTS);
    if (grammar->inputs == 0)
        mlb_error(L, "a genome of programs needs at least one input");
    grammar->constant_count = list_length(L, "constants", ML_MOST_CONSTANTS);
    for (size_t i = 0; i < grammar->constant_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        grammar->constants[i] = lua_tonumber(L, -1);
    }
    lua_pop(L, 2);
    grammar->low = mlb_number_field(L, MLB_GA_GENOME, "low", -1e100, 1e100, NAN);
    grammar->high = mlb_number_field(L, MLB_GA_GENOME, "high", -1e100, 1e100, NAN);
    grammar->draws_constants = grammar->low <= grammar->high;
    grammar->most_nodes =
        (size_t)mlb_integer_field(L, MLB_GA_GENOME, "length", 1, ML_MOST_NODES, 1);
    return grammar;
}

/* Pushes the code of the program at `index`. NULL when it is none. */
static const ml_node *push_code(lua_State *L, int index, size_t *bytes)
{
    if (!lua_istable(L, index) || lua_getfield(L, index, "code") != LUA_TSTRING)
        return NULL;
    const ml_node *program = (const ml_node *)lua_tolstring(L, -1, bytes);
    bool is_whole = *bytes >= sizeof *program && ml_program_size(program) <= ML_MOST_NODES &&
                    ml_program_bytes(program) == *bytes;
    return is_whole ? program : NULL;
}

bool mlb_ga_read_program(lua_State *L, int index, const ml_grammar *grammar, void *genes)
{
    int top = lua_gettop(L);
    size_t bytes;
    const ml_node *program = push_code(L, index, &bytes);
    bool fits = program && ml_program_fits(grammar, program, bytes);
    if (fits)
        memcpy(genes, program, bytes);
    lua_settop(L, top);
    return fits;
}

/* An input is a number, or true for 1 and false for 0. */
static bool read_input(lua_State *L, int index, double *out)
{
    int type = lua_type(L, index);
    *out = type == LUA_TBOOLEAN ? lua_toboolean(L, index) : lua_tonumber(L, index);
    return type == LUA_TNUMBER || type == LUA_TBOOLEAN;
}

/* Finds each input in the row by its name, or else by its place. Gives 0 when one is missing. */
static int read_row(lua_State *L, int program, int row, double *inputs)
{
    if (lua_getfield(L, program, "inputs") != LUA_TTABLE)
        return 0;
    int names = lua_gettop(L), count = 0;
    for (; count < ML_MOST_INPUTS && lua_rawgeti(L, names, count + 1) != LUA_TNIL; count++) {
        if (lua_gettable(L, row) == LUA_TNIL)
            lua_geti(L, row, count + 1);
        if (!read_input(L, -1, &inputs[count]))
            return 0;
        lua_settop(L, names);
    }
    return count;
}

/* call(program, input...) or call(program, row) is a program's __call. */
int mlb_ga_call_program(lua_State *L)
{
    double inputs[ML_MOST_INPUTS], value;
    int top = lua_gettop(L), count = 0;
    while (count < ML_MIN(top - 1, ML_MOST_INPUTS) && read_input(L, count + 2, &inputs[count]))
        count++;
    if (count == 0 && top == 2 && lua_istable(L, 1) && lua_istable(L, 2))
        count = read_row(L, 1, 2, inputs);
    size_t bytes;
    const ml_node *program = push_code(L, 1, &bytes);
    if (program && count > 0 && ml_program_run(program, inputs, (size_t)count, &value)) {
        lua_pushnumber(L, value);
        return 1;
    }
    lua_settop(L, top);
    mlb_push_library(L, "moonlab.ga.programs", "refuse_call");
    lua_insert(L, 1);
    lua_call(L, top, 0);
    return 0;
}

void mlb_ga_push_node_kinds(lua_State *L)
{
    lua_createtable(L, ML_NODE_KINDS, 1);
    for (int kind = 0; kind < ML_NODE_KINDS; kind++) {
        lua_createtable(L, 0, 2);
        mlb_set_string(L, "name", ML_NODES[kind].name);
        mlb_set_integer(L, "arity", (lua_Integer)ML_NODES[kind].arity);
        lua_rawseti(L, -2, kind);
    }
}
