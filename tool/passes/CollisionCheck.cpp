// Cuts a probe out of the body, which notes the addresses of the accesses that are in doubt.
//
// A probe reads the values from before the loop. That is exact if it finds no collision, by induction over
// the iterations, provided that its own loads are tested too, and that no iteration stores what it then
// loads.
#include "passes/Duplicates.h"
#include "passes/Planner.h"
#include "passes/Views.h"

using namespace clang;

namespace hpf {
namespace {

constexpr const char *TrustIt = "if no two iterations ever meet there, compile with -fhpf-trust";

class ProbePlanner {
public:
    /// With `Assumed`, it takes different roots for different arrays where the run can confirm that.
    ProbePlanner(const Prover &Prove, const Doubts &Pairs, std::vector<Separation> *Assumed)
        : Prove(Prove), N(Prove.N), U(N.U), Pairs(Pairs), Assumed(Assumed) {
        Result.Plan.N = &N;
        Result.Plan.Levels.push_back({&N.outermost(), true, std::nullopt, false});
    }

    /// Conditions tend to change more often than indices, so the first probe does without those that it can.
    Trial run(const std::vector<Doubt> &All) {
        llvm::copy_if(All, std::back_inserter(Doubted),
                      [&](const Doubt &D) { return relation(*D.Writer, *D.Other) != Aliasing::None; });
        Trial Made;
        if (Doubted.empty())
            return Made;
        if (llvm::none_of(Doubted, [](const Doubt &D) { return D.RestsOnMask; }))
            Unmasked = masksFromMemory();
        for (size_t Count = 0; !Unmasked.empty() && Unmasked.size() != Count;) {
            Count = Unmasked.size();
            if (!cut()) {
                Made.Probes.push_back(Result);
                break;
            }
        }
        Unmasked.clear();
        const char *Problem = cut();
        if (!Problem)
            Made.Probes.push_back(Result);
        Made.Failure = describeFailure(Problem);
        return Made;
    }

private:
    Aliasing relation(const Access &A, const Access &B) {
        const Aliasing Relation = Pairs.relation(A, B);
        if (Relation != Aliasing::IfNotApart || !Assumed || !isAvailableEarly(N, A, A.Place.Base) ||
            !isAvailableEarly(N, B, B.Place.Base))
            return Relation;
        if (llvm::none_of(*Assumed, [&](const Separation &S) {
                return haveOneRoot(*S.Roots.One, A) && haveOneRoot(*S.Roots.Other, B);
            }))
            Assumed->push_back({{&A, &B, false}, startsObject(N, A.Place) && startsObject(N, B.Place)});
        return Aliasing::None;
    }

    Suspect &add(const Access &A) {
        auto Known = llvm::find_if(Result.Suspects, [&](const Suspect &T) { return T.Of == &A; });
        return Known != Result.Suspects.end() ? *Known
                                              : Result.Suspects.emplace_back(Suspect{&A, breadthOf(N, A)});
    }

    /// Returns why its bytes cannot be told, or null.
    const char *addAddress(Slice &Code, const Suspect &T) const {
        const Expr *Source = T.Of->Source;
        Code.reach(Source);
        for (const Stmt *Part :
             T.Of->Escapes ? SmallVector<const Stmt *, 4>{Source} : evaluatedChildren(Source))
            Code.evaluate(Part);
        for (const Expr *Factor : T.Size.Factors)
            Code.evaluate(Factor);
        if (T.Size.Kind == Breadth::Unknown ||
            llvm::any_of(T.Size.Factors, [&](const Expr *E) { return anyPart(E, storedBy); }))
            return "it is not known how far the called function reaches";
        return Source->refersToVectorElement() ? "it is part of a vector" : nullptr;
    }

    /// Adds the suspects that show whether the slice's loads are left alone. Returns why they are not, or
    /// null.
    const char *protect(const Slice &Code) {
        for (const Access *Writer : Pairs.Shared) {
            if (!Pairs.stores(*Writer))
                continue;
            for (const Access *Load : Code.Loads) {
                const Aliasing Relation = relation(*Writer, *Load);
                if (Relation == Aliasing::None)
                    continue;
                if (Relation == Aliasing::Same && Pairs.mayFeed(*Writer, *Load))
                    return "it depends on what the loop stores";
                if (Relation == Aliasing::Same && !Pairs.mayConflict(*Writer, *Load, N.outermost()))
                    continue;
                add(*Writer);
                add(*Load).IsInput |= Relation != Aliasing::Same && mayPrecede(*Writer, *Load);
            }
            for (const CallExpr *Call : Code.Readers)
                if (mayRead(Call, *Writer))
                    return "it depends on a function that may read what the loop stores";
        }
        return nullptr;
    }

    static bool mayPrecede(const Access &Writer, const Access &Load) {
        const Loop *Common = Writer.In->commonWith(Load.In);
        return &Writer < &Load || Common->Parent;
    }

    bool mayRead(const CallExpr *Call, const Access &Writer) {
        auto readsUnseen = [&](const CallUse &Use) { return Use.Call == Call && Prove.mayRead(Use, Writer); };
        return llvm::any_of(N.Calls, readsUnseen) || llvm::any_of(Pairs.Shared, [&](const Access *A) {
                   return A->Escapes && U.parentOf(A->Source) == Call &&
                          relation(Writer, *A) != Aliasing::None;
               });
    }

    /// Returns why the suspects' addresses cannot be computed beforehand, or null. Takes the conditions that
    /// it cannot do without from `Unmasked`.
    const char *cut() {
        const Header &Head = N.outermost().Head;
        if (N.HasLabels || anyPart(Head.First, [&](const Stmt *S) {
                return storedBy(S) || (isa<CallExpr>(S) && !N.P.Calls.of(cast<CallExpr>(S)).changesNothing());
            }))
            return "the loop has labels, or its start has side effects";
        Result.Suspects.clear();
        for (const Doubt &D : Doubted)
            add(*D.Writer), add(*D.Other);
        Slice Code(Result.Plan, true);
        Code.Parts.Unmasked = Unmasked;
        for (size_t Done = 0; Done < Result.Suspects.size();) {
            for (; Done < Result.Suspects.size(); ++Done)
                if (const char *Problem = addAddress(Code, Result.Suspects[Done]))
                    return Problem;
            if (const char *Problem = Code.Problem ? Code.Problem : protect(Code))
                return Problem;
        }
        for (const Stmt *If : Code.Parts.Unmasked)
            if (needsMask(Code, cast<IfStmt>(If)))
                Unmasked.erase(If);
        return Unmasked == Code.Parts.Unmasked ? finish(Code) : "it depends on a condition";
    }

    /// The `if` statements around the accesses in doubt whose conditions depend on more than variables.
    std::set<const Stmt *> masksFromMemory() const {
        std::set<const Stmt *> Masks;
        forEachPart(N.Mark.Loop, [&](const Stmt *S) {
            const auto *If = dyn_cast<IfStmt>(S);
            auto isMasked = [&](const Access *A) {
                return U.isWithin(A->Source, If) && !U.isWithin(A->Source, If->getCond());
            };
            if (If &&
                llvm::any_of(Doubted,
                             [&](const Doubt &D) { return isMasked(D.Writer) || isMasked(D.Other); }) &&
                (isIndirect(N, If->getCond()) || anyPart(If->getCond(), llvm::IsaPred<CallExpr>)))
                Masks.insert(If);
        });
        return Masks;
    }

    /// Whether the slice does something in a branch that might fail, or mislead it, if the branch is not
    /// taken.
    bool needsMask(const Slice &Code, const IfStmt *If) const {
        auto isMadeAnyway = [&](const Expr *Lvalue) {
            return llvm::any_of(N.Accesses, [&](const Access &A) {
                return !A.IsConditional && !A.Escapes && !U.isWithin(A.Source, If->getThen()) &&
                       sameExpression(A.Source, Lvalue) && accessAt(N, Lvalue) &&
                       isSamePlace(A.Place, accessAt(N, Lvalue)->Place);
            });
        };
        auto isRisky = [&](const Stmt *S) {
            if (const BinaryOperator *Binary = asBinary(S, BO_Div, BO_Rem))
                return constantOf(Binary->getRHS(), U.Context).value_or(0) <= 0;
            if (loadedBy(S))
                return !isa<DeclRefExpr>(loadedBy(S)) && !isMadeAnyway(loadedBy(S));
            if (storedBy(S))
                return !objectOf(storedBy(S)) || !U.isDeclaredWithin(objectOf(storedBy(S)), If);
            return isa<CallExpr, BreakStmt, ContinueStmt>(S);
        };
        return llvm::any_of(Code.Parts.Evaluated, [&](const Stmt *S) {
            return U.isWithin(S, If) && (U.isWithin(S, If->getCond()) || anyPart(S, isRisky));
        });
    }

    /// Whether the expression is the index plus terms without it.
    static bool followsIndex(const Expr *E, const VarDecl *Index) {
        const BinaryOperator *Sum = asBinary(E->IgnoreParenImpCasts(), BO_Add, BO_Sub);
        if (!Sum)
            return variableOf(E->IgnoreParenImpCasts()) == Index;
        return mentions(Sum->getLHS(), Index)
                   ? followsIndex(Sum->getLHS(), Index) && !mentions(Sum->getRHS(), Index)
                   : Sum->getOpcode() == BO_Add && followsIndex(Sum->getRHS(), Index);
    }

    /// The suspect whose subscript this is, if it goes from each element to the next as the loop does.
    Suspect *walkingAt(const Slice &Code, const Stmt *Subscript, const Loop &L) {
        const auto *Element = dyn_cast<ArraySubscriptExpr>(U.parentOf(Subscript));
        if (!Element || Element->getIdx() != Subscript || !followsIndex(Element->getIdx(), L.Head.Index) ||
            L.Step != 1 || (L.Head.Relation != BO_LT && L.Head.Relation != BO_LE) || L.IsLeftEarly)
            return nullptr;
        auto Found = llvm::find_if(Result.Suspects, [&](const Suspect &T) {
            return T.Of->Source == Element && T.Of->In == &L && !Code.Loads.count(T.Of);
        });
        return Found == Result.Suspects.end() ? nullptr : &*Found;
    }

    /// Whether the slice does the same in each iteration of an inner loop, walks aside, and leaves nothing
    /// behind.
    bool repeatsItself(const Slice &Code, const Loop &L) {
        if (!L.Parent || !L.Head.Index || L.Head.DoesMore || !Code.Parts.Reached.count(L.For))
            return false;
        auto isInLoopOver = [&](const Stmt *S, const VarDecl *Variable, bool InHeader) {
            return llvm::any_of(N.Loops, [&](const Loop &Each) {
                return Each.Head.Index == Variable && !mentions(Each.Head.First, Variable) &&
                       U.isWithin(S, Each.For) && !(InHeader && U.isWithin(S, Each.For->getBody()));
            });
        };
        auto isReadAfterItsLoop = [&](const VarDecl *Variable) {
            return llvm::any_of(Code.Parts.Evaluated, [&](const Stmt *S) {
                return mentions(S, Variable) && !isInLoopOver(S, Variable, false);
            });
        };
        auto carries = [&](const Stmt *S) {
            const VarDecl *Variable = storedBy(S) ? objectOf(storedBy(S)) : nullptr;
            return Variable && !U.isDeclaredWithin(Variable, L.For->getBody()) &&
                   (!isInLoopOver(S, Variable, true) || isReadAfterItsLoop(Variable));
        };
        return !isReadAfterItsLoop(L.Head.Index) && llvm::none_of(Code.Parts.Evaluated, [&](const Stmt *S) {
            return U.isWithin(S, L.For->getBody()) &&
                   ((mentions(S, L.Head.Index) && !walkingAt(Code, S, L)) || anyPart(S, carries));
        });
    }

    int64_t grainOf(const Suspect &T) const {
        const QualType Type = itemTypeOf(*T.Of);
        return Type->isIncompleteType() ? 1 : U.Context.getTypeAlignInChars(Type).getQuantity();
    }

    const char *finish(const Slice &Code) {
        constexpr int64_t LargestPrivate = 64 << 10, LargestGrain = 16;
        Result.Privates.clear();
        for (const VarDecl *Variable : N.Privates) {
            if (Variable == N.outermost().Head.Index || U.isDeclaredWithin(Variable, N.Mark.Loop) ||
                llvm::none_of(Code.Parts.Evaluated, [&](const Stmt *S) { return mentions(S, Variable); }))
                continue;
            const QualType Type = Variable->getType();
            if (Type->isIncompleteType() || !Type->isConstantSizeType() ||
                U.Context.getTypeSizeInChars(Type).getQuantity() > LargestPrivate)
                return "it depends on a large 'new' array";
            Result.Privates.push_back(Variable);
        }
        Result.RunOnce.clear();
        for (const Loop &L : N.Loops) {
            if (!repeatsItself(Code, L))
                continue;
            Result.RunOnce.insert(L.For);
            for (const Stmt *S : Code.Parts.Evaluated)
                if (Suspect *Walk = walkingAt(Code, S, L))
                    Walk->Along = &L;
        }
        Result.Grain = LargestGrain;
        for (const Suspect &T : Result.Suspects)
            Result.Grain = std::min(Result.Grain, grainOf(T));

        Inspection Inputs;
        Result.ListsAllInputs = Code.Readers.empty() && !problemWithInputs(Result.Plan, Code);
        if (Result.ListsAllInputs)
            describeInputs(Result.Plan, Code, Inputs);
        // Arrays that take turns, also in a struct, each get a verdict.
        for (const Suspect &T : Result.Suspects) {
            const Root &Base = T.Of->Place.Base;
            if (Result.ListsAllInputs && isAvailableEarly(N, *T.Of, Base) &&
                llvm::none_of(Inputs.Inputs, [&](const Input &In) { return In.Base == Base; }))
                Inputs.Inputs.push_back({Base});
        }
        Inputs.Code = Code.Parts;
        Result.Plan.Inspected = std::make_shared<Inspection>(std::move(Inputs));
        return nullptr;
    }

    Obstacle describeFailure(const char *Problem) const {
        const Doubt &First = Doubted.front();
        const bool IsOther = Pairs.isIrregular(*First.Other) && !Pairs.isIrregular(*First.Writer);
        const Access &Cause = IsOther ? *First.Other : *First.Writer;
        const SourceRange Where = Cause.Source->getSourceRange();
        if (Problem && Pairs.relation(*First.Writer, *First.Other) == Aliasing::IfNotApart)
            return {Where,
                    U.quote(First.Writer->Source) + " and " + U.quote(First.Other->Source) +
                        " may lie in one array, and whether they meet cannot be tested, since " + Problem,
                    TrustIt};
        if (Problem)
            return {Where,
                    "whether iterations meet at " + U.quote(Cause.Source) + " cannot be tested, since " +
                        Problem,
                    TrustIt};
        if (llvm::any_of(Result.Suspects, [](const Suspect &T) {
                return T.Size.Kind == Breadth::Row || T.Of->Source->refersToBitField();
            }))
            return {Where, "iterations may meet at " + U.quote(Cause.Source), TrustIt};
        return {Where, "iterations meet at " + U.quote(Cause.Source),
                N.isForall() ? "give each iteration elements of its own, or remove 'forall'"
                             : "give each iteration elements of its own, name the array in a 'reduction' if "
                               "it is only updated, "
                               "or remove 'independent'"};
    }

    const Prover &Prove;
    const Nest &N;
    const Unit &U;
    const Doubts &Pairs;
    std::vector<Separation> *Assumed;
    std::vector<Doubt> Doubted;
    std::set<const Stmt *> Unmasked;
    Probe Result;
};

} // namespace

void planCollisionCheck(const Prover &Prove, Construct &C) {
    const Nest &N = Prove.N;
    if (!testsClaims(N) || (N.isForall() && !Duplicates::isOnePass(C.Versions.front())))
        return;
    if (const Expr *Store = N.isForall() ? nullptr : findIndirectStoreInCallee(N)) {
        C.Undivided = {Store->getSourceRange(),
                       "whether iterations meet at " + N.U.quote(Store) +
                           " cannot be tested, since it is in a called function",
                       "make the store in the loop itself; or, " + std::string(TrustIt)};
        return;
    }
    const Doubts &Pairs = Prove.doubts();
    const std::vector<Doubt> All = Pairs.about(N.outermost());
    CollisionCheck Check;
    if (!N.outermost().Head.First->HasSideEffects(N.U.Context))
        Check.Distances = Pairs.distancesIn(N.outermost());
    if (All.empty() && Check.Distances.empty())
        return;
    Check.IfSeparate = ProbePlanner(Prove, Pairs, &Check.Separations).run(All);
    if (!Check.Separations.empty())
        Check.Otherwise = ProbePlanner(Prove, Pairs, nullptr).run(All);
    const std::optional<Obstacle> Failure = Check.IfSeparate.Failure;
    const std::vector<Probe> &Probes = Check.IfSeparate.Probes;
    if (Failure && Probes.empty() && C.guardsOfText().empty()) {
        C.Undivided = Failure;
        return;
    }
    auto remark = [&](const Obstacle &If, bool IsKept) {
        N.U.Report.remark(If.Where, "the loop runs as written if " + If.Cause + ", which is tested " +
                                        (IsKept ? "whenever its indices have changed" : "before every run"));
    };
    if (Failure)
        remark(*Failure, !Probes.empty() && Probes.front().ListsAllInputs);
    for (const OpenDistance &D : Check.Distances)
        remark(D.Failure, false);
    C.Collisions = std::make_shared<CollisionCheck>(std::move(Check));
}

} // namespace hpf
