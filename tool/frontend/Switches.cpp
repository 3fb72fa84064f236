// Parses the options that may stand among a compiler's flags.
#include "frontend/Switches.h"
#include "passes/Passes.h"
#include "source/Groups.h"
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;

namespace hpf {

constexpr unsigned MostProcessors = 1024;

Error setMode(StringRef Name, Mode &Model) {
    for (Mode Each : {Mode{false, false}, Mode{false, true}, Mode{true, false}, Mode{true, true}}) {
        if (Name == Each.name()) {
            Model = Each;
            return Error::success();
        }
    }
    return createStringError("unknown mode '" + Name + "'; choose serial, openmp, mpi or hybrid");
}

/// Returns whether the word is one of our warning options.
static Expected<bool> parseWarning(StringRef Word, Options &Opts) {
    if (Word == "-w" || Word == "-Werror" || Word == "-Wno-error") {
        (Word == "-w" ? Opts.WarningIsOn : Opts.WarningIsError)["hpf"] = Word == "-Werror";
        return true;
    }
    StringRef Group = Word;
    if (!Group.consume_front("-W"))
        return false;
    bool On = !Group.consume_front("no-"), IsError = Group.consume_front("error=");
    if (!Group.starts_with("hpf"))
        return false;
    if (const DiagnosticGroup *Known = findGroup(Group);
        Group != "hpf" && Group != AllSuggestions && (!Known || Known->Kind == DiagnosticGroup::Error))
        return createStringError("unknown warning option '" + Word +
                                 "'; hpf-c-rewrite --list-groups names them");
    if (IsError)
        Opts.WarningIsError[Group.str()] = On;
    if (!IsError || On)
        Opts.WarningIsOn[Group.str()] = On;
    return true;
}

static Expected<bool> parseSwitch(StringRef Word, Options &Opts) {
    bool *Switch = StringSwitch<bool *>(Word.split("hpf-").second)
                       .Case("transform", &Opts.Transform)
                       .Case("check", &Opts.Check)
                       .Case("trust", &Opts.Trust)
                       .Case("reproducible", &Opts.Reproducible)
                       .Default(nullptr);
    if (!Switch)
        return createStringError(
            "unknown option '" + Word +
            "'; there are -fhpf-check, -fhpf-trust, -fhpf-reproducible and -fno-hpf-transform");
    *Switch = !Word.starts_with("-fno-");
    Opts.Transform &= !Opts.Check; // Checks follow the loops as they are written.
    return true;
}

Expected<bool> parseOption(StringRef Word, Options &Opts) {
    if (Word.consume_front("-mode=") || Word.consume_front("--mode=")) {
        if (Error Problem = setMode(Word, Opts.Model))
            return Problem;
    } else if (Word.consume_front("-predefines=")) {
        auto File = MemoryBuffer::getFile(Word);
        if (!File)
            return createStringError("cannot read '" + Word + "': " + File.getError().message());
        Opts.Predefines = (*File)->getBuffer();
    } else if (Word == "-Rhpf" || Word == "-Rno-hpf") {
        Opts.Remarks = Word == "-Rhpf";
    } else if (Word.ends_with("hpf-whole-program") && Word.starts_with("-f")) {
        Opts.IsWholeProgram = !Word.starts_with("-fno-");
    } else if (Word.starts_with("-fhpf-") || Word.starts_with("-fno-hpf-")) {
        return parseSwitch(Word, Opts);
    } else if (Word == "--explain" || Word.starts_with("--explain=")) {
        Opts.Explain = StringSwitch<ExplainFormat>(Word.split('=').second)
                           .Case("", ExplainFormat::Text)
                           .Case("text", ExplainFormat::Text)
                           .Case("json", ExplainFormat::Json)
                           .Case("html", ExplainFormat::Html)
                           .Default(ExplainFormat::None);
        if (Opts.Explain == ExplainFormat::None)
            return createStringError("unknown format in '" + Word + "'; choose text, json or html");
    } else if (Word == "--dump-ir" || Word.starts_with("--dump-ir=")) {
        Opts.DumpAfter = Word.split('=').second.str();
        if (Word.contains('=') && !is_contained(passNames(), *Opts.DumpAfter))
            return createStringError("unknown pass in '" + Word + "'; choose one of " +
                                     join(passNames(), ", "));
    } else if (Word == "--for-compiler") {
        Opts.IsForCompiler = true;
    } else if (Word.consume_front("--processors=")) {
        unsigned &Count = Opts.Processors;
        if (Word.getAsInteger(10, Count) || Count < 1 || Count > MostProcessors)
            return createStringError("'--processors' takes a number from 1 to " + Twine(MostProcessors) +
                                     ", not '" + Word + "'");
    } else {
        return parseWarning(Word, Opts);
    }
    return true;
}

} // namespace hpf
