// The signatures come from the headers that this file is compiled with. Each is a letter for the result and
// for each parameter: `n` for an integer or nothing, `f` for floating point, `p` for a pointer, `?` for the
// rest.
#include "program/LibraryCalls.h"
#include <aio.h>
#include <dirent.h>
#include <err.h>
#include <error.h>
#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <glob.h>
#include <ifaddrs.h>
#include <malloc.h>
#include <mqueue.h>
#include <poll.h>
#include <pthread.h>
#include <pty.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/msg.h>
#include <sys/ptrace.h>
#include <sys/random.h>
#include <sys/reboot.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <sys/sendfile.h>
#include <sys/shm.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/timerfd.h>
#include <sys/times.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <syslog.h>
#include <termios.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>
#include <utmp.h>
#include <wchar.h>

// Lookup finds these only for the names that the headers lack.
namespace undeclared {
#define HPF_CALL_ENTRY(name) extern int name;
#include <hpf/calls.def>
} // namespace undeclared
using namespace undeclared;

using namespace clang;

namespace hpf {

template <typename T> static constexpr char letterOf() {
    return std::is_pointer_v<T>                       ? 'p'
           : std::is_floating_point_v<T>              ? 'f'
           : std::is_class_v<T> || std::is_union_v<T> ? '?'
                                                      : 'n';
}

static char letterOf(QualType Type) {
    return Type->isPointerType() ? 'p' : Type->isFloatingType() ? 'f' : Type->isRecordType() ? '?' : 'n';
}

template <typename... Types> static constexpr char Letters[] = {letterOf<Types>()..., 0};

template <typename Result, typename... Parameters>
static constexpr const char *signature(Result (*)(Parameters...)) {
    return Letters<Result, Parameters...>;
}

template <typename Result, typename... Parameters>
static constexpr const char *signature(Result (*)(Parameters..., ...)) {
    return Letters<Result, Parameters...>;
}

static constexpr const char *signature(int *) { return ""; }

bool fitsLibrary(const FunctionDecl *Function) {
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    static constexpr std::pair<const char *, const char *> Table[] = {
// NOLINTNEXTLINE(bugprone-unsafe-functions): none is called
#define HPF_CALL_ENTRY(name) {#name, signature(decltype (&::name)())},
#include <hpf/calls.def>
    };
    const auto *Entry =
        llvm::find_if(Table, [&](const auto &Each) { return Function->getName() == Each.first; });
    if (Entry == std::end(Table))
        return false;
    const StringRef Known = Entry->second;
    std::string Own(1, letterOf(Function->getReturnType()));
    for (const ParmVarDecl *Parameter : Function->parameters())
        Own += letterOf(Parameter->getType());
    if (Known.empty())
        return Function->getName().contains('_');
    // `open` and its kin are often declared with their optional argument.
    const bool HasOptional = llvm::is_contained({"open", "openat", "fcntl", "ioctl"}, Function->getName());
    return !Function->hasWrittenPrototype() ? Known[0] == Own[0]
           : HasOptional                    ? StringRef(Own).starts_with(Known)
                                            : Own == Known;
}

} // namespace hpf
