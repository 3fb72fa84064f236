// The C library's functions that the runtime stands in for.
#include "analysis/LibraryCalls.h"
#include "source/Syntax.h"

using namespace clang;

namespace hpf {

const WorldCall *worldCall(const FunctionDecl *Function) {
    static const llvm::StringMap<WorldCall> Table = {
#define HPF_ONCE(name) {#name, {WorldCall::Once}},
#define HPF_ONCE_MAPPED(name) {#name, {WorldCall::OnceMapped}},
#define HPF_STREAM_IO(name) {#name, {WorldCall::Stream}},
#define HPF_REFUSED(name, why) {#name, {WorldCall::Refused, why}},
#include <hpf/calls.def>
    };
    // With _FORTIFY_SOURCE, Clang sees printf as a macro for __printf_chk.
    StringRef Name = libraryName(Function);
    if (Name.consume_back("_chk"))
        Name = Name.ltrim('_');
    auto Entry = Table.find(Name);
    if (Entry == Table.end())
        return nullptr;
    // Programs have functions of their own called `link`, `times` or `wait`.
    const FunctionDecl *First = Function->getFirstDecl();
    bool FromLibrary = First->isImplicit() || Name.starts_with("MPI_") ||
                       Function->getASTContext().getSourceManager().isInSystemHeader(First->getLocation());
    return FromLibrary ? &Entry->second : nullptr;
}

bool isMemoryFunction(StringRef Name) {
    return llvm::is_contained({"memcpy", "memmove", "memset", "memcmp"}, Name);
}

} // namespace hpf
