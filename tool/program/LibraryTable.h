// The table of the C library, libm and BLAS, which library.def spells out.
#ifndef HPF_PROGRAM_LIBRARYTABLE_H
#define HPF_PROGRAM_LIBRARYTABLE_H

#include <clang/AST/Expr.h>

namespace hpf {

struct LibraryParameter {
    enum UseType : char {
        Number = 0,
        Reads = 'r',
        Writes = 'w',
        Calls = 'f',
        Ignores = '-',
        StoresEnd = 'e',
        Continues = 'c'
    };

    llvm::StringRef Name;
    UseType Use = Number;
    llvm::StringRef Extent = "";

    bool isWritten() const { return Use == Writes || Use == StoresEnd || Use == Continues; }
};

struct LibraryFunction {
    enum EffectType { Computes, Allocates, KeepsState, World } Effect;
    std::vector<LibraryParameter> Parameters = {};
    unsigned Element = 0; ///< In BLAS, the size of one.
    bool IsFortran = false;

    const LibraryParameter &parameter(unsigned Number) const;
};

/// Whether only the system declares the function. Any other may be the program's, in another file.
bool isFromSystem(const clang::FunctionDecl *Function);

/// Null for a function that is not in the table, or that this file defines or declares otherwise. Accepts
/// null.
const LibraryFunction *libraryFunction(const clang::FunctionDecl *Function);

bool hasEffect(const clang::FunctionDecl *Function, LibraryFunction::EffectType Effect);

/// Whether it is a function of ours that may look at the run, as all do but those for random numbers.
bool asksRuntime(const clang::FunctionDecl *Function);

/// How many bytes a function of the table may touch behind an argument, as C that can be evaluated just
/// before the call; none if that is not known. `Text` spells an argument, and the pointer itself is
/// `hpf_lent`.
std::optional<std::string> extentText(const clang::CallExpr *Call, unsigned Number,
                                      llvm::function_ref<std::string(const clang::Expr *)> Text);

/// The same, if it is a constant.
std::optional<int64_t> constantExtent(const clang::CallExpr *Call, unsigned Number);

} // namespace hpf

#endif
