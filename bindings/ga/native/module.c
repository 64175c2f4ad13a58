/* moonlab.native.ga: the table of its functions, and each operator on its own. */
#include "ga/cmaes.h"
#include "ga/native/ga.h"
#include "ga/program.h"

enum { FIRST = MLB_GA_SETTINGS + 1, SECOND, FITNESSES = 1 };

static ml_random seeded(lua_State *L)
{
    return ml_random_seeded(mlb_seed(L, MLB_GA_SETTINGS), 0);
}

static void *new_genes(const mlb_genome *genome)
{
    return mlb_scratch(genome->L, 1, ml_genome_size(&genome->genome));
}

static void *read_genes(const mlb_genome *genome, int list, const char *name)
{
    void *genes = new_genes(genome);
    mlb_genome_read(genome, list, name, 0, genes);
    return genes;
}

static void push_integers(lua_State *L, const int64_t *items, size_t count)
{
    mlb_push_genes(L, &(mlb_genes){ML_GENE_INTEGER, count}, 0, items);
}

/* check(genome, {}) raises when its bounds are at fault. */
static int check(lua_State *L)
{
    mlb_genome_open(L);
    return 0;
}

/* draw(genome, settings) gives random genes. */
static int draw(lua_State *L)
{
    mlb_genome genome = mlb_genome_open(L);
    ml_random random = seeded(L);
    void *genes = new_genes(&genome);
    ml_genome_draw(&genome.genome, &random, genes);
    mlb_genome_push(&genome, genes);
    return 1;
}

/* unpack(genome, {}, packed) gives a list of candidates. */
static int unpack(lua_State *L)
{
    size_t bytes;
    const char *packed = luaL_checklstring(L, FIRST, &bytes);
    mlb_genome genome = mlb_genome_open(L);
    size_t size = ml_genome_size(&genome.genome);
    void *genes = new_genes(&genome);
    lua_newtable(L);
    for (size_t i = 0; i < bytes / size; i++) {
        mlb_genome_push(&genome, mlb_genome_unpack(&genome, packed + i * size, genes));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static ml_cuts given_cuts(lua_State *L, size_t wanted, size_t length)
{
    ml_cuts cuts = {.count = lua_rawlen(L, -1)};
    if (cuts.count != wanted)
        mlb_error(L, "ga.cross: this crossover makes %zu cut%s, and cuts lists %zu.", wanted,
                  wanted == 1 ? "" : "s", cuts.count);
    for (size_t i = 0; i < wanted; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        cuts.at[i] = lua_tointeger(L, -1);
        lua_pop(L, 1);
        if (cuts.at[i] < (i ? cuts.at[0] : 0) || cuts.at[i] > (int64_t)length)
            mlb_error(L, "ga.cross: cuts must ascend, from 0 to %zu, got %s.", length,
                      mlb_show(L, -1));
    }
    return cuts;
}

/* cross(genome, settings, first, second) gives two children and the cuts. */
static int cross(lua_State *L)
{
    lua_settop(L, SECOND);
    mlb_genome genome = mlb_genome_open(L);
    size_t length = genome.genome.length;
    ml_crossover crossover = mlb_ga_crossover(&genome);
    ml_random random = seeded(L);
    const void *parents[2] = {read_genes(&genome, FIRST, "the first parent")};
    parents[1] = read_genes(&genome, SECOND, "the second parent");
    void *children[] = {new_genes(&genome), new_genes(&genome)};
    ml_cuts cuts = lua_getfield(L, MLB_GA_SETTINGS, "cuts") == LUA_TTABLE
                       ? given_cuts(L, ml_crossover_cut_count(crossover), length)
                       : ml_crossover_draw_cuts(crossover, length, &random);
    ml_cross(crossover, &genome.genome, cuts, parents, children, 2,
             mlb_scratch(L, ml_genome_room(&genome.genome), sizeof(int64_t)), &random);
    mlb_genome_push(&genome, children[0]);
    mlb_genome_push(&genome, children[1]);
    push_integers(L, cuts.at, cuts.count);
    return 3;
}

/* mutate(genome, settings, genes) gives the new genes and the places that were chosen. */
static int mutate(lua_State *L)
{
    lua_settop(L, FIRST);
    mlb_genome genome = mlb_genome_open(L);
    lua_Integer length = (lua_Integer)genome.genome.length;
    ml_mutation mutation = mlb_ga_mutation(&genome);
    ml_random random = seeded(L);
    void *genes = read_genes(&genome, FIRST, "the candidate");
    int64_t *places = mlb_scratch(L, (size_t)length, sizeof *places);
    size_t count = 1;
    places[0] = mlb_integer_field(L, MLB_GA_SETTINGS, "place", 1,
                                  (lua_Integer)ml_genome_places(&genome.genome, genes), 0);
    if (places[0])
        ml_mutate_at(&mutation, &genome.genome, genes, (size_t)places[0] - 1, &random);
    else
        count = ml_mutate(&mutation, &genome.genome, genes, places, &random);
    mlb_genome_push(&genome, genes);
    push_integers(L, places, count);
    return 2;
}

typedef struct {
    ml_selection selection;
    size_t count;
    double *scores, *shares;
    ml_ranked *room;
} contest;

static contest open_contest(lua_State *L)
{
    luaL_checktype(L, FITNESSES, LUA_TTABLE);
    bool minimize = mlb_boolean_field(L, MLB_GA_SETTINGS, "minimize", false);
    contest self = {mlb_ga_selection(L, MLB_GA_SETTINGS), lua_rawlen(L, FITNESSES)};
    luaL_argcheck(L, self.count >= 1 && self.count <= MLB_GA_MOST_MEMBERS, FITNESSES,
                  "too few or too many members");
    self.scores = mlb_scratch(L, self.count, sizeof *self.scores);
    self.shares = mlb_scratch(L, self.count, sizeof *self.shares);
    self.room = mlb_scratch(L, self.count, sizeof *self.room);
    for (size_t i = 0; i < self.count; i++) {
        lua_rawgeti(L, FITNESSES, (lua_Integer)i + 1);
        self.scores[i] = minimize ? -lua_tonumber(L, -1) : lua_tonumber(L, -1);
        luaL_argcheck(L, !isnan(self.scores[i]), FITNESSES, "a fitness is NaN");
        lua_pop(L, 1);
    }
    return self;
}

/* shares(fitnesses, settings) gives each member's chance. */
static int shares(lua_State *L)
{
    contest self = open_contest(L);
    ml_selection_shares(&self.selection, self.scores, self.count, self.room, self.shares);
    mlb_push_genes(L, &(mlb_genes){ML_GENE_REAL, self.count}, 0, self.shares);
    return 1;
}

/* select(fitnesses, settings) gives the numbers of `count` members. */
static int select_members(lua_State *L)
{
    contest self = open_contest(L);
    lua_Integer wanted = mlb_integer_field(L, MLB_GA_SETTINGS, "count", 0, MLB_GA_MOST_MEMBERS, 1);
    uint32_t *chosen = mlb_scratch(L, (size_t)wanted, sizeof *chosen);
    ml_random random = seeded(L);
    ml_select(&self.selection, self.scores, self.count, self.room, self.shares, &random, chosen,
              (size_t)wanted);
    lua_createtable(L, (int)wanted, 0);
    for (lua_Integer i = 0; i < wanted; i++) {
        lua_pushinteger(L, chosen[i] + 1);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static void push_limits(lua_State *L)
{
    lua_newtable(L);
    mlb_set_integer(L, "genes", MLB_GA_MOST_GENES);
    mlb_set_integer(L, "members", MLB_GA_MOST_MEMBERS);
    mlb_set_integer(L, "ranked_members", ML_MOST_RANKED_MEMBERS);
    mlb_set_integer(L, "cmaes_genes", ML_CMAES_MOST_GENES);
    mlb_set_integer(L, "objectives", ML_MOST_OBJECTIVES);
    mlb_set_integer(L, "nodes", ML_MOST_NODES);
    mlb_set_integer(L, "inputs", ML_MOST_INPUTS);
    mlb_set_integer(L, "constants", ML_MOST_CONSTANTS);
}

MLB_MODULE(ga)
{
    static const luaL_Reg functions[] = {
        {"evolve", mlb_ga_evolve},
        {"climb", mlb_ga_climb},
        {"anneal", mlb_ga_anneal},
        {"serve", mlb_ga_serve},
        {"check", check},
        {"draw", draw},
        {"unpack", unpack},
        {"cross", cross},
        {"mutate", mutate},
        {"shares", shares},
        {"select", select_members},
        {"differential", mlb_ga_differential},
        {"cmaes", mlb_ga_cmaes},
        {"mimic", mlb_ga_mimic},
        {"pareto", mlb_ga_pareto},
        {"call_program", mlb_ga_call_program},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    mlb_ga_push_node_kinds(L);
    lua_setfield(L, -2, "node_kinds");
    push_limits(L);
    lua_setfield(L, -2, "most");
    return 1;
}
