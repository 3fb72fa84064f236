/* Where the rewriter, the real compiler and the runtime are, and the flags that a mode needs. */
#include "toolchain.h"

#include "command/command.h"
#include "mpi_flags.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A path below the folder that holds bin/, include/ and lib/. */
static const char *installed(const char *path) {
    const char *bin = hpf_path_folder(hpf_command_path());
    const char *prefix = hpf_path_folder(hpf_text_format("%.*s", (int)strlen(bin) - 1, bin));
    return hpf_text_format("%s%s", prefix, path);
}

hpf_words hpf_toolchain_compiler(const hpf_invocation *request) {
    if (!request->compiler)
        return hpf_words_from_environment("HPF_CC", "cc");
    hpf_words command = {0};
    hpf_words_add(&command, request->compiler);
    return command;
}

/* As execvp finds it. */
static const char *find_program(const char *name) {
    const char *list = getenv("PATH");
    char *rest = hpf_text_format("%s", list ? list : "");
    for (const char *folder; !strchr(name, '/') && (folder = strsep(&rest, ":"));) {
        const char *path = hpf_text_format("%s/%s", *folder ? folder : ".", name);
        if (access(path, X_OK) == 0)
            return path;
    }
    return name;
}

bool hpf_toolchain_is_cached(const hpf_invocation *request) {
    const char *file = realpath(find_program(hpf_toolchain_compiler(request).items[0]), NULL);
    return file && strcmp(hpf_path_name(file), "ccache") == 0;
}

void hpf_toolchain_require(const hpf_mode *mode) {
    if (mode->processes && !MPI_C_FOUND)
        hpf_command_fail("this hpfcc was built without MPI, so it has no mode '%s'", mode->name);
}

hpf_words hpf_toolchain_rewriter(void) {
    hpf_words command = {0};
    hpf_words_add(&command, hpf_text_format("%shpf-c-rewrite", hpf_path_folder(hpf_command_path())));
    return command;
}

void hpf_toolchain_add_mpi_includes(hpf_words *command, const hpf_mode *mode) {
    if (mode->processes)
        hpf_words_add_all(command, (const char *const[])HPF_MPI_INCLUDES);
}

void hpf_toolchain_add_openmp_flag(hpf_words *command, const hpf_mode *mode) {
    hpf_words_add(command, mode->threads ? "-fopenmp" : "-fopenmp-simd");
}

void hpf_toolchain_add_compile_flags(hpf_words *command, const hpf_invocation *request) {
    const hpf_mode *mode = request->mode;
    hpf_words_add(command, "-D__HPF__=1");
    /* The compiler has this folder already, and naming it would put it before the compiler's own headers. */
    if (strcmp(installed("include"), "/usr/include") != 0)
        HPF_WORDS_ADD(command, "-isystem", installed("include"));
    hpf_toolchain_add_mpi_includes(command, mode);
    hpf_toolchain_add_openmp_flag(command, mode);
    if (mode->threads && !request->has_own_openmp)
        hpf_words_add(command, "-U_OPENMP");
    /* A short inner loop that straddles a cache line takes a fifth longer. The program's own flag overrides
     * this. */
    hpf_words_add(command, "-falign-loops=64");
}

void hpf_toolchain_add_libraries(hpf_words *command, const hpf_mode *mode) {
    const char *folder = installed("lib");
    HPF_WORDS_ADD(command, "-L", folder, hpf_text_format("-lhpf-%s", mode->name));
    /* -Wl would split the folder's name at a comma. */
    HPF_WORDS_ADD(command, "-Xlinker", "-rpath", "-Xlinker", folder);
    /* This does nothing here. CMake repeats each -l that it sees in our link when another language's compiler
     * links a target, and gives that target a run path only for a library that is named by its path. */
    HPF_WORDS_ADD(command, "-Xlinker", "-rpath-link", "-Xlinker",
                  hpf_text_format("-l%s/libhpf-%s.so", folder, mode->name));
    if (mode->threads)
        hpf_words_add(command, "-fopenmp");
    if (mode->processes) {
        hpf_words_add(command, "-Wl,--push-state,--as-needed");
        hpf_words_add_all(command, (const char *const[])HPF_MPI_LIBRARIES);
        hpf_words_add(command, "-Wl,--pop-state");
    }
}

int hpf_toolchain_run(const hpf_invocation *request, const hpf_words *command, const char *input) {
    const bool verbose = hpf_request_has(request, HPF_MEANS_VERBOSE);
    return hpf_child_run(command, (hpf_child_setup){.input = input, .verbose = verbose});
}
