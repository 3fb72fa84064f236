// Converts between paths and `file:` URIs.
#include "frontend/Json.h"
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace hpf {

std::string uriOf(StringRef Path) {
    std::string Uri = "file://";
    for (char C : Path)
        Uri +=
            isAlnum(C) || StringRef("/-._~").contains(C) ? std::string(1, C) : "%" + toHex(StringRef(&C, 1));
    return Uri;
}

std::optional<std::string> pathOf(StringRef Uri) {
    if (!Uri.consume_front("file://localhost") && !Uri.consume_front("file://") &&
        !Uri.consume_front("file:"))
        return std::nullopt;
    std::string Path;
    for (size_t K = 0; K < Uri.size(); ++K) {
        bool Escaped =
            Uri[K] == '%' && K + 2 < Uri.size() && isHexDigit(Uri[K + 1]) && isHexDigit(Uri[K + 2]);
        Path += Escaped ? fromHex(Uri.substr(K + 1, 2)) : Uri.substr(K, 1);
        K += Escaped ? 2 : 0;
    }
    return StringRef(Path).starts_with("/") ? std::optional(Path) : std::nullopt;
}

} // namespace hpf
