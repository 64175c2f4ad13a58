/* N-gram models of a text's characters or words. */
#include <stdio.h>

#include "learn/text/native/parts.h"
#include "text/letters.h"
#include "text/ngrams.h"

enum { MODEL = 1, TEXT, OPTIONS };
enum { SYMBOLS_PER_UNIT = 4096, ASCII = 128 };

typedef struct {
    ml_ngrams *ngrams;
    ml_levels symbols;        /* symbol n is level n - 1 */
    uint32_t of_ascii[ASCII]; /* the symbols of one byte, which need no search */
    bool of_words, is_finished;
} model;

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    model *self = payload;
    ml_ngrams_free(self->ngrams);
    if (self->symbols.alloc)
        ml_store_free(&self->symbols);
}

static const mlb_type NGRAMS = {"moonlab.Ngrams", sizeof(model), 0, release, false};

typedef struct {
    model *model;
    const uint8_t *text;
    size_t size, at;
    size_t count; /* of the symbols that have been read */
} reader;

static reader reader_of(lua_State *L, model *self, int text)
{
    reader from = {self};
    from.text = (const uint8_t *)luaL_checklstring(L, text, &from.size);
    return from;
}

static ml_status add_symbol(model *self, const uint8_t *bytes, size_t size, uint32_t *symbol)
{
    int32_t code;
    ML_TRY(ml_levels_add(&self->symbols, (const char *)bytes, size, &code));
    *symbol = (uint32_t)code + 1;
    if (size == 1 && *bytes < ASCII)
        self->of_ascii[*bytes] = *symbol;
    return ML_OK;
}

/* Reads the next symbol, which is 0 when it is unknown, and gives its size: 0 at the end. */
static size_t read_symbol(reader *from, uint32_t *symbol)
{
    size_t size = 0;
    if (from->model->of_words)
        size = ml_next_word(from->text, from->size, &from->at);
    else if (from->at < from->size)
        size = ml_decode(from->text + from->at, from->size - from->at).size;
    if (size == 0)
        return 0;
    const uint8_t *bytes = from->text + from->at;
    *symbol =
        size == 1 && *bytes < ASCII
            ? from->model->of_ascii[*bytes]
            : (uint32_t)(ml_levels_find(&from->model->symbols, (const char *)bytes, size) + 1);
    from->at += size;
    from->count++;
    return size;
}

static ml_status step_counting(void *self, size_t budget)
{
    reader *from = self;
    for (size_t done = 0; done / SYMBOLS_PER_UNIT < budget; done++) {
        uint32_t symbol;
        size_t size = read_symbol(from, &symbol);
        if (size == 0)
            return ML_OK;
        if (symbol == 0)
            ML_TRY(add_symbol(from->model, from->text + from->at - size, size, &symbol));
        ML_TRY(ml_ngrams_count(from->model->ngrams, symbol));
    }
    return ML_PAUSED;
}

static double counting_progress(void *self, char *text, size_t size)
{
    const reader *from = self;
    (void)snprintf(text, size, "%zu n-grams", ml_ngrams_size(from->model->ngrams));
    return (double)from->at / (double)from->size;
}

static model *push_model(lua_State *L, int settings)
{
    luaL_checktype(L, settings, LUA_TTABLE);
    model *self = mlb_new(L, &NGRAMS);
    self->symbols.alloc = mlb_alloc(L);
    self->of_words = mlb_boolean_field(L, settings, "words", false);
    size_t order = (size_t)mlb_integer_field(L, settings, "order", 1, ML_HIGHEST_ORDER, 1);
    mlb_check(L, ml_ngrams_new(mlb_alloc(L), order, &self->ngrams));
    return self;
}

static void finish(lua_State *L, model *self, int settings)
{
    ml_smoothing smoothing = {
        .added = mlb_number_field(L, settings, "add", 0, 1e12, -1),
        .discount = mlb_number_field(L, settings, "discount", 0, 1, 0),
    };
    smoothing.kneser_ney = smoothing.added < 0;
    ml_status status = ml_ngrams_finish(self->ngrams, self->symbols.count, smoothing);
    if (status == ML_INVALID)
        mlb_error(L, "its n-grams do not fit its symbols.");
    mlb_check(L, status);
    self->is_finished = true;
}

static model *check_model(lua_State *L)
{
    model *self = mlb_object(L, MODEL, &NGRAMS);
    luaL_argcheck(L, self->is_finished, MODEL, "it is not finished");
    return self;
}

/* count_ngrams(text, settings) gives the model and whether the time ran out; or nothing, for a text
 * with no symbols. */
static int count_ngrams(lua_State *L)
{
    enum { SOURCE = 1, SETTINGS, RESULT };
    lua_settop(L, SETTINGS);
    reader from = reader_of(L, push_model(L, SETTINGS), SOURCE);
    mlb_job job = {"learn.ngram", &from, step_counting, counting_progress,
                   mlb_number_field(L, SETTINGS, "seconds", 0, INFINITY, 0)};
    ml_status status = mlb_run(L, &job);
    if (status != ML_TIMEOUT)
        mlb_check(L, status);
    if (from.count == 0)
        return 0;
    finish(L, from.model, SETTINGS);
    lua_pushvalue(L, RESULT);
    lua_pushboolean(L, status == ML_TIMEOUT);
    return 2;
}

/* restore_ngrams(symbols, settings), with the bytes from `ngram_nodes` in settings.nodes. */
static int restore_ngrams(lua_State *L)
{
    enum { SYMBOLS = 1, SETTINGS, RESULT };
    lua_settop(L, SETTINGS);
    luaL_checktype(L, SYMBOLS, LUA_TTABLE);
    model *self = push_model(L, SETTINGS);
    for (uint32_t number = 1; number <= lua_rawlen(L, SYMBOLS); number++) {
        size_t size = 0;
        uint32_t symbol = 0;
        const char *bytes =
            lua_rawgeti(L, SYMBOLS, number) == LUA_TSTRING ? lua_tolstring(L, -1, &size) : NULL;
        if (size > 0 && strlen(bytes) == size)
            mlb_check(L, add_symbol(self, (const uint8_t *)bytes, size, &symbol));
        if (symbol != number)
            mlb_error(L, "a symbol is no text, or is listed twice.");
        lua_pop(L, 1);
    }
    size_t count;
    const ml_ngram *nodes = mlb_array_field(L, SETTINGS, "nodes", sizeof *nodes, &count);
    for (size_t i = 0; i < count; i++) {
        ml_status status = ml_ngrams_add(self->ngrams, nodes[i]);
        if (status == ML_INVALID)
            mlb_error(L, "an n-gram does not follow from those before it.");
        mlb_check(L, status);
    }
    finish(L, self, SETTINGS);
    lua_pushvalue(L, RESULT);
    return 1;
}

static int ngram_nodes(lua_State *L)
{
    const ml_ngrams *ngrams = check_model(L)->ngrams;
    luaL_Buffer bytes;
    luaL_buffinitsize(L, &bytes, ml_ngrams_size(ngrams) * sizeof(ml_ngram));
    for (size_t id = 1; id <= ml_ngrams_size(ngrams); id++) {
        ml_ngram node = ml_ngrams_node(ngrams, id);
        luaL_addlstring(&bytes, (const char *)&node, sizeof node);
    }
    luaL_pushresult(&bytes);
    return 1;
}

/* ngram_facts(model) gives { symbols, uses of each, length of the text, size in n-grams }. */
static int ngram_facts(lua_State *L)
{
    const model *self = check_model(L);
    double *uses = mlb_scratch(L, (size_t)self->symbols.count + 1, sizeof *uses), length = 0;
    for (size_t id = 1; id <= ml_ngrams_size(self->ngrams); id++) {
        ml_ngram node = ml_ngrams_node(self->ngrams, id);
        uses[node.symbol] += node.count;
        length += node.count;
    }
    lua_newtable(L);
    mlb_set_integer(L, "size", (lua_Integer)ml_ngrams_size(self->ngrams));
    mlb_set_integer(L, "length", (lua_Integer)length);
    lua_createtable(L, (int)self->symbols.count, 0);
    lua_createtable(L, (int)self->symbols.count, 0);
    for (uint32_t level = 0; level < self->symbols.count; level++) {
        ml_state symbol = ml_store_get(&self->symbols, level);
        lua_pushlstring(L, (const char *)symbol.bytes, symbol.size);
        lua_rawseti(L, -3, (lua_Integer)level + 1);
        mlb_push_number(L, uses[level + 1]);
        lua_rawseti(L, -2, (lua_Integer)level + 1);
    }
    lua_setfield(L, -3, "uses");
    lua_setfield(L, -2, "symbols");
    return 1;
}

typedef struct {
    ml_context context;
    size_t judged, right;
    double bits;
} reading;

/* Goes through the text. Its first symbol is given, and is never judged. */
static reading read_text(lua_State *L, model *self, bool judges)
{
    reader from = reader_of(L, self, TEXT);
    reading found = {0};
    for (uint32_t symbol; read_symbol(&from, &symbol);) {
        bool is_judged = judges && from.count > 1;
        bool is_right = is_judged && ml_ngrams_likeliest(self->ngrams, found.context) == symbol;
        double probability = ml_ngrams_advance(self->ngrams, &found.context, symbol);
        if (is_judged) {
            found.judged++;
            found.right += is_right;
            found.bits -= log2(probability);
        }
        if (from.count % SYMBOLS_PER_UNIT == 0)
            mlb_poll(L);
    }
    return found;
}

/* judge(model, text) gives how many symbols were judged, their bits, and how many it predicted. */
static int judge(lua_State *L)
{
    reading found = read_text(L, check_model(L), true);
    lua_pushinteger(L, (lua_Integer)found.judged);
    lua_pushnumber(L, found.bits);
    lua_pushinteger(L, (lua_Integer)found.right);
    return 3;
}

/* following(model, text) gives the probability of each known symbol to come next, as a list. */
static int following(lua_State *L)
{
    model *self = check_model(L);
    ml_context context = read_text(L, self, false).context;
    double *probabilities = mlb_scratch(L, (size_t)self->symbols.count + 1, sizeof *probabilities);
    ml_ngrams_distribution(self->ngrams, context, probabilities);
    lua_createtable(L, (int)self->symbols.count, 0);
    for (uint32_t symbol = 1; symbol <= self->symbols.count; symbol++) {
        lua_pushnumber(L, probabilities[symbol] / (1 - probabilities[0]));
        lua_rawseti(L, -2, symbol);
    }
    return 1;
}

/* sample(model, text, options) gives the numbers of the symbols that it writes next. */
static int sample(lua_State *L)
{
    model *self = check_model(L);
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    ml_context context = read_text(L, self, false).context;
    lua_Integer length = mlb_integer_field(L, OPTIONS, "length", 0, INT32_MAX, 1);
    double temperature = mlb_number_field(L, OPTIONS, "temperature", 0, 1e9, 0);
    ml_random random = ml_random_seeded(temperature > 0 ? mlb_seed(L, OPTIONS) : 0, 0);
    double *room = mlb_scratch(L, temperature > 0 ? self->symbols.count + 1 : 0, sizeof *room);
    lua_newtable(L);
    for (lua_Integer i = 1; i <= length; i++, mlb_poll(L)) {
        uint32_t symbol = ml_ngrams_draw(self->ngrams, context, temperature, &random, room);
        ml_ngrams_advance(self->ngrams, &context, symbol);
        lua_pushinteger(L, symbol);
        lua_rawseti(L, -2, i);
    }
    return 1;
}

void mlb_open_ngrams(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"count_ngrams", count_ngrams},
        {"restore_ngrams", restore_ngrams},
        {"ngram_nodes", ngram_nodes},
        {"ngram_facts", ngram_facts},
        {"judge", judge},
        {"following", following},
        {"sample", sample},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
    mlb_set_integer(L, "highest_order", ML_HIGHEST_ORDER);
}
