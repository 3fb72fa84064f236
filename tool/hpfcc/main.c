/* hpfcc: a cc that rewrites each C source before it compiles it, and links against the runtime. */
#include "command/command.h"
#include "command/record.h"
#include "compile.h"
#include "link.h"
#include "program.h"
#include "toolchain.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static const char help[] =
    "Usage: hpfcc [-mode=MODE] [options] file...\n"
    "\n"
    "Compiles and links C with HPF directives. Use it wherever you would use cc.\n"
    "\n"
    "  -mode=serial            one thread\n"
    "  -mode=openmp            threads (the default)\n"
    "  -mode=mpi               processes\n"
    "  -mode=hybrid            processes with threads\n"
    "  -Rhpf                   say how each loop runs and what it moves\n"
    "  -Werror=hpf-replicate   refuse code that would copy a whole array to every process\n"
    "  -Whpf-suggestions       point out loops and arrays that could take a directive\n"
    "  -fhpf-check             test claims, bounds and control flow while the program runs\n"
    "  -fhpf-trust             do not test claims that depend on index arrays or other data\n"
    "  -fhpf-reproducible      make floating-point sums give the same bits on any layout\n"
    "  -fno-hpf-transform      keep loops as they are written\n"
    "  -fno-hpf-whole-program  put no source into objects, and link them as they are\n"
    "  --real-compiler PROGRAM in place of HPF_CC\n"
    "  -v                      show the commands that are run\n"
    "  --version, --help\n"
    "\n"
    "Other options go to the real compiler. Compile and link all files in the same mode.\n"
    "\n"
    "Environment:\n"
    "  HPF_CC                  the real compiler, GCC or Clang (default: cc)\n"
    "  HPF_MODE                the mode, where there is no -mode\n"
    "  HPF_LINK_CACHE          the folder that keeps what links translate, or 'off' (default: "
    "~/.cache/hpf)\n";

/* hpfcc may be installed as cc, or be named by HPF_CC through $CC. */
static void refuse_recursion(void) {
    static const char marker[] = "HPF_CC_IS_RUNNING";
    if (getenv(marker))
        hpf_command_fail("the real compiler is hpfcc itself; set HPF_CC to gcc or clang");
    setenv(marker, "1", 1);
}

/* Like cc, goes on to the other sources after an error. */
static int compile_each(const hpf_invocation *request) {
    int status = 0;
    for (size_t k = 0; k < request->count; k++)
        if (hpf_argument_is_c(&request->arguments[k])) {
            const int result = hpf_source_compile(request, &request->arguments[k]);
            status = status ? status : result;
        }
    return status;
}

static int build(const hpf_invocation *request) {
    if (request->goal == HPF_GOAL_PROGRAM)
        hpf_request_check_modes(request);
    hpf_program program = {0};
    int status =
        hpf_program_has_parts(request) ? hpf_program_prepare(request, &program) : compile_each(request);
    status = status ? status : hpf_request_finish(request, &program.more);
    if (status == 0)
        hpf_program_mend_rule(request, &program);
    return status;
}

/* A link has laid out an object's sources below this folder, and waits for the result. */
static void enter_folder(const char *again) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (chdir(hpf_text_format("%s" HPF_AGAIN_HERE, again)) != 0)
        hpf_command_fail("cannot enter '%s'", again);
}

int main(int argc, char **argv) {
    refuse_recursion();
    const hpf_invocation request = hpf_request_parse((const char *const *)argv + (argc > 0));
    if (request.goal == HPF_GOAL_HELP) {
        fputs(help, stdout);
        return 0;
    }
    if (request.goal == HPF_GOAL_VERSION) {
        puts("hpfcc (HPF for C) " HPF_VERSION);
        fflush(stdout);
    }
    if (request.goal <= HPF_GOAL_LISTING)
        hpf_request_delegate(&request);
    hpf_toolchain_require(request.mode);
    if (request.again)
        enter_folder(request.again);
    return build(&request);
}
