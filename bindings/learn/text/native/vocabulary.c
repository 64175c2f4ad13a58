/* Vocabularies, and the bags that they make of a column's texts. */
#include "learn/text/native/parts.h"

enum { TERMS_PER_POLL = 1 << 14 };

static void release(void *vocabulary, ml_alloc *alloc)
{
    (void)alloc;
    ml_vocabulary_free(vocabulary);
}

static const mlb_type VOCABULARY = {"moonlab.Vocabulary", sizeof(ml_vocabulary), 0, release, false};
static const mlb_type COUNTING = {"moonlab.WordCounts", sizeof(ml_vocabulary), 0, release, true};

ml_vocabulary *mlb_test_vocabulary(lua_State *L, int index)
{
    return mlb_test(L, index, &VOCABULARY);
}

const ml_column *mlb_text_column(lua_State *L, const ml_dataset *data, int name)
{
    const char *wanted = luaL_checkstring(L, name);
    size_t place = ml_dataset_find(data, wanted);
    if (place == data->column_count)
        mlb_error(L, "the model needs the column \"%s\", which this dataset lacks.", wanted);
    for (size_t row = 0; data->columns[place].type != ML_COLUMN_CATEGORY && row < data->rows; row++)
        if (!isnan(ml_dataset_value(data, row, place)))
            mlb_error(L, "the column \"%s\" holds numbers, and not text.", wanted);
    return &data->columns[place];
}

const char *mlb_text_in(const ml_column *column, size_t row)
{
    if (column->type != ML_COLUMN_CATEGORY || column->codes[row] == ML_MISSING_CODE)
        return "";
    return column->levels[column->codes[row]];
}

ml_bag mlb_bag_of(lua_State *L, ml_vocabulary *vocabulary, const char *text)
{
    ml_bag bag;
    ml_error error;
    error.text[0] = '\0';
    mlb_check_error(L, ml_vocabulary_bag(vocabulary, text, &bag, &error), &error);
    return bag;
}

static void release_bags(void *bags, ml_alloc *alloc)
{
    (void)alloc;
    ml_bags_free(bags);
}

const ml_bags *mlb_push_bags(lua_State *L, ml_vocabulary *vocabulary, const ml_column *texts,
                             size_t rows)
{
    static const mlb_type type = {"moonlab.Bags", sizeof(ml_bags), 0, release_bags, true};
    ml_bags *bags = mlb_new_scoped(L, &type);
    *bags = (ml_bags){.alloc = mlb_alloc(L), .terms = vocabulary->terms.count};
    for (size_t row = 0; row < rows; row++, mlb_poll(L))
        mlb_check(L, ml_bags_add(bags, mlb_bag_of(L, vocabulary, mlb_text_in(texts, row))));
    return bags;
}

static void begin(lua_State *L, ml_vocabulary *vocabulary, int table)
{
    luaL_checktype(L, table, LUA_TTABLE);
    ml_term_rules rules = {
        .least_n = (size_t)mlb_integer_field(L, table, "least_n", 1, ML_LONGEST_NGRAM, 1),
        .most_n = (size_t)mlb_integer_field(L, table, "most_n", 1, ML_LONGEST_NGRAM, 1),
        .shortest = (size_t)mlb_integer_field(L, table, "shortest", 1, INT32_MAX, 1),
        .characters = mlb_boolean_field(L, table, "characters", false),
        .keeps_case = !mlb_boolean_field(L, table, "lower", true),
        .binary = mlb_boolean_field(L, table, "binary", false),
    };
    ml_vocabulary_begin(vocabulary, mlb_alloc(L), rules);
    if (lua_getfield(L, table, "stop") == LUA_TSTRING) {
        ml_error error = {0};
        mlb_check_error(L, ml_vocabulary_stop(vocabulary, lua_tostring(L, -1), &error), &error);
    }
    lua_pop(L, 1);
}

static size_t size_field(lua_State *L, int table, const char *name, lua_Integer otherwise)
{
    return ml_size_from(mlb_integer_field(L, table, name, 0, INT64_MAX, otherwise));
}

/* terms(dataset, column, rules, limits) gives a list of the terms, and how many texts have each. */
static int terms(lua_State *L)
{
    enum { DATASET = 1, COLUMN, RULES, LIMITS };
    lua_settop(L, LIMITS);
    luaL_checktype(L, LIMITS, LUA_TTABLE);
    const ml_dataset *data = mlb_check_dataset(L, DATASET);
    const ml_column *column = mlb_text_column(L, data, COLUMN);
    ml_vocabulary *all = mlb_new_scoped(L, &COUNTING);
    begin(L, all, RULES);
    ml_error error = {0};
    for (size_t row = 0; row < data->rows; row++, mlb_poll(L))
        mlb_check_error(L, ml_vocabulary_count(all, mlb_text_in(column, row), &error), &error);
    uint32_t *chosen = mlb_scratch(L, all->terms.count, sizeof *chosen);
    size_t count;
    mlb_check(L, ml_vocabulary_choose(all, size_field(L, LIMITS, "least", 1),
                                      size_field(L, LIMITS, "commonest", INT32_MAX),
                                      size_field(L, LIMITS, "most", INT32_MAX), chosen, &count));
    lua_createtable(L, (int)count, 0);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        ml_state term = ml_store_get(&all->terms, chosen[i]);
        lua_pushlstring(L, (const char *)term.bytes, term.size);
        lua_rawseti(L, -3, (lua_Integer)i + 1);
        lua_pushinteger(L, all->facts[chosen[i]].texts);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 2;
}

/* vocabulary(terms, texts, rules). With rules.tfidf, rules.rows is the number of all the texts. */
static int vocabulary(lua_State *L)
{
    enum { TERMS = 1, TEXTS, RULES };
    lua_settop(L, RULES);
    luaL_checktype(L, TERMS, LUA_TTABLE);
    luaL_checktype(L, TEXTS, LUA_TTABLE);
    ml_vocabulary *self = mlb_new(L, &VOCABULARY);
    begin(L, self, RULES);
    size_t rows = (size_t)mlb_integer_field(L, RULES, "rows", 1, ML_MOST_ROWS, 1);
    for (lua_Integer i = 1; i <= (lua_Integer)lua_rawlen(L, TERMS); i++) {
        size_t length = 0;
        const char *term =
            lua_rawgeti(L, TERMS, i) == LUA_TSTRING ? lua_tolstring(L, -1, &length) : NULL;
        lua_rawgeti(L, TEXTS, i);
        lua_Unsigned texts = (lua_Unsigned)lua_tointeger(L, -1);
        ml_status status = term && texts >= 1 && texts <= rows
                               ? ml_vocabulary_add(self, term, length, (uint32_t)texts)
                               : ML_INVALID;
        if (status == ML_INVALID)
            mlb_error(L, "its words do not fit their counts.");
        mlb_check(L, status);
        lua_pop(L, 2);
        if (i % TERMS_PER_POLL == 0)
            mlb_poll(L);
    }
    if (mlb_boolean_field(L, RULES, "tfidf", false))
        ml_vocabulary_weigh(self, rows);
    return 1;
}

/* bag(vocabulary, text) gives the weight of each of its terms, by their numbers. */
static int bag(lua_State *L)
{
    ml_vocabulary *self = mlb_object(L, 1, &VOCABULARY);
    const char *text = luaL_checkstring(L, 2);
    lua_newtable(L);
    ml_bag found = mlb_bag_of(L, self, text);
    for (size_t i = 0; i < found.count; i++) {
        mlb_push_number(L, found.entries[i].weight);
        lua_rawseti(L, -2, (lua_Integer)found.entries[i].term + 1);
    }
    return 1;
}

/* columns(vocabulary, dataset, column, names) gives a dataset with a column for each term. */
static int columns(lua_State *L)
{
    enum { SELF = 1, DATASET, COLUMN, NAMES };
    ml_vocabulary *self = mlb_object(L, SELF, &VOCABULARY);
    const ml_dataset *data = mlb_check_dataset(L, DATASET);
    const ml_column *texts = mlb_text_column(L, data, COLUMN);
    luaL_checktype(L, NAMES, LUA_TTABLE);
    ml_dataset *out = mlb_new_dataset(L);
    mlb_check(L, ml_dataset_begin(out, self->terms.count));
    out->rows = data->rows;
    for (size_t term = 0; term < out->column_count; term++, mlb_poll(L)) {
        ml_column *column = &out->columns[term];
        luaL_argcheck(L, lua_rawgeti(L, NAMES, (lua_Integer)term + 1) == LUA_TSTRING, NAMES,
                      "a term has none");
        const char *name = lua_tostring(L, -1);
        mlb_check(L, ml_text_copy(out->alloc, name, strlen(name), &column->name));
        column->numbers = ml_calloc(out->alloc, out->rows, sizeof *column->numbers);
        mlb_check(L, column->numbers ? ML_OK : ML_NO_MEMORY);
        lua_pop(L, 1);
    }
    for (size_t row = 0; row < data->rows; row++, mlb_poll(L)) {
        ml_bag found = mlb_bag_of(L, self, mlb_text_in(texts, row));
        for (size_t i = 0; i < found.count; i++)
            out->columns[found.entries[i].term].numbers[row] = found.entries[i].weight;
    }
    return 1;
}

/* word_scores(vocabulary, subject, column, parts) gives, packed, the weighted sum of the words for
 * each text and each class. The subject is a dataset or one text. */
static int word_scores(lua_State *L)
{
    enum { SELF = 1, SUBJECT, COLUMN, PARTS };
    lua_settop(L, PARTS);
    ml_vocabulary *self = mlb_object(L, SELF, &VOCABULARY);
    const ml_dataset *data = mlb_test_dataset(L, SUBJECT);
    const ml_column *texts = data ? mlb_text_column(L, data, COLUMN) : NULL;
    size_t rows = data ? data->rows : 1, words = self->terms.count, classes;
    const double *weights =
        mlb_array_field(L, PARTS, "word_weights", words * sizeof *weights, &classes);
    double *scores = mlb_scratch(L, rows, classes * sizeof *scores);
    for (size_t row = 0; row < rows; row++, mlb_poll(L)) {
        const char *text = texts ? mlb_text_in(texts, row) : luaL_checkstring(L, SUBJECT);
        ml_bag found = mlb_bag_of(L, self, text);
        for (size_t label = 0; label < classes; label++)
            for (size_t i = 0; i < found.count; i++)
                scores[row * classes + label] +=
                    found.entries[i].weight * weights[label * words + found.entries[i].term];
    }
    lua_pushlstring(L, (const char *)scores, rows * classes * sizeof *scores);
    return 1;
}

void mlb_open_vocabularies(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"terms", terms},     {"vocabulary", vocabulary},   {"bag", bag},
        {"columns", columns}, {"word_scores", word_scores}, {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
    mlb_set_integer(L, "longest_ngram", ML_LONGEST_NGRAM);
}
