/* NSGA-II (Deb and others, 2002), for several objectives. One candidate dominates another when it
 * is nowhere worse and somewhere better. The first front holds those that nobody dominates, the
 * second those that only the first does, and so on. Parents and children compete together: by
 * front, and within a front by how far they are from their neighbours. */
#ifndef ML_GA_PARETO_H
#define ML_GA_PARETO_H
#include "ga/breeding.h"
#include "ga/selection.h"

typedef struct {
    ml_generation_settings generations;
    ml_breeding breeding;
    bool minimize[ML_MOST_OBJECTIVES];
} ml_pareto_settings;

/* How one member or child stands among all. */
typedef struct {
    const double *scores;   /* one for each objective, where more is better */
    size_t objective_count; /* here for qsort, which passes nothing else */
    uint32_t place;         /* children come after the members */
    uint32_t front;         /* from 0 */
    uint32_t previous;      /* in the same front, while they are sorted */
    double crowding;        /* the room around it; negative for a twin of another */
} ml_standing;

/* Start from zeroes, and run it with ml_generations_step. The fitness gives a list, always of one
 * length. Callers read the next three fields. */
typedef struct {
    ml_generations run;
    size_t objective_count;
    double *objectives;     /* for each member, and then each child, its scores */
    ml_standing *standings; /* between generations: of each member, the best first */

    ml_pareto_settings settings;
    double *spare_objectives;
    uint32_t *last_in_front;
    size_t contestants, sorted, front_count;
    ml_ranked *ranked;
} ml_pareto;

ml_status ml_pareto_open(ml_pareto *self, const ml_ga_task *task,
                         const ml_pareto_settings *settings, ml_alloc *alloc);

/* The members of the first front, which come first. */
size_t ml_pareto_front_size(const ml_pareto *self);

/* Writes a member's objectives in the fitness function's own terms. */
void ml_pareto_fitness(const ml_pareto *self, size_t member, double *out);

#endif
