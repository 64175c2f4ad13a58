/* moonlab.native.plot: draws a figure, which bindings/plot/figure.lua describes. */
#include "plot/canvas.h"
#include "support/native/support.h"

enum { LARGEST_SIDE = 16384, WHITE = 0xFFFFFF, LARGEST_FONT = 500 };
static const double FARTHEST = 1e6;

static void release(void *canvas, ml_alloc *alloc)
{
    (void)alloc;
    ml_canvas_free(*(ml_canvas **)canvas);
}

static const mlb_type CANVAS = {"moonlab.Canvas", sizeof(ml_canvas *), 0, release, true};

static void open_canvas(lua_State *L, ml_canvas **canvas, ml_canvas_format format, double width,
                        double height, double scale)
{
    ml_error error = {0};
    mlb_check_error(L, ml_canvas_new(mlb_alloc(L), format, width, height, scale, canvas, &error),
                    &error);
}

static double coordinate(lua_State *L, int shape, const char *name)
{
    return mlb_number_field(L, shape, name, -FARTHEST, FARTHEST, 0);
}

static void draw_path(lua_State *L, ml_canvas *canvas, int shape, const ml_paint *paint)
{
    lua_getfield(L, shape, "points");
    int list = lua_gettop(L);
    luaL_checktype(L, list, LUA_TTABLE);
    size_t count = lua_rawlen(L, list);
    double *points = mlb_scratch(L, count, sizeof *points);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        points[i] = lua_tonumber(L, -1);
        luaL_argcheck(L, points[i] >= -FARTHEST && points[i] <= FARTHEST, 1, "a point is far off");
    }
    ml_canvas_path(canvas, points, count / 2, mlb_boolean_field(L, shape, "curved", false),
                   mlb_boolean_field(L, shape, "closed", false), paint);
}

static void draw_image(lua_State *L, ml_canvas *canvas, int shape, double x, double y)
{
    lua_Integer columns = mlb_integer_field(L, shape, "columns", 1, LARGEST_SIDE, 1);
    lua_Integer rows = mlb_integer_field(L, shape, "rows", 1, LARGEST_SIDE, 1);
    double box[] = {x, y, coordinate(L, shape, "width"), coordinate(L, shape, "height")};
    size_t size;
    lua_getfield(L, shape, "pixels");
    const char *pixels = luaL_checklstring(L, -1, &size);
    luaL_argcheck(L, size == (size_t)(3 * columns * rows), 1, "an image has the wrong size");
    ml_canvas_image(canvas, box, (const uint8_t *)pixels, (int)columns, (int)rows);
}

static void draw_shape(lua_State *L, ml_canvas *canvas, int shape)
{
    enum { PATH, DOT, TEXT, IMAGE };
    static const char *const kinds[] = {"path", "dot", "text", "image", NULL};
    int kind = mlb_choice_field(L, shape, "kind", kinds, PATH);
    double x = coordinate(L, shape, "x"), y = coordinate(L, shape, "y");
    ml_paint paint = {
        .fill = (int32_t)mlb_integer_field(L, shape, "fill", 0, WHITE, -1),
        .stroke = (int32_t)mlb_integer_field(L, shape, "stroke", 0, WHITE, -1),
        .opacity = mlb_number_field(L, shape, "opacity", 0, 1, 1),
        .width = mlb_number_field(L, shape, "thickness", 0, LARGEST_SIDE, 1),
        .dashed = mlb_boolean_field(L, shape, "dashed", false),
    };
    if (kind == PATH) {
        draw_path(L, canvas, shape, &paint);
    } else if (kind == DOT) {
        ml_canvas_dot(canvas, x, y, coordinate(L, shape, "radius"), &paint);
    } else if (kind == IMAGE) {
        draw_image(L, canvas, shape, x, y);
    } else {
        ml_font font = {mlb_number_field(L, shape, "size", 1, LARGEST_FONT, 1),
                        mlb_boolean_field(L, shape, "bold", false)};
        double anchor = mlb_number_field(L, shape, "anchor", 0, 1, 0);
        bool turned = mlb_boolean_field(L, shape, "turned", false);
        lua_getfield(L, shape, "text");
        ml_canvas_text(canvas, x, y, luaL_checkstring(L, -1), font, anchor, turned, &paint);
    }
}

/* render(figure, "png" | "pdf", scale) gives the file's bytes. */
static int render(lua_State *L)
{
    static const char *const formats[] = {"png", "pdf", NULL};
    ml_canvas_format format = luaL_checkoption(L, 2, NULL, formats);
    double scale = luaL_checknumber(L, 3);
    luaL_argcheck(L, scale > 0, 3, "must be above 0");
    double width = mlb_number_field(L, 1, "width", 1, LARGEST_SIDE / scale, 1);
    double height = mlb_number_field(L, 1, "height", 1, LARGEST_SIDE / scale, 1);
    luaL_argcheck(L, scale <= LARGEST_SIDE, 3, "too large");
    ml_canvas **canvas = mlb_new_scoped(L, &CANVAS);
    open_canvas(L, canvas, format, width, height, scale);
    int shape = lua_gettop(L) + 1;
    for (lua_Integer i = 1; lua_rawgeti(L, 1, i) != LUA_TNIL; i++, lua_settop(L, shape - 1)) {
        mlb_poll(L);
        draw_shape(L, *canvas, shape);
    }
    const ml_buffer *file;
    ml_error error = {0};
    mlb_check_error(L, ml_canvas_finish(*canvas, &file, &error), &error);
    lua_pushlstring(L, (const char *)file->bytes, file->size);
    return 1;
}

/* measure(text, size, bold) gives the width. Its upvalue is a canvas that is kept for this. */
static int measure(lua_State *L)
{
    const char *text = luaL_checkstring(L, 1);
    ml_font font = {luaL_checknumber(L, 2), lua_toboolean(L, 3)};
    luaL_argcheck(L, font.size >= 1 && font.size <= LARGEST_FONT, 2, "out of range");
    if (!mlb_test(L, lua_upvalueindex(1), &CANVAS)) {
        open_canvas(L, mlb_new(L, &CANVAS), ML_CANVAS_PNG, 1, 1, 1);
        lua_replace(L, lua_upvalueindex(1));
    }
    ml_canvas **canvas = mlb_object(L, lua_upvalueindex(1), &CANVAS);
    lua_pushnumber(L, ml_canvas_measure(*canvas, text, font));
    return 1;
}

MLB_MODULE(plot)
{
    static const luaL_Reg functions[] = {{"render", render}, {"measure", measure}, {NULL, NULL}};
    luaL_newlibtable(L, functions);
    lua_pushnil(L);
    luaL_setfuncs(L, functions, 1);
    return 1;
}
