/* Calls that process 0 makes for all.
 *
 *     long result = 0;
 *     if (hpf_once_begin("'lseek'"))
 *         result = lseek(...);
 *     hpf_once_end(&result, sizeof result, NULL, 0);
 */
#ifndef HPF_ONCE_H
#define HPF_ONCE_H

#include <stdbool.h>
#include <stddef.h>

/* Stops the run, naming `what`, unless the thread is in step. Returns whether this process makes the call. In
 * an extrinsic function, each makes its own. */
bool hpf_once_begin(const char *what);
/* The same, for a call that changes or removes a file by name. It waits for all processes, on which a library
 * may still be reading that file. */
bool hpf_once_begin_change(const char *what);
/* Gives every process the result, errno, and what the call stored at `out`, which may be null. The program's
 * signal handlers may run here. */
void hpf_once_end(void *result, size_t result_size, void *out, size_t out_size);
/* Gives every process more of process 0's bytes. */
void hpf_once_share(void *data, size_t size);

/* The value of `call` on process 0, which may also store `out_size` bytes at `out`. */
#define HPF_ONCE_STORING(what, out, out_size, call) HPF_ONCE_IF(hpf_once_begin(what), out, out_size, call)
#define HPF_ONCE_IF(acts, out, out_size, call)                                                               \
    (__extension__({                                                                                         \
        __typeof__(call) once_result = 0;                                                                    \
        if (acts)                                                                                            \
            once_result = (call);                                                                            \
        hpf_once_end(&once_result, sizeof once_result, out, out_size);                                       \
        once_result;                                                                                         \
    }))
#define HPF_ONCE_VALUE(what, call) HPF_ONCE_STORING(what, NULL, 0, call)

/* Define hpf_io_<name>. The declaration makes the compiler compare its type with the library function's. */
#define HPF_WRAPPER(type, name, parameters)                                                                  \
    __typeof__(name) hpf_io_##name;                                                                          \
    type hpf_io_##name parameters
#define HPF_WRAP_STORING(type, name, parameters, arguments, out, out_size)                                   \
    HPF_WRAPPER(type, name, parameters) {                                                                    \
        return HPF_ONCE_STORING("'" #name "'", out, out_size, name arguments);                               \
    }
#define HPF_WRAP(type, name, parameters, arguments)                                                          \
    HPF_WRAP_STORING(type, name, parameters, arguments, NULL, 0)
#define HPF_WRAP_CHANGE(type, name, parameters, arguments)                                                   \
    HPF_WRAPPER(type, name, parameters) {                                                                    \
        return HPF_ONCE_IF(hpf_once_begin_change("'" #name "'"), NULL, 0, name arguments);                   \
    }

/* Defines hpf_io_<name> as another name of hpf_io_<same>. Offsets have 64 bits with or without the suffix 64.
 */
#define HPF_WRAP_ALIAS(name, same)                                                                           \
    __typeof__(hpf_io_##same) hpf_io_##name __attribute__((alias("hpf_io_" #same)));

/* A declaration that may use the variable arguments, as `rest`. The other two declare the `mode` of open and
 * the `argument` of fcntl. The latter is an int, a pointer or
 * absent; like the C library, this passes on whatever is in its place. */
#define HPF_TAKE_REST(last, declaration)                                                                     \
    va_list rest;                                                                                            \
    va_start(rest, last);                                                                                    \
    declaration;                                                                                             \
    va_end(rest)
#define HPF_TAKE_MODE(flags)                                                                                 \
    HPF_TAKE_REST(flags, const mode_t mode =                                                                 \
                             flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0)
#define HPF_TAKE_ARGUMENT(command) HPF_TAKE_REST(command, void *argument = va_arg(rest, void *))

/* For a call that returns a string or null, in `buffer` or, if that is null, in memory from malloc. Ends the
 * call like hpf_once_end, and returns this process's copy. */
char *hpf_once_end_string(char *result, char *buffer);

#endif
