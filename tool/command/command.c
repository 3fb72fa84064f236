/* Messages, strings and paths for hpfcc and hpfrun. */
#include "command.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void say(const char *kind, const char *format, va_list arguments) {
    fprintf(stderr, "%s: %s: ", program_invocation_short_name, kind);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void hpf_command_say(const char *kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(kind, format, arguments);
    va_end(arguments);
}

void hpf_command_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("error", format, arguments);
    va_end(arguments);
    exit(1);
}

const char *hpf_command_path(void) {
    const char *path = realpath("/proc/self/exe", NULL);
    if (!path)
        hpf_command_fail("cannot find this program's own file: /proc/self/exe: %s", strerror(errno));
    return path;
}

void *hpf_command_resize(void *old, size_t count, size_t size) {
    void *memory = reallocarray(old, count, size);
    if (!memory)
        hpf_command_fail("out of memory");
    return memory;
}

char *hpf_text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        hpf_command_fail("out of memory");
    return text;
}

FILE *hpf_file_open(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file)
        hpf_command_fail("%s: %s", path, strerror(errno));
    return file;
}

void hpf_file_close(FILE *file, const char *path) {
    if (ferror(file) || fclose(file) != 0)
        hpf_command_fail("cannot write '%s': %s", path, strerror(errno));
}

char *hpf_file_read(const char *path, size_t *size) {
    FILE *file = hpf_file_open(path, "r");
    struct stat status;
    *size = fstat(fileno(file), &status) == 0 ? status.st_size : 0;
    char *bytes = hpf_command_resize(NULL, *size + 1, 1);
    if (fread(bytes, 1, *size, file) != *size)
        hpf_command_fail("cannot read '%s': %s", path, strerror(errno));
    fclose(file);
    bytes[*size] = 0;
    return bytes;
}

const char *hpf_file_map(const char *path, size_t *size) {
    struct stat status;
    *size = 0;
    const int file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY) : -1;
    if (file < 0)
        return NULL;
    const char *bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return NULL;
    *size = status.st_size;
    return bytes;
}

void hpf_file_unmap(const char *bytes, size_t size) { munmap((void *)bytes, size); }

bool hpf_text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *hpf_path_folder(const char *path) {
    return hpf_text_format("%.*s", (int)(hpf_path_name(path) - path), path);
}

const char *hpf_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *hpf_path_suffix(const char *path) {
    const char *dot = strrchr(hpf_path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

const char *hpf_path_with_suffix(const char *path, const char *suffix) {
    return hpf_text_format("%.*s%s", (int)(hpf_path_suffix(path) - path), path, suffix);
}
