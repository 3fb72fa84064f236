/* Follows the linker's search for libraries. */
#include "inputs.h"

#include "command/command.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_parts(hpf_words *words, const char *list, const char *separators) {
    char *rest = hpf_text_format("%s", list);
    for (const char *part; (part = strsep(&rest, separators));)
        if (*part)
            hpf_words_add(words, part);
}

static hpf_words library_folders(const hpf_invocation *request) {
    hpf_words folders = {0};
    for (size_t k = 0; k < request->count; k++)
        if (request->arguments[k].option.meaning == HPF_MEANS_LIBRARY_FOLDER)
            hpf_words_add(&folders, request->arguments[k].option.value);
    const char *more = getenv("LIBRARY_PATH");
    add_parts(&folders, more ? more : "", ":");
    return folders;
}

/* The file that -lNAME stands for, or NULL. */
static const char *find_library(const hpf_words *folders, const char *name, bool is_static) {
    hpf_words names = {0};
    if (*name != ':' && !is_static)
        hpf_words_add(&names, hpf_text_format("lib%s.so", name));
    hpf_words_add(&names, *name == ':' ? name + 1 : hpf_text_format("lib%s.a", name));
    for (size_t k = 0; k < folders->count; k++)
        for (size_t n = 0; n < names.count; n++) {
            const char *path = hpf_text_format("%s/%s", folders->items[k], names.items[n]);
            if (access(path, F_OK) == 0)
                return path;
        }
    return NULL;
}

typedef struct {
    bool is_static, is_whole;
} linker_state;

static bool is_among(const char *word, const char *list) {
    return strstr(list, hpf_text_format(" %s ", word + strspn(word, "-"))) != NULL;
}

/* `before` is the state that --pop-state returns to. */
static void obey(const char *word, linker_state *state, linker_state *before) {
    if (is_among(word, " Bstatic dn non_shared static Bdynamic dy call_shared "))
        state->is_static = !is_among(word, " Bdynamic dy call_shared ");
    else if (is_among(word, " whole-archive no-whole-archive "))
        state->is_whole = is_among(word, " whole-archive ");
    else if (is_among(word, " push-state "))
        *before = *state;
    else if (is_among(word, " pop-state "))
        *state = *before;
}

hpf_link_inputs hpf_link_inputs_find(const hpf_invocation *request) {
    hpf_link_inputs found = {.files = hpf_command_resize(NULL, request->count + 1, sizeof *found.files)};
    const hpf_words folders = library_folders(request);
    linker_state state = {0}, before = {0};
    for (size_t k = 0; k < request->count; k++) {
        hpf_argument *argument = &request->arguments[k];
        const hpf_option *option = &argument->option;
        const char *path = argument->kind == HPF_INPUT_BINARY ? argument->word : NULL;
        if (option->meaning == HPF_MEANS_LIBRARY)
            path = find_library(&folders, option->value, state.is_static);
        if (path)
            found.files[found.count++] = (hpf_link_input){argument, path, state.is_whole};
        found.has_others |= argument->kind == HPF_INPUT_FOREIGN;

        size_t next = found.linker_words.count;
        if (option->meaning == HPF_MEANS_LINKER_INPUT || option->meaning == HPF_MEANS_SYMBOL)
            add_parts(&found.linker_words, option->value, ",");
        for (; next < found.linker_words.count; next++) {
            const char *word = found.linker_words.items[next];
            obey(word, &state, &before);
            found.has_others |=
                hpf_text_starts_with(word, "-l") || is_among(hpf_path_suffix(word), " .a .o ");
        }
    }
    return found;
}
