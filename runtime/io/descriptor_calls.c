/* The POSIX functions on descriptors. The program's descriptors are process 0's, and mean nothing elsewhere.
 */
#include "io/once.h"
#include "process/process.h"
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static int open_once(int directory, const char *path, int flags, va_list rest) {
    const mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    return HPF_ONCE_VALUE("'open'", openat(directory, path, flags, mode));
}

HPF_WRAPPER(int, open, (const char *path, int flags, ...)) {
    va_list rest;
    va_start(rest, flags);
    const int descriptor = open_once(AT_FDCWD, path, flags, rest);
    va_end(rest);
    return descriptor;
}

HPF_WRAPPER(int, openat, (int directory, const char *path, int flags, ...)) {
    va_list rest;
    va_start(rest, flags);
    const int descriptor = open_once(directory, path, flags, rest);
    va_end(rest);
    return descriptor;
}

/* The argument is an int, a pointer or absent; like the C library, this passes on whatever is in its place.
 */
HPF_WRAPPER(int, fcntl, (int descriptor, int command, ...)) {
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    void *lock = command == F_GETLK || command == F_OFD_GETLK ? argument : NULL;
    return HPF_ONCE_STORING("'fcntl'", lock, sizeof(struct flock), fcntl(descriptor, command, argument));
}

/* clang-format off */
HPF_WRAP(int, creat, (const char *path, mode_t mode), (path, mode))
HPF_WRAP(int, close, (int descriptor), (descriptor))
HPF_WRAP(int, dup, (int descriptor), (descriptor))
HPF_WRAP(int, dup2, (int descriptor, int copy), (descriptor, copy))
HPF_WRAP(off_t, lseek, (int descriptor, off_t offset, int whence), (descriptor, offset, whence))
HPF_WRAP(int, flock, (int descriptor, int operation), (descriptor, operation))
HPF_WRAP(int, lockf, (int descriptor, int command, off_t size), (descriptor, command, size))
HPF_WRAP(int, fsync, (int descriptor), (descriptor))
HPF_WRAP(int, fdatasync, (int descriptor), (descriptor))
HPF_WRAP(int, ftruncate, (int descriptor, off_t size), (descriptor, size))
HPF_WRAP(int, fchmod, (int descriptor, mode_t mode), (descriptor, mode))
HPF_WRAP(int, posix_fallocate, (int descriptor, off_t offset, off_t size), (descriptor, offset, size))
HPF_WRAP(int, posix_fadvise, (int descriptor, off_t at, off_t size, int advice), (descriptor, at, size, advice))
HPF_WRAP(int, isatty, (int descriptor), (descriptor))
HPF_WRAP_STORING(int, pipe, (int ends[2]), (ends), ends, 2 * sizeof *ends)
HPF_WRAP_STORING(int, fstat, (int descriptor, struct stat *status), (descriptor, status), status, sizeof *status)
HPF_WRAP_STORING(int, mkstemp, (char *name), (name), name, strlen(name))
HPF_WRAP_STORING(int, mkstemps, (char *name, int suffix), (name, suffix), name, strlen(name))
HPF_WRAP_STORING(int, mkostemp, (char *name, int flags), (name, flags), name, strlen(name))
/* clang-format on */

/* Every process gets a copy of the bytes that the file holds now, so none can see a later change. */
static void *map_file(void *hint, size_t size, int protection, int flags, int descriptor, off_t offset) {
    void *original = NULL;
    struct stat status;
    if (HPF_ONCE_STORING("'mmap' of a file", &status, sizeof status,
                         fstat(descriptor, &status) != 0 ||
                             (original = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, offset)) ==
                                 MAP_FAILED))
        return MAP_FAILED;
    void *copy =
        mmap(hint, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | (flags & MAP_FIXED), -1, 0);
    if (copy == MAP_FAILED)
        hpf_fail_alone(NULL, "out of memory: cannot hold a copy of %zu bytes of a file for 'mmap'", size);
    const size_t rest = status.st_size > offset ? (size_t)(status.st_size - offset) : 0;
    const size_t held = rest < size ? rest : size;
    if (original) {
        memcpy(copy, original, held);
        munmap(original, size);
    }
    hpf_once_share(copy, held);
    mprotect(copy, size, protection);
    return copy;
}

HPF_WRAPPER(void *, mmap,
            (void *hint, size_t size, int protection, int flags, int descriptor, off_t offset)) {
    if (flags & MAP_ANONYMOUS)
        return mmap(hint, size, protection, flags, descriptor, offset);
    if (flags & MAP_SHARED && protection & PROT_WRITE)
        hpf_fail(NULL, "several processes cannot write to a file through 'mmap'; use 'write' or 'fwrite'");
    return map_file(hint, size, protection, flags, descriptor, offset);
}

HPF_WRAP_ALIAS(open64, open)
HPF_WRAP_ALIAS(openat64, openat)
HPF_WRAP_ALIAS(creat64, creat)
HPF_WRAP_ALIAS(mkstemp64, mkstemp)
HPF_WRAP_ALIAS(lseek64, lseek)
HPF_WRAP_ALIAS(fcntl64, fcntl)
HPF_WRAP_ALIAS(fstat64, fstat)
HPF_WRAP_ALIAS(ftruncate64, ftruncate)
HPF_WRAP_ALIAS(mmap64, mmap)
