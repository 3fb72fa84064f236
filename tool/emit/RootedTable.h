// Prints a table of views or needs. In a long one, the entries that differ only in their roots share a
// pattern; see HPF_EXPAND.
#ifndef HPF_EMIT_ROOTED_TABLE_H
#define HPF_EMIT_ROOTED_TABLE_H

#include "emit/Tables.h"
#include <clang/AST/Type.h>
#include <map>

namespace hpf {

class RootedTable {
public:
    explicit RootedTable(size_t Count) : IsLong(Count > 16) {}

    /// What to take sizes from, for a root of this type that is spelt so.
    std::string like(clang::QualType Type, const std::string &Root) {
        const bool IsShared = IsLong && !Type->isVariablyModifiedType();
        return IsShared ? Spellings.try_emplace(Type.getCanonicalType().getTypePtr(), Root).first->second
                        : Root;
    }

    void add(const std::string &Root, const std::string &Rest) {
        addWhole("{" + (IsLong ? "0" : Root) + ", " + Rest + "}");
        Roots.back() = Root;
    }

    void addWhole(const std::string &Entry) {
        const size_t Kind = IsLong ? llvm::find(Patterns, Entry) - Patterns.begin() : Patterns.size();
        if (Kind == Patterns.size())
            Patterns.push_back(Entry);
        Kinds.push_back(std::to_string(Kind));
        Roots.emplace_back("0");
    }

    /// Declares `hpf_<Noun>s`, and sets that member and its count.
    void declare(const std::string &Noun, Fields &Owner, Code &Out) const {
        if (Roots.empty())
            return;
        declareTable(format("const hpf_{0} hpf_{0}s{1}", Noun, IsLong ? "_patterns" : ""), Patterns, Out);
        if (IsLong) {
            Out.line(format("static const int hpf_{0}s_kinds[] = {1};", Noun, braced(Kinds)));
            Out.line(format("const volatile void *const hpf_{0}s_roots[] = {1};", Noun, braced(Roots)));
            Out.line(format("HPF_EXPAND(hpf_{0}, hpf_{0}s, {1});", Noun, Roots.size()));
        }
        Owner.set(Noun + "_count", std::to_string(Roots.size())).set(Noun + "s", "hpf_" + Noun + "s");
    }

private:
    const bool IsLong;
    std::vector<std::string> Patterns, Kinds, Roots;
    std::map<const clang::Type *, std::string> Spellings;
};

} // namespace hpf

#endif
