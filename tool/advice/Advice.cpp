// Suggestions on the loops that are marked, and the order of all suggestions.
#include "advice/Advice.h"
#include "passes/Prover.h"

using namespace clang;

namespace hpf {

/// A plain compiler orders accesses by index and then by statement, and a forall the other way round.
static void checkMeaning(const Nest &N) {
    const Unit &U = N.U;
    Prover Prove(N);
    for (const Access &Writer : N.Accesses) {
        for (const Access &Other : Writer.Store ? ArrayRef(N.Accesses) : ArrayRef<Access>()) {
            bool IsLater = U.Log.position(Other.Source->getBeginLoc()) >=
                           U.Log.range(Writer.Store->getSourceRange()).End;
            if (aliasing(Writer, Other) != Aliasing::Same || (Other.Store && !IsLater))
                continue;
            bool Differs = !IsLater && Prove.carriesDependence(Writer, Other, /*Ordered=*/true);
            for (const Loop *L = Writer.In; IsLater && L; L = L->Parent)
                Differs |=
                    Other.In->isWithin(L) && Prove.Test.mayConflict(Other, Writer, *L, /*Ordered=*/true);
            if (!Differs)
                continue;
            U.Report.warning("hpf-forall-meaning", Other.Source->getSourceRange(),
                             "a plain compiler may give this 'forall' another result: there " +
                                 U.quote(Other.Source) + " comes " + (IsLater ? "before" : "after") +
                                 " the store of another index, and here " + (IsLater ? "after" : "before") +
                                 " it");
            return U.Report.note(Writer.Source->getSourceRange(), "the store is here");
        }
    }
}

static void checkCommunication(const Kernel &Plan) {
    const Unit &U = Plan.N->U;
    for (const Access *A : Plan.Irregular)
        U.Report.warning(
            "hpf-costly-communication", A->Source->getSourceRange(),
            U.quote(A->Source) +
                " is reached element by element, with a round trip to the owner where it is not local");
    for (const Access &A : Plan.N->Accesses)
        if (Plan.RootOfStore.count(A.Store) && !A.Hint.Mapped && Plan.includes(A.Source))
            U.Report.warning("hpf-costly-communication", A.Source->getSourceRange(),
                             "what the loop stores to " + U.quote(A.Source) +
                                 " is sent to every process, since the array is not mapped");
}

void advise(const Program &P, const std::vector<Construct> &Constructs) {
    const Reporter &Report = P.U.Report;
    std::vector<const Nest *> Nests;
    for (const Construct &C : Constructs) {
        if (!P.Marks.count(C.N->Mark.Loop))
            continue;
        Nests.push_back(C.N.get());
        if (C.N->isForall() && Report.wants("hpf-forall-meaning"))
            checkMeaning(*C.N);
        if (P.U.Opts.Model.Processes && Report.wants("hpf-costly-communication"))
            llvm::for_each(C.Versions.front().Steps, checkCommunication);
    }
    if (!Report.wants("hpf-suggest-independent") && !Report.wants("hpf-suggest-shape") &&
        !Report.wants("hpf-suggest-distribute"))
        return;
    Origins Pointers(P);
    std::vector<Candidate> Candidates = findCandidates(P, Nests, Pointers);
    for (const Candidate &C : Candidates)
        Nests.push_back(C.N.get());
    suggestMappings(P, Nests, Pointers);
    llvm::for_each(Candidates, suggestIndependent);
}

} // namespace hpf
