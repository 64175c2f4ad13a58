#include "platform/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/common/descriptors.h"
#include "platform/machine.h"

_Static_assert(ML_PATH_SIZE >= PATH_MAX, "realpath writes up to PATH_MAX bytes");

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

bool ml_file_examine(const char *path, ml_file_facts *facts)
{
    struct stat found;
    if (stat(path, &found) != 0)
        return false;
    *facts = (ml_file_facts){
        .type = ML_SPECIAL_FILE,
        .size = found.st_size,
        .modified = (double)found.st_mtim.tv_sec + (double)found.st_mtim.tv_nsec * 1e-9,
        .mode = found.st_mode & 07777,
        .mine = found.st_uid == geteuid(),
    };
    if (S_ISREG(found.st_mode))
        facts->type = ML_PLAIN_FILE;
    else if (S_ISDIR(found.st_mode))
        facts->type = ML_FOLDER;
    return true;
}

bool ml_file_set_mode(const char *path, unsigned mode)
{
    return chmod(path, (mode_t)mode) == 0;
}

bool ml_file_touch(const char *path)
{
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

bool ml_file_real_path(const char *path, char resolved[ML_PATH_SIZE])
{
    return realpath(path, resolved) != NULL;
}

static bool write_and_close(int descriptor, const void *bytes, size_t size, bool durable)
{
    if (descriptor < 0)
        return false;
    bool written = ml_write_all(descriptor, bytes, size) && (!durable || fsync(descriptor) == 0);
    int cause = errno;
    if (close(descriptor) != 0 && written)
        return false;
    errno = cause;
    return written;
}

static bool replace(const char *path, const void *bytes, size_t size, bool durable)
{
    struct stat old;
    char resolved[ML_PATH_SIZE], draft[ML_PATH_SIZE + 32];
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, size, false);
    if (exists && (access(path, W_OK) != 0 || !realpath(path, resolved)))
        return false;
    if (exists)
        path = resolved;

    /* Process numbers repeat across the machines of a cluster, so the draft's name is random. */
    unsigned long long tag;
    if (!ml_entropy(&tag, sizeof tag))
        return false;
    const char *slash = strrchr(path, '/');
    snprintf(draft, sizeof draft, "%.*s.%016llx.part", slash ? (int)(slash + 1 - path) : 0, path,
             tag);
    int descriptor =
        open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666);
    if (descriptor < 0)
        return false;
    if (write_and_close(descriptor, bytes, size, durable) && rename(draft, path) == 0)
        return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

ml_status ml_file_replace(const char *path, const void *bytes, size_t size, bool durable,
                          ml_error *error)
{
    if (replace(path, bytes, size, durable))
        return ML_OK;
    return ml_fail(error, ML_IO, "cannot write %s: %s", path, strerror(errno));
}

bool ml_folder_make(const char *path, unsigned mode)
{
    return mkdir(path, (mode_t)mode) == 0;
}

bool ml_folder_make_temporary(char *pattern)
{
    return mkdtemp(pattern) != NULL;
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts, (void)type, (void)place;
    return remove(path);
}

bool ml_remove_tree(const char *path)
{
    enum { OPEN_FOLDERS = 32 };
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0;
}

ml_folder *ml_folder_open(const char *path)
{
    return (ml_folder *)opendir(path);
}

const char *ml_folder_next(ml_folder *folder)
{
    for (const struct dirent *entry; (entry = readdir((DIR *)folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

void ml_folder_close(ml_folder *folder)
{
    if (folder)
        closedir((DIR *)folder);
}
