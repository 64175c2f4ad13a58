/* The methods that have a population. Each takes a genome and settings, and gives the result. All
 * but NSGA-II then give the last population's packed genes and scores. */
#include "ga/cmaes.h"
#include "ga/differential.h"
#include "ga/evolve.h"
#include "ga/mimic.h"
#include "ga/native/ga.h"
#include "ga/pareto.h"

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_generations_close(payload);
}

#define METHOD_TYPE(engine)                                                                        \
    {                                                                                              \
        "moonlab." #engine, sizeof(engine), 0, release, true                                       \
    }

static ml_generation_settings read_generations(lua_State *L, lua_Integer least_members,
                                               lua_Integer most_members)
{
    bool all = mlb_boolean_field(L, MLB_GA_SETTINGS, "account_for_all", false);
    return (ml_generation_settings){
        .population = (size_t)mlb_integer_field(L, MLB_GA_SETTINGS, "population", least_members,
                                                most_members, least_members),
        .generations = mlb_ga_count_field(L, "generations", 0, 0),
        .stall = mlb_ga_count_field(L, "stall", 1, 0),
        .account = all ? ML_EVERY_GENERATION : mlb_ga_count_field(L, "account", 0, 0),
    };
}

/* Also sets the task's mutation. */
static ml_breeding read_breeding(mlb_ga_run *run, lua_State *L)
{
    run->task.mutation = mlb_ga_mutation(&run->calls.genome);
    return (ml_breeding){mlb_ga_crossover(&run->calls.genome),
                         mlb_ga_number_field(L, "crossover_rate", 0, 1)};
}

static void refuse_programs(const mlb_ga_run *run, lua_State *L)
{
    luaL_argcheck(L, run->task.genome.kind != ML_GENOME_PROGRAMS, MLB_GA_GENOME,
                  "this method cannot make programs");
}

static ml_status step(void *engine, size_t budget)
{
    return ml_generations_step(engine, budget);
}

static ml_status stop(void *engine)
{
    return ml_generations_stop(engine);
}

static void finish(mlb_ga_run *run, lua_State *L, ml_generations *engine, const char *name)
{
    run->generations = engine->settings.generations;
    mlb_ga_finish_run(run, L, name, &(mlb_ga_engine){engine, &engine->progress, step, stop});
    mlb_set_integer(L, "generations", (lua_Integer)engine->progress.generation - 1);
}

static int with_population(lua_State *L, const ml_generations *engine)
{
    const ml_population *last = &engine->members;
    lua_pushlstring(L, (const char *)last->genes, last->count * engine->progress.size);
    lua_pushlstring(L, (const char *)last->scores, last->count * sizeof *last->scores);
    return 3;
}

int mlb_ga_evolve(lua_State *L)
{
    static const mlb_type type = METHOD_TYPE(ml_evolution);
    static const char *const replacements[] = {
        [ML_REPLACE_ALL] = "all", [ML_REPLACE_PARENT] = "parent", NULL};
    mlb_ga_run run = {0};
    mlb_ga_open_run(&run, L);
    ml_evolve_settings settings = {
        .generations = read_generations(L, 1, MLB_GA_MOST_MEMBERS),
        .breeding = read_breeding(&run, L),
        .selection = mlb_ga_selection(L, MLB_GA_SETTINGS),
        .replacement = mlb_choice_field(L, MLB_GA_SETTINGS, "replacement", replacements, 0),
        .parsimony = mlb_ga_number_field(L, "parsimony", 0, 1),
    };
    lua_Integer most_elite = (lua_Integer)settings.generations.population - 1;
    settings.elite = (size_t)mlb_integer_field(L, MLB_GA_SETTINGS, "elite", 0, most_elite, 0);
    ml_evolution *engine = mlb_new_scoped(L, &type);
    mlb_check(L, ml_evolution_open(engine, &run.task, &settings, mlb_alloc(L)));
    finish(&run, L, &engine->run, "ga.evolve");
    return with_population(L, &engine->run);
}

int mlb_ga_differential(lua_State *L)
{
    static const mlb_type type = METHOD_TYPE(ml_differential);
    static const char *const bases[] = {[ML_BASE_RANDOM] = "random",
                                        [ML_BASE_BEST] = "best",
                                        [ML_BASE_TOWARD_BEST] = "toward_best",
                                        NULL};
    mlb_ga_run run = {0};
    mlb_ga_open_run(&run, L);
    refuse_programs(&run, L);
    ml_differential_settings settings = {
        .generations = read_generations(L, ML_LEAST_FOR_DIFFERENCES, MLB_GA_MOST_MEMBERS),
        .base = mlb_choice_field(L, MLB_GA_SETTINGS, "base", bases, ML_BASE_RANDOM),
        .rates = {mlb_ga_number_field(L, "weight", 0, 2),
                  mlb_ga_number_field(L, "crossover_rate", 0, 1)},
    };
    ml_differential *engine = mlb_new_scoped(L, &type);
    mlb_check(L, ml_differential_open(engine, &run.task, &settings, mlb_alloc(L)));
    finish(&run, L, &engine->run, "ga.differential");
    return with_population(L, &engine->run);
}

int mlb_ga_cmaes(lua_State *L)
{
    static const mlb_type type = METHOD_TYPE(ml_cmaes);
    mlb_ga_run run = {0};
    mlb_ga_open_run(&run, L);
    refuse_programs(&run, L);
    luaL_argcheck(L, run.task.genome.length <= ML_CMAES_MOST_GENES, MLB_GA_GENOME,
                  "too many genes");
    ml_cmaes_settings settings = {
        .generations = read_generations(L, 4, ML_MOST_RANKED_MEMBERS),
        .sigma = mlb_number_field(L, MLB_GA_SETTINGS, "sigma", 1e-12, 1, 1),
        .restarts = mlb_ga_count_field(L, "restarts", 0, LUA_MAXINTEGER),
    };
    ml_cmaes *engine = mlb_new_scoped(L, &type);
    mlb_check(L, ml_cmaes_open(engine, &run.task, &settings, mlb_alloc(L)));
    finish(&run, L, &engine->run, "ga.cmaes");
    mlb_set_integer(L, "restarts", (lua_Integer)engine->restarts);
    return with_population(L, &engine->run);
}

int mlb_ga_mimic(lua_State *L)
{
    static const mlb_type type = METHOD_TYPE(ml_mimic);
    mlb_ga_run run = {0};
    mlb_ga_open_run(&run, L);
    refuse_programs(&run, L);
    ml_mimic_settings settings = {
        .generations = read_generations(L, 2, ML_MOST_RANKED_MEMBERS),
        .noise = mlb_ga_number_field(L, "noise", 0, 1),
    };
    lua_Integer population = (lua_Integer)settings.generations.population;
    settings.kept = (size_t)mlb_integer_field(L, MLB_GA_SETTINGS, "kept", 2, population, 2);
    ml_mimic *engine = mlb_new_scoped(L, &type);
    mlb_check(L, ml_mimic_open(engine, &run.task, &settings, mlb_alloc(L)));
    finish(&run, L, &engine->run, "ga.mimic");
    return with_population(L, &engine->run);
}

static void push_front(lua_State *L, const mlb_ga_run *run, const ml_pareto *engine)
{
    double fitness[ML_MOST_OBJECTIVES];
    size_t size = ml_pareto_front_size(engine);
    lua_createtable(L, (int)size, 0);
    for (size_t i = 0; i < size; i++) {
        lua_createtable(L, 0, 2);
        mlb_genome_push(&run->calls.genome, ml_genes_of(&engine->run, &engine->run.members, i));
        lua_setfield(L, -2, "genes");
        ml_pareto_fitness(engine, i, fitness);
        lua_createtable(L, (int)engine->objective_count, 0);
        for (size_t objective = 0; objective < engine->objective_count; objective++) {
            mlb_push_number(L, fitness[objective]);
            lua_rawseti(L, -2, (lua_Integer)objective + 1);
        }
        lua_setfield(L, -2, "fitness");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

int mlb_ga_pareto(lua_State *L)
{
    static const mlb_type type = METHOD_TYPE(ml_pareto);
    mlb_ga_run run = {.calls.has_objectives = true};
    mlb_ga_open_run(&run, L);
    ml_pareto_settings settings = {.generations = read_generations(L, 2, ML_MOST_RANKED_MEMBERS),
                                   .breeding = read_breeding(&run, L)};
    settings.breeding.forbids_copies = true;
    memcpy(settings.minimize, run.calls.minimize, sizeof settings.minimize);
    ml_pareto *engine = mlb_new_scoped(L, &type);
    mlb_check(L, ml_pareto_open(engine, &run.task, &settings, mlb_alloc(L)));
    finish(&run, L, &engine->run, "ga.pareto");
    push_front(L, &run, engine);
    lua_setfield(L, -2, "front");
    return 1;
}
