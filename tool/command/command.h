/* Messages, strings and paths for hpfcc and hpfrun.
 *
 * Both programs are short-lived and allocate in proportion to their command line, so they free nothing. */
#ifndef HPF_COMMAND_H
#define HPF_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Prints "PROGRAM: KIND: ..." on stderr. */
void hpf_command_say(const char *kind, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints an error and exits with status 1. */
_Noreturn void hpf_command_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The running program's file, with symbolic links resolved. */
const char *hpf_command_path(void);

/* These stop the program when memory runs out. */
void *hpf_command_resize(void *old, size_t count, size_t size);
char *hpf_text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* These stop the program with a message, the second after any error in writing. */
FILE *hpf_file_open(const char *path, const char *mode);
void hpf_file_close(FILE *file, const char *path);

/* All of a file, followed by a null character. Stops the program with a message if it cannot be read. */
char *hpf_file_read(const char *path, size_t *size);

/* The bytes of a regular file; NULL if it is of another kind, is empty or cannot be read. */
const char *hpf_file_map(const char *path, size_t *size);
void hpf_file_unmap(const char *bytes, size_t size);

bool hpf_text_starts_with(const char *text, const char *prefix);

/* The parts of "src/solver.v2.c" are "src/", "solver.v2.c" and ".c". Any of them may be empty. */
const char *hpf_path_folder(const char *path);
const char *hpf_path_name(const char *path);
const char *hpf_path_suffix(const char *path);
const char *hpf_path_with_suffix(const char *path, const char *suffix);

#endif
