// Swaps the macros in which the two compilers differ whenever the preprocessor enters or leaves a system
// header.
#include "source/Identity.h"
#include "source/FeatureTests.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace hpf {
namespace {

/// The real compiler's macros are read with this before their names. Alone, it says that they have been.
constexpr StringRef Prefix = "hpf_real";

void setMacro(Preprocessor &PP, IdentifierInfo *Name, MacroInfo *Wanted, SourceLocation At) {
    if (Wanted)
        PP.appendDefMacroDirective(Name, Wanted, At);
    else if (PP.getMacroInfo(Name))
        PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator()) UndefMacroDirective(At));
}

/// The macros of Clang's headers expand to these, also in the program's text.
bool servesClangsHeaders(StringRef Name) {
    return Name.starts_with("__CLANG_ATOMIC_") || Name.starts_with("__seg_") || Name.ends_with("_WIDTH__") ||
           Name.ends_with("_C_SUFFIX__") || Name.ends_with("_C");
}

/// glibc asks for a version of GCC before it declares some things that Clang can read: _Float128, as a
/// typedef before version 7; and the forms of `isinf` and `CMPLX` that use builtins. Empty for other headers.
StringRef versionForGlibc(StringRef Path) {
    const StringRef Name = llvm::sys::path::filename(Path);
    return Name == "floatn.h" ? "6" : Name == "math.h" || Name == "complex.h" ? "7" : "";
}

class Swapper : public PPCallbacks {
public:
    Swapper(Preprocessor &PP, llvm::StringSet<> Names)
        : PP(PP), SM(PP.getSourceManager()), Names(std::move(Names)) {}

    void LexedFileChanged(FileID File, LexedFileChangeReason, SrcMgr::CharacteristicKind Kind, FileID,
                          SourceLocation) override {
        if (!PP.isMacroDefined(Prefix))
            return;
        const SourceLocation At = SM.getLocForStartOfFile(File);
        if (!std::exchange(IsReady, true))
            compare(At);
        IdentifierInfo *Version = PP.getIdentifierInfo("__GNUC__");
        if (UsualVersion)
            setMacro(PP, Version, std::exchange(UsualVersion, nullptr), At);
        if (IsPosing != (Kind == SrcMgr::C_User)) {
            IsPosing = !IsPosing;
            for (auto &[Name, Other] : Others)
                setMacro(PP, Name, std::exchange(Other, PP.getMacroInfo(Name)), At);
        }
        const StringRef Wanted = versionForGlibc(SM.getFilename(At));
        if (!IsPosing && !Wanted.empty() && !Names.contains("__clang__") &&
            (UsualVersion = PP.getMacroInfo(Version)))
            defineNumber(PP, "__GNUC__", Wanted, At);
    }

private:
    void compare(SourceLocation At) {
        const bool ListsAll = Names.contains("__STDC__");
        for (const auto &[Name, State] : PP.macros()) {
            const MacroInfo *Own = PP.getMacroInfo(Name);
            const StringRef Text = Name->getName();
            if (!Own || Names.contains(Text) || Text.starts_with("hpf_"))
                continue;
            if (Own->isBuiltinMacro() ? Names.contains("hpf_lacks" + Text.str())
                                      : ListsAll && !servesClangsHeaders(Text) && !isOurs(*Own) &&
                                            !SM.isWrittenInCommandLineFile(Own->getDefinitionLoc()))
                Others.emplace_back(PP.getIdentifierInfo(Text), nullptr);
        }
        for (const StringRef Text : Names.keys()) {
            IdentifierInfo *Name = PP.getIdentifierInfo(Text);
            MacroInfo *Own = PP.getMacroInfo(Name),
                      *Real = PP.getMacroInfo(PP.getIdentifierInfo((Prefix + Text).str()));
            // System headers derive macros such as FP_FAST_FMA from those that only the real compiler has.
            if (!Own && Text != "_OPENMP" && Text != "_FORTIFY_SOURCE")
                setMacro(PP, Name, Real, At);
            else if (Real && (!Own || Own->isBuiltinMacro() || !Own->isIdenticalTo(*Real, PP, true)))
                Others.emplace_back(Name, Real);
        }
    }

    bool isOurs(const MacroInfo &Macro) const {
        return StringRef(SM.getPresumedLoc(Macro.getDefinitionLoc()).getFilename()) == "<dialect>";
    }

    Preprocessor &PP;
    const SourceManager &SM;
    const llvm::StringSet<> Names;
    bool IsReady = false, IsPosing = false;
    /// Each with the definition that is not in force, or null for none.
    std::vector<std::pair<IdentifierInfo *, MacroInfo *>> Others;
    MacroInfo *UsualVersion = nullptr; ///< Set while a header of glibc sees another.
};

} // namespace

void predefine(Preprocessor &PP, StringRef Text) {
    PP.setPredefines(("# 1 \"<dialect>\" 3\n" + Text + PP.getPredefines()).str());
}

void defineNumber(Preprocessor &PP, StringRef Name, StringRef Number, SourceLocation At) {
    Token Value;
    Value.startToken();
    Value.setKind(tok::numeric_constant);
    PP.CreateString(Number, Value);
    MacroInfo *Macro = PP.AllocateMacroInfo(Value.getLocation());
    Macro->setTokens(Value, PP.getPreprocessorAllocator());
    setMacro(PP, PP.getIdentifierInfo(Name), Macro, At);
}

void poseAsRealCompiler(Preprocessor &PP, StringRef Predefines, ArrayRef<std::string> Command) {
    std::string Definitions = "#define " + Prefix.str() + "\n";
    llvm::StringSet<> Names;
    auto add = [&](StringRef Line) {
        if (Names.insert(Line.take_until([](char C) { return C == ' ' || C == '('; })).second)
            Definitions += ("#define " + Prefix + Line + "\n").str();
    };
    for (StringRef Line : llvm::split(Predefines, '\n'))
        // Before version 10, GCC lists this operator as a macro.
        if (Line.consume_front("#define ") && !Line.starts_with("__has_include"))
            add(Line);
    if (!Command.empty()) {
        std::vector<StringRef> Operators;
        llvm::copy_if(featureTests(), std::back_inserter(Operators), [&](StringRef Operator) {
            return !Names.contains(Operator) && !Names.contains("hpf_lacks" + Operator.str());
        });
        llvm::for_each(forwardFeatureTests(PP, Operators, Command), add);
    }
    predefine(PP, Definitions);
    PP.addPPCallbacks(std::make_unique<Swapper>(PP, std::move(Names)));
}

} // namespace hpf
