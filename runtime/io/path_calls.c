/* The functions that name files. */
#include "comm/comm.h"
#include "io/io.h"
#include "io/once.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utime.h>

/* clang-format off */
HPF_WRAP_CHANGE(int, remove, (const char *path), (path))
HPF_WRAP_CHANGE(int, rename, (const char *from, const char *to), (from, to))
HPF_WRAP_CHANGE(int, renameat, (int from_at, const char *from, int to_at, const char *to), (from_at, from, to_at, to))
HPF_WRAP_CHANGE(int, unlink, (const char *path), (path))
HPF_WRAP_CHANGE(int, unlinkat, (int at, const char *path, int flags), (at, path, flags))
HPF_WRAP(int, mkdir, (const char *path, mode_t mode), (path, mode))
HPF_WRAP(int, mkdirat, (int at, const char *path, mode_t mode), (at, path, mode))
HPF_WRAP(int, mkfifo, (const char *path, mode_t mode), (path, mode))
HPF_WRAP_CHANGE(int, rmdir, (const char *path), (path))
HPF_WRAP(int, link, (const char *from, const char *to), (from, to))
HPF_WRAP(int, symlink, (const char *from, const char *to), (from, to))
HPF_WRAP(int, access, (const char *path, int mode), (path, mode))
HPF_WRAP(int, faccessat, (int at, const char *path, int mode, int flags), (at, path, mode, flags))
HPF_WRAP(int, chmod, (const char *path, mode_t mode), (path, mode))
HPF_WRAP(int, chown, (const char *path, uid_t user, gid_t group), (path, user, group))
HPF_WRAP_CHANGE(int, truncate, (const char *path, off_t size), (path, size))
HPF_WRAP(int, utime, (const char *path, const struct utimbuf *times), (path, times))
HPF_WRAP(int, utimes, (const char *path, const struct timeval times[2]), (path, times))
HPF_WRAP_CHANGE(int, renameat2, (int from_at, const char *from, int to_at, const char *to, unsigned flags),
                (from_at, from, to_at, to, flags))
HPF_WRAP(int, linkat, (int from_at, const char *from, int to_at, const char *to, int flags),
         (from_at, from, to_at, to, flags))
HPF_WRAP(int, symlinkat, (const char *from, int at, const char *to), (from, at, to))
HPF_WRAP(int, mkfifoat, (int at, const char *path, mode_t mode), (at, path, mode))
HPF_WRAP(int, mknod, (const char *path, mode_t mode, dev_t device), (path, mode, device))
HPF_WRAP(int, mknodat, (int at, const char *path, mode_t mode, dev_t device), (at, path, mode, device))
HPF_WRAP(int, eaccess, (const char *path, int mode), (path, mode))
HPF_WRAP(int, lchmod, (const char *path, mode_t mode), (path, mode))
HPF_WRAP(int, fchmodat, (int at, const char *path, mode_t mode, int flags), (at, path, mode, flags))
HPF_WRAP(int, lchown, (const char *path, uid_t user, gid_t group), (path, user, group))
HPF_WRAP(int, fchownat, (int at, const char *path, uid_t user, gid_t group, int flags), (at, path, user, group, flags))
HPF_WRAP(int, lutimes, (const char *path, const struct timeval times[2]), (path, times))
HPF_WRAP(int, futimesat, (int at, const char *path, const struct timeval times[2]), (at, path, times))
HPF_WRAP(int, utimensat, (int at, const char *path, const struct timespec times[2], int flags), (at, path, times, flags))
HPF_WRAP(long, pathconf, (const char *path, int name), (path, name))
HPF_WRAP_STORING(ssize_t, readlinkat, (int at, const char *path, char *text, size_t size), (at, path, text, size),
                 text, size)
HPF_WRAP_STORING(int, statx, (int at, const char *path, int flags, unsigned mask, struct statx *status),
                 (at, path, flags, mask, status), status, sizeof *status)
HPF_WRAP_STORING(int, statfs, (const char *path, struct statfs *status), (path, status), status, sizeof *status)
HPF_WRAP_STORING(ssize_t, readlink, (const char *path, char *text, size_t size), (path, text, size), text, size)
HPF_WRAP_STORING(int, stat, (const char *path, struct stat *status), (path, status), status, sizeof *status)
HPF_WRAP_STORING(int, lstat, (const char *path, struct stat *status), (path, status), status, sizeof *status)
HPF_WRAP_STORING(int, fstatat, (int at, const char *path, struct stat *status, int flags),
                 (at, path, status, flags), status, sizeof *status)
HPF_WRAP_STORING(int, statvfs, (const char *path, struct statvfs *status), (path, status), status, sizeof *status)

/* Extended attributes, by a name, by the name of a link, and by a descriptor. */
#define ATTRIBUTES(prefix, type)                                                                             \
    HPF_WRAP(int, prefix##setxattr, (type file, const char *name, const void *value, size_t size, int flags), \
             (file, name, value, size, flags))                                                               \
    HPF_WRAP(int, prefix##removexattr, (type file, const char *name), (file, name))                          \
    HPF_WRAP_STORING(ssize_t, prefix##getxattr, (type file, const char *name, void *value, size_t size),     \
                     (file, name, value, size), value, size)                                                 \
    HPF_WRAP_STORING(ssize_t, prefix##listxattr, (type file, char *names, size_t size), (file, names, size), \
                     names, size)
ATTRIBUTES(, const char *)
ATTRIBUTES(l, const char *)
ATTRIBUTES(f, int)

HPF_WRAP_ALIAS(euidaccess, eaccess)
HPF_WRAP_ALIAS(statfs64, statfs)
HPF_WRAP_ALIAS(statvfs64, statvfs)
HPF_WRAP_ALIAS(truncate64, truncate)
HPF_WRAP_ALIAS(stat64, stat)
HPF_WRAP_ALIAS(lstat64, lstat)
HPF_WRAP_ALIAS(fstatat64, fstatat)
/* clang-format on */

HPF_WRAPPER(char *, mkdtemp, (char *name)) {
    return hpf_once_end_string(hpf_once_begin("'mkdtemp'") ? mkdtemp(name) : NULL, name);
}

HPF_WRAPPER(char *, realpath, (const char *path, char *buffer)) {
    return hpf_once_end_string(hpf_once_begin("'realpath'") ? realpath(path, buffer) : NULL, buffer);
}

HPF_WRAPPER(char *, canonicalize_file_name, (const char *path)) { return hpf_io_realpath(path, NULL); }

HPF_WRAPPER(char *, getcwd, (char *buffer, size_t size)) {
    char *path = hpf_once_end_string(hpf_once_begin("'getcwd'") ? getcwd(buffer, size) : NULL, buffer);
    return path && !buffer && size > 0 ? hpf_resize(path, size, 1) : path;
}

HPF_WRAPPER(char *, get_current_dir_name, (void)) {
    return hpf_once_end_string(hpf_once_begin("'get_current_dir_name'") ? get_current_dir_name() : NULL,
                               NULL);
}

/* The name of a file that existed for a moment: calling tmpnam itself would make every link print a warning.
 */
HPF_WRAPPER(char *, tmpnam, (char buffer[L_tmpnam])) {
    static char own[L_tmpnam];
    static const char pattern[] = P_tmpdir "/fileXXXXXX";
    char *name = memcpy(buffer ? buffer : own, pattern, sizeof pattern);
    return hpf_io_mkdtemp(name) && hpf_io_rmdir(name) == 0 ? name : NULL;
}

/* The others follow where they can, for the sake of libraries that open files by themselves. */
HPF_WRAPPER(int, chdir, (const char *path)) {
    const int status = HPF_ONCE_VALUE("'chdir'", chdir(path)), kept_errno = errno;
    if (status == 0 && hpf_process_rank() != 0 && !hpf_is_apart() && chdir(path) != 0)
        errno = kept_errno;
    return status;
}
