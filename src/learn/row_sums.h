/* A pass over the rows that adds up a list of numbers. The rows are cut into tasks by their number
 * alone, and the tasks' sums are added in order, so no total depends on the threads. */
#ifndef ML_LEARN_ROW_SUMS_H
#define ML_LEARN_ROW_SUMS_H
#include "core/pool.h"

/* Adds the rows from `first` to `end` to `sums`, which start as zeroes. */
typedef void ml_row_adder(void *user, size_t first, size_t end, double *sums, double *room);

/* The caller sets the fields up to `room_size`. */
typedef struct {
    ml_pool *pool;
    ml_row_adder *add;
    void *user;
    size_t rows, task_rows;
    size_t size, room_size; /* of the sums, and of one worker's room, in doubles */

    size_t next, most_tasks;
    double *totals, *parts, *rooms;
} ml_row_sums;

/* On failure, free it all the same. */
ml_status ml_row_sums_init(ml_alloc *alloc, ml_row_sums *pass);
/* Runs a task on each thread. True when `totals` are complete; the next call begins a new pass. */
bool ml_row_sums_step(ml_row_sums *pass);
void ml_row_sums_free(ml_alloc *alloc, ml_row_sums *pass);

#endif
