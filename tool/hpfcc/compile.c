/* Taking one C source through the rewriter and the real compiler.
 *
 * The compiler reads a temporary, but all that it produces must look as if it had read the original. */
#include "compile.h"

#include "carry.h"
#include "command/command.h"
#include "dialect.h"
#include "scratch.h"
#include "source.h"
#include "toolchain.h"

#include <string.h>

static void add_flags(hpf_words *command, const hpf_invocation *request, unsigned destinations) {
    hpf_request_add_options(command, request, destinations);
    hpf_toolchain_add_compile_flags(command, request);
}

/* Lets a temporary's quoted includes find what lies beside the original. */
static void add_source_folder(hpf_words *command, const hpf_source *source) {
    const char *folder = hpf_path_folder(source->name);
    HPF_WORDS_ADD(command, "-iquote", *folder ? folder : ".");
}

/* Returns the path of the rewritten text, or NULL after errors. `option` may be NULL. */
static const char *rewrite(const hpf_invocation *request, const hpf_source *source, const char *option,
                           bool silent) {
    const char *rewritten = hpf_scratch_path(hpf_path_name(source->name));
    hpf_words command = hpf_toolchain_rewriter();
    HPF_WORDS_ADD(&command, source->path, "-o", rewritten, "--for-compiler");
    if (request->again)
        option = hpf_text_format("--again=%s", request->again);
    HPF_WORDS_ADD(&command, option);
    hpf_words_add(&command, "--");
    hpf_words_add(&command, hpf_text_format("-mode=%s", request->mode->name));
    if (!hpf_dialect_add_options(&command, request))
        return NULL;
    if (source->copied)
        add_source_folder(&command, source);
    hpf_request_add_options(&command, request, HPF_TO_REWRITER);
    hpf_toolchain_add_mpi_includes(&command, request->mode);
    const hpf_child_setup setup = {.silent = silent, .verbose = hpf_request_has(request, HPF_MEANS_VERBOSE)};
    return hpf_child_run(&command, setup) == 0 ? rewritten : NULL;
}

static int run_on_original(const hpf_invocation *request, hpf_words *command, const hpf_source *source) {
    HPF_WORDS_ADD(command, "-x", "c", source->copied ? "-" : source->name);
    return hpf_toolchain_run(request, command, source->copied ? source->path : NULL);
}

/* The name that cc gives an output when there is no -o: in the current folder. */
static const char *default_name(const hpf_source *source, const char *suffix) {
    return hpf_path_with_suffix(hpf_path_name(source->name), suffix);
}

/* Writes the make rule of -MD or -MMD, if one is wanted. */
static int write_rule(const hpf_invocation *request, const hpf_source *source) {
    if (!request->rule.flag)
        return 0;
    const char *file = request->rule.file;
    if (!file)
        file = request->output ? hpf_path_with_suffix(request->output, ".d") : default_name(source, ".d");
    hpf_words command = hpf_toolchain_compiler(request);
    add_flags(&command, request, HPF_TO_SCAN | HPF_TO_DEPENDENCIES);
    HPF_WORDS_ADD(&command, "-w", request->rule.flag, "-MF", file);
    if (request->output && request->goal != HPF_GOAL_PREPROCESSED &&
        !hpf_request_has(request, HPF_MEANS_RULE_TARGET))
        HPF_WORDS_ADD(&command, "-MQ", request->output);
    return run_on_original(request, &command, source);
}

/* Adds the flags that say what to produce, and returns the file that the compiler is to write. */
static const char *add_goal(hpf_words *command, const hpf_invocation *request, const hpf_source *source) {
    const char *output = request->output;
    switch (request->goal) {
    case HPF_GOAL_PREPROCESSED:
        hpf_words_add(command, "-E");
        return hpf_scratch_path("preprocessed.i");
    case HPF_GOAL_DIAGNOSTICS:
        hpf_words_add(command, "-fsyntax-only");
        return "/dev/null";
    case HPF_GOAL_ASSEMBLY:
        hpf_words_add(command, "-S");
        return output ? output : default_name(source, ".s");
    case HPF_GOAL_OBJECT:
        hpf_words_add(command, "-c");
        return output ? output : default_name(source, ".o");
    default:
        hpf_words_add(command, "-c");
        /* Coverage notes and the like belong beside the program, not beside the temporary object. */
        if (hpf_request_has(request, HPF_MEANS_SIDE_FILES))
            HPF_WORDS_ADD(command, "-dumpdir", hpf_text_format("%s-", output ? output : "a"));
        return hpf_scratch_path(default_name(source, ".o"));
    }
}

/* What the real compiler would call the source's folder in its output. The last map that fits counts. */
static const char *shown_folder(const hpf_invocation *request, const hpf_source *source) {
    const char *folder = hpf_path_folder(source->name);
    for (size_t k = request->count; k-- > 0;) {
        const hpf_option *map = &request->arguments[k].option;
        const char *equals = map->meaning == HPF_MEANS_FILE_MAP ? strchr(map->value, '=') : NULL;
        if (equals && strncmp(folder, map->value, equals - map->value) == 0)
            return hpf_text_format("%s%s", equals + 1, folder + (equals - map->value));
    }
    return folder;
}

/* Runs the real compiler on `text`, which stands for `source`. */
static int translate(const hpf_invocation *request, const hpf_source *source, hpf_argument *input,
                     const char *text, const char *language) {
    hpf_words command = hpf_toolchain_compiler(request);
    if (strcmp(language, "c") == 0) {
        add_source_folder(&command, source);
        /* Only text that was not rewritten still needs the files of -include. */
        const bool is_original = text == source->path && input->kind == HPF_INPUT_C;
        add_flags(&command, request, HPF_TO_COMPILE | (is_original ? HPF_TO_SCAN : 0));
    } else { /* Clang warns about the preprocessor's flags when there is nothing to preprocess */
        hpf_request_add_options(&command, request, HPF_TO_COMPILE);
        hpf_toolchain_add_openmp_flag(&command, request->mode);
    }
    /* Line tables let the runtime say where a stray access was made. */
    if (request->mode->processes && request->goal >= HPF_GOAL_ASSEMBLY &&
        !hpf_request_has(request, HPF_MEANS_DEBUG))
        hpf_words_add(&command, "-g1");
    if (request->again || source->has_warned)
        hpf_words_add(&command, "-w");
    if (text != source->name) {
        text = hpf_toolchain_is_cached(request) ? hpf_scratch_stable_path(text) : text;
        hpf_words_add(&command, hpf_text_format("-ffile-prefix-map=%s=%s", hpf_path_folder(text),
                                                shown_folder(request, source)));
    }
    const char *output = add_goal(&command, request, source);
    HPF_WORDS_ADD(&command, "-o", output, "-x", language, text);
    const int status = hpf_toolchain_run(request, &command, NULL);
    if (status == 0 && request->goal == HPF_GOAL_PREPROCESSED)
        hpf_source_write_preprocessed(source, output, text, request->output ? request->output : "-");
    if (request->goal == HPF_GOAL_PROGRAM)
        *input = (hpf_argument){.kind = HPF_INPUT_BINARY, .word = output};
    return status;
}

/* The text that -E expands, or NULL after errors. It is the rewritten text, so that any compiler makes the
 * right code of it. But configure scripts and others preprocess text that is not C, and that passes as it
 * is if it has no directives. */
static const char *text_to_preprocess(const hpf_invocation *request, const hpf_source *source) {
    const char *expanded = hpf_scratch_path("expanded.i");
    hpf_words command = hpf_toolchain_compiler(request);
    add_flags(&command, request, HPF_TO_SCAN);
    HPF_WORDS_ADD(&command, "-w", "-E", "-o", expanded);
    if (run_on_original(request, &command, source) != 0)
        return NULL;
    const bool optional = !hpf_source_has_directive(expanded);
    const char *rewritten = rewrite(request, source, NULL, optional);
    return !rewritten && optional ? source->path : rewritten;
}

static bool is_rewritten(const hpf_argument *input, const hpf_source *source) {
    return input->kind == HPF_INPUT_PREPROCESSED_C && hpf_source_is_rewritten(source->path);
}

/* `text` is NULL after errors. */
static int finish(const hpf_invocation *request, const hpf_source *source, hpf_argument *input,
                  const char *text) {
    if (text == source->path && is_rewritten(input, source))
        return translate(request, source, input, text,
                         source->copied || request->goal == HPF_GOAL_PREPROCESSED ? "c" : "cpp-output");
    const int status = text ? write_rule(request, source) : 1;
    return status ? status : translate(request, source, input, text, "c");
}

int hpf_source_compile(const hpf_invocation *request, hpf_argument *input) {
    const hpf_source source = hpf_source_open(input->word);
    if (is_rewritten(input, &source))
        return finish(request, &source, input, source.path);
    if (request->goal == HPF_GOAL_PREPROCESSED)
        return finish(request, &source, input, text_to_preprocess(request, &source));
    const char *object = request->output ? request->output : default_name(&source, ".o");
    if (request->goal != HPF_GOAL_OBJECT || !hpf_carry_is_wanted(request, object))
        return finish(request, &source, input, rewrite(request, &source, NULL, false));
    const char *record = hpf_carry_describe(request, &source, object);
    const int status = finish(request, &source, input,
                              rewrite(request, &source, hpf_text_format("--carry=%s", record), false));
    if (status == 0)
        hpf_carry_attach(object, record);
    return status;
}

hpf_draft hpf_draft_make(const hpf_invocation *request, hpf_argument *input) {
    hpf_draft draft = {.input = input, .source = hpf_source_open(input->word)};
    draft.text = draft.source.path;
    if (!is_rewritten(input, &draft.source)) {
        draft.record = hpf_carry_describe(request, &draft.source, NULL);
        draft.text = rewrite(request, &draft.source, hpf_text_format("--draft=%s", draft.record), false);
    }
    return draft;
}

/* Functions that come from other files answer to those files' warnings, so only the draft's text may fail. */
int hpf_draft_compile(const hpf_invocation *request, const hpf_draft *draft) {
    if (!draft->facts || !*draft->facts)
        return finish(request, &draft->source, draft->input, draft->text);
    hpf_source source = draft->source;
    for (size_t k = 0; k < request->count; k++)
        source.has_warned |= hpf_text_starts_with(request->arguments[k].word, "-Werror");
    hpf_argument trial = *draft->input;
    const int status = source.has_warned ? finish(request, &draft->source, &trial, draft->text) : 0;
    return status ? status
                  : finish(request, &source, draft->input,
                           rewrite(request, &source, hpf_text_format("--facts=%s", draft->facts), false));
}
