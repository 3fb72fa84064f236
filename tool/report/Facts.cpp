// Collects the subjects of a file.
#include "report/Facts.h"
#include "report/Sketch.h"

using namespace clang;

namespace hpf {

const char *spelling(Topic About) {
    static const char *const Names[] = {"ownership", "home",      "communication", "reduction", "temporary",
                                        "slow path", "condition", "optimization",  "note"};
    return Names[static_cast<int>(About)];
}

bool Share::isWhole() const {
    int64_t Points = 1;
    for (const Span &S : Spans)
        Points *= (S.High - S.Low) / S.Step + 1;
    return Count == Points;
}

std::string Example::proviso() const {
    std::string Text;
    for (const auto &[Name, Value] : Assumed)
        Text += (Text.empty() ? ", if " : ", ") + Name + " = " + Value;
    return Text;
}

static bool startsLoop(const Unit &U, SourceLocation Loc) {
    std::optional<unsigned> Number = U.Log.find(Loc);
    return Number && U.Log[*Number].Tok.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do);
}

std::vector<Subject> findAll(const Program &P, const std::vector<Construct> &Constructs) {
    Sketch Guess(P);
    std::vector<Subject> All;
    for (const Mapping &M : P.Maps.all())
        if (M.isMapped())
            All.push_back(findArray(Guess, M.Layout, &M));
    for (Clause C : P.Maps.remaps())
        All.push_back(findArray(Guess, C, Guess.mappingNamed(*C.D, C.E->Id)));
    const SourceManager &Sources = P.U.Context.getSourceManager();
    std::set<std::pair<unsigned, std::string>> Said;
    for (const Construct &C : Constructs) {
        All.push_back(findLoop(Guess, C));
        for (const Fact &F : All.back().Facts)
            Said.emplace(Sources.getExpansionLineNumber(F.Where.getBegin()), F.Text);
    }
    for (const auto &[Where, Text] : P.U.Report.remarks()) {
        if (!Said.emplace(Sources.getExpansionLineNumber(Where.getBegin()), Text).second)
            continue;
        if (All.empty() || All.back().Kind != Subject::Statement ||
            All.back().Where.getBegin() != Where.getBegin())
            All.push_back({Subject::Statement,
                           startsLoop(P.U, Where.getBegin()) ? "sequential loop" : "statement", Where});
        All.back().Facts.push_back({Topic::Note, Where, Text});
    }
    llvm::stable_sort(All, [&](const Subject &X, const Subject &Y) {
        return Sources.isBeforeInTranslationUnit(Sources.getExpansionLoc(X.Where.getBegin()),
                                                 Sources.getExpansionLoc(Y.Where.getBegin()));
    });
    return All;
}

} // namespace hpf
