// The calls that create mapped arrays, and the orders that lead to them; see <hpf/orders.h>.
#ifndef HPF_PROGRAM_ALLOCATIONS_H
#define HPF_PROGRAM_ALLOCATIONS_H

#include "program/Routes.h"
#include <llvm/ADT/MapVector.h>

namespace hpf {

/// What a call is asked for. If its route ends at an outlet, it passes on what the caller has asked for.
struct Order {
    const Route *Along = nullptr;
    const Source *From = nullptr;
    /// The directive's expressions cannot be evaluated yet, so the array is mapped later.
    bool IsPending = false;
    /// The call is `malloc` or its like, its result is assigned straight to a pointer, and that is no table.
    bool IsPlain = false;
    bool Completes = false; ///< hpf_complete follows the call.

    const Mapping *mapping() const { return Along->End.Map; }
};

/// How far the orders for one mapping get, or those that other files may place for one outlet.
struct Demand {
    const Mapping *Map = nullptr;
    const Route *Taker = nullptr;
    unsigned Tables = 0; ///< Between that pointer and the elements.
    /// With the tables between them and the elements: the pointers that Flow must know of, and the calls of
    /// other files.
    std::vector<std::pair<const clang::Expr *, unsigned>> Pointers = {};
    std::vector<std::pair<const Source *, unsigned>> Relays = {};
    std::set<std::pair<const Route *, int>> Reached = {};
};

class Allocations {
public:
    Allocations(const Unit &U, const Mappings &Maps);

    llvm::ArrayRef<Order> ordersAt(const clang::CallExpr *Call) const;
    /// Whether the call is given the mapping of a pointer that the same function names.
    bool placesOrder(const clang::CallExpr *Call) const;
    const llvm::MapVector<const clang::CallExpr *, std::vector<Order>> &all() const { return Orders; }
    /// The routes to those outlets of a function that orders may be placed for.
    llvm::ArrayRef<const Route *> outletsOf(const clang::FunctionDecl *Function) const;
    bool fills(const clang::CallExpr *Call) const { return Fills.count(Call); }
    /// The routes whose arrays are complete after this statement or expression.
    llvm::ArrayRef<const Route *> completedBy(const clang::Stmt *S) const;

    const std::deque<Demand> &demands() const { return Demands; }
    /// Whether some call may allocate the elements.
    bool isAllocated(const Mapping &M) const { return Allocated.count(&M); }
    /// Whether the function returns nothing but new memory, which is mapped only under an order.
    bool returnsFreshMemory(const clang::FunctionDecl *Function) const;
    /// Whether the function does nothing with the pointer but test it and free it, so that it may be mapped.
    bool onlyReleases(const clang::FunctionDecl *Function, unsigned Parameter) const;

    /// Whether a declared array, a template or a plain allocation comes before its layout can be evaluated.
    bool isPending(const Mapping &M) const { return Pending.count(&M); }
    /// Whether an order for the mapping comes before its directives.
    bool isOrderedEarly(const Mapping &M) const { return OrderedEarly.count(&M); }
    /// Whether a clause can be evaluated at this token.
    bool isVisible(Clause C, unsigned Position) const;
    bool isReady(const Mapping &M, unsigned Position) const;

private:
    void place(const Route &Along, const Source &From);
    void offer(const clang::FunctionDecl *Function, unsigned Outlet);
    void reach(Demand &Wanted, const Route &Along, const Source &From, int Base);
    void enlist(const Route &Outlet);
    void placeCompletions(const Route &Along);

    const Unit &U;
    const Mappings &Maps;
    const Routes Ways;
    llvm::MapVector<const clang::CallExpr *, std::vector<Order>> Orders;
    std::map<const clang::FunctionDecl *, std::vector<const Route *>> Outlets;
    std::map<const clang::Stmt *, std::vector<const Route *>> Completions;
    std::set<const clang::CallExpr *> Fills;
    std::deque<Demand> Demands;
    std::set<const Mapping *> Pending, OrderedEarly, Allocated;
};

} // namespace hpf

#endif
