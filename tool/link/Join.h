// From the summaries of a program's files to the facts of each.
#ifndef HPF_LINK_JOIN_H
#define HPF_LINK_JOIN_H

#include "link/Summary.h"
#include <functional>

namespace hpf {

struct WholeProgram {
    struct File {
        const FileSummary *Summary;
        bool IsFixed = false; ///< It cannot be translated again.
    };

    std::vector<File> Files;
    std::set<std::string> Foreign; ///< The symbols that code without a summary names.
    /// Whether calls of the function surely reach this definition, in the file with this number.
    std::function<bool(size_t, const Definition &)> Prevails;
};

/// In the order of the files. A file that would gain nothing has no facts.
std::vector<FileFacts> join(const WholeProgram &Whole);

// Imports.cpp
/// Gives the files the functions that their loops call, and the facts about the pointers in those.
/// `Reaching` has for each file all that is known at its ports, whether it is news to that file or not.
void addImports(const WholeProgram &Whole, const std::vector<FileFacts> &Reaching,
                std::vector<FileFacts> &Facts);

} // namespace hpf

#endif
