// Chooses the independent loops whose iterations go side by side, and the loops inside them that they share.
#include "analysis/Evaluator.h"
#include "passes/Lanes.h"
#include "passes/Order.h"
#include "source/Lines.h"

using namespace clang;

namespace hpf {

namespace {

bool leavesIteration(const Stmt *S) {
    return isa<ContinueStmt>(S) || (!isLoop(S) && llvm::any_of(evaluatedChildren(S), leavesIteration));
}

bool moves(const Access &A, const Loop &L) {
    return !A.Place.Base || A.Place.Subscripts.empty() ||
           A.Place.anyIndex([&](const Poly &Value) { return Value.dependsOn(&L); });
}

/// Whether a vector instruction does the same.
bool isCheap(const CallExpr *Call) {
    return isSquareRoot(Call) || calleeName(Call).starts_with("hpf_random_") ||
           llvm::is_contained({"fabs", "fabsf"}, libraryName(Call->getDirectCallee()));
}

class OuterVectorizer {
public:
    /// Unrolled lanes gain the least, so they are tried only with `Unrolls`, and then alone.
    OuterVectorizer(const Prover &Prove, Kernel &Plan, const Node &Around, bool Unrolls)
        : Prove(Prove), N(Prove.N), U(N.U), Plan(Plan), Body(statementIn(Around)), Outer(*Around.Of),
          Text(*N.loopAt(Around.Source)), Unrolls(Unrolls), Guards(Plan.Guards) {}

    std::optional<Lanes> run() {
        // A compound literal would end with the block of one statement.
        if (definesMacros() || anyPart(Text.For, [](const Stmt *S) { return isa<CompoundLiteralExpr>(S); }) ||
            !findVariables() || !share(Body) ||
            (Plan.levelOf(&Outer) < 0 && !(hasPlainHeader() && Prove.isIndependent(Outer, Guards))))
            return std::nullopt;
        countLanes();

        Plan.Guards = Guards;
        return Result;
    }

private:
    /// Statements are printed out of their order.
    bool definesMacros() const {
        return holdsLine(U.Log, U.Log.range(Text.For->getSourceRange()), {"define", "undef", "include"});
    }

    bool hasPlainHeader() const {
        return Outer.Head.FitsOpenMP && !Outer.Head.DoesMore && Outer.Step == 1 && Outer.direction() > 0 &&
               !mentions(Outer.Head.First, Outer.Head.Index);
    }

    bool addVariable(const Decl *D) {
        const auto *Variable = dyn_cast<VarDecl>(D);
        if (!Variable || (!Variable->hasLocalStorage() && U.isDeclaredWithin(Variable, Text.For)) ||
            !Variable->getType()->isScalarType() || Variable->getType()->isVariablyModifiedType() ||
            Variable->getType().isVolatileQualified() || Variable->getType()->isEnumeralType() ||
            Variable->hasAttrs() || StringRef(Variable->getType().getAsString()).contains('(') ||
            !U.addressesOf(Variable).empty())
            return false;
        auto Same = llvm::find_if(Result.Variables,
                                  [&](const VarDecl *V) { return V->getName() == Variable->getName(); });
        if (Same != Result.Variables.end())
            return *Same == Variable;
        Result.Variables.push_back(Variable);
        // Lanes declare their variables inside the loops that they share, where they would hide an index.
        return llvm::none_of(N.Loops, [&](const Loop &L) {
            return L.Head.Index && (L.isWithin(&Text) || &L == &Outer) &&
                   L.Head.Index->getName() == Variable->getName();
        });
    }

    bool setsIndex(const ScalarStore &S) const {
        return llvm::any_of(N.Loops, [&](const Loop &L) {
            return L.Head.Index == S.Variable &&
                   (U.isWithin(S.Store, L.For->getInit()) || U.isWithin(S.Store, L.For->getInc()));
        });
    }

    /// Whether all iterations make the store, or none.
    bool isMadeAlike(const ScalarStore &Store) const {
        auto varies = [&](const Poly &End) { return End.hasOpaque() || End.dependsOn(&Outer); };
        for (const Stmt *S = Store.Store; S != Text.For; S = U.parentOf(S)) {
            const Stmt *Around = U.parentOf(S);
            const Loop *L = isa<ForStmt>(Around) ? N.loopAt(Around) : nullptr;
            if (!L && !isa<CompoundStmt, ParenExpr, CastExpr>(Around) &&
                !asBinary(Around, BO_Assign, BO_Comma))
                return false;
            if (L && L != &Text && S != L->For->getInit() &&
                (L->IsLeftEarly || leavesIteration(L->For->getBody()) || varies(L->First) ||
                 varies(L->Bound) || varies(L->Step)))
                return false;
        }
        return true;
    }

    /// Returns false if the last iteration might not give the variable the value that later code reads.
    bool leaveLastValue(const ScalarStore &S) {
        const bool IsLive = Plan.levelOf(&Outer) < 0
                                ? N.P.Live.isReadAfter(N.Mark.Function, Text.For, S.Variable)
                                : llvm::is_contained(Plan.LastValues, S.Variable);
        Result.SparesLast |= IsLive;
        return !IsLive || isMadeAlike(S) || llvm::any_of(N.ScalarStores, [&](const ScalarStore &Other) {
            return Other.Variable == S.Variable && Other.In == &Text && Plan.includes(Other.Store) &&
                   isMadeAlike(Other);
        });
    }

    /// Only a proof shows that the lanes keep to their own elements of a private array.
    bool sharesPrivate(const Access &A) const {
        return A.Place.IsPrivate && (A.Store || A.Escapes) && A.In->isWithin(&Text) &&
               (A.Escapes || Outer.Mark || Plan.levelOf(&Outer) >= 0 || !A.Place.Object ||
                U.isDeclaredWithin(A.Place.Object, Text.For));
    }

    /// Whether its index may carry a value to a later statement of the iteration.
    bool leavesIndex(const Loop &L) const {
        auto isInIteration = [&](const Stmt *S) { return U.isWithin(S, Text.For); };
        return !L.Head.Index || L.Head.DoesMore ||
               (!isIndexDead(N, L) &&
                (!U.addressesOf(L.Head.Index).empty() ||
                 N.P.Live.useAfter(N.Mark.Function, L.For, L.Head.Index, isInIteration)));
    }

    bool findVariables() {
        for (const ScalarStore &S : N.ScalarStores) {
            if (!U.isWithin(S.Store, Text.For->getBody()) || !Plan.includes(S.Store) ||
                U.isDeclaredWithin(S.Variable, Text.For) || N.isReduced(S.Variable))
                continue;
            if ((!setsIndex(S) && !addVariable(S.Variable)) || !leaveLastValue(S) ||
                N.P.Live.readBeforeWritten(N.Mark.Function, Text.For, S.Variable))
                return false;
        }
        // A function would not see a lane's copy of a global variable.
        auto isNamed = [&](const VarDecl *V) {
            return V == Outer.Head.Index || llvm::is_contained(Result.Variables, V) ||
                   llvm::any_of(N.Loops,
                                [&](const Loop &L) { return L.isWithin(&Text) && L.Head.Index == V; });
        };
        return llvm::none_of(
                   N.Loops,
                   [&](const Loop &L) { return &L != &Text && L.isWithin(&Text) && leavesIndex(L); }) &&
               llvm::none_of(N.Accesses, [&](const Access &A) { return sharesPrivate(A); }) &&
               llvm::none_of(N.Calls,
                             [&](const CallUse &Use) { return llvm::any_of(Use.Does.Statics, isNamed); });
    }

    /// Adds the loops among a body's statements that the lanes gain from sharing, and returns whether there
    /// are any.
    bool share(const Node &Statement) {
        const std::vector<const Stmt *> All = statementsOf(Plan, Statement.Source);
        for (const Stmt *S : All)
            if (leavesIteration(S) ||
                (isa<DeclStmt>(S) &&
                 !llvm::all_of(cast<DeclStmt>(S)->decls(), [&](const Decl *D) { return addVariable(D); })))
                return false;
        bool Gains = false;
        for (const Node &Inner : Statement.Children) {
            const Loop *L = llvm::is_contained(All, Inner.Replaces) ? N.loopAt(Inner.Replaces) : nullptr;
            if (!L)
                continue;
            const Lanes Before = Result;
            const std::vector<Guard> Earlier = Guards;
            SharedLoop New{SharedLoop::Around, &Inner};
            const bool IsShared =
                compareRanges(*L, New) && (Inner.Kind != Node::For ? addJammed(New)
                                           : L->HasInnerLoop       ? !New.isRagged() && share(Inner.body())
                                                                   : addInnermost(New));
            if (IsShared) {
                Result.Loops.emplace(L->For, std::move(New));
                Gains = true;
            } else {
                Result = Before;
                Guards = Earlier;
            }
        }
        return Gains;
    }

    bool namesLane(const Stmt *S) const {
        return mentions(S, Outer.Head.Index) ||
               llvm::any_of(Result.Variables, [&](const VarDecl *V) { return mentions(S, V); });
    }

    /// Whether the loop has the same range in all lanes, or one whose ends move by 1 with their index.
    bool compareRanges(const Loop &L, SharedLoop &To) const {
        if (!L.Head.Index || !L.Head.FitsOpenMP || L.IsLeftEarly || !L.Step.constant() ||
            U.spells(L.Head.First, L.Head.Index) || L.Head.First->HasSideEffects(U.Context) ||
            L.Head.Index->getName() == Outer.Head.Index->getName())
            return false;
        To.FirstMoves = L.First.dependsOn(&Outer) || namesLane(L.Head.First);
        To.BoundMoves = L.Bound.dependsOn(&Outer) || namesLane(L.Head.Bound);
        const bool IsSigned =
            L.Head.Index->getType()->isSignedIntegerType() && L.Head.Bound->getType()->isSignedIntegerType();
        auto isEven = [&](const Poly &End) {
            const Poly Slope = End.coefficient(Outer.Index.loneAtom()).value_or(2);
            return !End.hasOpaque() && (Slope == 0 || Slope == 1 || Slope == -1) &&
                   !(End - Slope * Outer.Index).dependsOn(&Outer) && (IsSigned || cannotWrap(End, true));
        };
        return !To.isRagged() ||
               (L.Step == L.direction() && isEven(L.First) && isEven(L.Bound) && isIndexDead(N, L));
    }

    bool addJammed(SharedLoop &New) const {
        const Node *Vector = New.Tree->find([](const Node &Each) { return Each.Simd.has_value(); });
        New.Kind = SharedLoop::Jammed;
        if (Unrolls || !Vector || !Vector->Of || New.isRagged())
            return false;
        const Loop &Inner = *Vector->Of;
        return compareRanges(Inner, New) && (!New.isRagged() || Inner.Step == 1) &&
               llvm::any_of(N.Accesses, [&](const Access &A) {
                   return A.In == &Inner && moves(A, Inner) && !differs(A);
               });
    }

    /// From lane to lane. After an interchange, what the statements compute may depend on either index.
    bool differs(const Access &A) const {
        auto isOwn = [&](const Atom *Part) {
            return Part->Kind == Atom::Opaque && Part->Of != &Outer && Text.isWithin(Part->Of) &&
                   Part->Of->isWithin(&Outer);
        };
        return moves(A, Outer) || A.Place.anyIndex([&](const Poly &Value) { return Value.any(isOwn); });
    }

    bool isConsecutive(const Access &A) const {
        if (!A.Place.Base || A.Place.Subscripts.empty() || !A.Place.Path.empty())
            return false;
        ArrayRef<Subscript> Values = A.Place.Subscripts;
        return !(Values.back().Value - Outer.Index).dependsOn(&Outer) &&
               llvm::none_of(Values.drop_back(),
                             [&](const Subscript &S) { return S.Value.dependsOn(&Outer); });
    }

    bool isDirect(const Access &A) const {
        return !A.Source->getType().isVolatileQualified() &&
               (!U.Opts.Model.Processes || A.Place.IsPrivate ||
                (A.Hint.Mapped ? !llvm::is_contained(Plan.Irregular, &A)
                               : !A.Store || Plan.BulkStores.count(A.Store)));
    }

    std::vector<const Access *> among(const std::vector<Access> &All, const Loop &L) const {
        std::vector<const Access *> Inside;
        for (const Access &A : All)
            if (U.isWithin(A.Source, L.For->getBody()))
                Inside.push_back(&A);
        return Inside;
    }

    static bool isOnePlace(const Access &A, const Access &B) {
        return aliasing(A, B) == Aliasing::Same && isSamePlace(A.Place, B.Place) && !B.Escapes;
    }

    /// All uses of the element, if each trip reads it, and a variable can stand for it.
    static std::optional<HeldElement> usesOf(const Access &A, ArrayRef<const Access *> All) {
        HeldElement Element;
        bool IsStored = false;
        for (const Access *Use : All) {
            if (!isOnePlace(A, *Use))
                continue;
            Element.Uses.push_back(Use->Source);
            IsStored |= Use->Store != nullptr;
            Element.Loaded = Use->Reads && !Use->IsConditional ? Use->Source : Element.Loaded;
            Element.Stored = Use->Store && !Use->IsConditional ? Use->Source : Element.Stored;
        }
        const bool Fits = A.Source->getType()->isBuiltinType() && !A.Source->refersToBitField() && !A.Escapes;
        return Fits && Element.Loaded && IsStored == (Element.Stored != nullptr) ? std::optional(Element)
                                                                                 : std::nullopt;
    }

    /// Whether no other access of the loop may meet the element. Only a mapped array can be told from others
    /// in the run.
    bool isLeftAlone(const Access &A, bool IsStored, const SharedLoop &In, ArrayRef<const Access *> All) {
        const Loop &L = *In.Tree->Of;
        // The element is held in all trips, whatever tests stand around this use of it.
        Access Held = A;
        Held.IsConditional = false;
        return llvm::all_of(All, [&](const Access *Other) {
            if (isOnePlace(A, *Other) || !(IsStored || Other->Store) || aliasing(A, *Other) == Aliasing::None)
                return true;
            // What all lanes read, no independent iteration stores.
            if (!Other->Store && !differs(*Other) && !Other->IsConditional && !In.isRagged() &&
                !Other->Place.anyIndex(std::mem_fn(&Poly::hasOpaque)))
                return true;
            return (aliasing(A, *Other) == Aliasing::Same || A.Hint.Mapped || Other->Hint.Mapped) &&
                   Prove.areApart(A, *Other, Guards,
                                  [&] { return Prove.Test.mayOverlap(Held, *Other, L.Parent); });
        });
    }

    bool hold(const Access &A, SharedLoop &In, ArrayRef<const Access *> All) {
        auto holds = [&](const HeldElement &Each) { return llvm::is_contained(Each.Uses, A.Source); };
        if (llvm::any_of(In.Held, holds))
            return true;
        const Loop &L = *In.Tree->Of;
        const std::optional<HeldElement> Element = moves(A, L) ? std::nullopt : usesOf(A, All);
        // An executor spells its lookups itself.
        if (!Element || (Element->Stored && Plan.Inspected) || !isFixedIn(U, Element->Loaded, L.For) ||
            (Element->Stored && !isFixedIn(U, Element->Stored, L.For)))
            return false;
        // Lanes load neighbors as fast from their array.
        const bool Stores = llvm::any_of(All, [](const Access *Other) { return Other->Store; });
        const std::vector<Guard> Earlier = Guards;
        if ((!Element->Stored && (Unrolls || (Stores && isConsecutive(A)))) ||
            llvm::any_of(N.Calls,
                         [&](const CallUse &Use) { return Use.In == &L && Prove.mayRead(Use, A); }) ||
            !isLeftAlone(A, Element->Stored, In, All)) {
            Guards = Earlier;
            return false;
        }
        In.Held.push_back(*Element);
        return true;
    }

    bool addInnermost(SharedLoop &New) {
        const Loop &L = *New.Tree->Of;
        auto hinders = [](const Stmt *S) {
            return !isa<Expr, DeclStmt, CompoundStmt, NullStmt, IfStmt>(S) || isa<StmtExpr, AtomicExpr>(S);
        };
        const std::vector<const Access *> All = among(N.Accesses, L);
        if (isShort(L) || anyPart(L.For->getBody(), hinders))
            return false;
        std::vector<const Access *> Walking; // In each lane on its own.
        for (const Access *A : All) {
            if (!isDirect(*A) || (A->Store && !differs(*A)))
                return false;
            const bool IsRow = A->Source->getType()->isPointerType() && !A->Store && !moves(*A, L);
            if (differs(*A) && !IsRow && !hold(*A, New, All))
                Walking.push_back(A);
        }
        return Unrolls ? addUnrolled(New, All) : addVector(New, All, Walking);
    }

    bool addVector(SharedLoop &New, ArrayRef<const Access *> All, ArrayRef<const Access *> Walking) const {
        const Loop &L = *New.Tree->Of;
        Clauses Own;
        bool Vectorizes = llvm::all_of(Walking, [&](const Access *A) { return isConsecutive(*A); }) &&
                          !anyPart(L.For->getBody(), [](const Stmt *S) {
                              return isa<CallExpr>(S) && !isCheap(cast<CallExpr>(S));
                          });
        for (const Reduction &R : N.Reductions) {
            if (llvm::none_of(R.Uses, [&](const Expr *Use) { return U.isWithin(Use, L.For); }))
                continue;
            if (R.Storage != Reduction::Scalar)
                return false;
            Vectorizes &= !R.isLogical() && R.Picks.Foreign.isNull() && R.hasPlainType();
            Own.Reductions.push_back(R);
        }
        New.Simd = Vectorizes ? std::optional(Own) : std::nullopt;
        // A walk down the columns is so slow that lanes gain without vectors too.
        const bool TurnsColumns = llvm::any_of(Walking, [&](const Access *A) { return jumps(*A, L); }) &&
                                  llvm::all_of(Walking, [&](const Access *A) {
                                      return !A->Place.Subscripts.empty() && !jumps(*A, Outer);
                                  });
        const bool IsPlain = Vectorizes && Own.Reductions.empty() && !New.Tree->Simd && !New.isRagged() &&
                             llvm::none_of(All, [](const Access *A) { return A->IsConditional; }) &&
                             !anyPart(L.For->getBody(), [](const Stmt *S) { return isa<IfStmt>(S); });
        const bool StoresRow =
            llvm::any_of(All, [&](const Access *A) { return A->Store && isConsecutive(*A); });
        New.Kind = Walking.empty() && !StoresRow ? SharedLoop::Vector : SharedLoop::Wide;
        const int Number = Plan.levelOf(&Outer);
        const bool AreNeighbors =
            (Outer.Step == 1 || Outer.Step == -1) && (Number < 0 || Plan.Levels[Number].IsDense);
        return IsPlain || (TurnsColumns && (!New.isRagged() || AreNeighbors));
    }

    /// Whether each trip waits for a floating-point result of the one before.
    bool isRecurrence(const Loop &L, ArrayRef<const Access *> All) const {
        auto isCarried = [&](const VarDecl *V) {
            return V->getType()->isFloatingType() && changes(L.For->getBody(), V) &&
                   N.P.Live.readBeforeWritten(N.Mark.Function, L.For, V);
        };
        auto feedsLater = [&](const Access *Writer) {
            return Writer->Store && Writer->Source->getType()->isFloatingType() &&
                   llvm::any_of(All, [&](const Access *Read) {
                       return Read->Reads && aliasing(*Writer, *Read) == Aliasing::Same &&
                              (moves(*Writer, L)
                                   ? llvm::all_of(llvm::zip(Writer->Place.Subscripts, Read->Place.Subscripts),
                                                  [](const auto &Both) {
                                                      return (std::get<0>(Both).Value -
                                                              std::get<1>(Both).Value)
                                                          .constant()
                                                          .has_value();
                                                  }) &&
                                         Prove.Test.mayConflict(*Writer, *Read, L, true)
                                   : isSamePlace(Writer->Place, Read->Place));
                   });
        };
        return llvm::any_of(Result.Variables, isCarried) || llvm::any_of(All, feedsLater);
    }

    bool addUnrolled(SharedLoop &New, ArrayRef<const Access *> All) const {
        // A longer body has enough to do while it waits, and would need more registers than there are.
        constexpr ptrdiff_t MostAccesses = 12;
        const Loop &L = *New.Tree->Of;
        New.Kind = SharedLoop::Unrolled;
        auto isIrregular = [](const Access *A) {
            return A->Place.Subscripts.empty() || A->Place.anyIndex(std::mem_fn(&Poly::hasOpaque));
        };
        auto isElement = [](const Access *A) { return A->Source->getType()->isFloatingType(); };
        if (New.Tree->Simd || Plan.Inspected || llvm::count_if(All, isElement) > MostAccesses ||
            llvm::any_of(All, isIrregular) ||
            anyPart(L.For->getBody(),
                    [](const Stmt *S) {
                        return isa<IfStmt>(S) || (isa<CallExpr>(S) && !isCheap(cast<CallExpr>(S)));
                    }) ||
            !isRecurrence(L, All))
            return false;
        const std::vector<const Access *> Updates = among(N.Updates, L);
        for (const Access *A : New.isRagged() ? ArrayRef<const Access *>() : ArrayRef(Updates)) {
            const std::optional<HeldElement> Cell = usesOf(*A, Updates);
            auto isOwn = [&](const VarDecl *V) { return U.isDeclaredWithin(V, L.For->getBody()); };
            auto mayMeet = [&](const Access *Other) {
                return Other->Place.Base == A->Place.Base && !isOnePlace(*A, *Other);
            };
            if (Cell && Cell->Uses[0] == A->Source && !differs(*A) && !isIrregular(A) &&
                llvm::none_of(Updates, mayMeet) && llvm::none_of(Cell->Uses, [&](const Expr *Use) {
                    return namesLane(Use) || anyVariable(Use, isOwn);
                }))
                New.Cells.push_back(*Cell);
        }
        return true;
    }

    /// Wide lanes are fewer if their arrays would crowd the first cache.
    void countLanes() {
        auto has = [&](SharedLoop::KindType Kind) {
            return llvm::any_of(Result.Loops, [&](const auto &Each) { return Each.second.Kind == Kind; });
        };
        size_t Held = 0;
        for (const auto &[For, Shared] : Result.Loops)
            Held = std::max(Held, Shared.Held.size());
        const size_t Arrays = Held + Result.Variables.size();
        Result.Count = Unrolls || has(SharedLoop::Jammed) ? UnrolledLanes
                       : !has(SharedLoop::Wide)           ? VectorLanes
                       : Arrays <= 2                      ? WidestLanes
                       : Arrays <= 4                      ? WidestLanes / 2
                                                          : WideLanes;
    }

    const Prover &Prove;
    const Nest &N;
    const Unit &U;
    Kernel &Plan;
    const Node &Body;
    const Loop &Outer;
    const Loop &Text; ///< The loop around whose statements the header of `Outer` has come to stand.
    const bool Unrolls;
    std::vector<Guard> Guards;
    Lanes Result;
};

/// A loop that is no level, but has a header of our making, is the rest of a jammed one.
bool isFree(const Kernel &Plan, const Node &Around) {
    const Loop *Text = Plan.N->loopAt(Around.Source);
    if (!Around.Of->Head.Index || !Text->HasInnerLoop || Text->IsLeftEarly)
        return false;
    return Plan.levelOf(Text) < 0 ? !Around.Over
                                  : Text == Plan.Levels.back().L && Around.Over && Around.Over->Step.is("1");
}

} // namespace

void vectorizeOuter(const Prover &Prove, Kernel &Plan) {
    const Nest &N = Prove.N;
    auto isOrdered = [&](const Reduction &R) {
        return (R.Storage != Reduction::Scalar && R.mindsOrder()) || tracksOrder(N, R) ||
               isReproducibleSum(N.U, R);
    };
    if (!N.U.Opts.Transform || Plan.RunsAsWritten || Plan.Sweep ||
        (Plan.Flags & ~(rt::HPF_USES_VIEWS | rt::HPF_INSPECTED)) || readsSlots(Plan) || N.isForall() ||
        N.HasLabels || !N.Carried.empty() || llvm::any_of(N.Reductions, isOrdered) ||
        llvm::any_of(N.Calls, [](const CallUse &Use) { return !Use.Does.isPure() || Use.Does.MayStop; }))
        return;
    std::vector<const Loop *> Done;
    for (const bool Unrolls : {false, true})
        Plan.Body.rewrite([&](Node &Around) {
            if (Around.Kind != Node::For || !Around.Of || !isFree(Plan, Around))
                return;
            const Loop *Text = N.loopAt(Around.Source);
            if (llvm::any_of(
                    Done, [&](const Loop *Other) { return Other->isWithin(Text) || Text->isWithin(Other); }))
                return;
            const std::optional<Lanes> Group = OuterVectorizer(Prove, Plan, Around, Unrolls).run();
            if (!Group)
                return;
            Done.push_back(Text);
            if (!Unrolls)
                noteVectorRoots(Plan, Text->For);
            Plan.Transformed.emplace_back(Around.Of,
                                          std::string("takes ") + (Group->isWide() ? "up to " : "") +
                                              std::to_string(Group->Count) +
                                              " iterations side by side through the loop inside it");
            Around.become(spread(Plan, Around, *Group));
        });
}

} // namespace hpf
