/* Multinomial naive Bayes. Its bags come from a vocabulary and a column of texts, or from an
 * encoder and columns of counts. */
#include <float.h>

#include "learn/multinomial.h"
#include "learn/text/native/parts.h"

/* COLUMN is a name for a vocabulary, and nil for an encoder. SCHEMA has the classes. */
enum { SOURCE = 1, COLUMN, SCHEMA, SUBJECT, PARTS };

typedef struct {
    lua_State *L;
    size_t rows, terms, classes;
    const ml_schema *schema;
    ml_vocabulary *vocabulary;
    const ml_column *texts; /* or else the subject is one text */
    const ml_encoder *encoder;
    const ml_match *match; /* or else the subject is the row in `values` */
    double *values;
    ml_bag_entry *entries;
} bags;

static bags open_bags(lua_State *L)
{
    lua_settop(L, PARTS);
    luaL_checktype(L, PARTS, LUA_TTABLE);
    const ml_dataset *data = mlb_test_dataset(L, SUBJECT);
    bags self = {L, data ? data->rows : 1, .schema = mlb_check_schema(L, SCHEMA),
                 .vocabulary = mlb_test_vocabulary(L, SOURCE)};
    self.classes = ml_schema_classes(self.schema);
    luaL_argcheck(L, self.classes > 0, SCHEMA, "it has no classes");
    if (self.vocabulary) {
        self.terms = self.vocabulary->terms.count;
        self.texts = data ? mlb_text_column(L, data, COLUMN) : NULL;
        return self;
    }
    luaL_argcheck(L, mlb_push_encoder_schema(L, SOURCE) == self.schema, SCHEMA,
                  "not the encoder's");
    self.encoder = mlb_check_encoder(L, SOURCE);
    self.terms = self.encoder->width;
    self.values = mlb_scratch(L, self.schema->input_count, sizeof *self.values);
    self.entries = mlb_scratch(L, self.schema->input_count, sizeof *self.entries);
    if (data)
        self.match = mlb_match(L, SCHEMA, SUBJECT, false);
    else
        mlb_row_values(L, SCHEMA, SUBJECT, self.values);
    return self;
}

/* A category counts once for its value. Missing values are passed over. */
static ml_bag counted_bag(const bags *self)
{
    size_t count = 0;
    for (size_t input = 0; input < self->schema->input_count; input++) {
        double value = self->values[input];
        bool is_number = self->schema->inputs[input].type != ML_COLUMN_CATEGORY;
        if (isnan(value) || (is_number && value == 0))
            continue;
        if (is_number && (value < 0 || value > 1e100))
            mlb_error(self->L,
                      "learn.multinomial: \"%s\" has %g, which is no count. For measurements, use "
                      "learn.bayes.",
                      self->schema->inputs[input].name, value);
        ml_active_features active = ml_encode_input(self->encoder, input, value);
        if (active.count == 1 && !isnan(active.value))
            self->entries[count++] = (ml_bag_entry){active.first, active.value};
    }
    return (ml_bag){self->entries, count};
}

static ml_bag bag_of(const bags *self, size_t row)
{
    mlb_poll(self->L);
    if (self->vocabulary)
        return mlb_bag_of(self->L, self->vocabulary,
                          self->texts ? mlb_text_in(self->texts, row)
                                      : luaL_checkstring(self->L, SUBJECT));
    if (self->match)
        ml_match_row(self->match, row, self->values);
    return counted_bag(self);
}

/* multinomial(source, column, schema, dataset, options) gives the table. */
static int multinomial(lua_State *L)
{
    bags from = open_bags(L);
    const ml_match *targets = mlb_match(L, SCHEMA, SUBJECT, true);
    const double *weights = mlb_row_weights(L, PARTS, from.rows);
    double *table = mlb_scratch(L, from.terms + 1, from.classes * sizeof *table);
    for (size_t row = 0; row < from.rows; row++) {
        double target = ml_match_target(targets, row);
        luaL_argcheck(L, target >= 0, SUBJECT, "a row has no target");
        ml_multinomial_count(table, from.classes, bag_of(&from, row), (size_t)target,
                             weights ? weights[row] : 1);
    }
    ml_multinomial_finish(table, from.classes, from.terms,
                          mlb_number_field(L, PARTS, "smoothing", DBL_MIN, DBL_MAX, 1),
                          mlb_scratch(L, from.classes, sizeof *table));
    lua_pushlstring(L, (const char *)table, (from.terms + 1) * from.classes * sizeof *table);
    return 1;
}

/* classify(source, column, schema, subject, { likelihoods =, probabilities = }) gives a list, with
 * one answer when the subject is no dataset. */
static int classify(lua_State *L)
{
    bags from = open_bags(L);
    size_t rows;
    const double *table =
        mlb_array_field(L, PARTS, "likelihoods", from.classes * sizeof *table, &rows);
    if (rows != from.terms + 1)
        mlb_error(L, "the model's likelihoods do not fit its words");
    bool gives_probabilities = mlb_boolean_field(L, PARTS, "probabilities", false);
    double *probabilities = mlb_scratch(L, from.classes, sizeof *probabilities);
    lua_createtable(L, (int)from.rows, 0);
    for (size_t row = 0; row < from.rows; row++) {
        size_t best = ml_multinomial_answer(table, from.classes, bag_of(&from, row), probabilities);
        if (gives_probabilities)
            mlb_push_by_class(L, from.schema, probabilities);
        else
            mlb_push_cell(L, from.schema->target, (double)best);
        lua_rawseti(L, -2, (lua_Integer)row + 1);
    }
    return 1;
}

void mlb_open_multinomial(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"multinomial", multinomial},
        {"classify", classify},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
