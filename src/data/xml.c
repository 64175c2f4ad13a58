#include "data/xml.h"

#include <expat.h>
#include <string.h>

#include "platform/library.h"

/* clang-format off */
#define EXPAT(X)                                                                                   \
    X(XML_ParserCreate) X(XML_ParserFree) X(XML_SetUserData) X(XML_SetElementHandler)              \
    X(XML_SetCharacterDataHandler) X(XML_SetStartDoctypeDeclHandler) X(XML_Parse)                  \
    X(XML_StopParser) X(XML_GetErrorCode) X(XML_ErrorString)
/* clang-format on */

struct ml_expat_library {
    EXPAT(ML_LIBRARY_FIELD)
};

/* Expat starts an unfinished token again with each piece, so the pieces are large. */
enum { PIECE = 4 << 20, DEEPEST = 100 };

static void stop_on_failure(ml_xml *xml, ml_status status)
{
    xml->status = status;
    if (status != ML_OK)
        xml->expat->XML_StopParser(xml->parser, XML_FALSE);
}

static void on_open(void *user, const char *name, const char **attributes)
{
    ml_xml *xml = user;
    if (++xml->depth > DEEPEST)
        stop_on_failure(xml, ML_LIMIT);
    if (xml->status == ML_OK)
        stop_on_failure(
            xml, xml->handlers.open(xml->handlers.self, ml_xml_local_name(name), attributes));
}

static void on_close(void *user, const char *name)
{
    ml_xml *xml = user;
    xml->depth--;
    if (xml->status == ML_OK && xml->handlers.close)
        stop_on_failure(xml, xml->handlers.close(xml->handlers.self, ml_xml_local_name(name)));
}

static void on_text(void *user, const char *text, int length)
{
    ml_xml *xml = user;
    if (xml->status == ML_OK && xml->handlers.text)
        stop_on_failure(xml, xml->handlers.text(xml->handlers.self, text, (size_t)length));
}

static void on_document_type(void *user, const char *name, const char *system, const char *public,
                             int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    ml_xml *xml = user;
    xml->expat->XML_StopParser(xml->parser, XML_FALSE);
}

static ml_status begin(ml_xml *xml, ml_error *error)
{
    static const char *const names[] = {EXPAT(ML_LIBRARY_NAME)};
    struct ml_expat_library *expat = xml->expat = ml_calloc(xml->alloc, 1, sizeof *expat);
    if (!expat)
        return ML_NO_MEMORY;
    ML_TRY(ml_library_load("expat", names, ML_COUNT(names), expat, error));
    xml->parser = expat->XML_ParserCreate(NULL);
    if (!xml->parser)
        return ML_NO_MEMORY;
    expat->XML_SetUserData(xml->parser, xml);
    expat->XML_SetElementHandler(xml->parser, on_open, on_close);
    expat->XML_SetCharacterDataHandler(xml->parser, on_text);
    expat->XML_SetStartDoctypeDeclHandler(xml->parser, on_document_type);
    return ML_OK;
}

ml_status ml_xml_step(ml_xml *xml, ml_error *error)
{
    if (!xml->parser)
        ML_TRY(begin(xml, error));
    size_t size = ML_MIN(xml->size - xml->done, PIECE);
    const char *piece = xml->bytes + xml->done;
    xml->done += size;
    bool is_last = xml->done == xml->size;
    if (xml->expat->XML_Parse(xml->parser, piece, (int)size, is_last) == XML_STATUS_OK)
        return is_last ? ML_OK : ML_PAUSED;
    if (xml->depth > DEEPEST)
        return ml_fail(error, ML_LIMIT, "it is damaged (its XML is over %d deep).", DEEPEST);
    ML_TRY(xml->status);
    enum XML_Error code = xml->expat->XML_GetErrorCode(xml->parser);
    return ml_fail(error, ML_INVALID, "it is damaged (XML: %s).",
                   code == XML_ERROR_ABORTED ? "a document type is not allowed"
                                             : xml->expat->XML_ErrorString(code));
}

void ml_xml_free(ml_xml *xml)
{
    if (xml->parser)
        xml->expat->XML_ParserFree(xml->parser);
    ml_free(xml->alloc, xml->expat);
    *xml = (ml_xml){0};
}
