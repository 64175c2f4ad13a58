/* moonlab.native.archive. A fault of the archive is given as nil and a reason. */
#include "archive/zip.h"
#include "support/native/support.h"

static void release_zip(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_zip_free(payload);
}

static void release_buffer(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_buffer_free(payload);
}

/* The user value keeps the bytes that the archive was opened from. */
static const mlb_type zip_type = {"moonlab.Zip", sizeof(ml_zip), 1, release_zip, true};

static ml_zip *new_zip(lua_State *L)
{
    ml_zip *zip = mlb_new(L, &zip_type);
    zip->alloc = mlb_alloc(L);
    return zip;
}

static ml_buffer *new_buffer(lua_State *L)
{
    static const mlb_type type = {"moonlab.ZipBytes", sizeof(ml_buffer), 0, release_buffer, true};
    ml_buffer *buffer = mlb_new_scoped(L, &type);
    buffer->alloc = mlb_alloc(L);
    return buffer;
}

static ml_zip *check_open(lua_State *L)
{
    ml_zip *zip = mlb_object(L, 1, &zip_type);
    if (!zip->archive)
        mlb_error(L, "this zip file has been closed");
    return zip;
}

static int refuse(lua_State *L, ml_status status, const ml_error *error)
{
    if (status == ML_NO_MEMORY)
        mlb_check(L, status);
    lua_pushnil(L);
    lua_pushstring(L, error->text);
    return 2;
}

/* Gives the zip on top of the stack, and its number of entries. */
static int opened(lua_State *L, const ml_zip *zip, ml_status status, const ml_error *error)
{
    if (status != ML_OK)
        return refuse(L, status, error);
    lua_pushinteger(L, (lua_Integer)ml_zip_count(zip));
    return 2;
}

/* open_file(path) */
static int open_file(lua_State *L)
{
    const char *path = mlb_check_file(L, 1, MLB_TO_READ);
    ml_error error = {0};
    ml_zip *zip = new_zip(L);
    return opened(L, zip, ml_zip_open_file(zip, path, &error), &error);
}

/* open_bytes(bytes) */
static int open_bytes(lua_State *L)
{
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    ml_error error = {0};
    ml_zip *zip = new_zip(L);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    return opened(L, zip, ml_zip_open_bytes(zip, bytes, size, &error), &error);
}

/* describe(zip, index) gives { name, size, time, type, executable }. */
static int describe(lua_State *L)
{
    static const char *const types[] = {
        [ML_ZIP_FILE] = "file", [ML_ZIP_FOLDER] = "folder", [ML_ZIP_LINK] = "link"};
    ml_zip *zip = check_open(L);
    ml_zip_entry entry;
    ml_error error = {0};
    ml_status status = ml_zip_describe(zip, (size_t)luaL_checkinteger(L, 2) - 1, &entry, &error);
    if (status != ML_OK)
        return refuse(L, status, &error);
    lua_newtable(L);
    mlb_set_string(L, "name", entry.name);
    mlb_set_integer(L, "size", (lua_Integer)ML_MIN(entry.size, (uint64_t)LUA_MAXINTEGER));
    mlb_set_integer(L, "time", entry.time);
    mlb_set_string(L, "type", types[entry.type]);
    mlb_set_boolean(L, "executable", entry.executable);
    return 1;
}

/* read(zip, index, most) gives the bytes, or false when there are more than `most`. */
static int read_entry(lua_State *L)
{
    ml_zip *zip = check_open(L);
    size_t index = (size_t)luaL_checkinteger(L, 2) - 1;
    lua_Number asked = luaL_checknumber(L, 3);
    size_t most = asked > 0 ? (size_t)ML_MIN(asked, (lua_Number)(SIZE_MAX / 2)) : 0;
    ml_buffer *out = new_buffer(L);
    ml_error error = {0};
    ml_status status = ml_zip_begin_reading(zip, index, &error);
    if (status == ML_OK)
        while ((status = ml_zip_read_more(zip, out, most, &error)) == ML_PAUSED)
            mlb_poll(L);
    if (status == ML_LIMIT)
        lua_pushboolean(L, false);
    else if (status == ML_OK)
        lua_pushlstring(L, (const char *)out->bytes, out->size);
    else
        return refuse(L, status, &error);
    return 1;
}

/* close(zip) */
static int close_zip(lua_State *L)
{
    ml_zip_free(mlb_object(L, 1, &zip_type));
    return 0;
}

/* Adds the { name, bytes, executable } on top of the stack, whose table keeps the bytes alive. */
static ml_status add_entry(lua_State *L, ml_zip *zip, ml_error *error)
{
    int entry = lua_gettop(L);
    bool is_whole = lua_istable(L, entry) && lua_rawgeti(L, entry, 1) == LUA_TSTRING &&
                    lua_rawgeti(L, entry, 2) == LUA_TSTRING;
    luaL_argcheck(L, is_whole, 1, "each entry needs a name and bytes");
    lua_rawgeti(L, entry, 3);
    ml_status status = ml_zip_add(zip, lua_tostring(L, entry + 1), lua_tostring(L, entry + 2),
                                  lua_rawlen(L, entry + 2), lua_toboolean(L, entry + 3), error);
    lua_settop(L, entry - 1);
    return status;
}

/* pack(entries) gives the bytes of an archive. */
static int pack(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    ml_zip *zip = new_zip(L);
    mlb_close_later(L);
    ml_buffer *out = new_buffer(L);
    ml_error error = {0};
    ml_status status = ml_zip_create(zip, &error);
    for (lua_Unsigned i = 1; i <= lua_rawlen(L, 1) && status == ML_OK; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i);
        status = add_entry(L, zip, &error);
    }
    if (status == ML_OK)
        status = ml_zip_finish(zip, out, &error);
    if (status != ML_OK)
        return refuse(L, status, &error);
    lua_pushlstring(L, (const char *)out->bytes, out->size);
    return 1;
}

MLB_MODULE(archive)
{
    static const luaL_Reg functions[] = {
        {"open_file", open_file},
        {"open_bytes", open_bytes},
        {"describe", describe},
        {"read", read_entry},
        {"close", close_zip},
        {"pack", pack},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
