// The identities and combining expressions of reductions.
#include "emit/Operators.h"
#include "emit/Parts.h"

using namespace clang;

namespace hpf {

std::string typeOfElement(const Rewriter &R, const Reduction &Of) {
    if (Of.isOfMembers())
        return builtinName(Of.Element);
    QualType Type = Of.Item->getType();
    const unsigned Depth = Of.Size.Depth;
    const unsigned Stars = Of.Storage == Reduction::Scalar ? 0 : subscriptCount(Type, Depth - 1);
    return "HPF_VALUE_TYPE(" + dereferenced(Stars, grouped(R.verbatim(Of.Item))) + ")";
}

bool startsFromValue(const Reduction &R) {
    return R.isLogical() ? R.hasDeclaredSize() : R.Storage == Reduction::Scalar && !R.Picks.Foreign.isNull();
}

static std::string farEnd(const ASTContext &Context, QualType Type, bool IsMax) {
    if (Type->isFloatingType())
        return IsMax ? "-__builtin_inf()" : "__builtin_inf()";
    if (Type->isUnsignedIntegerOrEnumerationType())
        return IsMax ? "0" : "-1";
    const std::string Half = format("(({0})1 << {1})", builtinName(Type), Context.getIntWidth(Type) - 2);
    return IsMax ? format("-{0} * 2", Half) : format("{0} - 1 + {0}", Half);
}

std::string identityOf(const Rewriter &Outside, const Reduction &R) {
    if (R.isExtreme()) {
        const bool IsForeign = !R.Picks.Foreign.isNull();
        const std::string End =
            farEnd(Outside.U.Context, IsForeign ? R.Picks.Foreign : R.Element, R.Op == ReductionOp::Max);
        if (IsForeign)
            return format("({0})({1})", builtinName(R.Element), End);
        return R.Picks.OnNaN == Selection::TakesNumber && R.Storage != Reduction::Scalar
                   ? "HPF_NO_NUMBER(" + End + ")"
                   : End;
    }
    if (R.Op == ReductionOp::Add && R.Element->isFloatingType())
        return R.Element->isRealFloatingType() ? "-0.0" : "-(" + builtinName(R.Element) + ")0";
    return R.Op == ReductionOp::Multiply || R.Op == ReductionOp::And ? "1"
           : R.Op == ReductionOp::BitAnd                             ? "-1"
                                                                     : "0";
}

std::string isBetter(const Reduction &R, const std::string &One, const std::string &Other) {
    const std::string Cast = R.Picks.Foreign.isNull() ? "" : "(" + builtinName(R.Picks.Foreign) + ")";
    return Cast + One + (R.Op == ReductionOp::Max ? " > " : " < ") + Cast + Other;
}

std::string combined(const Reduction &R, const std::string &Into, const std::string &From,
                     const std::string &Start) {
    if (!R.isLogical() && !R.isExtreme())
        return format(R.Element->isBooleanType() && R.Op == ReductionOp::Multiply ? "{0} && {2}"
                                                                                  : "{0} {1} {2}",
                      Into, spelling(R.Op), From);
    const bool IsFloating = R.Element->isFloatingType();
    std::string Test = R.isLogical() ? (R.Op == ReductionOp::And ? "!" : "") + From : isBetter(R, From, Into);
    if (IsFloating && R.Picks.LastWins)
        Test += format(" || {0} == {1}", From, Into);
    if (R.Picks.OnNaN != Selection::KeepsHeld)
        Test += format(" || ({0} != {0} && {1} != {2})", Into, From, Start);
    // A copy that no iteration has changed must lose, whatever it holds.
    auto isUnchanged = [&](const std::string &Copy) {
        return format(R.Element->isRealFloatingType() ? "HPF_IS_SAME({0}, {1})" : "({0} == {1})", Copy,
                      Start);
    };
    if (R.isLogical() || !R.Picks.Foreign.isNull())
        Test = format("!{0} && ({1} || {2})", isUnchanged(From), isUnchanged(Into), Test);
    return format("{0} ? {1} : {2}", Test, From, Into);
}

std::string simdOperator(const Reduction &R) {
    return R.Op == ReductionOp::Add && R.Element->isFloatingType() ? "hpf_plus" : spelling(R.Op);
}

} // namespace hpf
