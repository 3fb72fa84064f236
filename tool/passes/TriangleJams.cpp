// A sum that must keep its order is a chain of dependent operations. So a block of a triangular nest's rows
// and columns first runs the trips together that all of its sums have, and then each does the rest in turn:
//
//     for (j = 0; j < i; j++) {                for (k = 0; k < j0; k++)
//         for (k = 0; k < j; k++)                  for (i, j in the block)
//             a[i][j] -= a[i][k] * a[k][j];  -->       sum[i][j] -= a[i][k] * a[k][j];
//         a[i][j] /= a[j][j];                  for (i, j in the block) {
//     }                                            for (k = j0; k < j; k++) ...
//
// The block's first row and column, its origin, has those trips and no others. A loop that adds a
// multiple of an earlier row has no chain, but is short of bandwidth, so it takes several such rows at once.
#include "analysis/Reductions.h"
#include "analysis/Rules.h"
#include "passes/Passes.h"
#include "passes/Triangles.h"

using namespace clang;

namespace hpf {
namespace {

class JamPlanner {
public:
    JamPlanner(TriangleFacts &Facts, const TrianglePlan &Plan, const Loop &Columns, const Loop &Along)
        : Facts(Facts), N(Facts.N), U(N.U), Plan(Plan), Outer(N.outermost()), Columns(Columns), Along(Along),
          Row(positionOf(Outer)), Column(positionOf(Columns)), Result{&Along} {}

    std::optional<Jam> run(ArrayRef<const Stmt *> Body) {
        constexpr ptrdiff_t MostAccesses = 12;
        constexpr size_t MostSums = 4;
        if (Along.HasInnerLoop || !countsEachTrip(N, Along) ||
            llvm::count_if(N.Accesses, [&](const Access &A) { return A.In == &Along; }) > MostAccesses)
            return std::nullopt;
        if (&Along != &Columns) {
            Result.Before = Body.take_until([&](const Stmt *S) { return S == Along.For; }).vec();
            Result.After = Body.drop_front(Result.Before.size() + 1).vec();
        }
        findElements();
        if (!findVariables() || Result.Sums.size() > MostSums)
            return std::nullopt;
        if (Result.Sums.empty())
            return &Along != &Columns && findUpdate() && findPassed() && mayDeferUpdates()
                       ? std::optional(Result)
                       : std::nullopt;
        if (&Along == &Columns)
            return shaped(1);
        const std::optional<ReductionOp> Extreme = extremeOfIntegers();
        for (int Width : {lanes(), 1}) {
            if (keepsOrder(Width > 1) && findPassed())
                return shaped(Width);
            if (Extreme && commutes(Width > 1)) {
                Result.Extreme = Extreme;
                Result.Passed.clear();
                return shaped(Width);
            }
        }
        return std::nullopt;
    }

private:
    bool isOwn(const VarDecl *Variable) const {
        return Variable == Along.Head.Index || U.isDeclaredWithin(Variable, Along.For);
    }
    const Stmt *body() const { return Along.For->getBody(); }

    /// Whether no other access of the loop touches the element while a variable stands for it.
    bool canHold(ArrayRef<const Expr *> Uses) {
        return llvm::all_of(Facts.DependenceList, [&](const Dependence &M) {
            auto names = [&](const Access *A) { return llvm::is_contained(Uses, A->Source); };
            if (M.Writer->In != &Along || M.Other->In != &Along || names(M.Writer) == names(M.Other))
                return true;
            Instances Case = Instances(N).meet('a', M.One, 'b', M.Two);
            if (&Along == &Columns)
                return Facts.excludes(isInRow(isInRow(Case, 'a', 'b'), 'b', 'a'));
            return Facts.excludes(Case.equal({'a', Row}, {'b', Row}).equal({'a', Column}, {'b', Column}));
        });
    }

    /// Whether the access names one number in all trips of the loop, and means the same outside it.
    bool isSteady(const Access &A) const {
        auto moves = [&](const Poly &Value) { return Value.dependsOn(&Along) || Value.hasOpaque(); };
        return !A.Escapes && !A.Place.IsPrivate && !A.Place.Subscripts.empty() &&
               A.Source->getType()->isArithmeticType() && !A.Place.anyIndex(moves) &&
               !anyPart(A.Source, storedBy) &&
               !anyVariable(A.Source, [&](const VarDecl *V) { return isOwn(V) || changes(body(), V); });
    }

    void findElements() {
        for (const Access &Store : N.Accesses) {
            if (!Store.Store || Store.In != &Along || !isSteady(Store) || isHeld(Store))
                continue;
            std::vector<const Expr *> Uses{Store.Source};
            bool IsSure = !Store.IsConditional, IsRead = Store.Reads;
            for (const Access &A : N.Accesses)
                if (&A != &Store && A.In == &Along && !A.Escapes && U.isWithin(A.Source, body()) &&
                    aliasing(Store, A) == Aliasing::Same && isSamePlace(Store.Place, A.Place)) {
                    Uses.push_back(A.Source);
                    IsRead |= A.Reads;
                }
            // A store that the program might not make is harmless only in memory that is known to be
            // writable.
            IsSure |= Store.Hint.Mapped && llvm::any_of(N.Accesses, [&](const Access &A) {
                          return !A.IsConditional && llvm::is_contained(Uses, A.Source);
                      });
            if (IsSure && IsRead && llvm::none_of(Uses, [](const Expr *E) { return anyPart(E, storedBy); }) &&
                canHold(Uses))
                Result.Sums.push_back({nullptr, std::move(Uses)});
        }
    }

    /// Sorts the variables that the loop changes. A kept one is the row's, so the columns of a block cannot
    /// each have their own.
    bool findVariables() {
        llvm::SetVector<const VarDecl *> Changed;
        forEachPart(body(), [&](const Stmt *S) {
            if (const VarDecl *Variable = variableOf(storedBy(S)); Variable && !isOwn(Variable))
                Changed.insert(Variable);
        });
        for (const VarDecl *Variable : Changed) {
            if (N.P.Live.readBeforeWritten(N.Mark.Function, Along.For, Variable) ||
                N.P.Live.isReadAfter(N.Mark.Function, Along.For, Variable))
                Result.Sums.push_back({Variable});
            else
                Result.Temporaries.push_back(Variable);
        }
        auto isUsedAhead = [&](const VarDecl *V) {
            return changes(Columns.For->getBody(), V) &&
                   (mentions(body(), V) ||
                    llvm::any_of(Result.Before, [&](const Stmt *S) { return mentions(S, V); }));
        };
        return llvm::none_of(Changed, [&](const VarDecl *V) { return typeOfCopy(N, V).empty(); }) &&
               (&Along == &Columns || llvm::none_of(Plan.Kept, isUsedAhead)) &&
               llvm::none_of(N.Accesses, [&](const Access &A) {
                   return A.Place.IsPrivate && A.In->isWithin(&Columns) &&
                          !(A.Place.Object && U.isDeclaredWithin(A.Place.Object, Along.For));
               });
    }

    /// The variables that the statements before the loop give a value, and that later ones may need.
    bool findPassed() {
        llvm::SetVector<const VarDecl *> Set;
        for (const Stmt *S : Result.Before) {
            const auto *Declaration = dyn_cast<DeclStmt>(S);
            if (Declaration &&
                !llvm::all_of(Declaration->decls(), [](const Decl *D) { return isa<VarDecl>(D); }))
                return false;
            for (const VarDecl *Variable : variablesDeclaredBy(S))
                Set.insert(Variable);
            forEachPart(S, [&](const Stmt *Part) {
                if (const VarDecl *Variable = variableOf(storedBy(Part));
                    Variable && !U.isDeclaredWithin(Variable, S))
                    Set.insert(Variable);
            });
        }
        Result.Passed.clear();
        llvm::copy_if(Set, std::back_inserter(Result.Passed), [&](const VarDecl *V) {
            return llvm::none_of(Result.Sums, [&](const Accumulator &Sum) { return Sum.Variable == V; });
        });
        return llvm::none_of(Result.Passed, [&](const VarDecl *V) { return typeOfCopy(N, V).empty(); });
    }

    /// Whether the loop does nothing but offer values to one integer maximum or minimum.
    std::optional<ReductionOp> extremeOfIntegers() const {
        const Accumulator &Sum = Result.Sums[0];
        const QualType Type = Sum.type();
        const std::vector<const Stmt *> Steps = statements(body());
        if (Result.Sums.size() > 1 || !Type->isIntegerType() || !Type->isBuiltinType() ||
            Type->isBooleanType() || U.Context.getIntWidth(Type) > 64 || Steps.empty())
            return std::nullopt;
        const auto *If = dyn_cast<IfStmt>(Steps.back());
        const std::vector<const Stmt *> Stores = If ? statements(If->getThen()) : std::vector{Steps.back()};
        const BinaryOperator *Store = Stores.size() == 1 ? asBinary(Stores[0], BO_Assign) : nullptr;
        if (!Store || (If && If->getElse()))
            return std::nullopt;
        const std::optional<Choice> Picks =
            If ? choiceBy(If->getCond(), Store->getRHS(), Store->getLHS()) : choiceIn(U, Store->getRHS());
        auto isSum = [&](const Stmt *S) {
            return Sum.Variable ? variableAt(S) == Sum.Variable : llvm::is_contained(Sum.Element, S);
        };
        if (!Picks || !isSum(Store->getLHS()->IgnoreParens()) ||
            !U.Context.hasSameUnqualifiedType(Picks->Type, Type))
            return std::nullopt;
        const Expr *Held = Picks->First.Compared, *Offer = Picks->Second.Compared;
        if (!isSum(Held->IgnoreParenImpCasts()))
            std::swap(Held, Offer);
        auto isGiven = [&](const VarDecl *V) {
            return V != Sum.Variable && V != Columns.Head.Index && !isOwn(V) &&
                   !llvm::is_contained(Result.Temporaries, V) &&
                   (U.isDeclaredWithin(V, Columns.For) || changes(Columns.For->getBody(), V));
        };
        const bool IsPlain =
            isSum(Held->IgnoreParenImpCasts()) && !anyPart(Offer, isSum) && !anyPart(Offer, storedBy) &&
            llvm::none_of(llvm::drop_end(Steps), [&](const Stmt *S) { return anyPart(S, isSum); }) &&
            !anyVariable(body(), isGiven) && llvm::none_of(N.Accesses, [&](const Access &A) {
                return A.In == &Along && A.Store && A.Store != Store;
            });
        return IsPlain ? std::optional(Picks->Op) : std::nullopt;
    }

    std::vector<const Stmt *> statements(const Stmt *Body) const {
        Kernel Whole;
        Whole.N = &N;
        return statementsOf(Whole, Body);
    }

    /// Whether each arm of the bound only rises, or only falls, from the origin to the block's other rows and
    /// columns. With a `Sign` of 0 it stays.
    bool moves(const Poly &Bound, bool OfMinimum, int Sign, bool IsWide) const {
        return llvm::all_of(armsOf(Bound, OfMinimum), [&](const Poly &Arm) {
            return llvm::all_of(ArrayRef<const Loop *>{&Outer, &Columns}, [&](const Loop *L) {
                const std::optional<int64_t> Slope = slopeOf(Arm, *L);
                return Slope &&
                       (*Slope == 0 || *Slope * L->direction() * Sign > 0 || (L == &Columns && !IsWide));
            });
        });
    }

    /// The row of one iteration has the column of the other.
    Instances &isInRow(Instances &Case, char Whose, char Which) const {
        return Case.atLeast({Which, Column}, {Whose, firstPosition(Columns)})
            .atLeast({Whose, endPosition(Columns) - 1}, {Which, Column});
    }

    /// Whether `Ahead`, which a block makes early, never touches what `Passed` does in an earlier iteration
    /// of that block, or with `Itself` in the same.
    bool mayPass(const Access &Ahead, const Access &Passed, bool IsWide, bool Itself) {
        Instances Case = Instances(N).meet('a', Passed, 'b', Ahead).runs('o', &Columns);
        for (char Which : {'a', 'b'}) {
            Case.atLeast({Which, Row}, {'o', Row}).atLeast({Which, Column}, {'o', Column});
            if (!IsWide)
                Case.equal({Which, Column}, {'o', Column});
            for (char Whose : {'o', 'a', 'b'})
                isInRow(isInRow(Case, Whose, Which), Whose, 'o');
        }
        if (Ahead.In == &Along)
            Case.atLeast({'b', positionOf(Along)}, {'o', firstPosition(Along)})
                .atLeast({'o', endPosition(Along) - 1}, {'b', positionOf(Along)});
        Instances InOneRow = Case;
        InOneRow.equal({'a', Row}, {'b', Row}).atLeast({'b', Column}, {'a', Column + (Itself ? 0 : 1)});
        return Facts.excludes(Case.atLeast({'b', Row}, {'a', Row + 1})) && Facts.excludes(InOneRow);
    }

    bool mayRunAhead(llvm::function_ref<bool(const Access &)> IsAhead, bool IsWide, bool Itself) {
        return llvm::all_of(Facts.DependenceList, [&](const Dependence &M) {
            return !M.Writer->In->isWithin(&Columns) || !M.Other->In->isWithin(&Columns) ||
                   ((!IsAhead(*M.Writer) || mayPass(M.One, M.Two, IsWide, Itself)) &&
                    (!IsAhead(*M.Other) || mayPass(M.Two, M.One, IsWide, Itself)));
        });
    }

    /// The common trips are the first of each sum.
    bool keepsOrder(bool IsWide) {
        auto isAhead = [&](const Access &A) {
            return U.isWithin(A.Source, Along.For) ||
                   llvm::any_of(Result.Before, [&](const Stmt *S) { return U.isWithin(A.Source, S); });
        };
        return moves(firstPosition(Along), false, 0, IsWide) && moves(endPosition(Along), true, 1, IsWide) &&
               mayRunAhead(isAhead, IsWide, false);
    }

    /// The common trips lie anywhere, and are run before all else.
    bool commutes(bool IsWide) {
        auto isAhead = [&](const Access &A) {
            return U.isWithin(A.Source, Along.For) && !llvm::is_contained(Result.Sums[0].Element, A.Source);
        };
        return moves(firstPosition(Along), false, -1, IsWide) && moves(endPosition(Along), true, 1, IsWide) &&
               mayRunAhead(isAhead, IsWide, true);
    }

    /// Whether the loop walks along rows, and updates an element that is the same for all columns.
    bool findUpdate() {
        constexpr int RowsAtOnce = 8;
        auto Own = llvm::make_filter_range(N.Accesses, [&](const Access &A) { return A.In == &Along; });
        auto isIrregular = [&](const Access &A) {
            return A.IsConditional || A.Place.anyIndex(std::mem_fn(&Poly::hasOpaque)) || jumps(A, Along);
        };
        auto stores = [](const Access &A) { return A.Store != nullptr; };
        if (!Result.After.empty() || isShort(Along) || llvm::count_if(Own, stores) != 1 ||
            llvm::any_of(Own, isIrregular) || anyPart(body(), [](const Stmt *S) { return isa<CallExpr>(S); }))
            return false;
        const Access &Store = *llvm::find_if(Own, stores);
        auto varies = [&](const VarDecl *V) {
            return V != Along.Head.Index && (U.isDeclaredWithin(V, Columns.For) || changes(Columns.For, V));
        };
        Result.Columns = RowsAtOnce;
        Result.Updated = {Store.Source};
        for (const Access &A : Own)
            if (&A != &Store && aliasing(Store, A) == Aliasing::Same && isSamePlace(Store.Place, A.Place))
                Result.Updated.push_back(A.Source);
            else if (&A != &Store && isSteady(A) && U.isWithin(A.Source, body()))
                Result.Factors.push_back(A.Source);
        return Store.Source->getType()->isRealType() && !Store.Place.IsPrivate &&
               !anyVariable(Store.Source, varies) &&
               llvm::none_of(Result.Updated, [](const Expr *E) { return anyPart(E, storedBy); });
    }

    /// Whether the common trips of some columns may wait for all else of those, and then go in any order.
    bool mayDeferUpdates() {
        const std::optional<int64_t> Slope = slopeOf(firstPosition(Along), Columns);
        if (!Slope || *Slope * Columns.direction() < 0 || slopeOf(endPosition(Along), Columns) != 0)
            return false;
        const Poly Trip = positionOf(Along);
        auto mayWait = [&](const Access &Late, const Access &Other) {
            if (Late.In != &Along)
                return true;
            // The block ends with the column of `o`.
            Instances Case = Instances(N).meet('a', Late, 'b', Other).runs('o', &Columns);
            for (char Which : {'a', 'b'})
                Case.equal({Which, Row}, {'o', Row}).atLeast({'o', Column}, {Which, Column});
            Case.atLeast({'a', Trip}, {'o', firstPosition(Along)});
            if (!llvm::is_contained(Result.Updated, Late.Source) || Other.In != &Along)
                return Facts.excludes(
                    Case.atLeast({'b', Column}, {'a', Column + (Other.In == &Along ? 0 : 1)}));
            if (!llvm::is_contained(Result.Updated, Other.Source))
                return Facts.excludes(Case);
            return Facts.excludes(Instances(Case).atLeast({'a', Trip}, {'b', Trip + 1})) &&
                   Facts.excludes(Case.atLeast({'b', Trip}, {'a', Trip + 1}));
        };
        return llvm::all_of(Facts.DependenceList, [&](const Dependence &M) {
            return !M.Writer->In->isWithin(&Columns) || !M.Other->In->isWithin(&Columns) ||
                   (mayWait(M.One, M.Two) && mayWait(M.Two, M.One));
        });
    }

    /// Whether the columns of a block read from different rows.
    bool gathers() const {
        return llvm::any_of(N.Accesses, [&](const Access &A) { return A.In == &Along && jumps(A, Columns); });
    }

    /// The columns that suit a vector.
    int lanes() const {
        constexpr uint64_t VectorBits = 256, FewLanes = 4, ManyLanes = 8;
        auto isVectorType = [&](const Accumulator &Sum) {
            return Sum.type()->isRealType() && U.Context.getTypeSize(Sum.type()) <= 64;
        };
        // The compiler could not tell how such an index moves from lane to lane.
        auto comesFromBefore = [&](const VarDecl *V) {
            return !V->getType()->isRealFloatingType() && V != Columns.Head.Index && !isOwn(V) &&
                   !changes(body(), V) &&
                   (U.isDeclaredWithin(V, Columns.For) || changes(Columns.For->getBody(), V));
        };
        auto hinders = [&](const Access &A) {
            return A.In == &Along &&
                   (A.Place.anyIndex(std::mem_fn(&Poly::hasOpaque)) || (A.Store && !isHeld(A)));
        };
        if (isShort(Columns) || !llvm::all_of(Result.Sums, isVectorType) ||
            anyVariable(body(), comesFromBefore) || llvm::any_of(N.Accesses, hinders) ||
            (!Result.Sums[0].type()->isIntegerType() && anyPart(body(), [](const Stmt *S) {
                return isa<CallExpr, IfStmt, SwitchStmt, AbstractConditionalOperator>(S);
            })))
            return 1;
        return static_cast<int>(
            gathers() ? FewLanes
                      : std::min(VectorBits / U.Context.getTypeSize(Result.Sums[0].type()), ManyLanes));
    }

    bool isHeld(const Access &A) const {
        return llvm::any_of(
            Result.Sums, [&](const Accumulator &Sum) { return llvm::is_contained(Sum.Element, A.Source); });
    }

    /// Eight rows take most of the registers.
    Jam shaped(int Width) {
        Result.Columns = Width;
        if (Result.Sums.size() > 1 || !Result.Sums[0].type()->isRealType() || (Width > 1 && gathers()))
            Result.Rows = 4;
        return Result;
    }

    TriangleFacts &Facts;
    const Nest &N;
    const Unit &U;
    const TrianglePlan &Plan;
    const Loop &Outer, &Columns, &Along;
    const Poly Row, Column;
    Jam Result;
};

} // namespace

std::optional<Jam> planJam(TriangleFacts &Facts, const TrianglePlan &Plan, const Loop &Columns) {
    const Nest &N = Facts.N;
    auto hinders = [&](const Stmt *S) {
        return (jumpTarget(N.U, S) && isLoop(jumpTarget(N.U, S))) ||
               llvm::any_of(variablesDeclaredBy(S),
                            [&](const VarDecl *V) { return V->getName() == Columns.Head.Index->getName(); });
    };
    if (anyPart(Columns.For->getBody(), hinders))
        return std::nullopt;
    Kernel Whole;
    Whole.N = &N;
    const std::vector<const Stmt *> Body = statementsOf(Whole, Columns.For->getBody());
    if (!Columns.HasInnerLoop)
        return JamPlanner(Facts, Plan, Columns, Columns).run(Body);
    for (const Stmt *S : Body)
        if (const Loop *Inner = N.loopAt(S))
            if (std::optional<Jam> Found = JamPlanner(Facts, Plan, Columns, *Inner).run(Body))
                return Found;
    return std::nullopt;
}

} // namespace hpf
