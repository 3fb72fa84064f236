// Paths and text as SARIF and the Language Server Protocol want them.
#ifndef HPF_FRONTEND_JSON_H
#define HPF_FRONTEND_JSON_H

#include <llvm/Support/JSON.h>

namespace hpf {

std::string uriOf(llvm::StringRef Path);
/// None unless the URI names a local file.
std::optional<std::string> pathOf(llvm::StringRef Uri);

/// Messages quote the source, which may be in any encoding.
inline llvm::json::Value jsonText(llvm::StringRef Text) {
    return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

} // namespace hpf

#endif
