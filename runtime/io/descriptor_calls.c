/* The POSIX functions on descriptors. The program's descriptors are process 0's; see io.h. */
#include "io/io.h"
#include "io/once.h"
#include <fcntl.h>
#include <stdarg.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <unistd.h>

HPF_WRAPPER(int, openat, (int directory, const char *path, int flags, ...)) {
    HPF_TAKE_MODE(flags);
    const bool acts = ((flags & O_ACCMODE) == O_RDONLY ? hpf_once_begin : hpf_once_begin_change)("'open'");
    return hpf_descriptor_adopt(HPF_ONCE_IF(acts, NULL, 0, openat(directory, path, flags, mode)));
}

HPF_WRAPPER(int, open, (const char *path, int flags, ...)) {
    HPF_TAKE_MODE(flags);
    return hpf_io_openat(AT_FDCWD, path, flags, mode);
}

HPF_WRAPPER(int, fcntl, (int descriptor, int command, ...)) {
    HPF_TAKE_ARGUMENT(command);
    void *lock = command == F_GETLK || command == F_OFD_GETLK ? argument : NULL;
    const int result =
        HPF_ONCE_STORING("'fcntl'", lock, sizeof(struct flock), fcntl(descriptor, command, argument));
    return command == F_DUPFD || command == F_DUPFD_CLOEXEC ? hpf_descriptor_adopt(result) : result;
}

HPF_WRAPPER(int, creat, (const char *path, mode_t mode)) {
    return hpf_io_open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

HPF_WRAPPER(int, close, (int descriptor)) {
    const int status = HPF_ONCE_VALUE("'close'", close(descriptor));
    hpf_descriptor_drop(descriptor);
    return status;
}

HPF_WRAPPER(int, dup, (int descriptor)) {
    return hpf_descriptor_adopt(HPF_ONCE_VALUE("'dup'", dup(descriptor)));
}

HPF_WRAPPER(int, memfd_create, (const char *name, unsigned flags)) {
    return hpf_descriptor_adopt(HPF_ONCE_VALUE("'memfd_create'", memfd_create(name, flags)));
}

HPF_WRAPPER(int, pipe2, (int ends[2], int flags)) {
    const int status = HPF_ONCE_STORING("'pipe'", ends, 2 * sizeof *ends, pipe2(ends, flags));
    for (int k = 0; k < 2 && status == 0; k++)
        ends[k] = hpf_descriptor_adopt(ends[k]);
    return status;
}

HPF_WRAPPER(int, mkostemps, (char *name, int suffix, int flags)) {
    return hpf_descriptor_adopt(
        HPF_ONCE_STORING("'mkstemp'", name, strlen(name), mkostemps(name, suffix, flags)));
}

HPF_WRAPPER(int, pipe, (int ends[2])) { return hpf_io_pipe2(ends, 0); }
HPF_WRAPPER(int, mkstemp, (char *name)) { return hpf_io_mkostemps(name, 0, 0); }
HPF_WRAPPER(int, mkstemps, (char *name, int suffix)) { return hpf_io_mkostemps(name, suffix, 0); }
HPF_WRAPPER(int, mkostemp, (char *name, int flags)) { return hpf_io_mkostemps(name, 0, flags); }

/* clang-format off */
HPF_WRAP(int, dup2, (int descriptor, int copy), (descriptor, copy))
HPF_WRAP(int, dup3, (int descriptor, int copy, int flags), (descriptor, copy, flags))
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
HPF_WRAP(int, fchown, (int descriptor, uid_t user, gid_t group), (descriptor, user, group))
HPF_WRAP(int, futimens, (int descriptor, const struct timespec times[2]), (descriptor, times))
HPF_WRAP(int, futimes, (int descriptor, const struct timeval times[2]), (descriptor, times))
HPF_WRAP(int, fallocate, (int descriptor, int mode, off_t at, off_t size), (descriptor, mode, at, size))
HPF_WRAP(int, syncfs, (int descriptor), (descriptor))
HPF_WRAP(int, sync_file_range, (int descriptor, off64_t at, off64_t size, unsigned flags), (descriptor, at, size, flags))
HPF_WRAP(ssize_t, readahead, (int descriptor, off64_t at, size_t size), (descriptor, at, size))
HPF_WRAP(long, fpathconf, (int descriptor, int name), (descriptor, name))
HPF_WRAP_STORING(ssize_t, sendfile, (int to, int from, off_t *at, size_t size), (to, from, at, size), at, sizeof *at)
HPF_WRAP_STORING(int, fstatfs, (int descriptor, struct statfs *status), (descriptor, status), status, sizeof *status)
HPF_WRAP_STORING(int, fstatvfs, (int descriptor, struct statvfs *status), (descriptor, status), status, sizeof *status)
HPF_WRAP_STORING(int, fstat, (int descriptor, struct stat *status), (descriptor, status), status, sizeof *status)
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
HPF_WRAP_ALIAS(mkstemps64, mkstemps)
HPF_WRAP_ALIAS(mkostemp64, mkostemp)
HPF_WRAP_ALIAS(mkostemps64, mkostemps)
HPF_WRAP_ALIAS(lockf64, lockf)
HPF_WRAP_ALIAS(fallocate64, fallocate)
HPF_WRAP_ALIAS(posix_fallocate64, posix_fallocate)
HPF_WRAP_ALIAS(posix_fadvise64, posix_fadvise)
HPF_WRAP_ALIAS(sendfile64, sendfile)
HPF_WRAP_ALIAS(fstatfs64, fstatfs)
HPF_WRAP_ALIAS(fstatvfs64, fstatvfs)
