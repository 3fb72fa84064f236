/* The four modes, and how to tell which one a file was built in. */
#include "mode.h"

#include "command.h"

#include <ar.h>
#include <elf.h>
#include <string.h>

static const hpf_mode modes[] = {
    {"serial", false, false}, {"openmp", false, true}, {"mpi", true, false}, {"hybrid", true, true}};

/* The mode whose name, with its terminator, opens the `size` bytes at `text`. */
static const hpf_mode *mode_at(const char *text, size_t size) {
    for (size_t k = 0; k < sizeof modes / sizeof *modes; k++)
        if (size > strlen(modes[k].name) && strncmp(text, modes[k].name, size) == 0)
            return &modes[k];
    return NULL;
}

const hpf_mode *hpf_mode_named(const char *name) { return mode_at(name, strlen(name) + 1); }

/* A search of the bytes finds the symbol in every kind of string table, those of stripped programs and of
 * GCC's link-time optimization included. */
static const hpf_mode *search(const char *at, const char *end, const hpf_mode *except) {
    const size_t length = strlen(HPF_MODE_SYMBOL);
    while ((at = memmem(at, end - at, HPF_MODE_SYMBOL, length))) {
        at += length;
        const hpf_mode *mode = mode_at(at, end - at);
        if (mode && mode != except)
            return mode;
    }
    return NULL;
}

const hpf_mode *hpf_mode_in_file(const char *path, const hpf_mode *except) {
    size_t size;
    const char *bytes = hpf_file_map(path, &size);
    if (!bytes)
        return NULL;
    bool code = size >= SARMAG && (memcmp(bytes, ELFMAG, SELFMAG) == 0 || memcmp(bytes, ARMAG, SARMAG) == 0);
    const hpf_mode *mode = code ? search(bytes, bytes + size, except) : NULL;
    hpf_file_unmap(bytes, size);
    return mode;
}
