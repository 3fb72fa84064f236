// The functions of other files whose text follows the main file's own; see link/Imports.cpp.
#ifndef HPF_SOURCE_IMPORTED_H
#define HPF_SOURCE_IMPORTED_H

#include "source/Options.h"
#include <clang/Basic/SourceManager.h>

namespace hpf {

bool isImported(clang::SourceLocation Loc, const clang::SourceManager &SM, const Options &Opts);

/// Lines that give the copies symbols of their own, so that they can keep their names in the text.
std::string renameImported(const Options &Opts);

} // namespace hpf

#endif
