// What the server computes from a document. Each function parses the text, so it is run isolated.
#ifndef HPF_LSP_FEATURES_H
#define HPF_LSP_FEATURES_H

#include "lsp/Workspace.h"

namespace hpf {

/// An object with the protocol's "diagnostics", and their quick fixes as "actions".
llvm::json::Value diagnose(const Workspace &Files, const Document &File);
/// A diagnostic at the top of a file which says why there are no others.
llvm::json::Value notChecked(llvm::StringRef Why);

llvm::json::Value hover(const Workspace &Files, const Document &File, size_t Offset);
llvm::json::Value complete(const Workspace &Files, const Document &File, size_t Offset);

} // namespace hpf

#endif
