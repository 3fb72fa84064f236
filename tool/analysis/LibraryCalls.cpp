// What we know about the C library's functions.
#include "analysis/LibraryCalls.h"
#include "source/Syntax.h"
#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>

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

bool keepsHiddenState(const FunctionDecl *Function) {
    return llvm::is_contained({"rand", "srand", "random", "srandom", "drand48", "lrand48", "mrand48",
                               "srand48", "seed48", "strtok", "longjmp", "siglongjmp", "_longjmp"},
                              libraryName(Function));
}

bool isKnownHarmless(const FunctionDecl *Function) {
    StringRef Name = libraryName(Function);
    if (Name.empty() || worldCall(Function) || keepsHiddenState(Function))
        return false;
    if (Function->hasAttr<ConstAttr>() || Function->hasAttr<PureAttr>() || Function->getBuiltinID() ||
        Name.starts_with("hpf_"))
        return true;
    const SourceManager &SM = Function->getASTContext().getSourceManager();
    StringRef Header = SM.getFilename(SM.getExpansionLoc(Function->getCanonicalDecl()->getLocation()));
    return SM.isInSystemHeader(Function->getCanonicalDecl()->getLocation()) &&
           (Header.contains("math") || Header.ends_with("ctype.h") || Header.ends_with("string.h") ||
            Name.ends_with("abs") || Name.ends_with("div"));
}

} // namespace hpf
