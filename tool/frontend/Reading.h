// Notes the files and the pragmas that the preprocessor reads.
#ifndef HPF_FRONTEND_READING_H
#define HPF_FRONTEND_READING_H

#include "link/Cargo.h"
#include "program/OtherFiles.h"
#include <llvm/ADT/MapVector.h>

namespace hpf {

class Reading {
public:
    explicit Reading(clang::Preprocessor &PP);

    /// The main file comes first. Each path is spelt as the search found it.
    std::vector<OpenedFile> inputs() const;

    std::vector<Pragma> Pragmas;

private:
    class Listener;
    struct Opened {
        clang::FileEntryRef File;
        bool IsUsers;
    };

    clang::Preprocessor &PP;
    llvm::MapVector<llvm::StringRef, Opened> Files;
};

} // namespace hpf

#endif
