/* The stdio functions that run commands, open and close streams, or report write errors. All others work
 * through file.c. */
#include "io/io.h"
#include "io/once.h"

#undef ferror_unlocked

HPF_WRAPPER(FILE *, fopen, (const char *path, const char *mode)) {
    const bool acts = (mode[0] == 'r' && mode[1] != '+' ? hpf_once_begin : hpf_once_begin_change)("'fopen'");
    return hpf_file_open(acts ? fopen(path, mode) : NULL, mode, fclose);
}

HPF_WRAPPER(FILE *, fdopen, (int descriptor, const char *mode)) {
    return hpf_file_open_descriptor(hpf_once_begin("'fdopen'") ? fdopen(descriptor, mode) : NULL, mode);
}

HPF_WRAPPER(FILE *, tmpfile, (void)) {
    return hpf_file_open(hpf_once_begin("'tmpfile'") ? tmpfile() : NULL, "w+", fclose);
}

HPF_WRAPPER(int, system, (const char *command)) {
    return HPF_ONCE_IF(hpf_once_begin_change("'system'"), NULL, 0, hpf_command_run(command));
}

HPF_WRAPPER(FILE *, popen, (const char *command, const char *mode)) {
    return hpf_file_open(hpf_once_begin_change("'popen'") ? hpf_command_open(command, mode) : NULL, mode,
                         pclose);
}

HPF_WRAPPER(FILE *, freopen, (const char *path, const char *mode, FILE *stream)) {
    hpf_file *file = hpf_file_find(stream);
    if (!file && hpf_is_apart())
        return freopen(path, mode, stream);
    if (!file)
        hpf_fail(NULL, "'freopen' needs a standard stream, or one that the program has opened itself");
    return hpf_file_reopen(file, path, mode);
}

HPF_WRAPPER(int, fclose, (FILE * stream)) { return fclose(stream); }

HPF_WRAPPER(int, pclose, (FILE * stream)) {
    hpf_file *file = hpf_file_find(stream);
    return file ? hpf_file_close(file) : pclose(stream);
}

/* A thread that is alone leaves an error for a later call to report. */
static bool writes_succeeded(FILE *stream, const char *what) {
    hpf_file *file = hpf_file_find(stream);
    return !hpf_in_step() || (stream && !file) || hpf_file_check(file, what);
}

/* Flushing stderr does not communicate, since it may be the last act of a process that fails on its own. */
HPF_WRAPPER(int, fflush, (FILE * stream)) {
    const int status = fflush(stream);
    return stream == stderr || writes_succeeded(stream, "'fflush'") ? status : EOF;
}

HPF_WRAPPER(int, ferror, (FILE * stream)) { return !writes_succeeded(stream, "'ferror'") || ferror(stream); }

HPF_WRAP_ALIAS(fopen64, fopen)
HPF_WRAP_ALIAS(freopen64, freopen)
HPF_WRAP_ALIAS(tmpfile64, tmpfile)
HPF_WRAP_ALIAS(fflush_unlocked, fflush)
HPF_WRAP_ALIAS(ferror_unlocked, ferror)
