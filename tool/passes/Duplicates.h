// Which code can be printed a second time, as it is written, and which functions get such a copy.
#ifndef HPF_PASSES_DUPLICATES_H
#define HPF_PASSES_DUPLICATES_H

#include "passes/Common.h"

namespace hpf {

class Duplicates {
public:
    /// Of some code, with the functions of this file that it calls.
    struct Traits {
        bool CanRepeat = true;     ///< A second copy of its text would mean the same.
        bool Touches = false;      ///< It reaches mapped elements, in text that would be copied.
        bool Divides = false;      ///< It has parallel loops in such text.
        bool HasShortLoop = false; ///< One of those has no loop inside.
        bool Collects = false;     ///< It needs the sections or the threads, wherever it is printed.
        bool AsksWhere = false;    ///< What it does depends on the processor that runs it.
        bool CallsUnseen = false;  ///< A function that is neither copied nor the system's.
        size_t Size = 0;
    };

    Duplicates(const Program &P, const std::vector<Construct> &All);

    Traits of(const clang::Stmt *S) const;
    /// The parallel loop that is printed for the statement, or null.
    const Construct *constructAt(const clang::Stmt *S) const { return Constructs.lookup(S); }
    /// Whether a version of a forall keeps no old values.
    static bool isOnePass(const Version &V);
    /// Whether its first version does what its text does, however the iterations are placed.
    static bool meansItsText(const Construct &C);

    /// The function that is called, if its body can stand in for the call; or null.
    const clang::FunctionDecl *followed(const clang::CallExpr *Call) const;
    /// Whether as-written text calls a copy of that function.
    bool isCopied(const clang::CallExpr *Call) const;
    /// Whether as-written text hands the function its pointers as they are, without copy-in.
    bool takesPlainPointers(const clang::CallExpr *Call) const;

    const Program &P;

private:
    const Traits &ofFunction(const clang::FunctionDecl *Definition) const;
    void add(const clang::Stmt *S, const clang::Stmt *Whole, Traits &To) const;
    void addCall(const clang::CallExpr *Call, Traits &To) const;
    bool hasFixedMeaning(const clang::Stmt *S) const;

    llvm::DenseMap<const clang::Stmt *, const Construct *> Constructs;
    std::set<unsigned> Mappings; ///< The first tokens of directives that act when they are reached.
    mutable std::map<const clang::FunctionDecl *, Traits> Functions;
};

} // namespace hpf

#endif
