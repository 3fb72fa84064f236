// Time tiling: which nests may wait for later ones, and what the code between them must do about it.
#ifndef HPF_PASSES_CHAINS_H
#define HPF_PASSES_CHAINS_H

#include "passes/LoopPlan.h"

namespace hpf {

/// What sequential code may touch of the memory that waiting nests use; see hpf_chain_settle.
enum class Touch { Nothing, Scalars, Elements };

/// A nest whose counted body is a function of its own, so that it can run later.
struct Link {
    /// A variable, or a member that is reached from one, whose value the body takes along.
    struct Capture {
        const clang::Expr *Lvalue;
        std::string Name, Type;
        const clang::Expr *MayBeNull = nullptr; ///< The pointer to test first.
    };

    LoopPlan Plan;
    const Variant *Like = nullptr; ///< Its conditions hold for the link too.
    std::vector<Capture> Captures;
    std::map<std::string, std::string> Scratch;           ///< The types of private variables, by name.
    std::map<const clang::Expr *, std::string> Replaced;  ///< In the body.
    std::map<const clang::Expr *, std::string> RootTypes; ///< For each view's root, a null pointer like it.
    bool ReachesScalars = false; ///< Through a view of records, or a function that it calls.
    bool LoadsScalars = false;   ///< Describing the nest does.
};

struct Chains {
    std::map<const clang::Stmt *, Link> Links;
    std::set<const clang::Stmt *> Scopes;             ///< Loops at whose end nothing waits any more.
    std::vector<const clang::FunctionDecl *> Joiners; ///< Functions that may leave nests waiting.
    std::set<const clang::Stmt *> Passes;             ///< Calls of what may be such functions.
    std::map<const clang::Stmt *, Touch> Settles;     ///< Statements and expressions.
};

class TouchAnalysis {
public:
    explicit TouchAnalysis(const Program &P) : P(P) {}

    /// The most that any part touches. Accepts null.
    Touch of(const clang::Stmt *S) const;
    /// Whether the block has effects that none of its expressions shows: directives, or at its end.
    bool actsItself(const clang::CompoundStmt *Block) const;
    Touch ofLvalue(const clang::Expr *Lvalue, bool Stores) const;

private:
    Touch ofNode(const clang::Stmt *S) const;
    Touch ofCall(const clang::CallExpr *Call) const;
    bool isAddressTaken(const clang::VarDecl *Variable) const;

    const Program &P;
    mutable std::map<const clang::FunctionDecl *, Touch> Functions;
};

/// None for a nest that cannot wait, or that is not like a stencil.
std::optional<Link> planLink(const Construct &C, const TouchAnalysis &Touches);

Chains planChains(const Program &P, const std::vector<Construct> &Constructs);

} // namespace hpf

#endif
