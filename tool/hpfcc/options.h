/* What hpfcc knows about the options of GCC, Clang and the rewriter. */
#ifndef HPF_OPTIONS_H
#define HPF_OPTIONS_H

#include <stdbool.h>

/* The commands that an option is passed to, as a set of bits. */
typedef enum {
    HPF_TO_NONE = 0,
    HPF_TO_REWRITER = 1,
    HPF_TO_PREDEFINES = 2,    /* lists the real compiler's macros for the rewriter */
    HPF_TO_SCAN = 4,          /* preprocesses the original, to find its headers or directives */
    HPF_TO_COMPILE = 8,       /* translates the rewritten text */
    HPF_TO_DEPENDENCIES = 16, /* writes the original's make rule */
    HPF_TO_REST = 32          /* links, or translates the inputs that are not C */
} hpf_destination;

/* What an option means to hpfcc itself. */
typedef enum {
    HPF_MEANS_NOTHING,
    HPF_MEANS_MODE,
    HPF_MEANS_COMPILER,
    HPF_MEANS_WHOLE_PROGRAM,
    HPF_MEANS_AGAIN,
    HPF_MEANS_OUTPUT,
    HPF_MEANS_LANGUAGE,
    HPF_MEANS_VERBOSE,
    HPF_MEANS_HELP,
    HPF_MEANS_VERSION,
    HPF_MEANS_QUERY,
    HPF_MEANS_LIST_HEADERS,
    HPF_MEANS_LIST_MACROS,
    HPF_MEANS_PREPROCESS,
    HPF_MEANS_CHECK,
    HPF_MEANS_ASSEMBLY,
    HPF_MEANS_OBJECT,
    HPF_MEANS_RULE,
    HPF_MEANS_USER_RULE,
    HPF_MEANS_RULE_FILE,
    HPF_MEANS_RULE_TARGET,
    HPF_MEANS_SIDE_FILES,
    HPF_MEANS_ASSEMBLER,
    HPF_MEANS_INTERMEDIATE,
    HPF_MEANS_FILE_MAP,
    HPF_MEANS_SILENT,
    HPF_MEANS_DEBUG,
    HPF_MEANS_OPENMP,
    HPF_MEANS_NO_OPENMP,
    HPF_MEANS_LIBRARY,
    HPF_MEANS_LIBRARY_FOLDER,
    HPF_MEANS_LINKER_INPUT,
    HPF_MEANS_SYMBOL,
    HPF_MEANS_SHARED,
    HPF_MEANS_PARTIAL_LINK,
    HPF_MEANS_STATIC
} hpf_meaning;

typedef struct {
    unsigned destinations;
    hpf_meaning meaning;
    const char *value;    /* what follows the option's name in its word */
    bool takes_next_word; /* as its value */
} hpf_option;

/* `word` starts with '-'. An unknown option goes to every run of the real compiler. */
hpf_option hpf_option_find(const char *word);

#endif
