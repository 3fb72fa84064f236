// Runs a function in a child process, which sends its result through a pipe.
#include "lsp/Isolation.h"
#include <csignal>
#include <cstring>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace hpf {

constexpr unsigned MostSeconds = 20;

Expected<json::Value> isolated(function_ref<json::Value()> Work) {
    int Ends[2];
    if (pipe(Ends) != 0)
        return errorCodeToError(errnoAsErrorCode());
    pid_t Child = fork();
    std::error_code ForkProblem = Child < 0 ? errnoAsErrorCode() : std::error_code();
    if (Child == 0) {
        // The protocol's streams stay the server's, whatever the file includes.
        close(Ends[0]);
        close(STDIN_FILENO);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        alarm(MostSeconds);
        raw_fd_ostream(Ends[1], /*shouldClose=*/true) << Work();
        _exit(0);
    }
    close(Ends[1]);
    SmallString<0> Text;
    Error Problem = joinErrors(errorCodeToError(ForkProblem), sys::fs::readNativeFileToEOF(Ends[0], Text));
    close(Ends[0]);
    int Status = 0;
    if (Child > 0)
        sys::RetryAfterSignal(-1, ::waitpid, Child, &Status, 0);
    if (Problem)
        return Problem;
    if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGALRM)
        return createStringError("it took more than " + Twine(MostSeconds) + " seconds");
    if (WIFSIGNALED(Status))
        return createStringError(strsignal(WTERMSIG(Status)));
    return json::parse(Text);
}

} // namespace hpf
