/* The genetic algorithm. */
#ifndef ML_EVOLVE_H
#define ML_EVOLVE_H
#include "ga/breeding.h"
#include "ga/selection.h"

typedef enum {
    ML_REPLACE_ALL,    /* the children and the elite are the next generation */
    ML_REPLACE_PARENT, /* each member has one child, which takes its place unless it is worse */
} ml_replacement;

typedef struct {
    ml_generation_settings generations;
    ml_breeding breeding;
    ml_selection selection;
    ml_replacement replacement;
    size_t elite;     /* less than the population */
    double parsimony; /* for programs: the chance that the smaller of two parents is taken */
} ml_evolve_settings;

/* Start from zeroes, and run it with ml_generations_step. */
typedef struct {
    ml_generations run;
    ml_evolve_settings settings;
    uint32_t *parents, *rivals;
    ml_ranked *ranked;
    double *shares;
} ml_evolution;

/* The operators must suit the genome. */
ml_status ml_evolution_open(ml_evolution *evolution, const ml_ga_task *task,
                            const ml_evolve_settings *settings, ml_alloc *alloc);

#endif
