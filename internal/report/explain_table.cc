#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "internal/report/formats.h"
#include "internal/report/page.h"

namespace evenkeel::report {
namespace {

using framework::Opinion;
using Verdict = Opinion::Verdict;

constexpr size_t kShownPlaces = 8;
constexpr size_t kShownReasons = 12;
constexpr size_t kShownRefusers = 3;

std::string Headline(const ExplainReport& report) {
  const framework::Explanation& explanation = report.explanation;
  if (explanation.move) {
    const framework::Move& move = *explanation.move;
    const std::string wave = absl::StrCat(" in wave ", move.wave);
    if (move.expectation == framework::Expectation::kRemoved) return absl::StrCat("would be removed", wave, ".");
    if (move.to.empty()) return absl::StrCat("would be evicted", wave, ", and its replacement would stay Pending.");
    if (move.to == move.from) return absl::StrCat("would be restarted on ", move.to.str(), wave, ".");
    return absl::StrCat("would move ", move.from.empty() ? "" : absl::StrCat("from ", move.from.str(), " "), "to ",
                        move.to.str(), wave, ".");
  }
  if (explanation.opinions.empty()) return "stays: no profile can evict anything.";
  if (const Opinion* blocked = FirstBlocked(explanation)) {
    return absl::StrCat("should move and cannot", blocked->hold ? ": " + blocked->hold->message : "", ".");
  }
  const auto count = [&](Verdict verdict) {
    return std::ranges::count(explanation.opinions, verdict, &Opinion::verdict);
  };
  if (count(Verdict::kOtherChosen) > 0) return "stays: moving other pods does the job.";
  return count(Verdict::kContent) > 0 ? "stays: no plugin objects to it." : "stays: no plugin covers it.";
}

std::string PodFacts(const ExplainReport& report) {
  const model::Pod& pod = report.pod;
  const model::Node* node = pod.bound() ? report.cluster.node(pod.node) : nullptr;
  const bool zoned = node != nullptr && !node->zone().empty();
  return absl::StrCat(pod.terminating ? "Terminating" : model::PhaseName(pod.phase),
                      pod.finished() ? "" : (pod.ready ? " and Ready" : " and not Ready"),
                      pod.node_name.empty() ? ", on no node" : " on ", pod.node_name.str(),
                      zoned ? " in zone " + node->zone().str() : "", "; part of ",
                      report.explanation.workload.ToString(), ".");
}

Cell VerdictCell(Verdict verdict) {
  switch (verdict) {
    case Verdict::kOutOfScope:
      return {"leaves it out", Ink::kDim};
    case Verdict::kContent:
      return {"finds nothing wrong"};
    case Verdict::kOtherChosen:
      return {"moves other pods instead"};
    case Verdict::kBlocked:
      return {"wants it moved, but is blocked", Ink::kYellow};
    case Verdict::kMoves:
      return {"moves it", Ink::kGreen};
  }
  return {};
}

void PrintOpinions(const framework::Explanation& explanation, Page& page) {
  const framework::Profile* profile = nullptr;
  for (const Opinion& opinion : explanation.opinions) {
    if (std::exchange(profile, opinion.profile) != opinion.profile) {
      page.Heading(absl::StrCat("Profile ", profile->name, " (", framework::ModeName(profile->mode), ")"));
    }
    const Cell verdict = VerdictCell(opinion.verdict);
    page.Line(absl::StrCat(opinion.stage->name, " ", verdict.text), verdict.ink, 2);
    if (!opinion.reason.empty()) page.Line("Why: " + opinion.reason, Ink::kPlain, 4);
    if (opinion.hold) {
      page.Line(
          absl::StrCat(opinion.verdict == Verdict::kBlocked ? "Held: " : "Would be held: ", opinion.hold->message),
          Ink::kPlain, 4);
    }
  }
}

void PrintPlaces(const ExplainReport& report, bool all, Page& page) {
  std::vector<Row> rows = {Header({"NODE", "ZONE", "SCORE"})};
  int64_t hidden = 0;
  for (const framework::NodeVerdict& verdict : report.explanation.nodes) {
    if (!verdict.refusal.empty()) continue;
    const bool current = verdict.node == report.pod.node_name;
    if (!all && !current && rows.size() > kShownPlaces) {
      ++hidden;
      continue;
    }
    const model::Symbol zone = report.cluster.node(report.cluster.FindNode(verdict.node))->zone();
    rows.push_back({{verdict.node.str()},
                    {zone.empty() ? "(none)" : zone.str()},
                    Number(verdict.score),
                    {absl::StrCat(verdict.landing ? "the scheduler's choice" : "",
                                  verdict.landing && current ? "; " : "", current ? "where it is now" : ""),
                     verdict.landing ? Ink::kGreen : Ink::kDim}});
  }
  page.Heading("Where a replacement would land if it were evicted now");
  if (rows.size() == 1) return page.Line("Nowhere: it would stay Pending.", Ink::kRed, 2);
  page.Table(std::move(rows), 2);
  page.More(hidden, "node", 2);
}

void PrintRefusals(const framework::Explanation& explanation, bool all, Page& page) {
  const std::vector<Refusers> groups = GroupRefusals(explanation);
  if (groups.empty()) return;
  page.Heading("Nodes that would refuse it");
  const size_t shown = all ? groups.size() : std::min(groups.size(), kShownReasons);
  for (const Refusers& group : absl::MakeSpan(groups).first(shown)) {
    page.Line(absl::StrCat(Count(group.nodes.size(), "node"), ": ", group.reason), Ink::kPlain, 2);
    absl::Span<const model::Symbol> rest = group.nodes;
    do {
      const absl::Span<const model::Symbol> names = rest.subspan(0, kShownRefusers);
      rest.remove_prefix(names.size());
      page.Line(absl::StrJoin(names, ", ", absl::StreamFormatter()) + (rest.empty() || all ? "" : ", ..."), Ink::kDim,
                4);
    } while (all && !rest.empty());
  }
  page.More(groups.size() - shown, "reason", 2);
}

}  // namespace

std::string ExplainTable(const ExplainReport& report, const Style& style) {
  Page page(style.color);
  page.Line(absl::StrCat("Pod ", report.pod.Key(), " ", Headline(report)), Ink::kBold);
  page.Line(PodFacts(report));
  for (const std::string& assumption : report.assumptions) page.Line("What if: " + assumption, Ink::kYellow);
  PrintOpinions(report.explanation, page);
  if (!report.explanation.nodes.empty()) PrintPlaces(report, style.all, page);
  PrintRefusals(report.explanation, style.all, page);
  return std::move(page).Finish();
}

}  // namespace evenkeel::report
