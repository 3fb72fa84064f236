/* The table of options. */
#include "options.h"

#include <string.h>

enum {
    COMPILER = HPF_TO_PREDEFINES | HPF_TO_SCAN | HPF_TO_COMPILE | HPF_TO_REST,
    PARSING = COMPILER | HPF_TO_REWRITER,
    /* These print or write something, which must happen once. */
    ONCE = HPF_TO_COMPILE | HPF_TO_REST,
    RULE = HPF_TO_DEPENDENCIES | HPF_TO_REST
};

/* Names are separated by spaces. A name that ends in '*' is a prefix. One that ends in ':' takes a value,
 * in the same word or the next. The first match counts. */
static const struct {
    const char *names;
    unsigned destinations;
    hpf_meaning meaning;
} table[] = {
    {"-mode=* --mode=* -mode:", HPF_TO_NONE, HPF_MEANS_MODE},
    {"--real-compiler=* --real-compiler:", HPF_TO_NONE, HPF_MEANS_COMPILER},
    {"-fhpf-whole-program -fno-hpf-whole-program", HPF_TO_NONE, HPF_MEANS_WHOLE_PROGRAM},
    {"--again=*", HPF_TO_NONE, HPF_MEANS_AGAIN},
    {"-Rhpf* -Rno-hpf* -Whpf* -Wno-hpf* -Werror=hpf* -Wno-error=hpf* -fhpf-* -fno-hpf-*", HPF_TO_REWRITER,
     HPF_MEANS_NOTHING},

    {"-o: --output=* --output:", HPF_TO_REST, HPF_MEANS_OUTPUT},
    {"-x: --language=* --language:", HPF_TO_NONE, HPF_MEANS_LANGUAGE},
    {"-v --verbose", ONCE, HPF_MEANS_VERBOSE},
    {"--help", HPF_TO_NONE, HPF_MEANS_HELP},
    {"--version", HPF_TO_REST, HPF_MEANS_VERSION},
    {"-print-* --print-* -dumpversion -dumpfullversion -dumpmachine -dumpspecs --help=* --target-help -###",
     HPF_TO_REST, HPF_MEANS_QUERY},

    {"-M -MM", HPF_TO_REST, HPF_MEANS_LIST_HEADERS},
    {"-dM", HPF_TO_REST, HPF_MEANS_LIST_MACROS},
    {"-E --preprocess", HPF_TO_REST, HPF_MEANS_PREPROCESS},
    {"-fsyntax-only", HPF_TO_REST, HPF_MEANS_CHECK},
    {"-S --assemble", HPF_TO_REST, HPF_MEANS_ASSEMBLY},
    {"-c --compile", HPF_TO_REST, HPF_MEANS_OBJECT},

    {"-MD -Wp,-MD,*", HPF_TO_REST, HPF_MEANS_RULE},
    {"-MMD -Wp,-MMD,*", HPF_TO_REST, HPF_MEANS_USER_RULE},
    {"-MF:", HPF_TO_REST, HPF_MEANS_RULE_FILE},
    {"-MT: -MQ:", RULE, HPF_MEANS_RULE_TARGET},
    {"-MP -MG", RULE, HPF_MEANS_NOTHING},

    {"--coverage -coverage -ftest-coverage -fprofile-arcs -fprofile-generate* -fprofile-use* -gsplit-dwarf* "
     "-fstack-usage -fcallgraph-info* -fdump-* -save-temps* --save-temps*",
     ONCE, HPF_MEANS_SIDE_FILES},
    {"-Xassembler: -Wa,*", ONCE, HPF_MEANS_ASSEMBLER},
    {"-flto -flto=*", COMPILER, HPF_MEANS_INTERMEDIATE},
    {"-ffile-prefix-map=* -fdebug-prefix-map=*", PARSING, HPF_MEANS_FILE_MAP},
    {"-fmacro-prefix-map=*", PARSING, HPF_MEANS_NOTHING},
    {"-w", PARSING, HPF_MEANS_SILENT},
    {"-g* --debug*", COMPILER, HPF_MEANS_DEBUG},
    {"-P -C -CC -H -dD -dI -dN -dU -fdirectives-only -fopt-info* -ftime-* -aux-info: -MJ: -dumpdir: "
     "-dumpbase-ext: -dumpbase: --serialize-diagnostics:",
     ONCE, HPF_MEANS_NOTHING},

    /* The rewritten text holds these files. */
    {"-include: --include=* -Wp,-include,*", HPF_TO_REWRITER | HPF_TO_SCAN | HPF_TO_REST, HPF_MEANS_NOTHING},
    {"-imacros:", PARSING & ~HPF_TO_PREDEFINES, HPF_MEANS_NOTHING},
    {"-mllvm: -Xclang: -B: -A: --param=* --param: -specs=* -specs: -wrapper: -imultilib:", COMPILER,
     HPF_MEANS_NOTHING},
    {"-fopenmp -fopenmp=*", PARSING, HPF_MEANS_OPENMP},
    {"-fno-openmp", PARSING, HPF_MEANS_NO_OPENMP},
    {"-I: -D: -U: -isystem: -iquote: -idirafter: -iprefix: -iwithprefixbefore: -iwithprefix: -isysroot: "
     "--sysroot=* --sysroot: --target=* -target: -nostdinc -undef -Wp,* -Xpreprocessor: "
     "-std=* --std=* --std: -ansi -trigraphs -O* -m* -pthread -fopenmp-simd -fno-openmp-simd "
     "-fsigned-char -funsigned-char -fno-signed-char -fno-unsigned-char -fshort-enums -fno-short-enums "
     "-fshort-wchar -fpack-struct* -fno-pack-struct -fms-extensions -fgnu89-inline -ffreestanding "
     "-fno-builtin* -fwrapv "
     "-Werror -Wno-error -fdiagnostics-color* -fno-diagnostics-color -fcolor-diagnostics "
     "-fno-color-diagnostics",
     PARSING, HPF_MEANS_NOTHING},

    {"-l:", HPF_TO_REST, HPF_MEANS_LIBRARY},
    {"-L:", HPF_TO_REST, HPF_MEANS_LIBRARY_FOLDER},
    {"-Wl,* -Xlinker:", HPF_TO_REST, HPF_MEANS_LINKER_INPUT},
    {"-r", HPF_TO_REST, HPF_MEANS_PARTIAL_LINK},
    {"-static --static -static-pie", HPF_TO_REST, HPF_MEANS_STATIC},
    {"-emit-llvm", ONCE, HPF_MEANS_INTERMEDIATE},
    {"-shared --shared", HPF_TO_REST, HPF_MEANS_SHARED},
    {"-shared* -static-lib* -rdynamic -export-dynamic -pie -no-pie -s -nostdlib -nostartfiles -nodefaultlibs "
     "-fuse-ld=* --ld-path=* -rtlib=* --rtlib=* -T:",
     HPF_TO_REST, HPF_MEANS_NOTHING},
    {"-u: -z: -e:", HPF_TO_REST, HPF_MEANS_SYMBOL},
};

static bool matches(const char *word, const char *name, size_t length, hpf_option *option) {
    const char last = name[length - 1];
    const bool prefix = last == '*' || last == ':';
    length -= prefix;
    if (strncmp(word, name, length) != 0 || (!prefix && word[length]))
        return false;
    option->value = word + length;
    option->takes_next_word = last == ':' && !word[length];
    return true;
}

hpf_option hpf_option_find(const char *word) {
    for (size_t row = 0; row < sizeof table / sizeof *table; row++) {
        hpf_option option = {.destinations = table[row].destinations, .meaning = table[row].meaning};
        for (const char *name = table[row].names; *name; name += strspn(name, " ")) {
            size_t length = strcspn(name, " ");
            if (matches(word, name, length, &option))
                return option;
            name += length;
        }
    }
    return (hpf_option){.destinations = COMPILER, .meaning = HPF_MEANS_NOTHING, .value = ""};
}
