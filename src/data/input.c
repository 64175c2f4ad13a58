#include "data/input.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <zlib.h>

#include "data/accents.h"
#include "platform/files.h"

enum { LEAST_READ = 1 << 16, MOST_READ = 1 << 30 };

static ml_status read_all(gzFile file, const char *path, ml_buffer *out, ml_error *error)
{
    ml_file_facts facts;
    if (ml_file_examine(path, &facts) && facts.type == ML_PLAIN_FILE)
        ML_TRY(ml_buffer_reserve(out, ml_size_from(facts.size + LEAST_READ)));
    int count, code;
    do {
        ML_TRY(ml_buffer_reserve(out, LEAST_READ));
        size_t room = ML_MIN(out->capacity - out->size, MOST_READ);
        count = gzread(file, out->bytes + out->size, (unsigned)room);
        out->size += count > 0 ? (size_t)count : 0;
    } while (count > 0);
    const char *reason = gzerror(file, &code); /* it begins with the path */
    if (code == Z_OK)
        return ML_OK;
    return ml_fail(error, ML_IO, "cannot %s %s", code == Z_ERRNO ? "read" : "unpack", reason);
}

ml_status ml_input_read(const char *path, ml_buffer *out, ml_error *error)
{
    gzFile file = gzopen(path, "rbe");
    if (!file)
        return ml_fail(error, ML_IO, "cannot read %s: %s", path, strerror(errno));
    ml_status status = read_all(file, path, out, error);
    gzclose(file);
    return status;
}

ML_VECTORISED static bool is_ascii(const uint8_t *bytes, size_t size)
{
    uint8_t outside = 0;
    for (size_t i = 0; i < size; i++)
        outside |= bytes[i] | (uint8_t)(bytes[i] - 1); /* a zero byte is no text either */
    return outside < 0x80;
}

/* ML_INVALID leaves the text before the fault in `out`. */
static ml_status convert(iconv_t converter, const ml_buffer *text, ml_buffer *out)
{
    char *from = (char *)text->bytes;
    size_t left = text->size, converted;
    do {
        ML_TRY(ml_buffer_reserve(out, left + LEAST_READ));
        char *to = (char *)out->bytes + out->size;
        size_t room = out->capacity - out->size;
        converted = iconv(converter, &from, &left, &to, &room);
        out->size = out->capacity - room;
    } while (converted == (size_t)-1 && errno == E2BIG);
    const uint8_t *zero = memchr(out->bytes, '\0', out->size);
    if (zero)
        out->size = (size_t)(zero - out->bytes);
    return zero || left ? ML_INVALID : ML_OK;
}

ml_status ml_input_decode(ml_buffer *text, const char *encoding, ml_error *error)
{
    static const char mark[] = "\uFEFF";
    enum { MARK = sizeof mark - 1 };
    if (strcmp(encoding, "UTF-8") == 0 && is_ascii(text->bytes, text->size))
        return ML_OK;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return ml_fail(error, ML_INVALID, "there is no encoding \"%.40s\".", encoding);
    ml_buffer out = {text->alloc, ml_malloc(text->alloc, 1, 1), 0, 1};
    ml_status status = out.bytes ? convert(converter, text, &out) : ML_NO_MEMORY;
    iconv_close(converter);
    if (!out.bytes)
        return status;
    ml_buffer_free(text);
    *text = out;
    if (status == ML_INVALID) {
        size_t line = 1;
        for (size_t i = 0; i < out.size; i++)
            line += out.bytes[i] == '\n';
        return ml_fail(error, status, "line %zu is not %.40s text.", line, encoding);
    }
    ML_TRY(status);
    if (out.size >= MARK && memcmp(out.bytes, mark, MARK) == 0) {
        text->size -= MARK;
        memmove(text->bytes, text->bytes + MARK, text->size);
    }
    return ml_compose_accents(text, error);
}
