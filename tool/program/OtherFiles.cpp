// Puts a file's summary together.
#include "program/OtherFiles.h"
#include "program/Offers.h"
#include "program/Routes.h"
#include "source/OwnOpenMP.h"
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace hpf {

static bool usesOpenPointer(const Program &P, const Stmt *Within) {
    return anyPart(Within, [&](const Stmt *S) { return isa<Expr>(S) && P.Pointers.isOpen(cast<Expr>(S)); });
}

bool dependsOnOtherFiles(const Program &P, const Stmt *S) {
    return usesOpenPointer(P, S) || llvm::any_of(calleesOf(S), [&](const FunctionDecl *Callee) {
               return isInOtherFile(Callee) || usesOpenPointer(P, Callee->getBody());
           });
}

static bool touchesMapped(const Program &P, const Stmt *Loop) {
    return anyPart(Loop, [&](const Stmt *S) {
        const auto *E = dyn_cast<Expr>(S);
        return E && E->getType()->isObjectPointerType() &&
               (P.Pointers.pointsToMapped(E) || P.Pointers.rowHint(E).Mapped);
    });
}

static std::vector<LoopCallee> wantsOf(const Program &P) {
    std::map<std::string, LoopCallee::PlaceType> Places;
    P.U.forEachPartOfProgram([&](const Stmt *S) {
        const auto *For = dyn_cast<ForStmt>(S);
        const Directive *Mark = For ? P.Marks.lookup(For) : nullptr;
        if (!Mark && (!For || P.U.Opts.Model.isSerial()))
            return;
        std::vector<const FunctionDecl *> Callees;
        // The file must be accepted by itself, and a `forall` is not if it calls what may not be pure.
        for (const FunctionDecl *Callee : calleesOf(For))
            if (isInOtherFile(Callee) && !Callee->getMostRecentDecl()->isImplicit() &&
                (!Mark || Mark->Kind != DirectiveKind::Forall || P.Calls.isDeclaredPure(Callee) ||
                 Callee->hasAttr<ConstAttr>() || Callee->hasAttr<PureAttr>()))
                Callees.push_back(Callee);
        if (Callees.empty() || (!Mark && !touchesMapped(P, For) && !usesOpenPointer(P, For)))
            return;
        const LoopCallee::PlaceType Place = Mark                    ? LoopCallee::MarkedLoop
                                            : touchesMapped(P, For) ? LoopCallee::LoopOverMapped
                                                                    : LoopCallee::LoopOverOpen;
        for (const FunctionDecl *Callee : Callees) {
            LoopCallee::PlaceType &Best = Places.try_emplace(Callee->getNameAsString(), Place).first->second;
            Best = std::min(Best, Place);
        }
    });
    std::vector<LoopCallee> Wants;
    for (const auto &[Name, Place] : Places)
        Wants.push_back({Name, Place});
    return Wants;
}

/// Any flag that is not known to be without effect on what a function computes may have one.
static bool changesMeaning(StringRef Flag) {
    for (StringRef Harmless : {"-fPI",
                               "-fpi",
                               "-fno-PI",
                               "-fno-pi",
                               "-fvisibility",
                               "-fdiagnostics",
                               "-fno-diagnostics",
                               "-fcolor",
                               "-fno-color",
                               "-fmessage-length",
                               "-fmax-errors",
                               "-ferror-limit",
                               "-fhpf-",
                               "-fno-hpf-",
                               "-flto",
                               "-fno-lto",
                               "-ffat-lto",
                               "-fno-fat-lto",
                               "-ffile-prefix",
                               "-fdebug-",
                               "-fmacro-prefix",
                               "-ffunction-sections",
                               "-fdata-sections",
                               "-fomit-frame",
                               "-fno-omit-frame",
                               "-fstack-",
                               "-fno-stack-",
                               "-funroll",
                               "-fno-unroll",
                               "-falign-",
                               "-fopt-info",
                               "-ftree-",
                               "-fno-tree-",
                               "-fopenmp",
                               "-fno-openmp",
                               "-fsyntax-only",
                               "-fcommon",
                               "-fno-common",
                               "-frandom-seed",
                               "-fno-semantic-interposition",
                               "-fno-plt",
                               "-mtune",
                               "-mode"})
        if (Flag.starts_with(Harmless))
            return false;
    return Flag.starts_with("-f") || Flag.starts_with("-m") || Flag.starts_with("-std") ||
           Flag.starts_with("--std") || Flag == "-ansi" || Flag == "-Ofast" || Flag == "--coverage";
}

static std::string dialectOf(ArrayRef<Pragma> Pragmas, ArrayRef<std::string> Flags) {
    std::string Dialect = llvm::join(llvm::make_filter_range(Flags, changesMeaning), " ");
    for (const Pragma &Each : Pragmas)
        for (StringRef Word : {"STDC", "optimize", "target", "float_control", " fp ", "pack", "threadprivate",
                               "redefine_extname", "scalar_storage_order", "clang attribute"})
            if (StringRef(Each.Text).contains(Word) && !StringRef(Each.Text).contains("hpf "))
                Dialect += "\n" + Each.Text;
    return Dialect;
}

/// Those that hold `omp` pragmas which are in effect.
static std::vector<const FunctionDecl *> functionsWithThreads(const Unit &U, ArrayRef<Pragma> Pragmas) {
    const SourceManager &SM = U.Context.getSourceManager();
    std::vector<const FunctionDecl *> Found;
    if (hasOwnOpenMP(U.Log.PP))
        llvm::copy_if(U.Functions, std::back_inserter(Found), [&](const FunctionDecl *Function) {
            const CharSourceRange Body = SM.getExpansionRange(Function->getBody()->getSourceRange());
            return llvm::any_of(Pragmas, [&](const Pragma &Each) {
                return StringRef(Each.Text).contains("omp ") && !StringRef(Each.Text).contains("omp simd") &&
                       SM.isPointWithin(SM.getExpansionLoc(Each.At), Body.getBegin(), Body.getEnd());
            });
        });
    return Found;
}

static void listSymbols(const Unit &U, FileSummary &To) {
    std::set<std::string> Defined, Used;
    for (const FunctionDecl *Function : U.Functions)
        if (Function->hasExternalFormalLinkage() &&
            (!Function->isInlined() || Function->isInlineDefinitionExternallyVisible()))
            Defined.insert(Function->getNameAsString());
    for (const VarDecl *Variable : U.Globals)
        if (Variable->hasExternalFormalLinkage() && Variable->isThisDeclarationADefinition())
            Defined.insert(Variable->getNameAsString());
    U.forEachPartOfProgram([&](const Stmt *S) {
        const auto *Name = dyn_cast<DeclRefExpr>(S);
        if (Name && isa<FunctionDecl, VarDecl>(Name->getDecl()) &&
            Name->getDecl()->hasExternalFormalLinkage())
            Used.insert(Name->getDecl()->getNameAsString());
    });
    To.Defines.assign(Defined.begin(), Defined.end());
    std::set_difference(Used.begin(), Used.end(), Defined.begin(), Defined.end(),
                        std::back_inserter(To.Uses));
}

/// A function that only marked loops call is fastest on the plain memory of its share, and an imported one
/// needs no facts from here.
static void keepLoopArguments(const Program &P, PointerGraph &Graph) {
    std::map<StringRef, int> Elsewhere;
    P.U.forEachPartOfProgram([&](const Stmt *S) {
        if (!functionAt(S) || !isInOtherFile(functionAt(S)))
            return;
        auto isMarked = [&](const Stmt *Loop) { return P.Marks.count(dyn_cast<ForStmt>(Loop)); };
        Elsewhere[functionAt(S)->getName()] +=
            llvm::none_of(loopsAround(P.U, S), isMarked) || P.U.isAddressTaken(functionAt(S));
    });
    for (Terminal &End : Graph.Terminals)
        if (const auto Calls = Elsewhere.find(End.At.Symbol);
            End.At.Kind == Port::Parameter && Calls != Elsewhere.end() && Calls->second == 0)
            End.Role = Terminal::Lends;
}

FileSummary summarize(const Program &P, ArrayRef<Pragma> Pragmas, ArrayRef<std::string> Flags) {
    const Unit &U = P.U;
    const std::vector<const FunctionDecl *> Threaded = functionsWithThreads(U, Pragmas);
    // The program's own threads cannot fetch elements, and a weak function has no summary to say what it
    // takes.
    std::vector<const FunctionDecl *> Unaware;
    llvm::copy_if(U.Functions, std::back_inserter(Unaware), [&](const FunctionDecl *Function) {
        return Function->isWeak() ||
               (llvm::is_contained(Threaded, Function) &&
                llvm::none_of(P.All, [&](const Directive &D) { return D.Loop && D.Function == Function; }));
    });
    FileSummary Summary;
    Summary.Pointers = P.Pointers.graph(Unaware);
    keepLoopArguments(P, Summary.Pointers);
    listSymbols(U, Summary);
    Summary.Offers = offersOf(P, Threaded);
    const bool IsBound = llvm::is_contained(Flags, "-fno-semantic-interposition");
    const bool Hides = llvm::is_contained(Flags, "-fvisibility=hidden");
    for (Definition &Offer : Summary.Offers) {
        const auto Named =
            llvm::find_if(U.Functions, [&](const FunctionDecl *F) { return F->getName() == Offer.Name; });
        Offer.IsInterposable &= !IsBound && !(Hides && !(*Named)->hasAttr<VisibilityAttr>());
    }
    Summary.Wants = wantsOf(P);
    if (!Summary.Wants.empty())
        Summary.Names = meaningsOf(P);
    Summary.Dialect = dialectOf(Pragmas, Flags);
    Summary.HasProcesses = Summary.UsesHints = U.Opts.Model.Processes;
    if (U.Opts.Model.Threads)
        U.forEachPartOfProgram([&](const Stmt *S) { Summary.UsesHints |= isa<ForStmt>(S); });
    Summary.UsesHints |= !P.Maps.all().empty();
    return Summary;
}

} // namespace hpf
