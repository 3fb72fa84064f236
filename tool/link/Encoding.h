// Summaries and facts as bytes. Equal values give equal bytes.
#ifndef HPF_LINK_ENCODING_H
#define HPF_LINK_ENCODING_H

#include "link/Summary.h"
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <optional>

namespace hpf {

std::string encode(const Record &Carried);
/// Those of an object's section, which holds several after `ld -r`. None if one has another format, or is
/// damaged.
std::vector<Record> decodeRecords(llvm::StringRef Bytes);

std::string encode(const FileFacts &Facts);
std::optional<FileFacts> decodeFacts(llvm::StringRef Bytes);

/// A name for these texts, in this order.
std::string digestOf(llvm::ArrayRef<llvm::StringRef> Texts);

} // namespace hpf

#endif
