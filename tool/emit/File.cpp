// Puts the rewritten program between its prologue and its constructor.
#include "emit/File.h"
#include "emit/Arrays.h"
#include "emit/AsWritten.h"
#include "emit/Checks.h"
#include "emit/Globals.h"
#include "emit/Images.h"
#include "emit/Library.h"
#include "emit/Summaries.h"
#include "program/ThreadState.h"
#include "source/OwnOpenMP.h"
#include "source/Splicer.h"
#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace hpf {

/// Puts text after a function, whose last brace may be part of a larger replacement.
static void appendTo(const Output &Out, const Decl *Function, const std::string &Text, Replacements &Edits) {
    const unsigned End = Out.P.U.Log.range(Function->getSourceRange()).End;
    auto Last = llvm::find_if(Edits, [&](const Replacement &Edit) { return Edit.Tokens.contains(End - 1); });
    if (Last == Edits.end())
        Last = Edits.insert(Last, {{End - 1, End}, "}"});
    Last->Text += Text + "\n";
}

/// Declares the copies that the text just printed calls, and adds them to those that need a definition.
static std::string declareCopies(Output &Out, llvm::SetVector<const FunctionDecl *> &Copied) {
    std::string Text;
    for (const FunctionDecl *Function :
         llvm::SetVector<const FunctionDecl *>(Out.Copied.begin(), Out.Copied.end())) {
        Text += format("static __typeof__({0}) hpf_plain_{0}{1}; ", Function->getName(),
                       Function->isNoReturn() ? " __attribute__((__noreturn__))" : "");
        Copied.insert(Function);
    }
    Out.Copied.clear();
    return Text.empty() ? "" : "HPF_BEGIN_LOOP " + Text + "HPF_END_LOOP ";
}

/// Each copy follows its function, where the same macros hold. It may ask for more.
static void defineCopies(Output &Out, llvm::SetVector<const FunctionDecl *> &Copied, Replacements &Edits) {
    for (size_t Number = 0; Number < Copied.size(); ++Number) {
        const FunctionDecl *Function = Copied[Number];
        const std::string Copy = PlainRewriter(Out).copyOf(Function);
        appendTo(Out, Function,
                 "\n" + declareCopies(Out, Copied) + "HPF_BEGIN_LOOP" + Copy + "\nHPF_END_LOOP", Edits);
    }
}

/// Declares, before the top-level declaration that needs them, the replacements of functions.
static void declareRenamed(Output &Out, const Decl *User, std::set<const Decl *> &Declared,
                           llvm::SetVector<const FunctionDecl *> &Copied, Replacements &Edits) {
    const TokenLog &Log = Out.P.U.Log;
    unsigned Begin = Log.position(User->getBeginLoc());
    while (Begin > 0 && !Log[Begin - 1].Tok.isOneOf(tok::semi, tok::r_brace) &&
           Log[Begin - 1].File == Log[Begin].File)
        --Begin;
    std::string Text;
    for (const FunctionDecl *Function : std::exchange(Out.Renamed, {})) {
        if (!Declared.insert(Function->getCanonicalDecl()).second)
            continue;
        StringRef Name = libraryName(Function);
        Text += Function->isImplicit()
                    ? format("extern {0} hpf_io_{1}(); ", Function->getReturnType().getAsString(), Name)
                    : format("extern __typeof__({0}) hpf_io_{0}{1}; ", Name,
                             Function->isNoReturn() ? " __attribute__((__noreturn__))" : "");
    }
    Text += declareCopies(Out, Copied);
    Text += std::exchange(Out.Ahead, "");
    if (!Text.empty())
        Edits.push_back({{Begin, Begin}, Text});
    if (!Out.Behind.empty())
        appendTo(Out, User, std::exchange(Out.Behind, ""), Edits);
}

static Replacements rewriteProgram(Output &Out) {
    const Unit &U = Out.P.U;
    Replacements Edits;
    for (const Directive &D : Out.P.All)
        Out.Directives[D.Tokens.Begin] = {D.Tokens, emitDirective(Out, D)};
    for (const auto &[Begin, Edit] : Out.Directives)
        Edits.push_back(Edit);

    std::map<unsigned, const DeclaratorDecl *> InOrder;
    for (const DeclaratorDecl *Member : llvm::concat<const DeclaratorDecl *const>(
             std::vector<const DeclaratorDecl *>(U.Globals.begin(), U.Globals.end()),
             std::vector<const DeclaratorDecl *>(U.Functions.begin(), U.Functions.end())))
        InOrder[U.Log.position(Member->getLocation())] = Member;
    Rewriter R(Out);
    std::set<const Decl *> Declared;
    llvm::SetVector<const FunctionDecl *> Copied;
    for (const auto &[Position, Member] : InOrder) {
        if (const auto *Variable = dyn_cast<VarDecl>(Member))
            llvm::append_range(Edits, rewriteGlobal(R, Variable));
        else
            R.collect(Member->getBody(), Edits);
        if (const auto *Function = dyn_cast<FunctionDecl>(Member))
            guardExtrinsic(Out.P, Function, Edits);
        declareRenamed(Out, Member, Declared, Copied, Edits);
    }
    defineCopies(Out, Copied, Edits);
    return Edits;
}

/// A job of one process starts MPI only if the program has a use for it.
static bool callsMPI(const Unit &U) {
    bool Found = false;
    U.forEachPartOfProgram([&](const Stmt *S) {
        Found |= isa<CallExpr>(S) && libraryName(cast<CallExpr>(S)->getDirectCallee()).starts_with("MPI_");
    });
    return Found;
}

static std::string prologue(const Unit &U) {
    std::string Text = format("/* Written by hpf-c-rewrite -mode={0} */\n", U.Opts.Model.name());
    Text += "#ifndef __HPF__\n#define __HPF__ 1\n#endif\n";
    if (U.Opts.Model.Threads && !hasOwnOpenMP(U.Log.PP))
        Text += "#undef _OPENMP\n";
    if (U.Context.getLangOpts().PackStruct == 1)
        Text += "#define HPF_PACKS_STRUCTS\n";
    return Text + "#include <hpf/runtime.h>";
}

static void emitWatches(const Program &P, Code &Constructor) {
    const WatchedState Watched = watchedState(P);
    for (const auto &[Holds, Name] :
         {std::pair(Watched.Errno, "HPF_WATCH_ERRNO"), std::pair(Watched.Flags, "HPF_WATCH_FLAGS"),
          std::pair(Watched.StackLimit, "HPF_WATCH_STACK_LIMIT")})
        if (Holds)
            Constructor.line(format("hpf_watch({0});", Name));
}

std::string emitFile(const Program &P, const std::vector<Construct> &Constructs, const Chains &Tiled,
                     const Regions &Safe, ArrayRef<SourceLocation> IdlePragmas) {
    const Unit &U = P.U;
    Printer Print(U.Log, U.Report);
    dropImages(P, Print);
    const Replacements Omissions = omitPragmas(Print, IdlePragmas);
    Output Out(P, Print, Tiled, Safe);
    for (const auto &[Loop, Second] : Safe.ByLoop)
        if (!(Second.Flags & rt::HPF_IS_PARALLEL))
            Out.MovedPragmas[Loop] = Print.takeLoopPragmas(Loop->getBeginLoc());
    for (const Construct &C : Constructs) {
        if (C.staysAsWritten())
            continue;
        Out.Constructs[C.N->Mark.Loop] = &C;
        if (C.Spanned)
            Out.Teams[C.Spanned->Loop] = C.Spanned.get();
        Print.dropLoopPragmas(C.N->Mark.Loop->getForLoc());
        for (const Variant &V : C.Variants)
            for (const LoopPlan &Step : V.Steps)
                for (const Loop &L : C.N->Loops)
                    if (Step.levelOf(&L) >= 0 || Step.Jams.count(L.For) || !Step.Lanes.empty() ||
                        Step.Inspected)
                        Print.dropLoopPragmas(L.Statement->getBeginLoc());
    }
    std::optional<Checks> Checking;
    if (U.Opts.Check)
        Out.Checking = &Checking.emplace(P, Constructs, Print);
    for (const auto &[For, Waiting] : Tiled.Links)
        for (const Level &L : Waiting.Plan.Levels)
            Print.dropLoopPragmas(L.L->For->getForLoc());
    Replacements Edits = rewriteProgram(Out);
    llvm::append_range(Edits, Omissions);
    std::optional<GlobalUses> Globals;
    if (U.Opts.Model.Processes)
        llvm::append_range(Edits, describeStaticLocals(U, Globals.emplace(P)));
    std::string Program = printProgram(Print, std::move(Edits), U.Report);

    FileArrays Arrays = emitFileArrays(Out);
    if (std::optional<std::string> Registration = emitSummaries(Out, Arrays.After))
        Arrays.Creation.push_back(*Registration);
    if (Globals)
        Arrays.Creation.push_back(emitGlobals(U, *Globals, Arrays.After));
    for (const FunctionDecl *Function : Tiled.Joiners)
        Arrays.Creation.push_back(format("hpf_chain_register((hpf_function){0})", Function->getName()));
    if (U.Opts.Model.Processes && callsMPI(U)) {
        Arrays.Before.line("extern int hpf_io_MPI_Init(int *, char ***);");
        Arrays.Creation.emplace_back("hpf_io_MPI_Init(0, 0)");
    }
    Code &End = Arrays.After;
    End.open("static __attribute__((__constructor__(101))) void hpf_start_file(void)");
    End.line(format("hpf_this_object_must_be_linked_with_mode_{0}();", U.Opts.Model.name()));
    emitWatches(P, End);
    if (U.Opts.Check)
        End.line("hpf_check_start();");
    for (const std::string &Statement : Arrays.Creation)
        End.line(Statement + ";");
    End.close();
    return prologue(U) + Arrays.Before.Text + Program + "\n" + End.Text + "\n";
}

} // namespace hpf
