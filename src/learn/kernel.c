#include "learn/kernel.h"

#include <string.h>

#include "core/lanes.h"

enum { CACHED_VALUES = 1 << 25, TASK_MEMBERS = 8 * ML_POINTS_AT_ONCE, CHUNK = 256 };
enum { WORK_FOR_THREADS = 1 << 21 };
#define NO_SLOT UINT32_MAX
static const double LARGEST_VALUE = 1e100; /* so that no product with a coefficient overflows */

ML_VECTORISED static void apply_rbf(double gamma, double square, const double *squares,
                                    size_t count, double *products)
{
    float powers[CHUNK] = {0};
    for (size_t first = 0; first < count; first += CHUNK, squares += CHUNK, products += CHUNK) {
        size_t size = ML_MIN(CHUNK, count - first);
        for (size_t i = 0; i < size; i++)
            powers[i] = (float)(gamma * (2 * products[i] - (square + squares[i])));
        for (size_t i = 0; i < size; i += ML_LANES) {
            ml_lanes logs = ML_LOAD(powers + i);
            ML_STORE(powers + i, ML_WHERE(logs > -80.0F, ML_EXP_OF(ML_WHERE(logs < 0, logs))));
        }
        for (size_t i = 0; i < size; i++)
            products[i] = powers[i];
    }
}

ML_VECTORISED static void apply_polynomial(const ml_kernel *kernel, size_t count, double *products)
{
    double bases[CHUNK];
    for (size_t first = 0; first < count; first += CHUNK, products += CHUNK) {
        size_t size = ML_MIN(CHUNK, count - first);
        for (size_t i = 0; i < size; i++)
            products[i] = bases[i] = kernel->gamma * products[i] + kernel->offset;
        for (int power = 1; power < kernel->degree; power++)
            for (size_t i = 0; i < size; i++)
                products[i] *= bases[i];
    }
}

void ml_kernel_apply(const ml_kernel *kernel, double square, const double *squares, size_t count,
                     double *products)
{
    if (kernel->kind == ML_KERNEL_RBF)
        apply_rbf(kernel->gamma, square, squares, count, products);
    else if (kernel->kind == ML_KERNEL_POLYNOMIAL)
        apply_polynomial(kernel, count, products);
}

double ml_usual_gamma(const ml_points *points, double *scratch)
{
    double first = ml_point_value(points, 0, 0), sum = 0, squares = 0;
    for (size_t row = 0; row < points->rows; row++) {
        const double *point = ml_point(points, row, scratch);
#pragma omp simd reduction(+ : sum, squares)
        for (size_t i = 0; i < points->width; i++) {
            sum += point[i] - first;
            squares += (point[i] - first) * (point[i] - first);
        }
    }
    double rows = (double)points->rows;
    double gamma = rows / (squares - sum * sum / (rows * (double)points->width));
    return gamma > 0 && isfinite(gamma) ? gamma : 1;
}

ml_status ml_kernel_cache_init(ml_kernel_cache *cache)
{
    size_t most = cache->most_members, width = cache->points->width;
    size_t slots = ML_MIN(most, ML_MAX(CACHED_VALUES / most, 2 * ML_MOST_FETCHED));
    size_t fetched = ML_MIN(most, ML_MOST_FETCHED);
    cache->rows = ml_malloc(cache->alloc, slots, most * sizeof *cache->rows);
    cache->capacity = slots * most;
    cache->squares = ml_malloc(cache->alloc, most, sizeof *cache->squares);
    cache->slot_of = ml_malloc(cache->alloc, most, 2 * sizeof *cache->slot_of);
    cache->room_size = ml_panel_size(ML_POINTS_AT_ONCE, width) + fetched * TASK_MEMBERS;
    size_t workers = (size_t)ml_pool_threads(cache->pool) * cache->room_size;
    cache->rooms = ml_malloc(cache->alloc, workers + ml_panel_size(fetched, width), sizeof(double));
    if (!cache->rows || !cache->squares || !cache->slot_of || !cache->rooms)
        return ML_NO_MEMORY;
    cache->member_in = cache->slot_of + most;
    cache->fresh = ml_panel_in(cache->rooms + workers, 0, width,
                               cache->points->pixels && width <= ML_DEEPEST_PIXELS);
    return ML_OK;
}

bool ml_kernel_cache_begin(ml_kernel_cache *cache, const uint32_t *members, size_t count)
{
    cache->members = members;
    cache->count = count;
    cache->slots = ML_MIN(count, cache->capacity / count);
    cache->used_slots = cache->oldest = 0;
    double longest = 0;
    for (size_t i = 0; i < count; i++) {
        const double *point = ml_point(cache->points, members[i], cache->rooms);
        cache->squares[i] = ml_dot(point, point, cache->points->width);
        cache->slot_of[i] = NO_SLOT;
        longest = fmax(longest, cache->squares[i]);
    }
    double largest = longest;
    ml_kernel_apply(&cache->kernel, longest, &longest, 1, &largest);
    return longest < LARGEST_VALUE && largest < LARGEST_VALUE;
}

static double *row_of(const ml_kernel_cache *cache, uint32_t member)
{
    return cache->rows + cache->slot_of[member] * cache->count;
}

static void fill_columns(void *self, size_t task, int worker)
{
    const ml_kernel_cache *cache = self;
    size_t first = task * TASK_MEMBERS, count = ML_MIN(TASK_MEMBERS, cache->count - first);
    double *products = cache->rooms + (size_t)worker * cache->room_size;
    ml_products_with_points(&cache->fresh, cache->points, cache->members + first, count, products,
                            products + cache->fresh.count * count);
    for (size_t i = 0; i < cache->fresh.count; i++, products += count) {
        ml_kernel_apply(&cache->kernel, cache->squares[cache->lacking[i]], cache->squares + first,
                        count, products);
        memcpy(row_of(cache, cache->lacking[i]) + first, products, count * sizeof *products);
    }
}

static bool is_among(uint32_t member, const uint32_t *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (list[i] == member)
            return true;
    return false;
}

/* When all are taken, the oldest row that is not wanted gives up its slot. */
static uint32_t free_slot(ml_kernel_cache *cache, const uint32_t *wanted, size_t count)
{
    if (cache->used_slots < cache->slots)
        return (uint32_t)cache->used_slots++;
    size_t slot;
    do {
        slot = cache->oldest;
        cache->oldest = (slot + 1) % cache->slots;
    } while (is_among(cache->member_in[slot], wanted, count));
    cache->slot_of[cache->member_in[slot]] = NO_SLOT;
    return (uint32_t)slot;
}

void ml_kernel_cache_fetch(ml_kernel_cache *cache, const uint32_t *wanted, size_t count,
                           const double **rows)
{
    cache->fresh.count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t member = wanted[i];
        if (cache->slot_of[member] == NO_SLOT) {
            uint32_t slot = free_slot(cache, wanted, count);
            cache->slot_of[member] = slot;
            cache->member_in[slot] = cache->lacking[cache->fresh.count] = member;
            ml_panel_set(&cache->fresh, cache->fresh.count++, cache->points,
                         cache->members[member]);
        }
        rows[i] = row_of(cache, member);
    }
    uint64_t work = (uint64_t)cache->fresh.count * cache->count * (cache->points->width + 32);
    if (work > 0)
        ml_pool_run(work > WORK_FOR_THREADS ? cache->pool : NULL,
                    (cache->count - 1) / TASK_MEMBERS + 1, fill_columns, cache);
}

void ml_kernel_cache_free(ml_kernel_cache *cache)
{
    ml_free(cache->alloc, cache->rows);
    ml_free(cache->alloc, cache->squares);
    ml_free(cache->alloc, cache->slot_of);
    ml_free(cache->alloc, cache->rooms);
}
