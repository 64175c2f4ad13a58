/* All the dot products between two sets of vectors, where the nets' single precision is too little:
 * in doubles, or for pixels in whole numbers, which are exact and four times as quick. */
#ifndef ML_LEARN_PANEL_H
#define ML_LEARN_PANEL_H
#include "learn/points.h"

/* Longer vectors of pixels could overflow a sum. */
enum { ML_DEEPEST_PIXELS = 1 << 15 };

/* Vectors on cache lines, each padded with zeroes to `depth`. It borrows its room. */
typedef struct {
    char *at;
    size_t count, depth;
    size_t step; /* in bytes */
    bool pixels; /* its items are int16_t, in units of 1 / 255; otherwise doubles */
} ml_panel;

/* The room for a panel of either kind, in doubles. */
size_t ml_panel_size(size_t count, size_t depth);
/* The vectors are not set. */
ml_panel ml_panel_in(double *room, size_t count, size_t depth, bool pixels);

static inline void *ml_panel_vector(const ml_panel *panel, size_t index)
{
    return panel->at + index * panel->step;
}

static inline ml_panel ml_panel_part(ml_panel panel, size_t first, size_t count)
{
    panel.at += first * panel.step;
    panel.count = count;
    return panel;
}

/* Sets one vector to a point. A panel of pixels takes only pixels. */
void ml_panel_set(const ml_panel *panel, size_t index, const ml_points *points, size_t row);

/* Adds a's vector i times b's vector j to out[i * out_step + j]. The panels are of one kind and
 * depth. With `lower`, a product may be left out when j > i. */
void ml_panel_products(const ml_panel *a, const ml_panel *b, bool lower, double *out,
                       size_t out_step);

/* The same for panels whose items are floats, two in the place of each double. Only the totals are
 * added in doubles. */
void ml_panel_float_products(const ml_panel *a, const ml_panel *b, bool lower, double *out,
                             size_t out_step);

/* How many points ml_products_with_points lays out at once. */
enum { ML_POINTS_AT_ONCE = 18 };

/* Sets out[i * count + j] to a's vector i times the point rows[j], or with NULL `rows` the point j.
 * `room` is for a panel of ML_POINTS_AT_ONCE. */
void ml_products_with_points(const ml_panel *a, const ml_points *points, const uint32_t *rows,
                             size_t count, double *out, double *room);

#endif
