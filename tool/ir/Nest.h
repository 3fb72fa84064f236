// A marked loop with everything inside it: inner loops, memory accesses, calls and scalars.
#ifndef HPF_IR_NEST_H
#define HPF_IR_NEST_H

#include "ir/Effects.h"
#include "ir/LayoutHint.h"
#include "ir/Loop.h"
#include "ir/Reduction.h"
#include "source/Unit.h"

namespace hpf {

class Dependences;
struct Mapping;
struct Program;

/// A pointer that can be evaluated before the nest.
struct Root {
    const clang::Expr *Value = nullptr;
    bool TakesAddress = false;                          ///< The pointer is `&Value`.
    const clang::VarDecl *Variable = variableOf(Value); ///< Most roots are one, and so quick to compare.

    explicit operator bool() const { return Value; }
    bool operator==(const Root &Other) const {
        if (Variable || Other.Variable)
            return Variable == Other.Variable && TakesAddress == Other.TakesAddress;
        return Value && Other.Value ? TakesAddress == Other.TakesAddress && sameExpression(Value, Other.Value)
                                    : Value == Other.Value;
    }
};

struct Subscript {
    Poly Value;
    const clang::Expr *Source = nullptr; ///< If the reference itself spells exactly this value.
    /// For a constant that is part of a block: the least and the greatest there; see findBlocks.
    std::optional<std::pair<int64_t, int64_t>> Block = std::nullopt;
};

/// A member of an element, or a subscript of one that is an array.
struct Selector {
    const clang::ValueDecl *Member = nullptr;
    Poly Index;
};

/// Base[Subscripts...]Path
struct Address {
    Root Base;
    const clang::VarDecl *Object = nullptr; ///< The variable that it lies in, if that is known.
    bool IsPrivate = false;                 ///< To an iteration of the marked loop.
    /// Without a base: the roots that it may lie in, if all are known. A mapped member needs none.
    std::optional<std::vector<Root>> Candidates;

    std::vector<Subscript> Subscripts; ///< Empty if they are not known.
    std::vector<Selector> Path;
    unsigned Tables = 0; ///< So many subscripts, the first ones, choose pointers.
    bool IsFlat = false; ///< Through pointer arithmetic, which may leave the row.

    /// The part of the reference that names the element, or that points to it; null if no part does.
    const clang::Expr *Element = nullptr;

    bool anySubscript(llvm::function_ref<bool(const Poly &)> Test) const {
        return llvm::any_of(Subscripts, [&](const Subscript &S) { return Test(S.Value); });
    }
    /// Also those of the path.
    bool anyIndex(llvm::function_ref<bool(const Poly &)> Test) const {
        return anySubscript(Test) || llvm::any_of(Path, [&](const Selector &S) { return Test(S.Index); });
    }
    bool isInvariant() const { return !anyIndex(std::not_fn(&Poly::isInvariant)); }
};

struct Access {
    const clang::Expr *Source = nullptr; ///< The lvalue, or the argument.
    const clang::Expr *Store = nullptr;  ///< The assignment or the call that writes, if any.
    Address Place;
    LayoutHint Hint;
    const Loop *In = nullptr;
    bool Reads = false;
    bool Escapes = false; ///< A pointer to the place is handed to a function.
    bool IsConditional = false;
    /// For a pointer whose callee we can follow, the place is that of the elements which the callee touches.
    /// This is what it adds to each subscript. The pointer itself lacks the last `BlockRank` of them.
    std::optional<std::vector<Poly>> Reach = std::nullopt;
    unsigned BlockRank = 0;
    /// If the callee touches several cells, as a stencil does: the same in detail. Only the first may store.
    std::vector<Access> Parts = {};

    /// The first subscripts of tables, as far as they never change. They lead to a root of its own.
    std::vector<Poly> fixedRows() const {
        std::vector<Poly> Rows;
        while (!IsConditional && Rows.size() < std::min<size_t>(Place.Tables, Place.Subscripts.size()) &&
               Place.Subscripts[Rows.size()].Value.isInvariant())
            Rows.push_back(Place.Subscripts[Rows.size()].Value);
        return Rows;
    }
    /// Those of them that may choose between arrays, as the level does in `u[level][i]`. Constants are left
    /// out: the components of `f[0][i]` to `f[18][i]` would take hundreds of guards.
    std::vector<Poly> arrayRows() const {
        std::vector<Poly> Rows = fixedRows();
        Rows.erase(llvm::find_if(Rows, [](const Poly &Row) { return Row.constant().has_value(); }),
                   Rows.end());
        return Rows;
    }
};

/// The place that a pointer argument itself has, without what the function adds to it.
inline Address withoutReach(const Access &A) {
    Address Place = A.Place;
    if (A.Reach)
        for (auto [Own, Added] : llvm::zip(Place.Subscripts, *A.Reach))
            Own.Value = Own.Value - Added;
    Place.Subscripts.resize(Place.Subscripts.size() - A.BlockRank);
    return Place;
}

struct CallUse {
    const clang::CallExpr *Call;
    Effects Does;
    const Loop *In;
    /// If the function only reads mapped arrays, and can be copied: those reads, in the caller's terms.
    std::vector<Access> Reads = {};
    std::vector<Access> SeenReads = {}; ///< The same, even if it cannot be copied.
    std::vector<Poly> Values = {};      ///< Of its arguments; opaque for those that are no integers.
};

/// What an `if` shows of the integers in one of its branches.
struct Condition {
    enum KindType { Zero, NotZero, NotNegative, Multiple };
    Poly Value;
    KindType Is;
    int64_t Modulus = 0; ///< Of which the value is a multiple.
};

struct ScalarStore {
    const clang::VarDecl *Variable;
    const clang::Expr *Store;
    const Loop *In;
};

/// The memory behind a pointer that a `new` clause names.
struct Scratch {
    Extent Size;
    clang::SourceLocation Where; ///< In the clause.
    /// Whether code after the loop may read it, and a place in this file that does, if there is one.
    bool MayBeRead = false;
    const clang::Stmt *Read = nullptr;
    bool IsSteady = false; ///< Every iteration stores to the same places.
};

struct Nest {
    Nest(const Program &P, const Directive &Mark);

    const Loop &outermost() const { return Loops.front(); }
    const Loop *loopAt(const clang::Stmt *S) const;
    bool isForall() const { return Mark.Kind == DirectiveKind::Forall; }
    bool isReduced(const clang::VarDecl *Variable) const;
    /// Whether the copies of a private variable are, since a thread's stack may be too small for one.
    bool isOnHeap(const clang::VarDecl *Variable) const;
    /// Whether an invariant expression can be evaluated before the nest although the body might never reach
    /// it. Null pointers and zero divisors are taken care of when it is printed.
    bool isSafeEarly(const clang::Expr *E) const;
    bool isSurelyLoaded(const clang::Expr *Lvalue) const;

    const Program &P;
    const Unit &U;
    const Directive &Mark;
    const clang::Stmt *Scope; ///< What an invariant does not change in: the marked loop, or a region.
    std::unique_ptr<Directive> Implied; ///< `Mark`, if the program has none there and so claims nothing.
    mutable Atoms Pool;
    std::deque<Loop> Loops;       ///< Parents first.
    std::vector<Access> Accesses; ///< In the order in which an iteration makes them.
    std::vector<Access> Updates;  ///< Those of reductions, which are not among the others.
    std::vector<CallUse> Calls;
    std::vector<ScalarStore> ScalarStores; ///< To whole variables, the headers' own aside.
    std::vector<Reduction> Reductions;
    /// Declared outside, and named by a `new` clause or assigned: each iteration has its own.
    std::vector<const clang::VarDecl *> Privates;
    std::set<const clang::VarDecl *> New;
    /// Those whose copies start with the variable's value.
    std::set<const clang::VarDecl *> Initialized;
    /// `new` variables that may be read after the loop, and are not simply assigned. Each comes with such a
    /// read, or with null if only another file might have one.
    llvm::MapVector<const clang::VarDecl *, const clang::Stmt *> Leftovers;
    /// The pointers among them that stand for what they point to.
    llvm::MapVector<const clang::VarDecl *, Scratch> Scratches;
    /// A store that passes a `new` variable's value on to the next iteration, against the clause; or null.
    const clang::Stmt *CarriedUpdate = nullptr;
    /// Whether running the loop a second time would store the same again. Set if that is of use.
    bool IsRepeatable = false;
    /// Without a directive: variables that pass from one iteration to the next, and are no reductions.
    std::vector<const clang::VarDecl *> Carried;
    std::vector<const clang::Expr *> SureLoads;
    /// What holds where the test of an `if` is true, and where it is false.
    std::map<std::pair<const clang::Stmt *, bool>, std::vector<Condition>> Branches;
    /// The roots that are known not to point just past the end of an array, where the next one may start.
    std::vector<Root> Inward;
    bool HasLabels = false;
    /// What the body may do to errno; it `Resets` that if it assigns 0.
    bool SetsErrno = false, ResetsErrno = false;
    /// For each call, the functions of this file that it leads to. Invariants may come from their bodies.
    std::map<const clang::Stmt *, std::set<const clang::FunctionDecl *>> Callees;
    mutable std::shared_ptr<const Dependences> Graph; ///< See dependencesOf.

    /// From `on home`; a `*` is an opaque subscript.
    std::optional<Access> Home;
    const Mapping *HomeTemplate = nullptr;
    std::string HomeName;
};

} // namespace hpf

#endif
