// The messages that a parallel loop may give on its way to ending the program; see hpf_last_words.
#ifndef HPF_INSTRUMENT_LASTWORDS_H
#define HPF_INSTRUMENT_LASTWORDS_H

#include "program/Program.h"

namespace hpf {

struct LastWords {
    explicit LastWords(const Program &P);

    /// Whether one of them is for standard output.
    bool mayGoToOutput() const;

    std::set<const clang::Stmt *> Calls;
};

} // namespace hpf

#endif
