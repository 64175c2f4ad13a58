/* A Bayes net as the engines hold it, and the ways between it and a dataset. */
#include <string.h>

#include "data/native/dataset.h"
#include "prob/batch.h"
#include "prob/native/prob.h"

typedef struct {
    ml_bn net;
    ml_arena arena;
} network;

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_arena_free(&((network *)payload)->arena);
}

static const mlb_type NETWORK = {"moonlab.BayesNet", sizeof(network), 0, release, false};

const ml_bn *mlb_check_bn(lua_State *L, int index)
{
    return &((const network *)mlb_object(L, index, &NETWORK))->net;
}

/* Pushes a list that is a field of the table on top of the stack, and gives its length. */
static uint32_t push_list(lua_State *L, const char *name, size_t most)
{
    lua_getfield(L, -1, name);
    return (uint32_t)mlb_prob_length(L, -1, most);
}

static void read_variable(lua_State *L, network *self, uint32_t index)
{
    ml_bn_variable *variable = &self->net.variables[index];
    luaL_argcheck(L, lua_rawgeti(L, 1, index + 1) == LUA_TTABLE, 1, "a node is no table");
    variable->values = push_list(L, "values", ML_BN_MOST_ENTRIES);
    lua_pop(L, 1);
    variable->parent_count = push_list(L, "parents", index);
    ML_TAKE(&self->arena, variable->parents, variable->parent_count);
    mlb_check(L, self->arena.status);
    for (uint32_t p = 0; p < variable->parent_count; p++)
        variable->parents[p].variable = mlb_prob_index_at(L, -1, p, index);
    lua_pop(L, 1);
    variable->size = push_list(L, "chances", ML_BN_MOST_ENTRIES);
    ML_TAKE(&self->arena, variable->table, variable->size);
    mlb_check(L, self->arena.status);
    mlb_prob_read_chances(L, variable->table, variable->size, 1);
    lua_pop(L, 2);
}

/* network(nodes), each { values =, parents =, chances = } and after its parents */
static int new_network(lua_State *L)
{
    uint32_t count = (uint32_t)mlb_prob_length(L, 1, ML_BN_MOST_VARIABLES);
    network *self = mlb_new(L, &NETWORK);
    self->arena.alloc = mlb_alloc(L);
    ML_TAKE(&self->arena, self->net.variables, count);
    mlb_check(L, self->arena.status);
    self->net.count = count;
    for (uint32_t v = 0; v < count; v++)
        read_variable(L, self, v);
    mlb_check(L, ml_bn_complete(&self->net, &self->arena));
    return 1;
}

typedef struct {
    ml_bn_batch batch;
    ml_dataset *data;
    uint32_t *variables; /* of each column */
    size_t filled;
} sampling;

static ml_status fill_rows(void *job, size_t budget)
{
    sampling *self = job;
    for (; budget > 0 && self->filled < self->data->rows; budget--) {
        size_t count = ML_MIN(self->data->rows - self->filled, ML_BN_BATCH);
        ml_bn_batch_draw(&self->batch);
        for (size_t c = 0; c < self->data->column_count; c++) {
            memcpy(self->data->columns[c].codes + self->filled,
                   self->batch.values + self->variables[c] * ML_BN_BATCH, count * sizeof(int32_t));
        }
        self->filled += count;
    }
    return self->filled < self->data->rows ? ML_PAUSED : ML_OK;
}

/* sample(network, { rows =, seed = }, headings, variables) gives a dataset with the columns of the
 * dataset `headings`, each filled from its variable. */
static int sample(lua_State *L)
{
    enum { HEADINGS = 3, VARIABLES };
    const ml_bn *net = mlb_check_bn(L, MLB_PROB_SUBJECT);
    const ml_dataset *headings = mlb_check_dataset(L, HEADINGS);
    luaL_checktype(L, VARIABLES, LUA_TTABLE);
    ml_arena *arena = &mlb_prob_open(L)->arena;
    sampling self = {0};
    int32_t *evidence;
    ML_TAKE(arena, evidence, net->count);
    ML_TAKE(arena, self.variables, headings->column_count);
    mlb_check(L, arena->status);
    for (uint32_t v = 0; v < net->count; v++)
        evidence[v] = ML_BN_UNKNOWN;
    ml_bn_query query = {.net = net, .evidence = evidence};
    mlb_check(L, ml_bn_select(&query, ML_BN_EVERY_TABLE, arena));
    uint64_t seed = mlb_seed(L, MLB_PROB_SETTINGS);
    mlb_check(L, ml_bn_batch_open(&self.batch, &query, false, seed, arena));
    size_t rows = (size_t)mlb_integer_field(L, MLB_PROB_SETTINGS, "rows", 0, ML_MOST_ROWS, 0);
    self.data = mlb_new_dataset(L);
    mlb_check(L, ml_dataset_begin(self.data, headings->column_count));
    self.data->rows = rows;
    for (size_t c = 0; c < headings->column_count; c++) {
        const ml_column *heading = &headings->columns[c];
        self.variables[c] = mlb_prob_index_at(L, VARIABLES, c, net->count);
        bool fits = heading->type == ML_COLUMN_CATEGORY &&
                    heading->level_count == net->variables[self.variables[c]].values;
        luaL_argcheck(L, fits, HEADINGS, "a column does not fit its variable");
        mlb_check(L, ml_column_copy_heading(arena->alloc, heading, &self.data->columns[c]));
        mlb_check(L, ml_column_make_cells(arena->alloc, &self.data->columns[c], rows));
    }
    mlb_check(L, mlb_run(L, &(mlb_job){"sampling", &self, fill_rows}));
    return 1;
}

enum { ROWS_AT_ONCE = 1024, NOT_A_VALUE = -2 };

/* Where a variable's values come from. */
typedef struct {
    size_t column;
    uint32_t count;
    double *cells;   /* the levels' codes, or the numbers, that stand for a value; ascending */
    int32_t *values; /* what each stands for */
} source;

typedef struct {
    const ml_bn *net;
    const ml_dataset *data;
    source *sources;
    double **counts;
    int32_t *values; /* of ROWS_AT_ONCE rows, variable by variable */
    size_t counted;
    size_t invalid_row, invalid_variable;
} counting;

static int32_t value_in(const source *from, double cell)
{
    if (isnan(cell))
        return ML_BN_UNKNOWN;
    uint32_t after = ml_pick(from->cells, from->count + 1, cell);
    return after > 0 && from->cells[after - 1] == cell ? from->values[after - 1] : NOT_A_VALUE;
}

static ml_status count_variable(counting *self, uint32_t v, size_t rows)
{
    const ml_bn_variable *variable = &self->net->variables[v];
    const source *from = &self->sources[v];
    for (size_t r = 0; r < rows; r++) {
        int32_t own = value_in(from, ml_dataset_value(self->data, self->counted + r, from->column));
        if (own == NOT_A_VALUE) {
            self->invalid_row = self->counted + r;
            self->invalid_variable = v;
            return ML_INVALID;
        }
        self->values[v * ROWS_AT_ONCE + r] = own;
        bool is_complete = own >= 0;
        uint32_t place = (uint32_t)own;
        for (uint32_t p = 0; p < variable->parent_count; p++) {
            int32_t value = self->values[variable->parents[p].variable * ROWS_AT_ONCE + r];
            is_complete &= value >= 0;
            place += variable->parents[p].stride * (uint32_t)value;
        }
        if (is_complete)
            self->counts[v][place]++;
    }
    return ML_OK;
}

static ml_status count_rows(void *job, size_t budget)
{
    counting *self = job;
    for (; budget > 0 && self->counted < self->data->rows; budget--) {
        size_t rows = ML_MIN(self->data->rows - self->counted, ROWS_AT_ONCE);
        for (uint32_t v = 0; v < self->net->count; v++)
            ML_TRY(count_variable(self, v, rows));
        self->counted += rows;
    }
    return self->counted < self->data->rows ? ML_PAUSED : ML_OK;
}

/* Reads the { column =, cells =, values = } on top of the stack. */
static void read_source(lua_State *L, counting *self, uint32_t v, ml_arena *arena)
{
    source *from = &self->sources[v];
    lua_Integer columns = (lua_Integer)self->data->column_count;
    from->column = (size_t)mlb_integer_field(L, lua_gettop(L), "column", 1, columns, 1) - 1;
    from->count = push_list(L, "cells", ML_BN_MOST_ENTRIES);
    ML_TAKE(arena, from->cells, from->count);
    ML_TAKE(arena, from->values, from->count);
    ML_TAKE(arena, self->counts[v], self->net->variables[v].size);
    mlb_check(L, arena->status);
    mlb_prob_read_chances(L, from->cells, from->count, 1);
    lua_pop(L, 1);
    push_list(L, "values", from->count);
    for (uint32_t i = 0; i < from->count; i++)
        from->values[i] = (int32_t)mlb_prob_index_at(L, -1, i, self->net->variables[v].values);
    lua_pop(L, 1);
}

/* count(network, settings, dataset, sources) gives `counts`, laid out as each table is, of so many
 * `rows`; or the `row` and the `variable` of a cell that is no value. A row counts for the tables
 * whose variables it has. */
static int count(lua_State *L)
{
    enum { DATASET = 3, SOURCES };
    counting self = {mlb_check_bn(L, MLB_PROB_SUBJECT), mlb_check_dataset(L, DATASET)};
    luaL_checktype(L, SOURCES, LUA_TTABLE);
    ml_arena *arena = &mlb_prob_open(L)->arena;
    ML_TAKE(arena, self.sources, self.net->count);
    ML_TAKE(arena, self.counts, self.net->count);
    ML_TAKE(arena, self.values, self.net->count * ROWS_AT_ONCE);
    mlb_check(L, arena->status);
    for (uint32_t v = 0; v < self.net->count; v++) {
        luaL_argcheck(L, lua_rawgeti(L, SOURCES, v + 1) == LUA_TTABLE, SOURCES, "too few");
        read_source(L, &self, v, arena);
        lua_pop(L, 1);
    }
    if (mlb_prob_finish(L, (mlb_job){"counting", &self, count_rows}) == ML_INVALID) {
        mlb_set_integer(L, "row", (lua_Integer)self.invalid_row + 1);
        mlb_set_integer(L, "variable", (lua_Integer)self.invalid_variable + 1);
        return 1;
    }
    mlb_set_integer(L, "rows", (lua_Integer)self.counted);
    lua_newtable(L);
    for (uint32_t v = 0; v < self.net->count; v++) {
        mlb_prob_push_chances(L, self.counts[v], self.net->variables[v].size, 1);
        lua_rawseti(L, -2, v + 1);
    }
    lua_setfield(L, -2, "counts");
    return 1;
}

void mlb_open_bayes_nets(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"network", new_network}, {"sample", sample}, {"count", count}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    mlb_set_integer(L, "MOST_VARIABLES", ML_BN_MOST_VARIABLES);
    mlb_set_integer(L, "MOST_ENTRIES", ML_BN_MOST_ENTRIES);
}
