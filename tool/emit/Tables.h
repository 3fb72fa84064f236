// Prints the flags and tables that describe things to the runtime.
#ifndef HPF_EMIT_TABLES_H
#define HPF_EMIT_TABLES_H

#include "emit/Code.h"

namespace hpf {

using FlagNames = std::initializer_list<std::pair<int, const char *>>;
#define HPF_FLAG(Name) {Name, #Name}

inline std::string flagsText(int Flags, FlagNames Names) {
    std::vector<std::string> Set;
    for (const auto &[Flag, Name] : Names)
        if (Flags & Flag)
            Set.emplace_back(Name);
    return Set.empty() ? "0" : llvm::join(Set, " | ");
}

/// What to add to the text of flags with HPF_TABLE.
inline std::string depthText(unsigned Tables) {
    return Tables > 1 ? format(" | HPF_DEPTH({0})", Tables) : "";
}

/// A pointer into the array behind so many levels of tables.
inline std::string firstRowText(const std::string &Pointer, size_t Tables) {
    return Tables ? format("hpf_first_row({0}, {1})", Pointer, Tables) : Pointer;
}

/// Designated initializers, without those that are zero.
class Fields {
public:
    Fields &set(llvm::StringRef Name, const std::string &Value) {
        if (Value != "0")
            Items.push_back(format(".hpf_{0} = {1}", Name, Value));
        return *this;
    }
    std::string text() const { return Items.empty() ? "0" : llvm::join(Items, ", "); }

private:
    std::vector<std::string> Items;
};

inline void declareTable(const std::string &Declarator, const std::vector<std::string> &Items, Code &Out) {
    if (Items.size() == 1 || Declarator.size() + braced(Items).size() < 100)
        return Out.line(Declarator + "[] = " + braced(Items) + ";");
    Out.open(Declarator + "[] =");
    for (const std::string &Item : Items)
        Out.line(Item + ",");
    Out.close(";");
}

} // namespace hpf

#endif
