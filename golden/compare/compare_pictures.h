#pragma once

#include "golden/compare/differences.h"

namespace frameproof {

/// Two pictures of one size in 8 or 16 bits.
Comparison compare_pictures(PicturePair&& pair, const CompareOptions& options);

/// These serve comparisons of floats too.

std::string explain_sizes(Size expected, Size found);
/// Adds a reason for each of FLIP, SSIM and PSNR that is past its limit.
void check_metrics(const Metrics& metrics, const Tolerance& tolerance, std::vector<std::string>& reasons);
/// Explains a failure of single pixels under a tolerance that limits a metric, and warns of one that cannot fail.
void review_tolerance(const CompareOptions& options, Comparison& result);
void add_finding(Comparison& result, const CompareOptions& options, DiagnosticKind kind, std::string_view cause);

} // namespace frameproof
