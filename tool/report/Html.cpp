// Explanations as one page: the source, with a card after each mapping directive and each loop.
//
// Whatever comes from the program passes through `escaped`. The page has no script, and its policy allows
// none.
#include "report/Writers.h"
#include <llvm/Support/FormatVariadic.h>

using namespace clang;
using llvm::formatv;

namespace hpf {

static const char Head[] = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 14px/1.45 system-ui, sans-serif; color: #1c2330; background: #fff; max-width: 68em; margin: 1em auto;
       padding: 0 1em }
h1 { font-size: 1.35em; margin: 0 } h2 { font-size: 1.1em } h3 { font-size: 1em; margin: 0 0 .3em }
a { color: #1d56b0; text-decoration: none } nav { margin-bottom: 1em } nav a { margin-right: 1em; white-space: nowrap }
code, .line { font: 13px/1.4 ui-monospace, "DejaVu Sans Mono", monospace }
.line { white-space: pre-wrap; padding-left: 4em; min-height: 1.4em; unicode-bidi: isolate }
.line::before { content: attr(data-n); color: #6b7385; float: left; width: 3em; margin-left: -4em;
                text-align: right }
.noted { background: #eef3fb } .line:target { background: #fff1b8 }
section { margin: .5em 0 .7em 3.7em; padding: .6em .9em; border: 1px solid #cfd6e3; border-radius: 6px;
          border-left: 4px solid #4a7fd1; background: #fafbfd }
dl { display: grid; grid-template-columns: 8.5em 1fr; gap: .15em .5em; margin: 0 } dd { margin: 0 }
dt { color: #596173 } dt.slow { color: #b3261e; font-weight: bold } dd code { display: block; color: #3d4a63 }
figure { display: flex; flex-wrap: wrap; gap: .3em 1.5em; margin: .6em 0 0; align-items: flex-start }
figcaption { width: 100%; color: #596173 } ul { list-style: none; margin: 0; padding: 0; max-height: 13em;
             overflow-y: auto }
li b { display: inline-block; min-width: 1.8em; margin: 1px .5em 1px 0; text-align: center; font-weight: normal }
svg text { font-size: 11px; text-anchor: middle; dominant-baseline: central; pointer-events: none }
rect { stroke: #fff; stroke-width: .5 }
</style>
)";

static std::string escaped(StringRef Text) {
    std::string Result;
    llvm::raw_string_ostream Out(Result);
    llvm::printHTMLEscaped(asUtf8(Text), Out);
    return Result;
}

static std::string exampleHtml(const Unit &U, const Example &E) {
    std::string Html =
        (E.Drawing || !E.Label.empty() ? "<figure><figcaption>Example: " : "<figure><figcaption>Example ") +
        escaped(caption(U, E));
    Html += (E.Messages ? ": " + escaped(trafficSummary(U, E)) : "") + "</figcaption>";
    if (E.Drawing)
        Html += ownersFigure(*E.Drawing);
    if (E.Messages && !E.Messages->empty())
        Html += trafficFigure(*E.Messages, E.Shares.size());
    Html += "<ul>";
    for (auto [Number, S] : llvm::enumerate(E.Shares))
        Html += formatv("<li><b style='background:{0}'>{1}</b>{2} {3}{4}</li>", colorOf(Number), Number,
                        E.Drawing ? "owns" : "runs", escaped(shareText(E, S)), receiptsText(E, Number));
    return Html + "</ul></figure>";
}

namespace {

class PageWriter {
public:
    PageWriter(const Unit &U, const std::vector<Subject> &All)
        : U(U), Sources(U.Context.getSourceManager()), All(All) {}

    std::string run() {
        std::string Name = escaped(mainFile(U).getFilename());
        Html = Head;
        Html += formatv(
            "<title>{0}</title></head><body>\n<h1>{0}</h1><p>In {1} mode, with examples on {2}.</p>\n", Name,
            U.Opts.Model.name(), processorCount(U));
        std::vector<FileID> Files{Sources.getMainFileID()};
        Html += "<nav>";
        for (const Subject &S : All) {
            PresumedLoc Place = placeOf(U, S.Where.getBegin());
            if (!llvm::is_contained(Files, Place.getFileID()))
                Files.push_back(Place.getFileID());
            Html += formatv("<a href='#{0}'>{1}: {2}</a> ", anchor(Place), Place.getLine(), escaped(S.Title));
            Cards[anchor(placeOf(U, Sources.getExpansionRange(S.Where.getEnd()).getEnd()))].push_back(&S);
            Noted.insert(anchor(Place));
            for (const Fact &F : S.Facts)
                Noted.insert(anchor(placeOf(U, F.Where.getBegin())));
        }
        Html += "</nav>\n";
        for (FileID File : Files)
            listing(File);
        return Html + "</body></html>\n";
    }

private:
    static std::string anchor(FileID File, unsigned Line) {
        return formatv("f{0}-{1}", File.getHashValue(), Line);
    }
    static std::string anchor(PresumedLoc Place) { return anchor(Place.getFileID(), Place.getLine()); }

    void listing(FileID File) {
        if (File != Sources.getMainFileID())
            Html +=
                "<h2>" + escaped(placeOf(U, Sources.getLocForStartOfFile(File)).getFilename()) + "</h2>\n";
        StringRef Rest = Sources.getBufferData(File);
        for (unsigned Line = 1; !Rest.empty(); ++Line) {
            StringRef Text = Rest.take_front(Rest.find_first_of("\r\n"));
            Rest = Rest.drop_front(Text.size());
            Rest.consume_front("\r");
            Rest.consume_front("\n");
            std::string Id = anchor(File, Line);
            Html += formatv("<div class='line{0}' id='{1}' data-n='{2}'>{3}</div>\n",
                            Noted.count(Id) ? " noted" : "", Id, Line, escaped(Text));
            for (const Subject *S : Cards.lookup(Id))
                card(*S);
        }
    }

    void card(const Subject &S) {
        Html += "<section><h3>" + escaped(S.Title) + "</h3><dl>";
        for (const Fact &F : S.Facts) {
            PresumedLoc Place = placeOf(U, F.Where.getBegin());
            Html += formatv("<dt{0}>{1}</dt><dd>{2}", F.About == Topic::SlowPath ? " class='slow'" : "",
                            spelling(F.About), escaped(F.Text));
            if (S.Kind != Subject::Array)
                Html += formatv(" <a href='#{0}'>line {1}</a>", anchor(Place), Place.getLine());
            Html += (F.Set.empty() ? "" : "<code>" + escaped(F.Set) + "</code>") + "</dd>\n";
        }
        Html += "</dl>";
        for (const Example &E : S.Examples)
            Html += exampleHtml(U, E);
        Html += "</section>\n";
    }

    const Unit &U;
    const SourceManager &Sources;
    const std::vector<Subject> &All;
    llvm::StringMap<std::vector<const Subject *>> Cards; ///< By the anchor of the line that they follow.
    std::set<std::string> Noted;
    std::string Html;
};

} // namespace

std::string asHtml(const Unit &U, const std::vector<Subject> &All) { return PageWriter(U, All).run(); }

} // namespace hpf
