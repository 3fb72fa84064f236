// Symbolic addresses.
#include "analysis/Evaluator.h"
#include "program/Members.h"

using namespace clang;

namespace hpf {

static Address at(Root Base) {
    Address Place;
    Place.Base = Base;
    Place.Subscripts.emplace_back();
    return Place;
}

/// Somewhere in the same object.
static Address blurred(Address Place) {
    if (Place.Tables)
        return {};
    Place.Subscripts.clear();
    Place.Path.clear();
    Place.Element = nullptr;
    return Place;
}

static Address either(const Address &A, const Address &B) {
    Address Result;
    Result.IsPrivate = A.IsPrivate && B.IsPrivate;
    std::vector<Root> Roots;
    for (const Address *Side : {&A, &B}) {
        if (Side->Base && !Side->Tables && !Side->IsPrivate)
            Roots.push_back(Side->Base);
        else if (Side->Candidates)
            llvm::append_range(Roots, *Side->Candidates);
        else if (!Side->IsPrivate)
            return Result;
    }
    Result.Candidates = Roots;
    return Result;
}

Address Evaluator::offset(Address Place, const Poly &Offset, const Expr *Source) {
    if (Place.Subscripts.empty())
        return Place;
    if (!Place.Path.empty()) {
        if (Place.Path.back().Member)
            return Offset == 0 ? Place : blurred(Place);
        Place.Path.back().Index = Place.Path.back().Index + Offset;
        return Place;
    }
    Subscript &Last = Place.Subscripts.back();
    Last = {Last.Value + Offset, Last.Value == 0 && !Last.Source ? Source : nullptr};
    return Place;
}

Address Evaluator::decay(Address Place) {
    if (!Place.Path.empty())
        Place.Path.emplace_back();
    else if (!Place.Subscripts.empty())
        Place.Subscripts.emplace_back();
    return Place;
}

/// The address of a variable; for an array, of its first element.
Address Evaluator::variable(const Expr *Name) const {
    const VarDecl *Variable = variableOf(Name);
    Address Place = at({Name, !Name->getType()->isArrayType()});
    Place.Object = Variable;
    Place.IsPrivate = (U.isDeclaredWithin(Variable, N.Scope) && Variable->hasLocalStorage()) ||
                      llvm::is_contained(N.Privates, Variable);
    if (!Place.IsPrivate && U.isDeclaredWithin(Variable, N.Scope))
        Place.Base = {};
    return Place;
}

Address Evaluator::loadedPointer(const Expr *Load, const Expr *From) const {
    if (auto Value = Known.Pointers.find(variableOf(From)); Value != Known.Pointers.end())
        return Value->second;
    // Scratch memory is like an array that is declared with the pointer's name.
    if (N.Scratches.count(variableOf(From))) {
        Address Place = at({Load});
        Place.Object = variableOf(From);
        Place.IsPrivate = true;
        return Place;
    }
    Address Cell = isa<DeclRefExpr>(From) ? Address() : lvalue(From);
    if (const auto Own = N.Scratches.find(Cell.Object);
        Own != N.Scratches.end() && Cell.Path.empty() && Cell.Subscripts.size() < Own->second.Size.Depth)
        return decay(Cell);
    if (Cell.Base && !Cell.IsPrivate && Cell.Path.empty() && Cell.Subscripts.size() == Cell.Tables + 1 &&
        Cell.Subscripts.size() < MaxRank) {
        Cell.Object = nullptr;
        ++Cell.Tables;
        return decay(Cell);
    }
    if (isInvariant(Load))
        return at({Load});
    Address Place;
    if (const auto *Member = dyn_cast<MemberExpr>(From); Member && N.P.Maps.of(Member->getMemberDecl()))
        Place.Candidates.emplace();
    return Place;
}

Address Evaluator::pointer(const Expr *E) const {
    E = E->IgnoreParens();
    if (mappedMember(N.P.Maps, E) && !lvalue(E).IsPrivate)
        return isInvariant(E) ? at({E}) : Address();
    if (E->getType()->isArrayType())
        return isa<DeclRefExpr>(E) ? variable(E) : decay(lvalue(E));
    if (E->isLValue() || loadedBy(E))
        return loadedPointer(E, E->isLValue() ? E : loadedBy(E));
    if (const auto *Cast = dyn_cast<CastExpr>(E)) {
        const Expr *From = Cast->getSubExpr();
        if (Cast->getCastKind() == CK_ArrayToPointerDecay)
            return pointer(From);
        if (Cast->getCastKind() == CK_NullToPointer) {
            Address Nowhere;
            Nowhere.IsPrivate = true;
            return Nowhere;
        }
        // A conversion to `void *` for a call keeps the place; nothing is subscripted through it.
        QualType To = E->getType()->getPointeeType();
        if (From->getType()->isPointerType() &&
            (To->isVoidType() ||
             U.Context.typesAreCompatible(To.getUnqualifiedType(),
                                          From->getType()->getPointeeType().getUnqualifiedType())))
            return pointer(From);
        if (From->getType()->isPointerType() && (!isInvariant(E) || isa<ImplicitCastExpr>(E)))
            return blurred(pointer(From));
    }
    if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
        if (Unary->getOpcode() != UO_AddrOf)
            return offset(pointer(Unary->getSubExpr()), N.Pool.opaque(Current), nullptr);
        Address Place = lvalue(Unary->getSubExpr());
        Place.IsFlat = true;
        return Place;
    }
    if (const auto *Binary = dyn_cast<BinaryOperator>(E); Binary && Binary->isAdditiveOp()) {
        bool Left = Binary->getLHS()->getType()->isPointerType();
        Poly Amount =
            integer(Left ? Binary->getRHS() : Binary->getLHS()) * (Binary->getOpcode() == BO_Sub ? -1 : 1);
        return offset(pointer(Left ? Binary->getLHS() : Binary->getRHS()), Amount, nullptr);
    }
    if (isInvariant(E))
        return at({E});
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
        return either(pointer(Choice->getTrueExpr()), pointer(Choice->getFalseExpr()));
    Address Place;
    Place.IsPrivate = N.P.Calls.returnsOwnMemory(E);
    return Place;
}

Address Evaluator::lvalue(const Expr *E) const {
    E = E->IgnoreParens();
    Address Place;
    if (variableOf(E)) {
        Place = variable(E);
        return E->getType()->isArrayType() ? blurred(Place) : Place;
    }
    const auto *Unary = dyn_cast<UnaryOperator>(E);
    if (const auto *Member = dyn_cast<MemberExpr>(E)) {
        Place = Member->isArrow() ? pointer(Member->getBase()) : lvalue(Member->getBase());
        if (Place.Path.empty() && Member->isArrow())
            Place.Element = Member->getBase();
        if (!Place.Subscripts.empty())
            Place.Path.push_back({Member->getMemberDecl(), 0});
        return Place;
    }
    auto partOf = [&](const Expr *Whole, const Poly &Index) {
        Address Part = lvalue(Whole);
        if (!Part.Subscripts.empty())
            Part.Path.push_back({nullptr, Index});
        return Part;
    };
    if (Unary && (Unary->getOpcode() == UO_Real || Unary->getOpcode() == UO_Imag))
        return partOf(Unary->getSubExpr(), Unary->getOpcode() == UO_Real ? 0 : 1);
    if (Unary && Unary->getOpcode() != UO_Deref)
        return lvalue(Unary->getSubExpr());
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
        if (Element->getBase()->getType()->isVectorType())
            return partOf(Element->getBase(), integer(Element->getIdx()));
        Place = offset(pointer(Element->getBase()), integer(Element->getIdx()), Element->getIdx());
    } else if (Unary) {
        Place = pointer(Unary->getSubExpr());
    } else {
        Place.IsPrivate = true; // A literal, or a member of a value.
    }
    if (Place.Path.empty())
        Place.Element = E;
    return Place;
}

} // namespace hpf
