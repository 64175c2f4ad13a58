#include "learn/solver.h"

#include <math.h>

#include "core/vectors.h"

/* Turns `vector` into the unit Householder vector whose reflection takes it onto its first axis,
 * and gives its coordinate there. */
static double make_householder_vector(double *vector, size_t length)
{
    double diagonal = -copysign(sqrt(ml_dot(vector, vector, length)), vector[0]);
    vector[0] -= diagonal;
    double size = sqrt(ml_dot(vector, vector, length));
    for (size_t i = 0; size > 0 && i < length; i++)
        vector[i] /= size;
    return diagonal;
}

static void reflect(double *vector, const double *householder, size_t length)
{
    ml_add_scaled(vector, householder, -2 * ml_dot(householder, vector, length), length);
}

static double *column_at(const ml_solver *solver, size_t place)
{
    return solver->columns + solver->order[place] * solver->count;
}

static double *row_at(const ml_solver *solver, size_t place)
{
    return solver->rows + place * solver->row_length;
}

/* Clears the longest column that is left, below the diagonal. False when all are noise. */
static bool pivot(ml_solver *solver)
{
    size_t done = solver->rank, length = solver->count - done, best = done;
    double longest = 0;
    for (size_t place = done; place < solver->count; place++) {
        const double *rest = column_at(solver, place) + done;
        double squared = ml_dot(rest, rest, length);
        if (squared > longest)
            best = place, longest = squared;
    }
    if (longest <= solver->noise)
        return false;
    size_t chosen = solver->order[best];
    solver->order[best] = solver->order[done];
    solver->order[done] = chosen;
    double *householder = column_at(solver, done) + done;
    double diagonal = make_householder_vector(householder, length);
    for (size_t place = done + 1; place <= solver->count; place++)
        reflect(column_at(solver, place) + done, householder, length);
    householder[0] = diagonal;
    solver->rank++;
    return true;
}

static void take_rows(ml_solver *solver)
{
    solver->row_length = solver->count + (solver->ridge > 0 ? solver->rank : 0);
    for (size_t row = 0; row < solver->rank; row++) {
        for (size_t place = row; place < solver->count; place++)
            row_at(solver, row)[place] = column_at(solver, place)[row];
        if (solver->ridge > 0)
            row_at(solver, row)[solver->count + row] = sqrt(solver->ridge);
    }
}

/* Clears the next row to the right of the diagonal, and keeps its Householder vector there. */
static void shorten(ml_solver *solver)
{
    size_t done = solver->next++, length = solver->row_length - done;
    double *householder = row_at(solver, done) + done;
    solver->diagonal[done] = make_householder_vector(householder, length);
    for (size_t row = done + 1; row < solver->rank; row++)
        reflect(row_at(solver, row) + done, householder, length);
}

static void substitute(ml_solver *solver)
{
    const double *right_side = column_at(solver, solver->count);
    double *solution = solver->solution;
    for (size_t row = 0; row < solver->rank; row++)
        solution[row] =
            (right_side[row] - ml_dot(row_at(solver, row), solution, row)) / solver->diagonal[row];
    for (size_t row = solver->rank; row-- > 0;)
        reflect(solution + row, row_at(solver, row) + row, solver->row_length - row);
    for (size_t place = 0; place < solver->count; place++)
        solver->weights[solver->order[place]] = solution[place];
}

bool ml_solver_step(ml_solver *solver)
{
    if (solver->phase == ML_PIVOTING) {
        if (!pivot(solver)) {
            take_rows(solver);
            solver->phase = ML_SHORTENING;
        }
    } else if (solver->next < solver->rank) {
        shorten(solver);
    } else if (solver->phase != ML_SOLVED) {
        substitute(solver);
        solver->phase = ML_SOLVED;
    }
    return solver->phase == ML_SOLVED;
}

ml_status ml_solver_init(ml_alloc *alloc, ml_solver *solver, size_t count, double ridge)
{
    size_t longest_row = ridge > 0 ? 2 * count : count;
    *solver = (ml_solver){.count = count, .ridge = ridge};
    solver->columns = ml_calloc(alloc, (count + 1) * (count + longest_row + 2), sizeof(double));
    solver->order = ml_calloc(alloc, count + 1, sizeof *solver->order);
    if (!solver->columns || !solver->order)
        return ML_NO_MEMORY;
    solver->rows = solver->columns + (count + 1) * count;
    solver->solution = solver->rows + count * longest_row;
    solver->diagonal = solver->solution + longest_row;
    solver->weights = solver->diagonal + count;
    for (size_t place = 0; place <= count; place++)
        solver->order[place] = place;
    return ML_OK;
}

void ml_solver_free(ml_alloc *alloc, ml_solver *solver)
{
    ml_free(alloc, solver->columns);
    ml_free(alloc, solver->order);
}
