// Stand-ins for names, and copy-ins for arguments.
#include "instrument/Arrays.h"
#include "instrument/Parts.h"
#include "passes/Slots.h"
#include "program/Callees.h"
#include "program/LibraryCalls.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {

std::optional<std::string> rewriteName(Rewriter &R, const DeclRefExpr *Name) {
    if (const Mapping *Array = R.Processes ? R.P.Maps.arrayOf(variableOf(Name)) : nullptr)
        return arrayText(R.P, *Array, R.IsStatic);
    const auto *Function = dyn_cast<FunctionDecl>(Name->getDecl());
    StringRef Library = libraryName(Function);
    if (Library.starts_with("hpf_") && Function->isImplicit())
        R.U.Report.error(Name->getSourceRange(),
                         quoted(Library) + " is not declared; <hpf.h> holds the library");
    if (extrinsicKind(Function) != Extrinsic::No)
        R.U.Report.error("hpf-invalid-call", Name->getSourceRange(),
                         quoted(Function->getName()) + " is extrinsic, so it must be called by its name");
    if ((Library == "free" || Library == "realloc") && Function->isExternC())
        return "hpf_" + Library.str();
    const bool MasksSignals =
        R.U.Opts.Model.Threads && (Library == "sigprocmask" || Library == "pthread_sigmask");
    return R.Processes || MasksSignals ? standIn(R, Name, R.IsStatic) : std::nullopt;
}

/// The argument as a copy-in, if the callee may not know that it is mapped.
static std::optional<std::string> copyIn(Rewriter &R, const CallExpr *Call, unsigned Number) {
    const Expr *Argument = Call->getArg(Number);
    const FunctionDecl *Callee = Call->getDirectCallee();
    StringRef Library = libraryName(Callee);
    const WorldCall *World = worldCall(Callee);
    bool IsIntrinsic = Callee && Callee->getName().starts_with("__builtin_") && !Library.starts_with("str") &&
                       !Library.starts_with("mem") && !libraryFunction(Callee);
    if (!Argument->getType()->isPointerType() || IsIntrinsic || Library.starts_with("hpf_") ||
        Library == "free" || Library == "realloc" || (World && World->Kind == WorldCall::OnceMapped) ||
        (Callee && Library.empty() && Number < Callee->getDefinition()->getNumParams()))
        return std::nullopt;

    const LibraryFunction *Entry = libraryFunction(Callee);
    const LibraryParameter::UseType Use = Entry ? Entry->parameter(Number).Use : LibraryParameter::Number;
    const bool FromSystem = Callee && isFromSystem(Callee);
    const bool MayAccept = !FromSystem && !Call->getCallee()->HasSideEffects(R.U.Context);
    const std::string Target = MayAccept ? grouped(R.text(Call->getCallee())) : "0";
    const Expr *Bare = Argument->IgnoreParenImpCasts();
    const QualType Pointee = Argument->getType()->getPointeeType();
    if (Use == LibraryParameter::StoresEnd && R.P.Pointers.pointsToMapped(Call->getArg(0)))
        return "HPF_COPY_IN_END(" + R.text(Argument) + ")";
    if (Pointee->isPointerType() && R.P.Pointers.rowHint(Argument).Mapped && !isa<UnaryOperator>(Bare) &&
        !Bare->HasSideEffects(R.U.Context) && !Entry)
        return format("HPF_COPY_IN_ROWS({0}, {1}, {2}, {3})", Target, Number, tableDepth(Argument->getType()),
                      R.text(Argument));
    if (!R.P.Pointers.pointsToMapped(Argument) || Use == LibraryParameter::Ignores)
        return std::nullopt;

    const Construct *Around = R.construct();
    const Access *Passed = Around ? accessFor(*Around->N, Argument) : nullptr;
    const std::optional<std::string> Extent =
        extentText(Call, Number, [&](const Expr *E) { return R.text(E); });
    const bool MayBeWhole = !Extent || (isa<DeclRefExpr, MemberExpr>(Bare) && !constantExtent(Call, Number));
    if (FromSystem && MayBeWhole && !R.IsInLoop)
        R.U.Report.warning("hpf-replicate", Argument->getSourceRange(),
                           quoted(Library) + " gets a replicated copy of the mapped array behind " +
                               R.U.quote(Argument));
    auto flagsFor = [&](bool ReadOnly) {
        const bool IsUnchanging =
            Passed && (Around->N->isForall() ||
                       (!isStored(*Around->N, *Passed) &&
                        (slotOf(*Around->N, *Passed).IsFixed || R.P.Calls.isDeclaredPure(Callee))));
        return !ReadOnly ? "0" : IsUnchanging ? "HPF_READ_ONLY | HPF_UNCHANGING" : "HPF_READ_ONLY";
    };
    std::string Footprint = Around ? checkedFootprint(*Around, Argument) : "0";
    std::string Flags = flagsFor(Pointee.isConstant(R.U.Context) || (Passed && !Passed->Store));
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
    return format("HPF_COPY_IN({0}, {1}, {2}, {3}, {4})", Target, Number, Footprint, Flags, R.text(Argument));
}

/// For strtok and its kin, which may go on in the string of an earlier call: the copy-in of that string.
static std::string copyInRest(Rewriter &R, const CallExpr *Call) {
    const StringRef Name = libraryName(Call->getDirectCallee());
    if (!llvm::is_contained({"strtok", "strtok_r", "strsep"}, Name) ||
        !libraryFunction(Call->getDirectCallee()) || !R.P.Pointers.pointsToMapped(Call) ||
        Call->getNumArgs() < 2)
        return "";
    auto argument = [&](bool Exists, unsigned Number) {
        const Expr *E = Call->getArg(Number);
        return Exists && !E->HasSideEffects(R.U.Context) ? R.text(E) : "0";
    };
    return format("hpf_copy_in_rest({0}, {1}, __FILE__, __LINE__), ", argument(Name != "strsep", 0),
                  argument(Name != "strtok", Name == "strsep" ? 0 : Call->getNumArgs() - 1));
}

std::optional<std::string> rewriteCall(Rewriter &R, const CallExpr *Call) {

    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!routineName(Call).empty())
        return emitRoutine(R, Call);
    if (extrinsicKind(Callee) != Extrinsic::No)
        return emitExtrinsicCall(R, Call);
    auto isPointer = [](const Expr *E) { return E->getType()->isPointerType(); };
    if (!R.Processes || R.IsStatic)
        return std::nullopt;
    if (isMemoryFunction(libraryName(Callee))) {
        if (llvm::none_of(Call->arguments(),
                          [&](const Expr *E) { return isPointer(E) && R.P.Pointers.pointsToMapped(E); }))
            return std::nullopt;
        return R.callOf(Call, "hpf_" + libraryName(Callee).str());
    }
    std::vector<std::optional<std::string>> CopyIns;
    for (unsigned Number = 0; Number < Call->getNumArgs(); ++Number)
        CopyIns.push_back(copyIn(R, Call, Number));
    const std::string Rest = copyInRest(R, Call);
    if (Rest.empty() && llvm::none_of(CopyIns, [](const auto &CopyIn) { return CopyIn.has_value(); }))
        return std::nullopt;
    std::vector<std::string> Arguments;
    for (const auto &[CopyIn, Argument] : llvm::zip(CopyIns, Call->arguments()))
        Arguments.push_back(CopyIn ? *CopyIn : R.text(Argument));
    const std::string Passed = R.text(Call->getCallee()) + "(" + llvm::join(Arguments, ", ") + ")";
    const bool MayPointIntoCopyIn = Call->getType()->isObjectPointerType() && !R.U.isDiscarded(Call);
    return "HPF_CALL(" + Rest + (MayPointIntoCopyIn ? "HPF_COPY_IN_RESULT(" + Passed + ")" : Passed) + ")";
}

} // namespace hpf
