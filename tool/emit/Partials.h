// Prints each thread's private variables, and what combines them: reductions and last values.
#ifndef HPF_EMIT_PARTIALS_H
#define HPF_EMIT_PARTIALS_H

#include "emit/Sums.h"
#include "emit/Watches.h"

namespace hpf {

/// The functions are in the order in which their text appears.
class Partials {
public:
    Partials(Rewriter &Outside, const Kernel &Plan);

    /// Returns the size of a thread's partial results.
    std::string declare(Code &Out) const;
    /// Whether a thread has anything of its own.
    bool isNeeded() const;
    void declareInThread(Code &Out) const;
    void beginThread(Code &Out) const;
    /// An expression that tries for dense copies of all roots that have bounds; empty if there are none.
    std::string denseOpening() const;
    void beginTile(Code &Out) const;
    void endTile(Code &Out) const;
    void endThread(Code &Out) const;
    void combine(Code &Out) const;

    /// What the body says in place of an expression, if that differs.
    std::optional<std::string> nameOf(const clang::Expr *Use) const;

    const Nest &nest() const { return N; }
    const Sums &sums() const { return Binned; }
    const Watches &watches() const { return Watched; }
    /// The name of the private copy of a scalar that is reduced.
    std::string privateName(const clang::Expr *Item) const;
    /// What must be evaluated along with a store whose time matters.
    std::optional<std::string> markOf(const clang::Stmt *Store) const;

private:
    /// One variable with a private copy.
    struct Slot {
        std::string Type, Name, Field;
        const clang::Expr *Item = nullptr;        ///< For a reduction.
        const clang::VarDecl *Variable = nullptr; ///< For a last value. A watch has neither.
    };
    /// Slots that one iteration assigns together, and that the best or latest iteration gives to all.
    struct Ordered {
        std::vector<Slot> Slots;
        const Reduction *Of = nullptr; ///< Null for a last value.
        std::string When;
    };

    Slot slotFor(const Reduction &R);
    /// What its copies start with; for an array, the copies of element `hpf_k`.
    std::string startOf(const Reduction &R, const Slot &S) const;
    void merge(Code &Out) const;
    void testForRepeat(Code &Out) const;
    void assignScalars(Code &Out) const;
    void takeIfBetter(Code &Out, const Ordered &O, const std::string &Into, const std::string &From) const;
    void combineArrays(Code &Out, const std::string &Into, const std::string &From) const;
    void declareTable(const Reduction &R, const Slot &S, const std::string &End, Code &Out) const;
    void assignTable(const Reduction &R, const Slot &S, Code &Out) const;
    void scatter(Code &Out) const;
    std::string arrayIn(const std::string &Partial, const Slot &S) const;
    bool isEmpty() const {
        return Scalars.empty() && Arrays.empty() && Orders.empty() && Leftovers.empty() && Flags.empty() &&
               !Binned.hasScalars();
    }

    Rewriter &Outside;
    const Kernel &Plan;
    const Nest &N;
    std::vector<std::pair<const Reduction *, Slot>> Scalars, Arrays;
    std::vector<Ordered> Orders;
    std::vector<Slot> Leftovers; ///< `new` variables that the last iteration's copy is given to.
    std::vector<Slot> Flags;
    Sums Binned;
    Watches Watched;
    std::map<const clang::Expr *, std::string> Names;
    unsigned Count = 0;
};

} // namespace hpf

#endif
