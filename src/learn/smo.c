#include "learn/smo.h"

#include <string.h>

#include "core/lanes.h"
#include "core/wide.h"

enum { MOST = ML_MOST_FETCHED, MOVES_FOR_A_ROW = 20 };
/* A round ends once it has cut the worst violation of the optimum among its rows to this share. */
static const double ROUND_SHARE = 0.1, LEAST_CURVATURE = 1e-12;

ml_status ml_smo_init(ml_smo *smo, ml_kernel_cache *cache)
{
    size_t most = cache->most_members;
    *smo = (ml_smo){cache};
    smo->bounds = ml_malloc(cache->alloc, most, 3 * sizeof(double));
    smo->is_working = ml_malloc(cache->alloc, most, sizeof *smo->is_working);
    smo->matrix = ml_malloc(cache->alloc, ML_MIN(most, MOST), MOST * sizeof(double));
    if (!smo->bounds || !smo->is_working || !smo->matrix)
        return ML_NO_MEMORY;
    smo->coefficients = smo->bounds + most;
    smo->errors = smo->coefficients + most;
    return ML_OK;
}

void ml_smo_begin(ml_smo *smo, size_t negatives)
{
    smo->negatives = negatives;
    smo->moves = smo->working_count = 0;
    for (size_t row = 0; row < smo->cache->count; row++) {
        smo->coefficients[row] = 0;
        smo->errors[row] = ml_smo_sign(smo, row);
        smo->is_working[row] = false;
    }
}

static double highest_of(const ml_smo *smo, size_t row)
{
    return row < smo->negatives ? 0 : smo->bounds[row];
}

static double lowest_of(const ml_smo *smo, size_t row)
{
    return row < smo->negatives ? -smo->bounds[row] : 0;
}

static bool is_free(const ml_smo *smo, size_t row)
{
    return smo->coefficients[row] != 0 && fabs(smo->coefficients[row]) != smo->bounds[row];
}

/* At the optimum, no row whose coefficient can rise has a larger error than one that can fall. */
typedef struct {
    double rising, falling;
} extremes;

static extremes find_extremes(const ml_smo *smo)
{
    extremes found = {-INFINITY, INFINITY};
    for (size_t row = 0; row < smo->cache->count; row++) {
        double error = smo->errors[row];
        if (error > found.rising && smo->coefficients[row] < highest_of(smo, row))
            found.rising = error;
        if (error < found.falling && smo->coefficients[row] > lowest_of(smo, row))
            found.falling = error;
    }
    return found;
}

double ml_smo_bias(const ml_smo *smo)
{
    double total = 0, count = 0;
    for (size_t row = 0; row < smo->cache->count; row++)
        if (is_free(smo, row))
            total += smo->errors[row], count++;
    if (count > 0)
        return total / count;
    extremes found = find_extremes(smo);
    if (isinf(found.rising) || isinf(found.falling)) /* a fold may lack a class, or both */
        return isfinite(found.rising) - isfinite(found.falling);
    return (found.rising + found.falling) / 2;
}

typedef struct {
    double key;
    uint32_t row;
} candidate;

/* Puts a candidate in place of the least one, at the top of a full heap. */
static void replace_least(candidate *heap, size_t size, candidate new)
{
    size_t at = 0;
    for (size_t child = 1; child < size; at = child, child = 2 * at + 1) {
        child += child + 1 < size && heap[child + 1].key < heap[child].key;
        if (heap[child].key >= new.key)
            break;
        heap[at] = heap[child];
    }
    heap[at] = new;
}

/* Adds the rows that most want to move in one direction, 1 or -1, of those with an error beyond
 * `limit`, which have a partner to move with. */
static void add_candidates(ml_smo *smo, double direction, double limit, size_t wanted)
{
    candidate heap[MOST];
    for (size_t i = 0; i < wanted; i++)
        heap[i] = (candidate){direction * limit, UINT32_MAX};
    for (uint32_t row = 0; wanted > 0 && row < smo->cache->count; row++) {
        double key = direction * smo->errors[row];
        if (key > heap[0].key && !smo->is_working[row] &&
            smo->coefficients[row] != (direction > 0 ? highest_of(smo, row) : lowest_of(smo, row)))
            replace_least(heap, wanted, (candidate){key, row});
    }
    for (size_t i = 0; i < wanted; i++) {
        if (heap[i].row != UINT32_MAX) {
            smo->working[smo->working_count++] = heap[i].row;
            smo->is_working[heap[i].row] = true;
        }
    }
}

/* The newest rows that lie on the margin stay, since each round would else undo the last. */
static void choose_rows(ml_smo *smo, size_t size, extremes found)
{
    size_t kept = 0, end = smo->working_count;
    for (size_t i = end; i-- > 0;) {
        uint32_t row = smo->working[i];
        smo->is_working[row] = kept < size / 2 && is_free(smo, row);
        if (smo->is_working[row])
            smo->working[end - ++kept] = row;
    }
    memmove(smo->working, smo->working + end - kept, kept * sizeof *smo->working);
    smo->working_count = kept;
    add_candidates(smo, 1, found.falling, (size - kept) / 2);
    add_candidates(smo, -1, found.rising, size - smo->working_count);
}

/* The working rows' own problem. A barrier is 0 where a coefficient can move that way, and else
 * infinite, which keeps branches out of the loops. */
typedef struct {
    size_t count;
    const double *matrix;
    double coefficients[MOST], errors[MOST], lowest[MOST], highest[MOST], diagonal[MOST];
    double rise_barriers[MOST], fall_barriers[MOST];
} subproblem;

ML_INLINE void set_coefficient(subproblem *at, size_t i, double value)
{
    at->coefficients[i] = value;
    at->rise_barriers[i] = value < at->highest[i] ? 0 : INFINITY;
    at->fall_barriers[i] = value > at->lowest[i] ? 0 : INFINITY;
}

/* A number's bits, with a place in the lowest of them, so that one maximum of integers finds both.
 * Above 0 they are in the order of the numbers. */
ML_INLINE int64_t ranked(double number, size_t place)
{
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (bits | (MOST - 1)) - (int64_t)place;
}

ML_INLINE size_t place_in(int64_t rank)
{
    return MOST - 1 - (size_t)(rank & (MOST - 1));
}

/* Gives the number of moves. */
ML_INLINE size_t move_pairs(subproblem *at, double lowest_error, double enough, size_t most_moves)
{
    size_t count = at->count, moves = 0;
    for (; moves < most_moves; moves++) {
        int64_t highest = 0, widest = 0, best = 0;
        for (size_t k = 0; k < count; k++) {
            int64_t rank = ranked(at->errors[k] - lowest_error - at->rise_barriers[k], k);
            highest = rank > highest ? rank : highest;
        }
        size_t i = place_in(highest);
        if (highest == 0)
            break;
        const double *row_i = at->matrix + i * MOST, error = at->errors[i], own = at->diagonal[i];
        for (size_t k = 0; k < count; k++) {
            double gap = error - at->errors[k] - at->fall_barriers[k];
            double curvature = fabs(own + at->diagonal[k] - 2 * row_i[k]) + LEAST_CURVATURE;
            int64_t width = ranked(gap, k), gain = ranked(gap * fabs(gap) / curvature, k);
            widest = width > widest ? width : widest;
            best = gain > best ? gain : best;
        }
        if (best == 0 || (moves > 0 && widest < ranked(enough, 0)))
            break;
        size_t j = place_in(best);
        const double *row_j = at->matrix + j * MOST;
        double room_i = at->highest[i] - at->coefficients[i];
        double room_j = at->coefficients[j] - at->lowest[j];
        double step = (error - at->errors[j]) /
                      (fabs(own + at->diagonal[j] - 2 * row_i[j]) + LEAST_CURVATURE);
        step = ML_MIN(step, ML_MIN(room_i, room_j));
        set_coefficient(at, i, step == room_i ? at->highest[i] : at->coefficients[i] + step);
        set_coefficient(at, j, step == room_j ? at->lowest[j] : at->coefficients[j] - step);
        lowest_error = at->errors[place_in(widest)] - 2 * (error - at->errors[place_in(widest)]);
#pragma omp simd
        for (size_t k = 0; k < count; k++)
            at->errors[k] -= step * (row_i[k] - row_j[k]);
    }
    return moves;
}

ML_INLINE void solve_working_rows(ml_smo *smo, const double **rows, extremes found, double enough,
                                  size_t most_moves)
{
    size_t count = smo->working_count, members = smo->cache->count;
    subproblem at = {count, smo->matrix};
    for (size_t i = 0; i < count; i++) {
        uint32_t row = smo->working[i];
        for (size_t j = 0; j < count; j++)
            smo->matrix[i * MOST + j] = rows[i][smo->working[j]];
        at.diagonal[i] = rows[i][row];
        at.errors[i] = smo->errors[row];
        at.lowest[i] = lowest_of(smo, row);
        at.highest[i] = highest_of(smo, row);
        set_coefficient(&at, i, smo->coefficients[row]);
    }
    size_t moves = move_pairs(&at, found.falling, enough, most_moves);
    smo->moves += ML_MAX(moves, 1);
    double *errors = smo->errors;
    for (size_t i = 0; i < count; i++) {
        double change = at.coefficients[i] - smo->coefficients[smo->working[i]];
        const double *row = rows[i];
        smo->coefficients[smo->working[i]] = at.coefficients[i];
        for (size_t k = 0; change != 0 && k < members; k++)
            errors[k] -= change * row[k];
    }
}

ML_VECTORISED static void solve_smo_round(ml_smo *smo, const double **rows, extremes found,
                                          double enough, size_t most_moves)
{
    solve_working_rows(smo, rows, found, enough, most_moves);
}

#ifdef ML_WIDE
ML_WIDE static void solve_wide_round(ml_smo *smo, const double **rows, extremes found,
                                     double enough, size_t most_moves)
{
    solve_working_rows(smo, rows, found, enough, most_moves);
}
#endif

bool ml_smo_round(ml_smo *smo, size_t size, double tolerance, size_t most_moves)
{
    extremes found = find_extremes(smo);
    double violation = found.rising - found.falling;
    if (!(violation >= tolerance))
        return true;
    const double *rows[MOST];
    choose_rows(smo, size, found);
    ml_kernel_cache_fetch(smo->cache, smo->working, smo->working_count, rows);
    ML_WIDEST(solve_smo_round, solve_wide_round)
    (smo, rows, found, fmax(tolerance, ROUND_SHARE * violation),
     ML_MIN(MOVES_FOR_A_ROW * size, most_moves - smo->moves));
    return false;
}

void ml_smo_free(ml_smo *smo)
{
    if (!smo->cache)
        return;
    ml_free(smo->cache->alloc, smo->bounds);
    ml_free(smo->cache->alloc, smo->is_working);
    ml_free(smo->cache->alloc, smo->matrix);
}
