// Prints tokens as written where it can, and macro expansions where it must.
#include "source/Printer.h"
#include "source/Layout.h"
#include "source/Lines.h"

using namespace clang;

namespace hpf {

void normalize(Replacements &List) {
    llvm::stable_sort(List, [](const Replacement &A, const Replacement &B) {
        auto key = [](TokenRange R) { return std::tuple(R.Begin, R.End != R.Begin, ~R.End); };
        return key(A.Tokens) < key(B.Tokens);
    });
    unsigned Reached = 0;
    llvm::erase_if(List, [&](const Replacement &R) {
        bool Overlaps = R.Tokens.Begin < Reached;
        Reached = std::max(Reached, R.Tokens.End);
        return Overlaps;
    });
}

std::string stringLiteral(StringRef Bytes) {
    std::string Result = "\"";
    for (unsigned char C : Bytes) {
        if (C == '"' || C == '\\' || C == '?')
            Result += {'\\', static_cast<char>(C)};
        else if (C >= ' ' && C < 127)
            Result += static_cast<char>(C);
        else
            Result += {'\\', static_cast<char>('0' + (C >> 6)), static_cast<char>('0' + (C >> 3 & 7)),
                       static_cast<char>('0' + (C & 7))};
    }
    return Result + "\"";
}

/// The replacements that lie in [Begin, End), or start there.
static ArrayRef<Replacement> within(ArrayRef<Replacement> Edits, unsigned Begin, unsigned End) {
    return Edits.drop_while([&](const Replacement &R) { return R.Tokens.Begin < Begin; })
        .take_while([&](const Replacement &R) { return R.Tokens.Begin < End; });
}

/// Appends with a space, unless the tokens on both sides cannot run together.
static void append(std::string &Text, StringRef More) {
    if (!Text.empty() && !More.empty() && !StringRef("([ \n").contains(Text.back()) &&
        !StringRef(")],;[").contains(More.front()))
        Text += ' ';
    Text += More;
}

const FileText &Printer::text(FileID File) const { return Texts.try_emplace(File, Log, File).first->second; }

std::vector<FileText::Line> Printer::removeLoopPragmas(SourceLocation For) {
    unsigned Own = Log.position(For), Before = Own;
    while (Before > 0 && Log[Before - 1].InDirective)
        --Before;
    FileID File = Log[Own].File;
    if (Before == 0 || Log[Before - 1].File != File || Log[Before - 1].EndOffset > Log[Own].BeginOffset)
        return {};
    return Texts.try_emplace(File, Log, File)
        .first->second.dropLoopPragmas(Log[Before - 1].EndOffset, Log[Own].BeginOffset);
}

static bool sharesWork(StringRef Pragma) {
    const std::vector<std::string> Names = namesIn(Pragma);
    return Names.size() > 2 && Names[1] == "omp" && (Names[2] == "for" || Names[2] == "loop");
}

void Printer::dropLoopPragmas(SourceLocation For) {
    const FileID File = Log[Log.position(For)].File;
    for (const FileText::Line &L : removeLoopPragmas(For))
        if (sharesWork(text(File).slice(L.Begin, L.End)))
            Report.error(Log.PP.getSourceManager().getComposedLoc(File, L.Begin),
                         "a parallel loop starts its own threads; remove this pragma and the 'omp parallel' "
                         "around it");
}

Printer::LoopPragmas Printer::takeLoopPragmas(SourceLocation For) {
    LoopPragmas Result;
    for (const FileText::Line &L : removeLoopPragmas(For)) {
        const std::string Pragma = "\n" + text(Log[Log.position(For)].File).slice(L.Begin, L.End).str();
        Result.All += Pragma;
        Result.SharingWork += sharesWork(Pragma) ? Pragma : "";
    }
    return Result;
}

void Printer::blank(FileID File, unsigned Begin, unsigned End) {
    Texts.try_emplace(File, Log, File).first->second.blank(Begin, End);
}

TokenRange Printer::unit(unsigned Index) const {
    auto joined = [&](unsigned Second) {
        const TokenLog::Entry &A = Log[Second - 1], &B = Log[Second];
        return A.File == B.File && B.BeginOffset < A.EndOffset;
    };
    TokenRange Range{Index, Index + 1};
    while (Range.Begin > 0 && joined(Range.Begin))
        --Range.Begin;
    while (Range.End < Log.size() && joined(Range.End))
        ++Range.End;
    return Range;
}

std::string Printer::print(TokenRange Range, Replacements Edits) const {
    normalize(Edits);
    return printUnits(Range, Edits);
}

std::string Printer::printUnits(TokenRange Range, ArrayRef<Replacement> Edits) const {
    const SourceManager &SM = Log.PP.getSourceManager();
    std::string Result;
    for (unsigned At = Range.Begin; At < Range.End;) {
        // A stretch is one unit, or several that replacements bind together.
        TokenRange Unit = unit(At);
        unsigned End = std::min(Unit.End, Range.End);
        Edits = Edits.drop_while([&](const Replacement &R) { return R.Tokens.Begin < At; });
        size_t Count = 0;
        for (; Count < Edits.size() && Edits[Count].Tokens.Begin < End; ++Count)
            if (Edits[Count].Tokens.End > End)
                End = std::min(unit(Edits[Count].Tokens.End - 1).End, Range.End);

        const TokenLog::Entry &First = Log[At], &Last = Log[End - 1];
        StringRef Written =
            First.File == Last.File ? text(First.File).slice(First.BeginOffset, Last.EndOffset) : "";
        std::string Text;
        if (Count == 0 && Unit.Begin == At && Unit.End == End && !First.InDirective && Log.isStable(At) &&
            !WithoutOpenMP.count(At) && !respells(At, End)) {
            Text = Written;
        } else {
            std::vector<Item> Items;
            for (unsigned K = At; K < End; ++K)
                Items.push_back({K, Log[K].Tok.getLocation()});
            Text = printItems(Items, Edits.take_front(Count), {});
        }
        Result += Text;
        At = End;
        if (At == Range.End)
            break;

        // What follows stays on its own line, for debuggers and for __LINE__.
        const TokenLog::Entry &Next = Log[At];
        size_t Had = Written.count('\n'), Has = StringRef(Text).count('\n');
        if (Next.File != Last.File) {
            Result += marks::resume(Next.Tok.getLocation());
            continue;
        }
        if (Has > Had || marks::areIn(Text))
            Result += marks::resume(SM.getComposedLoc(Last.File, Last.EndOffset));
        else
            Result.append(Had - Has, '\n');
        Result += text(Last.File).portable(Last.EndOffset, Next.BeginOffset);
    }
    return Result;
}

SourceLocation Printer::systemMacroOf(SourceLocation Loc, const Opened &Open) const {
    const SourceManager &SM = Log.PP.getSourceManager();
    if (!Loc.isMacroID())
        return {};
    // For a token of a macro's body, this is the macro's name; for an argument, the parameter in the body.
    SourceLocation From = SM.getImmediateExpansionRange(Loc).getBegin();
    if (SourceLocation Outer = systemMacroOf(From, Open); Outer.isValid())
        return Outer;
    if (SM.isMacroArgExpansion(Loc))
        return systemMacroOf(SM.getImmediateSpellingLoc(Loc), Open);
    return Log.SystemMacros.count(From) && !Open.count(From) ? From : SourceLocation();
}

bool Printer::respells(unsigned Begin, unsigned End) const {
    return Respelled.lower_bound(Begin) != Respelled.lower_bound(End);
}

std::string Printer::spell(unsigned Index) const {
    if (const auto Other = Respelled.find(Index); Other != Respelled.end())
        return Other->second;
    const Token &Tok = Log[Index].Tok;
    if (Tok.isAnnotation())
        return "0";
    const IdentifierInfo *Name = Tok.getIdentifierInfo();
    if (!Name)
        return Tok.isLiteral() ? Log.PP.getSpelling(Tok) : tok::getPunctuatorSpelling(Tok.getKind());
    // A macro that names itself must not be expanded a second time.
    const MacroInfo *Macro = Tok.isExpandDisabled() ? Log.PP.getMacroInfo(Name) : nullptr;
    if (Macro && Macro->isFunctionLike())
        return "(" + Name->getName().str() + ")";
    if (Macro && Macro->getNumTokens() != 1)
        Report.error(Tok.getLocation(),
                     "cannot rewrite code in which the macro " + quoted(Name->getName()) + " names itself");
    return Name->getName().str();
}

std::string Printer::printItems(ArrayRef<Item> Items, ArrayRef<Replacement> Edits, Opened Open) const {
    std::string Result;
    for (size_t K = 0; K < Items.size();) {
        unsigned Index = Items[K].Index;
        auto [Pragma, LastPragma] = Log.Pragmas.equal_range(Index);
        for (; K > 0 && Pragma != LastPragma; ++Pragma)
            if (!StringRef(Pragma->second).starts_with("_Pragma(\"omp") ||
                !WithoutOpenMP.count(unit(Index).Begin))
                append(Result, Pragma->second);

        SourceLocation Macro = Log[Index].InDirective ? SourceLocation() : systemMacroOf(Items[K].Loc, Open);
        ArrayRef<Item> Inside = Items.drop_front(K).take_while(
            [&](const Item &I) { return Macro.isValid() && systemMacroOf(I.Loc, Open) == Macro; });
        unsigned End = Index + std::max<size_t>(Inside.size(), 1);
        ArrayRef<Replacement> Here = within(Edits, Index, End);
        if (!Here.empty() && Here.front().Tokens.Begin == Index &&
            (Here.front().Tokens.End >= End || Here.front().Tokens.End == Index)) {
            append(Result, Here.front().Text);
            K += Here.front().Tokens.End - Index;
            Edits = Edits.drop_front(Here.begin() - Edits.begin() + 1);
        } else if (Macro.isInvalid()) {
            append(Result, spell(Index));
            ++K;
        } else if (std::optional<std::string> Text = printInvocation(Macro, Inside, Here, Open)) {
            append(Result, *Text);
            K += Inside.size();
        } else {
            Open.insert(Macro);
        }
    }
    return Result;
}

std::optional<std::string> Printer::printInvocation(SourceLocation Name, ArrayRef<Item> Items,
                                                    ArrayRef<Replacement> Edits, const Opened &Open) const {
    const SourceManager &SM = Log.PP.getSourceManager();
    const TokenLog::SystemMacro &Macro = Log.SystemMacros.at(Name);
    // Part of an expansion cannot be printed as the invocation.
    auto continuesAt = [&](unsigned Index, const Item &Edge) {
        if (Index >= Log.size() || Log[Index].InDirective)
            return false;
        SourceLocation Loc = Log[Index].Tok.getLocation();
        for (SourceLocation Own = Log[Edge.Index].Tok.getLocation(); Own != Edge.Loc;) {
            if (!SM.isMacroArgExpansion(Loc) || SM.getImmediateExpansionRange(Loc).getBegin() !=
                                                    SM.getImmediateExpansionRange(Own).getBegin())
                return false;
            Own = SM.getImmediateSpellingLoc(Own);
            Loc = SM.getImmediateSpellingLoc(Loc);
        }
        return systemMacroOf(Loc, Open) == Name;
    };
    if (continuesAt(Items.front().Index - 1, Items.front()) ||
        continuesAt(Items.back().Index + 1, Items.back()))
        return std::nullopt;
    if ((!Edits.empty() || respells(Items.front().Index, Items.back().Index + 1)) &&
        llvm::any_of(Macro.Info->tokens(), [](const Token &T) { return T.is(tok::hash); }))
        return std::nullopt;

    // Split the expansion into uses of arguments, each with the locations its tokens had in the argument.
    struct Use {
        std::vector<SourceLocation> Path;
        std::vector<Item> Items;
    };
    std::vector<Use> Uses;
    for (Item I : Items) {
        std::vector<SourceLocation> Path;
        bool Found = false;
        while (!Found && SM.isMacroArgExpansion(I.Loc)) {
            Path.push_back(SM.getImmediateExpansionRange(I.Loc).getBegin());
            Found = SM.getImmediateExpansionRange(Path.back()).getBegin() == Name;
            I.Loc = SM.getImmediateSpellingLoc(I.Loc);
        }
        if (!Found)
            continue;
        if (Uses.empty() || Uses.back().Path != Path || Uses.back().Items.back().Index + 1 != I.Index)
            Uses.push_back({Path, {}});
        Uses.back().Items.push_back(I);
    }

    // An argument that is edited somewhere is edited everywhere: its other uses only ask for its type.
    std::vector<std::string> Arguments = Macro.Arguments;
    std::vector<bool> Edited(Arguments.size());
    size_t Placed = 0;
    for (const Use &U : Uses) {
        SmallString<32> Buffer;
        StringRef Parameter = Log.PP.getSpelling(SM.getSpellingLoc(U.Path.back()), Buffer);
        int Number = Macro.Info->getParameterNum(Log.PP.getIdentifierInfo(Parameter));
        ArrayRef<Replacement> Here = within(Edits, U.Items.front().Index, U.Items.back().Index + 1);
        if (Number < 0 || (!Here.empty() && Here.back().Tokens.End > U.Items.back().Index + 1))
            return std::nullopt;
        Placed += Here.size();
        if (!Edited[Number])
            Arguments[Number] = printItems(U.Items, Here, Open);
        Edited[Number] = Edited[Number] || !Here.empty();
    }
    if (Placed != Edits.size())
        return std::nullopt;
    return Macro.Info->isFunctionLike() ? Macro.Name + "(" + llvm::join(Arguments, ", ") + ")" : Macro.Name;
}

} // namespace hpf
