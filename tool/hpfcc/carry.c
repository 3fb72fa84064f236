/* The section is added after the real compiler has run, so it costs that nothing, and hinders no cache. */
#include "carry.h"

#include "command/command.h"
#include "command/record.h"
#include "dialect.h"
#include "scratch.h"
#include "toolchain.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool hpf_carry_is_wanted(const hpf_invocation *request, const char *object) {
    struct stat status;
    if (!request->is_whole_program || request->again || strcmp(object, "-") == 0 ||
        (stat(object, &status) == 0 && !S_ISREG(status.st_mode)))
        return false;
    /* Clang's intermediate code has no sections. */
    return !hpf_request_has(request, HPF_MEANS_INTERMEDIATE) || !hpf_dialect_is_clang(request);
}

static const char *absolute(const char *path) {
    const char *here = *path == '/' ? NULL : getcwd(NULL, 0);
    return here ? hpf_text_format("%s/%s", here, path) : path;
}

/* Without a cache before it, so that the object is the same with one. */
static const char *compiler_of(const hpf_invocation *request) {
    const hpf_words command = hpf_toolchain_compiler(request);
    const char **words =
        command.items + (command.count > 1 && !strcmp(hpf_path_name(command.items[0]), "ccache"));
    if (strchr(words[0], '/'))
        words[0] = absolute(words[0]);
    return hpf_words_join(words);
}

const char *hpf_carry_describe(const hpf_invocation *request, const hpf_source *source, const char *object) {
    hpf_words words = {0};
    HPF_WORDS_ADD(&words, source->copied ? hpf_path_name(source->path) : source->name, compiler_of(request),
                  hpf_text_format("-mode=%s", request->mode->name));
    for (size_t k = 0; k < request->count; k++) {
        const hpf_option *option = &request->arguments[k].option;
        if (option->destinations & (HPF_TO_REWRITER | HPF_TO_SCAN) ||
            option->meaning == HPF_MEANS_SIDE_FILES || option->meaning == HPF_MEANS_ASSEMBLER)
            hpf_argument_add(&words, &request->arguments[k]);
    }
    /* Coverage notes and the like must be those of the code that is linked. */
    if (object && hpf_request_has(request, HPF_MEANS_SIDE_FILES))
        HPF_WORDS_ADD(&words, "-dumpdir", absolute(hpf_path_folder(object)));
    const char *path = hpf_scratch_path("record");
    hpf_words_write(&words, path);
    return path;
}

static bool can_take_section(const Elf64_Ehdr *header, size_t size) {
    return size >= sizeof *header && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
           header->e_ident[EI_CLASS] == ELFCLASS64 && header->e_type == ET_REL &&
           header->e_shentsize == sizeof(Elf64_Shdr) && header->e_shstrndx < header->e_shnum &&
           header->e_shnum + 1 < SHN_LORESERVE && header->e_shoff % sizeof(Elf64_Off) == 0 &&
           header->e_shoff <= size && header->e_shnum * sizeof(Elf64_Shdr) <= size - header->e_shoff;
}

/* After the old bytes come the record, the names of the sections, and their table. */
void hpf_carry_attach(const char *object, const char *record) {
    size_t size, record_size;
    char *bytes = hpf_file_read(object, &size);
    const char *contents = hpf_file_read(record, &record_size);
    Elf64_Ehdr *header = (Elf64_Ehdr *)bytes;
    if (!can_take_section(header, size))
        return;
    Elf64_Shdr *table = (Elf64_Shdr *)(bytes + header->e_shoff), *names = &table[header->e_shstrndx];
    const Elf64_Shdr old_names = *names;
    if (old_names.sh_offset > size || old_names.sh_size > size - old_names.sh_offset)
        return;
    const Elf64_Shdr added = {.sh_name = old_names.sh_size,
                              .sh_type = SHT_PROGBITS,
                              .sh_flags = SHF_EXCLUDE,
                              .sh_offset = size,
                              .sh_size = record_size,
                              .sh_addralign = 1};
    names->sh_offset = size + record_size;
    names->sh_size += sizeof HPF_RECORD_SECTION;
    const size_t end = names->sh_offset + names->sh_size, padding = -end % sizeof(Elf64_Off);
    header->e_shoff = end + padding;
    const size_t old_count = header->e_shnum++;

    /* The old file may be a hard link into a compiler cache. */
    struct stat status;
    if (lstat(object, &status) == 0 && S_ISREG(status.st_mode))
        unlink(object);
    FILE *file = hpf_file_open(object, "w");
    fwrite(bytes, 1, size, file);
    fwrite(contents, 1, record_size, file);
    fwrite(bytes + old_names.sh_offset, 1, old_names.sh_size, file);
    fwrite(HPF_RECORD_SECTION, 1, sizeof HPF_RECORD_SECTION, file);
    fwrite(&(Elf64_Off){0}, 1, padding, file);
    fwrite(table, sizeof *table, old_count, file);
    fwrite(&added, sizeof added, 1, file);
    hpf_file_close(file, object);
}
