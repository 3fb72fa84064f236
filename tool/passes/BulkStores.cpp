// With processes on, every process must learn of the stores to unmapped memory. Noting each one as it is made
// keeps a loop from being vectorized. So where the loops' bounds tell exactly what is stored, the body stays
// as it is, and a small nest behind it notes the places:
//
//     for (i in tile)                          for (i in tile)
//         for (k = 0; k < l; k++)      -->         if (0 < l && 0 < m)
//             for (j = 0; j < m; j++)                  note m elements from c[i][0]
//                 c[i][j] += ...
#include "passes/BulkStores.h"
#include "analysis/Evaluator.h"
#include "passes/Passes.h"
#include "passes/Views.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace hpf {

/// Outermost first.
static std::vector<const Loop *> loopsAround(const Access &A) {
    std::vector<const Loop *> Loops;
    for (const Loop *L = A.In; L; L = L->Parent)
        Loops.insert(Loops.begin(), L);
    return Loops;
}

static bool names(const Poly &Value, const Loop &L) {
    return Value.any([&](const Atom *Part) { return Part->Kind == Atom::Index && Part->Of == &L; });
}

static bool boundsInnerLoop(const Access &A, const Loop &L) {
    return llvm::any_of(loopsAround(A),
                        [&](const Loop *Inner) { return names(Inner->First, L) || names(Inner->Bound, L); });
}

/// Whether every iteration of the loop stores to the same places.
static bool repeats(const Access &A, const Loop &L) {
    return !boundsInnerLoop(A, L) && !A.Place.anyIndex([&](const Poly &Value) { return names(Value, L); });
}

/// The innermost loop whose iterations store to consecutive elements, or null.
static const Loop *loopAlong(const Kernel &Plan, const Access &A) {
    const ArrayRef<Subscript> Values = A.Place.Subscripts;
    for (const Loop *L = A.Place.Path.empty() ? A.In : nullptr; L; L = L->Parent) {
        const int Number = Plan.levelOf(L);
        if ((Number < 0 || Plan.Levels[Number].IsDense) && (L->Step == 1 || L->Step == -1) &&
            !boundsInnerLoop(A, *L) && !names(Values.back().Value - L->Index, *L) &&
            llvm::none_of(Values.drop_back(), [&](const Subscript &S) { return names(S.Value, *L); }))
            return L;
    }
    return nullptr;
}

/// The bytes from the start of the element to what is stored; none unless only members and arrays lead there.
static std::optional<Poly> offsetInElement(const ASTContext &Context, const Address &Place) {
    QualType Type = subscripted(Place.Base.Value->getType(), Place.Subscripts.size());
    Poly Offset;
    for (const Selector &Step : Place.Path) {
        const auto *Field = dyn_cast_or_null<FieldDecl>(Step.Member);
        if (Field && !Field->isBitField() &&
            declaresSameEntity(Field->getParent(), Type->getAsRecordDecl())) {
            Offset = Offset + Context.toCharUnitsFromBits(static_cast<int64_t>(Context.getFieldOffset(Field)))
                                  .getQuantity();
            Type = Field->getType();
        } else if (!Step.Member && Type->isConstantArrayType() && Type->isConstantSizeType()) {
            Type = Context.getAsArrayType(Type)->getElementType();
            Offset = Offset + Step.Index * Context.getTypeSizeInChars(Type).getQuantity();
        } else {
            return std::nullopt;
        }
    }
    return Offset;
}

/// As `i + back`, where `back` is `-1U`. Notes are computed in 64 bits, and would lie elsewhere.
static bool mayWrap(const ASTContext &Context, const Poly &Value) {
    auto isNarrow = [&](const Atom *Part) {
        return Part->Kind == Atom::Invariant && Part->Source->getType()->isUnsignedIntegerType() &&
               Context.getIntWidth(Part->Source->getType()) == 32;
    };
    return (Value.any(isNarrow) && !(Value.loneAtom() && Value.constantTerm() <= 0)) ||
           llvm::any_of(Value.Terms, [](const auto &Term) { return Term.second > INT32_MAX; });
}

bool canNoteInBulk(const Kernel &Plan, const Access &A) {
    const Nest &N = *Plan.N;
    const Address &Place = A.Place;
    auto isPrintable = [&](const Poly &Value) {
        return !mayWrap(N.U.Context, Value) && !Value.any([&](const Atom *Part) {
            return Part->Kind == Atom::Opaque || Part->Kind == Atom::Residue ||
                   (Part->Kind == Atom::Index && !A.In->isWithin(Part->Of)) ||
                   (Part->Source && anyPart(Part->Source, [&](const Stmt *S) {
                        return loadedBy(S) && N.P.Pointers.mayBeMapped(loadedBy(S));
                    }));
        });
    };
    auto isCounted = [&](const Loop *L) {
        if (const int Number = Plan.levelOf(L); Number >= 0)
            return !Plan.Levels[Number].Hull;
        return L->Head.Index && L->Step.constant() && L->Step.constantTerm() * L->direction() > 0 &&
               isPrintable(L->First) && isPrintable(L->Bound) && L->Head.Bound->getType()->isIntegerType() &&
               (!L->Head.Bound->getType()->isUnsignedIntegerType() ||
                (L->direction() > 0 && cannotWrap(L->First, true)));
    };
    const std::vector<const Loop *> Loops = loopsAround(A);
    if (A.Hint.Mapped || A.IsConditional || A.Escapes || N.HasLabels || holdsPointer(A.Source->getType()) ||
        Place.Base.TakesAddress || !isAvailableEarly(N, A, Place.Base) ||
        Place.Subscripts.size() != rankOf(Place.Base, Place.Tables) ||
        !A.In->isWithin(Plan.Levels.back().L) || !llvm::all_of(Loops, isCounted) ||
        !N.U.isWithin(A.Store, A.In->For->getBody()) ||
        Place.anyIndex([&](const Poly &Value) { return !isPrintable(Value); }) ||
        !offsetInElement(N.U.Context, Place))
        return false;
    // A note for each store would be no faster, and in a table it would take more room than the element.
    return loopAlong(Plan, A) || (Place.Tables == A.fixedRows().size() &&
                                  llvm::any_of(Loops, [&](const Loop *L) { return repeats(A, *L); }));
}

static Node noteOf(const Kernel &Plan, const Access &A, const Phrase &Count) {
    const ASTContext &Context = Plan.N->U.Context;
    const Address &Place = A.Place;
    Phrase Rows, Offset = *offsetInElement(Context, Place);
    std::string Zeros;
    for (auto [Number, S] : llvm::enumerate(Place.Subscripts)) {
        Zeros += "[0]";
        if (Number >= Place.Tables)
            Offset =
                phrase("{0} + {1} * (hpf_index)sizeof {2}{3}", {Offset, S.Value, Place.Base.Value, Zeros});
        else if (Number >= A.fixedRows().size())
            Rows = phrase("{0}{1}, ", {Rows, S.Value});
    }
    return action(
        phrase("hpf_note_stores({0}, {1}, {2}, {3} * {4})",
               {Plan.RootOfStore.at(A.Store),
                Rows.empty() ? Phrase("0") : phrase("{0}{1}{2}", {"(const hpf_index[]){", Rows, "0}"}),
                Offset, Count, Context.getTypeSizeInChars(A.Source->getType()).getQuantity()}));
}

static Node notesOf(const Kernel &Plan, const Access &A) {
    const Loop *Along = loopAlong(Plan, A);
    Node Notes = noteOf(Plan, A, Along ? Phrase("hpf_stored") : Phrase(1));
    for (const Loop *L = A.In; L; L = L->Parent) {
        const std::string Index = L->Head.Index->getName().str();
        const int Number = Plan.levelOf(L);
        const bool Rises = L->direction() > 0;
        const Poly Least = Rises ? L->First : L->limit(),
                   Count = (L->limit() - L->First) * L->direction() + 1;
        auto from = [&](const Phrase &First, const Phrase &Trips) {
            return block(
                {let("const hpf_index", "hpf_stored", Trips), let("const hpf_index", Index, First), Notes});
        };
        if (Number < 0 && (L == Along || repeats(A, *L))) {
            Notes = when(phrase("{0} > 0", {Count}), L == Along ? from(Least, Count) : Notes);
        } else if (Number < 0) {
            Notes = loop(
                {"hpf_index", Index, L->First, L->limit(), L->Step.constantTerm(), Rises ? BO_LE : BO_GE},
                block({Notes}));
        } else if (L == Along) {
            Notes = from(phrase(L->Step == 1 ? "HPF_FIRST({0})" : "HPF_END({0}, -1) + 1", {Number}),
                         phrase("HPF_TRIPS({0})", {Number}));
        } else if (!repeats(A, *L)) {
            const std::string Trip = "hpf_noted" + std::to_string(Number);
            Notes = loop({"hpf_index", Trip, 0, phrase("HPF_TRIPS({0})", {Number})},
                         block({let("const hpf_index", Index,
                                    phrase("HPF_FIRST({0}) + {1} * HPF_STEP({0})", {Number, Trip})),
                                Notes}));
        }
    }
    return Notes;
}

void noteBulkStores(const Prover &, Kernel &Plan) {
    std::vector<const Access *> Noted;
    std::vector<Node> Nests;
    for (const Access &A : Plan.N->Accesses)
        if (Plan.BulkStores.count(A.Store) && llvm::none_of(Noted, [&](const Access *Other) {
                return Other->In == A.In && Other->Place.Base == A.Place.Base &&
                       isSamePlace(Other->Place, A.Place);
            })) {
            Noted.push_back(&A);
            Nests.push_back(notesOf(Plan, A));
        }
    for (Node *Tree : {&Plan.Body, &Plan.Fallback})
        if (!Nests.empty() && !Tree->Children.empty())
            Tree->Children.push_back(copy(when("hpf_thread_notes", block(Nests))));
}

} // namespace hpf
