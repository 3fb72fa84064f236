// Declares copies on the stack or the heap, and gives them their first values.
#include "emit/Parts.h"
#include "emit/Tables.h"

using namespace clang;

namespace hpf {

std::string privateCopy(const Nest &N, const VarDecl *Variable) {
    return format(N.isOnHeap(Variable) ? "(*hpf_new_{0})" : "{0}", Variable->getName());
}

void declarePrivate(const Nest &N, const VarDecl *Variable, Code &Out) {
    auto line = [&](const char *Pattern) { Out.line(format(Pattern, Variable->getName())); };
    const bool HasValue = N.Initialized.count(Variable);
    if (const auto Own = N.Scratches.find(Variable); Own != N.Scratches.end()) {
        line("char *const hpf_new_{0} = hpf_scratch_copy(hpf_behind_{0});");
        line("__typeof__({0}) {0} = (__typeof__({0}))(hpf_behind_{0}->hpf_size ? hpf_new_{0} + "
             "hpf_behind_{0}->hpf_origin : 0);");
        if (Own->second.Size.Depth > 1)
            line("HPF_DO(link_{0}, hpf_scratch_link(hpf_behind_{0}, hpf_new_{0}));");
    } else if (N.isOnHeap(Variable)) {
        line(HasValue ? "__typeof__({0}) *const hpf_new_{0} = hpf_scratch_create(sizeof {0}, &{0});"
                      : "__typeof__({0}) *const hpf_new_{0} = hpf_scratch_create(sizeof {0}, 0);");
    } else if (!HasValue) {
        line("__typeof__({0}) {0};");
    } else if (!Variable->getType()->isArrayType()) {
        line("const __typeof__({0}) hpf_outer_{0} = {0};");
        line("__typeof__({0}) {0} = hpf_outer_{0};");
    } else {
        line("const void *const hpf_outer_{0} = (const void *)&{0};");
        line("__typeof__({0}) {0};");
        line("void *const hpf_filled_{0} = __builtin_memcpy((void *)&{0}, hpf_outer_{0}, sizeof {0});");
    }
}

void releasePrivate(const Nest &N, const VarDecl *Variable, Code &Out) {
    if (N.isOnHeap(Variable))
        Out.line("hpf_free(hpf_new_" + Variable->getName() + ");");
    else if (N.Scratches.count(Variable))
        Out.line("__builtin_free(hpf_new_" + Variable->getName() + ");");
}

static std::string stretchText(Rewriter &R, const Nest &N, const std::string &Pointer, unsigned Level,
                               const Stretch &Own) {
    if (Own.IsWholeBlock)
        return format("{{0, hpf_block_size({0})}", Pointer);
    std::vector<std::string> Begin, End;
    auto add = [&](std::vector<std::string> &To, const Poly &Count, const std::string &Size) {
        if (Count != 0)
            To.push_back(grouped(polyText(R, N, Count)) + Size);
    };
    for (const auto &[Dim, Ends] : llvm::enumerate(Own.Subscripts)) {
        const std::string Size = " * (hpf_index)sizeof " + dereferenced(Level + Dim + 1, Pointer);
        add(Begin, Ends.first, Size);
        add(End, Ends.second + (Dim + 1 == Own.Subscripts.size() && !Own.Bytes ? 1 : 0), Size);
    }
    if (Own.Bytes) {
        add(Begin, Own.Bytes->first, "");
        add(End, Own.Bytes->second, "");
    }
    return braced(
        {Begin.empty() ? "0" : llvm::join(Begin, " + "), End.empty() ? "0" : llvm::join(End, " + ")});
}

void declareBoxes(Rewriter &Outside, const Nest &N, const std::string &Name, const std::string &Pointer,
                  const Extent &Size, Code &Out) {
    std::vector<std::string> Items;
    for (const Box &Each : Size.Boxes) {
        std::vector<std::string> Levels;
        for (const auto &[Level, Own] : llvm::enumerate(Each.Levels))
            Levels.push_back(stretchText(Outside, N, Pointer, Level, Own));
        Items.push_back(braced({Each.IsStored ? "HPF_EXISTS | HPF_STORED"
                                : Each.Exists ? "HPF_EXISTS"
                                              : "0",
                                braced(Levels)}));
    }
    declareTable("const hpf_box " + Name, Items.empty() ? std::vector<std::string>{"{0}"} : Items, Out);
}

void beginScratches(Rewriter &Outside, const Nest &N, Code &Out) {
    for (const auto &[Variable, Own] : N.Scratches) {
        const std::string Name = Variable->getName().str();
        declareBoxes(Outside, N, "hpf_boxes_" + Name, Name, Own.Size, Out);
        Out.line(format("hpf_scratch *const hpf_behind_{0} __attribute__((__cleanup__(hpf_scratch_end))) = "
                        "hpf_scratch_begin({0}, {1}, {2}, hpf_boxes_{0});",
                        Name, Own.Size.Depth, Own.Size.Boxes.size()));
    }
}

void keepScratches(const Nest &N, Code &Out) {
    for (const auto &[Variable, Own] : N.Scratches)
        if (Own.MayBeRead)
            Out.line(format("__builtin_memcpy(hpf_scratch_last(hpf_behind_{0}), hpf_new_{0}, "
                            "hpf_behind_{0}->hpf_size);",
                            Variable->getName()));
}

void leaveScratches(const Nest &N, Code &Out) {
    for (const auto &[Variable, Own] : N.Scratches)
        if (Own.MayBeRead)
            Out.line(format("{0}hpf_scratch_leave(hpf_behind_{1});",
                            N.IsRepeatable ? "if (!hpf_hindered) " : "", Variable->getName()));
}

} // namespace hpf
