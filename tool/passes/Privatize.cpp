// Proves what a `new` clause would claim, and what the language asks of the program beside it: that no other
// name in the loop leads to the same memory.
#include "passes/Privatize.h"
#include "analysis/Evaluator.h"
#include "analysis/Rules.h"
#include "analysis/Unmarked.h"
#include "passes/Extents.h"

using namespace clang;

namespace hpf {

/// The variable that holds the place, or that points to it.
static const VarDecl *holderOf(const Access &A) {
    return A.Place.Object ? A.Place.Object : A.Place.Tables ? nullptr : A.Place.Base.Variable;
}

/// Whether the loop has the trips that its bounds say. From `low - 1`, an unsigned one may have none.
static bool hasItsTrips(const Loop &L) {
    return L.Head.Index && (!L.Head.Bound->getType()->isUnsignedIntegerType() || L.Head.Relation == BO_NE ||
                            cannotWrap(L.direction() > 0 ? L.First : L.Bound, true));
}

/// Whether a loop around the access has trips beyond its bound, as one that falls until `j != -1U` has.
static bool mayPassBound(const Access &A) {
    for (const Loop *L = A.In; L; L = L->Parent)
        if (L->Head.Index && L->Head.Relation == BO_NE && L->direction() < 0 &&
            L->Head.Bound->getType()->isUnsignedIntegerType() && L->Bound.isInvariant() &&
            L->Bound.constant().value_or(INT64_MAX) > INT32_MAX)
            return true;
    return false;
}

/// Whether the store runs whenever the statement around it does, for all trips of the loops between them.
static bool runsWith(const Nest &N, const Access &Store, const Stmt *Whole) {
    for (const Stmt *S = Store.Store; S != Whole; S = N.U.parentOf(S)) {
        const Stmt *Around = N.U.parentOf(S);
        const Loop *L = N.loopAt(Around);
        if (L ? !hasItsTrips(*L) || S != L->For->getBody()
              : !isa<CompoundStmt, ParenExpr, ImplicitCastExpr>(Around) &&
                    !asBinary(Around, BO_Comma, BO_Assign))
            return false;
        if (L && Store.IsConditional &&
            anyPart(S, [&](const Stmt *Part) { return jumpTarget(N.U, Part) == Around; }))
            return false;
    }
    return true;
}

static void addPrecedents(const Nest &N, const Access &Store, const Access &Read, const Loop &Scope,
                          std::vector<Precedent> &To) {
    const Loop *Common = Store.In->commonWith(Read.In);
    const Stmt *Block = Store.Store;
    while (!N.U.isWithin(Read.Source, Block))
        Block = N.U.parentOf(Block);
    const bool IsSequence =
        asBinary(Block, BO_Comma) || (isa<CompoundStmt>(Block) && !isa<SwitchStmt>(N.U.parentOf(Block)));
    if (&Store < &Read && IsSequence && runsWith(N, Store, Block))
        To.push_back({&Store, Common, false});
    for (const Loop *L = Common; L != &Scope && runsWith(N, Store, L->Statement); L = L->Parent)
        To.push_back({&Store, L, true});
}

bool isFilledFirst(const Nest &N, const VarDecl *Variable, const Loop &L) {
    std::vector<const Access *> Own;
    for (const Access &A : N.Accesses) {
        if (!A.In->isWithin(&L))
            continue;
        if (A.Place.IsPrivate && !A.Place.Object && !isa<StringLiteral>(A.Source->IgnoreParenCasts()))
            return false;
        if (holderOf(A) == Variable)
            Own.push_back(&A);
    }
    // A struct may also be read whole, and a `case` inside a block enters it halfway.
    auto isUnseen = [&](const Stmt *S) {
        return (Variable->getType()->isRecordType() && variableOf(accessedBy(S)) == Variable) ||
               (isa<SwitchCase>(S) && !isa<SwitchCase>(N.U.parentOf(S)) &&
                !isa<SwitchStmt>(N.U.parentOf(N.U.parentOf(S))));
    };
    if (N.HasLabels || Variable->getType()->isArithmeticType() || anyPart(L.Statement, isUnseen))
        return false;
    return llvm::all_of(Own, [&](const Access *Read) {
        std::vector<Precedent> Stores;
        for (const Access *Store : Read->Reads ? ArrayRef(Own) : ArrayRef<const Access *>())
            if (Store->Store && !Store->Reads && !Store->Escapes)
                addPrecedents(N, *Store, *Read, L, Stores);
        auto isSame = [&](const Precedent &Each) {
            return !Each.IsEarlierTrip && Each.Around == Each.Store->In && !Read->Escapes &&
                   isSamePlace(Each.Store->Place, Read->Place) &&
                   !Read->Place.anyIndex(std::mem_fn(&Poly::hasOpaque));
        };
        return !Read->Reads || llvm::any_of(Stores, isSame) ||
               (!mayPassBound(*Read) && dependencesOf(N).isCovered(*Read, Stores, L));
    });
}

/// Whether the program only ever loads from the variable's elements and stores to them.
static bool isNeverPointedTo(const Unit &U, const VarDecl *Variable) {
    return !Variable->isExternallyVisible() && llvm::all_of(U.namesOf(Variable), [&](const Stmt *Name) {
        const Expr *Accessed = nullptr;
        for (const Stmt *S = Name; !Accessed && S && isa<Expr>(S); S = U.parentOf(S))
            Accessed = accessedBy(S);
        return Accessed && objectOf(Accessed) == Variable && U.isWithin(Name, Accessed) &&
               !anyPart(Accessed, [&](const Stmt *S) { return S != Name && variableAt(S) == Variable; });
    });
}

/// Whether it could tell a copy by its address, as `p < end` does if `end` was set before the loop.
static bool relatesAddresses(const Stmt *S) {
    if (const auto *Cast = dyn_cast<CastExpr>(S))
        return Cast->getCastKind() == CK_PointerToIntegral;
    const BinaryOperator *Pair = asBinary(S, BO_LT, BO_LE, BO_GT, BO_GE, BO_EQ, BO_NE, BO_Sub);
    auto isAddress = [](const Expr *E) {
        return E->getType()->isPointerType() && !isa<IntegerLiteral>(E->IgnoreParenCasts());
    };
    if (!Pair || !isAddress(Pair->getLHS()) || !isAddress(Pair->getRHS()))
        return false;
    const VarDecl *Start = variableOf(startOf(Pair->getLHS()));
    return !Start || Start != variableOf(startOf(Pair->getRHS()));
}

/// Whether nothing but the variable's name leads the loop to what the writer stores, if the guards hold.
static bool hasOneName(const Prover &Prove, const Access &Writer, std::vector<Guard> &Guards) {
    const Nest &N = Prove.N;
    const VarDecl *Variable = holderOf(Writer);
    const Header &Head = N.outermost().Head;
    auto mayRead = [&](const Stmt *S) {
        const Expr *Loaded = loadedBy(S);
        return Loaded && !variableOf(Loaded) && !(objectOf(Loaded) && Writer.Place.Object);
    };
    const bool IsHidden = Writer.Place.Object && isNeverPointedTo(N.U, Variable);
    const bool HeaderMayRead =
        llvm::any_of(std::array{Head.First, Head.Bound, Head.Step}, [&](const Expr *Part) {
            return mentions(Part, Variable) ||
                   (!IsHidden && !Writer.Source->getType()->isFloatingType() && anyPart(Part, mayRead));
        });
    if (HeaderMayRead || (!IsHidden && anyPart(N.Mark.Loop, relatesAddresses)) ||
        llvm::any_of(N.Calls, [&](const CallUse &Use) { return Prove.mayRead(Use, Writer); }))
        return false;
    return IsHidden || llvm::all_of(N.Accesses, [&](const Access &Other) {
               if (holderOf(Other) == Variable || aliasing(Writer, Other) == Aliasing::None ||
                   objectsOf(N, Writer).areApartFrom(objectsOf(N, Other)))
                   return true;
               // The run can tell only mapped arrays from other memory.
               return Other.Hint.Mapped && Prove.areApart(Writer, Other, Guards, [] { return true; });
           });
}

static bool isScratch(const Prover &Prove, const Access &Writer, std::vector<Guard> &Guards) {
    const Nest &N = Prove.N;
    const VarDecl *Variable = holderOf(Writer);
    const bool IsPointer = !Writer.Place.Object;
    bool IsOneCell = true;
    for (const Access &A : N.Accesses) {
        if (holderOf(A) != Variable)
            continue;
        if (A.Hint.Mapped || A.Place.anyIndex([&](const Poly &Value) {
                return Value.any([&](const Atom *Part) {
                    return Part->Kind == Atom::Index && Part->Of == &N.outermost();
                });
            }))
            return false;
        IsOneCell &= !A.Place.anySubscript([](const Poly &Value) { return Value != 0; });
    }
    // A pointer to one cell may lead to a variable that the loop reads by name.
    return !(IsPointer && (IsOneCell || Writer.Place.Base.TakesAddress)) &&
           !holdsPointer(IsPointer ? Variable->getType()->getPointeeType() : Variable->getType()) &&
           Variable->getTLSKind() == VarDecl::TLS_None && isFilledFirst(N, Variable, N.outermost()) &&
           hasOneName(Prove, Writer, Guards);
}

/// Whether whatever else reads the array is in a loop that fills it first too.
static bool isOnlyScratch(const Nest &N, const VarDecl *Array) {
    const Unit &U = N.U;
    std::vector<const Stmt *> Fillers{N.Mark.Loop};
    auto fills = [&](const ForStmt *For) {
        std::string Obstacle;
        const std::unique_ptr<Nest> Other = analyzeUnmarked(N.P, U.functionAround(For), For, Obstacle);
        return Other && !mentions(For->getInit(), Array) && !mentions(For->getCond(), Array) &&
               !mentions(For->getInc(), Array) && isFilledFirst(*Other, Array, Other->outermost());
    };
    return isNeverPointedTo(U, Array) && llvm::all_of(U.namesOf(Array), [&](const Stmt *Name) {
               if (llvm::any_of(Fillers, [&](const Stmt *For) { return U.isWithin(Name, For); }))
                   return true;
               for (const Stmt *S = Name; S && !U.isWithin(N.Mark.Loop, S); S = U.parentOf(S))
                   if (isa<ForStmt>(S) && !N.P.Marks.count(cast<ForStmt>(S)) && fills(cast<ForStmt>(S))) {
                       Fillers.push_back(S);
                       return true;
                   }
               return false;
           });
}

std::unique_ptr<Nest> withPrivateScratch(const Nest &Shared, std::vector<Guard> &Guards) {
    const Prover Prove(Shared);
    std::vector<const VarDecl *> Scratch;
    std::set<const VarDecl *> Seen{nullptr};
    for (const Access &A : Shared.Accesses) {
        std::vector<Guard> Wider = Guards;
        if (!A.Store || A.Place.IsPrivate || !A.Place.Base || !Seen.insert(holderOf(A)).second ||
            !isScratch(Prove, A, Wider))
            continue;
        Scratch.push_back(holderOf(A));
        Guards = std::move(Wider);
    }
    std::string Obstacle;
    std::unique_ptr<Nest> N = Scratch.empty() ? nullptr
                                              : analyzeUnmarked(Shared.P, Shared.Mark.Function,
                                                                Shared.Mark.Loop, Obstacle, Scratch);
    if (!N || N->CarriedUpdate || N->Accesses.size() != Shared.Accesses.size() ||
        !N->U.Report.attempt([&] { findExtents(*N); }))
        return nullptr;
    for (const VarDecl *Variable : Scratch) {
        if (N->Leftovers.count(Variable) && isOnlyScratch(*N, Variable))
            N->Leftovers.erase(Variable);
        // Copying a large array at every start could cost more than the loop.
        if (N->Leftovers.count(Variable) && N->isOnHeap(Variable))
            return nullptr;
        if (!N->Leftovers.count(Variable) && !N->Scratches.count(Variable))
            N->Initialized.erase(Variable);
    }
    for (Guard &G : Guards)
        for (const Access **Side : {&G.One, &G.Other})
            *Side = &N->Accesses[*Side - Shared.Accesses.data()];
    return N;
}

} // namespace hpf
