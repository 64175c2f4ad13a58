/* CSV from a dataset or from Lua rows, and bytes to a file. */
#include "data/gzip.h"
#include "data/native/parts.h"
#include "data/number.h"
#include "data/writer.h"
#include "platform/files.h"

enum { ROWS_PER_POLL = 256 };

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_buffer_free(&((ml_writer *)payload)->text);
}

static ml_writer *new_writer(lua_State *L, int separator_argument)
{
    static const mlb_type type = {"moonlab.Writer", sizeof(ml_writer), 0, release, true};
    char separator = *luaL_optstring(L, separator_argument, ",");
    ml_writer *writer = mlb_new_scoped(L, &type);
    *writer = (ml_writer){.text.alloc = mlb_alloc(L), .separator = separator};
    return writer;
}

/* csv_bytes(d, separator) */
static int write_dataset(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    ml_writer *writer = new_writer(L, 2);
    writer->keeps_markers = true;
    mlb_check(L, ml_write_header(writer, data));
    for (size_t row = 0; row < data->rows; row++) {
        if (row % ROWS_PER_POLL == 0)
            mlb_poll(L);
        mlb_check(L, ml_write_row(writer, data, row));
    }
    mlb_push_bytes(L, &writer->text);
    return 1;
}

/* write_bytes(bytes, path, gzipped) */
static int write_bytes(lua_State *L)
{
    const char *path = mlb_check_file(L, 2, MLB_TO_WRITE);
    bool is_gzipped = lua_toboolean(L, 3);
    const ml_buffer *bytes = mlb_claim_bytes(L, 1);
    if (is_gzipped) {
        mlb_push_bytes(L, &(ml_buffer){0});
        ml_buffer *packed = mlb_claim_bytes(L, -1);
        mlb_check(L, ml_gzip(bytes, packed));
        bytes = packed;
    }
    ml_error error = {0};
    mlb_check_error(L, ml_file_replace(path, bytes->bytes, bytes->size, false, &error), &error);
    return 0;
}

/* number_text(number) is short, keeps every digit, and is the same in every locale. */
static int number_text(lua_State *L)
{
    char text[ML_NUMBER_SIZE];
    double number = luaL_checknumber(L, 1);
    luaL_argcheck(L, isfinite(number), 1, "not finite");
    lua_pushlstring(L, text, ml_number_format(number, text));
    return 1;
}

/* Writes the value on top of the stack. */
static ml_status write_cell(lua_State *L, ml_writer *writer)
{
    if (lua_isinteger(L, -1))
        return ml_write_integer(writer, lua_tointeger(L, -1));
    if (lua_type(L, -1) == LUA_TNUMBER || lua_isnil(L, -1))
        return ml_write_number(writer, lua_isnil(L, -1) ? NAN : lua_tonumber(L, -1));
    if (!lua_isstring(L, -1) && !lua_isboolean(L, -1))
        mlb_error(L, "a cell of CSV is a number, a string, a boolean or nil, got %s.",
                  mlb_show(L, -1));
    size_t length;
    const char *text = luaL_tolstring(L, -1, &length);
    return ml_write_text(writer, text, length);
}

/* format(rows, width, separator) */
static int format_rows(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer width = luaL_checkinteger(L, 2);
    luaL_argcheck(L, width >= 0 && width <= ML_MOST_COLUMNS, 2, "too many columns");
    ml_writer *writer = new_writer(L, 3);
    int row = lua_gettop(L) + 1;
    for (lua_Integer r = 1; lua_rawgeti(L, 1, r) == LUA_TTABLE; r++, lua_settop(L, row - 1)) {
        for (lua_Integer c = 1; c <= width; c++, lua_settop(L, row)) {
            lua_rawgeti(L, row, c);
            mlb_check(L, write_cell(L, writer));
        }
        mlb_check(L, ml_write_row_end(writer));
    }
    lua_pushlstring(L, (const char *)writer->text.bytes, writer->text.size);
    return 1;
}

void mlb_open_writing(lua_State *L)
{
    static const luaL_Reg functions[] = {{"csv_bytes", write_dataset},
                                         {"write_bytes", write_bytes},
                                         {"number_text", number_text},
                                         {"format", format_rows},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    lua_newtable(L);
    for (int i = 0; ml_missing_markers[i]; i++) {
        lua_pushstring(L, ml_missing_markers[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "MISSING_MARKERS");
}
