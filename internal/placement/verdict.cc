#include "internal/placement/verdict.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"

namespace evenkeel::placement {

std::string Verdict::ToString() const {
  const absl::string_view text = detail.view();
  switch (filter) {
    case Filter::kNone:
      return "";
    case Filter::kCordoned:
      return "cordoned";
    case Filter::kTaint:
      return absl::StrCat("untolerated taint ", text);
    case Filter::kNodeAffinity:
      return "does not match the pod's node selector or affinity";
    case Filter::kHostPort:
      return absl::StrCat("host port ", text, " is in use");
    case Filter::kResource:
      return text == "pods" ? "too many pods" : absl::StrCat("insufficient ", text);
    case Filter::kClaim:
    case Filter::kVolumeAffinity:
      return detail.str();
    case Filter::kVolumeLimit:
      return absl::StrCat("too many volumes of ", text);
    case Filter::kSpreadLabel:
      return absl::StrCat("no label ", text, " to spread by");
    case Filter::kSpread:
      return absl::StrCat("would break the spread over ", text);
    case Filter::kPodAffinity:
      return absl::StrCat("pod affinity on ", text, " is not met");
    case Filter::kPodAntiAffinity:
      return absl::StrCat("pod anti-affinity on ", text);
    case Filter::kOthersAntiAffinity:
      return absl::StrCat("another pod's anti-affinity on ", text);
  }
  return "";
}

std::string Summarize(absl::Span<const Verdict> verdicts) {
  absl::flat_hash_map<Verdict, int> counts;
  for (const Verdict& verdict : verdicts) {
    if (!verdict.ok()) ++counts[verdict];
  }
  std::vector<std::pair<int, std::string>> lines;
  lines.reserve(counts.size());
  for (const auto& [verdict, count] : counts) lines.emplace_back(-count, verdict.ToString());
  std::ranges::sort(lines);

  constexpr size_t kMostLines = 5;
  std::string summary;
  int rest = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    const int count = -lines[i].first;
    if (i >= kMostLines) {
      rest += count;
      continue;
    }
    absl::StrAppend(&summary, i > 0 ? "; " : "", count, count == 1 ? " node: " : " nodes: ", lines[i].second);
  }
  if (rest > 0) absl::StrAppend(&summary, "; ", rest, " more for other reasons");
  return summary;
}

}  // namespace evenkeel::placement
