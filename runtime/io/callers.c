/* Asking the dynamic linker which object an address or a name belongs to. */
#include "io/io.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <gnu/lib-names.h>
#include <hpf/outside.h>
#include <link.h>

/* The linker marks this library's code. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
extern const char __ehdr_start[] __attribute__((visibility("hidden"))),
    etext[] __attribute__((visibility("hidden")));

bool hpf_code_is_runtime(const void *address) {
    return (uintptr_t)address - (uintptr_t)__ehdr_start < (uintptr_t)etext - (uintptr_t)__ehdr_start;
}

static const struct link_map *object_at(const void *address) {
    Dl_info info;
    struct link_map *object = NULL;
    return address && dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

static bool is_executable(const struct link_map *object) { return object && !object->l_prev; }

/* In the object, or in one that it needs. */
static bool can_reach(const struct link_map *object, const char *symbol) {
    void *handle = dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD);
    const bool is_found = handle && dlsym(handle, symbol);
    if (handle)
        dlclose(handle);
    return is_found;
}

static bool uses_mpi(const struct link_map *object) {
    return object && !is_executable(object) && can_reach(object, "MPI_Init") &&
           !can_reach(object, "hpf_signals_pass");
}

/* MPI works through many other libraries, and has threads of its own, so the whole stack counts. */
bool hpf_caller_is_unaware(const void *caller) {
    enum { DEEPEST = 128 };
    void *frames[DEEPEST];
    HPF_KEEP_ERRNO;
    const int depth = backtrace(frames, DEEPEST);
    const struct link_map *mpi = object_at(dlsym(RTLD_DEFAULT, "PMPI_Finalize"));
    bool is_aware = uses_mpi(object_at(caller)), is_for_program = false;
    for (int k = 0; k < depth && !is_aware; k++) {
        const struct link_map *object = object_at(frames[k]);
        is_aware = object && object == mpi && !is_executable(mpi);
        is_for_program |= is_executable(object);
    }
    return is_for_program && !is_aware;
}

/* A host that hpfcc has not linked puts the C library before the runtime. */
void *hpf_c_function(const char *name) {
    void *next = dlsym(RTLD_NEXT, name);
    return next ? next : dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), name);
}

/* A hidden function is not listed, and an executable that takes the address of one may list it without
 * defining it. */
static bool is_defined_by_program(const char *name, const void *called) {
    Dl_info info;
    const ElfW(Sym) *symbol = NULL;
    const void *address = dlsym(RTLD_DEFAULT, name);
    if (called != address)
        return !hpf_code_is_runtime(called) && called != hpf_c_function(name);
    return address && !hpf_code_is_runtime(address) && address != hpf_c_function(name) &&
           dladdr1(address, &info, (void **)&symbol, RTLD_DL_SYMENT) && symbol &&
           symbol->st_shndx != SHN_UNDEF && !strstr(info.dli_fname, "san.so");
}

int hpf_is_in_c_library(const char *name, void (*function)(void)) {
    static _Thread_local struct {
        const char *name;
        bool is_library;
    } known[7];
    __typeof__(*known) *slot = &known[(uintptr_t)name % (sizeof known / sizeof *known)];
    if (slot->name != name) {
        HPF_KEEP_ERRNO;
        slot->is_library = !is_defined_by_program(name, (const void *)(uintptr_t)function);
        slot->name = name;
    }
    return slot->is_library;
}

void hpf_require_own(const char *name, void (*function)(void), const char *refusal, const char *file,
                     int line) {
    if (hpf_is_in_c_library(name, function))
        hpf_fail(&(hpf_site){file, line}, "%s", refusal);
}
