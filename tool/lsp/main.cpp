// hpf-lsp: a language server for '#pragma hpf' directives, to run beside one for C.
#include "frontend/Compilation.h"
#include "frontend/Switches.h"
#include "lsp/Server.h"

using namespace llvm;
using namespace hpf;

static const char *const Usage = R"(usage: hpf-lsp [options] [-- compiler flags]

A language server for '#pragma hpf' directives, on standard input and output.

  -p DIR            take compiler flags from DIR/compile_commands.json, not from the nearest database
  -mode=MODE        serial, openmp, mpi or hybrid (default: the build's, else $HPF_MODE, else hybrid)
  -Wno-hpf-GROUP    silence a group of warnings; -Wno-hpf-suggestions silences all hints
  --processors=N    the number of processors in the examples on hover (default: 4)
)";

static int fail(const Twine &Text) {
    errs() << "hpf-lsp: error: " << Text << "\n";
    return 1;
}

int main(int Count, const char **Words) {
    Workspace Files;
    Files.Prefix = prefixOf(sys::fs::getMainExecutable(Words[0], reinterpret_cast<void *>(&fail)));
    bool AfterDashes = false;
    for (int K = 1; K < Count; ++K) {
        StringRef Word = Words[K];
        Options Unused;
        Expected<bool> IsOurs = parseOption(Word, Unused);
        if (!IsOurs)
            return fail(toString(IsOurs.takeError()));
        if (Word == "--stdio") // Some editors add it.
            continue;
        if (*IsOurs || AfterDashes) {
            Files.Flags.push_back(Word.str());
        } else if (Word == "--") {
            AfterDashes = true;
        } else if (Word == "-p") {
            if (++K == Count)
                return fail("'-p' needs a value");
            Files.BuildFolder = Words[K];
        } else if (Word == "--help" || Word == "-h" || Word == "--version") {
            outs() << (Word == "--version" ? "hpf-lsp " HPF_VERSION "\n" : Usage);
            return 0;
        } else {
            return fail("unknown option '" + Word + "'; see --help");
        }
    }
    Expected<bool> WasShutDown = Server(std::move(Files)).serve();
    if (!WasShutDown)
        return fail(toString(WasShutDown.takeError()));
    return *WasShutDown ? 0 : 1;
}
