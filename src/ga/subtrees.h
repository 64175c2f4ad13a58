/* Making and changing programs. None grows past the grammar's size. */
#ifndef ML_GA_SUBTREES_H
#define ML_GA_SUBTREES_H
#include "ga/program.h"

/* Koza's ramped half-and-half: of a random depth, and either full or ragged. */
void ml_program_draw(const ml_grammar *grammar, ml_random *random, ml_node *program);

/* The child is `own` with one subtree replaced by one of `other`. It overlaps neither. */
void ml_program_cross(const ml_grammar *grammar, const ml_node *own, const ml_node *other,
                      ml_node *child, ml_random *random);

/* Each of these changes the node at `place`, counting from 0. */

/* Puts a small random tree in the place of its subtree. */
void ml_program_regrow(const ml_grammar *grammar, ml_node *program, size_t place,
                       ml_random *random);
/* Gives it another function of as many arguments, or another leaf, or nudges its constant. */
void ml_program_change_node(const ml_grammar *grammar, ml_node *program, size_t place,
                            ml_random *random);
/* Puts one of the subtrees below it in its place. */
void ml_program_hoist(ml_node *program, size_t place, ml_random *random);

/* The share of places in which two programs differ, counting from their roots. */
double ml_program_distance(const ml_node *first, const ml_node *second);

#endif
