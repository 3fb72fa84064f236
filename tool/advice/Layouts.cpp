// Suggests `shape` and `distribute` directives. A mapping never changes results, so these need no proof.
#include "advice/Advice.h"
#include "dependence/Dependences.h"
#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace hpf {
namespace {

/// How parallel loops index an array.
struct Usage {
    std::vector<Poly> Extents;       ///< Of a flat array, but for the first.
    const Access *Flat = nullptr;    ///< A reference that shows them.
    std::optional<unsigned> Divided; ///< The dimension that follows the parallel index.
    unsigned Depth = 0;              ///< Of the reference that says so; the deepest nest has the most work.
    bool IsStored = false;
};

/// What is suggested for the variables of one declaration.
struct Proposal {
    std::vector<const VarDecl *> Arrays;
    std::vector<std::string> Shapes, Formats;
};

class Adviser {
public:
    Adviser(const Program &P, const Origins &Pointers) : P(P), U(P.U), Pointers(Pointers) {}

    void note(const Nest &N) {
        for (const Access &A : N.Accesses) {
            if (!A.Place.Base || A.Place.IsPrivate || A.Place.Tables || A.Place.Base.TakesAddress ||
                A.Hint.Rank > 1)
                continue;
            const Delinearized Flat = dependencesOf(N).delinearizeSurely(A);
            std::vector<const VarDecl *> Sources = sourcesOf(A.Place.Base.Value);
            if (Sources.empty() && !Flat.Extents.empty())
                warnOfShape(A.Place.Base.Value, A, Flat.Extents.size() + 1);
            for (const VarDecl *Source : Sources) {
                Usage &Use = Usages[Source];
                if (Flat.Extents.size() > Use.Extents.size())
                    Use = {Flat.Extents, &A, std::nullopt, 0, Use.IsStored};
                Use.IsStored |= A.Store != nullptr;
                for (auto [Number, S] : llvm::enumerate(Flat.Split.Place.Subscripts)) {
                    if ((Use.Divided && A.In->Depth <= Use.Depth) ||
                        Flat.Extents.size() != Use.Extents.size() ||
                        !(S.Value - N.outermost().Index).constant())
                        continue;
                    Use.Divided = Number;
                    Use.Depth = A.In->Depth;
                }
            }
        }
    }

    void report() {
        llvm::MapVector<std::pair<SourceLocation, unsigned>, Proposal> ByPlace;
        auto InOrder = Usages.takeVector();
        llvm::sort(InOrder, [&](const auto &A, const auto &B) {
            return U.Log.position(A.first->getLocation()) < U.Log.position(B.first->getLocation());
        });
        for (const auto &[Array, Use] : InOrder) {
            bool WantsShape = Use.Flat && Array->getType()->isPointerType() && !hasShape(Array);
            std::vector<const Expr *> Extents =
                WantsShape ? extentsOf(Array, Use) : std::vector<const Expr *>();
            SourceLocation Place = placeFor(Array, Extents);
            if (WantsShape && (Extents.empty() || Place.isInvalid() || P.Maps.of(Array)))
                warnOfShape(Use.Flat->Place.Base.Value, *Use.Flat, Use.Extents.size() + 1);
            else if (std::string Formats = formatsOf(Array, Use);
                     Place.isValid() && (WantsShape || !Formats.empty()))
                add(ByPlace[{Place, WantsShape}], Array, Extents, Formats);
        }
        for (const auto &[Key, Each] : ByPlace)
            propose(Key.first, Each);
    }

private:
    bool hasShape(const ValueDecl *Array) const { return P.Maps.find(Array) && P.Maps.find(Array)->Shape; }

    /// The one call of malloc, calloc or aligned_alloc that is assigned to the variable, or null.
    const CallExpr *allocationOf(const VarDecl *Variable) const {
        std::vector<const CallExpr *> Found;
        for (const Binding &Each : U.bindingsOf(Variable))
            if (const Expr *Value = Each.Value ? Each.Value->IgnoreParenCasts() : nullptr;
                llvm::is_contained({"malloc", "calloc", "aligned_alloc"}, calleeName(Value)))
                Found.push_back(cast<CallExpr>(Value));
        return Found.size() == 1 && !isa<ParmVarDecl>(Variable) ? Found.front() : nullptr;
    }

    /// The declared arrays, and the pointers that take an allocation, that the pointer may be a copy of.
    std::vector<const VarDecl *> sourcesOf(const Expr *Pointer) const {
        llvm::SetVector<const VarDecl *> Reached;
        Reached.insert(variableOf(Pointer));
        for (size_t K = 0; K < Reached.size(); ++K)
            for (const Binding &Each : Reached[K] ? U.bindingsOf(Reached[K]) : ArrayRef<Binding>())
                Reached.insert(variableOf(Each.Value));
        Reached.remove_if(
            [&](const VarDecl *V) { return !V || !(V->getType()->isArrayType() || allocationOf(V)); });
        return {Reached.begin(), Reached.end()};
    }

    /// Where there is no fix-it; once for each pointer.
    void warnOfShape(const Expr *Pointer, const Access &A, size_t Rank) {
        const ValueDecl *Decl = variableOrMemberOf(Pointer);
        if (Decl && Decl->getType()->isPointerType() && Warned.insert(Decl).second && !hasShape(Decl) &&
            !(P.Maps.of(Decl) && P.Maps.of(Decl)->Inherits))
            U.Report.warning("hpf-suggest-shape", A.Source->getSourceRange(),
                             U.quote(Pointer) + " is indexed in " + Twine(Rank) +
                                 " dimensions, but has no 'shape'");
    }

    /// Of a product, through casts and through variables that keep their first value.
    void addFactors(const Expr *E, std::vector<const Expr *> &Factors, bool Follows) const {
        E = E->IgnoreParenCasts();
        const VarDecl *Variable = variableOf(E);
        if (const BinaryOperator *Product = asBinary(E, BO_Mul)) {
            addFactors(Product->getLHS(), Factors, Follows);
            addFactors(Product->getRHS(), Factors, Follows);
        } else if (Follows && Variable && U.declarationOf(Variable) && Variable->getInit() &&
                   isa<BinaryOperator>(Variable->getInit()->IgnoreParenCasts()) &&
                   isSteady(Variable->getInit(), Variable)) {
            addFactors(Variable->getInit(), Factors, false);
        } else {
            Factors.push_back(E);
        }
    }

    bool isSteady(const Expr *Value, const VarDecl *Holder) const {
        const Stmt *Scope = U.parentOf(U.declarationOf(Holder));
        return !changes(Scope, Holder) &&
               !anyVariable(Value, [&](const VarDecl *V) { return changes(Scope, V); });
    }

    /// The factors of the allocation's size, with those last that look like the strides; none if they are not
    /// as many as the dimensions.
    std::vector<const Expr *> extentsOf(const VarDecl *Array, const Usage &Use) const {
        const CallExpr *Call = allocationOf(Array);
        std::vector<const Expr *> Factors;
        const auto Bytes = U.Context.getTypeSizeInCharsIfKnown(Array->getType()->getPointeeType());
        auto isElement = [&](const Expr *E) {
            return Bytes && isa<UnaryExprOrTypeTraitExpr>(E) &&
                   constantOf(E, U.Context) == Bytes->getQuantity();
        };
        for (bool Follows : {false, true}) {
            if (Factors.size() == Use.Extents.size() + 2)
                break;
            Factors.clear();
            for (const Expr *Size : llvm::drop_begin(Call->arguments(), calleeName(Call) == "aligned_alloc"))
                addFactors(Size, Factors, Follows);
        }
        if (llvm::count_if(Factors, isElement) != 1)
            return {};
        llvm::erase_if(Factors, isElement);
        if (Factors.size() != Use.Extents.size() + 1 || llvm::any_of(Factors, [&](const Expr *E) {
                return E->HasSideEffects(U.Context) || !E->getType()->isIntegerType();
            }))
            return {};
        auto Unplaced = Factors.end();
        for (const Poly &Extent : llvm::reverse(Use.Extents)) {
            auto Like = std::find_if(std::make_reverse_iterator(Unplaced), Factors.rend(),
                                     [&](const Expr *E) { return looksLike(E, Extent); });
            if (Like != Factors.rend())
                std::rotate(Like.base() - 1, Like.base(), Unplaced);
            --Unplaced;
        }
        return Factors;
    }

    /// By names, since the stride may be a parameter of another function.
    bool looksLike(const Expr *Factor, const Poly &Extent) const {
        if (Extent.constant())
            return constantOf(Factor, U.Context) == Extent.constant();
        return Extent.any([&](const Atom *A) {
            return A->Source && anyPart(Factor, [&](const Stmt *S) {
                       return isa<DeclRefExpr, MemberExpr>(S) &&
                              describe(cast<Expr>(S), U.Context) == describe(A->Source, U.Context);
                   });
        });
    }

    /// A token of the declaration, or of the allocation if the extents name what is declared later.
    SourceLocation placeFor(const VarDecl *Array, ArrayRef<const Expr *> Extents) const {
        const DeclStmt *Declaration = U.declarationOf(Array);
        const Stmt *Scope = U.parentOf(Declaration);
        if (Declaration ? !isa<CompoundStmt>(Scope) : !Array->isFileVarDecl() || Array->hasExternalStorage())
            return {};
        auto suits = [&](SourceLocation Place) {
            return llvm::none_of(Extents, [&](const Expr *E) {
                return anyPart(E, [&](const Stmt *S) {
                    const ValueDecl *Named = isa<DeclRefExpr>(S) ? cast<DeclRefExpr>(S)->getDecl() : nullptr;
                    const Stmt *Own =
                        isa_and_nonnull<VarDecl>(Named) ? U.declarationOf(cast<VarDecl>(Named)) : nullptr;
                    return Named && (U.Log.position(Named->getLocation()) > U.Log.position(Place) ||
                                     (Own && !U.isWithin(Scope, U.parentOf(Own))) ||
                                     (!Scope && isa<ParmVarDecl>(Named)));
                });
            });
        };
        SourceLocation End = Declaration ? Declaration->getEndLoc() : endOfDeclaration(Array);
        if (suits(End))
            return End;
        const Stmt *Statement = allocationOf(Array);
        while (isa_and_nonnull<Expr>(U.parentOf(Statement)))
            Statement = U.parentOf(Statement);
        return Scope && U.parentOf(Statement) == Scope && suits(Statement->getEndLoc())
                   ? Statement->getEndLoc()
                   : SourceLocation();
    }

    SourceLocation endOfDeclaration(const VarDecl *Global) const {
        SourceLocation End = Global->getEndLoc();
        for (const VarDecl *Other : U.Globals)
            End = Other->getBeginLoc() == Global->getBeginLoc() ? Other->getEndLoc() : End;
        return End;
    }

    /// Empty if the array is better left alone.
    std::string formatsOf(const VarDecl *Array, const Usage &Use) const {
        constexpr int64_t FewestElements = 256;
        QualType Type = Array->getType(), Inner = Type->isArrayType() ? Type : Type->getPointeeType();
        const ConstantArrayType *Sized = U.Context.getAsConstantArrayType(Type);
        unsigned Rank =
            Use.Flat ? Use.Extents.size() + 1 : arrayRank(Inner) + (Type->isPointerType() ? 1 : 0);
        if (const Mapping *Known = P.Maps.find(Array); Known && (Known->isMapped() || Known->Rank != Rank))
            return "";
        if (!U.Report.wants("hpf-suggest-distribute") || !Use.IsStored || !Use.Divided ||
            *Use.Divided >= Rank || Rank > MaxRank || holdsPointer(Inner) || Inner->isIncompleteType() ||
            Array->getTLSKind() != VarDecl::TLS_None || !Pointers.isOwn(Array) ||
            (Use.Flat && Type->isArrayType()) ||
            (Sized && !Type->isVariablyModifiedType() &&
             U.Context.getConstantArrayElementCount(Sized) < FewestElements))
            return "";
        std::string Text;
        for (unsigned Dim = 0; Dim < Rank; ++Dim)
            Text += Dim == *Use.Divided ? "[block]" : "[*]";
        return Text;
    }

    /// As the program spells it, with its macros.
    std::string spell(const Expr *E) const {
        const SourceManager &SM = U.Context.getSourceManager();
        StringRef Text = Lexer::getSourceText(CharSourceRange::getTokenRange(E->getSourceRange()), SM,
                                              U.Context.getLangOpts());
        return Text.empty() || Text.contains('\n') ? describe(E, U.Context) : Text.str();
    }

    void add(Proposal &To, const VarDecl *Array, ArrayRef<const Expr *> Extents,
             const std::string &Formats) const {
        std::string Name = Array->getName().str();
        To.Arrays.push_back(Array);
        if (!Extents.empty())
            To.Shapes.push_back(Name);
        for (const Expr *Extent : Extents)
            To.Shapes.back() += "[" + spell(Extent) + "]";
        if (!Formats.empty())
            To.Formats.push_back(Name + Formats);
    }

    void propose(SourceLocation Place, const Proposal &What) const {
        std::vector<std::string> Lines, Names;
        for (const VarDecl *Array : What.Arrays)
            Names.push_back(quoted(Array->getName()));
        if (!What.Shapes.empty())
            Lines.push_back("shape " + llvm::join(What.Shapes, ", "));
        if (!What.Formats.empty())
            Lines.push_back("distribute " + llvm::join(What.Formats, ", "));
        bool Several = Names.size() > 1;
        std::string Text =
            What.Shapes.empty()
                ? "parallel loops store to " + llvm::join(Names, " and ") + ", which could be distributed"
                : llvm::join(Names, " and ") + (Several ? " are" : " is") +
                      " indexed in several dimensions, but " + (Several ? "have" : "has") + " no 'shape'";
        U.Report.warning(What.Shapes.empty() ? "hpf-suggest-distribute" : "hpf-suggest-shape",
                         What.Arrays.front()->getLocation(), Text, directivesAfter(U, Place, Lines));
    }

    const Program &P;
    const Unit &U;
    const Origins &Pointers;
    llvm::MapVector<const VarDecl *, Usage> Usages;
    std::set<const ValueDecl *> Warned;
};

} // namespace

void suggestMappings(const Program &P, ArrayRef<const Nest *> Nests, const Origins &Pointers) {
    Adviser Advise(P, Pointers);
    for (const Nest *N : Nests)
        Advise.note(*N);
    Advise.report();
}

} // namespace hpf
