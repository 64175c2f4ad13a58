/* MIMIC (De Bonet, Isbell and Viola, 1997). It keeps the best candidates, learns how their genes
 * depend on each other, and draws the next generation from that. Each gene depends on one other,
 * along the tree that holds the most mutual information (Chow and Liu, 1968). */
#ifndef ML_GA_MIMIC_H
#define ML_GA_MIMIC_H
#include "ga/generations.h"
#include "ga/selection.h"

typedef struct {
    ml_generation_settings generations;
    size_t kept;  /* from 2 to the population */
    double noise; /* the chance that a gene is drawn at random, and not from the tree */
} ml_mimic_settings;

/* What is known of one gene among the members. */
typedef struct {
    size_t parent;      /* the gene that it depends on; for the root, itself */
    double information; /* that it shares with that gene */
    bool is_linked;
    double mean, deviation, correlation; /* for reals; the last is with the parent */
    double drift;                        /* where their mean is heading */
    size_t level_count;                  /* for the rest: its different values */
    double entropy;
    uint32_t donor; /* the member whose value the child under way has taken */
} ml_mimic_gene;

/* Start from zeroes, and run it with ml_generations_step. */
typedef struct {
    ml_generations run;
    ml_mimic_settings settings;
    ml_mimic_gene *genes;
    size_t *order, linked; /* the genes, each after its parent */
    /* These are length x kept. For reals, each member's deviations from the mean. For the rest,
     * the number of each member's value, and the members in the order of those numbers. */
    double *standardised;
    uint32_t *levels, *sorted;
    uint32_t *starts;   /* length x (kept + 1): where each value begins in `sorted` */
    uint64_t *bits;     /* the same numbers for a gene that has only two values, 64 to a word */
    uint32_t *counts;   /* zeroes between two uses */
    double *count_logs; /* k log k */
    double *values;     /* scratch for sorting one gene, with `items` */
    uint64_t *items;
    ml_ranked *ranked;
} ml_mimic;

/* Not for programs. */
ml_status ml_mimic_open(ml_mimic *self, const ml_ga_task *task, const ml_mimic_settings *settings,
                        ml_alloc *alloc);

#endif
