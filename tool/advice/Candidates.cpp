// Finds the outermost unmarked loops that could be `independent`.
#include "advice/Advice.h"
#include "analysis/Rules.h"
#include "analysis/Unmarked.h"
#include "passes/Prover.h"
#include "source/Lines.h"

using namespace clang;

namespace hpf {

/// A loop of a few iterations, or one that touches no array, gains nothing. Nor does one that stores
/// pointers, which every process must run in full.
static bool isWorthMarking(const Nest &N) {
    constexpr int64_t FewestIterations = 16;
    const Loop &Outer = N.outermost();
    std::optional<int64_t> Length = (Outer.Bound - Outer.First).constant();
    auto isShared = [](const Access &A) { return A.Store && !A.Place.IsPrivate; };
    auto storesPointer = [&](const Access &A) {
        return isShared(A) && !A.Escapes && holdsPointer(A.Source->getType());
    };
    return Outer.Head.Index && llvm::none_of(N.Accesses, storesPointer) &&
           (!Length || std::abs(*Length) >= FewestIterations) &&
           (!N.Reductions.empty() || llvm::any_of(N.Accesses, isShared));
}

static bool mayConflict(const Prover &Prove, const Access &Writer, const Access &Other) {
    const Loop &Outer = Prove.N.outermost();
    const Delinearized One = Prove.Test.delinearizeSurely(Writer), Two = Prove.Test.delinearizeSurely(Other);
    if (!One.Extents.empty() && One.Extents == Two.Extents)
        return Prove.Test.mayConflict(One.Split, Two.Split, Outer);
    return Prove.Test.mayConflict(Writer, Other, Outer);
}

/// None without a proof; else what the proof takes on trust.
static std::optional<std::string> proveIndependent(const Nest &N, const Origins &Pointers) {
    const Unit &U = N.U;
    auto isOrdered = [](const Stmt *S) {
        return isa<AsmStmt>(S) || (isa<Expr>(S) && cast<Expr>(S)->getType().isVolatileQualified());
    };
    auto hasEffects = [&](const CallUse &Use) {
        const Effects &Does = Use.Does;
        return Does.InputOutput || Does.SharedScalar || Does.PlainStore || Does.UnknownCall ||
               Does.WritesMapped || privateUsedBy(N, Use);
    };
    if (anyPart(N.Mark.Loop, isOrdered) || llvm::any_of(N.Calls, hasEffects))
        return std::nullopt;
    Prover Prove(N);
    std::string Proviso;
    for (const Access &Writer : N.Accesses) {
        if (!Writer.Store || Writer.Place.IsPrivate)
            continue;
        if (llvm::any_of(N.Calls, [&](const CallUse &Use) { return Prove.mayRead(Use, Writer); }))
            return std::nullopt;
        for (const Access &Other : N.Accesses) {
            Aliasing Relation = aliasing(Writer, Other);
            if (Relation == Aliasing::Unknown ||
                (Relation == Aliasing::Same && mayConflict(Prove, Writer, Other)))
                return std::nullopt;
            const Expr *One = Writer.Place.Base.Value, *Two = Other.Place.Base.Value;
            if (Relation == Aliasing::IfNotApart && !Pointers.areDistinct({variableOf(One), variableOf(Two)}))
                Proviso = U.quote(One) + " and " + U.quote(Two) + " never overlap";
            else if (Relation != Aliasing::None && Other.Place.Tables && Proviso.empty() &&
                     !Pointers.rowsAreDistinct(QualType(Two->getType()->getPointeeOrArrayElementType(), 0)))
                Proviso = "the rows of " + U.quote(Two) + " overlap nothing else";
        }
    }
    return Proviso;
}

static std::optional<Candidate> tryLoop(const Program &P, const FunctionDecl *Function, const ForStmt *For,
                                        const Origins &Pointers) {
    // Every scalar that carries a value from one iteration to the next must turn out to be a reduction.
    Candidate C{markFor(Function, For, carriedScalars(P, Function, For)), nullptr, ""};
    P.U.Report.attempt([&] { C.N = analyzeNest(P, *C.Mark); });
    std::optional<std::string> Proviso =
        C.N && isWorthMarking(*C.N) ? proveIndependent(*C.N, Pointers) : std::nullopt;
    if (!Proviso)
        return std::nullopt;
    C.Proviso = *Proviso;
    return C;
}

/// Its author has chosen how it runs.
static bool usesOpenMP(const Unit &U, const FunctionDecl *Function) {
    return holdsLine(U.Log, U.Log.range(Function->getBody()->getSourceRange()), {"pragma omp"});
}

std::vector<Candidate> findCandidates(const Program &P, llvm::ArrayRef<const Nest *> Marked,
                                      const Origins &Pointers) {
    std::vector<Candidate> Result;
    std::set<const Stmt *> Parallel, AroundParallel;
    std::set<const Decl *> Called;
    auto add = [&](const Nest &N) {
        Parallel.insert(N.Mark.Loop);
        for (const Stmt *S = N.Mark.Loop; S; S = P.U.parentOf(S))
            AroundParallel.insert(S);
        for (const CallUse &Use : N.Calls)
            if (const FunctionDecl *Callee = Use.Call->getDirectCallee())
                Called.insert(Callee->getCanonicalDecl());
    };
    for (const Nest *N : Marked)
        add(*N);
    for (const FunctionDecl *Function : P.U.Functions) {
        for (std::vector<const Stmt *> Work(usesOpenMP(P.U, Function) ? 0 : 1, Function->getBody());
             !Work.empty();) {
            const Stmt *S = Work.back();
            Work.pop_back();
            std::optional<Candidate> C = isa<ForStmt>(S) && !AroundParallel.count(S)
                                             ? tryLoop(P, Function, cast<ForStmt>(S), Pointers)
                                             : std::nullopt;
            if (C)
                add(*Result.emplace_back(std::move(*C)).N);
            if (auto Children = evaluatedChildren(S); !Parallel.count(S))
                Work.insert(Work.end(), Children.rbegin(), Children.rend());
        }
    }
    // A loop in a function that a parallel loop calls would run serially.
    llvm::erase_if(Result,
                   [&](const Candidate &C) { return Called.count(C.Mark->Function->getCanonicalDecl()); });
    return Result;
}

void suggestIndependent(const Candidate &C) {
    const Unit &U = C.N->U;
    std::vector<std::string> Items;
    std::string Text =
        "the loop over " + quoted(C.N->outermost().Head.Index->getName()) + " could be 'independent'";
    for (const Reduction &R : C.N->Reductions) {
        Items.push_back(describe(R.Item, U.Context));
        if (R.Element->isFloatingType() && (R.Op == ReductionOp::Add || R.Op == ReductionOp::Multiply))
            Text += "; " + U.quote(R.Item) + " may then round differently";
    }
    std::string Words =
        Items.empty() ? "independent" : "independent reduction(" + llvm::join(Items, ", ") + ")";
    const SourceRange Where(C.Mark->Loop->getForLoc(), C.Mark->Loop->getRParenLoc());
    const FixItHint Fix = directiveBefore(U, C.Mark->Loop, Words);
    U.Report.warning("hpf-suggest-independent", Where, Text, C.Proviso.empty() ? Fix : FixItHint());
    if (!C.Proviso.empty())
        U.Report.note(Where, "add the directive if " + C.Proviso, Fix);
}

} // namespace hpf
