#include <string.h>

#include "ga/native/ga.h"

/* Lua gives one bound for all genes, or a list with one for each. */
static const ml_gene *read_bounds(lua_State *L, const ml_genome *genome, const char *name)
{
    ml_gene *bounds = mlb_scratch(L, genome->length, sizeof *bounds);
    bool listed = lua_getfield(L, MLB_GA_GENOME, name) == LUA_TTABLE;
    for (size_t i = 0; i < genome->length; i++) {
        if (listed)
            lua_rawgeti(L, -1, (lua_Integer)i + 1);
        if (genome->kind == ML_GENOME_REALS)
            bounds[i].real = lua_tonumber(L, -1);
        else
            bounds[i].integer = lua_tointeger(L, -1);
        lua_pop(L, listed);
    }
    lua_pop(L, 1);
    return bounds;
}

static void check_bounds(mlb_genome *self)
{
    const ml_genome *genome = &self->genome;
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (size_t i = 0; i < genome->length; i++) {
        ml_gene low = genome->low[i], high = genome->high[i];
        if (genome->kind == ML_GENOME_REALS ? low.real > high.real : low.integer > high.integer)
            mlb_error(self->L, "the low bound of gene %zu is above its high bound", i + 1);
        if (genome->kind == ML_GENOME_REALS && !isfinite(high.real - low.real))
            mlb_error(self->L, "the bounds of gene %zu must be a finite distance apart", i + 1);
        least = ML_MIN(least, low.integer);
        most = ML_MAX(most, high.integer);
    }
    if (genome->kind != ML_GENOME_REALS) {
        self->shape.least = least;
        self->shape.most = most;
    }
}

static const ml_gene *same_bound(lua_State *L, size_t length, int64_t bound)
{
    ml_gene *bounds = mlb_scratch(L, length, sizeof *bounds);
    for (size_t i = 0; i < length; i++)
        bounds[i].integer = bound;
    return bounds;
}

mlb_genome mlb_genome_open(lua_State *L)
{
    static const char *const kinds[] = {"bits",    "integers", "reals", "permutation",
                                        "symbols", "programs", NULL};
    luaL_checktype(L, MLB_GA_SETTINGS, LUA_TTABLE);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    ml_genome genome = {
        .kind = mlb_choice_field(L, MLB_GA_GENOME, "kind", kinds, ML_GENOME_BITS),
        .length = (size_t)mlb_integer_field(L, MLB_GA_GENOME, "length", 1, MLB_GA_MOST_GENES, 1)};
    bool has_alphabet = lua_getfield(L, MLB_GA_GENOME, "alphabet") == LUA_TTABLE;
    int alphabet = lua_gettop(L);
    if (genome.kind == ML_GENOME_PROGRAMS) {
        genome.grammar = mlb_ga_grammar(L);
        genome.length = (genome.grammar->most_nodes + 1) * sizeof(ml_node) / sizeof(ml_gene);
        mlb_push_library(L, "moonlab.ga.programs", "prototype");
        lua_pushvalue(L, MLB_GA_GENOME);
        lua_call(L, 1, 1);
        return (mlb_genome){L, genome, {ML_GENE_PROGRAM, genome.length}, lua_gettop(L)};
    }
    if (genome.kind == ML_GENOME_INTEGERS || genome.kind == ML_GENOME_REALS) {
        genome.low = read_bounds(L, &genome, "low");
        genome.high = read_bounds(L, &genome, "high");
    } else {
        int64_t most = genome.kind == ML_GENOME_BITS ? 1 : (int64_t)genome.length;
        if (genome.kind == ML_GENOME_SYMBOLS)
            most = has_alphabet ? (int64_t)lua_rawlen(L, alphabet) - 1 : -1;
        genome.low = same_bound(L, genome.length, genome.kind == ML_GENOME_PERMUTATION);
        genome.high = same_bound(L, genome.length, most);
    }
    mlb_genome self = {L, genome, {ml_genome_type(&genome), genome.length}, alphabet};
    self.seen = mlb_scratch(L, genome.length + 1, sizeof(bool));
    check_bounds(&self);
    return self;
}

void mlb_genome_push(const mlb_genome *self, const void *genes)
{
    mlb_push_genes(self->L, &self->shape, self->alphabet, genes);
}

void *mlb_genome_unpack(const mlb_genome *self, const char *packed, void *genes)
{
    const ml_genome *genome = &self->genome;
    memcpy(genes, packed, ml_genome_size(genome));
    if (genome->grammar && !ml_program_fits(genome->grammar, genes, ml_program_bytes(genes)))
        mlb_error(self->L, "these bytes are no program");
    return genes;
}

static int64_t find_symbol(const mlb_genome *self)
{
    for (int64_t symbol = 0; symbol <= self->shape.most; symbol++) {
        lua_rawgeti(self->L, self->alphabet, symbol + 1);
        bool found = lua_rawequal(self->L, -1, -2);
        lua_pop(self->L, 1);
        if (found)
            return symbol;
    }
    return -1;
}

/* Reads the value on top of the stack. Gives NULL, or else what is wrong with it. */
static const char *read_gene(const mlb_genome *self, size_t place, ml_gene *gene)
{
    lua_State *L = self->L;
    ml_genome_kind kind = self->genome.kind;
    ml_gene low = self->genome.low[place], high = self->genome.high[place];
    int fits = lua_type(L, -1) == LUA_TNUMBER;
    if (kind == ML_GENOME_SYMBOLS) {
        gene->integer = find_symbol(self);
        return gene->integer < 0 ? "the alphabet has no such symbol" : NULL;
    }
    if (kind == ML_GENOME_REALS) {
        gene->real = lua_tonumber(L, -1);
        if (fits && gene->real >= low.real && gene->real <= high.real)
            return NULL;
        return lua_pushfstring(L, "it must be a number from %f to %f", low.real, high.real);
    }
    gene->integer = fits ? lua_tointegerx(L, -1, &fits) : 0;
    if (!fits || gene->integer < low.integer || gene->integer > high.integer)
        return lua_pushfstring(L, "it must be a whole number from %I to %I",
                               (lua_Integer)low.integer, (lua_Integer)high.integer);
    if (kind == ML_GENOME_PERMUTATION) {
        if (self->seen[gene->integer])
            return "a permutation holds each number once";
        self->seen[gene->integer] = true;
    }
    return NULL;
}

void mlb_genome_read(const mlb_genome *self, int list, const char *name, int culprit, void *genes)
{
    lua_State *L = self->L;
    size_t length = self->genome.length;
    list = lua_absindex(L, list);
    culprit = culprit ? culprit : MLB_GA_SETTINGS; /* no function: the caller is blamed */
    const ml_grammar *grammar = self->genome.grammar;
    if (grammar && !mlb_ga_read_program(L, list, grammar, genes))
        mlb_error_in(L, culprit,
                     "%s must be a program of this genome, with at most %zu nodes, got %s.", name,
                     grammar->most_nodes, mlb_show(L, list));
    if (grammar)
        return;
    if (!lua_istable(L, list) || lua_rawlen(L, list) != length)
        mlb_error_in(L, culprit, "%s must be a list of %zu gene%s, got %s.", name, length,
                     length == 1 ? "" : "s", mlb_show(L, list));
    memset(self->seen, 0, length + 1);
    for (size_t i = 0; i < length; i++) {
        ml_gene gene;
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        int value = lua_gettop(L);
        const char *fault = read_gene(self, i, &gene);
        if (fault)
            mlb_error_in(L, culprit, "gene %zu of %s is %s, and %s.\n  genes: %s", i + 1, name,
                         mlb_show(L, value), fault, mlb_show(L, list));
        lua_pop(L, 1);
        if (self->genome.kind == ML_GENOME_BITS)
            ((uint8_t *)genes)[i] = (uint8_t)gene.integer;
        else
            ((ml_gene *)genes)[i] = gene;
    }
}

/* The operator that the field names, or -1 when it is the user's own function. */
static int operator_field(lua_State *L, int settings, const char *name, const char *const *choices)
{
    bool is_own = lua_getfield(L, settings, name) == LUA_TFUNCTION;
    lua_pop(L, 1);
    return is_own ? -1 : mlb_choice_field(L, settings, name, choices, 0);
}

ml_selection mlb_ga_selection(lua_State *L, int settings)
{
    static const char *const names[] = {"tournament", "roulette", "rank", "sus", NULL};
    int kind = operator_field(L, settings, "selection", names);
    return (ml_selection){ML_MAX(kind, 0), (size_t)mlb_integer_field(L, settings, "tournament", 1,
                                                                     MLB_GA_MOST_MEMBERS, 1)};
}

ml_crossover mlb_ga_crossover(const mlb_genome *self)
{
    static const char *const names[] = {
        "one_point", "two_point", "uniform", "blend",      "arithmetic",       "line",    "mixed",
        "order",     "pmx",       "edge",    "inver_over", "simulated_binary", "subtree", NULL};
    int kind = operator_field(self->L, MLB_GA_SETTINGS, "crossover", names);
    if (kind >= 0 && !ml_crossover_suits(kind, self->genome.kind))
        mlb_error(self->L, "the crossover %s does not suit this genome", names[kind]);
    return ML_MAX(kind, 0);
}

ml_mutation mlb_ga_mutation(const mlb_genome *self)
{
    static const char *const names[] = {"flip",      "reset",     "creep",      "gaussian", "swap",
                                        "inversion", "insertion", "polynomial", "subtree",  "point",
                                        "hoist",     "mixed",     NULL};
    lua_State *L = self->L;
    int kind = operator_field(L, MLB_GA_SETTINGS, "mutation", names);
    if (kind >= 0 && !ml_mutation_suits(kind, self->genome.kind))
        mlb_error(L, "the mutation %s does not suit this genome", names[kind]);
    return (ml_mutation){ML_MAX(kind, 0),
                         mlb_number_field(L, MLB_GA_SETTINGS, "mutation_rate", 0, 1, 0),
                         mlb_number_field(L, MLB_GA_SETTINGS, "sigma", 0, 1, 0)};
}
