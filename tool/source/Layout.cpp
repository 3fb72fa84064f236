// Cuts the text into lines at its marks, and then numbers and wraps them.
#include "source/Layout.h"
#include "source/Printer.h"

using namespace clang;

namespace hpf {

namespace {

/// C has no use for a null character, so no program holds this.
constexpr StringRef MarkStart("\0hpf", 4), Blanks = " \t\r";
constexpr StringRef GeneratedFile = "<generated>";
/// Generated lines are wrapped at the first width, and the program's own once they have grown past the
/// second. A `#line` in the arguments of a macro is not portable, so those are wrapped only past the third.
constexpr size_t Width = 120, GrownWidth = 200, GreatestWidth = 800;

std::string mark(char Kind, SourceLocation At = {}, unsigned Depth = 0) {
    return MarkStart.str() + Kind + std::to_string(At.getRawEncoding()) + " " + std::to_string(Depth) + ";";
}

unsigned columnsOf(StringRef Line) {
    unsigned Columns = 0;
    for (const char C : Line.take_while([](char C) { return C == ' ' || C == '\t'; }))
        Columns = C == '\t' ? Columns / 8 * 8 + 8 : Columns + 1;
    return Columns;
}

struct Place {
    StringRef File; ///< Empty if any number will do.
    unsigned Number = 0;

    bool operator==(const Place &Other) const { return File == Other.File && Number == Other.Number; }
};

struct Line {
    std::string Text;
    Place At;
    bool IsGenerated = false;
    bool IsMarked = false; ///< It does not simply follow the line before it.
    bool IsOurs = false;   ///< We have changed it, so we may wrap it.
};

class Cutter {
public:
    explicit Cutter(const Unit &U) : SM(U.Context.getSourceManager()), KeepsColumns(U.Opts.IsForCompiler) {
        for (const FunctionDecl *Function : llvm::reverse(U.Functions))
            for (const Stmt *S : llvm::reverse(cast<CompoundStmt>(Function->getBody())->body()))
                if (const unsigned Own = indentationAt(S->getBeginLoc()); Own >= 2 && Own <= 4)
                    Step = Own;
    }

    std::vector<Line> run(StringRef Text) {
        while (!Text.empty()) {
            const auto [Plain, Rest] = Text.split(MarkStart);
            add(Plain);
            const auto [Mark, After] = Rest.split(';');
            Text = Mark.empty() ? After : obey(Mark, After);
        }
        return std::move(Lines);
    }

private:
    struct Frame {
        Place Loop;
        int Base = 0;  ///< The indentation at depth 0.
        int Shift = 0; ///< What is added to the program's own indentation.
    };

    Place placeOf(SourceLocation At) const {
        const PresumedLoc Found = SM.getPresumedLoc(SM.getExpansionLoc(At));
        return Found.isValid() ? Place{Found.getFilename(), Found.getLine()} : Place();
    }

    unsigned indentationAt(SourceLocation At) const {
        return columnsOf(
            StringRef(SM.getCharacterData(SM.getExpansionLoc(At)) - (SM.getExpansionColumnNumber(At) - 1),
                      SM.getExpansionColumnNumber(At) - 1));
    }

    bool isAtLineStart() const { return StringRef(Lines.back().Text).trim(Blanks).empty(); }

    void start(int Indentation, Place At, bool IsGenerated) {
        Lines.back().Text = StringRef(Lines.back().Text).rtrim(Blanks);
        const bool IsSpliced =
            Lines.size() > 1 && StringRef(Lines.end()[-2].Text).rtrim(Blanks).ends_with("\\");
        if (Lines.back().Text.empty() && !IsSpliced)
            Lines.pop_back();
        Lines.push_back({std::string(std::max(Indentation, 0), ' '), At, IsGenerated, true, true});
        IsInRawString = false;
    }

    /// Returns the text after the mark, less the white space that the new line makes needless.
    StringRef obey(StringRef Mark, StringRef After) {
        const auto [Encoded, Levels] = Mark.drop_front().split(' ');
        const SourceLocation At = SourceLocation::getFromRawEncoding(std::stoul(Encoded.str()));
        Frame &Now = Frames.back();
        const int Indentation = Now.Base + Step * std::stoi(Levels.str());
        if (Mark[0] == 'B') {
            const bool IsNested = After.starts_with(MarkStart) && !isAtLineStart();
            Lines.back().IsOurs = true;
            Frames.push_back({placeOf(At),
                              static_cast<int>(columnsOf(Lines.back().Text)) + (IsNested ? Step : 0),
                              Now.Shift});
        } else if (Mark[0] == 'E') {
            Frames.pop_back();
        } else if (Mark[0] == 'G' || Mark[0] == 'D') {
            start(Mark[0] == 'G' ? Indentation : 0, Now.Loop, true);
        } else {
            return startSource(At, Mark[0] == 'S' ? std::optional(Indentation) : std::nullopt, After);
        }
        return After;
    }

    StringRef startSource(SourceLocation At, std::optional<int> Indentation, StringRef Text) {
        Place Where = placeOf(At);
        unsigned Own = KeepsColumns ? std::min(SM.getExpansionColumnNumber(At) - 1, 120U) : indentationAt(At);
        const bool EndsLine = Text.ltrim(Blanks).starts_with("\n");
        while (Text.ltrim(Blanks).starts_with("\n") && (Indentation || Where == placeOf(At))) {
            Text = Text.split('\n').second;
            Own = columnsOf(Text);
            ++Where.Number;
        }
        if (Indentation && !KeepsColumns)
            Frames.back().Shift = *Indentation - static_cast<int>(Own);
        const bool IsVerbatim = (EndsLine || KeepsColumns) && Frames.back().Shift == 0;
        const bool IsDirective = Text.ltrim(Blanks).starts_with("#");
        start((IsVerbatim && EndsLine) || IsDirective ? 0 : static_cast<int>(Own) + Frames.back().Shift,
              Where, false);
        return IsVerbatim ? Text : Text.ltrim(" \t");
    }

    void add(StringRef Text) {
        for (size_t End; (End = Text.find_first_of("\r\n")) != StringRef::npos;) {
            End += Text.substr(End).starts_with("\r\n") ? 1 : 0;
            Lines.back().Text += Text.take_front(End);
            const Line &Last = Lines.back();
            IsInRawString |= StringRef(Last.Text).contains(" R\"") || StringRef(Last.Text).contains("(R\"");
            const bool IsContinued = IsInRawString || StringRef(Last.Text).rtrim(Blanks).ends_with("\\");
            Line Next{"",
                      {Last.At.File, Last.At.Number + 1},
                      Last.IsGenerated,
                      false,
                      Frames.size() > 1 && !IsContinued};
            Text = Text.drop_front(End + 1);
            const StringRef Code = Text.ltrim(Blanks);
            if (Next.IsOurs && Frames.back().Shift != 0 && !Code.starts_with("\n") &&
                !Code.starts_with("#")) {
                Next.Text.assign(std::max(static_cast<int>(columnsOf(Text)) + Frames.back().Shift, 0), ' ');
                Text = Code;
            }
            Lines.push_back(std::move(Next));
        }
        Lines.back().Text += Text;
    }

    const SourceManager &SM;
    const bool KeepsColumns;
    int Step = 4; ///< Of indentation, as the program's first function has it.
    std::vector<Line> Lines{1};
    std::vector<Frame> Frames{1};
    bool IsInRawString = false;
};

class Writer {
public:
    explicit Writer(bool IsForCompiler) : IsForCompiler(IsForCompiler) {}

    void write(const Line &L) {
        const bool MayCorrect =
            HasDrifted && Depth == 0 && !IsInComment && !StringRef(Result).rtrim().ends_with("\\");
        const std::vector<Gap> Gaps = IsForCompiler ? std::vector<Gap>() : gapsIn(L.Text);
        const StringRef Text = L.Text, Code = Text.ltrim(Blanks);
        const bool MayWrap = !Code.starts_with("#") && (L.IsOurs || Text.contains_insensitive("hpf_")) &&
                             (L.IsGenerated || !IsRenumbered);
        const bool Wraps = MayWrap && !Gaps.empty() && Text.size() > (L.IsGenerated ? Width : GrownWidth);
        if (L.IsMarked || MayCorrect)
            number(L, Wraps);
        size_t Begin = 0;
        std::string Indentation;
        for (const Gap *At; Wraps && (At = choose(L, Gaps, Begin, Indentation.size()));
             Begin = At->Offset + 1) {
            put(Indentation + Text.slice(Begin, At->Offset).str());
            Indentation.assign(columnsOf(Text) + 4, ' ');
            if (!L.IsGenerated)
                number(L, false);
            HasDrifted = !L.IsGenerated;
        }
        put(Indentation + Text.drop_front(Begin).str());
        const StringRef Word = Code.starts_with("#") ? Code.drop_front().ltrim() : "";
        IsRenumbered |= Word.starts_with("line") || (!Word.empty() && llvm::isDigit(Word[0]));
    }

    std::string Result;

private:
    /// A space after a comma, a semicolon or an operator.
    struct Gap {
        size_t Offset;
        int Depth, Cost;
    };

    std::vector<Gap> gapsIn(StringRef Text) {
        std::vector<Gap> Gaps;
        int Braces = 0;
        for (size_t At = 0; At < Text.size(); ++At) {
            const StringRef Rest = Text.drop_front(At);
            if (IsInComment || Rest.starts_with("/*")) {
                const size_t End = Text.find("*/", IsInComment ? At : At + 2);
                IsInComment = End == StringRef::npos;
                At = IsInComment ? Text.size() : End + 1;
            } else if (Rest.starts_with("//")) {
                break;
            } else if (Rest[0] == '"' || Rest[0] == '\'') {
                for (++At; At < Text.size() && Text[At] != Rest[0]; ++At)
                    At += Text[At] == '\\' ? 1 : 0;
            } else if (Rest[0] == ' ' && At > 0 && StringRef(";,&|?:+-").contains(Text[At - 1])) {
                Gaps.push_back(
                    {At, Depth, 2 * (Depth + Braces) + (Text[At - 1] == ';' || Text[At - 1] == ',' ? 0 : 1)});
            } else {
                Depth = std::max(Depth + (Rest[0] == '(') - (Rest[0] == ')'), 0);
                Braces += (Rest[0] == '{') - (Rest[0] == '}');
            }
        }
        return Gaps;
    }

    /// The cheapest gap in the second half of the line, or else the first one after it; null if the rest
    /// fits.
    static const Gap *choose(const Line &L, ArrayRef<Gap> Gaps, size_t Begin, size_t Indentation) {
        const Gap *Best = nullptr;
        for (const Gap &Each : Gaps.drop_while([&](const Gap &G) { return G.Offset < Begin; })) {
            const size_t Column = Indentation + Each.Offset - Begin;
            if (Indentation + L.Text.size() - Begin <= Width || (Best && Column > Width))
                break;
            if (Column > Width / 2 && (L.IsGenerated || Each.Depth == 0 || Column > GreatestWidth) &&
                (!Best || Each.Cost <= Best->Cost))
                Best = &Each;
        }
        return Best;
    }

    void number(const Line &L, bool Wraps) {
        HasDrifted = false;
        const bool IsAsExpected = L.At == Next && !IsRenumbered && !(L.IsGenerated && Wraps);
        const bool IsApart = L.IsGenerated && !IsForCompiler;
        if (L.At.File.empty() || IsAsExpected || (IsApart && Next.File == GeneratedFile))
            return;
        const Place At = IsApart ? Place{GeneratedFile, Count + 2} : L.At;
        put("#line " + std::to_string(At.Number) +
            (At.File == Next.File && !IsRenumbered ? "" : " " + stringLiteral(At.File)));
        Next = At;
        IsRenumbered = false;
    }

    void put(const std::string &Text) {
        Result += Text + "\n";
        ++Count;
        ++Next.Number;
    }

    const bool IsForCompiler;
    unsigned Count = 0;
    Place Next;                ///< What the compiler takes the next line for,
    bool IsRenumbered = false; ///< unless the program has a `#line` of its own.
    bool HasDrifted = false;   ///< Wrapping has added lines.
    bool IsInComment = false;
    int Depth = 0; ///< Of parentheses.
};

} // namespace

std::string marks::begin(SourceLocation At) { return mark('B', At); }
std::string marks::end() { return mark('E'); }
std::string marks::generated(unsigned Depth) { return mark('G', {}, Depth); }
std::string marks::directive() { return mark('D'); }
std::string marks::source(SourceLocation At, unsigned Depth) { return mark('S', At, Depth); }
std::string marks::resume(SourceLocation At) { return mark('R', At); }
bool marks::areIn(StringRef Text) { return Text.contains(MarkStart); }

std::string layOut(const Unit &U, StringRef Text) {
    Writer Out(U.Opts.IsForCompiler);
    for (const Line &Each : Cutter(U).run(Text))
        Out.write(Each);
    return Out.Result;
}

} // namespace hpf
