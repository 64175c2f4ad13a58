/* moonlab.native.propositional: looks into sentences, evaluates them and converts them. */
#include <stdio.h>

#include "logic/propositional/cdcl.h"
#include "logic/propositional/inference.h"
#include "logic/propositional/native/propositional.h"

static ml_sentences *sentences_at(lua_State *L)
{
    return mlb_object(L, 1, &mlb_sentences_type);
}

/* sizes(sentences) gives the counts of sentences, symbols and auxiliary symbols. */
static int sizes(lua_State *L)
{
    const ml_sentences *sentences = sentences_at(L);
    lua_pushinteger(L, (lua_Integer)sentences->count);
    lua_pushinteger(L, ml_symbol_count(sentences));
    lua_pushinteger(L, sentences->auxiliaries);
    return 3;
}

/* symbol(sentences, number) */
static int symbol(lua_State *L)
{
    const ml_sentences *sentences = sentences_at(L);
    lua_Integer number = luaL_checkinteger(L, 2);
    luaL_argcheck(L, number >= 1 && number <= ml_symbol_count(sentences), 2, "no such symbol");
    mlb_push_symbol(L, sentences, (int32_t)number);
    return 1;
}

static void push_part(lua_State *L, const ml_sentences *sentences, ml_part part)
{
    static const char *const CONNECTIVES[] = {"~", "&", "|", "=>", "<=>"};
    const ml_compound *compound = ml_compound_of(sentences, part);
    luaL_checkstack(L, 4, NULL);
    if (compound && compound->count == 0) {
        lua_pushboolean(L, compound->connective == ML_AND);
    } else if (!compound && part > 0) {
        mlb_push_symbol(L, sentences, part);
    } else {
        uint32_t count = compound ? compound->count : 1;
        lua_createtable(L, (int)count, 1);
        mlb_set_string(L, "connective", CONNECTIVES[compound ? compound->connective : ML_NOT]);
        for (uint32_t i = 0; i < count; i++) {
            push_part(L, sentences, compound ? sentences->parts[compound->first + i] : -part);
            lua_rawseti(L, -2, i + 1);
        }
    }
}

static ml_part root_at(lua_State *L, const ml_sentences *sentences)
{
    lua_Integer place = luaL_checkinteger(L, 2);
    luaL_argcheck(L, place >= 1 && (lua_Unsigned)place <= sentences->count, 2, "no such sentence");
    return sentences->roots[place - 1];
}

/* tree(sentences, place) gives a symbol, a boolean, or { connective = ..., part, ... }. */
static int tree(lua_State *L)
{
    const ml_sentences *sentences = sentences_at(L);
    push_part(L, sentences, root_at(L, sentences));
    return 1;
}

static const ml_compound *as_clause(lua_State *L, const ml_sentences *sentences, ml_part root)
{
    const ml_compound *compound = ml_compound_of(sentences, root);
    luaL_argcheck(L, compound && compound->connective == ML_OR, 1, "not clauses");
    return compound;
}

/* clause(sentences, place) gives the literals of a sentence that is a clause, as numbers. */
static int clause(lua_State *L)
{
    const ml_sentences *sentences = sentences_at(L);
    const ml_compound *compound = as_clause(L, sentences, root_at(L, sentences));
    lua_createtable(L, (int)compound->count, 0);
    for (uint32_t i = 0; i < compound->count; i++) {
        lua_pushinteger(L, sentences->parts[compound->first + i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

/* dimacs(sentences) gives sentences that are clauses as the text of a DIMACS file. */
static int dimacs(lua_State *L)
{
    const ml_sentences *sentences = mlb_claim(L, 1, &mlb_sentences_type);
    int32_t symbols = ml_symbol_count(sentences);
    char words[64];
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (int32_t number = sentences->numbered + 1; number <= symbols; number++) {
        ml_state name = ml_symbol_name(sentences, number);
        snprintf(words, sizeof words, "c %d ", number);
        luaL_addstring(&text, words);
        luaL_addlstring(&text, (const char *)name.bytes, name.size);
        luaL_addchar(&text, '\n');
    }
    snprintf(words, sizeof words, "p cnf %d %zu\n", symbols, sentences->count);
    luaL_addstring(&text, words);
    for (size_t index = 0; index < sentences->count; index++) {
        const ml_compound *compound = as_clause(L, sentences, sentences->roots[index]);
        for (uint32_t i = 0; i < compound->count; i++) {
            snprintf(words, sizeof words, "%d ", sentences->parts[compound->first + i]);
            luaL_addstring(&text, words);
        }
        luaL_addstring(&text, "0\n");
    }
    luaL_pushresult(&text);
    return 1;
}

/* evaluate(sentences, model) gives whether all are true; or nil and a symbol with no boolean. */
static int evaluate(lua_State *L)
{
    const ml_sentences *sentences = mlb_claim(L, 1, &mlb_sentences_type);
    luaL_checktype(L, 2, LUA_TTABLE);
    uint64_t *words = mlb_scratch(L, ml_sentences_word_count(sentences), sizeof *words);
    for (int32_t number = 1; number <= ml_symbol_count(sentences); number++, lua_pop(L, 1)) {
        mlb_push_symbol(L, sentences, number);
        if (lua_gettable(L, 2) != LUA_TBOOLEAN) {
            lua_pushnil(L);
            mlb_push_symbol(L, sentences, number);
            return 2;
        }
        words[number] = (uint64_t)lua_toboolean(L, -1);
    }
    lua_pushboolean(L, (int)(ml_sentences_evaluate(sentences, words) & 1));
    return 1;
}

static void push_row(lua_State *L, const ml_sentences *sentences, const uint64_t *words, int bit)
{
    lua_createtable(L, 0, 3);
    lua_createtable(L, 0, ml_symbol_count(sentences));
    for (int32_t number = 1; number <= ml_symbol_count(sentences); number++) {
        mlb_push_symbol(L, sentences, number);
        lua_pushboolean(L, (int)(words[number] >> bit & 1));
        lua_rawset(L, -3);
    }
    lua_setfield(L, -2, "model");
    lua_createtable(L, (int)sentences->count, 0);
    for (size_t i = 0; i < sentences->count; i++) {
        lua_pushboolean(L, (int)(ml_part_value(sentences, words, sentences->roots[i]) >> bit & 1));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "values");
}

/* rows(sentences, most) gives the first rows of the truth table, each with `model` and `values`. */
static int rows(lua_State *L)
{
    const ml_sentences *sentences = mlb_claim(L, 1, &mlb_sentences_type);
    luaL_argcheck(L, ml_symbol_count(sentences) <= ML_MOST_TABLE_SYMBOLS, 1, "too many symbols");
    lua_Integer most = luaL_checkinteger(L, 2), all = (lua_Integer)1 << ml_symbol_count(sentences);
    uint64_t *words = mlb_scratch(L, ml_sentences_word_count(sentences), sizeof *words);
    lua_newtable(L);
    for (lua_Integer row = 0; row < ML_MIN(most, all); row++) {
        if (row % 64 == 0) {
            mlb_poll(L);
            ml_table_block(sentences, (uint64_t)row / 64, words);
            ml_sentences_evaluate(sentences, words);
        }
        push_row(L, sentences, words, (int)(row % 64));
        lua_rawseti(L, -2, row + 1);
    }
    return 1;
}

static ml_status add_distinct(ml_sentences *out, const ml_clauses *clauses, int32_t *sorted)
{
    ml_store seen = {.alloc = out->alloc};
    ml_status status = ML_OK;
    for (uint32_t index = 0; index < clauses->count && status == ML_OK; index++) {
        ml_disjunction next = ml_clause_at(clauses, index);
        bool is_new = false;
        for (uint32_t i = 0; i < next.length; i++)
            sorted[i] = next.literals[i];
        ml_literals_sort(sorted, next.length);
        status = ml_literals_remember(&seen, sorted, next.length, &is_new);
        if (status == ML_OK && is_new)
            status = ml_sentences_add_clause(out, next.literals, next.length);
    }
    ml_store_free(&seen);
    return status;
}

/* convert(sentences, by_definition) gives distinct clauses, or nothing when they are too many. */
static int convert(lua_State *L)
{
    ml_sentences *sentences = mlb_claim(L, 1, &mlb_sentences_type);
    ml_conversion way = lua_toboolean(L, 2) ? ML_BY_DEFINITION : ML_BY_DISTRIBUTION;
    ml_clauses *clauses = mlb_new_clauses(L);
    ml_status status = ml_clauses_convert(sentences, way, clauses);
    if (status == ML_LIMIT)
        return 0;
    mlb_check(L, status);
    int32_t *sorted = mlb_scratch(L, (size_t)clauses->symbols, sizeof *sorted);
    ml_sentences *out = mlb_new_sentences(L), symbols_alone = *sentences;
    symbols_alone.count = symbols_alone.compound_count = 0;
    out->numbered = sentences->numbered;
    mlb_check(L, ml_sentences_append(out, &symbols_alone));
    mlb_check(L, add_distinct(out, clauses, sorted));
    return 1;
}

MLB_MODULE(propositional)
{
    static const luaL_Reg functions[] = {
        {"gather", mlb_gather_sentences},
        {"read_dimacs", mlb_read_dimacs},
        {"infer", mlb_infer},
        {"sizes", sizes},
        {"symbol", symbol},
        {"tree", tree},
        {"clause", clause},
        {"dimacs", dimacs},
        {"evaluate", evaluate},
        {"rows", rows},
        {"convert", convert},
        {NULL},
    };
    luaL_newlib(L, functions);
    mlb_set_boolean(L, "has_cdcl", ml_cdcl_is_built());
    mlb_set_integer(L, "most_table_symbols", ML_MOST_TABLE_SYMBOLS);
    return 1;
}
