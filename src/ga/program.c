#include "ga/program.h"

#include <math.h>

const ml_node_description ML_NODES[ML_NODE_KINDS] = {
    [ML_NODE_CONSTANT] = {"constant", 0},
    [ML_NODE_INPUT] = {"input", 0},
    [ML_NODE_ADD] = {"+", 2},
    [ML_NODE_SUBTRACT] = {"-", 2},
    [ML_NODE_MULTIPLY] = {"*", 2},
    [ML_NODE_DIVIDE] = {"/", 2},
    [ML_NODE_MIN] = {"min", 2},
    [ML_NODE_MAX] = {"max", 2},
    [ML_NODE_AND] = {"and", 2},
    [ML_NODE_OR] = {"or", 2},
    [ML_NODE_NOT] = {"not", 1},
    [ML_NODE_NEGATE] = {"neg", 1},
    [ML_NODE_ABS] = {"abs", 1},
    [ML_NODE_SQUARE] = {"square", 1},
    [ML_NODE_SQRT] = {"sqrt", 1},
    [ML_NODE_EXP] = {"exp", 1},
    [ML_NODE_LOG] = {"log", 1},
    [ML_NODE_SIN] = {"sin", 1},
    [ML_NODE_COS] = {"cos", 1},
    [ML_NODE_IF] = {"if", 3},
};

bool ml_program_fits(const ml_grammar *grammar, const ml_node *program, size_t bytes)
{
    static const double zeroes[ML_MOST_INPUTS];
    double value;
    return bytes >= sizeof *program && ml_program_size(program) <= grammar->most_nodes &&
           ml_program_bytes(program) == bytes &&
           ml_program_run(program, zeroes, grammar->inputs, &value);
}

/* As in Koza's book, a function gives some number for any argument, so that every tree can run. */
static inline double apply(ml_node_kind kind, const double *earlier, double last)
{
    /* NOLINTBEGIN(clang-analyzer-core.*): the caller has checked the arity against the stack */
    switch (kind) {
    case ML_NODE_ADD:
        return earlier[0] + last;
    case ML_NODE_SUBTRACT:
        return earlier[0] - last;
    case ML_NODE_MULTIPLY:
        return earlier[0] * last;
    case ML_NODE_DIVIDE:
        return last == 0 ? 1 : earlier[0] / last;
    case ML_NODE_MIN:
        return ML_MIN(earlier[0], last);
    case ML_NODE_MAX:
        return ML_MAX(earlier[0], last);
    case ML_NODE_AND:
        return earlier[0] > 0 && last > 0;
    case ML_NODE_OR:
        return earlier[0] > 0 || last > 0;
    case ML_NODE_NOT:
        return !(last > 0);
    case ML_NODE_NEGATE:
        return -last;
    case ML_NODE_ABS:
        return fabs(last);
    case ML_NODE_SQUARE:
        return last * last;
    case ML_NODE_SQRT:
        return sqrt(fabs(last));
    case ML_NODE_EXP:
        return exp(last);
    case ML_NODE_LOG:
        return last == 0 ? 0 : log(fabs(last));
    case ML_NODE_SIN:
        return sin(last);
    case ML_NODE_COS:
        return cos(last);
    default:
        return earlier[0] > 0 ? earlier[1] : last;
    }
    /* NOLINTEND(clang-analyzer-core.*) */
}

/* The top of the stack is kept apart, in a register. Under the first value lies a dummy. */
bool ml_program_run(const ml_node *program, const double *inputs, size_t input_count, double *out)
{
    double stack[ML_MOST_NODES], top = 0;
    size_t count = ml_program_size(program), depth = 0;
    if (count > ML_MOST_NODES)
        return false;
    for (const ml_node *node = program + 1; node <= program + count; node++) {
        if (node->kind == ML_NODE_INPUT && node->number < input_count) {
            stack[depth++] = top;
            top = inputs[node->number];
        } else if (node->kind == ML_NODE_CONSTANT) {
            stack[depth++] = top;
            top = node->value;
        } else {
            size_t arity = node->kind < ML_NODE_KINDS ? ML_NODES[node->kind].arity : 0;
            if (arity == 0 || arity > depth)
                return false;
            depth -= arity - 1;
            top = apply(node->kind, stack + depth, top);
        }
    }
    *out = top;
    return depth == 1;
}
