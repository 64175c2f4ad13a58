/* Datasets from files of pictures and sounds. A job is { folder, files, labels, width, height }. */
#include "data/input.h"
#include "data/native/parts.h"
#include "data/picture.h"
#include "data/spectrogram.h"

enum { JOB = 1, FOLDER, FILES, LABELS };

typedef struct {
    ml_buffer file;
    ml_picture picture;
    ml_sound sound;
    double highest;
    ml_error error;
} decoders;

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    decoders *self = payload;
    ml_buffer_free(&self->file);
    ml_picture_free(&self->picture);
    ml_sound_free(&self->sound);
}

static decoders *new_decoders(lua_State *L)
{
    static const mlb_type type = {"moonlab.Decoders", sizeof(decoders), 0, release, true};
    decoders *self = mlb_new_scoped(L, &type);
    self->file.alloc = self->picture.alloc = self->sound.alloc = mlb_alloc(L);
    return self;
}

static void check_file(lua_State *L, const decoders *self, ml_status status, const char *path)
{
    if (status == ML_INVALID || status == ML_LIMIT)
        mlb_error(L, "cannot read %s: %s", path, self->error.text);
    mlb_check_error(L, status, &self->error);
}

static ml_status read_picture(decoders *self, const char *path, bool pixels)
{
    self->file.size = 0;
    ML_TRY(ml_input_read(path, &self->file, &self->error));
    return ml_picture_decode(&self->picture, &self->file, pixels, &self->error);
}

/* picture_size(path) gives the width, the height, and whether it has colour. */
static int picture_size(lua_State *L)
{
    const char *path = mlb_check_file(L, 1, MLB_TO_READ);
    decoders *self = new_decoders(L);
    check_file(L, self, read_picture(self, path, false), path);
    lua_pushinteger(L, (lua_Integer)self->picture.width);
    lua_pushinteger(L, (lua_Integer)self->picture.height);
    lua_pushboolean(L, self->picture.colour);
    return 3;
}

typedef ml_status painter(decoders *self, const char *path, const ml_dataset *data, uint8_t *out);

static ml_status paint_picture(decoders *self, const char *path, const ml_dataset *data,
                               uint8_t *out)
{
    ML_TRY(read_picture(self, path, true));
    ml_picture_resample(&self->picture, data->width, data->height, data->channels == 3, out);
    return ML_OK;
}

static ml_status paint_sound(decoders *self, const char *path, const ml_dataset *data, uint8_t *out)
{
    ML_TRY(ml_sound_read(&self->sound, path, &self->error));
    return ml_spectrogram(&self->sound, data->width, data->height, self->highest, out);
}

static void fill_categories(lua_State *L, int list, size_t rows, ml_column *column,
                            ml_levels *levels)
{
    for (size_t row = 0; row < rows; row++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, (lua_Integer)row + 1);
        column->codes[row] = mlb_level_code(L, column, levels);
    }
    mlb_check(L, ml_levels_give(levels, column));
}

static size_t side(lua_State *L, const char *name)
{
    return (size_t)mlb_integer_field(L, JOB, name, 1, INT32_MAX, 1);
}

static int run_job(lua_State *L, painter *paint, size_t channels)
{
    lua_settop(L, JOB);
    bool whole = lua_getfield(L, JOB, "folder") == LUA_TSTRING &&
                 lua_getfield(L, JOB, "files") == LUA_TTABLE &&
                 lua_getfield(L, JOB, "labels") == LUA_TTABLE;
    luaL_argcheck(L, whole, JOB, "it needs folder, files and labels");
    size_t rows = lua_rawlen(L, FILES);
    ml_levels *levels = mlb_new_levels(L, 2);
    decoders *self = new_decoders(L);
    self->highest = mlb_number_field(L, JOB, "highest", 1, ML_HIGHEST_RATE, 1);
    ml_dataset *data = mlb_new_dataset(L);
    mlb_check_error(L,
                    ml_dataset_begin_images(data, rows, side(L, "height"), side(L, "width"),
                                            channels, &self->error),
                    &self->error);
    data->files.type = ML_COLUMN_CATEGORY;
    mlb_check(L, ml_text_copy(data->alloc, "file", strlen("file"), &data->files.name));
    mlb_check(L, ml_column_make_cells(data->alloc, &data->files, rows));
    fill_categories(L, FILES, rows, &data->files, &levels[0]);
    fill_categories(L, LABELS, rows, &data->columns[data->target], &levels[1]);
    for (size_t row = 0; row < rows; row++, lua_pop(L, 1)) {
        const char *file = data->files.levels[data->files.codes[row]];
        const char *path = lua_pushfstring(L, "%s/%s", lua_tostring(L, FOLDER), file);
        uint8_t *out = data->pixels + row * ml_dataset_pixel_count(data);
        mlb_poll(L);
        check_file(L, self, paint(self, path, data, out), path);
    }
    return 1;
}

/* pictures(job), which also has channels */
static int pictures(lua_State *L)
{
    luaL_checktype(L, JOB, LUA_TTABLE);
    return run_job(L, paint_picture, side(L, "channels") == 1 ? 1 : 3);
}

/* sounds(job), which also has highest */
static int sounds(lua_State *L)
{
    luaL_checktype(L, JOB, LUA_TTABLE);
    return run_job(L, paint_sound, 1);
}

void mlb_open_media(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"picture_size", picture_size}, {"pictures", pictures}, {"sounds", sounds}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
