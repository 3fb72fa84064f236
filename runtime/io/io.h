/* What the rest of the runtime asks of input and output. Programs reach it through include/hpf/calls.def. */
#ifndef HPF_IO_H
#define HPF_IO_H

#include "process/process.h"
#include <sys/types.h>

/* Collective; takes ownership. Makes process 0's copy the environment of every process. Since it is the real
 * one, getenv, setenv, environ and the libraries that read TZ or LANG need no wrappers, and work in any
 * thread. */
void hpf_environment_share(hpf_environment environment);

/* Collective. Replaces stdin, stdout and stderr with streams that act once. */
void hpf_files_start(void);

/* For a job that is failing; both are safe in a signal handler. The first writes what the streams have
 * buffered, and drops all later output. The second shows the last message for stderr that this process kept
 * to itself, because it took process 0 to be printing the same. */
void hpf_files_rescue(void);
void hpf_files_show_withheld(void);

/* After the first, on another process than 0: what it writes to stdout from now on is shown at once. */
void hpf_files_take_over_output(void);
/* Whether the program has written enough to fill a pipe, so that process 0 may be waiting for a reader. */
bool hpf_files_may_lag(void);

/* Seconds on a monotonic clock. In step it waits for all processes, which get the same value. */
double hpf_clock_seconds(void);

/* generators.c. The C library's random number generators, which must stay in step on all processes. */

/* Collective. Gives every process the states that rand and drand48 have on process 0. */
void hpf_generators_share(void);

/* command.c. The commands that a program runs. */

/* Local. As system and popen, but the command is no member of this job, and so may be an MPI job itself. */
int hpf_command_run(const char *command);
FILE *hpf_command_open(const char *command, const char *mode);

/* callers.c. Who is calling the C library. */

/* Safe in a signal handler. */
bool hpf_code_is_runtime(const void *address);

/* Whether this thread, in a call that returns to `caller`, works for the program through code that knows
 * nothing of processes. MPI does know, and so does a shared library that uses it. Slow. */
bool hpf_caller_is_unaware(const void *caller);

/* The function that the runtime's own of this name stands before. */
void *hpf_c_function(const char *name);

/* descriptors.c. The descriptors that process 0 has opened for all.
 *
 * On the other processes, a placeholder takes the same number. So a number tells whether a library that was
 * handed it means process 0's file, or one of its own. */

/* Collective. Takes the result of a call that has happened once. Returns the descriptor's number, which has
 * changed if another process was using the first. Keeps errno. */
int hpf_descriptor_adopt(int descriptor);
/* Local, after process 0 has closed it. */
void hpf_descriptor_drop(int descriptor);

/* Safe in any thread and in a signal handler. */
bool hpf_descriptor_is_shared(int descriptor);

/* While a library holds a descriptor that it has opened once, all that it learns about files must agree. */
void hpf_descriptor_give_to_library(int descriptor);
bool hpf_descriptor_is_librarys(int descriptor);
bool hpf_library_holds_descriptor(void);

/* apart.c. The outside world while an extrinsic function runs, with processes on.
 *
 * Each process then acts for itself: what it opens is its own, and no call communicates. The streams that
 * were open before belong to process 0, but any process may write to stdout and stderr. */

/* Collective. Between the two, the main thread is alone. `all_run` is false if only process 0 does anything.
 * The second gives every process the state in which process 0 has left the streams. */
void hpf_apart_begin(bool all_run);
void hpf_apart_end(const hpf_site *site, const char *function);

bool hpf_is_apart(void);

/* For file.c: a stream from before is about to read, write or move. */
void hpf_apart_note_transfer(void);

/* file.c. Streams that act once.
 *
 * Every process holds the same buffered stream, made with fopencookie, so all of stdio works on top and gives
 * the same results everywhere. Underneath, only process 0 has the descriptor. Reading and seeking are
 * collective. Writing never communicates and never fails: process 0 notes an error, for hpf_file_check or
 * hpf_file_end_output to report. */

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
/* The same for standard output, which such a process shows only in an extrinsic function, or as its last
 * words. */
void hpf_output_write(const char *text, size_t size);

#endif
