/* Lists of words, from which command lines are made. */
#include "words.h"

#include "command.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void hpf_words_add(hpf_words *words, const char *word) {
    if (words->count + 2 > words->capacity) {
        words->capacity = 2 * words->capacity + 16;
        words->items = hpf_command_resize(words->items, words->capacity, sizeof *words->items);
    }
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

void hpf_words_add_all(hpf_words *words, const char *const more[]) {
    for (; more && *more; more++)
        hpf_words_add(words, *more);
}

/* Copies the word at `from` to `to` without its quoting, and returns where it ended. */
static const char *unquote(const char *from, char *to) {
    char quote = 0;
    for (; *from && (quote || !isspace((unsigned char)*from)); from++) {
        if (*from == '\\' && from[1])
            *to++ = *++from;
        else if (*from == quote)
            quote = 0;
        else if (!quote && (*from == '\'' || *from == '"'))
            quote = *from;
        else
            *to++ = *from;
    }
    *to = 0;
    return from;
}

hpf_words hpf_words_split(const char *text) {
    hpf_words words = {0};
    char *room = hpf_command_resize(NULL, strlen(text) + 1, 1);
    while (*(text += strspn(text, " \t\n\v\f\r"))) {
        text = unquote(text, room);
        hpf_words_add(&words, room);
        room += strlen(room) + 1;
    }
    return words;
}

const char *hpf_words_join(const char *const words[]) {
    size_t size = 1;
    for (size_t k = 0; words[k]; k++)
        size += 2 * strlen(words[k]) + 3;
    char *line = hpf_command_resize(NULL, size, 1), *end = line;
    for (size_t k = 0; words[k]; k++) {
        end = stpcpy(end, k ? " " : "");
        end = stpcpy(end, *words[k] ? "" : "''");
        for (const char *c = words[k]; *c; c++) {
            if (isspace((unsigned char)*c) || strchr("\\'\"`$&|;<>()*?[]{}#~!", *c))
                *end++ = '\\';
            *end++ = *c;
        }
    }
    *end = 0;
    return line;
}

void hpf_words_write(const hpf_words *words, const char *path) {
    FILE *file = hpf_file_open(path, "w");
    for (size_t k = 0; k < words->count; k++)
        fwrite(words->items[k], 1, strlen(words->items[k]) + 1, file);
    hpf_file_close(file, path);
}

hpf_words hpf_words_read(const char *path) {
    size_t size;
    const char *bytes = hpf_file_read(path, &size);
    hpf_words words = {0};
    for (const char *word = bytes; word < bytes + size; word += strlen(word) + 1)
        hpf_words_add(&words, word);
    return words;
}

hpf_words hpf_words_from_environment(const char *variable, const char *otherwise) {
    const char *value = getenv(variable);
    hpf_words words = {0};
    if (value && strchr(value, '/') && access(value, X_OK) == 0)
        hpf_words_add(&words, value); /* a path, whose spaces separate nothing */
    else if (value)
        words = hpf_words_split(value);
    if (!words.count)
        hpf_words_add(&words, otherwise);
    return words;
}

void hpf_words_execute(const hpf_words *command) {
    execvp(command->items[0], (char *const *)command->items);
    int error = errno;
    hpf_command_say("error", "cannot run '%s': %s", command->items[0], strerror(error));
    _exit(error == ENOENT ? 127 : 126);
}
