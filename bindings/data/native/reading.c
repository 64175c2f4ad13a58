/* Files as bytes that stay in C, and the datasets in them. */
#include <zlib.h>

#include "data/accents.h"
#include "data/idx.h"
#include "data/input.h"
#include "data/native/parts.h"

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_buffer_free(payload);
}

static const mlb_type BYTES = {"moonlab.Bytes", sizeof(ml_buffer), 0, release, false};

ml_buffer *mlb_claim_bytes(lua_State *L, int index)
{
    return mlb_claim(L, index, &BYTES);
}

static ml_buffer *new_bytes(lua_State *L)
{
    ml_buffer *bytes = mlb_new(L, &BYTES);
    bytes->alloc = mlb_alloc(L);
    mlb_check(L, ml_buffer_reserve(bytes, 1));
    return bytes;
}

void mlb_push_bytes(lua_State *L, ml_buffer *from)
{
    ml_buffer *bytes = new_bytes(L);
    if (from->bytes) {
        ml_buffer_free(bytes);
        *bytes = *from;
        *from = (ml_buffer){.alloc = from->alloc};
    }
}

int mlb_fault(lua_State *L, ml_status status, const ml_error *error)
{
    if (!error->text[0])
        mlb_check(L, status);
    lua_pushnil(L);
    lua_pushstring(L, error->text);
    return 2;
}

/* file_bytes(path) */
static int file_bytes(lua_State *L)
{
    const char *path = mlb_check_file(L, 1, MLB_TO_READ);
    ml_error error = {0};
    mlb_check_error(L, ml_input_read(path, new_bytes(L), &error), &error);
    return 1;
}

/* string_bytes(text) */
static int string_bytes(lua_State *L)
{
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    mlb_check(L, ml_buffer_add(new_bytes(L), text, size));
    return 1;
}

/* bytes_text(bytes, [most]) gives them, or the first of them, as a string. */
static int bytes_text(lua_State *L)
{
    const ml_buffer *bytes = mlb_object(L, 1, &BYTES);
    size_t most = (size_t)luaL_optinteger(L, 2, -1);
    lua_pushlstring(L, (const char *)bytes->bytes, ML_MIN(bytes->size, most));
    return 1;
}

/* discard(bytes) gives their memory back at once, and leaves them empty. */
static int discard(lua_State *L)
{
    ml_buffer *bytes = mlb_claim_bytes(L, 1);
    ml_buffer_free(bytes);
    mlb_check(L, ml_buffer_reserve(bytes, 1));
    return 0;
}

/* fold_case(text), of valid UTF-8 */
static int fold_case(lua_State *L)
{
    size_t length;
    const char *text = luaL_checklstring(L, 1, &length);
    ml_buffer *folded = new_bytes(L);
    ml_error error = {0};
    mlb_check(L, ml_buffer_add(folded, text, length));
    mlb_check_error(L, ml_input_decode(folded, "UTF-8", &error), &error);
    mlb_check_error(L, ml_fold_case(folded, &error), &error);
    lua_pushlstring(L, (const char *)folded->bytes, folded->size);
    return 1;
}

/* idx(images, labels) */
static int parse_idx(lua_State *L)
{
    const ml_buffer *images = mlb_object(L, 1, &BYTES), *labels = mlb_object(L, 2, &BYTES);
    ml_error error = {0};
    ml_status status = ml_idx_parse(images, labels, mlb_new_dataset(L), &error);
    return status == ML_OK ? 1 : mlb_fault(L, status, &error);
}

/* checksum(text, size) is the CRC-32 of the first bytes. */
static int checksum(lua_State *L)
{
    size_t length, size = (size_t)luaL_checkinteger(L, 2);
    const char *text = luaL_checklstring(L, 1, &length);
    luaL_argcheck(L, size <= length, 2, "out of range");
    lua_pushinteger(L, (lua_Integer)crc32_z(0, (const Bytef *)text, size));
    return 1;
}

void mlb_open_reading(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"file_bytes", file_bytes}, {"string_bytes", string_bytes},
        {"discard", discard},       {"bytes_text", bytes_text},
        {"idx", parse_idx},         {"checksum", checksum},
        {"fold_case", fold_case},   {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
