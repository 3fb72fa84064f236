// Evaluates mapping directives with likely values, and has the runtime lay the arrays out.
#include "report/Sketch.h"
#include <llvm/ADT/ScopeExit.h>

using namespace clang;
using namespace hpf::rt;

namespace hpf {

constexpr double MostBytes = 1e15;

const Mapping *Sketch::follow(const ValueDecl *D, std::set<const Decl *> &Seen) const {
    if (!D || !Seen.insert(D->getCanonicalDecl()).second)
        return nullptr;
    if (const Mapping *M = P.Maps.of(D); M && M->Layout)
        return M;
    for (const Binding &Each : P.U.bindingsOf(D))
        if (const Mapping *M = Each.Value ? follow(declarationNamed(Each.Value), Seen) : nullptr)
            return M;
    return nullptr;
}

const Mapping *Sketch::mappingNamed(const Directive &D, const Name &Id) {
    std::set<const Decl *> Seen;
    const Mapping *Template = P.Maps.named(D, Id.Text, Mapping::Template);
    return Template ? Template : follow(dyn_cast_or_null<ValueDecl>(Id.Decl), Seen);
}

const Mapping *Sketch::mappingOf(const Expr *Pointer) {
    std::set<const Decl *> Seen;
    const ValueDecl *Named = declarationNamed(Pointer);
    const Mapping *M = follow(Named, Seen);
    if (M && M->Name != Named->getName())
        Likely.Assumed[describe(Pointer, P.U.Context)] = M->Name;
    return M;
}

std::optional<int64_t> Sketch::allocatedBytes(const Mapping &M) {
    const CallExpr *Call = nullptr;
    auto allocatesAll = [&](const Order &Each) { return Each.mapping() == &M && M.Tables == 0; };
    for (const auto &[Other, Orders] : P.Sites.all())
        if (llvm::any_of(Orders, allocatesAll) &&
            (isHeapCall(Other) || Other->getType()->isVoidPointerType()) &&
            (!Call || P.U.Log.position(Other->getBeginLoc()) < P.U.Log.position(Call->getBeginLoc())))
            Call = Other;
    if (!Call)
        return std::nullopt;
    StringRef Callee = calleeName(Call);
    bool Aligns = Callee == "aligned_alloc" || Callee == "posix_memalign";
    double Bytes = 1;
    for (const Expr *Argument : llvm::drop_begin(Call->arguments(), Aligns ? Call->getNumArgs() - 1 : 0))
        if (Argument->getType()->isIntegerType())
            Bytes *= static_cast<double>(Likely.of(Argument, Likely.UnknownSize).value_or(0));
    return Bytes > 0 && Bytes < MostBytes ? std::optional(static_cast<int64_t>(Bytes)) : std::nullopt;
}

/// Fills in the extents and the size of an element.
bool Sketch::measure(SketchedArray &A, const Directive &At) {
    const Mapping &M = *A.Of;
    QualType Type = M.Decl ? cast<ValueDecl>(M.Decl->getMostRecentDecl())->getType() : P.U.Context.CharTy;
    if (M.isParameter() && M.Form == Mapping::Pointer)
        Type = cast<ParmVarDecl>(M.Decl)->getOriginalType();
    if (M.Form == Mapping::Pointer && Type->isPointerType())
        A.Extents.push_back(0);
    if (M.Tables)
        A.Extents.resize(M.Tables + 1);
    if (M.Tables || Type->isPointerType())
        Type = subscripted(Type, M.Tables + 1);
    for (; Type->isArrayType(); Type = P.U.Context.getAsArrayType(Type)->getElementType())
        A.Extents.push_back(Likely.extentOf(Type).value_or(0));
    A.Element = Likely.sizeOf(Type).value_or(0);
    A.Extents.resize(M.Rank);
    for (auto [Extent, Dim] :
         llvm::zip(A.Extents, M.Shape ? ArrayRef(M.Shape.E->Dims) : ArrayRef<Dimension>()))
        if (Dim.Value)
            Extent = Likely.of(*M.Shape.D, *Dim.Value, Likely.UnknownSize).value_or(0);

    for (unsigned Dim = 1; Dim <= M.Tables && !M.Shape; ++Dim) {
        A.Extents[Dim] = Likely.UnknownSize;
        Likely.Assumed["hpf_size(" + M.Name + ", " + std::to_string(Dim) + ")"] =
            std::to_string(A.Extents[Dim]);
    }
    double Row = static_cast<double>(A.Element);
    for (int64_t Extent : ArrayRef(A.Extents).drop_front())
        Row *= static_cast<double>(std::max<int64_t>(Extent, 0));
    if (Row == 0 || Row > MostBytes)
        return false;
    if (std::optional<int64_t> Bytes = A.Extents[0] ? std::nullopt : allocatedBytes(M))
        A.Extents[0] = *Bytes / static_cast<int64_t>(Row);
    if (M.Decl && A.Extents[0] == 0 && !P.U.bindingsOf(M.Decl).empty()) {
        std::set<const Decl *> Seen;
        const Expr *First = P.U.bindingsOf(M.Decl).front().Value;
        const Mapping *Passed = First ? follow(declarationNamed(First), Seen) : nullptr;
        if (std::optional<SketchedArray> Other = Passed ? array(*Passed, At) : std::nullopt)
            A.Extents[0] = Other->Extents[0];
    }
    if (A.Extents[0] == 0) {
        A.Extents[0] = Likely.UnknownSize;
        Likely.Assumed["hpf_size(" + M.Name + ", 0)"] = std::to_string(A.Extents[0]);
    }
    return A.Extents[0] > 0 && Row * static_cast<double>(A.Extents[0]) < MostBytes;
}

/// Empty unless the table is a variable with an initializer.
static std::vector<int64_t> entriesOf(const Expr *Table, Values &Likely) {
    const VarDecl *Variable = variableOf(Table);
    const auto *List = dyn_cast_or_null<InitListExpr>(Variable ? Variable->getAnyInitializer() : nullptr);
    std::vector<int64_t> Entries;
    for (const Expr *Entry : List ? List->inits() : ArrayRef<Expr *>())
        Entries.push_back(
            isa<ImplicitValueInitExpr>(Entry) ? 0 : Likely.of(Entry, Likely.UnknownSize).value_or(-1));
    return Entries;
}

void Sketch::distribute(Clause C, hpf_mapping &How, std::vector<std::vector<int64_t>> &Tables) {
    for (auto [Dim, Format] : llvm::zip(C.E->Dims, How.hpf_formats)) {
        Format.hpf_kind = static_cast<int>(Dim.Kind);
        if (Dim.Kind == Format::GenBlock || Dim.Kind == Format::Indirect) {
            const std::vector<int64_t> &Table = Tables.emplace_back(entriesOf(Dim.Value->Value, Likely));
            Format = {Format.hpf_kind, 0, static_cast<hpf_index>(Table.size()), Table.data(),
                      -static_cast<int>(sizeof(int64_t))};
        } else if (Dim.Value) {
            Format.hpf_sized = 1;
            Format.hpf_length = Likely.of(*C.D, *Dim.Value, Values::UnknownOffset).value_or(0);
        }
    }
    const Mapping *Onto =
        C.D->Target ? P.Maps.named(*C.D, C.D->Target->Id.Text, Mapping::Processors) : nullptr;
    for (const Dimension &Dim : Onto ? ArrayRef(Onto->Shape.E->Dims) : ArrayRef<Dimension>()) {
        int64_t Wanted =
            Dim.Value ? Likely.of(*Onto->Shape.D, *Dim.Value, Values::UnknownOffset).value_or(0) : 0;
        How.hpf_onto.hpf_extents[How.hpf_onto.hpf_rank++] = Wanted > 0 ? Wanted : HPF_DERIVED;
    }
}

bool Sketch::align(Clause C, hpf_mapping &How) {
    How.hpf_kind = HPF_ALIGNED;
    for (const Dimension &Subscript : C.D->Target->Dims) {
        hpf_alignment &Alignment = How.hpf_alignments[How.hpf_target_rank++] = {HPF_AT_EVERY, 0, 0};
        if (!Subscript.Value)
            continue;
        std::optional<int64_t> AtZero = Likely.of(*C.D, *Subscript.Value, Values::UnknownOffset, 0),
                               AtOne = Likely.of(*C.D, *Subscript.Value, Values::UnknownOffset, 1);
        if (!AtZero || !AtOne)
            return false;
        int Dim = dummyIn(C, Subscript);
        Alignment = {Dim < 0 ? int{HPF_AT_CONSTANT} : Dim, *AtOne - *AtZero, *AtZero};
    }
    return true;
}

std::optional<SketchedArray> Sketch::array(const Mapping &M, const Directive &At) {
    if (!Open.insert(&M).second)
        return std::nullopt;
    auto Close = llvm::make_scope_exit([&] { Open.erase(&M); });
    Clause C = M.Layout;
    for (Clause Remap : P.Maps.remaps())
        if (Remap.D->Function == At.Function && Remap.D->Tokens.Begin <= At.Tokens.Begin &&
            mappingNamed(*Remap.D, Remap.E->Id) == &M)
            C = Remap;
    SketchedArray A{&M, nullptr, {}, 0};
    if (!C || C.E->Dims.size() != M.Rank || !measure(A, At))
        return std::nullopt;

    hpf_mapping How{};
    How.hpf_rank = static_cast<int>(M.Rank);
    llvm::copy(A.Extents, How.hpf_extents);
    std::vector<std::vector<int64_t>> Tables;
    std::optional<SketchedArray> Target;
    if (C.aligns()) {
        const Mapping *With = mappingNamed(*C.D, C.D->Target->Id);
        Target = With ? array(*With, At) : std::nullopt;
        if (!Target || !align(C, How))
            return std::nullopt;
        How.hpf_target = Target->Layout.get();
    } else {
        distribute(C, How, Tables);
    }
    const hpf_layout *Layout = hpf_forecast_layout(&How, static_cast<int>(P.U.Opts.Processors));
    if (!Layout)
        return std::nullopt;
    A.Layout.reset(Layout, hpf_forecast_release);
    return A;
}

Share shareOf(const hpf_portion &Portion, size_t Rank) {
    Share Result{Portion.count, {}};
    for (size_t Dim = 0; Portion.count > 0 && Dim < Rank; ++Dim)
        Result.Spans.push_back(
            {Portion.low[Dim], Portion.high[Dim], std::max<int64_t>(Portion.step[Dim], 1)});
    return Result;
}

} // namespace hpf
