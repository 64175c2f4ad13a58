/* Files and folders, beyond what stdio can do. Those that give false or NULL set errno. */
#ifndef ML_FILES_H
#define ML_FILES_H
#include "core/core.h"

enum { ML_PATH_SIZE = 4096 };

typedef struct {
    enum { ML_PLAIN_FILE, ML_FOLDER, ML_SPECIAL_FILE } type;
    int64_t size;
    double modified; /* seconds since 1970 */
    unsigned mode;   /* as chmod takes it */
    bool mine;
} ml_file_facts;

/* Follows links. */
bool ml_file_examine(const char *path, ml_file_facts *facts);
bool ml_file_set_mode(const char *path, unsigned mode);
/* Makes now the time of its last change. */
bool ml_file_touch(const char *path);
/* The absolute path, free of links, of something that exists. */
bool ml_file_real_path(const char *path, char resolved[ML_PATH_SIZE]);

/* Writes beside `path` and renames, so a crash or a full disk leaves the old file as it was.
 * `durable` also waits for the disk. A link is followed, and a device or a pipe is written to. */
ml_status ml_file_replace(const char *path, const void *bytes, size_t size, bool durable,
                          ml_error *error);

/* Makes one level. */
bool ml_folder_make(const char *path, unsigned mode);
/* Makes a private folder. `pattern` ends in XXXXXX, and becomes its path. */
bool ml_folder_make_temporary(char *pattern);
/* Removes a file, or a folder with all that is in it. Links are removed, never followed. */
bool ml_remove_tree(const char *path);

typedef struct ml_folder ml_folder;

ml_folder *ml_folder_open(const char *path);
/* Lends the next name, in no order and without "." and "..". NULL at the end. */
const char *ml_folder_next(ml_folder *folder);
/* Accepts NULL. */
void ml_folder_close(ml_folder *folder);

#endif
