/* Streams that act once.
 *
 * Every process holds the same buffered stream, made with fopencookie, so all of stdio works on top and gives
 * the same results everywhere. Underneath, only process 0 has the descriptor. Reading and seeking are
 * collective. Writing never communicates and never fails: process 0 notes an error, for hpf_file_check or
 * hpf_file_end_output to report. */
#ifndef HPF_FILE_H
#define HPF_FILE_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct hpf_file hpf_file;

/* Ends a call that hpf_once_begin began. `real` is what process 0 has opened with `mode`, or null; `close`
 * will close it. Returns the program's stream, or null. */
FILE *hpf_file_open(FILE *real, const char *mode, int (*close)(FILE *));

/* The same for fdopen, whose descriptor keeps its number. */
FILE *hpf_file_open_descriptor(FILE *real, const char *mode);

/* Null for a stream that every process has for itself: one in memory, or one that a library opened. */
hpf_file *hpf_file_find(const FILE *stream);

/* In step, in the same order on all processes. */
void hpf_files_visit(void (*visit)(FILE *stream, void *context), void *context);

/* Collective, as freopen and pclose. */
FILE *hpf_file_reopen(hpf_file *file, const char *path, const char *mode);
int hpf_file_close(hpf_file *file);

/* Collective. If a write has failed since the last check, sets errno and the stream's error indicator, and
 * returns false. Null means every stream. */
bool hpf_file_check(hpf_file *file, const char *what);

/* Around a call that writes to any stream, and whose result the program uses. In step they are collective.
 * The second reports a failed write as hpf_file_check does, and returns how many bytes are lost. */
void hpf_file_begin_output(void);
size_t hpf_file_end_output(FILE *stream);

/* Collective, as read, or as pread if `offset` is not null. Plain memory only. */
ssize_t hpf_descriptor_read(int descriptor, void *data, size_t size, const off_t *offset);

/* Local. Returns how many bytes were written, which is all of them unless errno says why not. */
size_t hpf_descriptor_write_all(int descriptor, const char *data, size_t size);

/* Local. Shows a message for standard error if this thread speaks for itself, and otherwise withholds it. Not
 * for process 0, which always writes. */
void hpf_errors_write(const char *text, size_t size);
/* The same for standard output, which such a process shows only in an extrinsic function. */
void hpf_output_write(const char *text, size_t size);

#endif
