// Which of a loop's expressions can be evaluated before it, and which then keep their value while it runs.
// Unlike in a parallel nest, nothing is claimed about what the loop stores.
#ifndef HPF_PASSES_EARLYVALUES_H
#define HPF_PASSES_EARLYVALUES_H

#include "analysis/Nest.h"

namespace hpf {

class EarlyValues {
public:
    explicit EarlyValues(const Nest &N) : N(N), U(N.U) {}

    /// The loop, or a function that it calls, stores to the lvalue; or to what the pointer points to.
    void noteStore(const clang::Expr *Lvalue);
    void noteStoreThrough(const clang::Expr *Pointer);
    /// It calls a function that may store anywhere.
    void noteUnknownStores() { StoresAnywhere = true; }
    /// It surely reads the lvalue if the tally with this number has a trip.
    void noteSureRead(const clang::Expr *Lvalue, unsigned Tally);

    /// Whether evaluating `E` cannot fault, and gives the same on all processes, which a variable that was
    /// never set would not. `HasRun` says whether a tally is known to have trips.
    bool isSafe(const clang::Expr *E, llvm::function_ref<bool(unsigned)> HasRun) const;
    bool isStable(const clang::Expr *E) const;
    /// Whether only assignments that name it can change the variable.
    bool changesOnlyByName(const clang::VarDecl *Variable) const;
    /// Whether a store may change an element of this type.
    bool mayOverwrite(clang::QualType Type) const { return mayOverwrite({Type, nullptr, nullptr}); }
    /// Whether the variable is one that code before the loop can name.
    bool isOutside(const clang::DeclRefExpr *Name) const;

private:
    struct Place {
        clang::QualType Type;
        const clang::ValueDecl *Member;
        const clang::VarDecl *Object;
    };

    static Place placeOf(const clang::Expr *Lvalue);
    bool mayOverwrite(const Place &Read) const;
    bool isReachable(const clang::VarDecl *Variable) const;
    bool isSetBefore(const clang::VarDecl *Variable) const;

    const Nest &N;
    const Unit &U;
    std::set<const clang::VarDecl *> Assigned;
    std::vector<Place> Stores;
    bool StoresAnywhere = false;
    std::vector<std::pair<const clang::Expr *, unsigned>> SureReads;
};

} // namespace hpf

#endif
