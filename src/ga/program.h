/* Programs, the candidates of genetic programming: trees of arithmetic on some inputs. A program is
 * an array of nodes. The first holds the count of the others, which follow in postfix order, so a
 * subtree is the stretch that ends at its root. */
#ifndef ML_GA_PROGRAM_H
#define ML_GA_PROGRAM_H
#include "core/core.h"

enum { ML_MOST_NODES = 1000, ML_MOST_INPUTS = 100, ML_MOST_CONSTANTS = 100 };

typedef enum {
    ML_NODE_CONSTANT,
    ML_NODE_INPUT,
    ML_NODE_ADD,
    ML_NODE_SUBTRACT,
    ML_NODE_MULTIPLY,
    ML_NODE_DIVIDE,
    ML_NODE_MIN,
    ML_NODE_MAX,
    ML_NODE_AND,
    ML_NODE_OR,
    ML_NODE_NOT,
    ML_NODE_NEGATE,
    ML_NODE_ABS,
    ML_NODE_SQUARE,
    ML_NODE_SQRT,
    ML_NODE_EXP,
    ML_NODE_LOG,
    ML_NODE_SIN,
    ML_NODE_COS,
    ML_NODE_IF,
    ML_NODE_KINDS,
} ml_node_kind;

typedef struct {
    const char *name;
    size_t arity;
} ml_node_description;

extern const ml_node_description ML_NODES[ML_NODE_KINDS];

typedef struct {
    uint32_t kind;
    uint32_t number; /* of an input, from 0; in the first node, the count */
    double value;    /* of a constant */
} ml_node;

/* What programs are made of. */
typedef struct {
    size_t inputs; /* at least 1 */
    ml_node_kind functions[ML_NODE_KINDS];
    size_t function_count; /* at least 1 */
    double constants[ML_MOST_CONSTANTS];
    size_t constant_count;
    bool draws_constants; /* from `low` to `high`, beside those of the list */
    double low, high;
    size_t most_nodes; /* from 1 to ML_MOST_NODES */
} ml_grammar;

static inline size_t ml_program_size(const ml_node *program)
{
    return program[0].number;
}

static inline size_t ml_program_bytes(const ml_node *program)
{
    return (ml_program_size(program) + 1) * sizeof *program;
}

/* Whether these bytes are one whole tree that fits the grammar's inputs and size. */
bool ml_program_fits(const ml_grammar *grammar, const ml_node *program, size_t bytes);

/* Gives false when the program reads an input that is not there, or its nodes are no tree. They
 * must be as many as the first says. */
bool ml_program_run(const ml_node *program, const double *inputs, size_t input_count, double *out);

#endif
