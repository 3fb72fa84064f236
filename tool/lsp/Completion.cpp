// Completion inside a directive. Its words so far say what may follow, and Clang says which names are in
// scope.
#include "frontend/Json.h"
#include "frontend/Versions.h"
#include "lsp/Features.h"
#include "lsp/Vocabulary.h"
#include <clang/Basic/CharInfo.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Sema/CodeCompleteConsumer.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Regex.h>

using namespace clang;
using llvm::json::Array;
using llvm::json::Object;

namespace hpf {
namespace {

/// The protocol's CompletionItemKind.
enum ItemKind { FunctionItem = 3, VariableItem = 6, KeywordItem = 14 };

enum class Names { None, Arrays, Variables, Functions, Arrangements };

struct Expectation {
    std::optional<Keyword::KindType> Keywords;
    Names Wanted = Names::None;
    StringRef Only = {}; ///< Of those keywords, if it is set.
};

/// What has been typed of a directive, without the word at the cursor.
struct Typed {
    explicit Typed(StringRef Text) {
        for (Text = Text.ltrim(" \t\r\n\\"); !Text.empty(); Text = Text.ltrim(" \t\r\n\\")) {
            size_t Length = Text.take_while([](char C) { return isAsciiIdentifierContinue(C); }).size();
            if (Length == Text.size())
                break;
            std::string Word = Text.take_front(std::max<size_t>(Length, 1)).lower();
            Text = Text.drop_front(Word.size());
            if (Word == "(" || Word == "[")
                Open.push_back(Last);
            else if ((Word == ")" || Word == "]") && !Open.empty())
                Open.pop_back();
            if (Directive.empty())
                Directive = Word;
            IsLinked |= Word == "with" || Word == "onto";
            Last = Word;
        }
    }

    std::string Directive, Last;
    std::vector<std::string> Open; ///< The word before each open bracket.
    bool IsLinked = false;         ///< `with` or `onto` has come.
};

Expectation expectInLoop(const Typed &T) {
    if (T.Open.empty() && T.Last == "on")
        return {Keyword::DeferredNest, Names::None, "home"};
    if (T.Open.empty())
        return {Keyword::Clause, Names::None,
                T.Directive == "forall" ? "on home"
                : T.Directive == "on"   ? "resident"
                                        : ""};
    if (T.Open.back() == "reduction" && T.Last == "(")
        return {Keyword::Operator, Names::Variables};
    return {std::nullopt, T.Open.back() == "home" ? Names::Arrays : Names::Variables};
}

Expectation expect(const Typed &T) {
    auto is = [&](std::initializer_list<StringRef> Directives) {
        return llvm::is_contained(Directives, T.Directive);
    };
    bool Distributes = is({"distribute", "redistribute"}), Aligns = is({"align", "realign"});
    if (T.Directive.empty())
        return {Keyword::Directive};
    if (is({"independent", "forall", "on"}))
        return expectInLoop(T);
    if (is({"allocator", "deallocator"}))
        return {std::nullopt, Names::Functions};
    if (is({"extrinsic"}) && !T.Open.empty())
        return {Keyword::Extrinsic};
    if (Distributes && T.Open.size() == 1)
        return {Keyword::Format};
    if (!T.Open.empty())
        return {std::nullopt, Aligns && !T.IsLinked ? Names::None : Names::Variables};
    if (T.Last == "]" || T.Last == ")")
        return (Distributes || Aligns) && !T.IsLinked
                   ? Expectation{Keyword::DeferredNest, Names::None, Aligns ? "with" : "onto"}
                   : Expectation{};
    if (T.Last == "onto")
        return {std::nullopt, Names::Arrangements};
    return {std::nullopt, Distributes || Aligns || is({"shape", "shadow", "dynamic", "inherit"})
                              ? Names::Arrays
                              : Names::None};
}

class NameCollector : public CodeCompleteConsumer {
public:
    NameCollector(Names Wanted, Array &Items)
        : CodeCompleteConsumer(CodeCompleteOptions()), Wanted(Wanted), Items(Items),
          Info(std::make_shared<GlobalCodeCompletionAllocator>()) {}

    /// Where a declaration is due, Clang offers no variables; so the scopes are searched here.
    void ProcessCodeCompleteResults(Sema &S, CodeCompletionContext, CodeCompletionResult *,
                                    unsigned) override {
        std::set<StringRef> Seen;
        for (const Scope *In = S.getCurScope(); In; In = In->getParent()) {
            for (const Decl *D : In->decls()) {
                const auto *Value = dyn_cast<ValueDecl>(D);
                if (Value && Value->getIdentifier() && !Value->isImplicit() &&
                    !S.getSourceManager().isInSystemHeader(D->getLocation()) &&
                    Seen.insert(Value->getName()).second && fits(Value))
                    Items.push_back(
                        Object{{"label", jsonText(Value->getName())},
                               {"kind", static_cast<int>(isa<FunctionDecl>(D) ? FunctionItem : VariableItem)},
                               {"detail", jsonText(Value->getType().getAsString())}});
            }
        }
    }

    CodeCompletionAllocator &getAllocator() override { return Info.getAllocator(); }
    CodeCompletionTUInfo &getCodeCompletionTUInfo() override { return Info; }

private:
    bool fits(const ValueDecl *Value) const {
        if (isa<FunctionDecl>(Value) || Wanted == Names::Functions)
            return isa<FunctionDecl>(Value) && Wanted == Names::Functions;
        return Wanted == Names::Variables || Value->getType()->isArrayType() ||
               Value->getType()->isPointerType();
    }

    Names Wanted;
    Array &Items;
    CodeCompletionTUInfo Info;
};

/// Parses up to the line of the directive.
void addNamesInScope(const Workspace &Files, Document File, size_t Offset, Names Wanted, Array &Items) {
    File.Text.resize(StringRef(File.Text).rfind('\n', Offset) + 1);
    Expected<Job> Work = Files.jobFor(File, /*WithFacts=*/false);
    if (!Work)
        return consumeError(Work.takeError());
    CompilerInstance Compiler;
    IgnoringDiagConsumer Silence;
    Work->Invocation->getDiagnosticOpts().ErrorLimit = 0;
    Work->Invocation->getFrontendOpts().CodeCompletionAt = {
        File.Path, static_cast<unsigned>(llvm::count(File.Text, '\n')) + 1, 1};
    setUp(Compiler, *Work->Invocation, Work->Files, Silence);
    Compiler.setCodeCompletionConsumer(new NameCollector(Wanted, Items));
    SyntaxOnlyAction Parse;
    Compiler.ExecuteAction(Parse);
}

/// The templates or arrangements that earlier lines declare, which C knows nothing of.
void addDeclaredBy(StringRef Directive, StringRef Text, Array &Items) {
    static const llvm::Regex Name("(^|,|::)[ \t]*([A-Za-z_][A-Za-z_0-9]*)"),
        Brackets("\\[[^]]*\\]|\\([^)]*\\)");
    std::set<std::string> Found;
    for (StringRef Line : llvm::split(Text, '\n')) {
        StringRef Words = directiveBefore(Line, Line.size()).value_or("").ltrim();
        if (!Words.consume_front_insensitive(Directive))
            continue;
        std::string Bare = Words.str();
        while (Brackets.match(Bare))
            Bare = Brackets.sub("", Bare);
        SmallVector<StringRef> Parts;
        for (StringRef Rest = Bare; Name.match(Rest, &Parts);
             Rest = Rest.substr(Parts[0].end() - Rest.begin()))
            Found.insert(Parts[2].str());
    }
    for (const std::string &Label : Found)
        Items.push_back(
            Object{{"label", Label}, {"kind", static_cast<int>(VariableItem)}, {"detail", Directive}});
}

} // namespace

llvm::json::Value complete(const Workspace &Files, const Document &File, size_t Offset) {
    Array Items;
    std::optional<StringRef> Before = directiveBefore(File.Text, Offset);
    Expectation Next = Before ? expect(Typed(*Before)) : Expectation{};
    for (const Keyword &Word : allKeywords())
        if (Word.Kind == Next.Keywords && (Next.Only.empty() || Word.Text == Next.Only))
            Items.push_back(Object{{"label", Word.Text},
                                   {"kind", static_cast<int>(KeywordItem)},
                                   {"detail", Word.Example},
                                   {"documentation", Word.Meaning}});
    if (Next.Wanted == Names::None)
        return Items;
    size_t Start = Offset - Before->size();
    if (Next.Wanted == Names::Arrays || Next.Wanted == Names::Arrangements)
        addDeclaredBy(Next.Wanted == Names::Arrays ? "template" : "processors",
                      StringRef(File.Text).take_front(Start), Items);
    if (Next.Wanted != Names::Arrangements)
        addNamesInScope(Files, File, Start, Next.Wanted, Items);
    llvm::sort(Items, [](const llvm::json::Value &A, const llvm::json::Value &B) {
        return A.getAsObject()->getString("label") < B.getAsObject()->getString("label");
    });
    return Items;
}

} // namespace hpf
