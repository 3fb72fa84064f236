// Sorts mapping directives by what they map, and decides which C form each array has.
#include "program/Mappings.h"

using namespace clang;

namespace hpf {

Mappings::Mappings(const Unit &U, const Directives &All) : U(U) {
    unsigned Errors = U.Report.errorCount();
    for (const Directive &D : All)
        for (const Entity &E : D.Entities)
            add({&D, &E});
    if (U.Report.errorCount() != Errors)
        return;
    for (Mapping &M : List)
        if (M.Decl)
            chooseForm(M);
    if (U.Report.errorCount() == Errors)
        validateMappings(U, *this);
}

const Mapping *Mappings::of(const ValueDecl *Decl) const {
    const Mapping *M = find(Decl);
    return M && M->isMapped() ? M : nullptr;
}

const Mapping *Mappings::arrayOf(const VarDecl *Variable) const {
    const Mapping *M = of(Variable);
    return M && M->Form == Mapping::Array ? M : nullptr;
}

const Mapping *Mappings::named(const Directive &User, StringRef Name, Mapping::FormKind Form) const {
    for (const Mapping &M : llvm::reverse(List)) {
        const Directive *Declares = M.Shape.D;
        if (M.Form == Form && M.Name == Name && Declares->Tokens.Begin < User.Tokens.Begin &&
            (!Declares->Block || U.Log.range(Declares->Block->getSourceRange()).contains(User.Tokens.Begin)))
            return &M;
    }
    return nullptr;
}

void Mappings::add(Clause C) {
    switch (C.D->Kind) {
    case DirectiveKind::Allocator:
    case DirectiveKind::Deallocator:
        return addFunction(C);
    case DirectiveKind::Processors:
        return declare(C, Mapping::Processors);
    case DirectiveKind::Template:
        return declare(C, Mapping::Template);
    default:
        break;
    }
    Mapping *M = subject(C);
    if (!M)
        return;
    switch (C.D->Kind) {
    case DirectiveKind::Shape:
        return set(*M, M->Shape, C, "a shape");
    case DirectiveKind::Shadow:
        return set(*M, M->Shadow, C, "shadow widths");
    case DirectiveKind::Distribute:
    case DirectiveKind::Align:
        return set(*M, M->Layout, C, "a mapping");
    case DirectiveKind::Redistribute:
    case DirectiveKind::Realign:
        return Remaps.push_back(C);
    case DirectiveKind::Inherit:
        M->Inherits = true;
        if (M->Layout || !M->Decl || !M->Decl->getType()->isPointerType())
            U.Report.error(C.E->Id.Loc, "only a pointer without a mapping of its own can inherit one");
        return;
    default:
        return;
    }
}

void Mappings::addFunction(Clause C) {
    bool Allocates = C.D->Kind == DirectiveKind::Allocator;
    const auto *Function = dyn_cast_or_null<FunctionDecl>(C.E->Id.Decl);
    if (!Function)
        U.Report.error(C.E->Id.Loc, quoted(C.E->Id.Text) + " is not a declared function");
    else if (Allocates && !Function->getReturnType()->isPointerType())
        U.Report.error(C.E->Id.Loc, "the allocator " + quoted(C.E->Id.Text) + " must return a pointer");
    else
        (Allocates ? Allocators : Deallocators).insert(Function->getCanonicalDecl());
}

void Mappings::declare(Clause C, Mapping::FormKind Form) {
    if (C.D->Record)
        return U.Report.error(C.D->Loc, quoted(C.D->Keyword) + " cannot stand inside a struct");
    for (const Mapping &Other : List)
        if (Other.Form == Form && Other.Name == C.E->Id.Text && Other.Shape.D->Block == C.D->Block)
            return U.Report.error(C.E->Id.Loc, quoted(Other.Name) + " is already declared");
    Mapping &M = List.emplace_back();
    M.Name = C.E->Id.Text;
    M.Form = Form;
    M.Rank = C.E->Dims.size();
    M.Shape = C;
    M.Last = C.D;
}

/// What the clause is about; null after an error.
Mapping *Mappings::subject(Clause C) {
    const Name &Id = C.E->Id;
    bool IsStatement = C.D->Kind == DirectiveKind::Redistribute || C.D->Kind == DirectiveKind::Realign;
    bool AnyScope = IsStatement || C.D->Kind == DirectiveKind::Dynamic;
    if (IsStatement && !C.D->Block) {
        U.Report.error(C.D->Loc, quoted(C.D->Keyword) + " is a statement, and must stand in a function");
        return nullptr;
    }
    if (const Mapping *Template = named(*C.D, Id.Text, Mapping::Template)) {
        if (C.aligns())
            U.Report.error(Id.Loc,
                           "the template " + quoted(Id.Text) + " can be distributed, but not aligned");
        else if (!AnyScope && Template->Shape.D->Block != C.D->Block)
            U.Report.error(Id.Loc,
                           "the template " + quoted(Id.Text) + " must be distributed in its own scope");
        return const_cast<Mapping *>(Template);
    }
    if (!isa_and_nonnull<VarDecl, FieldDecl>(Id.Decl)) {
        reportName(U, Id, "an array or a pointer");
        return nullptr;
    }
    const auto *Decl = cast<ValueDecl>(Id.Decl);
    if (!Decl->getType()->isArrayType() && !Decl->getType()->isPointerType()) {
        U.Report.error(Id.Loc, quoted(Id.Text) + " is a scalar; only an array or a pointer can be mapped");
        return nullptr;
    }
    if (!AnyScope && !checkScope(C, Decl))
        return nullptr;
    Mapping *&M = ByDecl[Decl->getCanonicalDecl()];
    if (!M) {
        M = &List.emplace_back();
        M->Name = Id.Text;
        M->Decl = cast<ValueDecl>(Decl->getCanonicalDecl());
    }
    return M;
}

bool Mappings::checkScope(Clause C, const ValueDecl *Decl) const {
    bool Same = C.D->atFileScope();
    if (const auto *Member = dyn_cast<FieldDecl>(Decl))
        Same = C.D->Record == Member->getParent();
    else if (isa<ParmVarDecl>(Decl))
        Same = C.D->Function && C.D->Block == C.D->Function->getBody();
    else if (const DeclStmt *Declaration = U.declarationOf(cast<VarDecl>(Decl)))
        Same = C.D->Block == U.parentOf(Declaration);
    if (!Same) {
        U.Report.error(C.E->Id.Loc,
                       "this directive must stand in the scope that declares " + quoted(C.E->Id.Text));
        U.Report.note(Decl->getLocation(), "it is declared here");
    }
    return Same;
}

void Mappings::set(Mapping &M, Clause &Slot, Clause C, StringRef What) {
    if (Slot || (M.Inherits && &Slot == &M.Layout)) {
        // A header without a guard repeats its directives.
        if (Slot && M.Decl && C.D->atFileScope() && Slot.D != C.D && Slot.D->Spelling == C.D->Spelling)
            return;
        U.Report.error(C.E->Id.Loc, quoted(M.Name) + " already has " + What);
        if (Slot)
            U.Report.note(Slot.E->Id.Loc, "the earlier directive is here");
        return;
    }
    Slot = C;
    M.Last = C.D;
}

void Mappings::chooseForm(Mapping &M) const {
    QualType Type = cast<ValueDecl>(M.Decl->getMostRecentDecl())->getType();
    M.Tables = tableDepth(Type);
    const QualType Row = subscripted(Type, M.Tables + 1), Element = U.Context.getBaseElementType(Row);
    M.Form = M.Tables ? Mapping::Rows : Type->isArrayType() ? Mapping::Array : Mapping::Pointer;
    M.Rank = subscriptCount(Type, M.Tables);
    Clause Sized = M.Shape ? M.Shape : M.Layout;
    if (!Sized)
        return;
    auto refuse = [&](const Twine &Why) {
        U.Report.error(Sized.E->Id.Loc, "cannot map " + quoted(M.Name) + ": " + Why);
    };
    size_t Given = Sized.E->Dims.size();
    if (M.Form == Mapping::Pointer && M.Rank == 1 && M.Shape) {
        M.Form = Mapping::Flat;
        M.Rank = Given;
    } else if (M.Form == Mapping::Pointer && M.Rank == Given + 1) {
        M.Form = Mapping::WholePointer;
        M.Rank = Given;
    }
    const auto *Member = M.Form == Mapping::Array ? dyn_cast<FieldDecl>(M.Decl) : nullptr;
    auto namesScalar = [](Clause C) {
        return C && llvm::any_of(C.D->StandIns, [](const auto &StandIn) { return StandIn.second.Decl; });
    };
    if (Member &&
        (Type->isIncompleteType() || !Type->isConstantSizeType() || Member->getParent()->isUnion() ||
         U.Context.getTypeSize(Type) < 2 * U.Context.getTypeSize(U.Context.VoidPtrTy)))
        refuse("an array in a struct needs a fixed size of at least 16 bytes; make it a pointer");
    else if (Member && (namesScalar(M.Layout) || namesScalar(M.Shape) || namesScalar(M.Shadow)))
        refuse("it is created before the members that its directives name are set; make it a pointer");
    else if (Element->isObjectPointerType())
        refuse("its pointers lie in an array of several dimensions; give each table one, as in 'double **" +
               M.Name + "[N]'");
    else if (M.Tables && Row->isVariablyModifiedType())
        refuse("its rows have a variable-length type; use one more level of pointers, or no table");
    else if (holdsPointer(Element))
        refuse("its elements hold pointers, which mean nothing to another process");
    else if (Element->isIncompleteType() || Element->isFunctionType())
        refuse("its elements have no size");

    else if (M.variable() && M.variable()->getTLSKind() != VarDecl::TLS_None)
        refuse("it is thread-local");
    else if (M.Form == Mapping::Pointer && M.Rank == 1 && Given > 1 && M.isParameter())
        M.Rank = Given;
    else if (M.Form == Mapping::Pointer && M.Rank == 1 && Given > 1)
        refuse("it points to one dimension; give it " + Twine(Given) + " with a 'shape' directive");
}

} // namespace hpf
