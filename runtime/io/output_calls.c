/* The stdio functions that write, for the calls whose results the program uses. The others keep their names,
 * and never communicate. These do only when the stream has passed its buffer on. */
#include "io/io.h"
#include "io/once.h"
#include <stdarg.h>

#undef putchar_unlocked

#define TESTED(stream, call)                                                                                 \
    (__extension__({                                                                                         \
        hpf_file_begin_output();                                                                             \
        const int tested_result = (call);                                                                    \
        hpf_file_end_output(stream) > 0 ? EOF : tested_result;                                               \
    }))

HPF_WRAPPER(int, vfprintf, (FILE * stream, const char *format, va_list values)) {
    return TESTED(stream, vfprintf(stream, format, values));
}

HPF_WRAPPER(int, vprintf, (const char *format, va_list values)) {
    return hpf_io_vfprintf(stdout, format, values);
}

#define PRINT_REST(stream, format)                                                                           \
    HPF_TAKE_REST(format, const int length = hpf_io_vfprintf(stream, format, rest));                         \
    return length

HPF_WRAPPER(int, fprintf, (FILE * stream, const char *format, ...)) { PRINT_REST(stream, format); }
HPF_WRAPPER(int, printf, (const char *format, ...)) { PRINT_REST(stdout, format); }

/* With _FORTIFY_SOURCE, Clang sees those two as macros for these. */
int hpf_io___fprintf_chk(FILE *stream, int level, const char *format, ...) {
    (void)level;
    PRINT_REST(stream, format);
}

int hpf_io___printf_chk(int level, const char *format, ...) {
    (void)level;
    PRINT_REST(stdout, format);
}

HPF_WRAPPER(int, fputs, (const char *text, FILE *stream)) { return TESTED(stream, fputs(text, stream)); }
HPF_WRAPPER(int, puts, (const char *text)) { return TESTED(stdout, puts(text)); }
HPF_WRAPPER(int, fputc, (int byte, FILE *stream)) { return TESTED(stream, fputc(byte, stream)); }
HPF_WRAPPER(int, putchar, (int byte)) { return hpf_io_fputc(byte, stdout); }
HPF_WRAPPER(int, putw, (int word, FILE *stream)) { return TESTED(stream, putw(word, stream)); }

HPF_WRAP_ALIAS(fputs_unlocked, fputs)
HPF_WRAP_ALIAS(fputc_unlocked, fputc)
HPF_WRAP_ALIAS(putc, fputc)
HPF_WRAP_ALIAS(putc_unlocked, fputc)
HPF_WRAP_ALIAS(putchar_unlocked, putchar)
