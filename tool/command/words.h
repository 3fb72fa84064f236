/* Lists of words, from which command lines are made. */
#ifndef HPF_WORDS_H
#define HPF_WORDS_H

#include <stddef.h>

/* Zero-initialized, it is empty. Otherwise `items` ends with NULL, as execv wants. Words are borrowed. */
typedef struct {
    const char **items;
    size_t count, capacity;
} hpf_words;

void hpf_words_add(hpf_words *words, const char *word);
/* `more` ends with NULL, or is NULL. */
void hpf_words_add_all(hpf_words *words, const char *const more[]);
#define HPF_WORDS_ADD(words, ...) hpf_words_add_all(words, (const char *const[]){__VA_ARGS__, NULL})

/* Splits as GCC splits a response file: at white space, except in quotes or after a backslash. */
hpf_words hpf_words_split(const char *text);
/* One line that hpf_words_split, or a shell, turns back into the words. */
const char *hpf_words_join(const char *const words[]);

/* A file of words, each of which ends with a null character. These stop the program with a message if they
 * fail. */
void hpf_words_write(const hpf_words *words, const char *path);
hpf_words hpf_words_read(const char *path);

/* The command that an environment variable holds, or `otherwise` if it holds none. */
hpf_words hpf_words_from_environment(const char *variable, const char *otherwise);

/* Replaces this process with the command, or exits as a shell does when that fails. */
_Noreturn void hpf_words_execute(const hpf_words *command);

#endif
