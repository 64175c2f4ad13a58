#include "minimax/graph.h"

#include "core/store.h"
#include "minimax/score.h"

/* With no cycle in sight the depth-first search will finish, so less memory is worth spending. */
enum { MOST_POSITIONS = 1 << 24, MOST_WITHOUT_A_CYCLE = 1 << 20, MOST_SWEEPS_OF_CHANCE = 10000 };
static const double SETTLED = 1e-14;

typedef struct {
    ml_score score; /* player 1's */
    size_t first_edge;
    uint32_t edge_count, next_edge;
    int player;
    uint8_t proof;
    enum { UNSEEN, OPEN, CLOSED, ON_THE_LINE } mark : 8;
} position;

typedef struct {
    uint32_t to;
    double probability;
} edge;

typedef struct {
    uint32_t *ids;
    size_t count, capacity;
} id_list;

struct ml_game_graph {
    ml_minimax *engine;
    ml_store states;
    position *positions;
    edge *edges;
    size_t positions_capacity, edge_count, edges_capacity;
    id_list path;  /* of the depth-first walk */
    id_list order; /* in which positions were closed: but for cycles, each after its successors */
    bool has_cycle, has_chance, changed;
    size_t swept, sweeps;
};

static ml_status append(ml_game_graph *graph, id_list *list, uint32_t id)
{
    ML_TRY(ML_RESERVE(graph->engine->alloc, list->ids, list->capacity, list->count + 1));
    list->ids[list->count++] = id;
    return ML_OK;
}

ml_game_graph *ml_game_graph_new(ml_minimax *engine)
{
    ml_game_graph *graph = ml_calloc(engine->alloc, 1, sizeof *graph);
    if (graph)
        *graph = (ml_game_graph){engine, {.alloc = engine->alloc}};
    return graph;
}

static ml_status number_slot(ml_game_graph *graph, size_t slot, uint32_t *id)
{
    ml_minimax *engine = graph->engine;
    ml_state state;
    bool added, over;
    double utility;
    ML_TRY(ml_game_visit(engine, slot, &over, &utility));
    engine->result.leaves += over;
    ML_TRY(ML_RULES(engine->rules, save, slot, &state));
    ML_TRY(ML_RESERVE(engine->alloc, graph->positions, graph->positions_capacity,
                      graph->states.count + 1));
    ML_TRY(ml_store_add(&graph->states, state, ml_state_hash(state), id, &added));
    if (added && over)
        graph->positions[*id] =
            (position){ml_score_of_utility(engine, utility, 0), .proof = ML_PROVED, .mark = CLOSED};
    else if (added)
        graph->positions[*id] = (position){ml_score_of_estimate(engine->draw)};
    return ML_OK;
}

static ml_status load(ml_game_graph *graph, uint32_t id, ml_turn *turn)
{
    ML_TRY(ML_RULES(graph->engine->rules, load, 0, ml_store_get(&graph->states, id)));
    return ml_game_turn(graph->engine, 0, turn);
}

static ml_status open_position(ml_game_graph *graph, uint32_t id)
{
    ml_minimax *engine = graph->engine;
    ml_turn turn;
    ML_TRY(load(graph, id, &turn));
    if (graph->states.count > (graph->has_cycle ? MOST_POSITIONS : MOST_WITHOUT_A_CYCLE) ||
        (engine->options.max_nodes &&
         engine->result.nodes + turn.count > engine->options.max_nodes))
        return ML_LIMIT;
    size_t first = graph->edge_count;
    ML_TRY(ML_RESERVE(engine->alloc, graph->edges, graph->edges_capacity, first + turn.count));
    edge *edges = graph->edges + first;
    graph->edge_count += turn.count;
    graph->has_chance |= turn.player == ML_CHANCE;
    for (size_t i = 0; i < turn.count; i++)
        edges[i] = (edge){ML_NO_STATE, turn.player == ML_CHANCE ? turn.probabilities[i] : 1};
    for (size_t i = 0; i < turn.count; i++) {
        if (edges[i].probability > 0) {
            ML_TRY(ML_RULES(engine->rules, apply, 0, i));
            ML_TRY(number_slot(graph, 1, &edges[i].to));
        }
    }
    position *at = &graph->positions[id];
    *at = (position){at->score, first, (uint32_t)turn.count, .player = turn.player, .mark = OPEN};
    ML_TRY(append(graph, &graph->path, id));
    return ML_PAUSED;
}

ml_status ml_game_graph_explore(ml_game_graph *graph)
{
    if (graph->states.count == 0) {
        uint32_t root;
        ML_TRY(ML_RULES(graph->engine->rules, load, 0, graph->engine->start));
        ML_TRY(number_slot(graph, 0, &root));
        return open_position(graph, root);
    }
    uint32_t id = graph->path.ids[graph->path.count - 1];
    position *at = &graph->positions[id];
    while (at->next_edge < at->edge_count) {
        uint32_t to = graph->edges[at->first_edge + at->next_edge++].to;
        if (to == ML_NO_STATE)
            continue;
        if (graph->positions[to].mark == UNSEEN)
            return open_position(graph, to);
        graph->has_cycle |= graph->positions[to].mark == OPEN;
    }
    at->mark = CLOSED;
    ML_TRY(append(graph, &graph->order, id));
    return --graph->path.count ? ML_PAUSED : ML_OK;
}

/* Player 1's score, and the index of the move that gets it. */
static ml_choice choose(const ml_game_graph *graph, const position *at, uint32_t *move)
{
    bool maximises = at->player == 1;
    ml_choice best = ML_NO_CHOICE;
    for (uint32_t i = 0; i < at->edge_count; i++) {
        const position *next = &graph->positions[graph->edges[at->first_edge + i].to];
        ml_choice child = ml_choice_for(
            maximises, (ml_choice){ml_score_from_earlier(next->score, 1), next->proof});
        if (child.score == best.score && child.proof & ~best.proof & ML_AT_LEAST)
            best.score--; /* of equal moves, one that is proved takes over */
        if (ml_choice_add(&best, child.score, child.proof))
            *move = i;
    }
    return ml_choice_for(maximises, best);
}

static bool average(const ml_game_graph *graph, const position *at, ml_choice *out)
{
    ml_expectation expectation = {0};
    const edge *edges = graph->edges + at->first_edge;
    for (uint32_t i = 0; i < at->edge_count; i++) {
        if (edges[i].to != ML_NO_STATE) {
            const position *next = &graph->positions[edges[i].to];
            ml_expectation_add(&expectation, graph->engine, edges[i].probability,
                               ml_score_from_earlier(next->score, 1), next->proof);
        }
    }
    return ml_expectation_score(&expectation, out);
}

/* Chance on a cycle only approaches its values. */
static bool differs(const ml_game_graph *graph, ml_score before, ml_score after)
{
    if (before == after || !graph->has_chance || ml_score_is_decisive(after))
        return before != after;
    double old = ml_score_value(graph->engine, before), new = ml_score_value(graph->engine, after);
    return fabs(new - old) > SETTLED * fmax(fabs(new), 1);
}

static ml_status set_line(ml_game_graph *graph)
{
    id_list *path = &graph->path;
    uint32_t move = 0;
    for (uint32_t id = 0;;) {
        position *at = &graph->positions[id];
        if (at->edge_count == 0 || at->player == ML_CHANCE || at->mark == ON_THE_LINE)
            break;
        at->mark = ON_THE_LINE;
        ML_TRY(append(graph, path, id));
        choose(graph, at, &move);
        id = graph->edges[at->first_edge + move].to;
    }
    ml_line *line = &graph->engine->result.line;
    for (ml_line_clear(line); path->count; path->count--) {
        uint32_t id = path->ids[path->count - 1];
        ml_turn turn;
        ML_TRY(load(graph, id, &turn));
        choose(graph, &graph->positions[id], &move);
        if (move < turn.count) /* rules that draw random numbers may list other actions now */
            ML_TRY(ml_line_prepend(graph->engine, line, 0, move));
    }
    return ML_OK;
}

static ml_status set_result(ml_game_graph *graph)
{
    ml_minimax_result *result = &graph->engine->result;
    const position *root = graph->positions;
    bool forced_end = !graph->has_chance && ml_score_nearness(root->score);
    result->value = ml_score_value(graph->engine, root->score);
    result->exact = root->proof == ML_PROVED || forced_end || ml_score_is_decisive(root->score);
    result->endless = !result->exact;
    result->distance = result->exact ? ml_score_distance(root->score) : -1;
    result->depth = ML_MAX(result->depth, result->distance);
    return set_line(graph);
}

ml_status ml_game_graph_solve(ml_game_graph *graph)
{
    uint32_t id = graph->order.ids[graph->swept++], move;
    position *at = &graph->positions[id];
    ml_choice now;
    if (at->player != ML_CHANCE) {
        now = choose(graph, at, &move);
    } else if (!average(graph, at, &now)) {
        ML_TRY(ML_RULES(graph->engine->rules, load, 0, ml_store_get(&graph->states, id)));
        return ml_game_fail(graph->engine, ML_GAME_NO_AVERAGE, 0, 0);
    }
    graph->changed |= now.proof != at->proof || differs(graph, at->score, now.score);
    at->score = now.score;
    at->proof = (uint8_t)now.proof;
    if (graph->swept < graph->order.count)
        return ML_PAUSED;
    if (!graph->has_cycle || !graph->changed ||
        (graph->has_chance && ++graph->sweeps == MOST_SWEEPS_OF_CHANCE))
        return set_result(graph);
    graph->swept = 0;
    graph->changed = false;
    return ML_PAUSED;
}

void ml_game_graph_free(ml_game_graph *graph)
{
    if (!graph)
        return;
    ml_alloc *alloc = graph->engine->alloc;
    ml_store_free(&graph->states);
    ml_free(alloc, graph->positions);
    ml_free(alloc, graph->edges);
    ml_free(alloc, graph->path.ids);
    ml_free(alloc, graph->order.ids);
    ml_free(alloc, graph);
}
