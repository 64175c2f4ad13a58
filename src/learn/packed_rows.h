/* A matrix whose columns nearly always hold one value each, as scaled counts of words do. It is
 * kept as that usual row, and the cells that differ from it. */
#ifndef ML_LEARN_PACKED_ROWS_H
#define ML_LEARN_PACKED_ROWS_H

#include <stddef.h>
#include <stdint.h>

#include "core/memory.h"
#include "core/status.h"

typedef struct {
    uint32_t column;
    float excess; /* over the column's usual value */
} ml_unusual_cell;

typedef struct {
    float *usual;
    size_t *starts; /* in `cells`, for each row and one more */
    ml_unusual_cell *cells;
} ml_packed_rows;

/* Leaves `cells` NULL when too many cells differ for packing to pay. Free it in any case. */
ml_status ml_pack_rows(ml_alloc *alloc, const float *matrix, size_t rows, size_t columns,
                       ml_packed_rows *out);
void ml_packed_rows_free(ml_alloc *alloc, ml_packed_rows *packed);

#endif
