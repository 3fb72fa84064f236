/* Sources are rewritten first and compiled last, when it is known whether they have to be rewritten again. */
#include "program.h"

#include "command/command.h"
#include "command/record.h"
#include "compile.h"
#include "inputs.h"
#include "scratch.h"
#include "toolchain.h"

#include <ar.h>
#include <string.h>

/* What a search of the bytes tells of the records. It spares most links the start of the rewriter. */
typedef struct {
    size_t count;
    bool is_active, withholds;
} census;

static void count_records(const char *path, census *seen) {
    size_t size;
    const char *bytes = hpf_file_map(path, &size), *end = bytes + size;
    if (!bytes)
        return;
    /* A thin archive only names its members. */
    if (size >= SARMAG && memcmp(bytes, "!<thin>\n", SARMAG) == 0)
        *seen = (census){seen->count + 2, true, seen->withholds};
    const size_t length = strlen(HPF_RECORD_START);
    for (const char *at = bytes;
         (at = memmem(at, end - at, HPF_RECORD_START, length)) && (at += length) < end;) {
        seen->count++;
        seen->is_active |= *at == HPF_RECORD_ACTIVE;
        seen->withholds |= *at == HPF_RECORD_WITHHOLDS;
    }
    hpf_file_unmap(bytes, size);
}

static census take_census(const hpf_link_inputs *inputs) {
    census seen = {0};
    for (size_t k = 0; k < inputs->count; k++)
        count_records(inputs->files[k].path, &seen);
    return seen;
}

bool hpf_program_has_parts(const hpf_invocation *request) {
    if (request->goal != HPF_GOAL_PROGRAM || !request->is_whole_program)
        return false;
    const hpf_link_inputs inputs = hpf_link_inputs_find(request);
    census seen = take_census(&inputs);
    for (size_t k = 0; k < request->count; k++)
        seen.count += hpf_argument_is_c(&request->arguments[k]);
    return seen.count > 1 || seen.withholds;
}

static void add_word(hpf_words *words, char kind, const char *text) {
    hpf_words_add(words, hpf_text_format("%c%s", kind, text));
}

static void describe_link(hpf_words *words, const hpf_invocation *request, const hpf_link_inputs *inputs) {
    for (size_t k = 0; k < inputs->count; k++)
        add_word(words, inputs->files[k].is_whole ? HPF_LINK_WHOLE_ARCHIVE : HPF_LINK_FILE,
                 inputs->files[k].path);
    for (size_t k = 0; k < inputs->linker_words.count; k++)
        add_word(words, HPF_LINK_OPTION, inputs->linker_words.items[k]);
    if (inputs->has_others)
        add_word(words, HPF_LINK_UNSEEN, "");
    if (hpf_request_has(request, HPF_MEANS_SHARED) || hpf_request_has(request, HPF_MEANS_PARTIAL_LINK))
        add_word(words, HPF_LINK_SHARED, "");
    if (hpf_request_has(request, HPF_MEANS_VERBOSE))
        add_word(words, HPF_LINK_VERBOSE, "");
    if (hpf_request_has(request, HPF_MEANS_SILENT))
        add_word(words, HPF_LINK_SILENT, "");
}

/* Gives the drafts their facts, and replaces the other inputs. */
static int join(const hpf_invocation *request, hpf_draft drafts[], size_t count, hpf_program *program) {
    const hpf_link_inputs inputs = hpf_link_inputs_find(request);
    census seen = take_census(&inputs);
    hpf_words words = {0};
    for (size_t k = 0; k < count; k++)
        if (drafts[k].record) {
            count_records(drafts[k].record, &seen);
            add_word(&words, HPF_LINK_DRAFT, drafts[k].record);
        }
    if (!seen.withholds && !(seen.is_active && seen.count > 1))
        return 0;
    describe_link(&words, request, &inputs);
    const char *path = hpf_scratch_path("request"), *folder = hpf_path_folder(path);
    hpf_words_write(&words, path);
    hpf_words command = hpf_toolchain_rewriter();
    hpf_words_add(&command, hpf_text_format("--link=%s", folder));
    if (hpf_toolchain_run(request, &command, NULL) != 0)
        return 1;

    const char **answer = hpf_words_read(hpf_text_format("%sanswer", folder)).items;
    for (size_t k = 0; k < count; k++)
        if (drafts[k].record)
            drafts[k].facts = *answer++;
    for (size_t k = 0; k < inputs.count; k++, answer++)
        if (**answer) {
            *inputs.files[k].argument = (hpf_argument){.kind = HPF_INPUT_BINARY, .word = *answer};
            HPF_WORDS_ADD(&program->replaced, *answer, inputs.files[k].path);
        }
    hpf_words_add_all(&program->more, answer);
    return 0;
}

/* Like cc, goes on to the other sources after an error. */
int hpf_program_prepare(const hpf_invocation *request, hpf_program *program) {
    hpf_draft *drafts = hpf_command_resize(NULL, request->count + 1, sizeof *drafts);
    size_t count = 0;
    int status = 0;
    for (size_t k = 0; k < request->count; k++)
        if (hpf_argument_is_c(&request->arguments[k])) {
            drafts[count] = hpf_draft_make(request, &request->arguments[k]);
            status |= !drafts[count].text;
            count += drafts[count].text != NULL;
        }
    status = status ? status : join(request, drafts, count, program);
    for (size_t k = 0; k < count; k++) {
        const int result = hpf_draft_compile(request, &drafts[k]);
        status = status ? status : result;
    }
    return status;
}

static const char *rule_file(const hpf_invocation *request) {
    static const char option[] = "--dependency-file";
    const hpf_words words = hpf_link_inputs_find(request).linker_words;
    const char *path = NULL;
    for (size_t k = 0; k < words.count; k++)
        if (hpf_text_starts_with(words.items[k], option))
            path = words.items[k][strlen(option)] ? words.items[k] + sizeof option : words.items[k + 1];
    return path;
}

void hpf_program_mend_rule(const hpf_invocation *request, const hpf_program *program) {
    const hpf_words *pairs = &program->replaced;
    const char *path = pairs->count ? rule_file(request) : NULL;
    if (!path)
        return;
    size_t size;
    const char *text = hpf_file_read(path, &size);
    FILE *file = hpf_file_open(path, "w");
    while (*text) {
        size_t k = 0;
        while (k < pairs->count && !hpf_text_starts_with(text, pairs->items[k]))
            k += 2;
        if (k < pairs->count)
            fputs(pairs->items[k + 1], file);
        else
            fputc(*text, file);
        text += k < pairs->count ? strlen(pairs->items[k]) : 1;
    }
    hpf_file_close(file, path);
}
