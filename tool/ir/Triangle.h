// A triangular nest, in the terms of <hpf/triangle.h>.
#ifndef HPF_IR_TRIANGLE_H
#define HPF_IR_TRIANGLE_H

#include "ir/Kernel.h"

namespace hpf {

namespace rt {
#include <hpf/triangle.h>
} // namespace rt

/// A loop's trips as positions, which rise: they are its index, or the negative of that if it falls.
inline Poly positionOf(const Loop &L) { return L.Index * L.direction(); }
inline Poly firstPosition(const Loop &L) { return L.First * L.direction(); }
inline Poly endPosition(const Loop &L) { return L.limit() * L.direction() + 1; }

/// What an inner loop accumulates in, and each row and column of a jammed block has for itself.
struct Accumulator {
    const clang::VarDecl *Variable = nullptr;
    std::vector<const clang::Expr *> Element = {}; ///< Or else all uses of this; the store comes first.

    clang::QualType type() const { return Variable ? Variable->getType() : Element[0]->getType(); }
};

/// Several rows, and perhaps columns, run the trips of a loop together that all of them have.
struct Jam {
    const Loop *Along; ///< The segment's loop, or one directly inside it.
    int Rows = 8, Columns = 1;
    std::vector<Accumulator> Sums = {};
    /// For a loop inside: the statements around it, and the other variables that it gets from those before.
    std::vector<const clang::Stmt *> Before = {}, After = {};
    std::vector<const clang::VarDecl *> Passed = {};
    /// Those of the function that each trip assigns before it reads them.
    std::vector<const clang::VarDecl *> Temporaries = {};
    /// If set, the one accumulator is this extreme of integers, so the common trips need not be the first.
    std::optional<ReductionOp> Extreme = std::nullopt;
    /// Instead of sums: the uses of the element that each trip updates, the store first. The columns of one
    /// row then run their common trips last, and load and store that element once.
    std::vector<const clang::Expr *> Updated = {};
    std::vector<const clang::Expr *> Factors = {}; ///< The elements that all those trips of a column read.
};

struct Segment {
    std::vector<const clang::Stmt *> Statements;
    const Loop *Columns = nullptr; ///< If set, the one statement. Each of its trips has a position.
    Poly First = 0, End = 1;       ///< Linear in the outer index.
    std::optional<Jam> Jammed = std::nullopt;
};

/// One hpf_row_use.
struct RowUse {
    std::vector<const Access *> Of;
    std::vector<Poly> Fixed; ///< Subscripts before the row's, which never change.
    Poly Row;
    std::optional<Poly> FlatStride; ///< In items, if one subscript names both the row and the item.
    bool HasItems = false;
    std::pair<Poly, Poly> Items = {0, 0};
    int Scale = 0;
    std::pair<Poly, Poly> Near = {0, 0};

    bool hasTable() const { return Of[0]->Place.Tables > Fixed.size(); }
    bool isNoted() const { return !Of[0]->Hint.Mapped; }
};

/// One hpf_plain_use, by the first and the last value of the first subscript.
struct PlainUse {
    Root Base;
    bool Writes;
    std::pair<Poly, Poly> Hull;
};

struct TrianglePlan {
    std::vector<Segment> Segments;
    bool ReadsFinished = false;
    /// Variables whose values pass from one position of a row to another.
    std::vector<const clang::VarDecl *> Kept;
    std::vector<const clang::VarDecl *> Locals; ///< The others that the body itself declares.
    std::vector<PlainUse> Plains;
    std::vector<RowUse> Stored, Residents; ///< With processes on.

    bool isInTurn() const {
        return llvm::none_of(Segments, [](const Segment &S) { return S.Columns; });
    }
    /// 0 if nothing is jammed.
    int jammedRows() const {
        int Rows = 0;
        for (const Segment &S : Segments)
            if (S.Jammed && (Rows == 0 || S.Jammed->Rows < Rows))
                Rows = S.Jammed->Rows;
        return Rows;
    }
};

/// The constant `c` in `c * Index + rest`, if the value is linear in the indices.
inline std::optional<int64_t> slopeOf(const Poly &Value, const Loop &L) {
    for (const auto &[Product, Factor] : Value.Terms)
        if (!Poly(Product, 1).isInvariant() && (Product.size() > 1 || Product[0]->Kind != Atom::Index))
            return std::nullopt;
    return Value.coefficient(L.Index.loneAtom()).value_or(0).constant();
}

} // namespace hpf

#endif
