/* The rows that agree in some columns, their keys. Sorting, grouping and joining start from these.
 */
#ifndef ML_GROUPS_H
#define ML_GROUPS_H
#include "data/dataset.h"

typedef struct {
    size_t column;
    bool descending;
} ml_key;

/* Start from {.alloc = alloc}, and end with ml_groups_free, after a failure too. */
typedef struct {
    ml_alloc *alloc;
    size_t rows;
    uint32_t count;
    uint32_t *of_row; /* [rows] */
    /* After ml_groups_list, group g has the rows from order[starts[g]] up to order[starts[g + 1]].
     */
    uint32_t *starts, *order;
} ml_groups;

/* Numbers the groups from 0, in the order of their keys. A missing value comes last in either
 * direction. Categories go as their levels were declared, and else as their numbers or their bytes
 * do. With no keys there is one group, even of no rows. */
ml_status ml_groups_find(ml_groups *groups, const ml_dataset *data, const ml_key *keys,
                         size_t key_count);

/* The rows of a group keep their order. */
ml_status ml_groups_list(ml_groups *groups);

void ml_groups_free(ml_groups *groups);

#endif
