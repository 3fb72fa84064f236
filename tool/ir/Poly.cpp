// Polynomial arithmetic. Coefficients wrap around, as the addresses that they describe would.
#include "ir/Poly.h"
#include "source/Syntax.h"

namespace hpf {

static bool atomLess(const Atom *A, const Atom *B) { return A->Number < B->Number; }

bool MonomialLess::operator()(const Poly::Monomial &A, const Poly::Monomial &B) const {
    if (A.size() != B.size())
        return A.size() > B.size();
    return std::lexicographical_compare(A.begin(), A.end(), B.begin(), B.end(), atomLess);
}

Poly::Poly(int64_t Constant) : Poly({}, Constant) {}

Poly::Poly(Monomial Product, int64_t Factor) {
    llvm::sort(Product, atomLess);
    if (Factor != 0)
        Terms.emplace(std::move(Product), Factor);
}

Poly Poly::operator+(const Poly &Other) const {
    Poly Result = *this;
    for (const auto &[Product, Factor] : Other.Terms) {
        int64_t &Sum = Result.Terms[Product];
        llvm::AddOverflow(Sum, Factor, Sum);
        if (Sum == 0)
            Result.Terms.erase(Product);
    }
    return Result;
}

Poly Poly::operator*(const Poly &Other) const {
    Poly Result;
    for (const auto &[Left, LeftFactor] : Terms) {
        for (const auto &[Right, RightFactor] : Other.Terms) {
            Monomial Product = Left;
            llvm::append_range(Product, Right);
            int64_t Factor = 0;
            llvm::MulOverflow(LeftFactor, RightFactor, Factor);
            Result = Result + Poly(std::move(Product), Factor);
        }
    }
    return Result;
}

// The constant term comes last.
int64_t Poly::constantTerm() const {
    return !Terms.empty() && Terms.rbegin()->first.empty() ? Terms.rbegin()->second : 0;
}

std::optional<int64_t> Poly::constant() const {
    return Terms.empty() || Terms.begin()->first.empty() ? std::optional(constantTerm()) : std::nullopt;
}

const Atom *Poly::loneAtom() const {
    if (Terms.size() != (constantTerm() == 0 ? 1U : 2U))
        return nullptr;
    const auto &[Product, Factor] = *Terms.begin();
    return Product.size() == 1 && Factor == 1 ? Product.front() : nullptr;
}

std::optional<Poly> Poly::coefficient(const Atom *A) const {
    Poly Result;
    for (const auto &[Product, Factor] : Terms) {
        Monomial Rest = Product;
        llvm::erase(Rest, A);
        if (Rest.size() + 1 < Product.size())
            return std::nullopt;
        if (Rest.size() < Product.size())
            Result = Result + Poly(Rest, Factor);
    }
    return Result;
}

bool Poly::any(llvm::function_ref<bool(const Atom *)> Test) const {
    for (const auto &[Product, Factor] : Terms)
        for (const Atom *A : Product)
            if (Test(A) || llvm::any_of(A->Operands, [&](const Poly &P) { return P.any(Test); }))
                return true;
    return false;
}

bool Poly::dependsOn(const Loop *L) const {
    return any([&](const Atom *A) { return A->Of == L; });
}

size_t Poly::size() const {
    size_t Total = 0;
    for (const auto &[Product, Factor] : Terms)
        for (const Atom *A : Product)
            Total += A->Size;
    return Total;
}

bool Poly::isInvariant() const {
    return !any([](const Atom *A) { return A->Kind == Atom::Index || A->Kind == Atom::Opaque; });
}

bool Poly::hasOpaque() const {
    return any([](const Atom *A) { return A->Kind == Atom::Opaque; });
}

bool Poly::multipliesVariables() const {
    return llvm::any_of(
        Terms, [](const auto &Term) { return llvm::count_if(Term.first, std::mem_fn(&Atom::varies)) > 1; });
}

bool Atom::varies() const {
    return Kind == Index || Kind == Opaque || !llvm::all_of(Operands, std::mem_fn(&Poly::isInvariant));
}

Poly Atoms::intern(Atom A) {
    for (const Atom &Known : All)
        if (Known.Kind == A.Kind && Known.Of == A.Of && Known.Operands == A.Operands &&
            (!A.Source || sameExpression(Known.Source, A.Source)))
            return Poly(&Known);
    A.Number = All.size();
    for (const Poly &Operand : A.Operands)
        A.Size += Operand.size();
    return Poly(&All.emplace_back(std::move(A)));
}

Poly Atoms::invariant(const clang::Expr *E) { return intern({Atom::Invariant, E, nullptr, {}}); }
Poly Atoms::index(const Loop *Of) { return intern({Atom::Index, nullptr, Of, {}}); }
Poly Atoms::opaque(const Loop *Of, std::vector<Poly> Bounds) {
    size_t Size = 1;
    for (const Poly &Bound : Bounds)
        Size += Bound.size();
    return Poly(&All.emplace_back(
        Atom{Atom::Opaque, nullptr, Of, std::move(Bounds), static_cast<unsigned>(All.size()), Size}));
}

Poly Atoms::divide(const Poly &A, const Poly &B) {
    if (B == 1)
        return A;
    if (A.constant() && B.constant() > 0)
        return A.constantTerm() / B.constantTerm();
    return intern({Atom::Divide, nullptr, nullptr, {A, B}});
}

Poly Atoms::remainder(const Poly &A, const Poly &B, Atom::KindType Kind) {
    if (A.constant() >= 0 && B.constant() > 0)
        return A.constantTerm() % B.constantTerm();
    return intern({Kind, nullptr, nullptr, {A, B}});
}

Poly Atoms::select(Atom::KindType Kind, const Poly &Test, const Poly &Then, const Poly &Else) {
    if (std::optional<int64_t> Known = Test.constant())
        return (Kind == Atom::IfZero ? *Known == 0 : *Known >= 0) ? Then : Else;
    return Then == Else ? Then : intern({Kind, nullptr, nullptr, {Test, Then, Else}});
}

} // namespace hpf
