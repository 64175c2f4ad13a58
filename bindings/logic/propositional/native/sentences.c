/* Makes sentences from Lua's values and from files. */
#include "data/input.h"
#include "logic/propositional/native/propositional.h"
#include "logic/propositional/reading.h"

static void release_sentences(void *payload, ml_alloc *alloc)
{
    ml_sentences *sentences = payload;
    sentences->alloc = sentences->names.alloc = alloc;
    ml_sentences_free(sentences);
}

static void release_clauses(void *payload, ml_alloc *alloc)
{
    ((ml_clauses *)payload)->alloc = alloc;
    ml_clauses_free(payload);
}

const mlb_type mlb_sentences_type = {"moonlab.Sentences", sizeof(ml_sentences), 0,
                                     release_sentences};

ml_sentences *mlb_new_sentences(lua_State *L)
{
    ml_sentences *sentences = mlb_new(L, &mlb_sentences_type);
    *sentences = ml_sentences_empty(mlb_alloc(L));
    return sentences;
}

ml_clauses *mlb_new_clauses(lua_State *L)
{
    static const mlb_type type = {"moonlab.Clauses", sizeof(ml_clauses), 0, release_clauses, true};
    ml_clauses *clauses = mlb_new_scoped(L, &type);
    clauses->alloc = mlb_alloc(L);
    return clauses;
}

void mlb_push_symbol(lua_State *L, const ml_sentences *sentences, int32_t symbol)
{
    ml_state name = ml_symbol_name(sentences, symbol);
    if (symbol <= sentences->numbered)
        lua_pushinteger(L, symbol);
    else
        lua_pushlstring(L, (const char *)name.bytes, name.size);
}

/* The literal on top of the stack, when it is a whole number other than 0; else 0. */
static int32_t numbered_literal(lua_State *L)
{
    lua_Integer literal = lua_type(L, -1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
    return literal >= -ML_MOST_SYMBOLS && literal <= ML_MOST_SYMBOLS ? (int32_t)literal : 0;
}

/* The largest number of a symbol in the list of items. */
static int32_t most_numbered(lua_State *L, int items)
{
    int32_t most = 0;
    for (lua_Integer i = 1; lua_rawgeti(L, items, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        const ml_sentences *other = mlb_test(L, -1, &mlb_sentences_type);
        if (other)
            most = ML_MAX(most, other->numbered);
        bool goes_on = lua_istable(L, -1);
        for (lua_Integer k = 1; goes_on; k++, lua_pop(L, 1)) {
            lua_rawgeti(L, -1, k);
            int32_t symbol = abs(numbered_literal(L));
            most = ML_MAX(most, symbol);
            goes_on = symbol != 0;
        }
    }
    lua_pop(L, 1);
    return most;
}

/* Adds the list of numbers on top of the stack. */
static ml_status add_clause(lua_State *L, ml_sentences *sentences, ml_clauses *scratch)
{
    ml_clauses_cut(scratch, 0);
    for (size_t k = 1, count = lua_rawlen(L, -1); k <= count; k++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)k);
        int32_t literal = numbered_literal(L);
        if (literal == 0 || abs(literal) > sentences->numbered)
            return ML_INVALID;
        ML_TRY(ml_clauses_push(scratch, literal));
    }
    return ml_sentences_add_clause(sentences, scratch->literals, scratch->literal_count);
}

/* gather(items, first_of_query, symbols_only). An item is a text, other sentences, or a list of
 * numbered literals. The first `symbols_only` give nothing but the order of their symbols, and
 * those from `first_of_query` on are denied. A mistake gives nil, the item's place, and for a text,
 * the message and the byte. */
int mlb_gather_sentences(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer first_of_query = luaL_optinteger(L, 2, 0), symbols_only = luaL_optinteger(L, 3, 0);
    ml_clauses *scratch = mlb_new_clauses(L);
    ml_sentences *sentences = mlb_new_sentences(L);
    sentences->numbered = most_numbered(L, 1);
    size_t query = SIZE_MAX;
    ml_error error;
    for (lua_Integer i = 1;; i++, lua_pop(L, 1)) {
        if (i <= symbols_only + 1)
            sentences->count = 0;
        if (i == first_of_query)
            query = sentences->count;
        int type = lua_rawgeti(L, 1, i);
        size_t size = 0, offset = 0;
        ml_status status;
        if (type == LUA_TNIL)
            break;
        if (type == LUA_TSTRING) {
            const char *text = lua_tolstring(L, -1, &size);
            status = ml_sentences_parse(sentences, text, size, &error, &offset);
        } else if (type == LUA_TTABLE) {
            status = add_clause(L, sentences, scratch);
        } else {
            status = ml_sentences_append(sentences, mlb_object(L, -1, &mlb_sentences_type));
        }
        if (status == ML_INVALID) {
            lua_pushnil(L);
            lua_pushinteger(L, i);
            lua_pushstring(L, type == LUA_TSTRING ? error.text : NULL);
            lua_pushinteger(L, (lua_Integer)offset + 1);
            return 4;
        }
        mlb_check(L, status);
        mlb_poll(L);
    }
    lua_pop(L, 1);
    if (query <= sentences->count)
        mlb_check(L, ml_sentences_deny(sentences, query));
    return 1;
}

static void release_buffer(void *payload, ml_alloc *alloc)
{
    ml_free(alloc, ((ml_buffer *)payload)->bytes);
}

static bool starts_with(const ml_buffer *text, const char *start)
{
    return text->size >= strlen(start) && memcmp(text->bytes, start, strlen(start)) == 0;
}

static lua_Integer line_at(const char *text, size_t offset)
{
    lua_Integer line = 1;
    for (size_t at = 0; at < offset; at++)
        line += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n');
    return line;
}

/* read_dimacs(path). A mistake gives nil, the message and its line. */
int mlb_read_dimacs(lua_State *L)
{
    static const mlb_type type = {"moonlab.Text", sizeof(ml_buffer), 0, release_buffer, true};
    const char *path = mlb_check_file(L, 1, MLB_TO_READ);
    ml_buffer *file = mlb_new_scoped(L, &type);
    ml_error error = {0};
    file->alloc = mlb_alloc(L);
    mlb_check_error(L, ml_input_read(path, file, &error), &error);
    if (starts_with(file, "\xFF\xFE") || starts_with(file, "\xFE\xFF")) {
        ml_status status = ml_input_decode(file, "UTF-16", &error);
        if (status == ML_INVALID)
            mlb_error(L, "logic.read_dimacs: %s: %s", path, error.text);
        mlb_check_error(L, status, &error);
    }
    size_t skipped = starts_with(file, "\uFEFF") ? strlen("\uFEFF") : 0, offset;
    const char *text = (const char *)file->bytes + skipped;
    ml_sentences *sentences = mlb_new_sentences(L);
    ml_status status = ml_dimacs_parse(sentences, text, file->size - skipped, &error, &offset);
    if (status != ML_INVALID) {
        mlb_check(L, status);
        return 1;
    }
    lua_pushnil(L);
    lua_pushstring(L, error.text);
    lua_pushinteger(L, line_at(text, offset));
    return 3;
}
