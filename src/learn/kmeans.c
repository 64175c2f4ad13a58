#include "learn/kmeans.h"

#include <math.h>
#include <string.h>

/* A task is about this many products, and a group of centres shares one bound for each row: one
 * group is Hamerly's method, and one for each centre is Elkan's. */
enum { TASK_WORK = 1 << 19, WIDTH_FOR_A_GROUP = 16, ROWS_AT_ONCE = 64, CACHE_LINE = 64 };
#define NO_CENTRE UINT32_MAX
/* Rounding must never make a bound too tight. */
static const double SLACK = 1 + 1e-5;

typedef enum { SEEDING, ASSIGNING, MEASURING, DONE } phase;

struct ml_kmeans {
    ml_alloc *alloc;
    const ml_points *points;
    ml_kmeans_settings settings;
    ml_pool *pool;
    phase phase;
    size_t groups, seeded, iterations, moved;
    size_t next_row, task_rows;
    bool converged;
    double *centres, *sums, *counts, *totals, *shifts, *group_shifts, *scratch;
    double *upper; /* for each row: at least its distance to its own centre. While seeding, and at
                      the end, the squared distance itself. */
    double *lower; /* for each row and group: at most its distance to the other centres there */
    float *pixel_centres;      /* for images: the centres in units of one byte */
    uint32_t *labels, *summed; /* each row's centre, and the one whose sum holds it */
};

static double *centre_at(const ml_kmeans *run, size_t index)
{
    return run->centres + index * run->points->width;
}

static double weight_of(const ml_kmeans *run, size_t row)
{
    return run->settings.row_weights ? run->settings.row_weights[row] : 1;
}

static double squared_to(const ml_kmeans *run, size_t row, size_t centre)
{
    size_t width = run->points->width;
    if (run->points->numbers)
        return ml_squared_distance(run->points->numbers + row * width, centre_at(run, centre),
                                   width, INFINITY);
    return ml_squared_to_floats(run->points->pixels + row * width,
                                run->pixel_centres + centre * width, width) /
           (255.0 * 255);
}

static double distance_to(const ml_kmeans *run, size_t row, size_t centre)
{
    return sqrt(squared_to(run, row, centre));
}

static void set_centre(ml_kmeans *run, size_t centre, const double *point)
{
    size_t width = run->points->width;
    memcpy(centre_at(run, centre), point, width * sizeof *point);
    for (size_t i = 0; run->points->pixels && i < width; i++)
        run->pixel_centres[centre * width + i] = (float)(point[i] * 255);
}

/* Loosens the row's bounds by how far the centres moved, and gives the least of the lower ones. */
static double loosen(const ml_kmeans *run, size_t row)
{
    double least = INFINITY, *lower = run->lower + row * run->groups;
    run->upper[row] += run->shifts[run->labels[row]];
    for (size_t group = 0; group < run->groups; group++) {
        lower[group] -= run->group_shifts[group];
        least = lower[group] < least ? lower[group] : least;
    }
    return least;
}

/* Ties go to the first centre. Centre c is in group c % groups. */
static void assign(const ml_kmeans *run, size_t row)
{
    double *lower = run->lower + row * run->groups;
    size_t old = run->labels[row], best = old;
    double to_old = distance_to(run, row, old), to_best = to_old;
    for (size_t group = 0; group < run->groups; group++) {
        if (to_best * SLACK < lower[group])
            continue;
        lower[group] = INFINITY;
        for (size_t centre = group; centre < run->settings.k; centre += run->groups) {
            double to_loser = centre == old ? INFINITY : distance_to(run, row, centre);
            size_t loser = centre;
            if (centre != old && (to_loser < to_best || (to_loser == to_best && centre < best))) {
                double to_winner = to_loser;
                loser = best, to_loser = to_best;
                best = centre, to_best = to_winner;
            }
            double *bound = &lower[loser == centre ? group : loser % run->groups];
            *bound = to_loser < *bound ? to_loser : *bound;
        }
    }
    if (best != old)
        lower[old % run->groups] = fmin(lower[old % run->groups], to_old);
    run->labels[row] = (uint32_t)best;
    run->upper[row] = to_best;
}

/* The rows in doubt lie scattered in memory, so each is fetched while the one before is done. */
static void assign_rows(const ml_kmeans *run, size_t first, size_t end)
{
    const ml_points *points = run->points;
    const char *cells =
        points->pixels ? (const char *)points->pixels : (const char *)points->numbers;
    size_t doubtful[ROWS_AT_ONCE] = {0}, count = 0,
           size = points->width * (points->pixels ? 1 : sizeof(double));
    for (size_t row = first; row < end; row++) {
        double least = loosen(run, row);
        doubtful[count] = row;
        count += !(run->upper[row] * SLACK < least);
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; i + 1 < count && at < size; at += CACHE_LINE)
            __builtin_prefetch(cells + doubtful[i + 1] * size + at);
        assign(run, doubtful[i]);
    }
}

static void do_rows(void *self, size_t task, int worker)
{
    (void)worker;
    const ml_kmeans *run = self;
    size_t row = run->next_row + task * run->task_rows;
    size_t end = ML_MIN(row + run->task_rows, run->points->rows);
    for (; run->phase == ASSIGNING && row < end; row += ROWS_AT_ONCE)
        assign_rows(run, row, ML_MIN(end, row + ROWS_AT_ONCE));
    for (; row < end; row++)
        run->upper[row] = run->phase == SEEDING
                              ? fmin(run->upper[row], squared_to(run, row, run->seeded - 1))
                              : squared_to(run, row, run->labels[row]);
}

/* In the order of the rows, so that no sum depends on the threads. */
static void move_between_sums(ml_kmeans *run, size_t first, size_t end)
{
    size_t width = run->points->width;
    for (size_t row = first; row < end; row++) {
        size_t from = run->summed[row], to = run->labels[row];
        if (from == to)
            continue;
        const double *point = ml_point(run->points, row, run->scratch);
        double weight = weight_of(run, row);
        if (from != NO_CENTRE) {
            ml_add_scaled(run->sums + from * width, point, -weight, width);
            run->totals[from] -= weight;
            run->counts[from]--;
        }
        ml_add_scaled(run->sums + to * width, point, weight, width);
        run->totals[to] += weight;
        run->counts[to]++;
        run->summed[row] = (uint32_t)to;
        run->moved++;
    }
}

static void seed_with(ml_kmeans *run, size_t row)
{
    set_centre(run, run->seeded++, ml_point(run->points, row, run->scratch));
}

static void begin_assigning(ml_kmeans *run)
{
    run->phase = ASSIGNING;
    for (size_t row = 0; row < run->points->rows; row++)
        run->summed[row] = NO_CENTRE;
}

/* A row is drawn in proportion to its squared distance from the centres so far. */
static void seed_next(ml_kmeans *run)
{
    size_t rows = run->points->rows, row = 0;
    double total = 0;
    for (size_t i = 0; i < rows; i++)
        total += run->upper[i] * weight_of(run, i);
    double left = total * ml_random_unit(&run->settings.random);
    for (; row + 1 < rows && left >= run->upper[row] * weight_of(run, row); row++)
        left -= run->upper[row] * weight_of(run, row);
    seed_with(run, row);
    if (run->seeded == run->settings.k)
        begin_assigning(run);
}

/* An empty cluster takes the row that seems farthest from its centre, if another can spare it. */
static void refill(ml_kmeans *run, size_t empty)
{
    size_t farthest = NO_CENTRE;
    for (size_t row = 0; row < run->points->rows; row++)
        if (run->counts[run->labels[row]] > 1 &&
            run->upper[row] > (farthest == NO_CENTRE ? 0 : run->upper[farthest]))
            farthest = row;
    if (farthest == NO_CENTRE || !(distance_to(run, farthest, run->labels[farthest]) > 0))
        return;
    run->labels[farthest] = (uint32_t)empty;
    memset(run->lower + farthest * run->groups, 0, run->groups * sizeof *run->lower);
    move_between_sums(run, farthest, farthest + 1);
}

static void move_centres(ml_kmeans *run)
{
    size_t width = run->points->width;
    memset(run->group_shifts, 0, run->groups * sizeof *run->group_shifts);
    for (size_t centre = 0; centre < run->settings.k; centre++) {
        for (size_t i = 0; i < width; i++)
            run->scratch[i] = run->counts[centre] && run->totals[centre] > 0
                                  ? run->sums[centre * width + i] / run->totals[centre]
                                  : centre_at(run, centre)[i];
        double *group_shift = &run->group_shifts[centre % run->groups];
        run->shifts[centre] =
            sqrt(ml_squared_distance(run->scratch, centre_at(run, centre), width, INFINITY));
        *group_shift = fmax(*group_shift, run->shifts[centre]);
        set_centre(run, centre, run->scratch);
    }
}

static void end_assigning(ml_kmeans *run)
{
    run->converged = run->moved == 0;
    if (run->converged || run->iterations >= run->settings.most_iterations) {
        run->phase = MEASURING;
        return;
    }
    for (size_t centre = 0; centre < run->settings.k; centre++)
        if (run->counts[centre] == 0)
            refill(run, centre);
    move_centres(run);
    run->iterations++;
    run->moved = 0;
}

ml_status ml_kmeans_step(ml_kmeans *run, size_t budget)
{
    while (budget > 0 && run->phase != DONE) {
        size_t rows = run->points->rows;
        size_t tasks = ML_MIN(budget, (rows - run->next_row - 1) / run->task_rows + 1);
        size_t end = ML_MIN(rows, run->next_row + tasks * run->task_rows);
        ml_pool_run(run->pool, tasks, do_rows, run);
        if (run->phase == ASSIGNING)
            move_between_sums(run, run->next_row, end);
        budget -= tasks;
        run->next_row = end % rows;
        if (end < rows)
            continue;
        if (run->phase == SEEDING)
            seed_next(run);
        else if (run->phase == ASSIGNING)
            end_assigning(run);
        else
            run->phase = DONE;
    }
    return run->phase == DONE ? ML_OK : ML_PAUSED;
}

static void choose_start(ml_kmeans *run)
{
    size_t rows = run->points->rows, k = run->settings.k;
    for (size_t row = 0; row < rows; row++) {
        run->upper[row] = INFINITY;
        run->summed[row] = (uint32_t)row;
    }
    ml_random_shuffle(&run->settings.random, run->summed, rows);
    for (; run->settings.start && run->seeded < k; run->seeded++)
        set_centre(run, run->seeded, run->settings.start + run->seeded * run->points->width);
    while (run->seeded < (run->settings.spread ? 1 : k))
        seed_with(run, run->summed[run->seeded]);
    if (run->seeded == k)
        begin_assigning(run);
}

ml_status ml_kmeans_new(ml_alloc *alloc, const ml_points *points, ml_kmeans_settings settings,
                        ml_pool *pool, ml_kmeans **out)
{
    size_t k = settings.k, rows = points->rows, width = points->width;
    ml_kmeans *run = *out = ml_malloc(alloc, 1, sizeof *run);
    if (!run)
        return ML_NO_MEMORY;
    *run = (ml_kmeans){.alloc = alloc, .points = points, .settings = settings, .pool = pool};
    run->groups = ML_MIN(k, width / WIDTH_FOR_A_GROUP + 1);
    run->task_rows = TASK_WORK / (k * (width + WIDTH_FOR_A_GROUP)) + 1;
    size_t per_centre = 3 * width + 4;
    run->centres = ml_calloc(alloc, k * per_centre + width, sizeof(double));
    run->upper = ml_calloc(alloc, rows, (run->groups + 1) * sizeof(double));
    run->labels = ml_calloc(alloc, rows, 2 * sizeof(uint32_t));
    if (!run->centres || !run->upper || !run->labels)
        return ML_NO_MEMORY;
    run->sums = run->centres + k * width;
    run->counts = run->sums + k * width;
    run->totals = run->counts + k;
    run->shifts = run->totals + k;
    run->group_shifts = run->shifts + k;
    run->scratch = run->group_shifts + k;
    run->pixel_centres = (float *)(run->scratch + width);
    run->lower = run->upper + rows;
    run->summed = run->labels + rows;
    choose_start(run);
    return ML_OK;
}

void ml_kmeans_hurry(ml_kmeans *run)
{
    run->settings.most_iterations = 0;
}

ml_clusters ml_kmeans_result(const ml_kmeans *run)
{
    ml_clusters clusters = {run->centres, run->labels, run->iterations, run->converged, 0};
    for (size_t row = 0; row < run->points->rows; row++)
        clusters.inertia += run->upper[row] * weight_of(run, row);
    return clusters;
}

void ml_kmeans_free(ml_kmeans *run)
{
    if (!run)
        return;
    ml_free(run->alloc, run->centres);
    ml_free(run->alloc, run->upper);
    ml_free(run->alloc, run->labels);
    ml_free(run->alloc, run);
}
