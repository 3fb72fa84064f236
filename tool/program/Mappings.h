// The mapping directives of a file, checked and sorted by what they map.
#ifndef HPF_PROGRAM_MAPPINGS_H
#define HPF_PROGRAM_MAPPINGS_H

#include "directive/Directive.h"
#include "source/Unit.h"

namespace hpf {

/// One entity of one directive.
struct Clause {
    const Directive *D = nullptr;
    const Entity *E = nullptr;

    explicit operator bool() const { return D; }
    bool aligns() const { return D->Kind == DirectiveKind::Align || D->Kind == DirectiveKind::Realign; }
};

struct Mapping {
    enum FormKind {
        Array,        ///< double a[n][m]
        Pointer,      ///< double (*a)[m]
        WholePointer, ///< double (*a)[n][m]
        Flat,         ///< double *a, with a shape
        Rows,         ///< double **a, double ***a, double *a[n]
        Template,
        Processors
    };

    std::string Name;
    const clang::ValueDecl *Decl = nullptr; ///< A variable's first declaration, or a member.
    FormKind Form = Array;
    unsigned Rank = 0;
    unsigned Tables = 0; ///< The first dimensions, which are tables of pointers.
    Clause Layout, Shape, Shadow;
    bool Inherits = false;
    const Directive *Last = nullptr; ///< Of the three above.

    const clang::VarDecl *variable() const { return llvm::dyn_cast_or_null<clang::VarDecl>(Decl); }
    bool isParameter() const { return llvm::isa_and_nonnull<clang::ParmVarDecl>(Decl); }
    bool isMapped() const { return Layout || Inherits || Form == Template; }
};

class Mappings {
public:
    Mappings(const Unit &U, const Directives &All);

    /// In the order of their first directives.
    const std::deque<Mapping> &all() const { return List; }
    /// Also if it has no more than a shape. Accepts null, as the next two do.
    const Mapping *find(const clang::ValueDecl *Decl) const {
        return Decl ? ByDecl.lookup(Decl->getCanonicalDecl()) : nullptr;
    }
    /// Null unless the variable or member is distributed, aligned or inherits.
    const Mapping *of(const clang::ValueDecl *Decl) const;
    /// Null unless the variable is a declared array with a mapping.
    const Mapping *arrayOf(const clang::VarDecl *Variable) const;
    /// The template or arrangement that a directive means by this name, if any.
    const Mapping *named(const Directive &User, llvm::StringRef Name, Mapping::FormKind Form) const;
    /// The `redistribute` and `realign` statements.
    const std::vector<Clause> &remaps() const { return Remaps; }

    bool isAllocator(const clang::FunctionDecl *F) const {
        return F && Allocators.count(F->getCanonicalDecl());
    }
    bool isDeallocator(const clang::FunctionDecl *F) const {
        return F && Deallocators.count(F->getCanonicalDecl());
    }

private:
    void add(Clause C);
    void addFunction(Clause C);
    void declare(Clause C, Mapping::FormKind Form);
    Mapping *subject(Clause C);
    bool checkScope(Clause C, const clang::ValueDecl *Decl) const;
    void set(Mapping &M, Clause &Slot, Clause C, llvm::StringRef What);
    void chooseForm(Mapping &M) const;

    const Unit &U;
    std::deque<Mapping> List;
    llvm::DenseMap<const clang::Decl *, Mapping *> ByDecl;
    std::vector<Clause> Remaps;
    std::set<const clang::FunctionDecl *> Allocators, Deallocators;
};

/// Checks the ranks, types and constants in mapping directives.
void validateMappings(const Unit &U, const Mappings &Maps);
/// The dimension of the aligned array whose dummy stands in this subscript of the target, or -1.
int dummyIn(Clause C, const Dimension &Subscript);
/// Reports an operand that is not an integer, or that has side effects.
bool checkInteger(const Unit &U, const Operand &O);
/// Reports that the name does not fit, or that it means nothing, with the nearest one as a fix-it.
void reportName(const Unit &U, const Name &Id, llvm::StringRef IsNot);

} // namespace hpf

#endif
