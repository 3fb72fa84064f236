// Explanations as plain text.
#include "report/Writers.h"
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

using namespace clang;
using llvm::formatv;

namespace hpf {

constexpr size_t MostProcessorsListed = 8, MostSendersListed = 4;

std::string asUtf8(StringRef Text) {
    return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

PresumedLoc placeOf(const Unit &U, SourceLocation Loc) {
    return U.Context.getSourceManager().getPresumedLoc(Loc, /*UseLineDirectives=*/false);
}

PresumedLoc mainFile(const Unit &U) {
    const SourceManager &Sources = U.Context.getSourceManager();
    return placeOf(U, Sources.getLocForStartOfFile(Sources.getMainFileID()));
}

const char *processorNoun(const Unit &U) {
    if (U.Opts.Model.Processes)
        return "process";
    return U.Opts.Model.Threads ? "thread" : "processor";
}

static std::string counted(int64_t Count, StringRef Noun) {
    return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : Noun.ends_with("s") ? "es" : "s");
}

std::string processorCount(const Unit &U) { return counted(U.Opts.Processors, processorNoun(U)); }

static std::string product(const std::vector<int64_t> &Factors) {
    return formatv("{0:$[ x ]}", llvm::make_range(Factors.begin(), Factors.end()));
}

std::string caption(const Unit &U, const Example &E) {
    std::string Text = E.Extents.empty() ? E.Label : product(E.Extents) + " elements";
    Text += (Text.empty() ? "on " : " on ") + processorCount(U);
    if (E.Grid.size() > 1)
        Text += " (" + product(E.Grid) + ")";
    return Text + E.proviso();
}

std::string shareText(const Example &E, const Share &S) {
    if (S.Spans.empty())
        return "nothing";
    std::vector<std::string> Parts;
    for (auto [Index, Span] : llvm::zip(E.Indices, S.Spans))
        Parts.push_back(formatv(Span.Low == Span.High ? "{0} = {1}"
                                : Span.Step == 1      ? "{0} = {1}..{2}"
                                                      : "{0} = {1}..{2} by {3}",
                                Index, Span.Low, Span.High, Span.Step));
    std::string Part = S.isWhole() ? "" : (S.Count ? std::to_string(*S.Count) : "some") + " of ";
    return Part + llvm::join(Parts, ", ");
}

std::string trafficSummary(const Unit &U, const Example &E) {
    if (!E.Messages)
        return "";
    int64_t Messages = 0, Bytes = 0;
    for (const Traffic &T : *E.Messages) {
        Messages += T.Messages;
        Bytes += T.Bytes;
    }
    std::string Text =
        Messages ? counted(Messages, "message") + ", " + counted(Bytes, "byte") : "no messages";
    if (E.Shares.size() < U.Opts.Processors)
        Text += formatv(" to the first {0} processes", E.Shares.size());
    return E.Uncounted.empty() ? Text : Text + "; not counted: " + llvm::join(E.Uncounted, ", ");
}

std::string receiptsText(const Example &E, unsigned To) {
    std::vector<std::string> Parts;
    for (const Traffic &T : E.Messages ? ArrayRef(*E.Messages) : ArrayRef<Traffic>())
        if (T.To == To)
            Parts.push_back(formatv("{0} from {1}",
                                    Parts.empty() ? counted(T.Bytes, "byte") : Twine(T.Bytes).str(), T.From));
    if (size_t Count = Parts.size(); Count > MostSendersListed) {
        Parts.resize(MostSendersListed - 1);
        Parts.push_back(formatv("and more from {0} others", Count - Parts.size()));
    }
    return Parts.empty() ? "" : "; receives " + llvm::join(Parts, ", ");
}

static std::string exampleText(const Unit &U, const Example &E) {
    std::string Text = "  example: " + caption(U, E) + "\n";
    for (auto [Number, S] : llvm::enumerate(ArrayRef(E.Shares).take_front(MostProcessorsListed)))
        Text += formatv("    {0} {1} {2} {3}{4}\n", processorNoun(U), Number,
                        E.Extents.empty() ? "runs" : "owns", shareText(E, S), receiptsText(E, Number));
    if (U.Opts.Processors > MostProcessorsListed)
        Text += formatv("    and {0} more\n", U.Opts.Processors - MostProcessorsListed);
    return E.Messages ? Text + "    in all: " + trafficSummary(U, E) + "\n" : Text;
}

std::string asText(const Unit &U, const Subject &S) {
    std::string Text = S.Title + "\n";
    for (const Fact &F : S.Facts) {
        Text += formatv("  {0}: {1}", spelling(F.About), F.Text);
        if (unsigned Line = placeOf(U, F.Where.getBegin()).getLine();
            Line != placeOf(U, S.Where.getBegin()).getLine())
            Text += formatv(" (line {0})", Line);
        Text += F.Set.empty() ? "\n" : "\n    " + F.Set + "\n";
    }
    for (const Example &E : S.Examples)
        Text += exampleText(U, E);
    return Text;
}

std::string asText(const Unit &U, const std::vector<Subject> &All) {
    std::string Text = formatv("{0} in {1} mode{2}\n", mainFile(U).getFilename(), U.Opts.Model.name(),
                               All.empty() ? ": no mapped arrays and no parallel loops" : "");
    for (const Subject &S : All) {
        PresumedLoc Place = placeOf(U, S.Where.getBegin());
        Text += formatv("\n{0}:{1}: {2}", Place.getFilename(), Place.getLine(), asText(U, S));
    }
    return Text;
}

} // namespace hpf
