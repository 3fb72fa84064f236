// Writes SARIF. Clang's own writer has no place for notes and fixes.
#include "frontend/Json.h"
#include "rewrite/Results.h"
#include "source/Groups.h"
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;
using clang::DiagnosticsEngine;
using json::Array;
using json::Object;

namespace hpf {

static Object text(StringRef Text) { return Object{{"text", jsonText(Text)}}; }

static Object region(const TextRange &Where) {
    return Object{{"startLine", Where.From.Line + 1},
                  {"startColumn", Where.From.Column + 1},
                  {"endLine", Where.To.Line + 1},
                  {"endColumn", Where.To.Column + 1}};
}

static Object location(const TextRange &Where) {
    if (Where.File.empty())
        return {};
    return Object{{"physicalLocation", Object{{"artifactLocation", Object{{"uri", uriOf(Where.File)}}},
                                              {"region", region(Where)}}}};
}

static Object fix(const Message &M) {
    std::map<std::string, Array> ByFile;
    for (const Edit &E : M.Fix)
        ByFile[E.Where.File].push_back(
            Object{{"deletedRegion", region(E.Where)}, {"insertedContent", text(E.Text)}});
    Array Changes;
    for (auto &[File, Edits] : ByFile)
        Changes.push_back(
            Object{{"artifactLocation", Object{{"uri", uriOf(File)}}}, {"replacements", std::move(Edits)}});
    return Object{{"description", text(M.Text)}, {"artifactChanges", std::move(Changes)}};
}

static Object result(const Finding &F) {
    Array Related, Fixes;
    for (const Message &Note : F.Notes) {
        Object Place = location(Note.Where);
        Place["id"] = Related.size();
        Place["message"] = text(Note.Text);
        Related.push_back(std::move(Place));
    }
    for (const Message *M : F.fixes())
        Fixes.push_back(fix(*M));
    return Object{{"ruleId", F.Group.empty() ? "clang-diagnostic-error" : F.Group},
                  {"level", F.Level >= DiagnosticsEngine::Error     ? "error"
                            : F.Level == DiagnosticsEngine::Warning ? "warning"
                                                                    : "note"},
                  {"message", text(F.Main.Text)},
                  {"locations", Array{location(F.Main.Where)}},
                  {"relatedLocations", std::move(Related)},
                  {"fixes", std::move(Fixes)}};
}

std::string exportSarif(ArrayRef<Finding> Findings) {
    Array Rules, Results;
    for (const DiagnosticGroup &Group : allGroups())
        Rules.push_back(Object{{"id", Group.Name}, {"shortDescription", text(Group.Summary)}});
    for (const Finding &F : Findings)
        Results.push_back(result(F));
    Object Driver{{"name", "hpf-c-rewrite"}, {"version", HPF_VERSION}, {"rules", std::move(Rules)}};
    Object Run{{"tool", Object{{"driver", std::move(Driver)}}},
               {"columnKind", "utf16CodeUnits"},
               {"results", std::move(Results)}};
    Object Log{
        {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/cos02/schemas/sarif-schema-2.1.0.json"},
        {"version", "2.1.0"},
        {"runs", Array{std::move(Run)}}};
    return formatv("{0:2}\n", json::Value(std::move(Log)));
}

} // namespace hpf
