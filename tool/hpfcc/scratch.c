/* Temporary files. */
#include "scratch.h"

#include "child.h"
#include "command/command.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A compiler looks for #include "../../x.h" from the temporary's folder first. At this depth it finds
 * nothing there, where it could otherwise find a stranger's /tmp/x.h. */
enum { DEPTH = 8 };

static char *root;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

static void remove_root(void) { nftw(root, remove_entry, DEPTH, FTW_DEPTH | FTW_PHYS); }

static bool create_root_in(const char *parent) {
    root = hpf_text_format("%s/hpfcc-XXXXXX", parent);
    return mkdtemp(root) != NULL;
}

static void create_root(void) {
    hpf_child_defer_signals();
    const char *parent = getenv("TMPDIR");
    if (!(parent && *parent && create_root_in(parent)) && !create_root_in("/tmp"))
        hpf_command_fail("cannot create a temporary folder in /tmp: %s", strerror(errno));
    atexit(remove_root);
    /* An interrupted compiler may leave its own temporaries behind. */
    setenv("TMPDIR", root, 1);
}

static const char *create_folder(const char *parent, int name) {
    const char *path = hpf_text_format("%s/%d", parent, name);
    if (mkdir(path, S_IRWXU) != 0)
        hpf_command_fail("cannot create '%s': %s", path, strerror(errno));
    return path;
}

const char *hpf_scratch_path(const char *name) {
    static const char *deep;
    static int count;
    if (!deep) {
        create_root();
        deep = root;
        for (int level = 0; level < DEPTH; level++)
            deep = create_folder(deep, 0);
    }
    return hpf_text_format("%s/%s", create_folder(deep, ++count), name);
}

/* The path leads through a descriptor of the file's folder, whose number is above those that make hands down.
 */
const char *hpf_scratch_stable_path(const char *path) {
    enum { LEAST_NUMBER = 100 };
    static int descriptor = -1;
    if (descriptor >= 0)
        close(descriptor);
    const int folder = open(hpf_path_folder(path), O_RDONLY | O_DIRECTORY);
    if (folder < 0)
        return path;
    descriptor = fcntl(folder, F_DUPFD, LEAST_NUMBER);
    close(folder);
    const char *stable = hpf_text_format("/proc/self/fd/%d/%s", descriptor, hpf_path_name(path));
    return access(stable, R_OK) == 0 ? stable : path;
}
