/* Reading source files, as far as hpfcc itself must. */
#include "source.h"

#include "child.h"
#include "command/command.h"
#include "command/mode.h"
#include "scratch.h"

#include <errno.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static const char *copy(FILE *from, const char *name) {
    const char *path = hpf_scratch_path("stdin.c");
    FILE *to = hpf_file_open(path, "w");
    fputs("#line 1 \"<stdin>\"\n", to);
    char *line = NULL;
    size_t room = 0;
    ssize_t length;
    for (bool first = true; !ferror(from) && (length = getline(&line, &room, from)) > 0; first = false) {
        const size_t skip =
            first && hpf_text_starts_with(line, byte_order_mark) ? strlen(byte_order_mark) : 0;
        fwrite(line + skip, 1, length - skip, to);
        hpf_child_check_signals();
    }
    hpf_child_check_signals();
    if (ferror(from))
        hpf_command_fail("cannot read '%s': %s", name, strerror(errno));
    hpf_file_close(to, path);
    return path;
}

hpf_source hpf_source_open(const char *name) {
    if (strcmp(name, "-") == 0)
        return (hpf_source){name, copy(stdin, name), true, false};
    FILE *file = hpf_file_open(name, "r");
    struct stat status;
    const bool copied = fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode);
    const hpf_source source = {name, copied ? copy(file, name) : name, copied, false};
    fclose(file);
    return source;
}

static bool has_line(const char *path, const char *pattern) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
    if (!file)
        return false;
    regex_t expression;
    if (regcomp(&expression, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        hpf_command_fail("out of memory");
    char *line = NULL;
    size_t room = 0;
    bool found = false;
    while (!found && getline(&line, &room, file) > 0)
        found = regexec(&expression, line, 0, NULL, 0) == 0;
    regfree(&expression);
    fclose(file);
    return found;
}

bool hpf_source_has_directive(const char *path) {
    return has_line(path, "^[[:space:]]*#[[:space:]]*pragma[[:space:]]+hpf([^[:alnum:]_]|$)");
}

/* The runtime's header declares the symbol, so only a call shows that the rewriter was at work. */
bool hpf_source_is_rewritten(const char *path) {
    return has_line(path, HPF_MODE_SYMBOL "[a-z]+ *\\(\\)") && !hpf_source_has_directive(path);
}

/* A name as line markers spell it. */
static const char *quoted(const char *name) {
    char *text = hpf_command_resize(NULL, 2 * strlen(name) + 3, 1), *end = text;
    *end++ = '"';
    for (; *name; name++) {
        if (strchr("\"\\\n", *name))
            *end++ = '\\';
        *end++ = *name == '\n' ? 'n' : *name;
    }
    stpcpy(end, "\"");
    return text;
}

void hpf_source_write_preprocessed(const hpf_source *source, const char *path, const char *temporary,
                                   const char *output) {
    const char *old = quoted(temporary), *name = quoted(source->copied ? "<stdin>" : source->name);
    FILE *from = hpf_file_open(path, "r");
    FILE *to = strcmp(output, "-") == 0 ? fdopen(dup(STDOUT_FILENO), "w") : hpf_file_open(output, "w");
    if (!to)
        hpf_command_fail("cannot write to standard output: %s", strerror(errno));
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length; (length = getline(&line, &room, from)) > 0; hpf_child_check_signals()) {
        const char *found = *line == '#' ? strstr(line, old) : NULL;
        if (found)
            fprintf(to, "%.*s%s%s", (int)(found - line), line, name, found + strlen(old));
        else
            fwrite(line, 1, length, to);
    }
    fclose(from);
    hpf_file_close(to, output);
}
