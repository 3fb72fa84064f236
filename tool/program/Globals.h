// What each function does to variables of static storage, so that the run can tell what a serial extrinsic
// function may leave behind. <hpf/globals.h> defines the terms.
#ifndef HPF_PROGRAM_GLOBALS_H
#define HPF_PROGRAM_GLOBALS_H

#include "program/Program.h"
#include <llvm/ADT/SetVector.h>

namespace hpf {

struct GlobalUses {
    explicit GlobalUses(const Program &P);

    /// By the symbol of a function; the empty one stands for initializers, constructors and destructors.
    std::map<std::string, std::set<std::string>> Deeds;
    /// The variables that a serial function of any file may reach.
    llvm::SetVector<const clang::VarDecl *> Exposed;
    bool CallsSerial = false;
};

struct GlobalPiece {
    const char *Kind;
    std::string Member;
    int64_t Offset, Size, Count, Stride;
};

/// None if its pointers cannot be told from its other bytes.
std::vector<GlobalPiece> piecesOf(const Unit &U, const clang::VarDecl *Variable);

/// As symbolOf, but it tells the static variables of different functions apart.
std::string globalSymbol(const Unit &U, const clang::VarDecl *Variable);

} // namespace hpf

#endif
