// Rewrites names and calls: mapped arrays, allocations, the outside world, and functions that we cannot see.
#include "analysis/LibraryCalls.h"
#include "emit/Arrays.h"
#include "emit/Library.h"
#include "mapping/Callees.h"

using namespace clang;

namespace hpf {

static bool isMemoryFunction(StringRef Name) {
    return llvm::is_contained({"memcpy", "memmove", "memset", "memcmp"}, Name);
}

std::optional<std::string> Rewriter::name(const DeclRefExpr *Name) {
    if (const Mapping *Array = Processes && !IsStatic ? P.Maps.arrayOf(variableOf(Name)) : nullptr)
        return "HPF_ARRAY(" + Array->Name + ")";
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
    const WorldCall *World = Processes ? worldCall(Function) : nullptr;
    if (!World || World->Kind == WorldCall::Stream)
        return std::nullopt;
    if (World->Kind == WorldCall::Refused)
        U.Report.error(Name->getSourceRange(),
                       quoted(Library) + " cannot be used with processes on: " + World->Why);
    Out.Renamed.push_back(Function);
    return "hpf_io_" + Library.str();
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

    bool FromSystem =
        Callee && U.Context.getSourceManager().isInSystemHeader(Callee->getFirstDecl()->getLocation());
    bool MayAccept =
        !FromSystem && !(Callee && Callee->getBuiltinID()) && !Call->getCallee()->HasSideEffects(U.Context);
    std::string Target = MayAccept ? grouped(text(Call->getCallee())) : "0";
    const Expr *Bare = Argument->IgnoreParenImpCasts();
    QualType Pointee = Argument->getType()->getPointeeType();
    if (Pointee->isPointerType() && P.Pointers.rowHint(Argument).Mapped && !isa<UnaryOperator>(Bare) &&
        !Bare->HasSideEffects(U.Context))
        return format("HPF_LEND_ROWS({0}, {1}, {2})", Target, Number, text(Argument));
    if (!P.Pointers.pointsToMapped(Argument))
        return std::nullopt;

    // scanf and the mathematical functions touch one number.
    bool OneElement = (Library.ends_with("scanf") || (Callee && isKnownHarmless(Callee))) &&
                      Pointee->isArithmeticType() && !Pointee->isCharType() && !Library.starts_with("w");
    bool ReadOnly =
        Pointee.isConstant(U.Context) || (Library.ends_with("printf") && Number >= Callee->getNumParams());
    if (FromSystem && !OneElement && !IsInLoop)
        U.Report.warning("hpf-replicate", Argument->getSourceRange(),
                         quoted(Library) + " gets a replicated copy of the mapped array behind " +
                             U.quote(Argument));
    return format("HPF_LEND({0}, {1}, {2}, {3}, {4})", Target, Number,
                  OneElement ? std::to_string(U.Context.getTypeSizeInChars(Pointee).getQuantity())
                             : footprint(Argument),
                  ReadOnly ? "HPF_READ_ONLY" : "0", text(Argument));
}

std::optional<std::string> Rewriter::call(const CallExpr *Call) {
    if (const Allocation *Site = P.Sites.at(Call))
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
    if (auto First = llvm::find_if(Call->arguments(), isPointer);
        P.Maps.isDeallocator(Callee) && First != Call->arg_end()) {
        std::string Original = withArguments(Callee->getName().str(), [&](unsigned Number) {
            return Call->getArg(Number) == *First ? std::optional("hpf_block") : std::nullopt;
        });
        return format("HPF_DEALLOCATE(({0}), {1})", text(*First), Original);
    }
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
    if (llvm::none_of(Loans, [](const auto &Loan) { return Loan.has_value(); }))
        return std::nullopt;
    return "HPF_CALL(" +
           withArguments(text(Call->getCallee()), [&](unsigned Number) { return Loans[Number]; }) + ")";
}

} // namespace hpf
