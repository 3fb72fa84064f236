/* The last run of the real compiler, once the C sources are done with. */
#include "link.h"

#include "command/command.h"
#include "inputs.h"
#include "scratch.h"
#include "source.h"
#include "toolchain.h"

#include <string.h>

/* A longer command goes through a response file, to stay clear of the system's limit. */
enum { MAX_COMMAND_LENGTH = 100000 };

/* The linker would only miss a symbol, and not even that where a shared library is made or used. */
void hpf_request_check_modes(const hpf_invocation *request) {
    const hpf_link_inputs inputs = hpf_link_inputs_find(request);
    for (size_t k = 0; k < inputs.count; k++) {
        const char *path = inputs.files[k].path;
        const hpf_mode *other = hpf_mode_in_file(path, request->mode);
        if (other)
            hpf_command_fail("cannot mix modes: '%s' was compiled with -mode=%s, but this link has -mode=%s; "
                             "give every step the same mode",
                             path, other->name, request->mode->name);
    }
}

/* Adds the user's arguments in their order, which matters to the linker. */
static void add_arguments(hpf_words *command, const hpf_invocation *request, bool with_c) {
    bool language_set = false;
    for (size_t k = 0; k < request->count; k++) {
        const hpf_argument *argument = &request->arguments[k];
        if (argument->kind == HPF_OPTION) {
            if (argument->option.destinations & HPF_TO_REST)
                hpf_argument_add(command, argument);
        } else if (with_c || !hpf_argument_is_c(argument)) {
            if (language_set && !argument->language)
                HPF_WORDS_ADD(command, "-x", "none");
            language_set = argument->language != NULL;
            hpf_argument_add(command, argument);
        }
    }
}

static size_t count_inputs(const hpf_invocation *request, hpf_argument_kind kind) {
    size_t count = 0;
    for (size_t k = 0; k < request->count; k++)
        count += request->arguments[k].kind == kind;
    return count;
}

/* A line that looks like a directive may lie in a comment or a skipped branch, which the preprocessor drops.
 */
static bool has_directive(const hpf_invocation *request, const hpf_argument *input) {
    if (!hpf_source_has_directive(input->word))
        return false;
    const char *expanded = hpf_scratch_path("foreign.i");
    hpf_words command = hpf_toolchain_compiler(request);
    hpf_request_add_options(&command, request, HPF_TO_SCAN);
    hpf_toolchain_add_compile_flags(&command, request);
    HPF_WORDS_ADD(&command, "-w", "-E", "-o", expanded, "-x", input->language ? input->language : "none",
                  input->word);
    return hpf_toolchain_run(request, &command, NULL) != 0 || hpf_source_has_directive(expanded);
}

static void refuse_foreign_directives(const hpf_invocation *request) {
    for (size_t k = 0; k < request->count; k++) {
        const hpf_argument *input = &request->arguments[k];
        if (input->kind == HPF_INPUT_FOREIGN && has_directive(request, input))
            hpf_command_fail(
                "'%s' has HPF directives, which work only in C; if it is C, put '-x c' before it",
                input->word);
    }
}

static void add_runtime(hpf_words *command, const hpf_invocation *request) {
    if (hpf_request_has(request, HPF_MEANS_STATIC))
        hpf_command_fail("cannot link statically: the HPF runtime is a shared library");
    if (count_inputs(request, HPF_INPUT_FOREIGN))
        HPF_WORDS_ADD(command, "-x", "none");
    hpf_toolchain_add_libraries(command, request->mode);
}

static int run_compiler(const hpf_invocation *request, const hpf_words *arguments) {
    hpf_words command = hpf_toolchain_compiler(request);
    const char *line = hpf_words_join(arguments->items);
    if (strlen(line) <= MAX_COMMAND_LENGTH) {
        hpf_words_add_all(&command, arguments->items);
    } else {
        const char *path = hpf_scratch_path("arguments");
        FILE *file = hpf_file_open(path, "w");
        fputs(line, file);
        hpf_file_close(file, path);
        hpf_words_add(&command, hpf_text_format("@%s", path));
    }
    return hpf_toolchain_run(request, &command, NULL);
}

/* Returns whether it was there. */
static bool take_out(hpf_words *words, const char *unwanted) {
    const hpf_words all = *words;
    *words = (hpf_words){0};
    for (size_t k = 0; k < all.count; k++)
        if (strcmp(all.items[k], unwanted) != 0)
            hpf_words_add(words, all.items[k]);
    return words->count < all.count;
}

int hpf_request_finish(const hpf_invocation *request, const hpf_words *more) {
    const bool headers = count_inputs(request, HPF_INPUT_HEADER) > 0;
    const bool others =
        count_inputs(request, HPF_INPUT_FOREIGN) + count_inputs(request, HPF_INPUT_BINARY) > 0;
    /* Headers alone are precompiled, even without -c. */
    const bool links = request->goal == HPF_GOAL_PROGRAM && (others || !headers);
    if (!links && !headers && !others)
        return 0;
    refuse_foreign_directives(request);
    hpf_words arguments = {0};
    add_arguments(&arguments, request, false);
    if (headers)
        hpf_toolchain_add_compile_flags(&arguments, request);
    hpf_words_add_all(&arguments, more->items);
    if (links && !hpf_request_has(request, HPF_MEANS_PARTIAL_LINK)) {
        const bool names_c_library = take_out(&arguments, "-lc");
        add_runtime(&arguments, request);
        /* The runtime's file functions must come before it. */
        if (names_c_library)
            hpf_words_add(&arguments, "-lc");
    }
    return run_compiler(request, &arguments);
}

void hpf_request_delegate(const hpf_invocation *request) {
    hpf_words command = hpf_toolchain_compiler(request);
    add_arguments(&command, request, true);
    if (request->goal == HPF_GOAL_LISTING)
        hpf_toolchain_add_compile_flags(&command, request);
    hpf_words_execute(&command);
}
