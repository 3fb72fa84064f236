/* Explains an access to a mapped array by code that was not rewritten for it.
 *
 * The fault comes from the program's own load or store, not from within stdio's bookkeeping or malloc, so it
 * is safe enough to print. libbacktrace reads the symbols and line tables. */
#include "array/array.h"
#include "startup/life.h"
#include <dlfcn.h>
#include <unistd.h>

enum { LONGEST_NAME = 256, LONGEST_PATH = 4096 };

typedef struct {
    char function[LONGEST_NAME]; /* that made the access; empty if it is not known */
    const char *library;         /* the file that holds it */
    hpf_site site;               /* the innermost line of the program on the stack, if any is known */
    char caller[LONGEST_NAME];   /* the function of that line, if that is another one */
} culprit;

#ifdef HPF_BACKTRACE_HEADER
#include HPF_BACKTRACE_HEADER

typedef struct {
    struct backtrace_state *state;
    uintptr_t handler_return; /* the frame after this one is the one that faulted */
    enum { IN_HANDLER, AT_FAULT, IN_CALLERS } stage;
    culprit found;
} search;

static void ignore_error(void *data, const char *message, int number) {
    (void)data, (void)message, (void)number;
}

/* Without the suffix of a compiler's copy, as in "total.constprop.0". */
static void copy_name(char *to, const char *symbol) {
    snprintf(to, LONGEST_NAME, "%.*s", symbol ? (int)strcspn(symbol, ".") : 0, symbol ? symbol : "");
}

static void take_symbol(void *data, uintptr_t pc, const char *symbol, uintptr_t value, uintptr_t size) {
    (void)pc, (void)value, (void)size;
    copy_name(data, symbol);
}

/* Line tables need not name the function, and then the symbol table does. */
static void name_function(char *to, struct backtrace_state *state, uintptr_t pc, const char *function) {
    copy_name(to, function);
    if (!function)
        backtrace_syminfo(state, pc, take_symbol, ignore_error, to);
}

static const char *object_at(uintptr_t pc) {
    Dl_info info;
    return dladdr((void *)pc, &info) && info.dli_fname ? basename(info.dli_fname) : "";
}

/* Lines of the C library, of its inline functions and of the runtime are no help. */
static bool is_programs_own(uintptr_t pc, const char *file) {
    const char *object = object_at(pc);
    return file && !strstr(file, "/usr/include/") && !strstr(file, "/include/hpf/") &&
           strncmp(object, "libc.so", 7) != 0 && strncmp(object, "libhpf-", 7) != 0;
}

static int visit_frame(void *data, uintptr_t pc, const char *file, int line, const char *function) {
    search *s = data;
    if (s->stage == IN_HANDLER) {
        /* The unwinder may give the address of the call, which is just before that of the return. */
        if (s->handler_return - pc <= 1)
            s->stage = AT_FAULT;
        return 0;
    }
    const bool is_own = is_programs_own(pc, file);
    if (s->stage == AT_FAULT) {
        s->found.library = object_at(pc);
        name_function(s->found.function, s->state, pc, function);
    } else if (is_own) {
        name_function(s->found.caller, s->state, pc, function);
    }
    s->stage = IN_CALLERS;
    if (is_own)
        s->found.site = (hpf_site){file, line};
    return is_own;
}

static culprit find_culprit(const void *handler_return) {
    search s = {.state = backtrace_create_state(NULL, 0, ignore_error, NULL),
                .handler_return = (uintptr_t)handler_return};
    if (s.state)
        backtrace_full(s.state, 0, visit_frame, ignore_error, &s);
    return s.found;
}
#else
static culprit find_culprit(const void *handler_return) {
    (void)handler_return;
    return (culprit){0};
}
#endif

/* Line tables hold whole paths, where other messages have the names that the compiler was given. */
static const char *shortened(const char *path) {
    char folder[LONGEST_PATH];
    const size_t length = path && getcwd(folder, sizeof folder) ? strlen(folder) : 0;
    return length && strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

void hpf_stray_fail(const void *address, const void *handler_return) {
    culprit found = find_culprit(handler_return);
    found.site.hpf_file = shortened(found.site.hpf_file);
    char who[3 * LONGEST_NAME];
    if (*found.function)
        snprintf(who, sizeof who, "'%s'", found.function);
    else
        snprintf(who, sizeof who, "code in %.200s", found.library ? found.library : "the program");
    if (*found.caller)
        snprintf(who + strlen(who), sizeof who - strlen(who), ", called from '%s',", found.caller);

    const hpf_array *array = hpf_array_find(address);
    if (!array)
        hpf_fail(&found.site, "%s uses address %p, which is outside a mapped array or in one that was freed",
                 who, address);
    hpf_fail(
        &found.site,
        "%s uses a pointer to '%s', but does not know that the array is mapped\n"
        "%s:%d: note: '%s' is mapped here; add 'inherit' for that pointer, and build its file with hpfcc",
        who, array->name, array->site.hpf_file, array->site.hpf_line, array->name);
}
