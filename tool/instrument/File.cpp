// Puts the rewritten program between its prologue and its constructor.
#include "instrument/File.h"
#include "emit/Regions.h"
#include "instrument/Arrays.h"
#include "instrument/Instrumenter.h"
#include "instrument/Parts.h"
#include "program/ThreadState.h"
#include "source/Imported.h"
#include "source/OwnOpenMP.h"
#include "source/Splicer.h"
#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace hpf {

/// Puts text after a function, whose last brace may be part of a larger replacement.
static void appendTo(const Output &Out, const Decl *Function, const std::string &Text, Replacements &Edits) {
    const unsigned End = Out.U.Log.range(Function->getSourceRange()).End;
    auto Last = llvm::find_if(Edits, [&](const Replacement &Edit) { return Edit.Tokens.contains(End - 1); });
    if (Last == Edits.end())
        Last = Edits.insert(Last, {{End - 1, End}, "}"});
    Last->Text += Text;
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
    return Text.empty() ? "" : "HPF_WARNINGS_OFF " + Text + "HPF_WARNINGS_ON ";
}

/// Each copy follows its function, where the same macros hold. It may ask for more.
static void defineCopies(Output &Out, llvm::SetVector<const FunctionDecl *> &Copied, Replacements &Edits) {
    for (size_t Number = 0; Number < Copied.size(); ++Number) {
        const FunctionDecl *Function = Copied[Number];
        const std::string Copy = plainCopyOf(Out, Function);
        appendTo(Out, Function,
                 " " + declareCopies(Out, Copied) + "HPF_WARNINGS_OFF" +
                     marks::resume(Function->getLocation()) + Copy + " HPF_WARNINGS_ON",
                 Edits);
    }
}

/// Declares, before the top-level declaration that needs them, the replacements of functions.
static void declareRenamed(Output &Out, const Decl *User, std::set<const Decl *> &Declared,
                           llvm::SetVector<const FunctionDecl *> &Copied, Replacements &Edits) {
    const TokenLog &Log = Out.U.Log;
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
    const Unit &U = Out.U;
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
        R.IsStatic = isa<VarDecl>(Member);
        if (const Stmt *Text = R.IsStatic ? cast<VarDecl>(Member)->getInit() : Member->getBody())
            R.collect(Text, Edits);
        if (const auto *Function = dyn_cast<FunctionDecl>(Member))
            guardExtrinsic(Out.P, Function, Edits);
        declareRenamed(Out, Member, Declared, Copied, Edits);
    }
    for (const auto &[Function, Text] : Out.Elsewhere)
        appendTo(Out, Function, Text, Edits);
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
    if (hasOwnOpenMP(U.Log.PP))
        Text += "#define HPF_OWN_OPENMP\n";
    if (U.Context.getLangOpts().PackStruct == 1)
        Text += "#define HPF_PACKS_STRUCTS\n";
    return Text + renameImported(U.Opts) + "#include <hpf/generated.h>";
}

static std::vector<std::string> watchesOf(const Program &P, const LastWords &Stopping) {
    const WatchedState Watched = watchedState(P);
    std::vector<std::string> Calls;
    for (const auto &[Holds, Name] :
         {std::pair(Watched.Errno, "HPF_WATCH_ERRNO"), std::pair(Watched.Flags, "HPF_WATCH_FLAGS"),
          std::pair(Watched.StackLimit, "HPF_WATCH_STACK_LIMIT"),
          std::pair(hasOwnOpenMP(P.U.Log.PP), "HPF_WATCH_THREADS"),
          std::pair(P.U.Opts.Model.Processes && Stopping.mayGoToOutput(), "HPF_WATCH_STOPS")})
        if (Holds)
            Calls.push_back(format("hpf_watch({0})", Name));
    return Calls;
}

/// A header is also printed on generated lines, where `__LINE__` would have another value.
static void freezeLineNumbers(const Unit &U, const ForStmt *For, Printer &Print) {
    const SourceManager &SM = U.Context.getSourceManager();
    for (unsigned At = U.Log.position(For->getLParenLoc()); At < U.Log.position(For->getRParenLoc()); ++At)
        if (const Token &Tok = U.Log[At].Tok;
            Tok.is(tok::numeric_constant) &&
            SM.isWrittenInScratchSpace(SM.getSpellingLoc(Tok.getLocation())) &&
            !SM.isInSystemMacro(Tok.getLocation()))
            Print.Respelled.try_emplace(At, U.Log.PP.getSpelling(Tok));
}

/// The program's own pragmas cannot stay before a loop that is changed or gone.
static void dropLoopPragmas(const Kernel &Plan, Printer &Print) {

    auto isChanged = [](const Node &N) { return N.Over || N.Threads; };
    for (const Loop &L : Plan.N->Loops)
        if (L.For && (Plan.Inspected || Plan.levelOf(&L) >= 0 ||
                      Plan.Body.find([&](const Node &N) { return N.Source == L.For && isChanged(N); })))
            Print.dropLoopPragmas(L.For->getForLoc());
}

static void findLoops(Output &Out, Printer &Print) {
    for (const auto &[Loop, Second] : Out.M.Regions)
        if (!(Second.Flags & rt::HPF_IS_PARALLEL))
            Out.MovedPragmas[Loop] = Print.takeLoopPragmas(Loop->getBeginLoc());
    for (const Construct &C : Out.M.Constructs) {
        for (const Loop &L : C.N->Loops)
            if (L.For && Out.U.MadeUp.count(Out.U.parentOf(L.For)))
                Print.dropLoopPragmas(L.For->getForLoc());
        if (C.staysAsWritten())
            continue;
        Out.Constructs[C.N->Mark.Loop] = &C;
        if (C.Spanned)
            Out.Teams[C.Spanned->Loop] = C.Spanned.get();
        for (const Loop &L : C.N->Loops)
            if (L.For)
                freezeLineNumbers(Out.U, L.For, Print);
        Print.dropLoopPragmas(C.N->Mark.Loop->getForLoc());
        for (const Version &V : C.Versions)
            for (const Kernel &Step : V.Steps)
                dropLoopPragmas(Step, Print);
    }
    for (const auto &[For, Deferred] : Out.M.Tiled.DeferredNests)
        dropLoopPragmas(Deferred.Plan, Print);
}

std::string rewriteFile(const Program &P, const Module &M, ArrayRef<SourceLocation> IdlePragmas) {
    const Unit &U = P.U;
    Printer Print(U.Log, U.Report);
    dropImages(P, Print);
    const Replacements Omissions = omitPragmas(Print, IdlePragmas);
    Instrumenter Instrument(P, M, Print);
    Output Out{P, U, M, Print, Instrument};
    findLoops(Out, Print);
    Replacements Edits = rewriteProgram(Out);
    llvm::append_range(Edits, Omissions);
    std::optional<GlobalUses> Globals;
    if (U.Opts.Model.Processes)
        llvm::append_range(Edits, describeStaticLocals(U, Globals.emplace(P)));
    const std::string Program = printProgram(Print, std::move(Edits), U.Report, U.Opts.IsForCompiler);

    FileArrays Arrays = emitFileArrays(Out);
    Code &End = Arrays.After;
    std::vector<std::string> Steps = watchesOf(P, Instrument.Stopping);
    if (U.Opts.Check)
        Steps.emplace_back("hpf_check_start()");
    llvm::append_range(Steps, Arrays.Creation);
    if (std::optional<std::string> Registration = emitSummaries(Out, End))
        Steps.push_back(*Registration);
    if (Globals)
        Steps.push_back(emitGlobals(U, *Globals, End));
    for (const FunctionDecl *Function : M.Tiled.Joiners)
        Steps.push_back(format("hpf_chain_register((hpf_function){0})", Function->getName()));
    if (U.Opts.Model.Processes && callsMPI(U)) {
        Arrays.Before.line("extern int hpf_io_MPI_Init(int *, char ***);");
        Steps.emplace_back("hpf_io_MPI_Init(0, 0)");
    }
    End.line(
        format("HPF_CONSTRUCTOR {{ hpf_this_object_must_be_linked_with_mode_{0}();", U.Opts.Model.name()));
    for (const std::string &Statement : Steps)
        End.body(Statement + ";");
    Steps.empty() ? End.raw(" }") : End.line("}");
    return layOut(U, prologue(U) + Arrays.Before.text() + Program + "\n" + End.text());
}

} // namespace hpf
