// A test expands to a macro that gets its value just before. At the first question, the program's files are
// searched for all that they might ask, so that one run of the compiler answers everything. Only a question
// that macros put together takes another.
#include "source/FeatureTests.h"
#include "source/Identity.h"
#include <clang/Basic/CharInfo.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <set>

using namespace clang;
namespace sys = llvm::sys;

namespace hpf {
namespace {

constexpr StringRef Asks = "hpf_ask", Answer = "hpf_answer";

/// What the command prints for this text. A question that the compiler rejects spoils only its own line.
std::string preprocess(ArrayRef<std::string> Command, StringRef Text) {
    SmallString<128> Input, Output;
    if (sys::fs::createTemporaryFile("hpf-questions", "c", Input))
        return "";
    const llvm::FileRemover RemovesInput(Input);
    if (sys::fs::createTemporaryFile("hpf-answers", "i", Output))
        return "";
    const llvm::FileRemover RemovesOutput(Output);
    const llvm::ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
    if (llvm::errorToBool(llvm::writeToOutput(Input,
                                              [&](raw_ostream &Out) {
                                                  Out << Text;
                                                  return llvm::Error::success();
                                              })) ||
        !Program)
        return "";
    std::vector<StringRef> Words(Command.begin(), Command.end());
    Words.insert(Words.end(), {"-E", "-P", "-x", "c", Input});
    sys::ExecuteAndWait(*Program, Words, std::nullopt, {StringRef(), Output.str(), StringRef()});
    auto Result = llvm::MemoryBuffer::getFile(Output);
    return Result ? (*Result)->getBuffer().str() : "";
}

class Asker : public PPCallbacks {
public:
    Asker(Preprocessor &PP, ArrayRef<StringRef> Operators, ArrayRef<std::string> Command)
        : PP(PP), Operators(Operators), Command(Command) {}

    void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                      const MacroArgs *Args) override {
        StringRef Operator = Name.getIdentifierInfo()->getName();
        if (!Args || !Operator.consume_front(Asks))
            return;
        std::string Question = Operator.str() + "(";
        for (const Token *Tok = Args->getUnexpArgument(0); Tok->isNot(tok::eof); ++Tok)
            Question += PP.getSpelling(*Tok);
        Question += ")";
        if (!Answers.count(Question))
            ask(Question);
        const std::string &Value = Answers[Question];
        if (Value.empty())
            PP.Diag(PP.getSourceManager().getExpansionLoc(Name.getLocation()),
                    PP.getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error,
                                                        "the real compiler gives no answer to '%0'"))
                << Question;
        defineNumber(PP, Answer, Value.empty() ? "0" : Value, Name.getLocation());
    }

private:
    void ask(const std::string &Question) {
        const SourceManager &SM = PP.getSourceManager();
        std::vector<std::string> Questions{Question};
        for (const std::string &Forced : PP.getPreprocessorOpts().Includes)
            searchHeader(Forced, "", Questions);
        searchFile(SM.getFilename(SM.getLocForStartOfFile(SM.getMainFileID())), Questions);
        std::string Text;
        for (auto [Number, Each] : llvm::enumerate(Questions))
            if (Answers.try_emplace(Each).second)
                Text += (Answer + " " + Twine(Number) + " " + Each + " ;\n").str();
        const std::string Printed = preprocess(Command, Text);
        for (const StringRef Line : llvm::split(Printed, '\n')) {
            SmallVector<StringRef, 4> Words;
            llvm::SplitString(Line, Words);
            if (size_t Number = 0; Words.size() == 4 && Words[0] == Answer && llvm::isDigit(Words[2][0]) &&
                                   !Words[1].getAsInteger(10, Number) && Number < Questions.size())
                Answers[Questions[Number]] = Words[2];
        }
    }

    /// Returns whether the file exists.
    bool searchFile(StringRef Path, std::vector<std::string> &Questions) {
        const OptionalFileEntryRef File = PP.getFileManager().getOptionalFileRef(Path);
        if (!File || !Searched.insert(File->getUID()).second)
            return File.has_value();
        auto Text = PP.getFileManager().getBufferForFile(*File);
        bool IsContinued = false;
        for (const StringRef Line : llvm::split(Text ? (*Text)->getBuffer() : "", '\n')) {
            SmallVector<StringRef, 2> Parts;
            if (Include.match(Line, &Parts))
                searchHeader(Parts[1], sys::path::parent_path(Path), Questions);
            const bool IsCondition = IsContinued || Condition.match(Line);
            if (IsCondition || Line.contains("__has_"))
                searchLine(Line, IsCondition, Questions);
            IsContinued = IsCondition && Line.rtrim().ends_with("\\");
        }
        return true;
    }

    void searchHeader(StringRef Name, StringRef Beside, std::vector<std::string> &Questions) {
        auto searchIn = [&](StringRef Folder) {
            SmallString<128> Path(sys::path::is_absolute(Name) ? "" : Folder);
            sys::path::append(Path, Name);
            return searchFile(Path, Questions);
        };
        if (searchIn(Beside))
            return;
        for (const DirectoryLookup &Folder : PP.getHeaderSearchInfo().search_dir_range())
            if (!Folder.isSystemHeaderDirectory() && searchIn(Folder.getName()))
                return;
    }

    /// In a condition, any macro with one name for its argument may stand for any of the tests.
    void searchLine(StringRef Line, bool IsCondition, std::vector<std::string> &Questions) const {
        for (SmallVector<StringRef, 3> Parts; Call.match(Line, &Parts);
             Line = Line.substr(Parts[0].end() - Line.begin())) {
            const StringRef Macro = Parts[1], Argument = Parts[2];
            const MacroInfo *Meaning = PP.getMacroInfo(PP.getIdentifierInfo(Argument));
            const bool MayStandForTest = IsCondition && Macro != "defined" && !Macro.starts_with("__has_") &&
                                         isValidAsciiIdentifier(Argument) &&
                                         !(Meaning && Meaning->isObjectLike());
            for (const StringRef Operator : Operators)
                if (Macro == Operator || (MayStandForTest && Operator != "__has_warning"))
                    Questions.push_back((Operator + "(" + Argument + ")").str());
        }
    }

    Preprocessor &PP;
    const std::vector<StringRef> Operators;
    const std::vector<std::string> Command;
    std::map<std::string, std::string> Answers; ///< Empty where the compiler gave none.
    std::set<unsigned> Searched;
    const llvm::Regex Include{"^[ \t]*#[ \t]*include[ \t]*[\"<]([^\">]+)"},
        Condition{"^[ \t]*#[ \t]*(el)?if[^a-z]"},
        Call{"([A-Za-z_][A-Za-z_0-9]*) *\\( *([A-Za-z_][A-Za-z_0-9:]*|\"[-a-zA-Z0-9+]*\") *\\)"};
};

} // namespace

ArrayRef<StringRef> featureTests() {
    static constexpr StringRef All[] = {
        "__has_builtin",       "__has_constexpr_builtin",  "__has_attribute", "__has_c_attribute",
        "__has_cpp_attribute", "__has_declspec_attribute", "__has_feature",   "__has_extension",
        "__has_warning",       "__is_identifier"};
    return All;
}

std::vector<std::string> forwardFeatureTests(Preprocessor &PP, ArrayRef<StringRef> Operators,
                                             ArrayRef<std::string> Command) {
    // The first of two macros expands the argument.
    std::vector<std::string> Macros;
    std::string Inner;
    for (const StringRef Operator : Operators) {
        Macros.push_back((Operator + "(x) " + Asks + Operator + "(x)").str());
        Inner += ("#define " + Asks + Operator + "(x) " + Answer + "\n").str();
    }
    predefine(PP, Inner);
    PP.addPPCallbacks(std::make_unique<Asker>(PP, Operators, Command));
    return Macros;
}

} // namespace hpf
