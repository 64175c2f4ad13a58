#include "learn/hierarchy.h"

#include "learn/native/calls.h"

static void release(void *hierarchy, ml_alloc *alloc)
{
    (void)alloc;
    ml_hierarchy_free(*(ml_hierarchy **)hierarchy);
}

static ml_status step(void *hierarchy, size_t budget)
{
    return ml_hierarchy_step(hierarchy, budget);
}

/* Gives nothing when its time runs out. `joins` has two rows, from 1, and a height for each merge.
 */
int mlb_learn_hierarchy(lua_State *L)
{
    static const mlb_type type = {"moonlab.Linking", sizeof(ml_hierarchy *), 0, release, true};
    static const char *const linkages[] = {"ward", "single", "complete", "average", NULL};
    const ml_match *training = mlb_begin_training(L, MLB_NEEDS_NO_TARGET);
    ml_points points = mlb_push_points(L, mlb_check_encoder(L, ENCODER), training);
    ml_linkage linkage = (ml_linkage)mlb_choice_field(L, OPTIONS, "linkage", linkages, 0);
    ml_hierarchy **hierarchy = mlb_new_scoped(L, &type);
    mlb_check(L, ml_hierarchy_new(mlb_alloc(L), &points, linkage, hierarchy));
    if (mlb_run_in_time(L, (mlb_job){"learn.hierarchy", *hierarchy, step}, NULL))
        return 0;

    const ml_merge *merges = ml_hierarchy_result(*hierarchy);
    size_t count = points.rows - 1, cells = points.rows * points.width;
    double *joins = mlb_scratch(L, count, 3 * sizeof *joins);
    for (size_t i = 0; i < count; i++) {
        joins[3 * i] = merges[i].first + 1;
        joins[3 * i + 1] = merges[i].second + 1;
        joins[3 * i + 2] = merges[i].height;
    }
    double *widened = mlb_scratch(L, points.pixels ? cells : 0, sizeof *widened);
    for (size_t row = 0; points.pixels && row < points.rows; row++)
        ml_point(&points, row, widened + row * points.width);
    lua_newtable(L);
    mlb_set_array(L, "joins", joins, 3 * count * sizeof *joins);
    mlb_set_array(L, "centres", points.pixels ? widened : points.numbers, cells * sizeof(double));
    return 1;
}
