// The signatures of the routines, and their rules for types and shapes. The runtime checks what depends on
// the run.
#include "program/Arguments.h"
#include "program/Callees.h"
#include <llvm/Support/CheckedArithmetic.h>

using namespace clang;

namespace hpf {
namespace {

/// A letter for each argument: result, source (a), other, mask, indices, dim, shift, exclusive (x), boundary.
struct Signature {
    StringRef Family, Required, Optional;
    StringRef Flag = "";
};

/// By the routine's name, or by what follows the operator's.
const llvm::StringMap<Signature> Signatures = {
    {"", {"reduce", "a", "m"}},
    {"_dim", {"reduce_dim", "rad", "m"}},
    {"_prefix", {"scan", "ra", "moxd"}},
    {"_suffix", {"scan", "ra", "moxd", "HPF_BACKWARDS"}},
    {"_scatter", {"scatter", "rai", "m"}},
    {"maxloc", {"locate", "a", "m"}},
    {"minloc", {"locate", "a", "m"}},
    {"dot_product", {"reduce", "ao", ""}},
    {"sort_up", {"sort", "ra", ""}},
    {"sort_down", {"sort", "ra", "", "HPF_BACKWARDS"}},
    {"grade_up", {"sort", "ra", "", "HPF_GRADE"}},
    {"grade_down", {"sort", "ra", "", "HPF_GRADE | HPF_BACKWARDS"}},
    {"cshift", {"shift", "ras", "d"}},
    {"eoshift", {"shift", "ras", "db", "HPF_END_OFF"}},
    {"spread", {"spread", "rad", ""}},
    {"transpose", {"transpose", "ra", ""}},
    {"reshape", {"reshape", "ra", ""}},
    {"matmul", {"matmul", "rao", ""}},
    {"merge", {"merge", "raom", ""}},
    {"pack", {"pack", "ram", ""}},
    {"unpack", {"unpack", "ram", ""}}};

struct Operator {
    StringRef Code;
    bool OnTruth = false;
};

const llvm::StringMap<Operator> Operators = {{"sum", {"HPF_SUM"}},
                                             {"product", {"HPF_PRODUCT"}},
                                             {"maxval", {"HPF_MAXIMUM"}},
                                             {"minval", {"HPF_MINIMUM"}},
                                             {"maxloc", {"HPF_MAXIMUM"}},
                                             {"minloc", {"HPF_MINIMUM"}},
                                             {"iall", {"HPF_BIT_AND"}},
                                             {"iany", {"HPF_BIT_OR"}},
                                             {"iparity", {"HPF_BIT_XOR"}},
                                             {"count", {"HPF_SUM", true}},
                                             {"all", {"HPF_BIT_AND", true}},
                                             {"any", {"HPF_BIT_OR", true}},
                                             {"parity", {"HPF_BIT_XOR", true}},
                                             {"copy", {"HPF_COPY"}}};

const llvm::StringMap<char> Options = {
    {"mask", 'm'}, {"segment", 'o'}, {"dim", 'd'}, {"exclusive", 'x'}, {"boundary", 'b'}};

/// Empty if the rank is unknown.
using Shape = std::vector<std::optional<int64_t>>;

Shape shapeOf(const ArrayArgument &A) {
    Shape Result(A.Rank);
    for (auto [Known, Extent] : llvm::zip(Result, A.Extents))
        Known = Extent.Constant;
    return Result;
}

std::string spell(const Shape &S) {
    std::string Text;
    for (std::optional<int64_t> Extent : S)
        Text += "[" + (Extent ? std::to_string(*Extent) : "") + "]";
    return Text;
}

class Analyzer {
public:
    Analyzer(const Program &P, const CallExpr *Call) : P(P), U(P.U), Call(Call) {}

    std::optional<RoutineCall> run() {
        StringRef Name = routineName(Call), First = Name.split('_').first;
        R.Name = "hpf_" + Name.str();
        Operator Op = Operators.lookup(First);
        Sign = Signatures.lookup(Signatures.count(Name) ? Name : Name.drop_front(First.size()));
        R.Family = Sign.Family;
        R.Op = Op.Code;
        OnTruth = Op.OnTruth;
        unsigned Errors = U.Report.errorCount();
        for (auto Step : {&Analyzer::sortArguments, &Analyzer::checkTypes, &Analyzer::checkShapes}) {
            (this->*Step)();
            if (U.Report.errorCount() != Errors)
                return std::nullopt;
        }
        for (StringRef Flag : {Sign.Flag, StringRef(OnTruth ? "HPF_ON_TRUTH" : ""),
                               StringRef(R.Family == "scan" && R.Dim ? "HPF_ALONG_DIM" : ""),
                               StringRef(U.Opts.Reproducible ? "HPF_REPRODUCIBLE" : "")})
            if (!Flag.empty())
                R.Flags.push_back(Flag);
        return R;
    }

private:
    void refuse(const Stmt *Where, const Twine &Text) const {
        const SourceManager &SM = U.Context.getSourceManager();
        SourceRange Range(SM.getFileLoc(Where->getBeginLoc()), SM.getFileLoc(Where->getEndLoc()));
        U.Report.error("hpf-invalid-call", Range, quoted(R.Name) + " " + Text);
    }

    void sortArguments() {
        std::vector<const Expr *> Positional;
        std::set<char> Given;
        for (const Expr *Item : routineArguments(Call)->getSyntacticForm()->inits().drop_front()) {
            const auto *Named = dyn_cast<DesignatedInitExpr>(Item);
            if (!Named && !Given.empty())
                return refuse(Item, "needs its optional arguments last");
            if (!Named) {
                Positional.push_back(Item);
                continue;
            }
            StringRef Option = Named->getDesignator(0)->getFieldName()->getName();
            char Role = Options.lookup(Option);
            if (!Role || !Sign.Optional.contains(Role))
                return refuse(Item, "has no optional argument " + quoted("." + Option.str()));
            if (!Given.insert(Role).second)
                return refuse(Item, "has got " + quoted("." + Option.str()) + " already");
            take(Role, Named->getInit());
        }
        size_t Count = Sign.Required.size();
        bool TakesMore = Sign.Required.ends_with("i");
        if (Positional.size() < Count || Positional.size() > (TakesMore ? Count - 1 + MaxRank : Count))
            return refuse(Call, "takes " + Twine(Count) +
                                    (TakesMore ? " to " + std::to_string(Count - 1 + MaxRank) : "") +
                                    (Count == 1 ? " argument" : " arguments") +
                                    (Sign.Optional.empty() ? "" : " before the optional ones") +
                                    ", but got " + Twine(Positional.size()));
        for (auto [Number, Item] : llvm::enumerate(Positional))
            take(Sign.Required[std::min(Number, Count - 1)], Item);
    }

    void take(char Role, const Expr *Item) {
        const Expr *Value = Item->IgnoreImpCasts();
        if (size_t Number = StringRef("dsxb").find(Role); Number != StringRef::npos) {
            bool Fits = Number < 2 ? Value->getType()->isIntegerType()
                                   : typeCode(U.Context, Value->getType()) != "HPF_BYTES";
            if (!Fits)
                refuse(Value, "needs " + Twine(Number < 2 ? "an integer" : "a number") + " in place of " +
                                  U.quote(Value));
            *std::array{&R.Dim, &R.Shift, &R.Exclusive, &R.Boundary}[Number] = Value;
        } else if (!Value->getType()->isArrayType() && !Value->getType()->isPointerType()) {
            refuse(Value, "needs an array in place of " + U.quote(Value));
        } else if (Role == 'i') {
            R.Indices.push_back(array(Value));
        } else {
            *std::array{&R.Result, &R.Source, &R.Mask, &R.Other}[StringRef("ramo").find(Role)] = array(Value);
        }
    }

    /// Parameters may get from other files what the flow of pointers within this one does not show.
    ArrayArgument array(const Expr *Value) const {
        ArrayArgument A = describeArgument(P, Value);
        bool IsMapped = A.Tables ? P.Pointers.rowHint(A.Value).Mapped : P.Pointers.pointsToMapped(A.Value);
        const auto *Row = dyn_cast<ArraySubscriptExpr>(A.Value);
        if (typeCode(U.Context, A.Element) == "HPF_BYTES")
            refuse(Value, "needs arrays of a standard arithmetic type, but " + U.quote(Value) + " holds " +
                              quoted(A.Element.getAsString()));
        else if (Row && P.Maps.arrayOf(variableOf(Row->getBase())))
            refuse(Value, "needs whole arrays, but " + U.quote(Value) + " is a part of a mapped one");
        else if (A.Extents.size() > MaxRank)
            refuse(Value, "takes arrays of up to " + Twine(MaxRank) + " dimensions");
        else if (A.Extents.empty() && !IsMapped && !isa_and_nonnull<ParmVarDecl>(variableOf(A.Value)))
            refuse(Value, "needs the shape of " + U.quote(Value) +
                              "; map it, or give it a 'shape' directive whose extents do not change");
        else if (!A.Extents.empty() && A.Value->HasSideEffects(U.Context) &&
                 llvm::any_of(A.Extents, [](const auto &Extent) { return !Extent.Constant; }))
            refuse(Value, "would evaluate " + U.quote(Value) +
                              " again for its shape; assign it to a variable first");
        return A;
    }

    void requireIntegers(const ArrayArgument &A) const {
        if (!A.Element->isIntegerType())
            refuse(A.Value, "needs integers in " + U.quote(A.Value) + ", which holds " +
                                quoted(A.Element.getAsString()));
    }

    void checkTypes() {
        if (R.Result && R.Result->Element.isConstQualified())
            refuse(R.Result->Value, "stores to " + U.quote(R.Result->Value) + ", which is 'const'");
        llvm::for_each(R.Indices, [&](const ArrayArgument &Index) { requireIntegers(Index); });
        if (Sign.Flag.starts_with("HPF_GRADE"))
            requireIntegers(*R.Result);
        for (const ArrayArgument *A : {&*R.Source, R.Family == "scatter" ? &*R.Result : &*R.Source}) {
            if (R.Op.starts_with("HPF_BIT") && !OnTruth)
                requireIntegers(*A);
            if ((R.Op.ends_with("IMUM") || R.Family == "sort") && A->Element->isAnyComplexType())
                refuse(A->Value,
                       "needs an order, which the complex numbers in " + U.quote(A->Value) + " do not have");
        }
    }

    void requireShape(const std::optional<ArrayArgument> &A, const Shape &Wanted) const {
        Shape Own = A ? shapeOf(*A) : Shape();
        if (Own.empty() || Wanted.empty())
            return;
        if (Own.size() != Wanted.size())
            refuse(A->Value, "needs " + U.quote(A->Value) + " to have rank " + Twine(Wanted.size()) +
                                 ", but it has " + Twine(Own.size()));
        else if (!llvm::equal(Own, Wanted, [](auto X, auto Y) { return !X || !Y || X == Y; }))
            refuse(A->Value, "needs " + U.quote(A->Value) + " to have the shape " + spell(Wanted) +
                                 ", but it has " + spell(Own));
    }

    /// The shape without the dimension that the call names.
    Shape checkDim(const ArrayArgument &A) const {
        Shape Rest = shapeOf(A);
        std::optional<int64_t> Dim = R.Dim ? constantOf(R.Dim, U.Context) : std::nullopt;
        if (Dim && (*Dim < 0 || (A.Rank && *Dim >= A.Rank))) {
            refuse(R.Dim, "got dimension " + Twine(*Dim) + ", which " + U.quote(A.Value) + " does not have");
            return {};
        }
        if (!A.Rank || !Dim)
            return Shape(A.Rank ? A.Rank - 1 : 0);
        Rest.erase(Rest.begin() + *Dim);
        return Rest;
    }

    void checkProduct() const {
        Shape Left = shapeOf(*R.Source), Right = shapeOf(*R.Other);
        if (Left.size() > 2)
            return requireShape(R.Source, Shape(2));
        if (Left.empty() || Right.empty())
            return;
        Shape Wanted{Left.back()}, Product(Left.begin(), Left.end() - 1);
        if (Right.size() > 1 || Left.size() == 1) {
            Wanted.emplace_back();
            Product.push_back(Right.back());
        }
        requireShape(R.Other, Wanted);
        if (Right.size() == Wanted.size())
            requireShape(R.Result, Product);
    }

    static std::optional<int64_t> sizeOf(const ArrayArgument &A) {
        std::optional<int64_t> Size = A.Rank ? std::optional(1) : std::nullopt;
        for (std::optional<int64_t> Extent : shapeOf(A))
            Size = Size && Extent ? llvm::checkedMul(*Size, *Extent) : std::nullopt;
        return Size;
    }

    void checkShapes() {
        Shape Source = shapeOf(*R.Source);
        if (R.Family == "matmul")
            return checkProduct();
        requireShape(R.Mask, R.Family == "unpack" ? shapeOf(*R.Result) : Source);
        requireShape(R.Other, Source);
        for (const ArrayArgument &Index : R.Indices)
            requireShape(Index, Source);
        if (R.Family == "reduce_dim" && Source.size() == 1) {
            refuse(R.Source->Value, "needs a rank of 2 or more; " + quoted(StringRef(R.Name).drop_back(4)) +
                                        " reduces a vector");
        } else if (R.Family == "reduce_dim") {
            requireShape(R.Result, checkDim(*R.Source));
        } else if (R.Family == "spread") {
            requireShape(R.Result, Shape(Source.empty() ? 0 : Source.size() + 1));
            if (Shape Slice = checkDim(*R.Result); Slice.size() == Source.size())
                requireShape(R.Source, Slice);
        } else if (R.Family == "transpose") {
            requireShape(R.Source, Shape(2));
            requireShape(R.Result, Source.size() == 2 ? Shape{Source[1], Source[0]} : Shape(2));
        } else if (R.Family == "reshape") {
            if (auto To = sizeOf(*R.Result), From = sizeOf(*R.Source); To && From && To != From)
                refuse(R.Result->Value, "needs arrays of one size, but got " + Twine(*To) + " and " +
                                            Twine(*From) + " elements");
        } else if (R.Family == "scatter") {
            if (R.Result->Rank && R.Result->Rank != R.Indices.size())
                refuse(R.Result->Value, "needs an index array for each of the " + Twine(R.Result->Rank) +
                                            " dimensions of " + U.quote(R.Result->Value) + ", but got " +
                                            Twine(R.Indices.size()));
        } else if (R.Family.ends_with("pack")) {
            requireShape(R.Family == "pack" ? R.Result : R.Source, Shape(1));
        } else {
            checkDim(*R.Source);
            requireShape(R.Result, Source);
        }
    }

    const Program &P;
    const Unit &U;
    const CallExpr *Call;
    Signature Sign;
    bool OnTruth = false;
    RoutineCall R;
};

} // namespace

std::optional<RoutineCall> analyzeRoutine(const Program &P, const CallExpr *Call) {
    return Analyzer(P, Call).run();
}

} // namespace hpf
