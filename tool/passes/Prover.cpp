// Proves that loops carry no dependence.
#include "passes/Prover.h"
#include "passes/Doubts.h"
#include "passes/Views.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {

bool Prover::areApart(const Access &Writer, const Access &Other, std::vector<Guard> &Guards,
                      llvm::function_ref<bool()> Conflicts) const {
    Aliasing Relation = aliasing(Writer, Other);
    if (Relation != Aliasing::IfNotApart)
        return Relation == Aliasing::None || (Relation == Aliasing::Same && !Conflicts());
    if (!isAvailableEarly(N, Writer, Writer.Place.Base) || !isAvailableEarly(N, Other, Other.Place.Base))
        return false;
    auto pointee = [](const Access &A) {
        return A.Place.Base.Value->getType()->getPointeeOrArrayElementType()->getCanonicalTypeUnqualified();
    };
    bool MayBeEqual = Writer.Place.IsTable == Other.Place.IsTable && !Writer.Place.Base.TakesAddress &&
                      !Other.Place.Base.TakesAddress && pointee(Writer) == pointee(Other) && !Conflicts();
    auto Known = llvm::find_if(Guards, [&](const Guard &G) {
        auto is = [&](const Access &A, const Access &B) {
            return G.One->Place.Base == A.Place.Base && G.Other->Place.Base == B.Place.Base &&
                   G.One->Place.IsTable == A.Place.IsTable && G.Other->Place.IsTable == B.Place.IsTable;
        };
        return is(Writer, Other) || is(Other, Writer);
    });
    if (Known == Guards.end())
        Guards.push_back({&Writer, &Other, MayBeEqual});
    else
        Known->MayBeEqual &= MayBeEqual;
    return true;
}

bool Prover::mayRead(const CallUse &Use, const Access &Writer) const {
    if (!Writer.Place.IsPrivate && llvm::any_of(Use.Does.Outside, [](const auto &Callee) {
            return !libraryFunction(functionOf(Callee.first));
        }))
        return true;
    if (Writer.Place.IsPrivate || (!Use.Does.ReadsMemory && !Use.Does.ReadsMapped))
        return false;
    return llvm::any_of(Use.Call->arguments(), leadsFurther) ||
           llvm::any_of(Use.Does.Statics, [&](const VarDecl *V) {
               return V == Writer.Place.Object || holdsPointer(V->getType()) ||
                      (!Writer.Place.Object && !V->getType()->isScalarType() &&
                       !V->getType().isConstant(N.U.Context));
           });
}

bool isSamePlace(const Address &A, const Address &B) {
    return !A.Subscripts.empty() &&
           std::equal(A.Subscripts.begin(), A.Subscripts.end(), B.Subscripts.begin(), B.Subscripts.end(),
                      [](const Subscript &X, const Subscript &Y) { return X.Value == Y.Value; }) &&
           std::equal(A.Path.begin(), A.Path.end(), B.Path.begin(), B.Path.end(),
                      [](const Selector &X, const Selector &Y) {
                          return X.Member == Y.Member && X.Index == Y.Index;
                      });
}

bool Prover::meetAcrossIterations(const Access &Writer, const Access &Other, bool Ordered) const {
    // A statement of a forall never stores twice to one place, whatever its subscripts are.
    if (N.isForall() && Writer.In == Other.In && !Other.Escapes &&
        (&Writer == &Other || (isSamePlace(Writer.Place, Other.Place) &&
                               (!Writer.IsConditional || N.U.isWithin(Other.Source, Writer.Store)))))
        return false;
    for (const Loop *L = Writer.In; L; L = L->Parent)
        if (Other.In->isWithin(L) && Test.mayConflict(Writer, Other, *L, Ordered))
            return true;
    return false;
}

bool Prover::hasPrivateScalars(const Loop &L) const {
    return llvm::all_of(N.ScalarStores, [&](const ScalarStore &S) {
        return !S.In->isWithin(&L) || N.U.isDeclaredWithin(S.Variable, L.For) ||
               !N.P.Live.readBeforeWritten(N.Mark.Function, L.For, S.Variable);
    });
}

bool Prover::isIndependent(const Loop &L, std::vector<Guard> &Guards) const {
    if (!L.Parent)
        return true;
    if (N.isForall())
        return isVouchedFor(*this, L);
    if (!L.Head.Index || L.Head.DoesMore || L.IsLeftEarly || !hasPrivateScalars(L))
        return false;
    if (isVouchedFor(*this, L))
        return llvm::none_of(L.Mark->Reductions, [&](const ReductionClause &Clause) {
            return llvm::any_of(Clause.Items, [&](const Operand *Item) {
                return llvm::none_of(N.Reductions,
                                     [&](const Reduction &R) { return sameExpression(R.Item, Item->Value); });
            });
        });
    for (const CallUse &Use : N.Calls)
        if (Use.In->isWithin(&L) && (Use.Does.PlainStore || Use.Does.WritesMapped))
            return false;
    for (const Access &Writer : N.Accesses) {
        if (!Writer.Store || !Writer.In->isWithin(&L) ||
            (Writer.Place.Object && N.U.isDeclaredWithin(Writer.Place.Object, L.For)))
            continue;
        for (const CallUse &Use : N.Calls)
            if (Use.In->isWithin(&L) && mayRead(Use, Writer))
                return false;
        for (const Access &Other : N.Accesses)
            if (Other.In->isWithin(&L) &&
                !areApart(Writer, Other, Guards, [&] { return Test.mayConflict(Writer, Other, L); }))
                return false;
    }
    return true;
}

} // namespace hpf
