// One hpf_summary for each function that can be called from elsewhere, and for each whose address is taken.
#include "analysis/Unmarked.h"
#include "emit/Tables.h"
#include "instrument/Parts.h"
#include "link/Summary.h"
#include "passes/CalleeCheck.h"
#include "program/Callees.h"
#include "program/LibraryCalls.h"
#include "program/LibraryTable.h"
#include "program/Symbols.h"
#include "source/Imported.h"
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {
namespace {

class SummaryWriter {
public:
    explicit SummaryWriter(const Output &Out) : P(Out.P), U(P.U) {
        for (const FunctionDecl *Function : U.Functions)
            if (dividesItself(Out, Function))
                Dividers.insert(Function->getCanonicalDecl());
        U.forEachPartOfProgram([&](const Stmt *S) {
            const auto *Copy = dyn_cast<BinaryOperator>(S);
            if (!Copy || Copy->getOpcode() != BO_Assign || !Copy->getType()->isObjectPointerType())
                return;
            const VarDecl *Holder = objectOf(Copy->getLHS()), *Given = variableOf(startOf(Copy->getRHS()));
            if (Holder && Holder->hasGlobalStorage() && isa_and_nonnull<ParmVarDecl>(Given))
                Kept.emplace_back(Holder, Given);
        });
    }

    std::vector<std::string> Summaries, Spans;
    std::set<StringRef> Macros; ///< Which have come to hide the names of functions.

    void addDefined(const FunctionDecl *Function) {
        const bool HasSymbol = Function->isExternallyVisible() &&
                               (!Function->isInlined() || Function->isInlineDefinitionExternallyVisible());
        const bool IsPointedTo = P.U.isAddressTaken(Function);
        // Another definition may take the place of a weak one.
        if ((!HasSymbol && !IsPointedTo) || (Function->isMain() && !IsPointedTo) || Function->isWeak())
            return;
        const size_t Before = Spans.size();
        const Effects &Does = P.Calls.summary(Function);
        uint64_t Accepts = 0;
        for (auto [Number, Parameter] : llvm::enumerate(Function->parameters())) {
            const bool MayBeMapped = P.Pointers.accepts(Parameter) || P.Sites.onlyReleases(Function, Number);
            Accepts |= Number < 64 ? static_cast<uint64_t>(MayBeMapped) << Number : 0;
            if (Parameter->getType()->isObjectPointerType())
                addSpans(Number, spansOf(P, Function, Parameter), Does.WrittenParameters.count(Number),
                         prefersShare(Function, Parameter));
        }
        std::set<const FunctionDecl *> Callees = calleesOf(Function->getBody());
        Callees.insert(Function->getCanonicalDecl());
        std::vector<std::string> Flags = flagsOf(Does);
        if (llvm::any_of(Callees, [&](const FunctionDecl *F) { return Dividers.count(F) || needsAll(F); }))
            Flags.emplace_back("HPF_DOES_DIVIDE");
        if (mayReturnStatic(Function, Does) && !P.Calls.returnsOwnMemory(Function))
            Flags.emplace_back("HPF_DOES_RETURN_STATIC");
        if (P.Calls.mayBeAllocator(Function) && !P.Calls.returnsOwnMemory(Function))
            Flags.emplace_back("HPF_DOES_NOT_ALLOCATE");
        if (Function->isVariadic())
            Flags.emplace_back("HPF_DOES_REACH_ANYWHERE");
        add(symbolOf(U, Function), IsPointedTo ? Function : nullptr, Function, Does, Flags,
            Spans.size() - Before, Accepts);
    }

    /// The file that defines the function registers its address, unless it is the library's.
    void addPointedTo(const DeclRefExpr *Name) {
        const auto *Function = cast<FunctionDecl>(Name->getDecl());
        const Effects Does = P.Calls.ofNamed(Name);
        std::vector<std::string> Flags = flagsOf(Does);
        Flags.emplace_back("HPF_DOES_REACH_ANYWHERE");
        if (needsAll(Function))
            Flags.emplace_back("HPF_DOES_DIVIDE");
        const bool IsLibrarys =
            (isFromSystem(Function) || P.Calls.isDeclaredPure(Function) || libraryFunction(Function)) &&
            !Function->isLocalExternDecl();
        add("", Function, IsLibrarys ? Function : nullptr, Does, Flags, 0, 0);
    }

private:
    static bool needsAll(const FunctionDecl *Function) {
        const WorldCall *World = worldCall(Function);
        return (World && World->Kind != WorldCall::Stream) || extrinsicKind(Function) != Extrinsic::No ||
               llvm::is_contained({"free", "realloc"}, libraryName(Function));
    }

    bool dividesItself(const Output &Out, const FunctionDecl *Function) const {
        return llvm::any_of(
                   P.All,
                   [&](const Directive &D) { return D.Function == Function && (D.Block || D.Loop); }) ||
               anyPart(Function->getBody(), [&](const Stmt *S) {
                   const auto *Call = dyn_cast<CallExpr>(S);
                   return Out.Constructs.count(S) ||
                          (Call && (P.Sites.placesOrder(Call) || !collectiveName(Call).empty() ||
                                    P.Maps.isDeallocator(Call->getDirectCallee())));
               });
    }

    std::vector<std::string> flagsOf(const Effects &Does) const {
        auto isThreadLocal = [](const VarDecl *V) { return V->getTLSKind() != VarDecl::TLS_None; };
        auto copiesIn = [&](const auto &Outside) {
            return Outside.second && llvm::any_of(Outside.second->arguments(), [&](const Expr *E) {
                       return E->getType()->isObjectPointerType() &&
                              (P.Pointers.pointsToMapped(E) || P.Pointers.rowHint(E).Mapped);
                   });
        };
        const bool Processes = U.Opts.Model.Processes;
        const std::pair<bool, const char *> All[] = {
            {Does.InputOutput, "HPF_DOES_OUTPUT"},
            {Does.SharedScalar || llvm::any_of(Does.Statics, isThreadLocal), "HPF_DOES_KEEP_STATE"},
            {Does.PlainStore || Does.MappedStore, "HPF_DOES_STORE"},
            {Processes && (Does.UnboundedCopyIn || llvm::any_of(Does.Outside, copiesIn)), "HPF_DOES_COPY_IN"},
            {Processes && Does.ReadsMapped, "HPF_DOES_READ_MAPPED"},
            {Processes && Does.WritesMapped, "HPF_DOES_WRITE_MAPPED"}};
        std::vector<std::string> Flags;
        for (const auto &[Holds, Name] : All)
            if (Holds)
                Flags.emplace_back(Name);
        return Flags;
    }

    /// A loop that passes a row or an element must not lose its speed because some other call passes a whole
    /// array.
    bool prefersShare(const FunctionDecl *Function, const ParmVarDecl *Parameter) const {
        const Port At{Port::Parameter, Function->getNameAsString(), Parameter->getFunctionScopeIndex()};
        return U.Opts.Linked && U.Opts.Linked->Pointers.count({At, 0}) && !P.Maps.of(Parameter);
    }

    void addSpans(size_t Parameter, const hpf::Spans &Used, bool IsWritten, bool PrefersShare) {
        for (const Span &S : Used.All) {
            std::string Flags = S.Kind == Span::Bounded ? "" : " | HPF_SPAN_UNBOUNDED";
            Flags += S.Writes && IsWritten ? " | HPF_SPAN_WRITES" : "";
            Flags += Used.LoadsPointers ? " | HPF_SPAN_LOADS_POINTERS" : "";
            Flags += PrefersShare ? " | HPF_SPAN_PREFERS_SHARE" : "";
            Spans.push_back(format("{{{0}, {1}, {2}, {3}, {4}, {5}, {6}}", Parameter,
                                   Flags.empty() ? "0" : Flags.substr(3), S.Parameter, S.Low.Constant,
                                   S.Low.Scale, S.High.Constant, S.High.Scale));
        }
    }

    void add(const std::string &Name, const FunctionDecl *Typed, const FunctionDecl *Addressed,
             const Effects &Does, const std::vector<std::string> &Flags, size_t SpanCount, uint64_t Accepts) {
        std::set<std::string> Uses, Calls;
        for (const VarDecl *Variable : Does.Statics)
            Uses.insert(symbolOf(U, Variable));
        for (const auto &[Holder, Given] : Kept)
            if (Does.Statics.count(Holder))
                Uses.insert(symbolOf(U, Given));
        for (const ValueDecl *Member : Does.Members)
            Uses.insert(symbolOf(U, Member));
        for (const auto &[Callee, Call] : Does.Outside)
            Calls.insert(calleeSymbol(P, Callee));
        if (Addressed && Addressed->getIdentifier()->hasMacroDefinition())
            Macros.insert(Addressed->getName());
        Summaries.push_back(
            braced({stringLiteral(Name), stringLiteral(Typed ? symbolOf(Typed->getType()) : ""),
                    Addressed ? "(hpf_function)" + Addressed->getName().str() : "0",
                    Flags.empty() ? "0" : llvm::join(Flags, " | "), std::to_string(SpanCount),
                    format("{0:x}UL", Accepts), stringLiteral(listOf(Uses)), stringLiteral(listOf(Calls))}));
    }

    const Program &P;
    const Unit &U;

    std::set<const FunctionDecl *> Dividers;
    /// Static variables, and the parameters whose pointers they keep.
    std::vector<std::pair<const VarDecl *, const VarDecl *>> Kept;
};

} // namespace

std::optional<std::string> emitSummaries(const Output &Out, Code &End) {
    const Unit &U = Out.U;
    SummaryWriter Writer(Out);
    std::set<const Decl *> Done;
    for (const FunctionDecl *Function : U.Functions) {
        if (!isImported(Function->getLocation(), U.Context.getSourceManager(), U.Opts))
            Writer.addDefined(Function);
        Done.insert(Function->getCanonicalDecl());
    }
    U.forEachPartOfProgram([&](const Stmt *S) {
        const auto *Name = dyn_cast<DeclRefExpr>(S);
        const auto *Function = Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
        if (Function && Out.P.U.isAddressTaken(Function) && Done.insert(Function->getCanonicalDecl()).second)
            Writer.addPointedTo(Name);
    });
    if (Writer.Summaries.empty())
        return std::nullopt;
    for (StringRef Macro : Writer.Macros)
        End.directive("#undef " + Macro);
    if (!Writer.Spans.empty())
        declareTable("static const hpf_reach_span hpf_file_spans", Writer.Spans, End);
    return format("HPF_SUMMARIES({0}, {1})", Writer.Spans.empty() ? "0" : "hpf_file_spans",
                  llvm::join(Writer.Summaries, ", "));
}

} // namespace hpf
