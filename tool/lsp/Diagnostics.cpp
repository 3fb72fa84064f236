// Findings as the protocol's diagnostics and code actions.
#include "frontend/Json.h"
#include "frontend/Linked.h"
#include "lsp/Features.h"
#include "source/Groups.h"
#include <llvm/ADT/StringExtras.h>

using namespace llvm;
using clang::DiagnosticsEngine;
using json::Array;
using json::Object;

namespace hpf {

enum Severity { IsError = 1, IsWarning, IsInformation, IsHint };

/// Errors in the C are the C server's to show. We only say what they keep us from.
static Severity severityOf(const Finding &F) {
    const DiagnosticGroup *Group = findGroup(F.Group);
    if (!Group)
        return IsInformation;
    if (F.Level >= DiagnosticsEngine::Error)
        return IsError;
    return Group->Kind == DiagnosticGroup::Suggestion ? IsHint : IsWarning;
}

static std::string uriIn(const Document &File, const TextRange &Where) {
    return Where.File == File.Path ? File.Uri : uriOf(Where.File);
}

static Object diagnosticOf(const Finding &F, const Document &File) {
    bool IsHere = F.Main.Where.File == File.Path || F.Main.Where.File.empty();
    Array Related;
    auto relate = [&](const Message &M) {
        if (!M.Where.File.empty())
            Related.push_back(Object{{"location", Object{{"uri", uriIn(File, M.Where)}, {"range", M.Where}}},
                                     {"message", jsonText(M.Text)}});
    };
    if (!IsHere)
        relate(F.Main);
    for_each(F.Notes, relate);
    std::string Text = (IsHere ? "" : "in an included file: ") + F.Main.Text;
    Object Result{
        {"range", IsHere ? F.Main.Where : F.Inclusion},
        {"severity", static_cast<int>(severityOf(F))},
        {"source", "hpf"},
        {"message",
         jsonText(F.Group.empty() ? Text + "; directives that depend on this are not checked" : Text)},
        {"relatedInformation", std::move(Related)}};
    if (!F.Group.empty())
        Result["code"] = F.Group;
    return Result;
}

static std::string titleOf(const Finding &F, const Message &Fix) {
    if (!Fix.IsSure)
        return toUpper(Fix.Text.front()) + Fix.Text.substr(1);
    const Edit &First = Fix.Fix.front();
    SmallVector<StringRef> Words;
    SplitString(First.Text, Words);
    if (Words.empty())
        return "Fix: " + F.Main.Text;
    return (First.Where.Begin == First.Where.End || Words.front() == "#pragma" ? "Insert '" : "Change to '") +
           join(Words, " ") + "'";
}

static Object actionOf(const Finding &F, const Message &Fix, const Document &File) {
    Object Changes;
    for (const Edit &E : Fix.Fix)
        Changes.try_emplace(uriIn(File, E.Where), Array())
            .first->second.getAsArray()
            ->push_back(Object{{"range", E.Where}, {"newText", jsonText(E.Text)}});
    return Object{{"title", jsonText(titleOf(F, Fix))},
                  {"kind", "quickfix"},
                  {"isPreferred", Fix.IsSure},
                  {"diagnostics", Array{diagnosticOf(F, File)}},
                  {"edit", Object{{"changes", std::move(Changes)}}}};
}

json::Value notChecked(StringRef Why) {
    Object Diagnostic{{"range", TextRange()},
                      {"severity", static_cast<int>(IsWarning)},
                      {"source", "hpf"},
                      {"message", jsonText("the directives are not checked: " + Why.str())}};
    return Object{{"diagnostics", Array{std::move(Diagnostic)}}, {"actions", Array()}};
}

json::Value diagnose(const Workspace &Files, const Document &File) {
    Expected<Job> Work = Files.jobFor(File);
    if (!Work)
        return notChecked(toString(Work.takeError()));
    Array Diagnostics, Actions;
    for (const Finding &F : runLinked(*Work).Findings) {
        // Advice on a header belongs to the header.
        if (F.Level < DiagnosticsEngine::Error && F.Main.Where.File != File.Path)
            continue;
        Diagnostics.push_back(diagnosticOf(F, File));
        for (const Message *Fix : F.Group.empty() ? std::vector<const Message *>() : F.fixes())
            Actions.push_back(actionOf(F, *Fix, File));
    }
    return Object{{"diagnostics", std::move(Diagnostics)}, {"actions", std::move(Actions)}};
}

} // namespace hpf
