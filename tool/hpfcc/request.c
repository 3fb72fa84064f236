/* Parsing hpfcc's command line. */
#include "request.h"

#include "command/command.h"
#include "dialect.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_RESPONSE_DEPTH = 32 };

/* As in cc, "@name" stays an ordinary word when there is no such file. */
static void expand_response_files(hpf_words *expanded, const char *const words[], int depth) {
    for (; words && *words; words++) {
        FILE *file = **words == '@' ? fopen(*words + 1, "r") : NULL;
        if (!file) {
            hpf_words_add(expanded, *words);
            continue;
        }
        if (depth == MAX_RESPONSE_DEPTH)
            hpf_command_fail("response file '%s' includes itself", *words + 1);
        char *text = NULL;
        size_t size = 0;
        const bool empty = getdelim(&text, &size, 0, file) < 0;
        if (ferror(file))
            hpf_command_fail("cannot read response file '%s': %s", *words + 1, strerror(errno));
        fclose(file);
        if (!empty)
            expand_response_files(expanded, hpf_words_split(text).items, depth + 1);
    }
}

static bool is_among(const char *word, const char *list) {
    return strstr(list, hpf_text_format(" %s ", word)) != NULL;
}

static hpf_argument_kind input_kind(const char *path, const char *language) {
    const char *key = language ? language : hpf_path_suffix(path);
    if (is_among(key, " c .c ") || (!language && strcmp(path, "-") == 0))
        return HPF_INPUT_C;
    if (is_among(key, " cpp-output .i "))
        return HPF_INPUT_PREPROCESSED_C;
    if (is_among(key, " c-header .h "))
        return HPF_INPUT_HEADER;
    if (language || is_among(key, " .s .S .sx .C .cc .cp .cpp .CPP .cxx .c++ .ii .m .mm .f .F .f90 .F90 "))
        return HPF_INPUT_FOREIGN;
    return HPF_INPUT_BINARY;
}

static const hpf_mode *mode_named(const char *name, const char *where) {
    const hpf_mode *mode = hpf_mode_named(name);
    if (!mode)
        hpf_command_fail("unknown mode '%s' in %s; the modes are serial, openmp, mpi and hybrid", name,
                         where);
    return mode;
}

static void note_option(hpf_invocation *request, const char *word, const hpf_option *option) {
    switch (option->meaning) {
    case HPF_MEANS_WHOLE_PROGRAM:
        request->is_whole_program = !hpf_text_starts_with(word, "-fno-");
        break;
    case HPF_MEANS_AGAIN:
        request->again = option->value;
        break;
    case HPF_MEANS_MODE:
        request->mode = mode_named(option->value, "'-mode='");
        break;
    case HPF_MEANS_COMPILER:
        request->compiler = option->value;
        break;
    case HPF_MEANS_OUTPUT:
        request->output = option->value;
        break;
    case HPF_MEANS_RULE:
    case HPF_MEANS_USER_RULE:
        request->rule.flag = option->meaning == HPF_MEANS_RULE ? "-M" : "-MM";
        if (*option->value)
            request->rule.file = option->value;
        break;
    case HPF_MEANS_RULE_FILE:
        request->rule.file = option->value;
        break;
    case HPF_MEANS_OPENMP:
    case HPF_MEANS_NO_OPENMP:
        request->has_own_openmp = option->meaning == HPF_MEANS_OPENMP;
        break;
    default:
        break;
    }
}

static bool has_inputs(const hpf_invocation *request) {
    for (size_t k = 0; k < request->count; k++)
        if (request->arguments[k].kind != HPF_OPTION)
            return true;
    return hpf_request_has(request, HPF_MEANS_LIBRARY) || hpf_request_has(request, HPF_MEANS_LINKER_INPUT);
}

static hpf_goal find_goal(const hpf_invocation *request) {
    static const struct {
        hpf_meaning meaning;
        hpf_goal goal;
    } goals[] = {{HPF_MEANS_HELP, HPF_GOAL_HELP},
                 {HPF_MEANS_VERSION, HPF_GOAL_VERSION},
                 {HPF_MEANS_QUERY, HPF_GOAL_ANSWER},
                 {HPF_MEANS_LIST_HEADERS, HPF_GOAL_LISTING},
                 {HPF_MEANS_PREPROCESS, HPF_GOAL_PREPROCESSED},
                 {HPF_MEANS_CHECK, HPF_GOAL_DIAGNOSTICS},
                 {HPF_MEANS_ASSEMBLY, HPF_GOAL_ASSEMBLY},
                 {HPF_MEANS_OBJECT, HPF_GOAL_OBJECT}};
    hpf_goal goal = HPF_GOAL_PROGRAM;
    for (size_t k = 0; k < sizeof goals / sizeof *goals && goal == HPF_GOAL_PROGRAM; k++)
        if (hpf_request_has(request, goals[k].meaning))
            goal = goals[k].goal;
    if (goal == HPF_GOAL_PREPROCESSED && hpf_request_has(request, HPF_MEANS_LIST_MACROS))
        return HPF_GOAL_LISTING;
    if (goal <= HPF_GOAL_ANSWER || has_inputs(request))
        return goal;
    if (!hpf_request_has(request, HPF_MEANS_VERBOSE))
        hpf_command_fail("no input files");
    return HPF_GOAL_ANSWER;
}

static bool is_same_regular_file(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && S_ISREG(x.st_mode) && x.st_dev == y.st_dev &&
           x.st_ino == y.st_ino;
}

/* The real compiler sees one temporary at a time, so it cannot make these checks. */
static void check_output(const hpf_invocation *request) {
    size_t sources = 0;
    for (size_t k = 0; k < request->count; k++) {
        const hpf_argument *input = &request->arguments[k];
        if (input->kind == HPF_OPTION || input->kind == HPF_INPUT_BINARY)
            continue;
        sources++;
        if (is_same_regular_file(input->word, request->output))
            hpf_command_fail("input file '%s' is the same as the output file", input->word);
    }
    if (sources > 1 && request->goal != HPF_GOAL_PROGRAM && request->goal != HPF_GOAL_DIAGNOSTICS)
        hpf_command_fail("cannot specify '-o' with '-c', '-S' or '-E' and several source files");
}

hpf_invocation hpf_request_parse(const char *const words[]) {
    hpf_words all = {0};
    expand_response_files(&all, words, 0);
    hpf_invocation request = {.arguments = hpf_command_resize(NULL, all.count + 1, sizeof(hpf_argument)),
                              .is_whole_program = true};
    const char *language = NULL;
    for (size_t k = 0; k < all.count; k++) {
        const char *word = all.items[k];
        if (word[0] != '-' || !word[1]) {
            request.arguments[request.count++] =
                (hpf_argument){.kind = input_kind(word, language), .word = word, .language = language};
            continue;
        }
        hpf_option option = hpf_option_find(word);
        if (option.takes_next_word)
            option.value = all.items[++k];
        if (!option.value)
            hpf_command_fail("missing argument to '%s'", word);
        if (option.meaning == HPF_MEANS_LANGUAGE)
            language = strcmp(option.value, "none") == 0 ? NULL : option.value;
        note_option(&request, word, &option);
        request.arguments[request.count++] =
            (hpf_argument){.kind = HPF_OPTION, .word = word, .option = option};
    }
    if (!request.mode) {
        const char *name = getenv("HPF_MODE");
        request.mode = mode_named(name && *name ? name : "openmp", "HPF_MODE");
    }
    hpf_dialect_route_includes(&request);
    request.goal = find_goal(&request);
    if (request.output && request.goal > HPF_GOAL_ANSWER)
        check_output(&request);
    return request;
}

bool hpf_request_has(const hpf_invocation *request, hpf_meaning meaning) {
    for (size_t k = 0; k < request->count; k++)
        if (request->arguments[k].option.meaning == meaning)
            return true;
    return false;
}

bool hpf_argument_is_c(const hpf_argument *argument) {
    return argument->kind == HPF_INPUT_C || argument->kind == HPF_INPUT_PREPROCESSED_C;
}

void hpf_argument_add(hpf_words *command, const hpf_argument *argument) {
    if (argument->language)
        HPF_WORDS_ADD(command, "-x", argument->language);
    hpf_words_add(command, argument->word);
    if (argument->option.takes_next_word)
        hpf_words_add(command, argument->option.value);
}

void hpf_request_add_options(hpf_words *command, const hpf_invocation *request, unsigned destinations) {
    for (size_t k = 0; k < request->count; k++)
        if (request->arguments[k].option.destinations & destinations)
            hpf_argument_add(command, &request->arguments[k]);
}
