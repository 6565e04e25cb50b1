#pragma once

#include "renderer/core/files.h"
#include "renderer/scene/options.h"

namespace frameproof {

/// The command line's options for the base of a comparison. An include folder or an environment that lies in the
/// checkout of `change` becomes that of the base's checkout, if it has one: a change to it would otherwise not show.
Options options_for_base(const Options& given, const Path& change, const Path& base);

} // namespace frameproof
