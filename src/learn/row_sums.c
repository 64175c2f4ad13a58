#include "learn/row_sums.h"

#include <string.h>

#include "core/vectors.h"

static size_t tasks_left(const ml_row_sums *pass)
{
    return (pass->rows - pass->next - 1) / pass->task_rows + 1;
}

ml_status ml_row_sums_init(ml_alloc *alloc, ml_row_sums *pass)
{
    pass->most_tasks = ML_MIN((size_t)ml_pool_threads(pass->pool), tasks_left(pass));
    pass->totals = ml_calloc(alloc, pass->size, sizeof(double));
    pass->parts = ml_calloc(alloc, pass->size, pass->most_tasks * sizeof(double));
    pass->rooms = ml_calloc(alloc, pass->room_size, pass->most_tasks * sizeof(double));
    return pass->totals && pass->parts && pass->rooms ? ML_OK : ML_NO_MEMORY;
}

static void run_task(void *self, size_t task, int worker)
{
    (void)worker;
    const ml_row_sums *pass = self;
    size_t first = pass->next + task * pass->task_rows;
    double *sums = memset(pass->parts + task * pass->size, 0, pass->size * sizeof *sums);
    pass->add(pass->user, first, ML_MIN(first + pass->task_rows, pass->rows), sums,
              pass->rooms + task * pass->room_size);
}

bool ml_row_sums_step(ml_row_sums *pass)
{
    size_t left = tasks_left(pass), tasks = ML_MIN(left, pass->most_tasks);
    if (pass->next == 0)
        memset(pass->totals, 0, pass->size * sizeof *pass->totals);
    ml_pool_run(pass->pool, tasks, run_task, pass);
    for (size_t task = 0; task < tasks; task++)
        ml_add_scaled(pass->totals, pass->parts + task * pass->size, 1, pass->size);
    pass->next = tasks < left ? pass->next + tasks * pass->task_rows : 0;
    return tasks == left;
}

void ml_row_sums_free(ml_alloc *alloc, ml_row_sums *pass)
{
    ml_free(alloc, pass->totals);
    ml_free(alloc, pass->parts);
    ml_free(alloc, pass->rooms);
}
