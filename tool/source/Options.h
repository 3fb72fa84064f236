// What the user asked of one run of the rewriter.
#ifndef HPF_SOURCE_OPTIONS_H
#define HPF_SOURCE_OPTIONS_H

#include <map>
#include <memory>
#include <optional>
#include <string>

namespace hpf {

/// The two switches that make the four execution models.
struct Mode {
    bool Processes = false;
    bool Threads = true;

    bool isSerial() const { return !Processes && !Threads; }
    const char *name() const {
        if (Processes)
            return Threads ? "hybrid" : "mpi";
        return Threads ? "openmp" : "serial";
    }
};

enum class ExplainFormat { None, Text, Json, Html };

/// Which warnings and remarks are left for the link to give: none, those that it may make untrue, or all.
enum class Withholding { None, Provisional, All };

struct FileFacts;

struct Options {
    Mode Model;
    bool Remarks = false;
    bool Transform = true;
    bool Check = false;
    bool Trust = false; ///< Claims that depend on data are not tested before their loops.
    bool Reproducible = false;
    bool IsWholeProgram = true; ///< The file tells the others of itself, and learns from them.
    ExplainFormat Explain = ExplainFormat::None;
    /// For `--dump-ir`: the last pass to run, or empty for all.
    std::optional<std::string> DumpAfter;
    bool IsForCompiler = false; ///< Nobody reads the output; see source/Layout.h.
    unsigned Processors = 4;    ///< For the examples and pictures of an explanation.
    /// By group, as "hpf-replicate"; "hpf" stands for all of them.
    std::map<std::string, bool> WarningIsOn, WarningIsError;
    /// The real compiler's `-dM -E` output, or empty.
    std::string Predefines;
    Withholding Withholds = Withholding::None;
    std::shared_ptr<const FileFacts> Linked; ///< What the program's other files say; may be null.
};

} // namespace hpf

#endif
