// States conditions on iterations as linear constraints.
#include "dependence/Instances.h"
#include "analysis/Conditions.h"
#include <llvm/Support/MathExtras.h>

namespace hpf {

std::vector<Poly> armsOf(const Poly &Value, bool OfMinimum) {
    for (const auto &[Product, Factor] : Value.Terms) {
        if (Product.size() != 1 || Product[0]->Kind != Atom::IfPositive || !Product[0]->varies())
            continue;
        const std::vector<Poly> &Operands = Product[0]->Operands;
        const Poly Gap = Operands[0] + (Operands[1] - Operands[2]) * (OfMinimum == (Factor > 0) ? 1 : -1);
        if (Gap != 0 && Gap != -1)
            continue;
        std::vector<Poly> Arms;
        for (const Poly &Arm : llvm::drop_begin(Operands))
            llvm::append_range(Arms, armsOf(Value + (Arm - Poly(Product[0])) * Factor, OfMinimum));
        return Arms;
    }
    return {Value};
}

static bool add(char Instance, const Poly &Value, int64_t Sign, LinearSum &Sum) {
    for (const auto &[Product, Factor] : Value.Terms) {
        std::string Name;
        if (Product.size() == 1 && Product[0]->Kind == Atom::Index)
            Name = Instance + std::to_string(Product[0]->Of->Depth);
        else if (!Poly(Product, 1).isInvariant())
            return false;
        else
            for (const Atom *Part : Product)
                Name += "p" + std::to_string(Part->Number);
        int64_t Signed = 0;
        if (llvm::MulOverflow(Factor, Sign, Signed) || llvm::AddOverflow(Sum[Name], Signed, Sum[Name]))
            return false;
    }
    return true;
}

Instances &Instances::atLeast(const ValueAt &Greater, const ValueAt &Less) {
    for (const Poly &Above : armsOf(Greater.Value, true))
        for (const Poly &Below : armsOf(Less.Value, false))
            if (LinearSum Sum; add(Greater.Instance, Above, 1, Sum) && add(Less.Instance, Below, -1, Sum))
                System.emplace_back(std::move(Sum), SumIs::NotNegative);
    return *this;
}

Instances &Instances::runs(char Instance, const Loop *L) {
    for (; L; L = L->Parent)
        if (const int Sign = L->Head.Index ? L->direction() : 0)
            atLeast({Instance, L->Index * Sign}, {Instance, L->First * Sign})
                .atLeast({Instance, L->limit() * Sign}, {Instance, L->Index * Sign});
    return *this;
}

/// A system has room for one sum that is not zero.
void Instances::reaches(char Instance, const Access &A) {
    runs(Instance, A.In);
    for (const Condition &Holds : conditionsAt(N, A.Source)) {
        if (Holds.Is == Condition::Zero)
            equal({Instance, Holds.Value}, {Instance, 0});
        else if (Holds.Is == Condition::NotNegative)
            atLeast({Instance, Holds.Value}, {Instance, 0});
        else if (LinearSum Sum; Holds.Is == Condition::NotZero && add(Instance, Holds.Value, 1, Sum) &&
                                !llvm::is_contained(llvm::make_second_range(System), SumIs::NotZero))
            System.emplace_back(std::move(Sum), SumIs::NotZero);
    }
}

Instances &Instances::meet(char One, const Access &A, char Other, const Access &B) {
    if ((!A.Escapes || A.Reach) && (!B.Escapes || B.Reach) &&
        A.Place.Subscripts.size() == B.Place.Subscripts.size())
        for (auto [X, Y] : llvm::zip(A.Place.Subscripts, B.Place.Subscripts))
            equal({One, X.Value}, {Other, Y.Value});
    reaches(One, A);
    reaches(Other, B);
    return *this;
}

} // namespace hpf
