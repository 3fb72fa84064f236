// Decides how a nest keeps the results that depend on its order.
#include "passes/Order.h"
#include "passes/Doubts.h"
#include "passes/Planner.h"
#include "passes/Views.h"

using namespace clang;

namespace hpf {

/// Whether the iteration has stored the element before it reads it.
static bool followsOwnStore(const Nest &N, const Access &Read) {
    return !Read.Escapes && !N.HasLabels && llvm::any_of(N.Accesses, [&](const Access &A) {
        return &A < &Read && A.Store && !A.Reads && !A.IsConditional && Read.In->isWithin(A.In) &&
               aliasing(A, Read) == Aliasing::Same && isSamePlace(A.Place, Read.Place);
    });
}

static bool addGuards(const Prover &Prove, const Doubts &Pairs, const Access &Writer,
                      std::vector<Guard> &Guards) {
    const Nest &N = Prove.N;
    if (Writer.Escapes || Writer.Source->getType().isVolatileQualified() ||
        llvm::any_of(N.Calls, [&](const CallUse &Use) { return Prove.mayRead(Use, Writer); }))
        return false;
    return llvm::all_of(Pairs.Shared, [&](const Access *Read) {
        const Aliasing Relation = Pairs.relation(Writer, *Read);
        if (!Read->Reads || Relation == Aliasing::None || followsOwnStore(N, *Read))
            return true;
        // The run can tell only mapped arrays from other memory.
        return (Relation == Aliasing::Same || Writer.Hint.Mapped || Read->Hint.Mapped) &&
               Prove.areApart(Writer, *Read, Guards,
                              [&] { return Prove.Test.mayOverlap(Writer, *Read, &N.outermost()); });
    });
}

std::optional<std::vector<Guard>> guardsToRepeat(const Prover &Prove) {
    const Nest &N = Prove.N;
    const Header &Head = N.outermost().Head;
    // These are added to the program's arrays while the loop runs.
    auto isAppliedEarly = [&](const Reduction &R) {
        return isReproducibleSum(N.U, R) || (R.Storage == Reduction::Scatter && isWorthInspecting(N, R));
    };
    if (llvm::none_of(N.Reductions, [](const Reduction &R) { return R.mindsOrder(); }) ||
        llvm::any_of(N.Reductions, isAppliedEarly) || mentions(Head.First, Head.Index) ||
        Head.First->HasSideEffects(N.U.Context) || llvm::any_of(N.Calls, [](const CallUse &Use) {
            return Use.Does.InputOutput || Use.Does.SharedScalar || Use.Does.PlainStore ||
                   Use.Does.WritesMapped || Use.Does.UnknownCall;
        }))
        return std::nullopt;
    const Doubts &Pairs = Prove.doubts();
    std::vector<Guard> Guards;
    for (const Access *Writer : Pairs.Shared)
        if (Writer->Store && !addGuards(Prove, Pairs, *Writer, Guards))
            return std::nullopt;
    return Guards;
}

bool tracksOrder(const Nest &N, const Reduction &R) {
    return !R.Locations.empty() || (R.Storage == Reduction::Scalar && R.mindsOrder() && !N.IsRepeatable);
}

/// Whether every iteration of the levels makes the store, and to the same places.
static bool isSteady(const Kernel &Plan, const Access &Store) {
    auto varies = [&](const Poly &Value) {
        return Value.any([&](const Atom *A) { return A->Kind == Atom::Opaque || Plan.levelOf(A->Of) >= 0; });
    };
    for (const Loop *L = Store.In; Plan.levelOf(L) < 0; L = L->Parent)
        if (varies(L->First) || varies(L->Bound) || varies(L->Step))
            return false;
    // A function of the library that gets the address of a number sets it, as modf and sincos do.
    const bool SetsNumber =
        Store.Escapes && Store.Place.Object->getType()->isScalarType() && !calleeName(Store.Store).empty();
    return !Store.IsConditional && (!Store.Escapes || SetsNumber) && !Store.Place.Subscripts.empty() &&
           !Store.Place.anyIndex(varies);
}

bool leavesLastCopy(const Kernel &Plan, const VarDecl *Variable) {
    const Nest &N = *Plan.N;
    auto isUnsteady = [&](const Access &A) {
        return A.Store && (A.Place.Object ? A.Place.Object == Variable && !isSteady(Plan, A) : !A.Place.Base);
    };
    return N.Leftovers.count(Variable) && !holdsPointer(Variable->getType()) &&
           Variable->getStorageClass() != SC_Register && !N.HasLabels &&
           llvm::none_of(Plan.Levels, [](const Level &L) { return L.Hull; }) &&
           llvm::none_of(N.ScalarStores, [&](const ScalarStore &S) { return S.Variable == Variable; }) &&
           llvm::none_of(N.Accesses, isUnsteady);
}

bool isReadLater(const Nest &N, const VarDecl *Variable) {
    const auto Behind = N.Scratches.find(Variable);
    return N.Leftovers.count(Variable) || (Behind != N.Scratches.end() && Behind->second.MayBeRead);
}

bool cutsLastCopy(const Nest &N, const Loop &L) {
    auto varies = [&](const Poly &Value) { return Value.dependsOn(&L); };
    return L.Parent && llvm::any_of(N.Accesses, [&](const Access &A) {
               if (!A.Store || !isReadLater(N, A.Place.Object))
                   return false;
               bool Varies = A.Place.anyIndex(varies);
               for (const Loop *Inner = A.In; Inner; Inner = Inner->Parent)
                   Varies |= varies(Inner->First) || varies(Inner->Bound);
               return Varies;
           });
}

bool leavesAllCopies(const Kernel &Plan) {
    const bool HasLast = llvm::none_of(Plan.Levels, [](const Level &L) { return L.Hull; });
    return llvm::all_of(Plan.N->Scratches,
                        [&](const auto &Each) {
                            return !Each.second.MayBeRead || (Each.second.IsSteady && HasLast);
                        }) &&
           llvm::all_of(Plan.N->Leftovers,
                        [&](const auto &Each) { return llvm::is_contained(Plan.LastValues, Each.first); });
}

static std::optional<Obstacle> obstacleIn(const Kernel &Plan) {
    const Nest &N = *Plan.N;
    const Unit &U = N.U;
    for (const Reduction &R : N.Reductions) {
        if (R.Unordered)
            return R.Unordered;
        if (R.Picks.MayOverflow && !N.IsRepeatable)
            return Obstacle{R.Stores.front()->getSourceRange(),
                            "a value that does not fit " + U.quote(R.Item) + " would make the order matter",
                            "give it the type of the values that it is compared with"};
        if (R.mindsNaN() && R.Storage != Reduction::Scalar && !N.IsRepeatable)
            return Obstacle{R.Stores.front()->getSourceRange(),
                            "a NaN would make the order matter, and the loop overwrites what it reads",
                            "use 'fmax' or 'fmin', or compare the candidate first, as in 'if (e > m) m = e'"};
    }
    if (N.CarriedUpdate)
        return Obstacle{N.CarriedUpdate->getSourceRange(), "this updates what the iteration before has left",
                        "set the variable at the start of each iteration, or name it in a 'reduction'"};
    const bool HasLast = llvm::none_of(Plan.Levels, [](const Level &L) { return L.Hull; });
    for (const auto &[Variable, Own] : N.Scratches)
        if (Own.Read && !(Own.IsSteady && HasLast))
            return Obstacle{Own.Read->getSourceRange(),
                            "this may read what the loop leaves behind " + quoted(Variable->getName()),
                            "give the loop scratch memory that nothing else reads"};
    for (const auto &[Variable, Read] : N.Leftovers)
        if (Read && !llvm::is_contained(Plan.LastValues, Variable))
            return Obstacle{Read->getSourceRange(),
                            "this may read what the loop leaves in " + quoted(Variable->getName()),
                            "declare the loop's own " + quoted(Variable->getName()) + " in its body"};
    return std::nullopt;
}

void planOrder(const std::vector<Guard> &ToRepeat, Construct &C) {
    const Nest &N = *C.N;
    const Unit &U = N.U;
    if (N.isForall() || C.staysAsWritten())
        return;
    C.Undivided = obstacleIn(C.Versions.back().Steps.front());
    if (C.Undivided || !N.IsRepeatable)
        return;
    const Reduction &R =
        *llvm::find_if(N.Reductions, [](const Reduction &Each) { return Each.mindsOrder(); });
    C.Repeated = {R.Stores.front()->getSourceRange(),
                  U.quote(R.Item) + " met " +
                      (R.Picks.MayOverflow ? "a value that it cannot hold" : "a NaN or a negative zero") +
                      ", so the loop ran again in its own order",
                  R.Picks.MayOverflow ? "give it a wider type"
                                      : "'fmax' and 'fmin' do not depend on the order"};
    AliasCheck Check;
    for (const Guard &G : ToRepeat)
        Check.Pairs.push_back({G.One,
                               G.Other,
                               true,
                               {G.One->Source->getSourceRange(),
                                U.quote(G.One->Source) + " may overwrite " + U.quote(G.Other->Source) +
                                    ", and the reduction of " + U.quote(R.Item) + " depends on the order",
                                C.Repeated->Remedy}});
    if (!Check.Pairs.empty())
        C.Aliases = std::make_shared<AliasCheck>(std::move(Check));
}

} // namespace hpf
