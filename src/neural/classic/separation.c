#include "neural/classic/separation.h"

#include <math.h>
#include <string.h>

#include "neural/classic/perceptron.h"

/* A point x of side y = ±1 is the column (y x, -y, 1), with x scaled to [-1, 1]. The hulls meet
 * when a non-negative mix of columns gives the goal (0, ..., 0, 1). */
enum { EXTRA = 2, VECTORS = 7, MATRICES = 3, ROUNDS_PER_DIMENSION = 50 };
static const double TOUCHING = 1e-13, WIDEST_ENOUGH = 1e-6;

typedef struct {
    size_t size;
    double *middle, *reach, *point, *residual, *along, *mix, *trial;
    double *columns, *q, *r; /* the chosen columns, and their QR factors, a column after another */
} workspace;

size_t ml_separation_room(size_t width)
{
    return (width + EXTRA) * (VECTORS + MATRICES * (width + EXTRA));
}

static workspace workspace_of(const ml_separation *s)
{
    size_t n = s->points->width + EXTRA;
    double *v = s->room, *m = v + VECTORS * n;
    return (workspace){.size = n,
                       .middle = v,
                       .reach = v + n,
                       .point = v + 2 * n,
                       .residual = v + 3 * n,
                       .along = v + 4 * n,
                       .mix = v + 5 * n,
                       .trial = v + 6 * n,
                       .columns = m,
                       .q = m + n * n,
                       .r = m + 2 * n * n};
}

static void measure(const ml_separation *s, const workspace *w)
{
    double *low = w->middle, *high = w->reach;
    for (size_t row = 0; row < s->points->rows; row++) {
        const double *x = ml_point(s->points, row, w->point);
        for (size_t i = 0; i < s->points->width; i++) {
            low[i] = row && low[i] < x[i] ? low[i] : x[i];
            high[i] = row && high[i] > x[i] ? high[i] : x[i];
        }
    }
    for (size_t i = 0; i < s->points->width; i++) {
        double half = high[i] / 2 - low[i] / 2;
        w->middle[i] = low[i] + half;
        w->reach[i] = half > 0 ? half : INFINITY;
    }
}

/* Takes out of `vector` what lies along the first `count` of q; twice, to stay exact. */
static void project_out(const workspace *w, size_t count, double *vector, double *along)
{
    memset(along, 0, count * sizeof *along);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t k = 0; k < count; k++) {
            double share = ml_dot(w->q + k * w->size, vector, w->size);
            ml_add_scaled(vector, w->q + k * w->size, -share, w->size);
            along[k] += share;
        }
    }
}

/* The best mix of the chosen columns, of any sign, into `trial`. False when they are dependent. */
static bool solve(ml_separation *s, const workspace *w)
{
    size_t n = w->size;
    for (; s->factored < s->chosen; s->factored++) {
        size_t k = s->factored;
        double *q = memcpy(w->q + k * n, w->columns + k * n, n * sizeof *q);
        project_out(w, k, q, w->r + k * n);
        double length = w->r[k * n + k] = sqrt(ml_dot(q, q, n));
        if (!(length > TOUCHING))
            return false;
        for (size_t i = 0; i < n; i++)
            q[i] /= length;
    }
    memset(w->residual, 0, n * sizeof *w->residual);
    w->residual[n - 1] = 1;
    project_out(w, s->chosen, w->residual, w->along);
    for (size_t k = s->chosen; k-- > 0;) {
        w->trial[k] = w->along[k] / w->r[k * n + k];
        ml_add_scaled(w->along, w->r + k * n, -w->trial[k], k);
    }
    return true;
}

/* Moves the mix towards the trial until a share reaches 0, and drops that column if one does. */
static bool drop_a_column(ml_separation *s, const workspace *w)
{
    size_t first = s->chosen;
    double way = 1;
    for (size_t k = 0; k < s->chosen; k++) {
        double reach = w->trial[k] < 0 ? w->mix[k] / (w->mix[k] - w->trial[k]) : INFINITY;
        if (reach <= way)
            way = reach, first = k;
    }
    for (size_t k = 0; k < s->chosen; k++)
        w->mix[k] = fmax(0, w->mix[k] + way * (w->trial[k] - w->mix[k]));
    if (first == s->chosen)
        return false;
    size_t after = --s->chosen - first;
    memmove(w->mix + first, w->mix + first + 1, after * sizeof *w->mix);
    memmove(w->columns + first * w->size, w->columns + (first + 1) * w->size,
            after * w->size * sizeof *w->columns);
    s->factored = first;
    return true;
}

/* Makes the plane from the residual, and gives the row that lies worst against it. */
static size_t worst_row(ml_separation *s, const workspace *w, double *least)
{
    size_t width = s->points->width, worst = 0;
    for (size_t i = 0; i < width; i++)
        s->plane[i] = -w->residual[i] / w->reach[i];
    s->plane[width] = ml_dot(s->plane, w->middle, width) - w->residual[width];
    *least = INFINITY;
    for (size_t row = 0; row < s->points->rows; row++) {
        double margin = ml_unit_margin(s->plane, ml_point(s->points, row, w->point), width);
        margin = s->wanted[row] ? margin : -margin;
        if (!(margin >= *least))
            *least = margin, worst = row;
    }
    return worst;
}

static void choose(ml_separation *s, const workspace *w, size_t row)
{
    size_t width = s->points->width;
    const double *x = ml_point(s->points, row, w->point);
    double side = s->wanted[row] ? 1 : -1, *column = w->columns + s->chosen * w->size;
    for (size_t i = 0; i < width; i++)
        column[i] = side * ((x[i] - w->middle[i]) / w->reach[i]);
    column[width] = -side;
    column[width + 1] = 1;
    w->mix[s->chosen++] = 0;
}

ml_status ml_separation_step(ml_separation *s, size_t budget)
{
    workspace w = workspace_of(s);
    if (s->rounds == 0)
        measure(s, &w);
    for (; budget > 0; budget--) {
        do {
            if (!solve(s, &w))
                return ML_OK;
        } while (drop_a_column(s, &w));
        double squared = ml_dot(w.residual, w.residual, w.size), least;
        if (sqrt(squared) < TOUCHING) {
            s->verdict = ML_INSEPARABLE;
            return ML_OK;
        }
        size_t row = worst_row(s, &w, &least);
        s->verdict = least > 0 ? ML_SEPARABLE : ML_UNDECIDED;
        if (least >= squared * (1 - WIDEST_ENOUGH) || s->chosen == w.size ||
            ++s->rounds > ROUNDS_PER_DIMENSION * w.size)
            return ML_OK;
        choose(s, &w, row);
    }
    return ML_PAUSED;
}
