// Who owns the elements of an array or a template.
#include "report/Sets.h"
#include "report/Sketch.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {

constexpr size_t MostCuts = 32;

static std::string formatWords(const Unit &U, const Dimension &Dim) {
    std::string Argument = operandText(U, Dim.Value);
    switch (Dim.Kind) {
    case Format::Whole:
        break;
    case Format::Block:
        return Dim.Value ? "is divided in blocks of at least " + Argument : "is divided in blocks";
    case Format::Cyclic:
        return "is dealt out in turn, " + (Dim.Value ? Argument + " indices" : "one index") + " at a time";
    case Format::GenBlock:
        return "is divided in blocks of the sizes in " + quoted(Argument);
    case Format::Indirect:
        return "goes to the owners that " + quoted(Argument) + " names";
    }
    return "stays whole";
}

static std::string ownershipWords(const Unit &U, Clause C) {
    if (C.aligns()) {
        const Entity &Target = *C.D->Target;
        bool Spreads = llvm::any_of(Target.Dims, [](const Dimension &Dim) { return !Dim.Value; });
        return quoted(subscriptedText(U, C.E->Id.Text, C.E->Dims)) + " lies with " +
               quoted(subscriptedText(U, Target.Id.Text, Target.Dims)) +
               (Spreads ? "; along '*', the first processor holds it and the others gather copies" : "");
    }
    if (llvm::all_of(C.E->Dims, [](const Dimension &Dim) { return Dim.Kind == Format::Whole; }))
        return "replicated: processor 0 holds it, and the others keep what they read until it is written";
    std::vector<std::string> Parts;
    for (auto [Number, Dim] : llvm::enumerate(C.E->Dims))
        Parts.push_back("dimension " + std::to_string(Number) + " " + formatWords(U, Dim));
    return llvm::join(Parts, "; ") + (C.D->Target ? "; the grid is " + quoted(C.D->Target->Id.Text) : "");
}

static Picture::Side sideOf(const SketchedArray &A, int Dim) {
    Picture::Side Side{Dim, {0}, A.Extents[Dim]};
    while (Side.Cuts.size() <= MostCuts && Side.Cuts.back() < Side.Extent)
        Side.Cuts.push_back(hpf_forecast_segment_end(A.Layout.get(), Dim, Side.Cuts.back()));
    return Side;
}

/// Shows the first two dimensions that are divided, with the others at index 0.
static Picture draw(const SketchedArray &A) {
    std::vector<Picture::Side> Sides;
    for (size_t Dim = 0; Dim < A.Extents.size(); ++Dim)
        Sides.push_back(sideOf(A, static_cast<int>(Dim)));
    std::stable_partition(Sides.begin(), Sides.end(),
                          [](const Picture::Side &S) { return S.Cuts.size() > 2; });
    Sides.resize(2);
    if (Sides[0].Dim > Sides[1].Dim)
        std::swap(Sides[0], Sides[1]);
    Picture Result{Sides[0], Sides[1], {}};
    std::array<hpf_index, MaxRank> Index{};
    for (int64_t Row : ArrayRef(Result.Rows.Cuts).drop_back())
        for (int64_t Column : ArrayRef(Result.Columns.Cuts).drop_back()) {
            Index[std::max(Result.Rows.Dim, 0)] = Row;
            Index[Result.Columns.Dim] = Column;
            Result.Owners.push_back(hpf_forecast_owner(A.Layout.get(), Index.data()));
        }
    return Result;
}

static Example exampleOf(const Sketch &Guess, const SketchedArray &A) {
    Example Result;
    Result.Assumed = Guess.Likely.Assumed;
    Result.Extents = A.Extents;
    Result.Drawing = draw(A);
    std::array<int, MaxRank> Grid{};
    Result.Grid.assign(Grid.begin(), Grid.begin() + hpf_forecast_grid(A.Layout.get(), Grid.data()));
    for (size_t Dim = 0; Dim < A.Extents.size(); ++Dim)
        Result.Indices.push_back("i" + std::to_string(Dim));
    for (unsigned P = 0; P < std::min(Guess.P.U.Opts.Processors, Example::MostProcessors); ++P)
        Result.Shares.push_back(
            shareOf(hpf_forecast_owned(A.Layout.get(), static_cast<int>(P)), A.Extents.size()));
    return Result;
}

Subject findArray(Sketch &Guess, Clause C, const Mapping *M) {
    const Unit &U = Guess.P.U;
    if (!C) {
        Subject Result{Subject::Array, "array " + quoted(M->Name),
                       M->Decl ? M->Decl->getLocation() : M->Last->Loc};
        Result.Facts.push_back({Topic::Ownership, Result.Where,
                                M->Inherits ? "it lies as the array that it points to does, so no data moves"
                                            : "it has no distribution"});
        return Result;
    }
    bool Remaps = C.D->Kind == DirectiveKind::Redistribute || C.D->Kind == DirectiveKind::Realign;
    std::string Title = (M && M->Form == Mapping::Template ? "template " : "array ") + quoted(C.E->Id.Text);
    Subject Result{Subject::Array, Title + (Remaps ? ", remapped" : ""), C.D->Loc};
    Result.Facts.push_back({Topic::Ownership, Result.Where, ownershipWords(U, C), ownedSet(U, C)});
    if (U.Opts.Model.Processes && (Remaps || M->isParameter()))
        Result.Facts.push_back(
            {Topic::Communication, Result.Where,
             Remaps ? "each element whose owner changes is sent, and so are those of aligned arrays"
                    : "an argument that lies otherwise is remapped on entry, and back on return"});
    Guess.Likely.Assumed.clear();
    if (std::optional<SketchedArray> A = M ? Guess.array(*M, *C.D) : std::nullopt)
        Result.Examples.push_back(exampleOf(Guess, *A));
    else
        Result.Facts.push_back({Topic::Note, Result.Where, "only a run can tell the owners"});
    return Result;
}

} // namespace hpf
