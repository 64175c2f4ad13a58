#include "ga/subtrees.h"

#include <math.h>
#include <string.h>

enum { LEAST_DEPTH = 2, MOST_DEPTH = 5, MOST_REGROWN_DEPTH = 2, TRIES = 8, NUDGE_SCALES = 4 };

/* Most nodes are leaves, and swapping those changes little, so Koza cuts at a function this often.
 */
static const double CHANCE_OF_INNER_CUT = 0.9, CHANCE_OF_EARLY_LEAF = 0.4;

/* Nodes from `first` up to `end`, in an array that starts after the count. */
typedef struct {
    size_t first, end;
} stretch;

static size_t arity_of(const ml_node *node)
{
    return ML_NODES[node->kind].arity;
}

static stretch subtree_at(const ml_node *nodes, size_t root)
{
    size_t first = root;
    for (size_t missing = arity_of(&nodes[root]); missing > 0; missing--)
        missing += arity_of(&nodes[--first]);
    return (stretch){first, root + 1};
}

/* To four digits of the range's width, so that a formula prints just what it computes. */
static double rounded(const ml_grammar *grammar, double value)
{
    double width = grammar->high - grammar->low;
    if (width > 0) {
        int decimals = 3 - (int)floor(log10(width));
        double scale = pow(10, decimals > 0 ? decimals : -decimals);
        value = decimals > 0 ? round(value * scale) / scale : round(value / scale) * scale;
    }
    return fmax(grammar->low, fmin(value, grammar->high)) + 0.0;
}

/* All constants together are as likely as one input. */
static ml_node draw_leaf(const ml_grammar *grammar, ml_random *random)
{
    size_t constants = grammar->constant_count + grammar->draws_constants;
    size_t input = ml_random_below(random, grammar->inputs + (constants > 0));
    if (input < grammar->inputs)
        return (ml_node){ML_NODE_INPUT, (uint32_t)input};
    size_t constant = ml_random_below(random, constants);
    if (constant < grammar->constant_count)
        return (ml_node){ML_NODE_CONSTANT, .value = grammar->constants[constant]};
    double value = grammar->low + ml_random_unit(random) * (grammar->high - grammar->low);
    return (ml_node){ML_NODE_CONSTANT, .value = rounded(grammar, value)};
}

static ml_node draw_function(const ml_grammar *grammar, ml_random *random)
{
    return (ml_node){grammar->functions[ml_random_below(random, grammar->function_count)]};
}

/* Writes a tree of at most `room` nodes, and gives their count. Its root is a function if it can
 * be, and each branch below that ends early with the chance `raggedness`. */
static size_t grow(const ml_grammar *grammar, ml_node *nodes, size_t room, size_t depth,
                   double raggedness, ml_random *random)
{
    ml_node root = draw_function(grammar, random);
    size_t arity = arity_of(&root), count = 0;
    if (depth == 0 || arity >= room) {
        nodes[0] = draw_leaf(grammar, random);
        return 1;
    }
    for (size_t left = arity; left > 0; left--) {
        size_t below = ml_random_unit(random) < raggedness ? 0 : depth - 1;
        count += grow(grammar, nodes + count, (room - 1 - count) / left, below, raggedness, random);
    }
    nodes[count] = root;
    return count + 1;
}

void ml_program_draw(const ml_grammar *grammar, ml_random *random, ml_node *program)
{
    size_t depth = LEAST_DEPTH + ml_random_below(random, MOST_DEPTH - LEAST_DEPTH + 1);
    double raggedness = ml_random_bits(random) & 1 ? CHANCE_OF_EARLY_LEAF : 0;
    size_t count = grow(grammar, program + 1, grammar->most_nodes, depth, raggedness, random);
    program[0] = (ml_node){.number = (uint32_t)count};
}

/* `graft` lies outside the program. */
static void replace(ml_node *program, stretch old, const ml_node *graft, size_t count)
{
    ml_node *nodes = program + 1;
    size_t after = ml_program_size(program) - old.end;
    memmove(nodes + old.first + count, nodes + old.end, after * sizeof *nodes);
    memcpy(nodes + old.first, graft, count * sizeof *nodes);
    program[0].number = (uint32_t)(old.first + count + after);
}

static stretch draw_cut(const ml_node *program, ml_random *random)
{
    bool wants_function = ml_random_unit(random) < CHANCE_OF_INNER_CUT;
    size_t root = 0;
    for (int tries = 0; tries < TRIES; tries++) {
        root = ml_random_below(random, ml_program_size(program));
        if ((arity_of(&program[1 + root]) > 0) == wants_function)
            break;
    }
    return subtree_at(program + 1, root);
}

void ml_program_cross(const ml_grammar *grammar, const ml_node *own, const ml_node *other,
                      ml_node *child, ml_random *random)
{
    memcpy(child, own, ml_program_bytes(own));
    for (int tries = 0; tries < TRIES; tries++) {
        stretch old = draw_cut(own, random), graft = draw_cut(other, random);
        size_t kept = ml_program_size(own) - (old.end - old.first), count = graft.end - graft.first;
        if (kept + count <= grammar->most_nodes) {
            replace(child, old, other + 1 + graft.first, count);
            return;
        }
    }
}

void ml_program_regrow(const ml_grammar *grammar, ml_node *program, size_t place, ml_random *random)
{
    ml_node graft[ML_MOST_NODES];
    stretch old = subtree_at(program + 1, place);
    size_t room = grammar->most_nodes - ml_program_size(program) + (old.end - old.first);
    size_t depth = ml_random_below(random, MOST_REGROWN_DEPTH + 1);
    replace(program, old, graft, grow(grammar, graft, room, depth, CHANCE_OF_EARLY_LEAF, random));
}

void ml_program_change_node(const ml_grammar *grammar, ml_node *program, size_t place,
                            ml_random *random)
{
    ml_node *node = program + 1 + place;
    if (node->kind == ML_NODE_CONSTANT && grammar->draws_constants) {
        double scale = pow(10, -(double)ml_random_below(random, NUDGE_SCALES));
        double step = (ml_random_unit(random) - 0.5) * scale * (grammar->high - grammar->low);
        node->value = rounded(grammar, node->value + step);
        return;
    }
    for (int tries = 0; tries < TRIES; tries++) {
        ml_node other =
            arity_of(node) ? draw_function(grammar, random) : draw_leaf(grammar, random);
        bool differs =
            other.kind != node->kind || other.number != node->number || other.value != node->value;
        if (differs && arity_of(&other) == arity_of(node)) {
            *node = other;
            return;
        }
    }
}

void ml_program_hoist(ml_node *program, size_t place, ml_random *random)
{
    ml_node graft[ML_MOST_NODES];
    stretch old = subtree_at(program + 1, place);
    if (old.first == place)
        return;
    stretch kept = subtree_at(program + 1, old.first + ml_random_below(random, place - old.first));
    size_t count = kept.end - kept.first;
    replace(program, old, memcpy(graft, program + 1 + kept.first, count * sizeof *graft), count);
}

double ml_program_distance(const ml_node *first, const ml_node *second)
{
    size_t one = ml_program_size(first), other = ml_program_size(second), same = 0;
    for (size_t back = 0; back < ML_MIN(one, other); back++) {
        const ml_node *a = &first[one - back], *b = &second[other - back];
        same += a->kind == b->kind && a->number == b->number && a->value == b->value;
    }
    return 1 - (double)same / (double)ML_MAX(one, other);
}
