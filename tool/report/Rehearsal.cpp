// Describes a nest to the runtime with numbers, where emit/Description.cpp does so with C text.
#include "report/Sketch.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {
namespace {

struct SketchedView {
    const View *Of;
    SketchedArray Array;
    std::vector<hpf_subscript> Subscripts = {};
    std::vector<hpf_index> Offsets = {}; ///< Forecasts borrow these.
};

using Forecast = std::unique_ptr<hpf_forecast, decltype(&hpf_forecast_destroy)>;

class Rehearser {
public:
    Rehearser(Sketch &Guess, const Kernel &Plan) : Guess(Guess), Plan(Plan), Opts(Guess.P.U.Opts) {}

    std::optional<Rehearsal> run() {
        Guess.Likely.Assumed.clear();
        for (auto [Number, V] : llvm::enumerate(Plan.Views))
            addArray(V, Number);
        for (const Level &L : Plan.Levels)
            addLevel(L);
        for (SketchedView &V : Views)
            addSubscripts(V);
        if (!IsKnown)
            return std::nullopt;
        Forecast Whole = forecast(nullptr);
        Rehearsal Result{outcome(*Whole), {}, false};
        for (size_t Number = 0;
             Opts.Model.Processes && (Plan.Flags & HPF_USES_VIEWS) && Number < Views.size(); ++Number) {
            hpf_way Way = hpf_forecast_way(Whole.get(), static_cast<int>(Number));
            Result.FallsBack |= Way == HPF_ON_DEMAND;
            if (Way == HPF_BY_COLLECTIVE)
                Result.Outcome.Uncounted.insert("broadcasts and all-gathers");
        }
        if (Result.FallsBack || (Plan.Flags & (HPF_IRREGULAR_READS | HPF_IRREGULAR_WRITES)))
            Result.Outcome.Uncounted.insert("what depends on the data");
        for (auto [Number, V] : llvm::enumerate(Views))
            for (const Reference &Ref : V.Of->References)
                if (Opts.Model.Processes && V.Of->isAccessed())
                    Result.Ways[Ref.Of] = hpf_forecast_way(forecast(&Ref).get(), static_cast<int>(Number));
        return Result;
    }

private:
    int64_t value(const Poly &Value, int64_t Unknown = Values::UnknownOffset) {
        std::optional<int64_t> Result = Guess.Likely.of(Value, Unknown);
        IsKnown &= Result.has_value();
        return Result.value_or(1);
    }

    void addArray(const View &V, unsigned Number) {
        bool IsHome = llvm::is_contained(Plan.Homes, Number);
        if (!IsHome &&
            (!Opts.Model.Processes || !(V.References[0].Of->Hint.Mapped || (V.Flags & HPF_WRITES))))
            return;
        const Mapping *M = V.Template ? V.Template : Guess.mappingOf(V.Base.Value);
        std::optional<SketchedArray> A = M ? Guess.array(*M, Plan.N->Mark) : std::nullopt;
        if (!A || V.Subscripts.size() > A->Extents.size())
            IsKnown = false;
        else
            Views.push_back({&V, std::move(*A)});
    }

    void addLevel(const Level &Each) {
        const Loop &L = *Each.L;
        int64_t Step = Each.Hull ? L.direction() : value(L.Step), Sign = Step < 0 ? -1 : 1;
        int64_t First = value(Each.Hull ? Each.Hull->first : L.First,
                              Sign < 0 ? Guess.Likely.UnknownSize : Values::UnknownOffset),
                Bound = value(Each.Hull ? Each.Hull->second : L.Bound,
                              Sign < 0 ? Values::UnknownOffset : Guess.Likely.UnknownSize);
        bool ReachesBound = Each.Hull || L.Head.Relation == BO_LE || L.Head.Relation == BO_GE;
        int64_t Distance = (Bound - First) * Sign - !ReachesBound;
        IsKnown &= Step != 0 && Distance >= 0;
        if (!IsKnown)
            return;
        Levels.push_back({First, Step, Distance / (Step * Sign) + 1,
                          (Each.IsDense ? HPF_DENSE : 0) | (Each.Hull ? HPF_HULL : 0) |
                              (Each.MovesInnermost ? HPF_INNERMOST : 0) |
                              (Each.MayLeaveHome ? HPF_MOVABLE : 0)});
        IsKnown = (Iterations *= static_cast<double>(Levels.back().hpf_trips)) < MostIterations;
    }

    void addSubscripts(SketchedView &V) {
        for (const Reference &Ref : V.Of->References)
            llvm::append_range(V.Offsets, Ref.Offsets);
        for (auto [Number, S] : llvm::enumerate(V.Of->Subscripts)) {
            hpf_subscript &New = V.Subscripts.emplace_back();
            New.hpf_stride = V.Of->IsPositional ? 0 : 1;
            for (int64_t Extent : ArrayRef(V.Array.Extents).take_back(V.Of->Subscripts.size() - 1 - Number))
                New.hpf_stride *= Extent;
            New.hpf_flags = S.Flags;
            New.hpf_level = S.Level;
            New.hpf_scale = value(S.Scale);
            New.hpf_low = value(S.Low);
            New.hpf_high = value(S.High, Guess.Likely.UnknownSize);
            (S.Flags & HPF_DIVIDE ? New.hpf_divisor : New.hpf_modulus) =
                value(S.Operand, Guess.Likely.UnknownSize);
            New.hpf_from = S.From ? value(*S.From) : -HPF_INDEX_MAX / 4;
            New.hpf_to = S.To ? value(*S.To) : HPF_INDEX_MAX / 4;
            New.hpf_else_scale = value(S.ElseScale);
            New.hpf_else_offset = value(S.ElseOffset);
        }
    }

    /// The first view with the same root. Different pointers are taken for different arrays.
    const SketchedView *twinOf(const SketchedView &V) const {
        return &*llvm::find_if(Views, [&](const SketchedView &Other) {
            return Other.Array.Of == V.Array.Of && Other.Of->Base == V.Of->Base;
        });
    }

    /// Of the whole pass, or of one in which nothing but this reference is accessed.
    Forecast forecast(const Reference *Alone) const {
        std::vector<hpf_view> Described;
        std::vector<hpf_stand_in> Arrays;

        auto add = [&](const SketchedView &V, ArrayRef<Reference> References, int Flags) {
            size_t First = References.data() - V.Of->References.data();
            Described.push_back({V.Array.Of, static_cast<hpf_bytes>(V.Array.Element),
                                 Flags & ~tableFlags(tablesIn(Flags)), static_cast<int>(V.Subscripts.size()),
                                 V.Subscripts.data(), static_cast<int>(References.size()),
                                 &V.Offsets[First * V.Subscripts.size()]});
            Arrays.push_back({V.Array.Layout.get(), twinOf(V)});
        };
        constexpr int Accessed = HPF_READS | HPF_WRITES | HPF_OLD;
        for (const SketchedView &V : Views) {
            if (!Alone)
                add(V, V.Of->References, V.Of->Flags);
            else if (llvm::any_of(V.Of->References, [&](const Reference &Ref) { return &Ref == Alone; }))
                add(V, *Alone, V.Of->Flags & ~HPF_OLD);
            else
                add(V, V.Of->References, V.Of->Flags & ~Accessed);
        }
        std::vector<int> Homes;
        for (unsigned Number : Plan.Homes) {
            const SketchedView &V = *llvm::find_if(
                Views, [&](const SketchedView &Each) { return Each.Of == &Plan.Views[Number]; });
            Homes.push_back(static_cast<int>(Alone ? Described.size() : &V - Views.data()));
            if (Alone)
                add(V, V.Of->References.front(), V.Of->Flags & ~Accessed);
        }
        hpf_nest Nest{};
        Nest.hpf_flags =
            Opts.Model.Processes ? Plan.Flags & (Alone ? HPF_USES_VIEWS : ~0) : int{HPF_GENERAL_ONLY};
        Nest.hpf_depth = static_cast<int>(Levels.size());
        Nest.hpf_levels = Levels.data();
        Nest.hpf_view_count = static_cast<int>(Described.size());
        Nest.hpf_views = Described.data();
        Nest.hpf_home_count = static_cast<int>(Homes.size());
        Nest.hpf_homes = Homes.data();
        return {hpf_forecast_create(&Nest, Arrays.data(), static_cast<int>(Opts.Processors),
                                    Opts.Model.Processes),
                hpf_forecast_destroy};
    }

    Example outcome(const hpf_forecast &Whole) const {
        Example Result;
        Result.Assumed = Guess.Likely.Assumed;
        for (const Level &L : Plan.Levels)
            Result.Indices.push_back(L.L->Head.Index->getName().str());
        if (Opts.Model.Processes)
            Result.Messages.emplace();
        for (unsigned To = 0; To < std::min(Opts.Processors, Example::MostProcessors); ++To) {
            Result.Shares.push_back(
                shareOf(hpf_forecast_iterations(&Whole, static_cast<int>(To)), Levels.size()));
            if (llvm::any_of(Plan.Levels, [](const Level &L) { return L.Hull.has_value(); }))
                Result.Shares.back().Count.reset();
            std::vector<hpf_volume> Receipts(Opts.Processors);
            hpf_forecast_receipts(&Whole, static_cast<int>(To), Receipts.data());
            for (auto [From, Volume] : llvm::enumerate(Receipts))
                if (Volume.messages > 0)
                    Result.Messages->push_back(
                        {static_cast<unsigned>(From), To, Volume.messages, Volume.bytes});
        }
        return Result;
    }

    static constexpr double MostIterations = 1e15;

    Sketch &Guess;
    const Kernel &Plan;
    const Options &Opts;
    std::vector<SketchedView> Views;
    std::vector<hpf_level> Levels;
    double Iterations = 1;
    bool IsKnown = true;
};

} // namespace

std::optional<Rehearsal> rehearse(Sketch &Guess, const Kernel &Plan) { return Rehearser(Guess, Plan).run(); }

} // namespace hpf
