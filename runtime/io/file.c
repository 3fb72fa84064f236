/* Streams that act once. They reach into glibc's FILE, whose fields and flags are part of its binary
 * interface. */
#include "comm/comm.h"
#include "io/io.h"
#include "io/once.h"
#include "signals/handlers.h"
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio_ext.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NO_READS = 0x4, NO_WRITES = 0x8, IS_PUTTING = 0x800, IS_APPENDING = 0x1000 };
enum { UNKNOWN_OFFSET = -1, NO_DESCRIPTOR = -2 };

/* Each refill of a buffer is a broadcast, so streams that read have a large one. */
enum { BUFFER_SIZE = 1 << 16 };

struct hpf_file {
    LIST_ENTRY(hpf_file) in_all;
    FILE *stream; /* the program's */
    FILE *real;   /* holds the descriptor; on other processes than 0, only for a standard stream */
    int (*close)(FILE *);
    int *close_status; /* receives what `close` returns, if not null */
    int descriptor;    /* process 0's */
    int write_error;   /* an errno that process 0 has not reported yet */
    size_t lost;       /* the bytes that it could not write since the last report */
    bool is_for_errors;
    char buffer[BUFFER_SIZE];
};

/* What process 0 knows about a stream that it has opened. */
typedef struct {
    int descriptor, buffering;
    size_t block;
} description;

static LIST_HEAD(, hpf_file) files;
static pthread_mutex_t files_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool rescued, has_taken_over;
static _Thread_local hpf_file *last_written;
static atomic_bool threads_have_written;
static atomic_size_t total_written;
static int local_output = NO_DESCRIPTOR; /* of the processes other than 0 */

hpf_file *hpf_file_find(const FILE *stream) {
    pthread_mutex_lock(&files_lock);
    hpf_file *file = LIST_FIRST(&files);
    while (file && file->stream != stream)
        file = LIST_NEXT(file, in_all);
    pthread_mutex_unlock(&files_lock);
    return file;
}

void hpf_files_visit(void (*visit)(FILE *stream, void *context), void *context) {
    for (const hpf_file *file = LIST_FIRST(&files); file; file = LIST_NEXT(file, in_all))
        visit(file->stream, context);
}

static void forget(hpf_file *file) {
    pthread_mutex_lock(&files_lock);
    LIST_REMOVE(file, in_all);
    pthread_mutex_unlock(&files_lock);
    free(file);
}

/* In an extrinsic function, only process 0 has what lies below these streams. */
static void require_descriptor(void) {
    hpf_apart_note_transfer();
    if (hpf_is_apart() && hpf_process_rank() != 0)
        hpf_fail_alone(
            NULL,
            "an extrinsic function used a stream that it did not open on process %d; only process 0 may",
            hpf_process_rank());
}

void hpf_files_take_over_output(void) {
    __fpurge(stdout);
    setvbuf(stdout, NULL, _IONBF, 0);
    has_taken_over = true;
}

void hpf_output_write(const char *text, size_t size) {
    if (hpf_is_apart() || has_taken_over)
        hpf_descriptor_write_all(local_output, text, size);
}

static ssize_t on_read(void *cookie, char *data, size_t size) {
    const hpf_file *file = cookie;
    require_descriptor();
    return hpf_descriptor_read(file->descriptor, data, size, NULL);
}

/* Collective. Returns the bytes that were lost. */
static size_t report_loss(hpf_file *file, const char *what) {
    size_t lost = file->lost;
    const int error =
        __fwritable(file->stream) ? HPF_ONCE_STORING(what, &lost, sizeof lost, file->write_error) : 0;
    if (!error)
        return 0;
    file->write_error = 0;
    file->lost = 0;
    file->stream->_flags |= _IO_ERR_SEEN;
    errno = error;
    return lost;
}

/* Otherwise the processes may pass a buffer on in different calls. */
static bool writes_alike(void) { return !threads_have_written && !hpf_has_own_threads(); }

/* Nobody has seen whether a library tests its results. */
static bool reports_at_once(const hpf_file *file) {
    return hpf_descriptor_is_librarys(file->descriptor) && writes_alike() && hpf_in_step() &&
           hpf_job.status == 0;
}

static ssize_t on_write(void *cookie, const char *data, size_t size) {
    hpf_file *file = cookie;
    const int kept_errno = errno;
    if (hpf_process_rank() == 0 || (file->stream != stdout && !file->is_for_errors))
        require_descriptor();
    if (hpf_process_rank() != 0) {
        if (file->is_for_errors)
            hpf_errors_write(data, size);
        else
            hpf_output_write(data, size);
    } else if (!rescued) {
        const size_t lost = size - hpf_descriptor_write_all(file->descriptor, data, size);
        file->write_error = lost ? errno : file->write_error;
        file->lost += lost;
    }
    last_written = file;
    atomic_fetch_add_explicit(&total_written, size, memory_order_relaxed);
    if (!file->is_for_errors && hpf_thread_state() == HPF_OWN_THREAD && !hpf_is_apart())
        threads_have_written = true;
    /* glibc may have cached the position just before, and does not advance it for a cookie's write. */
    file->stream->_offset = UNKNOWN_OFFSET;
    errno = kept_errno;
    const size_t lost = reports_at_once(file) ? report_loss(file, "writing output") : 0;
    return (ssize_t)(lost < size ? size - lost : 0);
}

/* fseek writes the buffer first, and fails if that does. ftell does neither. */
static off_t seek_real(const hpf_file *file, off_t offset, int whence) {
    if (!file->write_error || (offset == 0 && whence == SEEK_CUR))
        return lseek(file->descriptor, offset, whence);
    errno = file->write_error;
    return -1;
}

static int on_seek(void *cookie, off64_t *offset, int whence) {
    const hpf_file *file = cookie;
    require_descriptor();
    *offset = HPF_ONCE_VALUE("positioning a stream", seek_real(file, *offset, whence));
    return *offset < 0 ? -1 : 0;
}

static int close_real(hpf_file *file) {
    const int status = file->real ? file->close(file->real) : EOF;
    if (!file->write_error)
        return status;
    errno = file->write_error;
    return file->close == pclose && status != 0 ? status : EOF;
}

/* A standard stream stays valid after fclose, and glibc relies on that, so the closed original takes its
 * place. */
static void restore_standard(const hpf_file *file) {
    FILE **const standard[] = {&stdin, &stdout, &stderr};
    for (int k = 0; k < 3; k++)
        if (*standard[k] == file->stream) {
            *standard[k] = file->real;
            if (hpf_process_rank() != 0 && file->real)
                fclose(file->real);
        }
}

static int on_close(void *cookie) {
    hpf_file *file = cookie;
    if (hpf_is_apart())
        hpf_fail_alone(NULL, "an extrinsic function cannot close a stream that it did not open");
    const int status = HPF_ONCE_VALUE("closing a stream", close_real(file));
    hpf_descriptor_drop(file->descriptor);
    if (file->close_status)
        *file->close_status = status;
    restore_standard(file);
    forget(file);
    return status == EOF ? EOF : 0;
}

int hpf_file_close(hpf_file *file) {
    int status = EOF;
    file->close_status = &status;
    fclose(file->stream);
    return status;
}

/* Buffers as the C library would, so that output and that of child processes come in the same order. */
static description describe(FILE *real) {
    if (!real)
        return (description){NO_DESCRIPTOR, _IONBF, 0};
    HPF_KEEP_ERRNO;
    const int descriptor = fileno(real);
    struct stat status;
    const bool has_block = fstat(descriptor, &status) == 0 && status.st_blksize > 0;
    /* A read from a line-buffered stream shows a pending prompt, and under a launcher only stdout is a
     * terminal. */
    const bool is_interactive = isatty(descriptor) || (descriptor == STDIN_FILENO && isatty(STDOUT_FILENO));
    return (description){descriptor, is_interactive ? _IOLBF : _IOFBF,
                         has_block && status.st_blksize < BUFSIZ ? (size_t)status.st_blksize : BUFSIZ};
}

static description share_description(FILE *real) {
    description shared = describe(real);
    hpf_once_end(&shared, sizeof shared, NULL, 0);
    return shared;
}

/* Points the stream, which holds no data, at what process 0 has opened with `mode`. */
static void attach(hpf_file *file, description opened, const char *mode) {
    FILE *stream = file->stream;
    const bool updates = memchr(mode, '+', strcspn(mode, ",")), reads = updates || mode[0] == 'r';
    stream->_flags &= ~(NO_READS | NO_WRITES | IS_PUTTING | IS_APPENDING | _IO_EOF_SEEN | _IO_ERR_SEEN);
    if (!updates)
        stream->_flags |= reads ? NO_WRITES : NO_READS;
    if (mode[0] == 'a')
        stream->_flags |= IS_APPENDING;
    stream->_fileno = file->descriptor = opened.descriptor;
    file->write_error = 0;
    file->lost = 0;
    setvbuf(stream, file->buffer, opened.buffering, reads && !updates ? BUFFER_SIZE : opened.block);
}

static hpf_file *create(FILE *real, description opened, const char *mode, int (*close)(FILE *)) {
    hpf_file *file = hpf_resize(NULL, 1, sizeof *file);
    memset(file, 0, offsetof(hpf_file, buffer));
    file->stream = fopencookie(file, "r+", (cookie_io_functions_t){on_read, on_write, on_seek, on_close});
    if (!file->stream)
        hpf_fail_alone(NULL, "out of memory: cannot open a stream");
    file->real = real;
    file->close = close;
    attach(file, opened, mode);
    pthread_mutex_lock(&files_lock);
    LIST_INSERT_HEAD(&files, file, in_all);
    pthread_mutex_unlock(&files_lock);
    return file;
}

FILE *hpf_file_open(FILE *real, const char *mode, int (*close)(FILE *)) {
    if (hpf_is_apart())
        return real;
    description opened = share_description(real);
    if (opened.descriptor == NO_DESCRIPTOR)
        return NULL;
    opened.descriptor = hpf_descriptor_adopt(opened.descriptor);
    if (real)
        real->_fileno = opened.descriptor;
    return create(real, opened, mode, close)->stream;
}

FILE *hpf_file_open_descriptor(FILE *real, const char *mode) {
    if (hpf_is_apart())
        return real;
    const description opened = share_description(real);
    return opened.descriptor == NO_DESCRIPTOR ? NULL : create(real, opened, mode, fclose)->stream;
}

FILE *hpf_file_reopen(hpf_file *file, const char *path, const char *mode) {
    if (hpf_is_apart())
        hpf_fail_alone(NULL, "an extrinsic function cannot reopen a stream that it did not open");
    const bool acts = hpf_once_begin_change("'freopen'");
    const int kept_errno = errno;
    fflush(file->stream);
    __fpurge(file->stream);
    errno = kept_errno;
    const description opened = share_description(acts ? freopen(path, mode, file->real) : NULL);
    if (opened.descriptor != file->descriptor)
        hpf_descriptor_drop(file->descriptor);
    attach(file, opened, mode);
    if (opened.descriptor != NO_DESCRIPTOR)
        return file->stream;
    file->stream->_flags |= NO_READS | NO_WRITES;
    return NULL;
}

void hpf_file_begin_output(void) { last_written = NULL; }

/* A message to stderr may be the last act of a process that fails on its own. */
size_t hpf_file_end_output(FILE *stream) {
    hpf_file *file = writes_alike() ? last_written : hpf_file_find(stream);
    if (!file || file->stream != stream || file->is_for_errors || !hpf_in_step())
        return 0;
    const size_t lost = report_loss(file, "writing output");
    if (lost == 0)
        return 0;
    const size_t buffered = __fpending(stream);
    __fpurge(stream);
    return lost + buffered;
}

bool hpf_file_check(hpf_file *file, const char *what) {
    if (file)
        return report_loss(file, what) == 0;
    bool is_sound = true;
    LIST_FOREACH(file, &files, in_all)
        is_sound &= report_loss(file, what) == 0;
    return is_sound;
}

static FILE *replace_standard(FILE *real, const char *mode) {
    description opened = share_description(real);
    const bool is_for_errors = real == hpf_replaced_errors;
    if (is_for_errors)
        opened.buffering = _IONBF;
    hpf_file *file = create(real, opened, mode, fclose);
    file->is_for_errors = is_for_errors;
    return file->stream;
}

/* Libraries in other languages write to the descriptor, not to the stream. Standard error stays open, for the
 * reports of MPI and of sanitizers. */
static void silence_standard_output(void) {
    const int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere < 0 || nowhere == STDOUT_FILENO)
        return;
    local_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
}

void hpf_files_start(void) {
    if (hpf_process_rank() != 0)
        silence_standard_output();
    fflush(stdout);
    hpf_replaced_errors = stderr;
    stdin = replace_standard(stdin, "r");
    stdout = replace_standard(stdout, "w");
    stderr = replace_standard(stderr, "w");
}

bool hpf_files_may_lag(void) { return total_written > 4UL * PIPE_BUF; }

static void rescue(const hpf_file *file) {
    const char *data = file->stream->_IO_write_base;
    const size_t size = __fpending(file->stream);
    if (hpf_process_rank() == 0 && size > 0) {
        if (!(file->stream->_flags & IS_APPENDING))
            lseek(file->descriptor, data - file->stream->_IO_read_end, SEEK_CUR);
        hpf_descriptor_write_all(file->descriptor, data, size);
    } else if (file->is_for_errors && hpf_thread_state() == HPF_IN_LOOP)
        hpf_errors_write(data, size);
}

/* Takes no locks: their holder may be the thread that has crashed. */
void hpf_files_rescue(void) {
    if (atomic_exchange(&rescued, true))
        return;
    HPF_KEEP_ERRNO;
    for (const hpf_file *file = LIST_FIRST(&files); file; file = LIST_NEXT(file, in_all))
        rescue(file);
}
