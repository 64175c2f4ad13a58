/* How the models that need no products with many vectors answer for a row. */
#include "learn/bayes.h"
#include "learn/native/answer.h"
#include "learn/softmax.h"

/* Lends the sums, when the part `index` has them. An answer then needs no list of all the features.
 */
static bool read_sums(lua_State *L, mlb_model *from, size_t vectors)
{
    if (lua_getfield(L, PARTS, "index") == LUA_TNIL)
        return false;
    size_t inputs = from->schema->input_count, found;
    from->sums = mlb_array_field(L, PARTS, "index", inputs * sizeof *from->sums, &found);
    luaL_argcheck(L, found == vectors, PARTS, "its sums do not agree");
    from->sparse_encoder = mlb_check_encoder(L, ENCODER);
    from->width = from->encoder.width = 0;
    from->reads_values = true;
    from->spare = inputs * sizeof(ml_active_features) / sizeof(double);
    from->work = inputs * vectors;
    return true;
}

static int push_sums(lua_State *L, const mlb_model *from, const double *vectors, size_t count,
                     void (*prepare)(const ml_encoder *, const double *, ml_input_sums *))
{
    if (!ml_encoder_is_sparse(&from->encoder, from->schema))
        return 0;
    size_t inputs = from->schema->input_count;
    ml_input_sums *sums = mlb_scratch(L, count, inputs * sizeof *sums);
    for (size_t i = 0; i < count; i++)
        prepare(&from->encoder, vectors + i * from->width, sums + i * inputs);
    lua_pushlstring(L, (const char *)sums, count * inputs * sizeof *sums);
    return 1;
}

static ml_sparse_row sparse_row(const mlb_model *from, const mlb_workspace *at)
{
    return ml_sparse_encode(from->sparse_encoder, at->values, from->schema->input_count,
                            (ml_active_features *)at->spare);
}

static bool read_linear(lua_State *L, mlb_model *from)
{
    size_t blocks;
    from->count = from->width + 1;
    if (!read_sums(L, from, 1)) {
        from->terms = mlb_terms_field(L, PARTS, from->width, &from->count);
        from->work = from->spare = from->count;
    }
    from->numbers = mlb_array_field(L, PARTS, "weights", from->count * sizeof(double), &blocks);
    return from->schema->target && blocks == 1 && !from->classes;
}

/* Only when the terms are the constant and then the features themselves. */
static int push_linear_sums(lua_State *L, const mlb_model *from)
{
    bool is_plain = from->count == from->width + 1;
    for (size_t i = 1; is_plain && i < from->count; i++)
        is_plain = from->terms[i].parent == 0 && from->terms[i].feature == i - 1;
    return is_plain ? push_sums(L, from, from->numbers + 1, 1, ml_sparse_prepare_dot) : 0;
}

static double answer_linear(const mlb_model *from, const mlb_workspace *at)
{
    if (from->sums)
        return from->numbers[0] +
               ml_sparse_dot(sparse_row(from, at), from->numbers + 1, from->sums);
    ml_terms_expand(from->terms, from->count, at->features, at->spare, 1);
    return ml_dot(at->spare, from->numbers, from->count);
}

static bool read_bayes(lua_State *L, mlb_model *from)
{
    size_t blocks;
    from->count = ml_bayes_block(from->schema);
    from->numbers = mlb_array_field(L, PARTS, "likelihoods", from->count * sizeof(double), &blocks);
    from->width = from->encoder.width = 0;
    from->reads_values = true;
    from->work = from->schema->input_count * blocks;
    return from->classes && blocks == from->classes;
}

static double answer_bayes(const mlb_model *from, const mlb_workspace *at)
{
    return (double)ml_bayes_answer(from->schema, from->numbers, from->count, at->values,
                                   at->details);
}

static bool read_centres(lua_State *L, mlb_model *from)
{
    from->numbers =
        mlb_array_field(L, PARTS, "centres", from->width * sizeof(double), &from->count);
    from->work = from->count * from->width;
    read_sums(L, from, from->count);
    return from->count > 0;
}

static int push_centre_sums(lua_State *L, const mlb_model *from)
{
    return push_sums(L, from, from->numbers, from->count, ml_sparse_prepare_distance);
}

static double answer_centres(const mlb_model *from, const mlb_workspace *at)
{
    ml_sparse_row row = from->sums ? sparse_row(from, at) : (ml_sparse_row){&from->encoder};
    size_t width = row.encoder->width, best = 0;
    double least = INFINITY;
    for (size_t centre = 0; centre < from->count; centre++) {
        const double *point = from->numbers + centre * width;
        double squared =
            from->sums ? ml_sparse_squared_distance(row, point, from->sums + centre * row.count)
                       : ml_squared_distance(at->features, point, width, least);
        if (squared < least)
            best = centre, least = squared;
    }
    at->details[0] = least;
    return (double)best;
}

bool mlb_has_part(lua_State *L, const char *name)
{
    lua_getfield(L, PARTS, name);
    bool flag = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return flag;
}

static bool read_neighbours(lua_State *L, mlb_model *from)
{
    ml_neighbours *near = &from->neighbours;
    if (mlb_has_part(L, "coded")) {
        near->coding = mlb_push_coding(L, from->schema, &from->encoder);
        from->encoder = near->coding.others;
        from->width = from->encoder.width + near->coding.count;
        from->reads_values = true;
    }
    size_t width = from->width, rows;
    bool pixels = !from->reads_values && mlb_has_part(L, "pixels");
    const void *points =
        mlb_array_field(L, PARTS, "points", width * (pixels ? 1 : sizeof(double)), &rows);
    near->points = (ml_points){rows, width, pixels ? NULL : points, pixels ? points : NULL};
    near->sorted = mlb_array_field(L, PARTS, "sorted", sizeof *near->sorted, &rows);
    luaL_argcheck(L, rows == near->points.rows && rows > 0, PARTS, "its rows do not agree");
    if (mlb_has_part(L, "row_weights")) {
        near->row_weights = mlb_array_field(L, PARTS, "row_weights", sizeof(double), &rows);
        luaL_argcheck(L, rows == near->points.rows, PARTS, "its rows do not agree");
    }
    if (mlb_has_part(L, "index")) {
        size_t features = width - near->coding.count, screens;
        const void *room =
            mlb_array_field(L, PARTS, "index", ml_screen_size(rows, features), &screens);
        luaL_argcheck(L, screens == 1 && !pixels, PARTS, "its rows do not agree");
        near->screen = ml_screen_in(room, features);
    }
    near->axis = (size_t)mlb_integer_field(L, PARTS, "axis", 0, (lua_Integer)width - 1, 0);
    near->k = (size_t)mlb_integer_field(L, PARTS, "k", 1, (lua_Integer)rows, 1);
    near->weighted = mlb_has_part(L, "weighted");
    near->classes = from->classes;
    from->spare = width;
    from->work = rows * width;
    return from->schema->target;
}

static int push_screen(lua_State *L, const mlb_model *from)
{
    const ml_points *points = &from->neighbours.points;
    size_t features = points->width - from->neighbours.coding.count;
    if (points->pixels || features == 0)
        return 0;
    size_t size = ml_screen_size(points->rows, features);
    void *room = mlb_scratch(L, size, 1);
    if (!ml_screen_fill(points, features, room))
        return 0;
    lua_pushlstring(L, room, size);
    return 1;
}

static double answer_neighbours(const mlb_model *from, const mlb_workspace *at)
{
    const ml_coding *coding = &from->neighbours.coding;
    for (size_t i = 0; i < coding->count; i++)
        at->features[coding->others.width + i] = at->values[coding->categories[i].input];
    ml_neighbours_find(&from->neighbours, at->features, at->found, at->spare);
    size_t winner = ml_neighbours_vote(&from->neighbours, at->found, at->details);
    return from->classes ? (double)winner : at->details[0];
}

static bool read_logistic(lua_State *L, mlb_model *from)
{
    size_t weights;
    from->numbers = mlb_array_field(L, PARTS, "weights", sizeof(double), &weights);
    from->constants = mlb_numbers_field(L, PARTS, "intercepts", from->classes);
    from->count = from->width;
    from->work = weights;
    bool fits = from->classes && weights == (uint64_t)from->classes * from->width;
    read_sums(L, from, from->classes);
    if (mlb_has_part(L, "word_scores")) {
        const ml_dataset *data = mlb_test_dataset(L, SUBJECT);
        size_t rows;
        from->word_scores =
            mlb_array_field(L, PARTS, "word_scores", from->classes * sizeof(double), &rows);
        fits = fits && rows == (data ? data->rows : 1);
    }
    from->outputs = from->classes;
    return fits;
}

static int push_logistic_sums(lua_State *L, const mlb_model *from)
{
    return push_sums(L, from, from->numbers, from->classes, ml_sparse_prepare_dot);
}

static double answer_logistic(const mlb_model *from, const mlb_workspace *at)
{
    ml_sparse_row row = from->sums ? sparse_row(from, at) : (ml_sparse_row){0};
    for (size_t label = 0; label < from->classes; label++) {
        const double *weights = from->numbers + label * from->count;
        double sum = from->sums ? ml_sparse_dot(row, weights, from->sums + label * row.count)
                                : ml_dot(at->features, weights, from->count);
        if (from->word_scores)
            sum += from->word_scores[at->row * from->classes + label];
        at->details[label] = at->outputs[label] = from->constants[label] + sum;
    }
    size_t best;
    ml_softmax_doubles(at->details, from->classes, &best);
    return (double)best;
}

const mlb_family mlb_linear_family = {"linear", read_linear, answer_linear, push_linear_sums};
const mlb_family mlb_logistic_family = {"logistic", read_logistic, answer_logistic,
                                        push_logistic_sums};
const mlb_family mlb_neighbours_family = {"neighbours", read_neighbours, answer_neighbours,
                                          push_screen};
const mlb_family mlb_bayes_family = {"bayes", read_bayes, answer_bayes};
const mlb_family mlb_centres_family = {"centres", read_centres, answer_centres, push_centre_sums,
                                       .gives_centres = true};
