// The open files, and how each is compiled.
#ifndef HPF_LSP_WORKSPACE_H
#define HPF_LSP_WORKSPACE_H

#include "frontend/Action.h"
#include <llvm/Support/JSON.h>

namespace hpf {

struct Document {
    std::string Uri, Path, Text;
    int64_t Version = 0;
    bool IsStale = true;       ///< Its diagnostics are those of an older text.
    llvm::json::Array Actions; ///< The quick fixes of those diagnostics.

    /// A position past the end of its line, or of the text, stands for that end.
    size_t offsetOf(Position Place) const;
};

struct Workspace {
    /// Takes flags from the nearest compilation database, and reads open files as they are in the editor.
    /// The facts come from the other files of that database.
    llvm::Expected<Job> jobFor(const Document &File, bool WithFacts = true) const;

    std::map<std::string, Document> Documents; ///< By URI.
    std::string Prefix;                        ///< Of this installation.
    std::string BuildFolder;                   ///< If it is set, the database lies here.
    std::vector<std::string> Flags;            ///< These follow the database's.
};

bool fromJSON(const llvm::json::Value &Value, Position &Place, llvm::json::Path Path);
llvm::json::Value toJSON(const Position &Place);
/// The protocol's Range.
llvm::json::Value toJSON(const TextRange &Where);

} // namespace hpf

#endif
