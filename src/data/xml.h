/* XML, through expat, which is loaded on first use. */
#ifndef ML_XML_H
#define ML_XML_H
#include <string.h>

#include "core/core.h"

/* Names come without their prefix. A handler ends the parsing by giving a failure. */
typedef struct {
    void *self;
    /* `attributes` holds a name, its value, and so on, and then NULL. */
    ml_status (*open)(void *self, const char *name, const char **attributes);
    ml_status (*close)(void *self, const char *name);               /* may be NULL */
    ml_status (*text)(void *self, const char *text, size_t length); /* may be NULL */
} ml_xml_handlers;

/* Start from zeroes, and set the fields down to `size`. End with ml_xml_free. */
typedef struct {
    ml_alloc *alloc;
    ml_xml_handlers handlers;
    const char *bytes;
    size_t size;
    size_t done, depth;
    struct ml_expat_library *expat;
    struct XML_ParserStruct *parser;
    ml_status status; /* of the handlers */
} ml_xml;

/* Parses a piece, and gives ML_PAUSED until the end. A document type is refused, and with it all
 * entities, and so are elements that are nested over 100 deep. */
ml_status ml_xml_step(ml_xml *xml, ml_error *error);

void ml_xml_free(ml_xml *xml);

/* A name without its prefix. */
static inline const char *ml_xml_local_name(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

/* The value of an attribute, or NULL. */
static inline const char *ml_xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(*attributes, name) == 0)
            return attributes[1];
    return NULL;
}

#endif
