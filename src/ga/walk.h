/* Local search with one candidate: hill climbing with restarts, by random moves or by steepest
 * ascent, and simulated annealing. */
#ifndef ML_WALK_H
#define ML_WALK_H
#include "ga/neighbours.h"
#include "ga/progress.h"

typedef struct {
    bool anneals;
    uint64_t record_every; /* evaluations for each entry of the history; at least 1 */
    /* Climbing starts afresh after `patience` moves with no gain, `restarts` times at most. */
    uint64_t patience, restarts;
    /* Steepest ascent scores every neighbour and moves to the best, in place of that. It takes at
     * most `sideways` moves in a row that gain nothing. */
    bool is_steepest;
    uint64_t sideways;
    /* Annealing multiplies the temperature by `cooling` after each move. NaN fits either to the
     * changes in fitness that the first moves meet. */
    double temperature, cooling;
    /* When it is not 0, a fitted cooling freezes after this many moves, and not as the evaluations
     * end. The walk is then heated again, for twice as long each time. */
    uint64_t cycle;
} ml_walk_settings;

/* Start from zeroes. Callers read `progress` and `restarts`; the rest is private. */
typedef struct {
    ml_ga_progress progress;
    uint64_t restarts;
    ml_walk_settings settings;
    void *here, *next;
    double score;
    uint64_t since_gain;
    double first_temperature;
    uint64_t moves_to_reheating; /* 0 for never */
    struct {
        size_t left, count;
        double mean, least;
    } probes; /* of the sizes of changes */
    struct {
        uint64_t count, finite;
        double mean;
    } stretch; /* of the scores since the last entry of the history */
    struct {
        bool is_open; /* `at` is still to be scored */
        ml_neighbour at, best;
        double best_score;
        uint64_t ties; /* the neighbours so far that have that score */
    } scan;            /* of the neighbours, in steepest ascent */
} ml_walk;

/* Runs no callback. The mutation must suit the genome. Close it also after a failure. */
ml_status ml_walk_open(ml_walk *walk, const ml_ga_task *task, const ml_walk_settings *settings,
                       ml_alloc *alloc);

/* Evaluates at most `budget` candidates; ML_PAUSED means call again. */
ml_status ml_walk_step(ml_walk *walk, size_t budget);

/* Ends a paused run because its time is up. */
ml_status ml_walk_stop(ml_walk *walk);

void ml_walk_close(ml_walk *walk);

#endif
