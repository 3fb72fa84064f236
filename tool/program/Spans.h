// Which bytes a function may touch behind a pointer parameter, or in a global array.
#ifndef HPF_PROGRAM_SPANS_H
#define HPF_PROGRAM_SPANS_H

#include "program/Program.h"

namespace hpf {

/// Constant + Scale * the value of the span's parameter.
struct Bound {
    int64_t Constant = 0, Scale = 0;

    bool operator==(const Bound &Other) const { return Constant == Other.Constant && Scale == Other.Scale; }
};

/// The bytes [Low, High) from the pointer.
struct Span {
    /// The later two have no bounds. The last rests on values from memory.
    enum KindType { Bounded, Unbounded, FromData } Kind = Bounded;
    Bound Low = {}, High = {};
    int Parameter = -1; ///< Of the function, if a bound has a scale.
    bool Writes = false;

    bool isConstant() const { return Kind == Bounded && Parameter < 0; }
};

struct Spans {
    std::vector<Span> All;
    bool LoadsPointers = false; ///< So it may reach other memory through them.
};

/// `Root` is a parameter of the function, or a global array or pointer. The functions that it calls count.
Spans spansOf(const Program &P, const clang::FunctionDecl *Function, const clang::VarDecl *Root);

} // namespace hpf

#endif
