/* Principal components: finding them, and a row's coordinates along them. */
#include "learn/pca.h"

#include "learn/native/answer.h"

static void release(void *pca, ml_alloc *alloc)
{
    (void)alloc;
    ml_pca_free(*(ml_pca **)pca);
}

static ml_status step(void *pca, size_t budget)
{
    return ml_pca_step(pca, budget);
}

static void hurry(void *pca)
{
    ml_pca_hurry(pca);
}

int mlb_learn_pca(lua_State *L)
{
    static const mlb_type type = {"moonlab.Pca", sizeof(ml_pca *), 0, release, true};
    const ml_match *training = mlb_begin_training(L, MLB_NEEDS_NO_TARGET);
    ml_points points = mlb_push_points(L, mlb_check_encoder(L, ENCODER), training);
    lua_Integer most = (lua_Integer)ML_MIN(points.rows, points.width);
    ml_pca_settings settings = {
        .count = (size_t)mlb_integer_field(L, OPTIONS, "count", 1, most, most),
        .share = mlb_number_field(L, OPTIONS, "share", 0, 1, 0),
        .row_weights = mlb_row_weights(L, OPTIONS, points.rows),
    };
    ml_pca **pca = mlb_new_scoped(L, &type);
    mlb_check(L, ml_pca_new(mlb_alloc(L), &points, settings, mlb_pool(L, OPTIONS), pca));
    bool late = mlb_run_in_time(L, (mlb_job){"learn.pca", *pca, step}, hurry);

    const ml_components *found = ml_pca_result(*pca);
    size_t count = found->count, width = points.width;
    double *origin = mlb_scratch(L, count, sizeof *origin);
    for (size_t i = 0; i < count; i++)
        origin[i] = ml_dot(found->directions + i * width, found->mean, width);
    lua_newtable(L);
    mlb_set_array(L, "mean", found->mean, width * sizeof(double));
    mlb_set_array(L, "directions", found->directions, count * width * sizeof(double));
    mlb_set_array(L, "origin", origin, count * sizeof(double));
    mlb_set_array(L, "variances", found->variances, count * sizeof(double));
    mlb_set_number(L, "total_variance", found->total_variance);
    mlb_set_integer(L, "rows", (lua_Integer)found->rows);
    mlb_set_boolean(L, "late", late);
    return 1;
}

static bool read_components(lua_State *L, mlb_model *from)
{
    size_t width = from->width;
    const double *directions =
        mlb_array_field(L, PARTS, "directions", width * sizeof(double), &from->outputs);
    from->vectors = (ml_points){from->outputs, width, directions};
    from->numbers = mlb_numbers_field(L, PARTS, "mean", width);
    from->constants = mlb_numbers_field(L, PARTS, "origin", from->outputs);
    from->spare = width;
    from->work = from->outputs * width;
    return from->outputs > 0 && !from->schema->target;
}

/* The detail is the squared distance from the row to its shadow on the components. */
static double answer_components(const mlb_model *from, const mlb_workspace *at)
{
    for (size_t i = 0; i < from->outputs; i++)
        at->outputs[i] = at->products[i] - from->constants[i];
    double whole = ml_squared_distance(at->features, from->numbers, from->width, INFINITY);
    at->details[0] = fmax(whole - ml_dot(at->outputs, at->outputs, from->outputs), 0);
    return 0;
}

const mlb_family mlb_components_family = {"components", read_components, answer_components};
