// Whether a nest can wait: its body must make sense in a function of its own, given views and a few values.
#include "directive/Placement.h"
#include "passes/Chains.h"
#include "passes/Planner.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {
namespace {

/// `p->grid.dt`: the variable that a chain of members starts from, or null.
const Expr *startOfMembers(const Expr *E) {
    const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParenImpCasts());
    if (!Member)
        return nullptr;
    return variableOf(Member->getBase()) ? Member->getBase() : startOfMembers(Member->getBase());
}

bool isLocal(const Decl *D) { return D->getParentFunctionOrMethod() || D->isLocalExternDecl(); }

class DeferralPlanner {
public:
    DeferralPlanner(const Construct &C, const TouchAnalysis &Touches)
        : C(C), N(*C.N), U(N.U), Touches(Touches), Plan(Result.Plan) {}

    std::optional<DeferredNest> run() {
        // The last form of a forall is right whether or not two pointers name one array.
        const Version *V = &C.Versions.back();
        if (V->Steps.size() > 1 || !V->Steps[0].hasCountedBody())
            V = &C.Versions.front();
        if ((C.isProvisional() && C.Versions.size() > 1) || V->Steps[0].Sweep || V->Steps[0].Triangle ||
            !N.Carried.empty() || V->Steps.size() > 1 || !V->Steps[0].hasCountedBody() || !isPlainEnough())
            return std::nullopt;
        Result.Like = V;
        StepRequest Request = requestLike(V->Steps[0]);
        Plan = planStep(Prover(N), Request);
        Plan.Refutations = V->Steps[0].Refutations;
        if (!isCounted() || !llvm::all_of(Plan.Views, [&](const View &Each) { return addView(Each); }))
            return std::nullopt;
        for (const Access &A : N.Accesses)
            if (!A.Place.IsPrivate && !Request.Captured.count(&A) && !Viewed.count(A.Place.Element))
                return std::nullopt;
        Result.IsShared =
            U.Opts.Model.Processes && C.Versions.size() == 1 && !N.SetsErrno && isAsGoodAs(V->Steps[0]);
        return detach(N.Mark.Loop) ? std::optional(std::move(Result)) : std::nullopt;
    }

private:
    /// Whether the runtime will count its tiles wherever it would those of the ordinary kernel. The views
    /// that only this one has are of plain memory.
    bool isAsGoodAs(const Kernel &Ordinary) const {
        return Ordinary.Irregular.empty() && !Ordinary.Inspected &&
               llvm::all_of(Plan.Views, [](const View &V) {
                   return V.References[0].Of->Hint.Mapped ||
                          (!(V.Flags & (HPF_WRITES | HPF_TABLE)) &&
                           llvm::none_of(V.Subscripts,
                                         [](const SubscriptPlan &S) { return S.Flags & HPF_ANY; }));
               });
    }

    bool isPlainEnough() {
        const ForStmt *For = N.Mark.Loop;
        Touch Header =
            std::max({Touches.of(For->getInit()), Touches.of(For->getCond()), Touches.of(For->getInc())});
        Result.LoadsScalars = Header == Touch::Scalars;
        Result.ReachesScalars = llvm::any_of(N.Calls, [&](const CallUse &Use) {
            return llvm::any_of(Use.Does.Statics,
                                [&](const VarDecl *V) { return !V->getType().isConstant(U.Context); });
        });
        // The code between nests exchanges pointers freely.
        auto isPointer = [](const ValueDecl *D) { return D->getType()->isPointerType(); };
        auto computes = [&](const CallUse &Use) {
            return Use.Does.onlyComputes() && llvm::none_of(Use.Does.Members, isPointer) &&
                   llvm::none_of(Use.Does.Statics, [&](const VarDecl *V) {
                       return isPointer(V) && !V->getType().isConstant(U.Context);
                   });
        };
        return Header != Touch::Elements && N.Reductions.empty() && N.Initialized.empty() && !N.HasLabels &&
               llvm::all_of(N.Calls, computes) && !namesLocalType() && !isDescribedByElements();
    }

    /// The description is made, and values are captured, before earlier nests have run.
    bool isDescribedByElements() const {
        auto loads = [&](const Poly &Value) {
            return Value.any([&](const Atom *A) { return Touches.of(A->Source) == Touch::Elements; });
        };
        auto isUnsettled = [&](const Access &A) {
            return (!A.Store && !A.Escapes && isCapturedMember(A.Source) &&
                    Touches.ofLvalue(A.Source, false) == Touch::Elements) ||
                   Touches.of(A.Place.Base.Value) == Touch::Elements || A.Place.anySubscript(loads);
        };
        return llvm::any_of(N.Accesses, isUnsettled) || llvm::any_of(N.Loops, [&](const Loop &L) {
                   return loads(L.First) || loads(L.Bound) || loads(L.Step);
               });
    }

    /// A local constant counts where it is part of a type, since only expressions get its value instead.
    bool namesLocalType() const {
        std::set<const IdentifierInfo *> Names;
        for (const Decl *D : N.Mark.Function->decls()) {
            if (isa<TypeDecl>(D))
                Names.insert(cast<TypeDecl>(D)->getIdentifier());
            if (const auto *Enumeration = dyn_cast<EnumDecl>(D))
                for (const EnumConstantDecl *Constant : Enumeration->enumerators())
                    Names.insert(Constant->getIdentifier());
        }
        std::set<unsigned> Values;
        forEachPart(N.Mark.Loop, [&](const Stmt *S) {
            if (isa<DeclRefExpr>(S))
                Values.insert(U.Log.position(S->getBeginLoc()));
        });
        TokenRange Range = U.Log.range(N.Mark.Loop->getSourceRange());
        for (unsigned K = Range.Begin; K < Range.End; ++K)
            if (const Token &Tok = U.Log[K].Tok;
                Tok.isOneOf(tok::kw_typeof, tok::kw_typeof_unqual) ||
                (Tok.is(tok::identifier) && Names.count(Tok.getIdentifierInfo()) && !Values.count(K)))
                return true;
        return Range.End == 0;
    }

    bool isOuter(const VarDecl *Variable) const { return !U.isDeclaredWithin(Variable, N.Mark.Loop); }

    bool isCapturedMember(const Expr *Lvalue) const {
        const VarDecl *Start = variableOf(startOfMembers(Lvalue));
        return Start && Lvalue->getType()->isArithmeticType() && isOuter(Start) &&
               !llvm::is_contained(N.Privates, Start);
    }

    StepRequest requestLike(const Kernel &Ordinary) const {
        StepRequest Request;
        Request.Omitted = Ordinary.Omitted;
        Request.Defers = Ordinary.Flags & HPF_DEFERS;
        Request.Detached = true;
        for (const Access &A : N.Accesses) {
            if (A.Store || A.Escapes)
                continue;
            if (A.Source->getType()->isPointerType() || isa<DeclRefExpr>(A.Source) ||
                isCapturedMember(A.Source))
                Request.Captured.insert(&A);
            else if (Request.Defers)
                Request.Old.insert(&A);
        }
        return Request;
    }

    bool isCounted() const {
        return (Plan.Flags & ~HPF_DEFERS) == HPF_USES_VIEWS && Plan.LastValues.empty() &&
               !Plan.Homes.empty() && Plan.LocalCalls.empty() &&
               llvm::all_of(Plan.Levels,
                            [](const Level &L) { return L.IsDense && !L.Hull && !L.IsIndexLive; });
    }

    /// The type as it is spelt outside the function; empty if it cannot be.
    std::string spelling(QualType Type) const {
        if (Type.isVolatileQualified())
            return "";
        Type = Type.getCanonicalType().getUnqualifiedType();
        if (const auto *Enumeration = Type->getAs<EnumType>())
            return spelling(Enumeration->getDecl()->getIntegerType());
        const RecordDecl *Record = Type->getAsRecordDecl();
        bool HasName = Record && !isLocal(Record) && Record->hasNameForLinkage() && !holdsPointer(Type);
        if (Type->isArithmeticType())
            return builtinName(Type);
        return HasName ? Type.getAsString(U.Context.getPrintingPolicy()) : "";
    }

    /// An iteration of a stencil names a few rows near its own, whatever it does within them.
    bool isLikeStencil(const View &V) const {
        constexpr int64_t Widest = 32;
        int Last = -1;
        for (const SubscriptPlan &S : V.Subscripts) {
            bool IsNarrow =
                !(S.Flags & HPF_ANY) && (S.High - S.Low).constant().value_or(Widest + 1) <= Widest;
            if ((S.Level >= 0 && S.Level < Last) || (!IsNarrow && Last < 0 && V.Subscripts.size() > 1))
                return false;
            if (!IsNarrow && S.Level < 0 && V.Subscripts.size() == 1 && V.Flags & HPF_WRITES)
                return false;
            Last = std::max(Last, S.Level);
        }
        auto follows = [](const View &Each) {
            return llvm::any_of(Each.Subscripts, [](const SubscriptPlan &S) { return S.Level == 0; });
        };
        return follows(V) || llvm::none_of(Plan.Views, [&](const View &Other) {
                   return Other.Base == V.Base && Other.Flags & HPF_WRITES && follows(Other);
               });
    }

    bool addView(const View &V) {
        if (!V.isAccessed())
            return true;
        QualType Element = V.Base.Value->getType();
        for (unsigned K = 0; K < V.ElementStars; ++K)
            Element = Element->isArrayType() ? U.Context.getAsArrayType(Element)->getElementType()
                                             : Element->getPointeeType();
        std::string Type = spelling(Element);
        Result.RootTypes[V.Base.Value] = "(" + Type + " " + std::string(V.ElementStars, '*') + ")0";
        Result.ReachesScalars |= Element->isRecordType();
        if (V.Flags & HPF_WRITES)
            Stored.insert(Element->getAsRecordDecl());
        for (const Reference &Ref : V.References) {
            // A fixed integer may be part of the description, which is made before earlier nests have run.
            if (Ref.Of->Escapes ||
                (Ref.Of->Source->getType()->isIntegerType() &&
                 llvm::all_of(Ref.Subscripts, [](const Subscript &S) { return S.Value.isInvariant(); })))
                return false;
            Viewed[Ref.Of->Place.Element] = {&V, &Ref};
        }
        return !Type.empty() && isLikeStencil(V);
    }

    bool detachElement(const View &V, const Reference &Ref) {
        for (auto [S, Value] : llvm::zip(V.Subscripts, Ref.Subscripts)) {
            auto stays = [&](const Atom *A) {
                return A->Source && (A->Source == N.outermost().Head.First || !detach(A->Source));
            };
            if (!(S.Flags & HPF_BY_TRIP) && (Value.Source ? !detach(Value.Source) : Value.Value.any(stays)))
                return false;
        }
        return true;
    }

    bool capture(const Expr *Lvalue, std::string Name, const Expr *MayBeNull) {
        auto Same = llvm::find_if(Result.Captures, [&](const DeferredNest::Capture &Each) {
            return sameExpression(Each.Lvalue, Lvalue);
        });
        if (Same == Result.Captures.end())
            Same = Result.Captures.insert(Same,
                                          {Lvalue, std::move(Name), spelling(Lvalue->getType()), MayBeNull});
        if (isa<MemberExpr>(Lvalue))
            Result.Replaced[Lvalue] = Same->Name;
        return !Same->Type.empty();
    }

    /// Such a loop may have no trips, although the nest has.
    bool isInWrittenLoop(const Expr *E) const {
        return llvm::any_of(N.Loops, [&](const Loop &L) {
            return Plan.levelOf(&L) < 0 && U.isWithin(E, L.Statement) && !(L.Entered && L.Entered->IsCertain);
        });
    }

    bool captureMember(const Expr *Lvalue) {
        const Expr *Pointer = pointerOf(Lvalue);
        bool IsSure = !Pointer || (N.isSurelyLoaded(Lvalue) && !isInWrittenLoop(Lvalue));
        for (const Expr *E = Lvalue; isa<MemberExpr>(E);
             E = cast<MemberExpr>(E)->getBase()->IgnoreParenImpCasts())
            if (Stored.count(cast<RecordDecl>(cast<MemberExpr>(E)->getMemberDecl()->getDeclContext())))
                return false;
        if (Lvalue->refersToBitField() || (!IsSure && !variableOf(Pointer)) ||
            !capture(Lvalue, "hpf_member" + std::to_string(Result.Captures.size()),
                     IsSure ? nullptr : Pointer))
            return false;
        // Its load is replaced too, so that it needs no accessor.
        for (const Stmt *S = U.parentOf(Lvalue); S && isa<ParenExpr, ImplicitCastExpr>(S); S = U.parentOf(S))
            if (loadedBy(S) == Lvalue)
                Result.Replaced[cast<Expr>(S)] = Result.Replaced[Lvalue];
        return true;
    }

    bool detachName(const DeclRefExpr *Name) {
        const ValueDecl *Named = Name->getDecl();
        if (const auto *Constant = dyn_cast<EnumConstantDecl>(Named); Constant && isLocal(Constant))
            Result.Replaced[Name] =
                "((" + spelling(Name->getType()) + ")" + llvm::toString(Constant->getInitVal(), 10) + ")";
        const VarDecl *Variable = variableOf(Name);
        if (!Variable)
            return isa<EnumConstantDecl>(Named) || !isLocal(Named);
        if (!isOuter(Variable))
            return Variable->hasLocalStorage() && !Dropped.count(Variable);
        if (!Variable->getType()->isArithmeticType())
            return false;
        if (!isLocal(Named) && Variable->getType().isConstQualified() &&
            !Variable->getType().isVolatileQualified())
            return true;
        std::string Text = Variable->getName().str();
        if (llvm::any_of(Plan.Levels, [&](const Level &L) { return L.L->Head.Index == Variable; }))
            return true;
        const auto [Known, IsNew] = IsSteady.try_emplace(Variable);
        if (IsNew)
            Known->second = !llvm::is_contained(N.Privates, Variable) && !changes(N.Mark.Loop, Variable);
        if (Known->second)
            return capture(Name, Text, nullptr);
        return !(Result.Scratch[Text] = spelling(Variable->getType())).empty();
    }

    /// A pointer to a row serves only to find views, so the body needs no value for it.
    bool detachDeclaration(const DeclStmt *Declaration) {
        return llvm::all_of(Declaration->decls(), [&](const Decl *D) {
            const auto *Variable = dyn_cast<VarDecl>(D);
            if (!Variable || !Variable->hasLocalStorage() || Variable->getType()->isVariablyModifiedType())
                return false;
            const Expr *Value = Variable->getInit();
            if (!Value || !Variable->getType()->isPointerType())
                return !Value || detach(Value);
            Dropped.insert(Variable);
            Result.Replaced[Value] = "0";
            return !Value->HasSideEffects(U.Context);
        });
    }

    /// Finds what the body needs from the function around it, and returns whether it can take that along.
    bool detach(const Stmt *S) {
        if (isFiller(S))
            return true;
        if (const Loop *L = isa<ForStmt>(S) ? N.loopAt(S) : nullptr; Plan.levelOf(L) >= 0)
            return detach(L->For->getBody());
        if (const auto *Declaration = dyn_cast<DeclStmt>(S))
            return detachDeclaration(Declaration);
        if (auto Element = Viewed.find(S); Element != Viewed.end())
            return detachElement(*Element->second.first, *Element->second.second);
        if (const auto *Name = dyn_cast<DeclRefExpr>(S))
            return detachName(Name);
        if (const auto *Member = dyn_cast<MemberExpr>(S); Member && isCapturedMember(Member))
            return captureMember(Member);
        const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S);
        return !(Size && !Size->isArgumentType()) &&
               !isa<GenericSelectionExpr, ChooseExpr, PredefinedExpr, VAArgExpr, AsmStmt, AtomicExpr>(S) &&
               llvm::all_of(evaluatedChildren(S), [&](const Stmt *Part) { return detach(Part); });
    }

    const Construct &C;
    const Nest &N;
    const Unit &U;
    const TouchAnalysis &Touches;
    DeferredNest Result;
    Kernel &Plan;
    std::map<const Stmt *, std::pair<const View *, const Reference *>> Viewed;
    std::set<const VarDecl *> Dropped;
    std::map<const VarDecl *, bool> IsSteady;
    std::set<const RecordDecl *> Stored;
};

} // namespace

std::optional<DeferredNest> planDeferral(const Construct &C, const TouchAnalysis &Touches) {
    std::optional<DeferredNest> Result = C.isInDoubt() ? std::nullopt : DeferralPlanner(C, Touches).run();
    if (Result)
        Result->LoadsScalars |= anyPart(C.N->Mark.Loop, [](const Stmt *S) {
            return loadedBy(S) && startOfMembers(loadedBy(S)) && pointerOf(loadedBy(S));
        });
    return Result;
}

} // namespace hpf
