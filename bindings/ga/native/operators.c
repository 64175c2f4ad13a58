/* The script's own selection, crossover and mutation: compiled where they can be, and else in Lua.
 * Whatever Lua's side would report as a fault makes a compiled call fail, to be reported there. */
#include <string.h>

#include "compiler/native/compiled.h"
#include "ga/native/ga.h"

#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered" /* a failed call reads only what it has not changed   \
                                              */
#endif

/* The work of one call, which either side can do. */
typedef struct {
    const double *scores;
    size_t count, wanted;
    uint32_t *chosen;
    const void *parents[2];
    void *const *children;
    size_t made; /* of the `wanted` children */
} request;

static double fitness_of(const mlb_ga_calls *self, double score)
{
    return self->minimize[0] ? -score : score;
}

static void select_in_lua(mlb_ga_calls *self, request *asked)
{
    lua_State *L = self->genome.L;
    lua_createtable(L, (int)asked->count, 0);
    for (size_t i = 0; i < asked->count; i++) {
        mlb_push_number(L, fitness_of(self, asked->scores[i]));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    for (size_t i = 0; i < asked->wanted; i++) {
        lua_pushvalue(L, self->select);
        lua_pushvalue(L, -2);
        lua_pushboolean(L, self->minimize[0]);
        mlb_ga_call(self, 2, 1);
        lua_Integer member = lua_type(L, -1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
        if (member < 1 || (size_t)member > asked->count)
            mlb_error_in(L, self->select,
                         "selection(fitnesses) returned %s, and it must return the number of one "
                         "member, from 1 to %zu.",
                         mlb_show(L, -1), asked->count);
        asked->chosen[i] = (uint32_t)(member - 1);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static void cross_in_lua(mlb_ga_calls *self, request *asked)
{
    static const char name[] = "a child from crossover(first, second)";
    lua_State *L = self->genome.L;
    lua_pushvalue(L, self->cross);
    mlb_genome_push(&self->genome, asked->parents[0]);
    mlb_genome_push(&self->genome, asked->parents[1]);
    mlb_ga_call(self, 2, 2);
    asked->made = lua_isnil(L, -1) ? 1 : asked->wanted;
    for (size_t i = 0; i < asked->made; i++)
        mlb_genome_read(&self->genome, (int)i - 2, name, self->cross, asked->children[i]);
    lua_pop(L, 2);
}

static void mutate_in_lua(mlb_ga_calls *self, request *asked)
{
    lua_State *L = self->genome.L;
    mlb_genome_push(&self->genome, asked->parents[0]);
    lua_pushvalue(L, self->mutate);
    lua_pushvalue(L, -2);
    lua_getfield(L, MLB_GA_SETTINGS, "mutation_rate");
    mlb_ga_call(self, 2, 1);
    mlb_genome_read(&self->genome, lua_isnil(L, -1) ? -2 : -1, "the result of mutation(genes)",
                    self->mutate, asked->children[0]);
    lua_pop(L, 2);
}

static inline void expect(rt_run *run, bool as_interpreted)
{
    if (RT_RARELY(!as_interpreted))
        mlb_fail(run, MLB_DECLINED, NULL);
}

static inline rt_int whole_number(rt_run *run, rt_value value)
{
    if (RT_LIKELY(value.tag == RT_INTEGER))
        return (rt_int)value.bits;
    expect(run, value.tag == RT_FLOAT && rt_is_whole(rt_as_float(value)));
    return (rt_int)rt_as_float(value);
}

static int64_t find_symbol(rt_run *run, const rt_table *alphabet, rt_value gene)
{
    const rt_slot *item = &mlb_shape_of(run, alphabet)->item;
    for (size_t symbol = 0; symbol < alphabet->count; symbol++)
        if (rt_equal(gene, rt_read(item, alphabet->items, symbol, 0)))
            return (int64_t)symbol;
    return -1;
}

/* Inlined for each of the usual ways to hold a type of gene, so that the loop asks about neither.
 */
static inline __attribute__((always_inline)) void read_items(mlb_compiled *compiled,
                                                             const mlb_genome *genome,
                                                             const rt_table *list, void *genes,
                                                             ml_gene_type type, rt_storage storage)
{
    rt_run *run = &compiled->machine.run;
    rt_slot item = mlb_shape_of(run, list)->item;
    item.storage = storage;
    const ml_gene *low = genome->genome.low, *high = genome->genome.high;
    const void *items = list->items;
    bool fits = true;
    for (size_t i = 0, length = list->count; i < length; i++) {
        rt_value value = rt_read(&item, items, i, 0);
        if (type == ML_GENE_REAL) {
            double real =
                value.tag == RT_FLOAT ? rt_as_float(value) : (double)whole_number(run, value);
            fits &= (real >= low[i].real) & (real <= high[i].real);
            ((double *)genes)[i] = real;
        } else if (type == ML_GENE_BIT) {
            /* A code is itself for 0 and 1, and for nothing else. */
            uint64_t bit = storage == RT_AS_CODE ? ((const uint8_t *)items)[i]
                                                 : (uint64_t)whole_number(run, value);
            fits &= bit <= 1;
            ((uint8_t *)genes)[i] = (uint8_t)bit;
        } else {
            int64_t gene = type == ML_GENE_SYMBOL
                               ? find_symbol(run, compiled->module.operators.alphabet, value)
                               : whole_number(run, value);
            fits &= (gene >= low[i].integer) & (gene <= high[i].integer);
            ((int64_t *)genes)[i] = gene;
        }
    }
    expect(run, fits);
}

static void read_genes(mlb_compiled *compiled, const mlb_genome *genome, rt_value value,
                       void *genes)
{
    rt_run *run = &compiled->machine.run;
    const rt_table *list = rt_as_table(value);
    size_t length = genome->genome.length;
    expect(run, value.tag == RT_TABLE && list->count == length && !list->gaps);
    ml_gene_type type = genome->shape.type;
    rt_storage storage = mlb_shape_of(run, list)->item.storage;
    if (type == ML_GENE_BIT && storage == RT_AS_CODE)
        read_items(compiled, genome, list, genes, ML_GENE_BIT, RT_AS_CODE);
    else if (type == ML_GENE_INTEGER && storage == RT_AS_WIDE)
        read_items(compiled, genome, list, genes, ML_GENE_INTEGER, RT_AS_WIDE);
    else if (type == ML_GENE_REAL && storage == RT_AS_FLOAT)
        read_items(compiled, genome, list, genes, ML_GENE_REAL, RT_AS_FLOAT);
    else
        read_items(compiled, genome, list, genes, type, storage);
    if (genome->genome.kind != ML_GENOME_PERMUTATION)
        return;
    memset(genome->seen, 0, length + 1);
    for (size_t i = 0; i < length; i++)
        genome->seen[((const int64_t *)genes)[i]] = true;
    expect(run, !memchr(genome->seen + 1, false, length));
}

/* All of a generation's choices are one call, since they share a list that they may change. */
static void select_compiled(mlb_ga_calls *self, mlb_compiled *compiled, request *asked)
{
    rt_run *run = &compiled->machine.run;
    const rt_operators *operators = &compiled->module.operators;
    rt_table *fitnesses = mlb_new_table(run, operators->fitnesses_shape, asked->count);
    for (size_t i = 0; i < asked->count; i++) {
        double fitness = fitness_of(self, asked->scores[i]);
        rt_write(&mlb_shape_of(run, fitnesses)->item, fitnesses->items, i,
                 rt_is_whole(fitness) ? rt_integer((rt_int)fitness) : rt_float(fitness));
    }
    fitnesses->count = (unsigned)asked->count;
    for (size_t i = 0; i < asked->wanted; i++) {
        mlb_ga_seed_call(self);
        rt_value given = operators->selection(run, mlb_table_value(fitnesses), RT_NO_VALUE);
        rt_int member = whole_number(run, given);
        expect(run, member >= 1 && (size_t)member <= asked->count);
        asked->chosen[i] = (uint32_t)(member - 1);
    }
}

static void cross_compiled(mlb_ga_calls *self, mlb_compiled *compiled, request *asked)
{
    rt_run *run = &compiled->machine.run;
    const rt_operators *operators = &compiled->module.operators;
    rt_value first = operators->list_genes(run, asked->parents[0]);
    rt_value second = operators->list_genes(run, asked->parents[1]);
    mlb_ga_seed_call(self);
    const rt_table *children = rt_as_table(operators->crossover(run, first, second));
    asked->made = children->count == 2 ? asked->wanted : 1;
    for (size_t i = 0; i < asked->made; i++)
        read_genes(compiled, &self->genome, mlb_look_up(run, children, rt_integer((rt_int)i + 1)),
                   asked->children[i]);
}

static void mutate_compiled(mlb_ga_calls *self, mlb_compiled *compiled, request *asked)
{
    rt_run *run = &compiled->machine.run;
    const rt_operators *operators = &compiled->module.operators;
    rt_value genes = operators->list_genes(run, asked->parents[0]);
    mlb_ga_seed_call(self);
    read_genes(compiled, &self->genome, operators->mutation(run, genes, RT_NO_VALUE),
               asked->children[0]);
}

typedef struct {
    void (*compiled)(mlb_ga_calls *, mlb_compiled *, request *);
    void (*in_lua)(mlb_ga_calls *, request *);
} sides;

/* Gives false when the call has failed, and has left no trace. */
static bool try_compiled(mlb_ga_calls *self, mlb_compiled *compiled, sides work, request *asked)
{
    const ml_random kept = *self->random;
    const uint64_t calls = self->calls;
    MLB_ON_FAILURE(&compiled->machine) {
        mlb_check(self->genome.L, compiled->recover(compiled));
        *self->random = kept;
        self->calls = calls;
        return false;
    }
    compiled->machine.run.top = compiled->machine.run.fresh = compiled->start;
    mlb_begin_call(&compiled->machine);
    work.compiled(self, compiled, asked);
    mlb_count_call(compiled);
    *self->random = kept;
    return true;
}

static ml_status carry_out(mlb_ga_calls *self, sides work, request *asked)
{
    mlb_ga_take_turn(self, self->operators);
    for (mlb_compiled *compiled;
         self->operators && (compiled = mlb_provider_turn(self->operators));) {
        if (try_compiled(self, compiled, work, asked)) {
            self->has_written |= mlb_provider_writes(self->operators);
            return ML_OK;
        }
    }
    work.in_lua(self, asked);
    return ML_OK;
}

ml_status mlb_ga_select(void *calls, const double *scores, size_t count, uint32_t *chosen,
                        size_t wanted)
{
    request asked = {.scores = scores, .count = count, .chosen = chosen, .wanted = wanted};
    return carry_out(calls, (sides){select_compiled, select_in_lua}, &asked);
}

/* A function that makes one child is called again, with the parents the other way round. */
ml_status mlb_ga_cross(void *calls, const void *const parents[2], void *const children[2])
{
    for (size_t made = 0; made < 2;) {
        request asked = {.parents = {parents[made], parents[1 - made]},
                         .children = children + made,
                         .wanted = 2 - made};
        ML_TRY(carry_out(calls, (sides){cross_compiled, cross_in_lua}, &asked));
        made += asked.made;
    }
    return ML_OK;
}

/* The genes stay as they are until the call has succeeded. */
ml_status mlb_ga_mutate(void *calls, void *genes)
{
    mlb_ga_calls *self = calls;
    request asked = {.parents = {genes}, .children = &self->mutant};
    ML_TRY(carry_out(self, (sides){mutate_compiled, mutate_in_lua}, &asked));
    ml_genome_copy(&self->genome.genome, genes, self->mutant);
    return ML_OK;
}

static void copy_function(lua_State *L, int function, const char *name)
{
    if (!function)
        return;
    lua_pushvalue(L, function);
    lua_setfield(L, -2, name);
}

void mlb_ga_open_operators(mlb_ga_calls *self, lua_State *L)
{
    if (self->mutate)
        self->mutant = mlb_scratch(L, 1, ml_genome_size(&self->genome.genome));
    if (!(self->select || self->cross || self->mutate) || self->genome.genome.grammar)
        return;
    lua_newtable(L);
    copy_function(L, self->select, "selection");
    copy_function(L, self->cross, "crossover");
    copy_function(L, self->mutate, "mutation");
    lua_pushvalue(L, self->genome.alphabet);
    lua_setfield(L, -2, "alphabet");
    lua_getfield(L, MLB_GA_SETTINGS, "mutation_rate");
    lua_setfield(L, -2, "mutation_rate");
    mlb_set_boolean(L, "minimize", self->minimize[0]);
    self->operators = mlb_provider_for_operators(L, -1, MLB_GA_SETTINGS, self->genome.shape);
    mlb_close_later(L);
    mlb_provider_allow_changes(self->operators);
    mlb_provider_enter(L, -1);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
}

void mlb_ga_report_operators(mlb_ga_calls *self, lua_State *L)
{
    if (!self->operators)
        return;
    int result = lua_gettop(L);
    lua_newtable(L);
    mlb_provider_report(self->operators);
    if (lua_getfield(L, -1, "why") == LUA_TSTRING && lua_getfield(L, result, "why") == LUA_TNIL) {
        lua_pushfstring(L, "the operators were interpreted: %s", lua_tostring(L, -2));
        lua_setfield(L, result, "why");
    }
    lua_settop(L, result);
}
