// Parses the command line of hpf-c-rewrite.
#include "rewrite/Arguments.h"
#include "frontend/Switches.h"
#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace hpf {

const char *const Usage = R"(usage: hpf-c-rewrite [options] FILE [-- options and compiler flags]
       hpf-c-rewrite --check [options] FILE... [-- options and compiler flags]

Rewrites C with '#pragma hpf' directives, and prints C for one of four execution models.

  -mode=MODE           serial, openmp, mpi or hybrid (default: $HPF_MODE, else openmp)
  -o FILE              write the result to FILE
  -p DIR               take compiler flags, and the program's other files, from DIR/compile_commands.json
  --with=FILE          another file of the program, whose pointers and functions are to be known
  -predefines=FILE     take conditionals as the compiler does whose 'cc -dM -E' output is in FILE
  --for-compiler       lay the output out for a compiler: the source's columns, and a loop's line for its code
  -fno-hpf-transform   keep loops as they are written
  -fhpf-check          test claims, bounds and control flow while the program runs
  -fhpf-trust          do not test claims that depend on index arrays or other data
  -fhpf-reproducible   make floating-point sums give the same bits on any layout

Checking:
  --check              only report errors and warnings; with -p and no FILE, for all C files of the build
  --fix                check, and apply the fix-its that are sure
  --fix-notes          apply the ones that guess, too
  --export-fixes=FILE  check, and write the fix-its for clang-apply-replacements
  --sarif[=FILE]       check, and write the diagnostics as SARIF
  -Whpf-GROUP          ask for a group of warnings; -Wno-hpf-GROUP silences it
  -Whpf-suggestions    ask for all groups that are off by default
  -Werror[=hpf-GROUP]  make warnings errors
  --list-groups        list the groups

Explaining:
  -Rhpf                say who runs each loop, and what moves
  --explain[=FORMAT]   print each array's ownership and each loop's plan as text, json or html
  --processors=N       the number of processors in an explanation's examples (default: 4)
  --dump-ir[=PASS]     print the loop IR, after all passes or after the one named
)";

static bool *switchNamed(StringRef Word, Arguments &Result) {
    return StringSwitch<bool *>(Word)
        .Case("--check", &Result.CheckOnly)
        .Case("--fix", &Result.Fix)
        .Case("-fix", &Result.Fix)
        .Case("--fix-notes", &Result.FixNotes)
        .Case("-fix-notes", &Result.FixNotes)
        .Default(nullptr);
}

static std::string *valueNamed(StringRef Word, Arguments &Result) {
    if (Word == "--with")
        return &Result.Others.emplace_back();
    return StringSwitch<std::string *>(Word)
        .Case("-o", &Result.OutputFile)
        .Case("-p", &Result.BuildFolder)
        .Case("--export-fixes", &Result.FixesFile)
        .Case("-export-fixes", &Result.FixesFile)
        .Case("--sarif", &Result.SarifFile)
        .Case("--carry", &Result.CarryFile)
        .Case("--draft", &Result.DraftFile)
        .Case("--facts", &Result.FactsFile)
        .Case("--again", &Result.AgainFolder)
        .Case("--link", &Result.LinkFolder)
        .Default(nullptr);
}

static Error checkTogether(const Arguments &Result) {
    if (Result.Sources.empty() && Result.LinkFolder.empty() &&
        (!Result.CheckOnly || Result.BuildFolder.empty()))
        return createStringError("no source file; see --help");
    if (Result.Sources.size() > 1 && !Result.CheckOnly)
        return createStringError("expected one source file, but got '" + Result.Sources[0] + "' and '" +
                                 Result.Sources[1] + "'; name the program's other files with '--with'");
    if (Result.Fix && !Result.FixesFile.empty())
        return createStringError("fix-its can be applied or exported, but not both");
    return Error::success();
}

Expected<Arguments> parseArguments(ArrayRef<const char *> Words) {
    Arguments Result;
    bool AfterDashes = false;
    for (size_t K = 0; K < Words.size(); ++K) {
        StringRef Word = Words[K];
        auto [Name, Value] = Word.split('=');
        Options Unused;
        Expected<bool> IsOurs = parseOption(Word, Unused);
        if (!IsOurs)
            return IsOurs.takeError();
        if (bool *Switch = switchNamed(Word, Result)) {
            *Switch = true;
        } else if (Word == "--sarif" || Word == "-fdiagnostics-format=sarif") {
            Result.SarifFile = "-";
        } else if (*IsOurs || AfterDashes) {
            Result.Flags.push_back(Word.str());
        } else if (Word == "--") {
            AfterDashes = true;
        } else if (std::string *Slot = valueNamed(Name, Result)) {
            *Slot = Name == Word && ++K < Words.size() ? Words[K] : Value;
            if (Slot->empty())
                return createStringError("'" + Name + "' needs a value");
        } else if (Word == "--help" || Word == "-h" || Word == "--version" || Word == "--list-groups") {
            (Word == "--version"       ? Result.Version
             : Word == "--list-groups" ? Result.ListGroups
                                       : Result.Help) = true;
            return Result;
        } else if (Word.starts_with("-")) {
            return createStringError("unknown option '" + Word + "'; compiler flags go after '--'");
        } else {
            Result.Sources.push_back(Word.str());
        }
    }
    Result.Fix |= Result.FixNotes;
    Result.CheckOnly |= Result.Fix || !Result.FixesFile.empty() || !Result.SarifFile.empty();
    if (Error Problem = checkTogether(Result))
        return Problem;
    return Result;
}

} // namespace hpf
