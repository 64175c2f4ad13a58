/* A value and its distance from the end, as one integer that orders them as a player would.
 *
 * The high part is the value's bits, made to sort as integers. A utility at an end of the range
 * gets a rank beyond all others, so that no estimate can be taken for a win. The low part is the
 * nearness of the end. For a game that is won or lost it is FAR less the moves to that end, with
 * the winner's sign, and otherwise it is 0.
 *
 * So a negated score is the other side's view, and score + 1 is the next that there can be. */
#ifndef ML_MINIMAX_SCORE_H
#define ML_MINIMAX_SCORE_H
#include <stdlib.h>

#include "minimax/engine.h"

typedef __int128 ml_score;

enum { ML_SCORE_FAR = 1 << 30 };
#define ML_RANK_OF_A_WIN (INT64_MAX - 1)
#define ML_SCORE_INFINITE ml_score_of(INT64_MAX, 0)

static inline ml_score ml_score_of(int64_t rank, int32_t nearness)
{
    return (ml_score)rank * ((ml_score)1 << 64) + nearness;
}

static inline int32_t ml_score_nearness(ml_score score)
{
    return (int32_t)score;
}

static inline int64_t ml_score_rank(ml_score score)
{
    return (int64_t)((score - ml_score_nearness(score)) >> 64);
}

/* An end of the range, reached after `moves`. */
static inline ml_score ml_score_of_win(int moves)
{
    return ml_score_of(ML_RANK_OF_A_WIN, ML_SCORE_FAR - moves);
}

static inline bool ml_score_is_decisive(ml_score score)
{
    return llabs(ml_score_rank(score)) == ML_RANK_OF_A_WIN;
}

static inline ml_score ml_score_of_estimate(double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ml_score_of(bits < 0 ? -(bits & INT64_MAX) : bits, 0);
}

static inline ml_score ml_score_of_utility(const ml_minimax *engine, double value, int moves)
{
    if (value == engine->options.most)
        return ml_score_of_win(moves);
    if (value == engine->options.least)
        return -ml_score_of_win(moves);
    int winner = (value > engine->draw) - (value < engine->draw);
    return ml_score_of_estimate(value) + winner * (ML_SCORE_FAR - moves);
}

static inline double ml_score_value(const ml_minimax *engine, ml_score score)
{
    int64_t rank = ml_score_rank(score), bits = llabs(rank);
    if (bits == ML_RANK_OF_A_WIN)
        return rank > 0 ? engine->options.most : engine->options.least;
    double size;
    memcpy(&size, &bits, sizeof size);
    return rank < 0 ? -size : size;
}

/* The same end, as seen from `moves` earlier in the game. */
static inline ml_score ml_score_from_earlier(ml_score score, int moves)
{
    int32_t nearness = ml_score_nearness(score);
    return score - ((nearness > 0) - (nearness < 0)) * moves;
}

/* -1 unless the game is won or lost. */
static inline int ml_score_distance(ml_score score)
{
    return ml_score_nearness(score) ? ML_SCORE_FAR - abs(ml_score_nearness(score)) : -1;
}

/* The other side's view of ML_AT_LEAST and ML_AT_MOST. */
static inline unsigned ml_bounds_negated(unsigned bounds)
{
    return (bounds & ML_AT_LEAST) << 1 | bounds >> 1;
}

/* The best of a mover's choices so far. Start from ML_NO_CHOICE. */
typedef struct {
    ml_score score;
    unsigned proof;
} ml_choice;

#define ML_NO_CHOICE ((ml_choice){-ML_SCORE_INFINITE, ML_AT_MOST})

/* The chosen move proves a lower bound; an upper bound needs them all. True when it is chosen. */
static inline bool ml_choice_add(ml_choice *choice, ml_score score, unsigned proof)
{
    bool improves = score > choice->score;
    choice->proof &= proof | ML_AT_LEAST;
    if (improves)
        *choice = (ml_choice){score, (choice->proof & ML_AT_MOST) | (proof & ML_AT_LEAST)};
    return improves;
}

/* The same as player 1 sees it, or back again. */
static inline ml_choice ml_choice_for(bool maximises, ml_choice choice)
{
    return maximises ? choice : (ml_choice){-choice.score, ml_bounds_negated(choice.proof)};
}

/* The score of a chance state. When every outcome ends alike, it is that of the slowest. */
typedef struct {
    ml_average average;
    ml_score slowest;
    bool mixed, unproved;
} ml_expectation;

static inline void ml_expectation_add(ml_expectation *expectation, const ml_minimax *engine,
                                      double probability, ml_score score, unsigned proof)
{
    if (!expectation->average.started)
        expectation->slowest = score;
    expectation->mixed |= ml_score_rank(score) != ml_score_rank(expectation->slowest);
    expectation->unproved |= proof != ML_PROVED;
    if (abs(ml_score_nearness(score)) < abs(ml_score_nearness(expectation->slowest)))
        expectation->slowest = score;
    ml_average_add(&expectation->average, probability, ml_score_value(engine, score));
}

/* False when there is no average. */
static inline bool ml_expectation_score(const ml_expectation *expectation, ml_choice *out)
{
    double value = ml_average_value(&expectation->average);
    out->score = expectation->mixed ? ml_score_of_estimate(value) : expectation->slowest;
    out->proof = expectation->unproved ? 0 : ML_PROVED;
    return !isnan(value);
}

#endif
