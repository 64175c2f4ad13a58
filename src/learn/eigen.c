#include "learn/eigen.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/vectors.h"

/* Against a largest entry of 1. The square of anything smaller may underflow. */
static const double NEGLIGIBLE = 1e-100;
enum { MOST_SWEEPS = 60 }; /* for one eigenvalue, which takes two or three */

static void exchange(double *a, double *b)
{
    double first = *a;
    *a = *b;
    *b = first;
}

static double *entry_at(const ml_eigen *eigen, size_t i, size_t j)
{
    return eigen->matrix + ML_MAX(i, j) * eigen->side + ML_MIN(i, j);
}

/* Makes the diagonal rise. In any other order, the rounding of a column in billions would drown the
 * eigenvalues of those in ones. */
static void sort_axes(ml_eigen *eigen)
{
    double *diagonal = eigen->diagonal;
    for (size_t i = 0; i < eigen->side; i++)
        diagonal[i] = *entry_at(eigen, i, i);
    for (size_t i = 0; i < eigen->side; i++) {
        size_t least = i;
        for (size_t j = i + 1; j < eigen->side; j++)
            least = diagonal[j] < diagonal[least] ? j : least;
        eigen->exchanges[i] = least;
        exchange(diagonal + i, diagonal + least);
        exchange(entry_at(eigen, i, i), entry_at(eigen, least, least));
        for (size_t j = 0; j < eigen->side; j++)
            if (j != i && j != least)
                exchange(entry_at(eigen, i, j), entry_at(eigen, least, j));
    }
}

static void unsort_axes(ml_eigen *eigen)
{
    size_t count = eigen->count;
    for (size_t i = eigen->side; i-- > 0;)
        for (size_t j = 0; j < count; j++)
            exchange(eigen->vectors + i * count + j,
                     eigen->vectors + eigen->exchanges[i] * count + j);
}

ml_status ml_eigen_init(ml_eigen *eigen)
{
    size_t side = eigen->side;
    eigen->diagonal = ml_calloc(eigen->alloc, side, 3 * sizeof(double));
    eigen->values = ml_calloc(eigen->alloc, side, sizeof *eigen->values);
    eigen->exchanges = ml_calloc(eigen->alloc, side, sizeof *eigen->exchanges);
    if (!eigen->diagonal || !eigen->values || !eigen->exchanges)
        return ML_NO_MEMORY;
    eigen->off_diagonal = eigen->diagonal + side;
    eigen->image = eigen->off_diagonal + side;
    eigen->unit = DBL_MIN;
    for (size_t i = 0; i < side; i++)
        for (size_t j = 0; j <= i; j++)
            eigen->unit = ML_MAX(eigen->unit, fabs(eigen->matrix[i * side + j]));
    for (size_t i = 0; i < side; i++)
        for (size_t j = 0; j <= i; j++)
            eigen->matrix[i * side + j] /= eigen->unit;
    sort_axes(eigen);
    eigen->next = side - 1;
    return ML_OK;
}

/* Applies the reflection I - v vᵀ to both sides of the first `size` rows and columns. */
ML_VECTORISED static void reflect_matrix(double *matrix, size_t side, size_t size,
                                         const double *restrict v, double *restrict image)
{
    for (size_t i = 0; i < size; i++) {
        const double *row = matrix + i * side;
        image[i] = ml_dot(row, v, i + 1);
        ml_add_scaled(image, row, v[i], i);
    }
    ml_add_scaled(image, v, -ml_dot(v, image, size) / 2, size);
    for (size_t i = size; i-- > 0;) {
        double *restrict row = matrix + i * side;
        for (size_t j = 0; j <= i; j++)
            row[j] -= v[i] * image[j] + image[i] * v[j];
    }
}

/* Clears the last row that is left but for its last two entries, and keeps the reflection there. */
static void reflect_row(ml_eigen *eigen)
{
    size_t size = eigen->next;
    double *row = eigen->matrix + size * eigen->side, length = sqrt(ml_dot(row, row, size));
    eigen->diagonal[size] = row[size];
    if (size == 0) {
        eigen->phase = ML_ROTATING;
        return;
    }
    eigen->next--;
    if (length < NEGLIGIBLE) {
        memset(row, 0, size * sizeof *row);
        return;
    }
    double scale = 1 / sqrt(length * (length + fabs(row[size - 1])));
    eigen->off_diagonal[size - 1] = -copysign(length, row[size - 1]);
    row[size - 1] -= eigen->off_diagonal[size - 1];
    for (size_t i = 0; i < size; i++)
        row[i] *= scale;
    reflect_matrix(eigen->matrix, eigen->side, size, row, eigen->image);
}

/* One QL sweep from `last` up to `first`, with Wilkinson's shift. */
static void sweep(ml_eigen *eigen, size_t first, size_t last)
{
    double *diagonal = eigen->diagonal, *off_diagonal = eigen->off_diagonal;
    double ratio = (diagonal[first + 1] - diagonal[first]) / (2 * off_diagonal[first]);
    double shift =
        diagonal[first] - off_diagonal[first] / (ratio + copysign(hypot(ratio, 1), ratio));
    double cosine = 1, sine = 1, moved = 0, pivot = diagonal[last] - shift;
    for (size_t i = last; i-- > first;) {
        double bulge = sine * off_diagonal[i], kept = cosine * off_diagonal[i];
        double length = off_diagonal[i + 1] = sqrt(bulge * bulge + pivot * pivot);
        if (length < NEGLIGIBLE * DBL_EPSILON) { /* the matrix has split here */
            diagonal[i + 1] -= moved;
            off_diagonal[last] = 0;
            return;
        }
        sine = bulge / length;
        cosine = pivot / length;
        double lower = diagonal[i + 1] - moved;
        double turned = (diagonal[i] - lower) * sine + 2 * cosine * kept;
        moved = sine * turned;
        diagonal[i + 1] = lower + moved;
        pivot = cosine * turned - kept;
        eigen->rotations[eigen->rotation_count++] = (ml_rotation){cosine, sine, i};
    }
    diagonal[first] -= moved;
    off_diagonal[first] = pivot;
    off_diagonal[last] = 0;
}

static int by_falling_value(const void *first, const void *second)
{
    const ml_eigenvalue *a = first, *b = second;
    return a->value != b->value ? (a->value < b->value) * 2 - 1 : (a->place > b->place) * 2 - 1;
}

static ml_status choose_vectors(ml_eigen *eigen)
{
    double trace = 0, covered = 0;
    for (size_t i = 0; i < eigen->side; i++) {
        eigen->values[i] = (ml_eigenvalue){eigen->diagonal[i] * eigen->unit, i};
        trace += eigen->values[i].value;
    }
    qsort(eigen->values, eigen->side, sizeof *eigen->values, by_falling_value);
    for (size_t i = 0; eigen->share > 0 && i < eigen->count; i++) {
        covered += eigen->values[i].value;
        if (covered > eigen->share * trace)
            eigen->count = i + 1;
    }
    eigen->vectors = ml_calloc(eigen->alloc, eigen->side, eigen->count * sizeof(double));
    if (!eigen->vectors)
        return ML_NO_MEMORY;
    for (size_t i = 0; i < eigen->count; i++)
        eigen->vectors[eigen->values[i].place * eigen->count + i] = 1;
    eigen->phase = ML_UNROTATING;
    return ML_OK;
}

static bool is_split(const ml_eigen *eigen, size_t place)
{
    double scale = fabs(eigen->diagonal[place]) + fabs(eigen->diagonal[place + 1]);
    return fabs(eigen->off_diagonal[place]) <= DBL_EPSILON * scale + NEGLIGIBLE;
}

static ml_status rotate(ml_eigen *eigen)
{
    size_t first = eigen->next, last = first;
    while (last + 1 < eigen->side && !is_split(eigen, last))
        last++;
    if (last == first || eigen->sweeps++ == MOST_SWEEPS) {
        eigen->sweeps = 0;
        return ++eigen->next == eigen->side ? choose_vectors(eigen) : ML_OK;
    }
    ML_TRY(ML_RESERVE(eigen->alloc, eigen->rotations, eigen->rotation_capacity,
                      eigen->rotation_count + last - first));
    sweep(eigen, first, last);
    return ML_OK;
}

ML_VECTORISED static void undo_rotations(ml_eigen *eigen)
{
    size_t count = eigen->count;
    for (size_t done = 0; done < eigen->side && eigen->rotation_count > 0; done++) {
        ml_rotation turn = eigen->rotations[--eigen->rotation_count];
        double *upper = eigen->vectors + turn.place * count, *lower = upper + count;
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            double a = upper[i], b = lower[i];
            upper[i] = turn.cosine * a + turn.sine * b;
            lower[i] = turn.cosine * b - turn.sine * a;
        }
    }
    if (eigen->rotation_count == 0) {
        eigen->phase = ML_UNREFLECTING;
        eigen->next = 0;
    }
}

static void undo_reflection(ml_eigen *eigen)
{
    size_t size = eigen->next++, count = eigen->count;
    const double *v = eigen->matrix + size * eigen->side;
    memset(eigen->image, 0, count * sizeof *eigen->image);
    for (size_t i = 0; i < size; i++)
        ml_add_scaled(eigen->image, eigen->vectors + i * count, v[i], count);
    for (size_t i = 0; i < size; i++)
        ml_add_scaled(eigen->vectors + i * count, eigen->image, -v[i], count);
    if (eigen->next == eigen->side) {
        unsort_axes(eigen);
        eigen->phase = ML_DIAGONAL;
    }
}

ml_status ml_eigen_step(ml_eigen *eigen)
{
    if (eigen->phase == ML_REFLECTING)
        reflect_row(eigen);
    else if (eigen->phase == ML_ROTATING)
        ML_TRY(rotate(eigen));
    else if (eigen->phase == ML_UNROTATING)
        undo_rotations(eigen);
    else if (eigen->phase == ML_UNREFLECTING)
        undo_reflection(eigen);
    return eigen->phase == ML_DIAGONAL ? ML_OK : ML_PAUSED;
}

void ml_eigen_free(ml_eigen *eigen)
{
    ml_free(eigen->alloc, eigen->diagonal);
    ml_free(eigen->alloc, eigen->values);
    ml_free(eigen->alloc, eigen->exchanges);
    ml_free(eigen->alloc, eigen->vectors);
    ml_free(eigen->alloc, eigen->rotations);
}
