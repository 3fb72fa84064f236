/* Telling the rewriter how the real compiler reads C. One run of its preprocessor serves all sources. */
#include "dialect.h"

#include "command/command.h"
#include "scratch.h"
#include "toolchain.h"

#include <string.h>

/* -dM does not list the operators of conditionals. This text defines a macro for each that is missing. */
static const char *write_probe(void) {
    static const char *const operators[] = {
        "__has_builtin",     "__has_constexpr_builtin", "__has_attribute",
        "__has_c_attribute", "__has_cpp_attribute",     "__has_declspec_attribute",
        "__has_feature",     "__has_extension",         "__has_warning",
        "__has_embed",       "__is_identifier",         "__is_target_arch",
        "__is_target_os",    "__is_target_vendor",      "__is_target_environment",
        "__building_module"};
    const char *path = hpf_scratch_path("probe.c");
    FILE *file = hpf_file_open(path, "w");
    for (size_t k = 0; k < sizeof operators / sizeof *operators; k++)
        fprintf(file, "#ifndef %s\n#define hpf_lacks%s\n#endif\n", operators[k], operators[k]);
    hpf_file_close(file, path);
    return path;
}

static hpf_words preprocessor(const hpf_invocation *request) {
    hpf_words command = hpf_toolchain_compiler(request);
    hpf_request_add_options(&command, request, HPF_TO_PREDEFINES);
    hpf_toolchain_add_compile_flags(&command, request);
    hpf_words_add(&command, "-w");
    return command;
}

/* Empty if the compiler fails. */
static hpf_words describe(const hpf_invocation *request) {
    const char *macros = hpf_scratch_path("predefines.h"), *report = hpf_scratch_path("search"),
               *line = hpf_scratch_path("command"), *probe = write_probe();
    hpf_words options = {0}, command = preprocessor(request);
    FILE *file = hpf_file_open(line, "w");
    fputs(hpf_words_join(command.items), file);
    hpf_file_close(file, line);

    HPF_WORDS_ADD(&command, "-dM", "-E", "-x", "c", probe, "-o", macros, "-v");
    const hpf_child_setup setup = {.errors = report, .verbose = hpf_request_has(request, HPF_MEANS_VERBOSE)};
    if (hpf_child_run(&command, setup) != 0) {
        /* Once more without -v, so that the user sees only the complaint. */
        command.items[--command.count] = NULL;
        if (hpf_toolchain_run(request, &command, NULL) != 0)
            return options;
    }
    HPF_WORDS_ADD(&options, hpf_text_format("-predefines=%s", macros),
                  hpf_text_format("-search-list=%s", report), hpf_text_format("-ask-compiler=%s", line));
    return options;
}

bool hpf_dialect_add_options(hpf_words *command, const hpf_invocation *request) {
    static const char *described;
    static hpf_words options;
    const char *wanted = hpf_words_join(preprocessor(request).items);
    if (!described || strcmp(described, wanted) != 0)
        options = describe(request);
    described = wanted;
    hpf_words_add_all(command, options.items);
    return options.count > 0;
}

bool hpf_dialect_is_clang(const hpf_invocation *request) {
    hpf_words options = {0};
    size_t size;
    return hpf_dialect_add_options(&options, request) &&
           strstr(hpf_file_read(strchr(options.items[0], '=') + 1, &size), "#define __clang__ ");
}

static bool passes_on(const hpf_argument *argument, const char *word) {
    return (strcmp(argument->word, "-Xclang") == 0 || strcmp(argument->word, "-Xpreprocessor") == 0) &&
           strcmp(argument->option.value, word) == 0;
}

void hpf_dialect_route_includes(hpf_invocation *request) {
    for (size_t k = 0; k + 1 < request->count; k++) {
        hpf_argument *flag = &request->arguments[k], *file = flag + 1;
        if (strcmp(flag->word, file->word) != 0)
            continue;
        if (passes_on(flag, "-include"))
            flag->option.destinations = file->option.destinations = hpf_option_find("-include").destinations;
        else if (passes_on(flag, "-include-pch"))
            flag->option.destinations = file->option.destinations = HPF_TO_REST;
    }
}
