// Rewrites names and calls: mapped arrays, allocations, the outside world, and functions that we cannot see.
#include "emit/Arrays.h"
#include "emit/CalleeCheck.h"
#include "emit/Images.h"
#include "emit/Library.h"
#include "emit/Outside.h"
#include "passes/Slots.h"
#include "program/Callees.h"
#include "program/LibraryCalls.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {

std::optional<std::string> Rewriter::name(const DeclRefExpr *Name) {
    if (const Mapping *Array = Processes ? P.Maps.arrayOf(variableOf(Name)) : nullptr)
        return arrayText(P, *Array, IsStatic);
    const auto *Function = dyn_cast<FunctionDecl>(Name->getDecl());
    StringRef Library = libraryName(Function);
    if (Library.starts_with("hpf_") && Function->isImplicit())
        U.Report.error(Name->getSourceRange(),
                       quoted(Library) + " is not declared; <hpf.h> holds the library");
    if (extrinsicKind(Function) != Extrinsic::No)
        U.Report.error("hpf-invalid-call", Name->getSourceRange(),
                       quoted(Function->getName()) + " is extrinsic, so it must be called by its name");
    if ((Library == "free" || Library == "realloc") && Function->isExternC())
        return "hpf_" + Library.str();
    const bool MasksSignals =
        U.Opts.Model.Threads && (Library == "sigprocmask" || Library == "pthread_sigmask");
    return Processes || MasksSignals ? standIn(*this, Name, IsStatic) : std::nullopt;
}

/// The argument as a loan, if the callee may not know that it is mapped.
std::optional<std::string> Rewriter::lend(const CallExpr *Call, unsigned Number) {
    const Expr *Argument = Call->getArg(Number);
    const FunctionDecl *Callee = Call->getDirectCallee();
    StringRef Library = libraryName(Callee);
    const WorldCall *World = worldCall(Callee);
    bool IsIntrinsic = Callee && Callee->getName().starts_with("__builtin_") && !Library.starts_with("str") &&
                       !Library.starts_with("mem");
    if (!Argument->getType()->isPointerType() || IsIntrinsic || Library.starts_with("hpf_") ||
        Library == "free" || Library == "realloc" || (World && World->Kind == WorldCall::OnceMapped) ||
        (Callee && Library.empty() && Number < Callee->getDefinition()->getNumParams()))
        return std::nullopt;

    const LibraryFunction *Entry = libraryFunction(Callee);
    const LibraryParameter::UseType Use = Entry ? Entry->parameter(Number).Use : LibraryParameter::Number;
    const bool FromSystem = Callee && isFromSystem(Callee);
    const bool MayAccept = !FromSystem && !Call->getCallee()->HasSideEffects(U.Context);
    const std::string Target = MayAccept ? grouped(text(Call->getCallee())) : "0";
    const Expr *Bare = Argument->IgnoreParenImpCasts();
    const QualType Pointee = Argument->getType()->getPointeeType();
    if (Use == LibraryParameter::StoresEnd && P.Pointers.pointsToMapped(Call->getArg(0)))
        return "HPF_LOAN_END(" + text(Argument) + ")";
    if (Pointee->isPointerType() && P.Pointers.rowHint(Argument).Mapped && !isa<UnaryOperator>(Bare) &&
        !Bare->HasSideEffects(U.Context) && !Entry)
        return format("HPF_LEND_ROWS({0}, {1}, {2})", Target, Number, text(Argument));
    if (!P.Pointers.pointsToMapped(Argument) || Use == LibraryParameter::Ignores)
        return std::nullopt;

    const Construct *Around = construct();
    const Access *Passed = Around ? accessFor(*Around->N, Argument) : nullptr;
    const std::optional<std::string> Extent =
        extentText(Call, Number, [&](const Expr *E) { return text(E); });
    const bool MayBeWhole = !Extent || (isa<DeclRefExpr, MemberExpr>(Bare) && !constantExtent(Call, Number));
    if (FromSystem && MayBeWhole && !IsInLoop)
        U.Report.warning("hpf-replicate", Argument->getSourceRange(),
                         quoted(Library) + " gets a replicated copy of the mapped array behind " +
                             U.quote(Argument));
    auto flagsFor = [&](bool ReadOnly) {
        const bool IsUnchanging =
            Passed && (Around->N->isForall() ||
                       (!isStored(*Around->N, *Passed) &&
                        (slotOf(*Around->N, *Passed).IsFixed || P.Calls.isDeclaredPure(Callee))));
        return !ReadOnly ? "0" : IsUnchanging ? "HPF_READ_ONLY | HPF_UNCHANGING" : "HPF_READ_ONLY";
    };
    std::string Footprint = Around ? checkedFootprint(*Around, Argument) : "0";
    std::string Flags = flagsFor(Pointee.isConstant(U.Context) || (Passed && !Passed->Store));
    if (Entry) {
        // The program may have a function of this name in another file.
        auto unlessKnown = [&](const std::string &Own, const std::string &Tables) {
            return FromSystem ? Tables
                              : format("(hpf_function_is_known((hpf_function){0}) ? {1} : {2})", Target, Own,
                                       Tables);
        };
        Footprint = unlessKnown(Footprint, Extent ? "hpf_footprint_of(" + *Extent + ")" : "0");
        Flags = unlessKnown(Flags, flagsFor(!Entry->parameter(Number).isWritten()));
    }
    return format("HPF_LEND({0}, {1}, {2}, {3}, {4})", Target, Number, Footprint, Flags, text(Argument));
}

/// For strtok and its kin, which may go on in the string of an earlier call: the loan of that string.
static std::string lendRest(Rewriter &R, const CallExpr *Call) {
    const StringRef Name = libraryName(Call->getDirectCallee());
    if (!llvm::is_contained({"strtok", "strtok_r", "strsep"}, Name) ||
        !libraryFunction(Call->getDirectCallee()) || !R.P.Pointers.pointsToMapped(Call) ||
        Call->getNumArgs() < 2)
        return "";
    auto argument = [&](bool Exists, unsigned Number) {
        const Expr *E = Call->getArg(Number);
        return Exists && !E->HasSideEffects(R.U.Context) ? R.text(E) : "0";
    };
    return format("hpf_lend_rest({0}, {1}, __FILE__, __LINE__), ", argument(Name != "strsep", 0),
                  argument(Name != "strtok", Name == "strsep" ? 0 : Call->getNumArgs() - 1));
}

std::optional<std::string> Rewriter::call(const CallExpr *Call) {
    if (const Allocation *Site = P.Sites.at(Call); Site && isHeapCall(Call))
        return emitAllocation(*this, Call, *Site);
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!routineName(Call).empty())
        return emitRoutine(*this, Call);
    if (extrinsicKind(Callee) != Extrinsic::No)
        return emitExtrinsicCall(*this, Call);
    auto withArguments = [&](const std::string &Name,
                             llvm::function_ref<std::optional<std::string>(unsigned)> Changed) {
        std::vector<std::string> Arguments;
        for (unsigned Number = 0; Number < Call->getNumArgs(); ++Number) {
            std::optional<std::string> New = Changed(Number);
            Arguments.push_back(New ? *New : text(Call->getArg(Number)));
        }
        return Name + "(" + llvm::join(Arguments, ", ") + ")";
    };
    auto isPointer = [](const Expr *E) { return E->getType()->isPointerType(); };
    if (!Processes || IsStatic)
        return std::nullopt;
    if (isMemoryFunction(libraryName(Callee))) {
        if (llvm::none_of(Call->arguments(),
                          [&](const Expr *E) { return isPointer(E) && P.Pointers.pointsToMapped(E); }))
            return std::nullopt;
        return withArguments("hpf_" + libraryName(Callee).str(), [](unsigned) { return std::nullopt; });
    }
    std::vector<std::optional<std::string>> Loans;
    for (unsigned Number = 0; Number < Call->getNumArgs(); ++Number)
        Loans.push_back(lend(Call, Number));
    const std::string Rest = lendRest(*this, Call);
    if (Rest.empty() && llvm::none_of(Loans, [](const auto &Loan) { return Loan.has_value(); }))
        return std::nullopt;
    const std::string Lent =
        withArguments(text(Call->getCallee()), [&](unsigned Number) { return Loans[Number]; });
    const bool MayPointIntoLoan = Call->getType()->isObjectPointerType() && !U.isDiscarded(Call);
    return "HPF_CALL(" + Rest + (MayPointIntoLoan ? "HPF_LOAN_RESULT(" + Lent + ")" : Lent) + ")";
}

} // namespace hpf
