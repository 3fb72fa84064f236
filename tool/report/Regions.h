// Says where the run may choose the as-written form.
#ifndef HPF_REPORT_REGIONS_H
#define HPF_REPORT_REGIONS_H

#include "passes/Regions.h"

namespace hpf {

void reportRegions(const Regions &Safe);

} // namespace hpf

#endif
