#include "tree/bins.h"

#include "core/sort.h"
#include "tree/ranks.h"

enum { CELLS_PER_STEP = 1 << 18, WORK_PER_CELL = 4, FEWEST_SHARED_CELLS = 4096 };

static ml_status make_bounds(ml_alloc *alloc, size_t count, ml_binned_column *out)
{
    out->least = ml_malloc(alloc, count, 2 * sizeof *out->least);
    if (!out->least)
        return ML_NO_MEMORY;
    out->most = out->least + count;
    return ML_OK;
}

/* Replaces the rows of each rank by its bin. A bin closes when the next value would take it further
 * from its share of the rows that are left, or when each value that is left can have its own. */
static void fill_bins(const ml_ranks *ranks, uint32_t *tallies, size_t most_bins,
                      ml_binned_column *out)
{
    uint64_t rows_left = 0, values_left = 0, held = 0;
    for (uint32_t rank = 0; rank < ranks->distinct; rank++) {
        rows_left += tallies[rank];
        values_left += tallies[rank] > 0;
    }
    for (uint32_t rank = 0; rank < ranks->distinct; rank++) {
        uint64_t rows = tallies[rank], unopened = most_bins - out->count;
        if (rows == 0)
            continue;
        bool is_full = (2 * held + rows) * (unopened + 1) > 2 * (held + rows_left);
        if (out->count == 0 || (unopened > 0 && (is_full || values_left <= unopened))) {
            out->least[out->count++] = ranks->values[rank];
            held = 0;
        }
        out->most[out->count - 1] = ranks->values[rank];
        tallies[rank] = out->count - 1;
        held += rows;
        rows_left -= rows;
        values_left--;
    }
}

static ml_status bin_ranks(const ml_bins *bins, const ml_ranks *ranks, ml_binned_column *out)
{
    size_t rows = bins->examples->rows;
    ML_TRY(make_bounds(bins->alloc, ML_MIN(bins->most_bins, ranks->distinct), out));
    uint32_t *tallies = ml_calloc(bins->alloc, (size_t)ranks->distinct + 1, sizeof *tallies);
    if (!tallies)
        return ML_NO_MEMORY;
    for (size_t row = 0; row < rows; row++)
        tallies[ml_rank_at(ranks, row)]++;
    out->has_missing = tallies[ranks->distinct] > 0;
    fill_bins(ranks, tallies, bins->most_bins, out);
    tallies[ranks->distinct] = out->count;
    uint8_t *restrict of_row = out->of_row;
    for (size_t row = 0; row < rows; row++)
        of_row[row] = (uint8_t)tallies[ml_rank_at(ranks, row)];
    ml_free(bins->alloc, tallies);
    return ML_OK;
}

static ml_status bin_numbers(const ml_bins *bins, size_t column, ml_binned_column *out)
{
    ml_ranks ranks = {0};
    ml_status status = ml_ranks_make(bins->alloc, bins->examples, column, &ranks);
    if (status == ML_OK)
        status = bin_ranks(bins, &ranks, out);
    ml_ranks_free(bins->alloc, &ranks);
    return status;
}

/* Sets the rows of all but the commonest levels to 0. */
static ml_status drop_rare_levels(const ml_bins *bins, uint32_t *tallies, size_t levels)
{
    uint32_t rows = (uint32_t)bins->examples->rows;
    uint64_t *items = ml_malloc(bins->alloc, levels, 2 * sizeof *items);
    if (!items)
        return ML_NO_MEMORY;
    for (uint32_t level = 0; level < levels; level++)
        items[level] = ml_keyed(rows - tallies[level], level);
    const uint64_t *sorted = ml_sort_keyed(items, items + levels, levels, rows);
    for (size_t i = ML_MOST_BINS; i < levels; i++)
        tallies[(uint32_t)sorted[i]] = 0;
    ml_free(bins->alloc, items);
    return ML_OK;
}

static ml_status bin_tallied_levels(const ml_bins *bins, size_t column, uint32_t *tallies,
                                    ml_binned_column *out)
{
    const ml_tree_column *source = &bins->examples->columns[column];
    size_t rows = bins->examples->rows, levels = bins->shape->levels[column];
    for (size_t row = 0; row < rows; row++) {
        double level = ml_tree_value(source, row);
        if (level >= 0)
            tallies[(size_t)level]++;
    }
    if (levels > ML_MOST_BINS)
        ML_TRY(drop_rare_levels(bins, tallies, levels));
    ML_TRY(make_bounds(bins->alloc, ML_MIN(levels, ML_MOST_BINS), out));
    for (size_t level = 0; level < levels; level++) {
        if (tallies[level] > 0) {
            out->least[out->count] = out->most[out->count] = (double)level;
            tallies[level] = ++out->count;
        }
    }
    for (size_t row = 0; row < rows; row++) {
        double level = ml_tree_value(source, row);
        uint32_t number = level >= 0 ? tallies[(size_t)level] : 0;
        out->of_row[row] = (uint8_t)(number > 0 ? number - 1 : out->count);
        out->has_missing |= number == 0;
    }
    return ML_OK;
}

static ml_status bin_column(const ml_bins *bins, size_t column)
{
    ml_binned_column *out = &bins->columns[column];
    out->of_row = ml_malloc(bins->alloc, bins->examples->rows, 1);
    if (!out->of_row)
        return ML_NO_MEMORY;
    if (!bins->shape->levels[column])
        return bin_numbers(bins, column, out);
    uint32_t *tallies = ml_calloc(bins->alloc, bins->shape->levels[column], sizeof *tallies);
    ml_status status = tallies ? bin_tallied_levels(bins, column, tallies, out) : ML_NO_MEMORY;
    ml_free(bins->alloc, tallies);
    return status;
}

static void bin_next_column(void *user, size_t task, int worker)
{
    (void)worker;
    ml_bins *bins = user;
    if (bin_column(bins, bins->binned + task) != ML_OK)
        bins->status = ML_NO_MEMORY;
}

static void fill_band(void *user, size_t task, int worker)
{
    (void)worker;
    ml_bins *bins = user;
    ml_band *band = &bins->bands[task];
    size_t rows = bins->examples->rows, width = band->width;
    uint8_t *restrict bytes = band->bytes = ml_malloc(bins->alloc, rows, width);
    if (!bytes)
        bins->status = ML_NO_MEMORY;
    for (size_t i = 0; bytes && i < width; i++) {
        const uint8_t *of_row = bins->columns[band->first_column + i].of_row;
        for (size_t row = 0; row < rows; row++)
            bytes[row * width + i] = of_row[row];
    }
}

/* Each thread gets equally many bands. Sums of histograms are exact, so that changes no result. */
static ml_status make_bands(ml_bins *bins, ml_pool *pool)
{
    size_t columns = bins->column_count, threads = (size_t)ml_pool_threads(pool);
    size_t each = (columns + threads * ML_WIDEST_BAND - 1) / (threads * ML_WIDEST_BAND);
    size_t count = ML_MIN(each * threads, columns);
    bins->bands = ml_calloc(bins->alloc, count, sizeof *bins->bands);
    if (!bins->bands)
        return ML_NO_MEMORY;
    bins->band_count = count;
    for (size_t i = 0, first = 0; i < count; first += bins->bands[i++].width)
        bins->bands[i] = (ml_band){first, columns / count + (i < columns % count)};
    for (size_t column = 0; column < columns; column++) {
        bins->columns[column].first_cell = bins->cells;
        bins->cells += bins->columns[column].count + 1;
    }
    ml_pool_run(pool, count, fill_band, bins);
    return bins->status;
}

ml_status ml_bins_step(ml_bins *bins, int64_t *work)
{
    size_t rows = bins->examples->rows, columns = bins->shape->columns;
    if (!bins->columns) {
        bins->columns = ml_calloc(bins->alloc, columns, sizeof *bins->columns);
        if (!bins->columns)
            return ML_NO_MEMORY;
        bins->column_count = columns;
    }
    ml_pool *pool = (uint64_t)rows * columns >= FEWEST_SHARED_CELLS ? bins->pool : NULL;
    while (bins->binned < columns) {
        if (*work <= 0)
            return ML_PAUSED;
        size_t most = (size_t)ml_pool_threads(pool) * (CELLS_PER_STEP / rows + 1);
        size_t count = ML_MIN(columns - bins->binned, most);
        ml_pool_run(pool, count, bin_next_column, bins);
        ML_TRY(bins->status);
        bins->binned += count;
        *work -= (int64_t)count * (int64_t)rows * WORK_PER_CELL;
    }
    return bins->bands ? ML_OK : make_bands(bins, pool);
}

void ml_bins_free(ml_bins *bins)
{
    for (size_t column = 0; column < bins->column_count; column++) {
        ml_free(bins->alloc, bins->columns[column].least);
        ml_free(bins->alloc, bins->columns[column].of_row);
    }
    for (size_t i = 0; i < bins->band_count; i++)
        ml_free(bins->alloc, bins->bands[i].bytes);
    ml_free(bins->alloc, bins->columns);
    ml_free(bins->alloc, bins->bands);
}
