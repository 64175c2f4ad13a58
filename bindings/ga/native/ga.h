/* What the files of moonlab.native.ga share. Every function takes a genome, as ga.bits and its kin
 * make it, and then a table of settings. */
#ifndef MLB_GA_H
#define MLB_GA_H
#include "ga/crossover.h"
#include "ga/progress.h"
#include "ga/selection.h"
#include "rules/native/genes.h"
#include "support/native/tracer.h"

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
/* Copies one packed candidate, and raises if it cannot be one. */
void *mlb_genome_unpack(const mlb_genome *genome, const char *packed, void *genes);
ml_selection mlb_ga_selection(lua_State *L, int settings);
ml_crossover mlb_ga_crossover(const mlb_genome *genome);
ml_mutation mlb_ga_mutation(const mlb_genome *genome);

/* programs.c */

/* Pushes the genome's grammar, which must stay on the stack. */
const ml_grammar *mlb_ga_grammar(lua_State *L);
/* Whether the value at `index` is a program that fits the grammar. */
bool mlb_ga_read_program(lua_State *L, int index, const ml_grammar *grammar, void *genes);
int mlb_ga_call_program(lua_State *L);
/* Pushes { name, arity } for each ml_node_kind. */
void mlb_ga_push_node_kinds(lua_State *L);

/* calls.c: all calls from the engines into Lua. */

typedef struct mlb_ga_ahead mlb_ga_ahead;

typedef struct {
    bool has_objectives;    /* the fitness gives a list; set it before opening */
    size_t objective_count; /* the length of that, once it is known */
    mlb_genome genome;
    mlb_provider *provider;
    ml_fitness fitness; /* the provider's, with math.random seeded for each evaluation */
    const ml_fitness *provided;
    mlb_provider *operators; /* NULL when the script has none that could be compiled */
    mlb_provider *turn;      /* which of the two made the last call; NULL for other Lua */
    bool has_written;        /* it may have changed the script's data in this turn */
    void *mutant;
    mlb_ga_ahead *ahead;
    ml_random *random; /* the program's */
    uint64_t seed, evaluations, calls;
    bool minimize[ML_MOST_OBJECTIVES];
    int reseed, select, cross, mutate, observe, spread; /* on the stack; 0 when absent */
} mlb_ga_calls;

/* How many numbers the fitness writes for one candidate. */
static inline size_t mlb_ga_width(const mlb_ga_calls *calls)
{
    return calls->has_objectives ? 1 + ML_MOST_OBJECTIVES : 1;
}

/* Start from zeroes. Pushes working values that must stay on the stack. `calls` must not move
 * afterwards. */
void mlb_ga_calls_open(mlb_ga_calls *calls, lua_State *L);
ml_ga_hooks mlb_ga_hooks(mlb_ga_calls *calls);
void mlb_ga_push_record(lua_State *L, const ml_ga_record *record);

void mlb_ga_pass_turn(mlb_ga_calls *calls, mlb_provider *next);

/* Comes before each call. The fitness and the operators may each work on a copy of the script's
 * data, so the one that ran last writes it back, and the others look again at what has changed. */
static inline void mlb_ga_take_turn(mlb_ga_calls *calls, mlb_provider *next)
{
    if (calls->turn != next)
        mlb_ga_pass_turn(calls, next);
}

/* Seeds math.random for the next call of an operator or the callback. */
void mlb_ga_seed_call(mlb_ga_calls *calls);
/* As lua_call, for those. */
void mlb_ga_call(mlb_ga_calls *calls, int arguments, int results);

/* operators.c: the script's own. */

/* Pushes working values that must stay on the stack. */
void mlb_ga_open_operators(mlb_ga_calls *calls, lua_State *L);
/* These three are for ml_ga_hooks. */
ml_status mlb_ga_select(void *calls, const double *scores, size_t count, uint32_t *chosen,
                        size_t wanted);
ml_status mlb_ga_cross(void *calls, const void *const parents[2], void *const children[2]);
ml_status mlb_ga_mutate(void *calls, void *genes);
/* Gives the result on top of the stack their `why`, unless it has the fitness's. */
void mlb_ga_report_operators(mlb_ga_calls *calls, lua_State *L);

/* ahead.c: the fitness on threads and workers. */

/* Pushes a scoped owner. */
mlb_ga_ahead *mlb_ga_push_ahead(lua_State *L);
/* These two are for ml_ga_hooks. */
bool mlb_ga_looks_ahead(void *calls, size_t count);
size_t mlb_ga_score_ahead(void *calls, const void *genes, size_t count);
/* Gives the next value that was scored ahead, or else asks the provider. */
ml_status mlb_ga_evaluate(mlb_ga_calls *calls, const void *genes, double *out);

/* run.c: what all runs share. */

typedef struct {
    mlb_ga_calls calls;
    mlb_tracer tracer;
    ml_ga_task task;
    uint64_t generations; /* the most, for the progress bar */
    const struct mlb_ga_engine *engine;
} mlb_ga_run;

typedef struct mlb_ga_engine {
    void *self;
    const ml_ga_progress *progress;
    ml_status (*step)(void *self, size_t budget);
    ml_status (*stop)(void *self);
} mlb_ga_engine;

/* A setting that counts, and a number that is NaN when it is left out. */
uint64_t mlb_ga_count_field(lua_State *L, const char *name, lua_Integer least,
                            lua_Integer otherwise);
double mlb_ga_number_field(lua_State *L, const char *name, double least, double most);
/* Pushes working values that must stay on the stack. `run` must not move afterwards. */
void mlb_ga_open_run(mlb_ga_run *run, lua_State *L);
/* Runs to the end, and pushes the result. */
void mlb_ga_finish_run(mlb_ga_run *run, lua_State *L, const char *name,
                       const mlb_ga_engine *engine);

/* local_search.c */
int mlb_ga_climb(lua_State *L);
int mlb_ga_anneal(lua_State *L);

/* worker.c */
int mlb_ga_serve(lua_State *L);

/* methods.c */
int mlb_ga_evolve(lua_State *L);
int mlb_ga_differential(lua_State *L);
int mlb_ga_cmaes(lua_State *L);
int mlb_ga_mimic(lua_State *L);
int mlb_ga_pareto(lua_State *L);

#endif
