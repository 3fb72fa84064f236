#include "passes/Needs.h"
#include "dependence/Overlaps.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {

void Origin::add(const Origin &Other) {
    llvm::append_range(Spots, Other.Spots);
    llvm::append_range(Variables, Other.Variables);
    IsUnknown |= Other.IsUnknown;
}

bool Sightings::hasRun(unsigned Number, unsigned Guard) const {
    while (Guard > Number)
        Guard = Tallies[Guard].Parent;
    return Guard == Number && IsExact[Number];
}

bool Sightings::isEarly(const Expr *E, unsigned Guard, bool MustStay) const {
    return Early.isSafe(E, [&](unsigned Number) { return hasRun(Number, Guard); }) &&
           (!MustStay || Early.isStable(E));
}

bool Sightings::isEarly(const Poly &Value, unsigned Guard, bool MustStay) const {
    return Value.isInvariant() &&
           !Value.any([&](const Atom *A) { return A->Source && !isEarly(A->Source, Guard, MustStay); });
}

namespace {

class NeedFinder {
public:
    NeedFinder(const Nest &N, const Sightings &Seen) : N(N), Early(Seen.Early), Seen(Seen) {}

    std::vector<Need> run() {
        for (const MappedTouch &T : Seen.Touches) {
            Flags = T.Writes ? HPF_WRITES : 0;
            Followed.clear();
            if (!addSpot(T.At, T.IsOpen, T.Bytes) && !addOrigin(T.From))
                add({nullptr, Flags | HPF_UNROOTED, {}, std::nullopt, 0});
        }
        return Needs;
    }

private:
    /// The runtime reads a table's entries, so the loop must surely read one too.
    bool tableExists(const Expr *Table, unsigned Guard) const {
        auto shows = [&](const Spot &At) {
            return At.IsSure && At.Place.Tables && At.Place.Base == Root{Table} &&
                   Seen.hasRun(At.Tally, Guard);
        };
        return llvm::any_of(Seen.Touches, [&](const MappedTouch &T) { return shows(T.At); });
    }

    /// The tally nearest to the region whose trips make the need computable.
    std::optional<unsigned> guardOf(const Need &New, unsigned Innermost) const {
        auto isEarlyAt = [&](unsigned Guard) {
            auto stays = [&](const Poly &Value) { return Seen.isEarly(Value, Guard, true); };
            return (!(New.Flags & HPF_TABLE) || tableExists(New.Root, Guard)) &&
                   Seen.isEarly(New.Root, Guard, true) && stays(New.Bytes.value_or(0)) &&
                   llvm::all_of(New.Hull,
                                [&](const auto &Ends) { return stays(Ends.first) && stays(Ends.second); });
        };
        if (isEarlyAt(0))
            return 0;
        std::optional<unsigned> Result;
        for (unsigned Guard = Innermost; Guard > 0; Guard = Seen.Tallies[Guard].Parent)
            if (Seen.IsExact[Guard] && isEarlyAt(Guard))
                Result = Guard;
        return Result;
    }

    bool addSpot(const Spot &At, bool IsOpen, const std::optional<Poly> &Bytes) {
        const Address &Place = At.Place;
        if (Place.Object && !Place.Tables && !N.P.Maps.arrayOf(Place.Object))
            return true;
        if (!Place.Base || Place.IsPrivate || Place.Base.TakesAddress ||
            (Place.Tables && (Place.Subscripts.empty() || Early.mayOverwrite(N.U.Context.VoidPtrTy))))
            return false;
        Need New{Place.Base.Value, Flags, {}, Bytes, 0};
        New.Flags |= tableFlags(Place.Tables) | (Place.Tables && !At.IsExact ? HPF_GUARDED : 0);
        for (const Subscript &S : Place.Subscripts) {
            const std::optional<Poly> Low = extreme(N, S.Value, false), High = extreme(N, S.Value, true);
            if (!Low || !High)
                break;
            New.Hull.emplace_back(*Low, *High);
        }
        const QualType Pointee = New.Root->getType()->getPointeeType();
        // A pointer to a member may be taken along the whole array.
        const bool IsBounded = !IsOpen && !New.Hull.empty() && New.Hull.size() == Place.Subscripts.size() &&
                               (Place.Path.empty() || (!Place.IsFlat && !Bytes)) &&
                               (Pointee.isNull() || !Pointee->isIncompleteType());
        std::optional<unsigned> Guard = IsBounded ? guardOf(New, At.Tally) : std::nullopt;
        if (!Guard) {
            if (New.Hull.size() < Place.Tables)
                return false;
            New.Flags |= HPF_UNBOUNDED;
            New.Hull.resize(Place.Tables);
            New.Bytes.reset();
            Guard = guardOf(New, At.Tally);
        }
        New.Guard = Guard.value_or(0);
        if (Guard)
            add(std::move(New));
        return Guard.has_value();
    }

    bool addOrigin(const Origin &From) {
        return !From.IsUnknown &&
               llvm::all_of(From.Spots, [&](const Spot &At) { return addSpot(At, true, std::nullopt); }) &&
               llvm::all_of(From.Variables,
                            [&](const auto &Use) { return addVariable(Use.first, Use.second); });
    }

    bool addVariable(const DeclRefExpr *Name, bool MayBeOld) {
        const VarDecl *Variable = variableOf(Name);
        if (!Early.changesOnlyByName(Variable) && !Early.isStable(Name))
            return false;
        if (MayBeOld && (Early.isOutside(Name) || Variable->hasGlobalStorage())) {
            if (!Seen.isEarly(Name, 0, false))
                return false;
            add({Name, Flags | HPF_UNBOUNDED, {}, std::nullopt, 0});
        }
        auto Values = Seen.Assigned.find(Variable);
        return Values == Seen.Assigned.end() || !Followed.insert(Variable).second ||
               addOrigin(Values->second);
    }

    /// Needs that differ by constants become one; so do the rest of a root's, once there are many.
    void add(Need New) {
        constexpr int ManyForOneRoot = 6;
        auto isAlike = [&](const Need &Old) {
            return Old.Flags == New.Flags && Old.Guard == New.Guard && Old.Bytes == New.Bytes &&
                   Old.Hull.size() == New.Hull.size() && Root{Old.Root} == Root{New.Root};
        };
        auto isNear = [&](const Need &Old) {
            return isAlike(Old) && llvm::all_of(llvm::zip(Old.Hull, New.Hull), [](const auto &Pair) {
                       const auto &[One, Other] = Pair;
                       return (One.first - Other.first).constant() && (One.second - Other.second).constant();
                   });
        };
        if (auto Near = llvm::find_if(Needs, isNear); Near != Needs.end()) {
            for (auto [Old, Ends] : llvm::zip(Near->Hull, New.Hull))
                Old = {(Old.first - Ends.first).constantTerm() > 0 ? Ends.first : Old.first,
                       (Old.second - Ends.second).constantTerm() < 0 ? Ends.second : Old.second};
        } else if (!(New.Flags & (int{HPF_UNBOUNDED} | HPF_TABLE)) &&
                   llvm::count_if(Needs, isAlike) >= ManyForOneRoot) {
            add({New.Root, New.Flags | HPF_UNBOUNDED, {}, std::nullopt, New.Guard});
        } else {
            Needs.push_back(std::move(New));
        }
    }

    const Nest &N;
    const EarlyValues &Early;
    const Sightings &Seen;
    std::vector<Need> Needs;
    int Flags = 0;
    std::set<const VarDecl *> Followed;
};

} // namespace

std::vector<Need> findNeeds(const Nest &N, const Sightings &Seen) { return NeedFinder(N, Seen).run(); }

} // namespace hpf
