/* Listing directories. */
#include "base/vector.h"
#include "io/once.h"
#include <dirent.h>
#include <glob.h>
#include <sys/stat.h>

__typeof__(stat) hpf_io_stat, hpf_io_lstat;

/* What the program's DIR pointer points to. */
typedef struct {
    DIR *real; /* on process 0 */
    struct dirent entry;
} listing;

static DIR *real_of(DIR *directory) { return ((listing *)directory)->real; }

HPF_WRAPPER(DIR *, opendir, (const char *path)) {
    DIR *real = NULL;
    if (HPF_ONCE_VALUE("'opendir'", (real = opendir(path)) == NULL))
        return NULL;
    listing *opened = hpf_new(1, sizeof *opened);
    opened->real = real;
    return (DIR *)opened;
}

HPF_WRAPPER(int, closedir, (DIR * directory)) {
    const int status = HPF_ONCE_VALUE("'closedir'", closedir(real_of(directory)));
    free(directory);
    return status;
}

HPF_WRAPPER(long, telldir, (DIR * directory)) {
    return HPF_ONCE_VALUE("'telldir'", telldir(real_of(directory)));
}

HPF_WRAPPER(void, seekdir, (DIR * directory, long place)) {
    if (hpf_once_begin("'seekdir'"))
        seekdir(real_of(directory), place);
}

static bool read_entry(listing *opened) {
    const struct dirent *entry = readdir(opened->real);
    if (entry)
        memcpy(&opened->entry, entry, offsetof(struct dirent, d_name) + strlen(entry->d_name) + 1);
    return entry;
}

HPF_WRAPPER(struct dirent *, readdir, (DIR * directory)) {
    listing *opened = (listing *)directory;
    struct dirent *entry = &opened->entry;
    return HPF_ONCE_STORING("'readdir'", entry, sizeof *entry, read_entry(opened)) ? entry : NULL;
}

HPF_WRAP_ALIAS(readdir64, readdir)

HPF_WRAPPER(void, rewinddir, (DIR * directory)) {
    if (hpf_once_begin("'rewinddir'"))
        rewinddir(real_of(directory));
}

HPF_WRAPPER(int, dirfd, (DIR * directory)) { return HPF_ONCE_VALUE("'dirfd'", dirfd(real_of(directory))); }

typedef int (*entry_order)(const struct dirent **, const struct dirent **);

static int compare_entries(const void *one, const void *other, void *order) {
    return (*(entry_order *)order)((const struct dirent **)one, (const struct dirent **)other);
}

/* The program's functions run on every process, since they may change its variables. */
HPF_WRAPPER(int, scandir,
            (const char *path, struct dirent ***list, int (*keep)(const struct dirent *),
             entry_order order)) {
    DIR *directory = hpf_io_opendir(path);
    if (!directory)
        return -1;
    HPF_VECTOR(struct dirent *) entries = {0};
    for (const struct dirent *entry; (entry = hpf_io_readdir(directory));)
        if (!keep || keep(entry))
            HPF_PUSH(&entries, hpf_duplicate(entry, sizeof *entry));
    hpf_io_closedir(directory);
    if (order && entries.count > 0)
        qsort_r(entries.items, entries.count, sizeof(struct dirent *), compare_entries, &order);
    *list = entries.items;
    return (int)entries.count;
}

HPF_WRAP_ALIAS(scandir64, scandir)

static void *open_for_glob(const char *path) { return hpf_io_opendir(path); }
static struct dirent *read_for_glob(void *directory) { return hpf_io_readdir(directory); }
static void close_for_glob(void *directory) { hpf_io_closedir(directory); }

/* Every process runs glob, on process 0's view of the file system. */
HPF_WRAPPER(int, glob, (const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found)) {
    if (!(flags & GLOB_ALTDIRFUNC)) {
        found->gl_opendir = open_for_glob;
        found->gl_readdir = read_for_glob;
        found->gl_closedir = close_for_glob;
        found->gl_stat = hpf_io_stat;
        found->gl_lstat = hpf_io_lstat;
    }
    return glob(pattern, flags | GLOB_ALTDIRFUNC, on_error, found);
}

HPF_WRAP_ALIAS(glob64, glob)
