// The pictures of the HTML page, as SVG elements. They hold numbers and no text of the program.
#ifndef HPF_REPORT_FIGURES_H
#define HPF_REPORT_FIGURES_H

#include "report/Facts.h"

namespace hpf {

/// For CSS.
std::string colorOf(unsigned Processor);

std::string ownersFigure(const Picture &Drawing);
/// A row for each sender and a column for each receiver, among the first `Processors`.
std::string trafficFigure(const std::vector<Traffic> &Messages, unsigned Processors);

} // namespace hpf

#endif
