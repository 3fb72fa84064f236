/* Where the rewriter, the real compiler and the runtime are, and the flags that a mode needs. */
#ifndef HPF_TOOLCHAIN_H
#define HPF_TOOLCHAIN_H

#include "child.h"
#include "request.h"

/* Stops with a message if this installation lacks the mode. */
void hpf_toolchain_require(const hpf_mode *mode);

/* The beginnings of commands. */
hpf_words hpf_toolchain_compiler(const hpf_invocation *request);
hpf_words hpf_toolchain_rewriter(void);

/* Whether the real compiler's command starts with ccache, or with a link to it. */
bool hpf_toolchain_is_cached(const hpf_invocation *request);

/* These follow the user's flags, whose folders are then searched first and whose -fno-openmp loses. */
void hpf_toolchain_add_mpi_includes(hpf_words *command, const hpf_mode *mode);
void hpf_toolchain_add_openmp_flag(hpf_words *command, const hpf_mode *mode);
/* Those two, __HPF__ and the runtime's headers. */
void hpf_toolchain_add_compile_flags(hpf_words *command, const hpf_invocation *request);
void hpf_toolchain_add_libraries(hpf_words *command, const hpf_mode *mode);

/* Runs a command, showing it under -v. `input` may be NULL. Returns its exit status. */
int hpf_toolchain_run(const hpf_invocation *request, const hpf_words *command, const char *input);

#endif
