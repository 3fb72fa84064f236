#include "instrument/Parts.h"
#include "program/LibraryCalls.h"
#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>

using namespace clang;

namespace hpf {

/// Also in `verbose && printf(...)` and the arms of a `?:`.
static bool isUnused(const Unit &U, const Expr *E) {
    const auto *User = dyn_cast_or_null<Expr>(U.parentOf(E));
    const auto *Logical = dyn_cast_or_null<BinaryOperator>(User);
    const auto *Choice = dyn_cast_or_null<ConditionalOperator>(User);
    const bool PassesOn = isa_and_nonnull<ParenExpr, CastExpr>(User) || (Choice && Choice->getCond() != E) ||
                          (Logical && Logical->isLogicalOp() && Logical->getRHS() == E);
    return U.isDiscarded(E) || (PassesOn && isUnused(U, User));
}

static bool isCalledForEffect(const Unit &U, const DeclRefExpr *Name) {
    const Stmt *User = U.parentOf(Name);
    while (isa_and_nonnull<ParenExpr, ImplicitCastExpr>(User))
        User = U.parentOf(User);
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    return Call && Call->getCallee()->IgnoreParenImpCasts() == Name && isUnused(U, Call);
}

/// Declares `Name` before the function or variable that is being printed. Such a declaration cannot take its
/// type from one that follows it, or from a builtin.
static void declareAhead(Rewriter &R, const FunctionDecl *Function, const std::string &Name) {
    const Builtin::Context &Builtins = R.U.Context.BuiltinInfo;
    const unsigned Id = Function->getBuiltinID();
    const bool IsVisible = (!Id || Builtins.isPredefinedLibFunction(Id) || Builtins.isLibFunction(Id)) &&
                           llvm::any_of(Function->redecls(), [&](const FunctionDecl *D) {
                               return !D->isImplicit() && !D->isLocalExternDecl() &&
                                      !R.U.Context.getSourceManager().isBeforeInTranslationUnit(
                                          Function->getLocation(), D->getLocation());
                           });
    std::string Text = Name;
    if (IsVisible)
        Text = format("__typeof__({0}) {1}", Function->getName(), Name);
    else
        Function->getType().getAsStringInternal(Text, R.U.Context.getPrintingPolicy());
    if (const auto *Format = Function->getAttr<FormatAttr>())
        Text += format(" __attribute__((__format__(__printf__, {0}, {1})))", Format->getFormatIdx(),
                       Format->getFirstArg());
    Text = "HPF_WARNINGS_OFF extern " + Text + "; HPF_WARNINGS_ON ";
    if (!StringRef(R.Out.Ahead).contains(Text))
        R.Out.Ahead += Text;
}

std::optional<std::string> standIn(Rewriter &R, const DeclRefExpr *Name, bool IsConstant) {
    const auto *Function = dyn_cast<FunctionDecl>(Name->getDecl());
    const WorldCall *World = listedCall(Function);
    if (!World || (World->Kind == WorldCall::Stream && (!World->Writes || isCalledForEffect(R.U, Name))))
        return std::nullopt;
    const StringRef Library = libraryName(Function);
    // Only the run can tell whether another file of the program defines it.
    const bool MayBeOwn = !isSurelyLibrarys(Function);
    const std::string Identity = hpf::format("\"{0}\", (void (*)(void)){0}", Library);
    if (MayBeOwn && IsConstant)
        return std::nullopt;
    if (World->Kind == WorldCall::Refused) {
        const std::string Refusal = quoted(Library) + " cannot be used with processes on: " + World->Why;
        // No program has functions of its own with these names.
        if (MayBeOwn && !Library.ends_with("fork") && !Library.starts_with("exec"))
            return format("(hpf_require_own({0}, {1}, __FILE__, __LINE__), {2})", Identity,
                          stringLiteral(Refusal), Library);
        R.U.Report.error(Name->getSourceRange(), Refusal);
    }
    const std::string Usual = "hpf_io_" + Library.str();
    std::string Chosen = Usual;
    // In the strict dialects, glibc gives `signal` the older meaning.
    if (const auto *Label = Function->getAttr<AsmLabelAttr>(); Label && Label->getLabel() == "__sysv_signal")
        Chosen = "hpf_io_sysv_signal";
    if (Library.starts_with("fwrite") && isCalledForEffect(R.U, Name))
        Chosen = "hpf_io_fwrite_untested";
    const bool IsIntrinsic = Function->getBuiltinID() && World->Kind == WorldCall::Wrapped;
    if (Chosen != Usual || IsIntrinsic || World->Writes ||
        (Function->isLocalExternDecl() && !Function->isImplicit()))
        declareAhead(R, Function, Chosen);
    else
        R.Out.Renamed.push_back(Function);
    return MayBeOwn ? format("(hpf_is_in_c_library({0}) ? {1} : {2})", Identity, Chosen, Library) : Chosen;
}

/// Whether the assembly reads a clock or a generator of the processor's.
static bool readsCounter(const GCCAsmStmt *Assembly) {
    const std::string Text = Assembly->getAsmString()->getString().lower();
    return llvm::any_of(
        std::array{"rdtsc", "rdrand", "rdseed", "rdpmc", "cntvct", "cntpct", "mftb", "rdcycle", "rdtime"},
        [&](const char *Instruction) { return StringRef(Text).contains(Instruction); });
}

static std::string sharedOutputs(Rewriter &R, const GCCAsmStmt *Assembly) {
    std::string Text;
    for (const Expr *Output : Assembly->outputs())
        if (Output->getType()->isIntegerType() && !Output->HasSideEffects(R.U.Context, false))
            Text += format(" {0} = (__typeof__({0}))hpf_value_of_zero((unsigned long)({0}));",
                           R.verbatim(Output));
    return Text;
}

std::optional<std::string> withOutsideWorld(Rewriter &R, const Stmt *S, std::optional<std::string> New,
                                            llvm::function_ref<std::string()> Plain) {
    if (!R.Processes || R.IsInLoop)
        return New;
    if (const auto *Assembly = dyn_cast<GCCAsmStmt>(S); Assembly && readsCounter(Assembly))
        New = "{ " + (New ? *New : Plain()) + sharedOutputs(R, Assembly) + " }";
    if (const std::string Body = New ? "" : signalPointAsBody(R, S); !Body.empty())
        New = StringRef(Plain()).rtrim().drop_back().str() + " " + Body + ";";
    const std::string Point = signalPointBefore(R, S);
    if (Point.empty())
        return New;
    const std::string Text = New ? *New : Plain();
    return isa<Expr>(S) ? Point + ", " + Text : "{ " + Point + "; " + Text + " }";
}

} // namespace hpf
