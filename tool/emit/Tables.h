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

inline void declareTable(const std::string &Declarator, const std::vector<std::string> &Items, Code &Out) {
    if (Items.size() == 1 || braced(Items).size() < 60)
        return Out.line(Declarator + "[] = " + braced(Items) + ";");
    Out.open(Declarator + "[] =");
    for (const std::string &Item : Items)
        Out.line(Item + ",");
    Out.close(";");
}

} // namespace hpf

#endif
