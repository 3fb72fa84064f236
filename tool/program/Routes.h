// The ways by which memory reaches a pointer within one function: from the calls that allocate it, through
// local pointers and tables. The order of statements is ignored, so a route is a guess. A wrong one maps a
// block that need not be, which Flow then follows like any other.
#ifndef HPF_PROGRAM_ROUTES_H
#define HPF_PROGRAM_ROUTES_H

#include "program/LibraryCalls.h"
#include "program/Mappings.h"

namespace hpf {

/// Where a route ends: at a mapped variable or member, or at an outlet of the function; see <hpf/orders.h>.
/// A pointer's *depth* is the number of tables between the end and it.
struct RouteEnd {
    const clang::ValueDecl *Decl = nullptr;    ///< The function itself for its result.
    const clang::MemberExpr *Member = nullptr; ///< Which struct's, unless it is an initializer's.
    const Mapping *Map = nullptr;

    unsigned outlet() const {
        const auto *Parameter = Map ? nullptr : llvm::dyn_cast<clang::ParmVarDecl>(Decl);
        return Parameter ? Parameter->getFunctionScopeIndex() + 1 : 0;
    }
};

/// A call that may allocate for the route.
struct Source {
    const clang::CallExpr *Call = nullptr;
    unsigned Outlet = 0;
    int Depth = 0;                      ///< Of the result, or of the argument.
    const clang::Expr *Taker = nullptr; ///< The lvalue that gets the block, if there is one.
    bool IsDirect = false;              ///< That lvalue, or the argument, is reached from the end by name.
    bool HasOffset = false;
    bool IsShared = false; ///< Several entries of tables point into the block.
    int Levels = 0;        ///< Of pointers that the function may keep there, or behind the argument.

    const clang::Expr *argument() const { return Call->getArg(Outlet - 1); }
    int blockDepth() const { return Depth + (Outlet > 0 && (Taker || isHeapCall(Call))); }
};

/// A store of a pointer that comes from another pointer.
struct Link {
    const clang::Stmt *At;
    int Depth;
    bool IsDirect, HasOffset;
};

struct Route {
    RouteEnd End;
    const clang::FunctionDecl *Function = nullptr;
    std::vector<Source> Sources;
    std::vector<Link> Links;
    /// The parameters that it starts from.
    struct Start {
        unsigned Number;
        int Depth;
        bool IsShared;
    };
    std::vector<Start> Starts;

    // The rest is known only for an outlet.
    /// Pointers through which elements are used, and pointers that may outlast the call in another way.
    std::vector<const clang::Expr *> Touches, Keeps;
    std::set<const clang::CallExpr *> Fills; ///< Calls of `memset`.
    bool IsFresh = true;                     ///< All that it delivers is allocated during the call.
};

class Routes {
public:
    Routes(const Unit &U, const Mappings &Maps) : U(U), Maps(Maps) {}

    /// Null unless the program defines the function here, and it is not being traced already. Accepts null.
    const Route *toOutlet(const clang::FunctionDecl *Function, unsigned Outlet) const;
    /// One for each mapped pointer that the function names.
    std::vector<const Route *> toMappings(const clang::FunctionDecl *Function) const;

    /// What a function does with pointers.
    struct Steps {
        std::vector<Binding> Stores;
        std::vector<const clang::CallExpr *> Calls;
        std::vector<const clang::Expr *> Casts, Loads;
    };
    const Steps &stepsOf(const clang::FunctionDecl *Function) const;

    const Unit &U;
    const Mappings &Maps;

private:
    mutable std::map<const clang::FunctionDecl *, Steps> KnownSteps;
    mutable std::map<std::pair<const clang::FunctionDecl *, unsigned>, const Route *> Outlets;
    mutable std::deque<Route> All;
};

/// Whether the function is the program's, and is defined in another file.
bool isInOtherFile(const clang::FunctionDecl *Function);
/// The loops around a statement, the innermost first.
std::vector<const clang::Stmt *> loopsAround(const Unit &U, const clang::Stmt *S);

using DepthOf = llvm::function_ref<std::optional<int>(const clang::Expr *)>;
/// Handling.cpp. Finds what else the function of an outlet's route does with the pointers on it.
void findHandling(const Routes &All, Route &Own, DepthOf Depth);

} // namespace hpf

#endif
