#include <math.h>

#include "minimax/score.h"
#include "minimax/table.h"
#include "unit.h"

enum { POSITIONS = 40, MOST_MOVES = 3, DEEPEST = 4096, GAMES = 2000 };

/* A random game graph. A state is the number of its position, in one byte. */
typedef struct {
    struct {
        uint8_t count, next[MOST_MOVES];
        int player;
        double value;
    } positions[POSITIONS];
    uint8_t slots[DEEPEST];
} graph_game;

#define AT(self, slot) (&((graph_game *)(self))->positions[((graph_game *)(self))->slots[slot]])

static ml_status load(void *self, size_t slot, ml_state state)
{
    ((graph_game *)self)->slots[slot] = state.bytes[0];
    return ML_OK;
}

static ml_status save(void *self, size_t slot, ml_state *out)
{
    *out = (ml_state){&((graph_game *)self)->slots[slot], 1};
    return ML_OK;
}

static ml_status actions(void *self, size_t slot, size_t *count)
{
    *count = AT(self, slot)->count;
    return ML_OK;
}

static ml_status action(void *self, size_t slot, size_t index, ml_state *out)
{
    *out = (ml_state){&AT(self, slot)->next[index], 1};
    return ML_OK;
}

static ml_status apply(void *self, size_t slot, size_t index)
{
    if (slot + 1 == DEEPEST)
        return ML_LIMIT;
    ((graph_game *)self)->slots[slot + 1] = AT(self, slot)->next[index];
    return ML_OK;
}

static ml_status player(void *self, size_t slot, int *out)
{
    *out = AT(self, slot)->player;
    return ML_OK;
}

static ml_status utility(void *self, size_t slot, bool *over, double *out)
{
    *over = AT(self, slot)->count == 0;
    *out = AT(self, slot)->value;
    return ML_OK;
}

static ml_status evaluate(void *self, size_t slot, double *out)
{
    *out = AT(self, slot)->value;
    return ML_OK;
}

static ml_status chances(void *self, size_t slot, size_t *count, const double **probabilities)
{
    static const double odds[MOST_MOVES][MOST_MOVES] = {{1}, {0.3, 0.7}, {0.1, 0.2, 0.7}};
    *count = AT(self, slot)->count;
    *probabilities = odds[*count - 1];
    return ML_OK;
}

static ml_status finish(void *self)
{
    (void)self;
    return ML_OK;
}

static const ml_rules_ops OPS = {.load = load,
                                 .save = save,
                                 .actions = actions,
                                 .action = action,
                                 .apply = apply,
                                 .player = player,
                                 .utility = utility,
                                 .evaluate = evaluate,
                                 .chances = chances,
                                 .finish = finish};

static void draw_game(graph_game *game, uint64_t seed, bool cycles)
{
    ml_random random = ml_random_seeded(seed, 0);
    for (int i = 0; i < POSITIONS; i++) {
        bool ends = i == POSITIONS - 1 || (i > 3 && ml_random_below(&random, 4) == 0);
        game->positions[i].count = ends ? 0 : 1 + ml_random_below(&random, MOST_MOVES);
        game->positions[i].player = (int)ml_random_below(&random, 3 + seed % 2) + !(seed % 2);
        game->positions[i].value = (double)ml_random_below(&random, 5) - 2;
        for (int move = 0; move < game->positions[i].count; move++)
            game->positions[i].next[move] =
                cycles ? ml_random_below(&random, POSITIONS)
                       : i + 1 + ml_random_below(&random, ML_MIN(9, POSITIONS - 1 - i));
    }
}

static ml_minimax_result search(graph_game *game, const char *algorithm, int depth, size_t budget)
{
    ml_rules rules = {&OPS, game};
    ml_minimax_options options = {ml_minimax_find(algorithm),
                                  depth,
                                  .least = -2,
                                  .most = 2,
                                  .playouts = 50,
                                  .exploration = 1,
                                  .random = ml_random_seeded(1, 0)};
    ml_minimax *engine;
    ml_status status =
        ml_minimax_new(&test_alloc, &rules, (ml_state){(const uint8_t *)"", 1}, &options, &engine);
    ck_assert_ok(status);
    while ((status = ml_minimax_step(engine, budget)) == ML_PAUSED)
        continue;
    ck_assert_ok(status);
    ck_assert_ok(ml_minimax_finish(engine));
    ml_minimax_result result = *ml_minimax_result_of(engine);
    ml_minimax_free(engine);
    return result;
}

START_TEST(pruning_never_changes_a_value)
{
    graph_game game;
    for (uint64_t seed = 0; seed < GAMES; seed++) {
        bool cycles = seed % 4 > 1;
        int depth = cycles || seed % 8 > 3 ? (int)(seed / 8 % 10) : ML_MINIMAX_NO_DEPTH;
        draw_game(&game, seed, cycles);
        double value = search(&game, "plain", depth, 1000).value;
        if (search(&game, "alphabeta", depth, 1000).value != value ||
            search(&game, "best", depth, 1000).value != value)
            ck_abort_msg("game %d at depth %d", (int)seed, depth);
    }
}
END_TEST

static const char *const NAMES[] = {"plain", "alphabeta", "best", "mcts"};

START_TEST(the_size_of_a_step_changes_nothing)
{
    graph_game game;
    for (uint64_t seed = 0; seed < 50; seed++) {
        draw_game(&game, seed, strcmp(NAMES[_i], "best") == 0);
        ml_minimax_result whole = search(&game, NAMES[_i], ML_MINIMAX_NO_DEPTH, 1 << 20);
        ml_minimax_result stepped = search(&game, NAMES[_i], ML_MINIMAX_NO_DEPTH, 1);
        ck_assert(whole.value == stepped.value && whole.nodes == stepped.nodes);
    }
}
END_TEST

START_TEST(scores_sort_as_a_player_would)
{
    ml_minimax engine = {.options = {.least = -5, .most = 5}};
    ml_score rising[] = {
        ml_score_of_utility(&engine, -5, 2),
        ml_score_of_utility(&engine, -5, 4),
        ml_score_of_estimate(-INFINITY),
        ml_score_of_utility(&engine, -1, 9),
        ml_score_of_estimate(-1),
        ml_score_of_estimate(-0.0),
        ml_score_of_estimate(5e-324),
        ml_score_of_utility(&engine, 1, 3),
        ml_score_of_utility(&engine, 1, 1),
        ml_score_of_estimate(INFINITY),
        ml_score_of_utility(&engine, 5, 3),
        ML_SCORE_INFINITE,
    };
    for (size_t i = 1; i < ML_COUNT(rising); i++)
        ck_assert(rising[i - 1] < rising[i]);
    ck_assert(ml_score_value(&engine, rising[3]) == -1);
    ck_assert_int_eq(ml_score_distance(ml_score_from_earlier(rising[3], 2)), 11);
}
END_TEST

START_TEST(a_growing_table_keeps_its_entries)
{
    enum { ENTRIES = 20000 };
    ml_table table = {0};
    for (uint32_t key = 1; key <= ENTRIES; key++) {
        while (!ml_table_is_ready(&table))
            if (ml_table_grow(&table, &test_alloc) != ML_OK)
                ck_abort();
        ml_table_store(&table, (ml_entry){key, .depth = 9, .move = key});
    }
    uint32_t found = 0;
    for (uint32_t key = 0; key <= 2 * ENTRIES; key++)
        found += ml_table_find(&table, key, 9) && ml_table_find(&table, key, 9)->move == key;
    ck_assert_uint_eq(found, ENTRIES);
    ml_table_free(&table, &test_alloc);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, pruning_never_changes_a_value);
    tcase_add_loop_test(tests, the_size_of_a_step_changes_nothing, 0, ML_COUNT(NAMES));
    tcase_add_test(tests, scores_sort_as_a_player_would);
    tcase_add_test(tests, a_growing_table_keeps_its_entries);
}
