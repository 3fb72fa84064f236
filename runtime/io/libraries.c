/* The file functions of the C library, for code that hpfcc has not compiled.
 *
 * The runtime comes before the C library in the search for symbols, so such code calls these. When it changes
 * a file by name, runs a command, or uses a descriptor that process 0 holds for all, the call happens once,
 * as the program's own would. It then gets the same results on every process, and stays in step. All other
 * calls are passed on. */
#undef _FORTIFY_SOURCE
#include "base/hash.h"
#include "comm/comm.h"
#include "io/io.h"
#include "io/once.h"
#include <fcntl.h>
#include <stdarg.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#if HPF_PROCESSES

typedef enum { READS, CHANGES } intent;

/* These names give each process other data. */
static bool is_stream(const char *path) {
    return strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/stdin") == 0 ||
           strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

/* Other devices and the system's own files belong to each machine. */
static bool is_for_machine(const char *path, intent purpose) {
    static const char *const folders[] = {"/dev/", "/proc/", "/sys/", "/etc/", "/usr/", "/lib/"};
    if (is_stream(path))
        return false;
    for (size_t k = 0; k < (purpose == READS ? sizeof folders / sizeof *folders : 3); k++)
        if (strncmp(path, folders[k], strlen(folders[k])) == 0)
            return purpose == READS || strncmp(path, "/dev/shm/", strlen("/dev/shm/")) != 0;
    return false;
}

static bool names_shared_file(const void *caller, const char *path, intent purpose) {
    if (hpf_code_is_runtime(caller) || !path ||
        (purpose == READS && !hpf_library_holds_descriptor() && !is_stream(path)) || !hpf_job_is_shared() ||
        hpf_is_apart() || is_for_machine(path, purpose))
        return false;
    const hpf_state state = hpf_thread_state();
    if (state == HPF_IN_LOOP || (state == HPF_OWN_THREAD && purpose == READS) ||
        !hpf_caller_is_unaware(caller))
        return false;
    if (state == HPF_OWN_THREAD)
        hpf_fail(NULL, "a library would change '%s' from every process; call it from the main thread", path);
    /* A name that holds the id of a process, say, stands for a file of each. */
    return hpf_all_alike(hpf_digest(path, strlen(path)));
}

static bool is_shared_descriptor(const void *caller, int descriptor) {
    return (hpf_descriptor_is_shared(descriptor) || (descriptor == STDIN_FILENO && hpf_in_step())) &&
           !hpf_code_is_runtime(caller) && hpf_job_is_shared() && !hpf_is_apart();
}

#define CALLER __builtin_return_address(0)
#define NAMED(path, purpose) names_shared_file(CALLER, path, purpose)
#define HELD(descriptor) is_shared_descriptor(CALLER, descriptor)
/* A name may be relative to a folder that only process 0 has opened. */
#define NAMED_AT(folder, path, purpose) (HELD(folder) || NAMED(path, purpose))

#define NEXT(name)                                                                                           \
    (__extension__({                                                                                         \
        static __typeof__(name) *_Atomic next;                                                               \
        if (!next)                                                                                           \
            next = (__typeof__(name) *)hpf_c_function(#name);                                                \
        (__typeof__(name) *)next;                                                                            \
    }))

#define INTERPOSE(type, name, parameters, arguments, is_once)                                                \
    __typeof__(name) hpf_io_##name;                                                                          \
    type name parameters { return (is_once) ? hpf_io_##name arguments : NEXT(name) arguments; }

/* Also under another name, which the C library declares with other types of the same layout. */
#define ALIAS(name, same)                                                                                    \
    __typeof__(same) hpf_interposed_##name __asm__(#name) __attribute__((alias(#same), copy(same)));
#ifdef __clang__
#define copy(function)
#endif
#define INTERPOSE_64(type, name, parameters, arguments, is_once)                                             \
    INTERPOSE(type, name, parameters, arguments, is_once) ALIAS(name##64, name)

__typeof__(openat) hpf_io_openat;
__typeof__(fopen) hpf_io_fopen;
__typeof__(fcntl) hpf_io_fcntl;

static int open_for(const void *caller, int folder, const char *path, int flags, mode_t mode) {
    const bool changes = (flags & O_ACCMODE) != O_RDONLY || flags & (O_CREAT | O_TRUNC);
    if (!is_shared_descriptor(caller, folder) && !names_shared_file(caller, path, changes ? CHANGES : READS))
        return NEXT(openat)(folder, path, flags, mode);
    const int descriptor = hpf_io_openat(folder, path, flags, mode);
    hpf_descriptor_give_to_library(descriptor);
    return descriptor;
}

int open(const char *path, int flags, ...) {
    HPF_TAKE_MODE(flags);
    return open_for(CALLER, AT_FDCWD, path, flags, mode);
}

int openat(int folder, const char *path, int flags, ...) {
    HPF_TAKE_MODE(flags);
    return open_for(CALLER, folder, path, flags, mode);
}

int creat(const char *path, mode_t mode) {
    return open_for(CALLER, AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

static intent intent_of(const char *mode) { return mode[0] == 'r' && !strchr(mode, '+') ? READS : CHANGES; }

FILE *fopen(const char *path, const char *mode) {
    if (!NAMED(path, intent_of(mode)))
        return NEXT(fopen)(path, mode);
    FILE *stream = hpf_io_fopen(path, mode);
    if (stream)
        hpf_descriptor_give_to_library(fileno(stream));
    return stream;
}

int fcntl(int descriptor, int command, ...) {
    HPF_TAKE_ARGUMENT(command);
    return (HELD(descriptor) ? hpf_io_fcntl : NEXT(fcntl))(descriptor, command, argument);
}

ALIAS(open64, open)
ALIAS(openat64, openat)
ALIAS(creat64, creat)
ALIAS(fopen64, fopen)
ALIAS(fcntl64, fcntl)

/* clang-format off */
INTERPOSE_64(FILE *, freopen, (const char *path, const char *mode, FILE *stream), (path, mode, stream),
             HELD(fileno(stream)) || ((stream == stdin || stream == stdout || stream == stderr) &&
                                      !hpf_code_is_runtime(CALLER) && hpf_job_is_shared() && !hpf_is_apart()))
INTERPOSE(int, system, (const char *command), (command), NAMED(command, CHANGES))
INTERPOSE(FILE *, popen, (const char *command, const char *mode), (command, mode), NAMED(command, CHANGES))
INTERPOSE(int, pclose, (FILE *stream), (stream), HELD(fileno(stream)))
INTERPOSE(int, remove, (const char *path), (path), NAMED(path, CHANGES))
INTERPOSE(int, unlink, (const char *path), (path), NAMED(path, CHANGES))
INTERPOSE(int, unlinkat, (int at, const char *path, int flags), (at, path, flags), NAMED_AT(at, path, CHANGES))
INTERPOSE(int, rename, (const char *from, const char *to), (from, to), NAMED(from, CHANGES))
INTERPOSE(int, renameat, (int at, const char *from, int to_at, const char *to), (at, from, to_at, to),
          NAMED_AT(at, from, CHANGES))
INTERPOSE(int, link, (const char *from, const char *to), (from, to), NAMED(to, CHANGES))
INTERPOSE(int, symlink, (const char *from, const char *to), (from, to), NAMED(to, CHANGES))
INTERPOSE(int, mkdir, (const char *path, mode_t mode), (path, mode), NAMED(path, CHANGES))
INTERPOSE(int, mkdirat, (int at, const char *path, mode_t mode), (at, path, mode), NAMED_AT(at, path, CHANGES))
INTERPOSE(int, rmdir, (const char *path), (path), NAMED(path, CHANGES))
INTERPOSE(int, chmod, (const char *path, mode_t mode), (path, mode), NAMED(path, CHANGES))
INTERPOSE_64(int, truncate, (const char *path, off_t size), (path, size), NAMED(path, CHANGES))
INTERPOSE(int, access, (const char *path, int mode), (path, mode), NAMED(path, READS))
INTERPOSE_64(int, stat, (const char *path, struct stat *status), (path, status), NAMED(path, READS))
INTERPOSE_64(int, lstat, (const char *path, struct stat *status), (path, status), NAMED(path, READS))
INTERPOSE_64(int, fstatat, (int at, const char *path, struct stat *status, int flags), (at, path, status, flags),
             NAMED_AT(at, path, READS))

INTERPOSE(int, close, (int file), (file), HELD(file))
INTERPOSE(int, dup, (int file), (file), HELD(file))
INTERPOSE(int, dup2, (int file, int other), (file, other), HELD(file))
INTERPOSE(FILE *, fdopen, (int file, const char *mode), (file, mode), HELD(file))
INTERPOSE(ssize_t, read, (int file, void *data, size_t size), (file, data, size), HELD(file))
INTERPOSE(ssize_t, write, (int file, const void *data, size_t size), (file, data, size), HELD(file))
INTERPOSE(ssize_t, readv, (int file, const struct iovec *parts, int count), (file, parts, count), HELD(file))
INTERPOSE(ssize_t, writev, (int file, const struct iovec *parts, int count), (file, parts, count), HELD(file))
INTERPOSE_64(ssize_t, pread, (int file, void *data, size_t size, off_t at), (file, data, size, at), HELD(file))
INTERPOSE_64(ssize_t, pwrite, (int file, const void *data, size_t size, off_t at), (file, data, size, at), HELD(file))
INTERPOSE_64(ssize_t, preadv, (int file, const struct iovec *parts, int count, off_t at), (file, parts, count, at),
             HELD(file))
INTERPOSE_64(ssize_t, pwritev, (int file, const struct iovec *parts, int count, off_t at), (file, parts, count, at),
             HELD(file))
INTERPOSE_64(off_t, lseek, (int file, off_t offset, int whence), (file, offset, whence), HELD(file))
INTERPOSE_64(int, fstat, (int file, struct stat *status), (file, status), HELD(file))
INTERPOSE_64(int, ftruncate, (int file, off_t size), (file, size), HELD(file))
INTERPOSE_64(int, posix_fallocate, (int file, off_t at, off_t size), (file, at, size), HELD(file))
INTERPOSE_64(int, posix_fadvise, (int file, off_t at, off_t size, int advice), (file, at, size, advice), HELD(file))
INTERPOSE_64(int, fallocate, (int file, int mode, off_t at, off_t size), (file, mode, at, size), HELD(file))
INTERPOSE_64(int, lockf, (int file, int command, off_t size), (file, command, size), HELD(file))
INTERPOSE(int, flock, (int file, int operation), (file, operation), HELD(file))
INTERPOSE(int, fsync, (int file), (file), HELD(file))
INTERPOSE(int, fdatasync, (int file), (file), HELD(file))
INTERPOSE(int, fchmod, (int file, mode_t mode), (file, mode), HELD(file))
INTERPOSE(int, fchown, (int file, uid_t user, gid_t group), (file, user, group), HELD(file))
INTERPOSE(int, futimens, (int file, const struct timespec times[2]), (file, times), HELD(file))
INTERPOSE(int, isatty, (int file), (file), HELD(file))
INTERPOSE_64(void *, mmap, (void *hint, size_t size, int protection, int flags, int file, off_t at),
             (hint, size, protection, flags, file, at), !(flags & MAP_ANONYMOUS) && HELD(file))
/* clang-format on */

/* What code that was built with _FORTIFY_SOURCE calls. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __open_2(const char *path, int flags) { return open_for(CALLER, AT_FDCWD, path, flags, 0); }
int __openat_2(int folder, const char *path, int flags) { return open_for(CALLER, folder, path, flags, 0); }

ssize_t __read_chk(int file, void *data, size_t size, size_t room) {
    return size <= room && HELD(file) ? hpf_io_read(file, data, size)
                                      : NEXT(__read_chk)(file, data, size, room);
}

ssize_t __pread_chk(int file, void *data, size_t size, off_t at, size_t room) {
    return size <= room && HELD(file) ? hpf_io_pread(file, data, size, at)
                                      : NEXT(__pread_chk)(file, data, size, at, room);
}

ALIAS(__open64_2, __open_2)
ALIAS(__openat64_2, __openat_2)
ALIAS(__pread64_chk, __pread_chk)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#endif
