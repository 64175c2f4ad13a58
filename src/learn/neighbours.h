/* The k nearest of some points, exactly. They are sorted along one axis, so a search works outwards
 * from the query, and stops where that axis alone is too far. */
#ifndef ML_NEIGHBOURS_H
#define ML_NEIGHBOURS_H
#include "learn/categories.h"
#include "learn/screen.h"

typedef struct {
    double key; /* the point's value on the axis */
    double target;
    uint64_t row;
} ml_sorted_row;

/* Points and `sorted` are in the same order. Both are borrowed. */
typedef struct {
    ml_points points;
    const ml_sorted_row *sorted;
    size_t axis, k;
    size_t classes;            /* 0 regresses */
    bool weighted;             /* by 1 / distance */
    const double *row_weights; /* in the order of `sorted`, or NULL */
    ml_coding coding; /* of the last `coding.count` numbers of each point, which may be none */
    ml_screen screen; /* of the other numbers, or zeroed */
} ml_neighbours;

typedef struct {
    double squared;
    const ml_sorted_row *is;
} ml_neighbour;

/* Sets the keys and rows of `sorted`, whose targets are set, and sorts it. Gives the axis, which
 * is none of the last `codes`. Where there are only those, every key is 0. */
size_t ml_neighbours_sort(const ml_points *points, size_t codes, ml_sorted_row *sorted,
                          double *scratch);

/* Fills `found` with k, nearest first; ties go to the earlier row. `scratch` holds `width`. */
void ml_neighbours_find(const ml_neighbours *model, const double *query, ml_neighbour *found,
                        double *scratch);

/* Each class's share of the vote, or the mean. Gives the winner: of tied classes, the nearest's. */
size_t ml_neighbours_vote(const ml_neighbours *model, const ml_neighbour *found, double *out);

#endif
