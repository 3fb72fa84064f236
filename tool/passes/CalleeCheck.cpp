// Describes the calls of outside functions, and their arguments, for the run to judge.
#include "passes/CalleeCheck.h"
#include "dependence/Overlaps.h"
#include "program/LibraryTable.h"
#include "program/Symbols.h"

using namespace clang;

namespace hpf {

/// Whether a pointer to a function has one value throughout the loop, which can be had before it.
static bool isSettled(const Nest &N, const Expr *Pointer) {
    auto storesPointer = [](const Access &A) {
        return A.Store && holdsPointer(A.Source->getType()) && !A.Escapes;
    };
    return N.isSafeEarly(Pointer) && !anyPart(Pointer, [&](const Stmt *S) {
               if (const VarDecl *Variable = variableAt(S))
                   return llvm::is_contained(N.Privates, Variable) ||
                          N.U.isDeclaredWithin(Variable, N.Mark.Loop) || changes(N.Mark.Loop, Variable);
               return isa<MemberExpr>(S) ? llvm::any_of(N.Accesses, storesPointer)
                                         : !isa<CastExpr, ParenExpr, UnaryOperator>(S) || storedBy(S);
           });
}

namespace {

class CheckPlanner {
public:
    explicit CheckPlanner(const Prover &Prove) : Prove(Prove), N(Prove.N), P(N.P) {}

    CalleeCheck Result;

    /// `Entry` is the call in the loop that leads to this one.
    void add(const Expr *Callee, const CallExpr *Call, const CallExpr *Entry) {
        if (!Added.insert(Callee).second)
            return;
        CalleeCheck::Call New{Callee};
        New.IsByAddress = !functionOf(Callee) && P.U.isWithin(Callee, N.Mark.Loop) && isSettled(N, Callee);
        New.NeedsOwnResult = Call && needsOwnResult(N, Call);
        for (const ValueDecl *Name : storedNames(N, Entry))
            New.Stored.insert(symbolOf(P.U, Name));
        for (unsigned Number = 0; Call && Number < Call->getNumArgs(); ++Number)
            New.Arguments.push_back(argument(Call, Number));
        Result.Calls.push_back(std::move(New));
    }

private:
    CalleeCheck::Argument argument(const CallExpr *Call, unsigned Number) {
        const Expr *Source = Call->getArg(Number);
        CalleeCheck::Argument New{Source};
        if (Source->getType()->isIntegerType())
            addValue(Call, Number, New);
        if (!Source->getType()->isObjectPointerType())
            return New;
        const Access *A = accessFor(N, Source);
        const bool IsPrivate = A && A->Place.IsPrivate;
        if (IsPrivate || P.Calls.of(Call).WrittenParameters.count(Number))
            New.Flags.push_back("HPF_PASSES_WRITABLE");
        if (P.U.Opts.Model.Processes && !IsPrivate && P.Pointers.pointsToMapped(Source))
            New.Flags.push_back("HPF_PASSES_MAPPED");
        if (P.U.Opts.Model.Processes && Source->getType()->getPointeeType()->isPointerType() &&
            P.Pointers.rowHint(Source).Mapped)
            New.Flags.push_back("HPF_PASSES_MAPPED_ROWS");
        if (!A || IsPrivate)
            return New;
        New.Passed = A;
        auto Known = llvm::find(Arrays, A->Place.Base);
        New.Array = Known - Arrays.begin() + 1;
        if (Known == Arrays.end())
            Arrays.push_back(A->Place.Base);
        if (slotOf(N, *A).IsFixed)
            New.Flags.push_back("HPF_PASSES_FIXED");
        else if (isShared(*A))
            New.Flags.push_back("HPF_PASSES_SHARED");
        // Whether outside functions do store through their arguments, the run finds out.
        if (isStored(N, *A,
                     [&](const Access &Writer) { return !Writer.Escapes || !isOutside(Writer.Store); }))
            New.Flags.push_back("HPF_PASSES_STORED");
        return New;
    }

    /// As in `swap(&x[i], &x[i + 1])`. The members of a struct count separately, so structs are left out.
    bool isShared(Access Passed) const {
        if (elementTypeOf(Passed.Source)->isRecordType())
            return false;
        Passed.Escapes = Passed.IsConditional = false;
        return llvm::any_of(N.Accesses, [&](Access Other) {
            const bool Counts = Other.Source != Passed.Source && (Passed.Store || Other.Store) &&
                                !Other.Place.IsPrivate && !(Other.Escapes && slotOf(N, Other).IsFixed);
            Other.Escapes = false;
            if (Other.BlockRank > 0)
                Other.Place = withoutReach(Other);
            return Counts && Prove.Test.mustConflict(Other, Passed, N.outermost());
        });
    }

    bool isOutside(const Expr *Store) const {
        const auto *Call = cast<CallExpr>(Store);
        return P.Calls.of(Call).Outside.count(Call->getCallee()) && !libraryFunction(Call->getDirectCallee());
    }

    void addValue(const CallExpr *Call, unsigned Number, CalleeCheck::Argument &To) const {
        auto Use = llvm::find_if(N.Calls, [&](const CallUse &Each) { return Each.Call == Call; });
        if (Use == N.Calls.end())
            return;
        std::optional<Poly> Least = extreme(N, Use->Values[Number], false);
        std::optional<Poly> Most = extreme(N, Use->Values[Number], true);
        auto isUnsafe = [&](const Atom *A) { return A->Source && !N.isSafeEarly(A->Source); };
        if (!Least || !Most || Least->any(isUnsafe) || Most->any(isUnsafe) ||
            llvm::none_of(Call->arguments(), [&](const Expr *E) { return accessFor(N, E); }))
            return;
        To.Flags.push_back("HPF_PASSES_VALUE");
        To.Least = *Least;
        To.Most = *Most;
    }

    const Prover &Prove;
    const Nest &N;
    const Program &P;
    std::set<const Expr *> Added;
    std::vector<Root> Arrays;
};

} // namespace

/// As in `if (TRACING) trace(i)`, where the constant is 0.
static bool isSwitchedOff(const Nest &N, const Stmt *S) {
    for (; S != N.Mark.Loop && !N.HasLabels; S = N.U.parentOf(S)) {
        const auto *If = dyn_cast<IfStmt>(N.U.parentOf(S));
        const std::optional<int64_t> Test = If ? constantOf(If->getCond(), N.U.Context) : std::nullopt;
        if (Test && S == (*Test ? If->getElse() : If->getThen()) && !anyPart(S, llvm::IsaPred<SwitchCase>))
            return true;
    }
    return false;
}

void planCalleeCheck(const Prover &Prove, Construct &C) {
    const Nest &N = Prove.N;
    // The sequential loop is no forall, whose functions are pure in any case.
    if (N.isForall() || C.staysAsWritten())
        return;
    std::vector<CallUse> Calls = N.Calls;
    llvm::erase_if(Calls, [&](const CallUse &Use) { return isSwitchedOff(N, Use.Call); });
    for (const Expr *Part : {N.outermost().Head.Bound, N.outermost().Head.Step})
        forEachPart(Part, [&](const Stmt *S) {
            if (const auto *Call = dyn_cast<CallExpr>(S))
                Calls.push_back({Call, N.P.Calls.of(Call), &N.outermost()});
        });
    CheckPlanner Planner(Prove);
    for (const CallUse &Use : Calls) {
        if ((C.Undivided = obstacleInCall(Prove, Use)))
            return;
        for (const auto &[Callee, Call] : Use.Does.Outside)
            Planner.add(Callee, Call, Use.Call);
    }
    for (const Version &V : C.Versions)
        for (const Kernel &Step : N.U.Opts.Model.Processes ? ArrayRef(V.Steps) : ArrayRef<Kernel>()) {
            Planner.Result.ServesReads &= (Step.Flags & rt::HPF_IRREGULAR_READS) != 0;
            Planner.Result.ServesWrites &= (Step.Flags & rt::HPF_IRREGULAR_WRITES) != 0;
        }
    if (!Planner.Result.Calls.empty())
        C.Callees = std::make_shared<CalleeCheck>(std::move(Planner.Result));
}

} // namespace hpf
