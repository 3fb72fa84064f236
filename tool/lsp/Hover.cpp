// Hover: an array's mapping, a loop's plan, or the meaning of a word in a directive.
#include "frontend/Json.h"
#include "frontend/Linked.h"
#include "lsp/Features.h"
#include "lsp/Vocabulary.h"
#include "passes/Common.h"
#include "report/Remarks.h"
#include <clang/Basic/CharInfo.h>

using namespace clang;

namespace hpf {
namespace {

/// Says what stands at one place of the main file.
class Pointer {
public:
    Pointer(const Program &P, size_t Offset) : P(P), SM(P.U.Context.getSourceManager()), Offset(Offset) {}

    std::string array() const {
        for (const Directive &D : P.All) {
            for (const Entity &E : D.Entities)
                if (covers(E.Id.Loc))
                    return describe(D, E.Id);
            if (D.Target && covers(D.Target->Id.Loc))
                return describe(D, D.Target->Id);
        }
        for (const Mapping &M : P.Maps.all())
            if (M.Decl &&
                llvm::any_of(M.Decl->redecls(), [&](const Decl *D) { return covers(D->getLocation()); }))
                return describeArray(P, M);
        std::string Text;
        auto visit = [&](const Stmt *S) {
            if (isa<DeclRefExpr, MemberExpr>(S) && covers(cast<Expr>(S)->getExprLoc()))
                Text = describe(cast<Expr>(S));
        };
        P.U.forEachPartOfProgram(visit);
        for (const Directive &D : P.All)
            for (const Operand &O : D.Operands)
                forEachPart(O.Value, visit);
        return Text;
    }

    /// A nest answers on its directive and on the headers of its loops.
    std::string loop(const std::vector<Construct> &Constructs) const {
        for (const Construct &C : Constructs) {
            auto answers = [&](const Loop &L) {
                return L.For && (covers({L.For->getForLoc(), L.For->getRParenLoc()}, true) ||
                                 (L.Mark && covers(*L.Mark)));
            };
            if (llvm::any_of(C.N->Loops, answers))
                return describeLoop(C);
        }
        return "";
    }

private:
    /// Text from a macro's body counts as the invocation only if `InMacros`.
    bool covers(SourceRange Range, bool InMacros = false) const {
        if (Range.isInvalid() || (!InMacros && SM.isMacroBodyExpansion(Range.getBegin())))
            return false;
        SourceRange Text{SM.getFileLoc(Range.getBegin()), SM.getFileLoc(Range.getEnd())};
        return SM.isWrittenInMainFile(Text.getBegin()) && SM.isWrittenInMainFile(Text.getEnd()) &&
               SM.getFileOffset(Text.getBegin()) <= Offset &&
               Offset < SM.getFileOffset(Text.getEnd()) +
                            Lexer::MeasureTokenLength(Text.getEnd(), SM, P.U.Context.getLangOpts());
    }

    bool covers(const Directive &D) const {
        const TokenLog::Entry &Text = P.U.Log[D.Tokens.Begin];
        return Text.File == SM.getMainFileID() && Text.BeginOffset <= Offset && Offset < Text.EndOffset;
    }

    std::string describe(const Directive &D, const Name &Id) const {
        const Mapping *M = P.Maps.named(D, Id.Text, Mapping::Template);
        M = M ? M : P.Maps.of(dyn_cast_or_null<ValueDecl>(Id.Decl));
        return M ? describeArray(P, *M) : "";
    }

    std::string describe(const Expr *Name) const {
        const auto *Member = dyn_cast<MemberExpr>(Name);
        if (const Mapping *M =
                P.Maps.of(Member ? Member->getMemberDecl() : cast<DeclRefExpr>(Name)->getDecl()))
            return describeArray(P, *M);
        const auto *Load = dyn_cast_or_null<ImplicitCastExpr>(P.U.parentOf(Name));
        if (Load && Load->getType()->isPointerType() && P.Pointers.pointsToMapped(Load))
            return P.U.quote(Name) + " may point into a mapped array, and then has that array's mapping";
        return "";
    }

    const Program &P;
    const SourceManager &SM;
    size_t Offset;
};

} // namespace

static std::string describeKeyword(StringRef Text, size_t Offset) {
    auto isLetter = [](char C) { return isAsciiIdentifierContinue(C); };
    while (Offset > 0 && Offset < Text.size() && isLetter(Text[Offset]) && isLetter(Text[Offset - 1]))
        --Offset;
    std::string Word = Text.drop_front(Offset).take_while(isLetter).lower();
    for (const Keyword &Known : directiveBefore(Text, Offset) ? allKeywords() : ArrayRef<Keyword>())
        if (Known.Text.split(' ').first == Word)
            return (Known.Example + "\n" + Known.Meaning).str();
    return "";
}

llvm::json::Value hover(const Workspace &Files, const Document &File, size_t Offset) {
    std::string Text, Plan;
    if (Expected<Job> Work = Files.jobFor(File)) {
        Work->Opts.WarningIsOn.clear();
        Work->Inspect = [&](const Program &P, const std::vector<Construct> &Constructs) {
            Pointer At(P, Offset);
            Text = At.array();
            Plan = Text.empty() ? At.loop(Constructs) : "";
        };
        runLinked(*Work);
    } else {
        consumeError(Work.takeError());
    }
    if (Text.empty())
        Text = describeKeyword(File.Text, Offset) + "\n\n" + Plan;
    StringRef Shown = StringRef(Text).trim();
    if (Shown.empty())
        return nullptr;
    return llvm::json::Object{
        {"contents",
         llvm::json::Object{{"kind", "markdown"}, {"value", jsonText("```text\n" + Shown.str() + "\n```")}}}};
}

} // namespace hpf
