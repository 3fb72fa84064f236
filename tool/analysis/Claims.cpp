// Disproves claims of independence.
#include "analysis/Rules.h"
#include "dependence/Dependences.h"

using namespace clang;

namespace hpf {

static void reportDependence(const Nest &N, const Loop &Carrier, const Access &Writer, const Access &Other) {
    const Unit &U = N.U;
    if (N.isForall())
        return U.Report.error("hpf-false-independent", Writer.Source->getSourceRange(),
                              "this statement of a 'forall' stores to " + U.quote(Writer.Source) +
                                  " more than once");
    if (Writer.Place.isInvariant() && !Writer.Hint.Mapped)
        return reportShared(N, Writer.Store, Writer.Source);
    const VarDecl *Array = Writer.Place.Object ? Writer.Place.Object : Writer.Place.Base.Variable;
    auto namesObject = [&](const Stmt *S) { return variableAt(S) == Array; };
    // A pointer's subscripts must not follow the carrier, or it is more likely a result than scratch.
    const bool IsOwn = &Other == &Writer && Array && !Writer.Hint.Mapped &&
                       (Writer.Place.Object ||
                        !Writer.Place.anyIndex([&](const Poly &Value) { return Value.dependsOn(&Carrier); }));
    const auto *Whole = cast_or_null<Expr>(findPart(IsOwn ? Writer.Source : nullptr, namesObject));
    U.Report.error(Whole ? "hpf-missing-clause" : "hpf-false-independent", Writer.Source->getSourceRange(),
                   "the loop is not independent: " + U.quote(Writer.Source) + " writes what " +
                       U.quote(Other.Source) + (Other.Store ? " writes" : " reads") +
                       " in another iteration");
    if (Whole)
        return Writer.Reads ? suggestReduction(N, Whole) : suggestNew(N, Array);
    if (&Other != &Writer)
        U.Report.note(Other.Source->getSourceRange(), "the dependence ends here");
    const Directive &Claim = *Carrier.Mark;
    if (!Other.Store && !Carrier.Parent && StringRef(Claim.Spelling).trim().equals_insensitive(Claim.Keyword))
        U.Report.note(Claim.Loc, "use 'forall' if all iterations are to read the values from before the loop",
                      FixItHint::CreateReplacement(Claim.Loc, "forall"));
    else
        U.Report.note(Claim.Loc, "the iterations over " + quoted(Carrier.Head.Index->getName()) +
                                     " are claimed to be independent here");
}

/// A store whose place is the same in all iterations is right only if one iteration at most gets there.
static void checkFixedStore(const Nest &N, const Access &Writer) {
    const Unit &U = N.U;
    const Address Place = withoutReach(Writer);
    auto moves = [&](const Poly &Value) {
        return Value.any([&](const Atom *A) {
            return A->Kind == Atom::Opaque || (A->Of && (!A->Of->Parent || !A->Of->isRectangular()));
        });
    };
    if (!Place.Base || Place.Subscripts.empty() || Place.anyIndex(moves))
        return;
    const bool Updates = Writer.Reads || loads(Writer.Store, Writer.Source);
    if (!Writer.Escapes && Updates && !Writer.Hint.Mapped &&
        !isa<ArraySubscriptExpr>(withoutMembers(Writer.Source->IgnoreParens())))
        return reportShared(N, Writer.Store, Writer.Source);
    auto choosesPlace = [&](const Expr *Argument) {
        return Argument != Writer.Source && !Argument->getType()->isFloatingType() &&
               anyVariable(Argument, [&](const VarDecl *Variable) {
                   return U.isDeclaredWithin(Variable, N.Mark.Loop) ||
                          llvm::is_contained(N.Privates, Variable) || Variable == N.outermost().Head.Index;
               });
    };
    bool IsRead =
        llvm::any_of(N.Accesses, [&](const Access &A) { return A.Reads && A.Place.Base == Place.Base; });
    if (Writer.Escapes ? llvm::any_of(cast<CallExpr>(Writer.Store)->arguments(), choosesPlace)
                       : !IsRead || Writer.Hint.Mapped)
        return;
    U.Report.warning("hpf-shared", Writer.Source->getSourceRange(),
                     "all iterations that get here store to the same " + U.quote(Writer.Source) +
                         ", so at most one may");
    if (Place.Object || Place.Base.Variable)
        suggestNew(N, Place.Object ? Place.Object : Place.Base.Variable);
}

void checkClaims(const Nest &N) {
    const Dependences &Test = dependencesOf(N);
    auto isOwnedBy = [&](const Loop &L, const Access &A) {
        return (A.Place.IsPrivate && !L.Parent) ||
               (A.Place.Object && N.U.isDeclaredWithin(A.Place.Object, L.For)) ||
               (L.Mark && (L.Mark->namesAsNew(A.Place.Object) || (L.Parent && !L.Mark->Reductions.empty())));
    };
    std::vector<Root> Reported; // One error for each array is enough.
    for (const Loop &L : N.Loops) {
        if (!L.Mark && !N.isForall())
            continue;
        for (const Access &Writer : N.Accesses) {
            if (!Writer.Store || !Writer.In->isWithin(&L) || isOwnedBy(L, Writer) ||
                llvm::is_contained(Reported, Writer.Place.Base))
                continue;
            const ArrayRef<const Access *> Partners = Test.partnersOf(Writer);
            const auto *Other = llvm::find_if(Partners, [&](const Access *A) {
                return (!N.isForall() || A == &Writer) && A->In->isWithin(&L) &&
                       Test.mustConflict(Writer, *A, L);
            });
            if (Other == Partners.end())
                continue;
            reportDependence(N, L, Writer, **Other);
            Reported.push_back(Writer.Place.Base);
        }
    }
    for (const Access &Writer : N.Accesses)
        if (Writer.Store && !Writer.Place.IsPrivate && !N.isForall() &&
            !llvm::is_contained(Reported, Writer.Place.Base))
            checkFixedStore(N, Writer);
}

} // namespace hpf
