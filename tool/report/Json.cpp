// Explanations as JSON. docs/explain.md describes the members.
#include "report/Writers.h"
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

using namespace clang;
namespace json = llvm::json;

namespace hpf {

/// Advances when a member goes away or changes its meaning.
constexpr int JsonVersion = 1;

static json::Object located(const Unit &U, SourceRange Where) {
    PresumedLoc Place = placeOf(U, Where.getBegin());
    return json::Object{
        {"file", asUtf8(Place.getFilename())}, {"line", Place.getLine()}, {"column", Place.getColumn()}};
}

static json::Value toJson(const Example &E) {
    json::Object Assumed;
    for (const auto &[Name, Value] : E.Assumed)
        Assumed[asUtf8(Name)] = Value;
    json::Array Shares, Messages;
    for (const Share &S : E.Shares) {
        json::Array Spans;
        for (const Share::Span &Span : S.Spans)
            Spans.push_back(json::Object{{"low", Span.Low}, {"high", Span.High}, {"step", Span.Step}});
        Shares.push_back(json::Object{{"count", S.Count}, {"spans", std::move(Spans)}});
    }
    json::Object Result{
        {"assumed", std::move(Assumed)}, {"indices", E.Indices}, {"shares", std::move(Shares)}};
    if (!E.Label.empty())
        Result["label"] = E.Label;
    if (!E.Extents.empty()) {
        Result["extents"] = E.Extents;
        Result["grid"] = E.Grid;
    }
    if (E.Messages) {
        for (const Traffic &T : *E.Messages)
            Messages.push_back(
                json::Object{{"from", T.From}, {"to", T.To}, {"count", T.Messages}, {"bytes", T.Bytes}});
        Result["messages"] = std::move(Messages);
        Result["uncounted"] = json::Array(E.Uncounted);
    }
    return Result;
}

static json::Value toJson(const Unit &U, const Subject &S) {
    static const char *const Kinds[] = {"array", "loop", "statement"};
    json::Array Facts, Examples;
    for (const Fact &F : S.Facts) {
        json::Object Entry = located(U, F.Where);
        Entry["topic"] = spelling(F.About);
        Entry["text"] = asUtf8(F.Text);
        if (!F.Set.empty())
            Entry["set"] = asUtf8(F.Set);
        Facts.push_back(std::move(Entry));
    }
    for (const Example &E : S.Examples)
        Examples.push_back(toJson(E));
    json::Object Result = located(U, S.Where);
    Result["kind"] = Kinds[S.Kind];
    Result["title"] = asUtf8(S.Title);
    Result["facts"] = std::move(Facts);
    Result["examples"] = std::move(Examples);
    return Result;
}

std::string asJson(const Unit &U, const std::vector<Subject> &All) {
    json::Array Subjects;
    for (const Subject &S : All)
        Subjects.push_back(toJson(U, S));
    return llvm::formatv("{0:2}\n", json::Value(json::Object{{"version", JsonVersion},
                                                             {"file", asUtf8(mainFile(U).getFilename())},
                                                             {"mode", U.Opts.Model.name()},
                                                             {"processors", U.Opts.Processors},
                                                             {"subjects", std::move(Subjects)}}));
}

} // namespace hpf
