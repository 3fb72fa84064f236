#include "ir/Magnitudes.h"

using namespace clang;

namespace hpf {

void addWideValues(const Poly &Value, WideValues &Found) {
    for (const auto &[Product, Factor] : Value.Terms)
        for (const Atom *A : Product) {
            if (A->Kind == Atom::Invariant && isWide(A->Source->getType()))
                Found.insert(A);
            if (A->Kind == Atom::Index) {
                addWideValues(A->Of->First, Found);
                addWideValues(A->Of->Bound, Found);
            }
            // A residue has its range whatever the dividend is.
            for (const Poly &Operand : ArrayRef(A->Operands).drop_front(A->Kind == Atom::Residue ? 1 : 0))
                addWideValues(Operand, Found);
        }
}

bool comparesWide(const Loop &L) { return isWide(L.Head.Bound->getType()); }

bool mayLeap(const Loop &L) {
    constexpr int64_t LongStep = 65536;
    const int64_t Step = L.Step.constant().value_or(LongStep);
    return comparesWide(L) && (Step >= LongStep || Step <= -LongStep);
}

} // namespace hpf
