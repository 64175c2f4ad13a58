#include "ga/selection.h"

#include <math.h>
#include <stdlib.h>

static int best_first(const void *first, const void *second)
{
    const ml_ranked *a = first, *b = second;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return a->member < b->member ? -1 : 1;
}

void ml_sort_ranked(ml_ranked *ranked, size_t count)
{
    qsort(ranked, count, sizeof *ranked, best_first);
}

void ml_rank(const double *scores, size_t count, ml_ranked *out)
{
    for (uint32_t i = 0; i < count; i++)
        out[i] = (ml_ranked){scores[i], i};
    ml_sort_ranked(out, count);
}

/* In proportion to the score, or when one is negative, to its lead over the worst finite score. */
static void weigh_by_score(const double *scores, size_t count, double *weights)
{
    double best = -INFINITY, floor = 0;
    for (size_t i = 0; i < count; i++) {
        best = ML_MAX(best, scores[i]);
        if (isfinite(scores[i]))
            floor = ML_MIN(floor, scores[i]);
    }
    /* Halves, so that the difference of two huge scores stays finite. */
    double span = best / 2 - floor / 2;
    bool only_best = isinf(best) || span == 0;
    for (size_t i = 0; i < count; i++)
        weights[i] = only_best ? scores[i] == best : fmax(0, (scores[i] / 2 - floor / 2) / span);
}

/* Members that tie share the weights of their ranks. */
static void weigh_by_rank(const ml_selection *selection, const ml_ranked *ranked, size_t count,
                          double *weights)
{
    double all = (double)count, contestants = (double)selection->tournament;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && ranked[end].score == ranked[first].score)
            end++;
        double no_better = (double)(count - first), worse = (double)(count - end);
        double weight = (no_better + worse + 1) / 2;
        if (selection->kind == ML_TOURNAMENT)
            weight = (pow(no_better / all, contestants) - pow(worse / all, contestants)) /
                     (no_better - worse);
        for (size_t i = first; i < end; i++)
            weights[ranked[i].member] = weight;
    }
}

void ml_selection_shares(const ml_selection *selection, const double *scores, size_t count,
                         ml_ranked *room, double *shares)
{
    if (selection->kind == ML_ROULETTE || selection->kind == ML_SUS) {
        weigh_by_score(scores, count, shares);
    } else {
        ml_rank(scores, count, room);
        weigh_by_rank(selection, room, count, shares);
    }
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += shares[i];
    for (size_t i = 0; i < count; i++)
        shares[i] /= total;
}

static uint32_t hold_tournament(const double *scores, size_t count, size_t contestants,
                                ml_random *random)
{
    size_t winner = ml_random_below(random, count);
    while (--contestants) {
        size_t rival = ml_random_below(random, count);
        winner = scores[rival] > scores[winner] ? rival : winner;
    }
    return (uint32_t)winner;
}

/* The first member whose slice ends past the pointer. */
static uint32_t slice_at(const double *ends, size_t count, double pointer)
{
    size_t first = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        first += ends[first + left / 2 - 1] <= pointer ? left / 2 : 0;
    return (uint32_t)first;
}

void ml_select(const ml_selection *selection, const double *scores, size_t count, ml_ranked *room,
               double *wheel, ml_random *random, uint32_t *chosen, size_t wanted)
{
    if (selection->kind == ML_TOURNAMENT) {
        for (size_t i = 0; i < wanted; i++)
            chosen[i] = hold_tournament(scores, count, selection->tournament, random);
        return;
    }
    ml_selection_shares(selection, scores, count, room, wheel);
    while (wheel[count - 1] == 0) /* or rounding could land on an empty last slice */
        count--;
    for (size_t i = 1; i < count; i++)
        wheel[i] += wheel[i - 1];
    if (selection->kind == ML_SUS) {
        double offset = ml_random_unit(random);
        for (size_t i = 0; i < wanted; i++)
            chosen[i] = slice_at(wheel, count, ((double)i + offset) / (double)wanted);
        ml_random_shuffle(random, chosen, wanted); /* or members would mate with themselves */
    } else {
        for (size_t i = 0; i < wanted; i++)
            chosen[i] = slice_at(wheel, count, ml_random_unit(random));
    }
}
