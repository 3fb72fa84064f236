// The C library's functions that the runtime stands in for.
#include "program/LibraryCalls.h"
#include "source/Syntax.h"

using namespace clang;

namespace hpf {

static const WorldCall *entryOf(const FunctionDecl *Function) {
    static const llvm::StringMap<WorldCall> Table = {
#define HPF_ONCE(name) {#name, {WorldCall::Once}},
#define HPF_ONCE_MAPPED(name) {#name, {WorldCall::OnceMapped}},
#define HPF_OUTPUT(name) {#name, {WorldCall::Stream, true}},
#define HPF_STREAM_IO(name) {#name, {WorldCall::Stream}},
#define HPF_WRAPPED(name) {#name, {WorldCall::Wrapped}},
#define HPF_REFUSED(name, why) {#name, {WorldCall::Refused, false, why}},
#include <hpf/calls.def>
    };
    // With _FORTIFY_SOURCE, Clang sees printf as a macro for __printf_chk.
    StringRef Name = libraryName(Function);
    if (Name.consume_back("_chk"))
        Name = Name.ltrim('_');
    auto Entry = Table.find(Name);
    return Entry == Table.end() ? nullptr : &Entry->second;
}

bool isSurelyLibrarys(const FunctionDecl *Function) {
    const SourceManager &SM = Function->getASTContext().getSourceManager();
    const StringRef Name = Function->getName();
    return Name.starts_with("MPI_") || Name.starts_with("omp_") ||
           llvm::any_of(Function->redecls(), [&](const FunctionDecl *D) {
               return D->isImplicit() || SM.isInSystemHeader(D->getLocation());
           });
}

const WorldCall *listedCall(const FunctionDecl *Function) {
    const WorldCall *Entry = entryOf(Function);
    return Entry && (isSurelyLibrarys(Function) || (Function->isExternC() && fitsLibrary(Function)))
               ? Entry
               : nullptr;
}

const WorldCall *worldCall(const FunctionDecl *Function) {
    const WorldCall *Entry = entryOf(Function);
    return Entry && Entry->Kind != WorldCall::Wrapped && isSurelyLibrarys(Function) ? Entry : nullptr;
}

bool isMemoryFunction(StringRef Name) {
    return llvm::is_contained({"memcpy", "memmove", "memset", "memcmp"}, Name);
}

bool isHeapCall(const Stmt *S) {
    return llvm::is_contained({"malloc", "calloc", "aligned_alloc", "memalign", "posix_memalign", "realloc"},
                              calleeName(S));
}

} // namespace hpf
