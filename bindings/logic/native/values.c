/* Terms may be millions deep, so the work that waits is kept in a Lua table. */
#include "logic/native/values.h"

#include <math.h>
#include <string.h>

enum { ROOM = 16, PROOF_TEXT = 1000, MOST_PROOF_STEPS = 1000000 };

typedef struct {
    lua_State *L;
    ml_query *query;
    int kinds, seen, waiting;
    lua_Integer count;
    bool for_show;
} walk;

/* Puts off the pair of a term and the table on top of the stack, which stays there. */
static void put_off(walk *w, ml_term term)
{
    lua_pushvalue(w->L, -1);
    lua_rawseti(w->L, w->waiting, ++w->count);
    lua_pushinteger(w->L, (lua_Integer)term);
    lua_rawseti(w->L, w->waiting, ++w->count);
}

/* Pushes the table of a pair that was put off. */
static ml_term take_up(walk *w)
{
    lua_rawgeti(w->L, w->waiting, w->count--);
    ml_term term = (ml_term)lua_tointeger(w->L, -1);
    lua_pop(w->L, 1);
    lua_rawgeti(w->L, w->waiting, w->count--);
    return term;
}

static void set_kind(lua_State *L, int kinds, const char *name)
{
    if (lua_getfield(L, kinds, name) != LUA_TTABLE)
        mlb_error(L, "logic: there is no metatable for a %s", name);
    lua_setmetatable(L, -2);
}

static void push_name(const walk *w, ml_term symbol)
{
    size_t size;
    const char *name = ml_term_name(w->query, symbol, &size);
    lua_pushlstring(w->L, name, size);
}

/* Pushes a term that has no parts, and says whether it was one. */
static bool push_simple(const walk *w, ml_term term)
{
    lua_State *L = w->L;
    ml_term_number number;
    if (ml_term_to_number(w->query, term, &number)) {
        if (number.is_float)
            lua_pushnumber(L, number.real);
        else
            lua_pushinteger(L, number.integer);
    } else if (term == ML_KNOWN(NIL)) {
        lua_newtable(L);
    } else if (ml_tag_of(term) == ML_TERM_SYMBOL) {
        push_name(w, term);
    } else if (ml_tag_of(term) == ML_TERM_VARIABLE) {
        lua_createtable(L, 0, 1);
        mlb_set_string(L, "name", ml_term_text(w->query, term, 0, NULL));
        set_kind(L, w->kinds, "variable");
    } else {
        return false;
    }
    return true;
}

static void push_part(walk *w, ml_term term)
{
    if (push_simple(w, term) || lua_rawgeti(w->L, w->seen, (lua_Integer)term) != LUA_TNIL)
        return;
    lua_pop(w->L, 1);
    lua_newtable(w->L);
    lua_pushvalue(w->L, -1);
    lua_rawseti(w->L, w->seen, (lua_Integer)term);
    put_off(w, term);
}

static void fill_compound(walk *w, ml_term term)
{
    ml_term symbol = ml_term_head(w->query, term);
    push_name(w, symbol);
    lua_setfield(w->L, -2, "name");
    set_kind(w->L, w->kinds, "term");
    for (size_t place = 1; place <= ml_arity_of(symbol); place++) {
        push_part(w, ml_term_argument(w->query, term, place));
        lua_rawseti(w->L, -2, (lua_Integer)place);
    }
}

static void fill_list(walk *w, ml_term list)
{
    for (lua_Integer i = 1; ml_term_head(w->query, list) == ML_KNOWN(CONS); i++) {
        push_part(w, ml_term_argument(w->query, list, 1));
        lua_rawseti(w->L, -2, i);
        list = ml_term_argument(w->query, list, 2);
    }
    if (list != ML_KNOWN(NIL)) {
        push_part(w, list);
        lua_setfield(w->L, -2, "tail");
    }
}

void mlb_push_term(lua_State *L, ml_query *query, ml_term term, int kinds)
{
    luaL_checkstack(L, ROOM, NULL);
    walk w = {L, query, kinds, lua_gettop(L) + 1, lua_gettop(L) + 2};
    if (push_simple(&w, term))
        return;
    ml_term_check_finite(query, term);
    lua_newtable(L);
    lua_newtable(L);
    for (push_part(&w, term); w.count > 0; lua_pop(L, 1)) {
        term = take_up(&w);
        if (ml_term_head(query, term) == ML_KNOWN(CONS))
            fill_list(&w, term);
        else
            fill_compound(&w, term);
    }
    lua_replace(L, w.seen);
    lua_settop(L, w.seen);
}

static ml_term atom_at(const walk *w, int index)
{
    size_t size;
    const char *name = lua_tolstring(w->L, index, &size);
    return ml_term_atom(w->query, name, size);
}

/* The term for the value on top of the stack, which it pops. A table is a variable for now. */
static ml_term pop_part(walk *w)
{
    lua_State *L = w->L;
    ml_term term;
    int type = lua_type(L, -1), top = lua_gettop(L);
    if (lua_isinteger(L, -1)) {
        term = ml_term_from_number(w->query, (ml_term_number){.integer = lua_tointeger(L, -1)});
    } else if (type == LUA_TNUMBER && !isnan(lua_tonumber(L, -1))) {
        term = ml_term_from_number(w->query, (ml_term_number){true, .real = lua_tonumber(L, -1)});
    } else if (type == LUA_TSTRING || type == LUA_TBOOLEAN) {
        luaL_tolstring(L, -1, NULL);
        term = atom_at(w, -1);
    } else if (type != LUA_TTABLE) {
        mlb_error(L, "logic: %s is no term. Use numbers, strings, lists and logic.term(name, ...).",
                  mlb_show(L, -1));
    } else if (lua_rawgetp(L, w->seen, lua_topointer(L, top)) == LUA_TNUMBER) {
        term = (ml_term)lua_tointeger(L, -1);
    } else {
        term = ml_term_variable(w->query);
        lua_pushinteger(L, (lua_Integer)term);
        lua_rawsetp(L, w->seen, lua_topointer(L, top));
        lua_settop(L, top);
        put_off(w, term);
    }
    lua_settop(L, top - 1);
    return term;
}

static int push_raw_field(lua_State *L, int table, const char *name)
{
    lua_pushstring(L, name);
    return lua_rawget(L, table);
}

static ml_term variable_named(const walk *w, ml_term atom)
{
    if (w->for_show)
        return ml_term_compound(w->query, ML_KNOWN(NAMED), &atom);
    if (lua_rawgeti(w->L, w->seen, (lua_Integer)atom) == LUA_TNUMBER)
        return (ml_term)lua_tointeger(w->L, -1);
    ml_term variable = ml_term_variable(w->query);
    lua_pushinteger(w->L, (lua_Integer)variable);
    lua_rawseti(w->L, w->seen, (lua_Integer)atom);
    return variable;
}

static ml_term list_at(walk *w, int table, lua_Integer count)
{
    lua_State *L = w->L;
    bool has_tail = push_raw_field(L, table, "tail") != LUA_TNIL;
    ml_term list = has_tail ? pop_part(w) : ML_KNOWN(NIL);
    lua_Integer keys = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        keys++;
    if (keys != count + has_tail)
        mlb_error(L, "logic: a table that is no list is no term. Use logic.term(name, ...).");
    for (; count > 0; count--) {
        lua_rawgeti(L, table, count);
        list = ml_term_compound(w->query, ML_KNOWN(CONS), (ml_term[]){pop_part(w), list});
    }
    return list;
}

static ml_term table_at(walk *w, int table)
{
    lua_State *L = w->L;
    lua_Integer count = (lua_Integer)lua_rawlen(L, table);
    if (luaL_getmetafield(L, table, "__name") != LUA_TSTRING ||
        push_raw_field(L, table, "name") != LUA_TSTRING)
        return list_at(w, table, count);
    ml_term atom = atom_at(w, -1);
    if (!strcmp(lua_tostring(L, -2), "logic.Variable"))
        return variable_named(w, atom);
    ml_term term = ml_term_compound(w->query, ml_term_symbol(w->query, atom, (size_t)count), NULL);
    for (lua_Integer place = 1; place <= count; place++) {
        lua_rawgeti(L, table, place);
        ml_term part = pop_part(w);
        ml_term_unify(w->query, ml_term_argument(w->query, term, (size_t)place), part);
    }
    return term;
}

ml_term mlb_to_term(lua_State *L, ml_query *query, int index, int known, bool for_show)
{
    luaL_checkstack(L, ROOM, NULL);
    walk w = {L, query, .seen = known, .waiting = lua_gettop(L) + 1, .for_show = for_show};
    lua_newtable(L);
    lua_pushvalue(L, index);
    ml_term root = pop_part(&w);
    for (; w.count > 0; lua_settop(L, w.waiting)) {
        ml_term variable = take_up(&w);
        ml_term_unify(query, variable, table_at(&w, w.waiting + 1));
    }
    lua_pop(L, 1);
    root = ml_term_resolve(query, root);
    ml_term_check_finite(query, root);
    return root;
}

/* Pushes a node whose children are the nodes that wait and lie deeper than `depth`. */
static void push_node(walk *w, ml_term goal, const char *by, int64_t depth)
{
    lua_State *L = w->L;
    lua_createtable(L, 0, 4);
    set_kind(L, w->kinds, "proof");
    mlb_set_string(L, "goal", ml_term_text(w->query, goal, PROOF_TEXT, NULL));
    mlb_set_string(L, "by", by);
    lua_newtable(L);
    for (lua_Integer child = 1; w->count > 0; child++) {
        if ((int64_t)take_up(w) <= depth) {
            w->count += 2;
            lua_pop(L, 1);
            break;
        }
        lua_rawseti(L, -2, child);
    }
    lua_setfield(L, -2, "children");
}

void mlb_push_proof(lua_State *L, ml_query *query, int kinds)
{
    static const char *const reasons[] = {"fact", "rule", "built-in", "negation"};
    luaL_checkstack(L, ROOM, NULL);
    lua_newtable(L);
    walk w = {L, query, kinds, .waiting = lua_gettop(L)};
    ml_proof_step step;
    size_t steps = 0;
    for (ml_term cursor = 0; ml_query_proof_step(query, &cursor, &step);)
        if (++steps > MOST_PROOF_STEPS)
            mlb_error(L, "logic: the proof has over a million steps. Prove a smaller case.");
    for (ml_term cursor = 0; ml_query_proof_step(query, &cursor, &step); lua_pop(L, 1)) {
        mlb_poll(L);
        push_node(&w, step.goal, reasons[step.by], step.depth);
        if (step.line)
            mlb_set_integer(L, "line", step.line);
        put_off(&w, step.depth);
    }
    if (w.count == 2)
        take_up(&w);
    else
        push_node(&w, ml_query_goal(query), "query", -1);
    lua_remove(L, w.waiting);
}
