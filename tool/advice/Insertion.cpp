// Fix-its that add directives: as lines of their own where they can, and else as _Pragma operators.
#include "advice/Advice.h"

using namespace clang;

namespace hpf {

static std::string pragmaLine(StringRef Words, StringRef Text) {
    return "#pragma hpf " + Words.str() + Text.detectEOL().str();
}

static std::string pragmaOperator(StringRef Words) {
    return "_Pragma(\"hpf " + Lexer::Stringify(Words) + "\")";
}

FixItHint directiveBefore(const Unit &U, const Stmt *S, StringRef Words) {
    const SourceManager &SM = U.Context.getSourceManager();
    SourceLocation Loc = S->getBeginLoc();
    if (Loc.isMacroID() && (SM.isMacroArgExpansion(Loc) ||
                            !Lexer::isAtStartOfMacroExpansion(Loc, SM, U.Context.getLangOpts(), &Loc)))
        return {};
    auto [File, Offset] = SM.getDecomposedLoc(Loc);
    StringRef Text = SM.getBufferData(File), Before = Text.take_front(Offset);
    StringRef Indentation = Before.substr(Before.rfind('\n') + 1);
    if (!Indentation.trim().empty())
        return FixItHint::CreateInsertion(Loc, pragmaOperator(Words) + " ");
    // Replacing the indentation keeps this after any line that another fix-it inserts here.
    return FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(Loc.getLocWithOffset(-static_cast<int>(Indentation.size())), Loc),
        pragmaLine(Words, Text) + Indentation.str());
}

FixItHint directivesAfter(const Unit &U, SourceLocation Last, ArrayRef<std::string> Lines) {
    unsigned End = U.Log.find(Last).value_or(U.Log.size());
    while (End < U.Log.size() && U.Log[End].Tok.isNot(tok::semi))
        ++End;
    if (End == U.Log.size() || U.Log[End].Tok.getLocation().isMacroID())
        return {};
    SourceLocation After = U.Log[End].Tok.getEndLoc();
    StringRef Text = U.Context.getSourceManager().getBufferData(U.Log[End].File);
    StringRef Rest = Text.drop_front(U.Log[End].EndOffset);
    size_t LineEnd = Rest.find('\n');
    StringRef Tail = Rest.take_front(LineEnd).trim();
    bool EndsLine = LineEnd != StringRef::npos && !Tail.ends_with("\\") &&
                    (Tail.empty() || Tail.starts_with("//") ||
                     (Tail.starts_with("/*") && Tail.find("*/") == Tail.size() - 2));
    std::string Added;
    for (const std::string &Words : Lines)
        Added += EndsLine ? pragmaLine(Words, Text) : " " + pragmaOperator(Words);
    return FixItHint::CreateInsertion(After.getLocWithOffset(EndsLine ? static_cast<int>(LineEnd) + 1 : 0),
                                      Added);
}

} // namespace hpf
