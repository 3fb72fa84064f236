// Draws owners and messages.
#include "report/Writers.h"
#include <llvm/Support/FormatVariadic.h>

using llvm::formatv;

namespace hpf {

constexpr double Side = 160, Margin = 18, SmallestLabeled = 13;

/// Steps of the golden angle keep neighbors apart, however many there are.
std::string colorOf(unsigned Processor) { return formatv("hsl({0} 65% 76%)", (210 + Processor * 137) % 360); }

static std::string label(double X, double Y, const std::string &Text, bool IsUpright = false) {
    return formatv("<text transform='translate({0:f1} {1:f1}){3}'>{2}</text>", X, Y, Text,
                   IsUpright ? " rotate(-90)" : "");
}

static std::string cell(double X, double Y, double Width, double Height, const std::string &Fill,
                        const std::string &Tip) {
    return formatv(
        "<rect x='{0:f1}' y='{1:f1}' width='{2:f1}' height='{3:f1}' fill='{4}'><title>{5}</title></rect>", X,
        Y, Width, Height, Fill, Tip);
}

static std::string figure(double Width, double Height, llvm::StringRef What, const std::string &Body) {
    return formatv("<svg width='{0:f0}' height='{1:f0}' role='img' aria-label='{2}'>{3}</svg>", Width + 1,
                   Height + 1, What, Body);
}

static std::string axisText(const Picture::Side &S) {
    return formatv(S.Cuts.back() < S.Extent ? "i{0} = 0..{1} of {2}" : "i{0} = 0..{1}", S.Dim,
                   S.Cuts.back() - 1, S.Extent);
}

std::string ownersFigure(const Picture &Drawing) {
    const std::vector<int64_t> &Rows = Drawing.Rows.Cuts, &Columns = Drawing.Columns.Cuts;
    bool IsVector = Drawing.Rows.Dim < 0;
    double Left = IsVector ? 0 : Margin, Width = IsVector ? 3 * Side : Side, Height = IsVector ? 26 : Side;
    double Down = Height / static_cast<double>(Rows.back()),
           Across = Width / static_cast<double>(Columns.back());
    std::string Body = label(Left + Width / 2, Margin / 2, axisText(Drawing.Columns));
    if (!IsVector)
        Body += label(Margin / 2, Margin + Height / 2, axisText(Drawing.Rows), true);
    for (auto [Number, Owner] : llvm::enumerate(Drawing.Owners)) {
        size_t Row = Number / (Columns.size() - 1), Column = Number % (Columns.size() - 1);
        double X = Left + Across * Columns[Column], W = Across * (Columns[Column + 1] - Columns[Column]),
               Y = Margin + Down * Rows[Row], H = Down * (Rows[Row + 1] - Rows[Row]);
        Body += cell(X, Y, W, H, colorOf(Owner), std::to_string(Owner));
        if (std::min(W, H) >= SmallestLabeled)
            Body += label(X + W / 2, Y + H / 2, std::to_string(Owner));
    }
    return figure(Left + Width, Margin + Height, "the owners of the elements", Body);
}

std::string trafficFigure(const std::vector<Traffic> &Messages, unsigned Processors) {
    double Cell = std::min(Side / Processors, 24.0), Start = 2 * Margin, Size = Cell * Processors;
    std::string Body = label(Start + Size / 2, Margin / 2, "to") +
                       label(Margin / 2, Start + Size / 2, "from", true) +
                       cell(Start, Start, Size, Size, "#eee", "no messages");
    for (unsigned P = 0; P < Processors && Cell >= SmallestLabeled; ++P)
        Body += label(Start + Cell * (P + 0.5), 1.5 * Margin, std::to_string(P)) +
                label(1.5 * Margin, Start + Cell * (P + 0.5), std::to_string(P));
    int64_t Most = 1;
    for (const Traffic &T : Messages)
        Most = std::max(Most, T.Bytes);
    for (const Traffic &T : Messages)
        if (T.From < Processors)
            Body += cell(Start + Cell * T.To, Start + Cell * T.From, Cell, Cell,
                         formatv("hsl(215 70% {0:f0}%)", 80 - 45.0 * T.Bytes / Most),
                         formatv("{0} to {1}: {2} bytes", T.From, T.To, T.Bytes));
    return figure(Start + Size, Start + Size, "the bytes between each pair of processes", Body);
}

} // namespace hpf
