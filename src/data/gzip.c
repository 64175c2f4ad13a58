#include "data/gzip.h"

#include <zlib.h>

enum { PIECE = 1 << 20, GZIP_WINDOW_BITS = 16 + MAX_WBITS, MEMORY_LEVEL = 8 };

static ml_status deflate_all(z_stream *stream, const ml_buffer *bytes, ml_buffer *out)
{
    stream->next_in = bytes->bytes;
    for (int code = Z_OK; code != Z_STREAM_END;) {
        ML_TRY(ml_buffer_reserve(out, PIECE));
        size_t left = bytes->size - stream->total_in;
        stream->avail_in = (uInt)ML_MIN(left, PIECE);
        stream->next_out = out->bytes + out->size;
        stream->avail_out = PIECE;
        code = deflate(stream, left <= PIECE ? Z_FINISH : Z_NO_FLUSH);
        out->size += PIECE - stream->avail_out;
    }
    return ML_OK;
}

ml_status ml_gzip(const ml_buffer *bytes, ml_buffer *out)
{
    z_stream stream = {0};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return ML_NO_MEMORY;
    ml_status status = deflate_all(&stream, bytes, out);
    deflateEnd(&stream);
    return status;
}
