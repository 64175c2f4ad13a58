#include "learn/packed_rows.h"

enum {
    FEWEST_COLUMNS = 64,
    VOTERS = 32,
    CELLS_PER_UNUSUAL = 12, /* with fewer, a product of whole rows is as quick */
};

/* Boyer and Moore's majority vote, among rows from all over the matrix. */
static float usual_value(const float *column, size_t rows, size_t step)
{
    float leader = 0;
    size_t lead = 0;
    for (size_t row = 0; row < rows; row += rows / VOTERS + 1) {
        leader = lead == 0 ? column[row * step] : leader;
        lead = column[row * step] == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

static size_t count_unusual(const float *row, const float *usual, size_t columns)
{
    uint32_t count = 0;
    for (size_t i = 0; i < columns; i++)
        count += row[i] != usual[i];
    return count;
}

ml_status ml_pack_rows(ml_alloc *alloc, const float *matrix, size_t rows, size_t columns,
                       ml_packed_rows *out)
{
    *out = (ml_packed_rows){0};
    if (columns < FEWEST_COLUMNS)
        return ML_OK;
    float *usual = out->usual = ml_malloc(alloc, columns, sizeof *usual);
    size_t *starts = out->starts = ml_calloc(alloc, rows + 1, sizeof *starts);
    if (!usual || !starts)
        return ML_NO_MEMORY;
    for (size_t i = 0; i < columns; i++)
        usual[i] = usual_value(matrix + i, rows, columns);
    for (size_t row = 0; row < rows; row++) {
        starts[row + 1] = starts[row] + count_unusual(matrix + row * columns, usual, columns);
        if (starts[row + 1] > rows * columns / CELLS_PER_UNUSUAL)
            return ML_OK;
    }
    ml_unusual_cell *cell = out->cells = ml_malloc(alloc, starts[rows] + 1, sizeof *cell);
    if (!cell)
        return ML_NO_MEMORY;
    for (size_t row = 0; row < rows; row++, matrix += columns)
        for (size_t i = 0; i < columns; i++)
            if (matrix[i] != usual[i])
                *cell++ = (ml_unusual_cell){(uint32_t)i, matrix[i] - usual[i]};
    return ML_OK;
}

void ml_packed_rows_free(ml_alloc *alloc, ml_packed_rows *packed)
{
    ml_free(alloc, packed->usual);
    ml_free(alloc, packed->starts);
    ml_free(alloc, packed->cells);
}
