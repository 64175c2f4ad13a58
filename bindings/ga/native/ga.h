/* What the files of moonlab.native.ga share. Every function takes a genome, as ga.bits and its kin
 * make it, and then a table of settings. */
#ifndef MLB_GA_H
#define MLB_GA_H
#include "ga/evolve.h"
#include "rules/native/genes.h"

enum { MLB_GA_GENOME = 1, MLB_GA_SETTINGS };
enum { MLB_GA_MOST_GENES = 10000000, MLB_GA_MOST_MEMBERS = 10000000 };

/* values.c: genomes, genes and operators from Lua. */

typedef struct {
    lua_State *L;
    ml_genome genome;
    mlb_genes shape;
    int alphabet; /* on the stack */
    bool *seen;   /* scratch for checking a permutation */
} mlb_genome;

/* Checks the first two arguments, and pushes working values that must stay on the stack. */
mlb_genome mlb_genome_open(lua_State *L);
void mlb_genome_push(const mlb_genome *genome, const void *genes);
/* Reads the list at `list`, or raises about `name`, blaming the function at `culprit` if not 0. */
void mlb_genome_read(const mlb_genome *genome, int list, const char *name, int culprit,
                     void *genes);
ml_selection mlb_ga_selection(lua_State *L, int settings);
ml_crossover mlb_ga_crossover(const mlb_genome *genome);
ml_mutation mlb_ga_mutation(const mlb_genome *genome);

/* calls.c: all calls from the engines into Lua. */

typedef struct {
    mlb_genome genome;
    mlb_provider *provider;
    ml_fitness fitness; /* the provider's, with math.random seeded for each evaluation */
    const ml_fitness *provided;
    ml_random *random; /* the program's */
    uint64_t seed, evaluations, calls;
    bool minimize;
    int reseed, select, cross, mutate, observe, spread; /* on the stack; 0 when absent */
} mlb_ga_calls;

/* Pushes working values that must stay on the stack. `calls` must not move afterwards. */
void mlb_ga_calls_open(mlb_ga_calls *calls, lua_State *L);
ml_ga_hooks mlb_ga_hooks(mlb_ga_calls *calls);
void mlb_ga_push_record(lua_State *L, const ml_ga_record *record);

/* run.c */
int mlb_ga_evolve(lua_State *L);
int mlb_ga_climb(lua_State *L);
int mlb_ga_anneal(lua_State *L);
int mlb_ga_serve(lua_State *L);

#endif
