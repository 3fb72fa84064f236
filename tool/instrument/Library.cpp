// Prints requests, the descriptions of their arrays, and the steps around an extrinsic call.
#include "emit/Tables.h"
#include "instrument/Parts.h"
#include "program/Arguments.h"
#include "program/Callees.h"
#include "program/Symbols.h"

using namespace clang;

namespace hpf {
namespace {

/// Prints an extent where the names in it do not mean what they did.
class ExtentRewriter : public Rewriter {
public:
    using Substitute = llvm::function_ref<std::optional<std::string>(const Expr *)>;

    static std::string print(Output &Out, const Expr *Extent, Substitute Names) {
        return "(hpf_index)" + grouped(ExtentRewriter(Out, Names).value(Extent));
    }

private:
    ExtentRewriter(Output &Out, Substitute Names) : Rewriter(Out), Names(Names) {}

    std::optional<std::string> rewrite(const Stmt *S) override {
        std::optional<std::string> New = isa<Expr>(S) ? Names(cast<Expr>(S)) : std::nullopt;
        return New ? New : Rewriter::rewrite(S);
    }

    Substitute Names;
};

std::vector<std::string> extentsOf(Rewriter &R, const ArrayArgument &A) {
    auto sibling = [&](const Expr *E) -> std::optional<std::string> {
        const auto *Member = dyn_cast<MemberExpr>(A.Value);
        if (!Member || !A.Shape || !A.Shape->StandIns.count(E))
            return std::nullopt;
        return grouped(R.text(Member->getBase())) + (Member->isArrow() ? "->" : ".") +
               A.Shape->StandIns.at(E).Text;
    };
    std::vector<std::string> Result;
    for (const ArrayArgument::Extent &Extent : A.Extents)
        Result.push_back(Extent.Constant ? std::to_string(*Extent.Constant)
                         : Extent.Value
                             ? ExtentRewriter::print(R.Out, Extent.Value, sibling)
                             : "HPF_EXTENT(" + dereferenced(Extent.Stars, grouped(R.text(A.Value))) + ")");
    return Result;
}

std::string actual(Rewriter &R, const ArrayArgument &A, const std::string &Address) {
    Fields F;
    F.set("name", stringLiteral(describe(A.Value, R.U.Context)));
    F.set("address", Address);
    F.set("type", typeCode(R.U.Context, A.Element).str());
    F.set("tables", std::to_string(A.Tables));
    if (A.Shape)
        F.set("is_hint", "1");
    if (!A.Extents.empty()) {
        F.set("rank", std::to_string(A.Extents.size()));
        F.set("extents", braced(extentsOf(R, A)));
    }
    return "{" + F.text() + "}";
}

std::string actual(Rewriter &R, const ArrayArgument &A) { return actual(R, A, grouped(R.text(A.Value))); }

/// The arguments are evaluated first, by all processes, into variables that carry the call's tag.
class ExtrinsicWriter {
public:
    ExtrinsicWriter(Rewriter &R, const CallExpr *Call)
        : R(R), U(R.U), Call(Call), Callee(Call->getDirectCallee()),
          Tag(U.Log.position(Call->getRParenLoc())), Handle(format("hpf_call{0}", Tag)) {}

    std::string run() {
        std::vector<std::optional<PassedPointer>> Pointers = analyzeExtrinsicCall(R.P, Call);
        for (auto [Number, Argument] : llvm::enumerate(Call->arguments())) {
            bool IsConstant = Argument->isNullPointerConstant(U.Context, Expr::NPC_ValueDependentIsNull) ||
                              Argument->isIntegerConstantExpr(U.Context);
            Arguments.push_back(IsConstant ? R.text(Argument) : format("hpf_argument{0}_{1}", Tag, Number));
            if (!IsConstant)
                Text += format("__auto_type {0} = ((void)0, {1}); ", Arguments.back(), R.text(Argument));
        }
        std::string Result = format("hpf_result{0}", Tag),
                    Made = format("{0}({1})", Callee->getName(), llvm::join(Arguments, ", "));
        bool HasResult = !Call->getType()->isVoidType();
        Text +=
            format("hpf_extrinsic *const {0} = hpf_extrinsic_open({1}, {2}, {3}); ", Handle,
                   extrinsicKind(Callee) == Extrinsic::Local ? "HPF_EXTRINSIC_LOCAL" : "HPF_EXTRINSIC_SERIAL",
                   stringLiteral(Callee->getName()), fileAndLine(U, Call->getBeginLoc()));
        if (HasResult)
            Text += format("__typeof__({0}) {1}, {1}_value __attribute__((__unused__)); ", Made, Result);
        for (auto [Number, Passed] : llvm::enumerate(Pointers))
            if (Passed)
                pass(*Passed, Arguments[Number]);
        Text += format("if (hpf_extrinsic_enter({0}, {1})) {2}{3}; ", Handle,
                       stringLiteral(symbolOf(U, Callee)), HasResult ? Result + " = " : "", Made);
        // The value is that of an assignment, so that no compiler warns if the program ignores it.
        Text += HasResult
                    ? format("hpf_extrinsic_close({0}, &{1}, sizeof {1}); {1}_value = {1}; ", Handle, Result)
                    : format("hpf_extrinsic_close({0}, 0, 0); ", Handle);
        return "(__extension__({ " + Text + "}))";
    }

private:
    std::string reach(const PassedPointer &Passed, const std::string &Pointer) {
        auto argument = [&](const Expr *E) -> std::optional<std::string> {
            const auto *Parameter =
                isa<DeclRefExpr>(E) ? dyn_cast_or_null<ParmVarDecl>(variableOf(E)) : nullptr;
            return Parameter ? std::optional(grouped(Arguments[Parameter->getFunctionScopeIndex()]))
                             : std::nullopt;
        };
        switch (Passed.Reach) {
        case PassedPointer::OneElement:
            return "sizeof *" + Pointer;
        case PassedPointer::Declared:
            return format("(hpf_bytes){0} * sizeof *{1}",
                          Passed.Length ? ExtentRewriter::print(R.Out, Passed.Length, argument)
                                        : std::to_string(Passed.FixedLength),
                          Pointer);
        case PassedPointer::Shaped:
            return format("(hpf_bytes)({0} * {1})", llvm::join(extentsOf(R, Passed.Array), " * "),
                          U.Context.getTypeSizeInChars(Passed.Array.Element).getQuantity());
        case PassedPointer::Block:
            return "HPF_SIZE_OF_BLOCK";
        case PassedPointer::Object:
            return "0";
        default:
            return "HPF_SIZE_UNKNOWN";
        }
    }

    std::string passing(const std::string &Actual, const std::string &Size, bool IsWritten) const {
        return format("hpf_extrinsic_pass({0}, &(const hpf_actual){1}, {2}, {3})", Handle, Actual, Size,
                      int{IsWritten});
    }

    /// What comes back may be a larger object than the argument's own type shows.
    void pass(PassedPointer Passed, const std::string &Pointer) {
        if (Passed.Whole)
            Text += passing(format("{{.hpf_name = {0}, .hpf_address = &{1}}",
                                   stringLiteral(describe(Passed.Whole, U.Context)),
                                   grouped(R.text(Passed.Whole))),
                            "sizeof " + grouped(R.text(Passed.Whole)), true) +
                    "; ";
        std::string Size = reach(Passed, Pointer);
        if (Passed.Array.Tables || Passed.Array.Extents.size() > MaxRank ||
            Passed.Array.Value->HasSideEffects(U.Context))
            Passed.Array.Extents.clear();
        Text +=
            format("{0} = {1}; ", Pointer, passing(actual(R, Passed.Array, Pointer), Size, Passed.IsWritten));
    }

    Rewriter &R;
    const Unit &U;
    const CallExpr *Call;
    const FunctionDecl *Callee;
    unsigned Tag;
    std::string Handle, Text;
    std::vector<std::string> Arguments;
};

} // namespace

std::string emitRoutine(Rewriter &R, const CallExpr *Call) {
    std::optional<RoutineCall> Routine = analyzeRoutine(R.P, Call);
    if (!Routine)
        return "0";
    Fields F;
    F.set("at", siteOf(R.U, Call->getBeginLoc()));
    F.set("routine", stringLiteral(Routine->Name));
    if (!Routine->Op.empty())
        F.set("op", Routine->Op.str());
    if (!Routine->Flags.empty())
        F.set("flags", llvm::join(Routine->Flags, " | "));
    for (auto [Name, A] : {std::pair("result", &Routine->Result),
                           {"source", &Routine->Source},
                           {"mask", &Routine->Mask},
                           {"other", &Routine->Other}})
        if (*A)
            F.set(Name, actual(R, **A));
    std::vector<std::string> Indices;
    for (const ArrayArgument &Index : Routine->Indices)
        Indices.push_back(actual(R, Index));
    if (!Indices.empty()) {
        F.set("index_count", std::to_string(Indices.size()));
        F.set("indices", "(const hpf_actual[])" + braced(Indices));
    }
    for (auto [Name, Number] : {std::pair("dim", Routine->Dim), {"shift", Routine->Shift}})
        if (Number)
            F.set(Name, "(hpf_index)" + grouped(R.value(Number)));
    if (Routine->Exclusive)
        F.set("exclusive", grouped(R.value(Routine->Exclusive)) + " != 0");
    bool Yields = Routine->Family == "reduce";
    QualType Scalar = Routine->Boundary ? Routine->Boundary->getType() : Call->getType();
    if (Yields || Routine->Boundary) {
        F.set("scalar_type", typeCode(R.U.Context, Scalar).str());
        F.set("scalar",
              format("&({0}){1}", builtinName(Scalar), braced({Yields ? "0" : R.value(Routine->Boundary)})));
    }
    std::string Text = format("hpf_library_{0}(HPF_REQUEST({1}))", Routine->Family, F.text());
    return Yields ? format("(__extension__ *({0} *){1})", builtinName(Scalar), Text) : Text;
}

std::string emitExtrinsicCall(Rewriter &R, const CallExpr *Call) { return ExtrinsicWriter(R, Call).run(); }

void guardExtrinsic(const Program &P, const FunctionDecl *Definition, Replacements &Edits) {
    if (extrinsicKind(Definition) == Extrinsic::No)
        return;
    checkExtrinsicBody(P, Definition);
    unsigned Brace = P.U.Log.position(Definition->getBody()->getBeginLoc());
    Edits.push_back(
        {{Brace, Brace + 1},
         format("{{ HPF_DO(require, hpf_extrinsic_require({0}, {1}));", stringLiteral(Definition->getName()),
                fileAndLine(P.U, Definition->getLocation()))});
}

} // namespace hpf
