/* The rules of a problem or a game, as the interpreted and the compiled provider both list them. */
#ifndef MLB_RULE_NAMES_H
#define MLB_RULE_NAMES_H

typedef enum {
    MLB_RULE_ACTIONS,
    MLB_RULE_RESULT,
    MLB_RULE_GOAL,
    MLB_RULE_COST,
    MLB_RULE_HEURISTIC,
    MLB_RULE_PLAYER,
    MLB_RULE_UTILITY,
    MLB_RULE_EVALUATE,
    MLB_RULE_CHANCES,
    MLB_RULE_COUNT
} mlb_rule;

/* How far from 1 the probabilities that `chances` gives may add up. */
#define MLB_PROBABILITY_SLACK 1e-6

#endif
