/* hpfcc's command line, parsed into a value. */
#ifndef HPF_REQUEST_H
#define HPF_REQUEST_H

#include "command/mode.h"
#include "command/words.h"
#include "options.h"

/* What to produce. Of several, the first in this order is taken, as cc takes it. */
typedef enum {
    HPF_GOAL_HELP,
    HPF_GOAL_VERSION,
    HPF_GOAL_ANSWER,  /* a fact about the real compiler */
    HPF_GOAL_LISTING, /* the headers or macros of the original sources: no code */
    HPF_GOAL_PREPROCESSED,
    HPF_GOAL_DIAGNOSTICS,
    HPF_GOAL_ASSEMBLY,
    HPF_GOAL_OBJECT,
    HPF_GOAL_PROGRAM /* or whatever else the linker makes */
} hpf_goal;

typedef enum {
    HPF_OPTION,
    HPF_INPUT_C,
    HPF_INPUT_PREPROCESSED_C,
    HPF_INPUT_HEADER,
    HPF_INPUT_FOREIGN, /* a source in another language */
    HPF_INPUT_BINARY   /* for the linker */
} hpf_argument_kind;

typedef struct {
    hpf_argument_kind kind;
    const char *word;
    hpf_option option;    /* for an option */
    const char *language; /* for an input: what -x says, or NULL */
} hpf_argument;

typedef struct {
    hpf_argument *arguments; /* in order, with response files expanded */
    size_t count;
    const hpf_mode *mode;
    const char *compiler; /* NULL without --real-compiler */
    hpf_goal goal;
    bool is_whole_program; /* false after -fno-hpf-whole-program */
    const char *again;     /* the folder in which a link has a source translated again, or NULL */
    bool has_own_openmp;   /* -fopenmp */
    const char *output;    /* NULL without -o */
    struct {
        const char *flag; /* "-M" for -MD, "-MM" for -MMD; NULL if no rule is wanted beside the output */
        const char *file; /* NULL for the default */
    } rule;
} hpf_invocation;

/* Exits with a message if the command line is invalid. */
hpf_invocation hpf_request_parse(const char *const words[]);

/* Whether some option has this meaning. */
bool hpf_request_has(const hpf_invocation *request, hpf_meaning meaning);

/* Whether the argument is a source that goes through the rewriter. */
bool hpf_argument_is_c(const hpf_argument *argument);

/* Adds the argument's words to a command. */
void hpf_argument_add(hpf_words *command, const hpf_argument *argument);

/* Adds the options that have one of these destinations. */
void hpf_request_add_options(hpf_words *command, const hpf_invocation *request, unsigned destinations);

#endif
