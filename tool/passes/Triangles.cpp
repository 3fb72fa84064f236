// Gives all that a row does a position, and proves that it depends on no later position of an earlier row.
// Rows and positions can then be cut into tiles at will, and every element still gets the same operations in
// the same order.
#include "passes/Triangles.h"
#include "analysis/Evaluator.h"
#include "analysis/Rules.h"
#include "passes/Duplicates.h"
#include "passes/Passes.h"
#include "passes/Sweeps.h"
#include "passes/Views.h"

using namespace clang;

namespace hpf {

static bool countsByOne(const Nest &N, const Loop &L) {
    return L.Head.Index && L.direction() != 0 && L.Step == L.direction() && !L.IsLeftEarly &&
           !L.Head.DoesMore && N.U.Context.getIntWidth(L.Head.Index->getType()) >= 32;
}

bool countsEachTrip(const Nest &N, const Loop &L) {
    auto acts = [](const Expr *E) { return anyPart(E, storedBy); };
    for (const Loop *Outer = L.Parent; Outer && L.Head.Index; Outer = Outer->Parent)
        if (Outer->Head.Index && Outer->Head.Index->getName() == L.Head.Index->getName())
            return false;
    return countsByOne(N, L) && isIndexDead(N, L) && !acts(L.Head.First) && !acts(L.Head.Bound) &&
           !mentions(L.Head.First, L.Head.Index);
}

std::string typeOfCopy(const Nest &N, const VarDecl *Variable) {
    const QualType Type = Variable->getType(), Pointee = Type->getPointeeType();
    if ((!Variable->hasLocalStorage() &&
         (!llvm::is_contained(N.Privates, Variable) || N.U.isDeclaredWithin(Variable, N.Mark.Loop))) ||
        Variable->hasAttrs() || !N.U.addressesOf(Variable).empty() ||
        isa_and_nonnull<InitListExpr>(Variable->getInit()))
        return "";
    // A literal would end with the block that sets the pointer.
    if (Type->isPointerType() && Pointee->isArithmeticType() &&
        !anyPart(N.Mark.Loop, llvm::IsaPred<CompoundLiteralExpr>))
        return builtinName(Pointee) + (Pointee.isConstQualified() ? " const *" : " *");
    constexpr uint64_t KeptBits = uint64_t{8} * rt::HPF_KEPT_SIZE;
    return Type->isArithmeticType() && N.U.Context.getTypeSize(Type) <= KeptBits ? builtinName(Type) : "";
}

const Segment &segmentOf(const TrianglePlan &Plan, const Nest &N, const Access &A) {
    const auto Found = llvm::find_if(Plan.Segments, [&](const Segment &Each) {
        return llvm::any_of(Each.Statements, [&](const Stmt *S) { return N.U.isWithin(A.Source, S); });
    });
    return Found == Plan.Segments.end() ? Plan.Segments.front() : *Found;
}

Poly positionOf(const TrianglePlan &Plan, const Nest &N, const Access &A) {
    const Segment &Own = segmentOf(Plan, N, A);
    return Own.Columns ? positionOf(*Own.Columns) : Own.First;
}

bool isBetterByColumns(const Prover &Prove, const TrianglePlan &Plan) {
    std::vector<Guard> Guards;
    auto dividesRows = [](const Access &A) {
        return A.Store && A.Hint.Mapped && (A.Hint.Rank < 2 || A.Hint.Distributed >> (A.Hint.Rank - 1));
    };
    // Threads share the rows anyway, and the passes over an independent loop may fill vectors that a jam does
    // not.
    auto isBetter = [&](const Segment &S) {
        return !S.Columns || ((llvm::none_of(Prove.N.Accesses, dividesRows) ||
                               (!Prove.N.U.Opts.Model.Processes && S.Columns->Mark && !S.Jammed)) &&
                              Prove.isIndependent(*S.Columns, Guards));
    };
    return !Plan.isInTurn() && llvm::all_of(Plan.Segments, isBetter);
}

namespace {

class TrianglePlanner {
public:
    TrianglePlanner(const Prover &Prove, const std::vector<Dependence> &DependenceList, Assumptions &Assumed)
        : N(Prove.N), U(N.U), Outer(N.outermost()), Row(positionOf(Outer)), Facts{Prove, N, DependenceList},
          Assumed(Assumed) {}

    TrianglePlan Plan;

    bool run() {
        if (!looksTriangular() || !hasPlainVariables() || !hasPlainCalls() || storesToInvariant() ||
            !boundsHold() || !findStored() || readsLaterRow())
            return false;
        const bool Overlaps = findPositions();
        if (!Overlaps) {
            Plan.Segments = {{{Outer.For->getBody()}}};
            Plan.Kept = Plan.Locals = {};
            Plan.ReadsFinished = true;
        }
        if (U.Opts.Model.Processes) {
            Plan.Stored = Stored;
            if (Plan.ReadsFinished)
                findResidents(Plan, N, Assumed);
        }
        // Owners that take turns only spare the copy of a matrix.
        if (!Overlaps && (Plan.Residents.empty() || directivesOf(N).size() > 1))
            return false;
        for (Segment &S : Plan.Segments)
            if (S.Columns && (S.Jammed = planJam(Facts, Plan, *S.Columns)))
                keepRootsApart(*S.Columns);
        findPlainUses(Plan, N, Assumed.Guards);
        return true;
    }

private:
    /// Whether an inner loop chooses among the rows that the nest stores to.
    bool looksTriangular() const {
        constexpr size_t MostPairs = 600;
        auto chooses = [&](const Dependence &M) {
            const auto Moving = llvm::find_if(M.Two.Place.Subscripts,
                                              [](const Subscript &S) { return !S.Value.isInvariant(); });
            return Moving != M.Two.Place.Subscripts.end() && Moving->Value.any([&](const Atom *A) {
                return A->Kind == Atom::Index && A->Of != &Outer;
            });
        };
        return countsByOne(N, Outer) && !N.HasLabels && Facts.DependenceList.size() <= MostPairs &&
               llvm::any_of(Facts.DependenceList, chooses) &&
               llvm::none_of(N.Accesses, [](const Access &A) { return A.Source->refersToBitField(); });
    }

    /// No value outlives a row, and a name means one thing wherever its declaration is moved.
    bool hasPlainVariables() const {
        std::set<StringRef> Inner, Others;
        forEachPart(Outer.For, [&](const Stmt *S) {
            if (const auto *Name = dyn_cast<DeclRefExpr>(S))
                (variableAt(S) && U.isDeclaredWithin(variableAt(S), Outer.For->getBody()) ? Inner : Others)
                    .insert(Name->getDecl()->getName());
        });
        return N.Reductions.empty() && N.Carried.empty() && N.Scratches.empty() && N.Leftovers.empty() &&
               N.Mark.New.empty() &&
               llvm::none_of(Inner, [&](StringRef Name) { return Others.count(Name); }) &&
               llvm::all_of(N.Privates, [&](const VarDecl *V) {
                   return V == Outer.Head.Index ||
                          (V->getType()->isScalarType() &&
                           !N.P.Live.isReadAfter(N.Mark.Function, Outer.For, V) &&
                           !N.P.Live.readBeforeWritten(N.Mark.Function, Outer.For, V));
               });
    }

    /// The body is printed as the as-written form is, but cannot copy an array in for a function.
    bool hasPlainCalls() const {
        const Duplicates::Traits Has = Duplicates(N.P, {}).of(Outer.For);
        return Has.CanRepeat && !Has.Collects &&
               (!Has.CallsUnseen ||
                llvm::none_of(N.Accesses, [](const Access &A) { return A.Escapes && A.Hint.Mapped; }));
    }

    /// What the nest stores only through a pointer of its own, or through a call, seems to be invariant.
    bool storesToInvariant() const {
        std::set<const Expr *> Invariants;
        auto note = [&](const Poly &Value) {
            return Value.any([&](const Atom *A) {
                Invariants.insert(A->Source);
                return false;
            });
        };
        for (const Loop &L : N.Loops)
            llvm::for_each(std::array{L.First, L.Bound, L.Step}, note);
        for (const Access &A : N.Accesses) {
            Invariants.insert(A.Place.Base.Value);
            A.Place.anyIndex(note);
        }
        for (const std::vector<Condition> &Known : llvm::make_second_range(N.Branches))
            for (const Condition &Each : Known)
                note(Each.Value);
        Invariants.erase(nullptr);
        return llvm::any_of(Facts.DependenceList, [&](const Dependence &M) {
            return llvm::any_of(Invariants, [&](const Expr *E) {
                return !variableOf(E) && U.isWithin(M.Other->Source, E) && E != M.Other->Place.Base.Value;
            });
        });
    }

    /// An unsigned end that has wrapped around gives a loop other trips than its positions say.
    bool boundsHold() {
        return llvm::all_of(llvm::drop_begin(N.Loops), [&](const Loop &L) {
            if (!L.Head.Index || !L.Head.Bound->getType()->isUnsignedIntegerType())
                return true;
            if (L.Head.Relation == BO_NE)
                return L.direction() > 0 || !L.Bound.isInvariant() ||
                       L.Bound.constant().value_or(INT64_MAX) <= INT32_MAX;
            const Poly &Low = L.direction() > 0 ? L.First : L.Bound;
            if (!Low.isInvariant() || cannotWrap(Low, true))
                return true;
            Assumed.Provided.NotNegative.push_back(Low);
            return !Low.any([&](const Atom *A) { return A->Source && !N.isSafeEarly(A->Source); });
        });
    }

    bool findStored() {
        for (std::vector<const Access *> &Stores :
             accessesByRoot(N, [](const Access &A) { return A.Store; })) {
            std::optional<RowUse> Use = rowUseOf(N, std::move(Stores));
            if (!Use || (U.Opts.Model.Processes && !canTravel(*Use)))
                return false;
            Stored.push_back(std::move(*Use));
        }
        return true;
    }

    /// Of plain memory, whole rows must exist wherever one of their items does.
    static bool canTravel(const RowUse &Use) {
        return llvm::all_of(Use.Of, [&](const Access *A) {
            return A->Hint.Mapped != Use.isNoted() &&
                   (A->Hint.Mapped || (!Use.FlatStride && !A->Place.Tables && A->Place.Element &&
                                       !holdsPointer(A->Place.Element->getType())));
        });
    }

    /// The writer's iteration is `a`, and the other's `b`.
    Instances meeting(const Dependence &M) const { return Instances(N).meet('a', M.One, 'b', M.Two); }
    Instances flow(const Dependence &M) const { return meeting(M).atLeast({'b', Row}, {'a', Row + 1}); }

    bool readsLaterRow() {
        return !llvm::all_of(Facts.DependenceList, [&](const Dependence &M) {
            return Facts.excludes(meeting(M).atLeast({'a', Row}, {'b', Row + 1}));
        });
    }

    bool mayHavePositions(const Loop *L) const {
        auto isLinear = [&](const Poly &End) {
            return slopeOf(End, Outer) && !End.any([&](const Atom *A) {
                return A->Source && anyPart(A->Source, [](const Stmt *S) { return isa<CallExpr>(S); });
            });
        };
        return L && countsEachTrip(N, *L) && isLinear(L->First) && isLinear(L->Bound);
    }

    /// From the statement `Start` on, each loop gets positions that goes on where the one before has ended.
    void cutAt(ArrayRef<const Stmt *> Body, size_t Start) {
        Plan.Segments.clear();
        const Loop &First = *N.loopAt(Body[Start]);
        if (Start > 0)
            Plan.Segments.push_back(
                {Body.take_front(Start).vec(), nullptr, firstPosition(First) - 1, firstPosition(First)});
        Poly Reached = firstPosition(First);
        for (const Stmt *S : Body.drop_front(Start)) {
            const Loop *L = N.loopAt(S);
            if (mayHavePositions(L) && (firstPosition(*L) - Reached).constant() >= 0) {
                Plan.Segments.push_back({{S}, L, firstPosition(*L), endPosition(*L)});
                Reached = endPosition(*L);
            } else if (Plan.Segments.back().Columns) {
                Plan.Segments.push_back({{S}, nullptr, Reached, Reached + 1});
            } else {
                Plan.Segments.back().Statements.push_back(S);
            }
        }
    }

    /// Whether the stores that pass the test are read only at positions from `Earliest` on.
    bool isReadFrom(llvm::function_ref<Poly(const Access &)> Earliest,
                    llvm::function_ref<bool(const Access *)> Test) {
        return llvm::all_of(Facts.DependenceList, [&](const Dependence &M) {
            return !Test(M.Writer) ||
                   Facts.excludes(
                       flow(M).atLeast({'a', Earliest(*M.Writer)}, {'b', positionOf(Plan, N, *M.Other) + 1}));
        });
    }

    bool respectsDependences() {
        auto any = [](const Access *) { return true; };
        auto last = [&](const Access &) { return Plan.Segments.back().End - 1; };
        if (!isReadFrom([&](const Access &A) { return positionOf(Plan, N, A); }, any))
            return false;
        Plan.ReadsFinished = isReadFrom(last, any);
        // What a row has stored is sent position by position, or else once the row is finished.
        return !U.Opts.Model.Processes || llvm::all_of(Stored, [&](RowUse &Use) {
            followPositions(Plan, N, Use);
            return Use.Scale != 0 ||
                   isReadFrom(last, [&](const Access *A) { return llvm::is_contained(Use.Of, A); });
        });
    }

    /// A loop's header is not evaluated at its positions, so it must read nothing that the nest stores.
    bool readsInHeader() const {
        return llvm::any_of(Facts.DependenceList, [&](const Dependence &M) {
            const Loop *Columns = segmentOf(Plan, N, *M.Other).Columns;
            return Columns && !M.Other->In->isWithin(Columns);
        });
    }

    /// Whether no trip of a loop leaves a value in the variable for other code, and no other statement names
    /// it.
    bool staysInTrips(ArrayRef<const Stmt *> Body, const VarDecl *Variable) const {
        return llvm::all_of(Body, [&](const Stmt *S) {
            const Loop *L = N.loopAt(S);
            return !mentions(S, Variable) ||
                   (L && L->Head.Index && !mentions(L->Head.First, Variable) &&
                    (L->Head.Index == Variable ||
                     (!mentions(L->For->getInit(), Variable) && !mentions(L->For->getCond(), Variable) &&
                      !mentions(L->For->getInc(), Variable) &&
                      !N.P.Live.readBeforeWritten(N.Mark.Function, L->For, Variable))));
        });
    }

    bool findKept(ArrayRef<const Stmt *> Body) {
        for (const Stmt *S : Body) {
            const auto *Declaration = dyn_cast<DeclStmt>(S);
            if (Declaration &&
                !llvm::all_of(Declaration->decls(), [](const Decl *D) { return isa<VarDecl>(D); }))
                return false;
            for (const VarDecl *Variable : variablesDeclaredBy(S))
                (staysInTrips(Body, Variable) ? Plan.Locals : Plan.Kept).push_back(Variable);
        }
        llvm::copy_if(N.Privates, std::back_inserter(Plan.Kept),
                      [&](const VarDecl *V) { return V != Outer.Head.Index && !staysInTrips(Body, V); });
        auto isOdd = [&](const VarDecl *V) { return typeOfCopy(N, V).empty(); };
        return llvm::none_of(Plan.Kept, isOdd) && llvm::none_of(Plan.Locals, isOdd);
    }

    size_t depthOf(const Stmt *S) const {
        unsigned Depth = 0;
        for (const Loop &L : N.Loops)
            Depth = U.isWithin(L.Statement, S) ? std::max(Depth, L.Depth) : Depth;
        return Depth;
    }

    /// Tries the loops that do most of the work.
    bool findPositions() {
        Kernel Whole;
        Whole.N = &N;
        const std::vector<const Stmt *> Body = statementsOf(Whole, Outer.For->getBody());
        if (anyPart(Outer.For, [&](const Stmt *S) { return jumpTarget(U, S) == Outer.For; }) ||
            !findKept(Body))
            return false;
        for (auto [Start, S] : llvm::enumerate(Body)) {
            if (depthOf(S) < depthOf(Outer.For) || !mayHavePositions(N.loopAt(S)))
                continue;
            cutAt(Body, Start);
            if (!readsInHeader() && respectsDependences())
                return true;
        }
        for (RowUse &Use : Stored)
            Use.Scale = 0;
        return false;
    }

    /// A jammed loop holds elements in variables, so no second name may lead to them.
    void keepRootsApart(const Loop &Columns) {
        auto isUsed = [&](const Access *Like) {
            return llvm::any_of(N.Accesses, [&](const Access &A) {
                return A.In->isWithin(&Columns) && haveOneRoot(A, *Like);
            });
        };
        for (Guard &G : Assumed.Guards)
            G.MayBeEqual &= !isUsed(G.One) || !isUsed(G.Other);
    }

    const Nest &N;
    const Unit &U;
    const Loop &Outer;
    const Poly Row;
    TriangleFacts Facts;
    Assumptions &Assumed;
    std::vector<RowUse> Stored;
};

/// The mapped access that the run tests: a store, if there is one.
const Access *homeFor(const Nest &N) {
    const Access *Home = nullptr;
    for (const Access &A : N.Accesses)
        if (A.Hint.Mapped && isAvailableEarly(N, A, A.Place.Base) && (!Home || (A.Store && !Home->Store)))
            Home = &A;
    return Home;
}

} // namespace

std::optional<Version> planTriangle(const Prover &Prove, const std::vector<Dependence> &DependenceList,
                                    Assumptions Assumed) {
    const Nest &N = Prove.N;
    TrianglePlanner Planner(Prove, DependenceList, Assumed);
    Assumed.Provided.Home = homeFor(N);
    if (!Assumed.Provided.Home || !Planner.run())
        return std::nullopt;
    Kernel Plan;
    Plan.N = &N;
    Level &Only = Plan.Levels.emplace_back();
    Only.L = &N.outermost();
    Only.IsIndexLive = !isIndexDead(N, N.outermost());
    Plan.Triangle = std::make_shared<TrianglePlan>(std::move(Planner.Plan));
    return provisional({std::move(Plan)}, std::move(Assumed));
}

} // namespace hpf
